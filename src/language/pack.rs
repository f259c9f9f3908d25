//! What freqdict has built in for a language, beside its [`Profile`](super::Profile).
//!
//! Other modules ask a [`Language`] for what they need, and never which language it is. A language gains lemmas, sketches
//! or a reference list by getting a [`Pack`], with no change to those modules.

use super::trained::TrainedPack;
use super::{Lexicon, polish};
use crate::base::document::Lang;

/// The pack of a language whose tagger `freqdict train` has made. `dictionaries/README.md` has the recipes.
macro_rules! trained {
    ($code:literal) => {{
        const LANG: Lang = Lang::of_short_code(*$code.as_bytes().first_chunk().unwrap());
        static TRAINED: TrainedPack =
            TrainedPack::built_in(LANG, include_bytes!(concat!("../../dictionaries/", $code, "/", $code, ".pack")));
        &Pack {
            lang: LANG,
            trained: Some(&TRAINED),
            general_forms: concat!($code, "-general"),
            general_lemmas: concat!($code, "-general"),
            lists_lemmas: |_| None,
            reflexives: None,
            same_sounds: &[],
        }
    }};
}

static PACKS: [&Pack; 4] = [&polish::PACK, trained!("en"), trained!("de"), trained!("tr")];

/// The number of a text's first words by which its lexicon is chosen.
const SAMPLE_WORDS: usize = 200;
/// The shortest word that is evidence of a language. Shorter ones are too often words of several.
const MIN_TELLING_LETTERS: usize = 4;

/// The resources of a language that has a built-in lexicon and tagger.
pub(super) struct Pack {
    pub lang: Lang,
    /// `None` for Polish, which has a tagger of its own.
    pub trained: Option<&'static TrainedPack>,
    /// The names of the built-in lists of its general vocabulary. A list of forms may serve for lemmas too.
    pub general_forms: &'static str,
    pub general_lemmas: &'static str,
    pub lists_lemmas: fn(&[String]) -> Option<bool>,
    pub reflexives: Option<Reflexives>,
    pub same_sounds: &'static [&'static [&'static str]],
}

/// How a language marks its reflexive verbs.
pub struct Reflexives {
    /// The word that a dictionary puts after such a verb, as in `bać się`.
    pub particle: &'static str,
    /// Rarer words that it puts there, as in `radzić sobie`.
    pub other_particles: &'static [&'static str],
    /// The classes of verb forms that keep the particle. Gerunds and passive participles mostly lose it.
    pub telling_classes: &'static [&'static str],
}

/// A handle on one language's built-in resources. For a language that has none, each method gives an empty answer.
#[derive(Clone, Copy, Default)]
pub struct Language(Option<&'static Pack>);

impl Language {
    /// The language that a new corpus keeps when its user names none, and that a list is read in when it shows no other.
    pub const DEFAULT: Lang = polish::LANG;

    pub fn of(lang: Lang) -> Self {
        Self(PACKS.into_iter().find(|pack| pack.lang == lang))
    }

    /// The language whose lexicon lists most of these words, which are in lower case. The readers of files need it before
    /// any paragraph has been identified. Trained packs are not asked, since they take time to unpack and list too few forms.
    pub fn of_words(words: impl Iterator<Item = String>) -> Self {
        let sample =
            Vec::from_iter(words.filter(|word| word.chars().count() >= MIN_TELLING_LETTERS).take(SAMPLE_WORDS));
        let lists_most =
            |language: &Self| 2 * sample.iter().filter(|word| language.has_word(word)).count() >= sample.len();
        PACKS
            .into_iter()
            .filter(|pack| pack.trained.is_none())
            .map(|pack| Self(Some(pack)))
            .find(lists_most)
            .unwrap_or_default()
    }

    /// Whether it has a lexicon and a tagger, and so lemmas, tags and terms for plain text.
    pub fn is_tagged(self) -> bool {
        self.0.is_some()
    }

    /// Its built-in lexicon, without any user's corrections.
    pub fn lexicon(self) -> Lexicon<'static> {
        self.0.map_or(Lexicon::Nothing, |pack| {
            pack.trained.map_or(Lexicon::Polish(None), |own| Lexicon::Trained(own, None))
        })
    }

    /// Whether its lexicon has this form.
    pub fn has_word(self, form: &str) -> bool {
        self.lexicon().lists(form)
    }

    /// The name of the built-in list of its general vocabulary, as lemmas or as forms.
    pub fn general_list(self, of_lemmas: bool) -> Option<&'static str> {
        self.0.map(|pack| if of_lemmas { pack.general_lemmas } else { pack.general_forms })
    }

    /// Whether a list that starts with these words holds lemmas and not forms. `None` if the words do not tell.
    pub fn lists_lemmas(self, top: &[String]) -> Option<bool> {
        (self.0?.lists_lemmas)(top)
    }

    pub fn reflexives(self) -> Option<&'static Reflexives> {
        self.0?.reflexives.as_ref()
    }

    /// The groups of spellings that sound alike, and that writers therefore confuse.
    pub fn same_sounds(self) -> &'static [&'static [&'static str]] {
        self.0.map_or(&[], |pack| pack.same_sounds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_text_in_its_language_gets_a_lexicon() {
        let is_tagged = |text: &str| Language::of_words(text.split(' ').map(str::to_owned)).is_tagged();
        assert!(is_tagged("stary rybak naprawia sieć nad jeziorem"));
        assert!(!is_tagged("the old fisherman mends his nets beside the radio"));
    }
}
