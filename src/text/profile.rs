//! One profile for each language: its casing, elisions, alphabet, stop words and stemmer.
//!
//! The word lists are the files in `profiles/`. A language without a file has the default profile.

use std::sync::{LazyLock, OnceLock};

use compact_str::CompactString;
use foldhash::HashSet;
use frostem::Stemmer;

use crate::document::Lang;

macro_rules! files {
    ($($code:literal)*) => { [$(($code, include_str!(concat!("profiles/", $code, ".txt")))),*] };
}

/// The first [`FULL`] are complete. The rest are languages that could be taken for those.
const FILES: [(&str, &str); LISTED] =
    files!("pl" "tr" "az" "de" "en" "cs" "sk" "sl" "hr" "hu" "fr" "it" "es" "pt" "nl" "la");
pub(super) const FULL: usize = 5;
pub(super) const LISTED: usize = 16;

pub(super) static PROFILES: LazyLock<Vec<Profile>> =
    LazyLock::new(|| FILES.iter().map(|(code, file)| Profile::parse(code, file)).collect());
static DEFAULT: LazyLock<Profile> = LazyLock::new(Profile::default);

#[derive(Default)]
pub struct Profile {
    pub(super) lang: Option<Lang>,
    /// Whether `I` lowers to `ı`.
    pub(super) has_dotless_i: bool,
    pub(super) alphabet: &'static str,
    /// Letters that its own turn into under a wrong encoding.
    pub(super) garbled_letters: &'static str,
    /// A table that `damage` makes when it first needs it.
    pub(super) suspect_pairs: OnceLock<Box<[bool; 1 << 16]>>,
    /// Whether it is often typed without its diacritics.
    pub(super) is_typed_plain: bool,
    /// Whether its sentences are sure to hold stop words; agglutinative ones need not.
    pub(super) needs_stop_words: bool,
    pub(super) stop_words: HashSet<&'static str>,
    /// The lemmas of stop words that are no stop words themselves, such as `mieć` for `ma`.
    stop_lemmas: HashSet<&'static str>,
    /// Frequent words beyond the stop words.
    pub(super) common_words: Vec<&'static str>,
    /// Runs of letters that are typical of it; `_` is the edge of a word.
    pub(super) cues: Vec<&'static str>,
    /// How words that may offend begin; `_` is the end of a word.
    offensive: Vec<&'static str>,
    /// Abbreviations whose dot ends no sentence, beside those that a lexicon knows; and those whose dot may.
    abbreviations: Vec<&'static str>,
    closing_abbreviations: Vec<&'static str>,
    /// What is split off before an apostrophe; `*` is anything.
    elisions: Vec<&'static str>,
}

impl Profile {
    pub fn of(lang: Option<Lang>) -> &'static Self {
        PROFILES.iter().find(|profile| profile.lang == lang).unwrap_or(&DEFAULT)
    }

    /// Snowball's stemmer for the language, where there is one.
    pub fn stemmer(lang: Lang) -> Option<Stemmer> {
        Stemmer::try_from_name(lang.as_str()).ok()
    }

    pub fn is_stop_word(&self, form: &str) -> bool {
        self.stop_words.contains(form)
    }

    pub fn has_diacritics(&self) -> bool {
        !self.alphabet.is_ascii()
    }

    /// The letter, and those that become it without their diacritics.
    pub fn letters_typed_as(&self, typed: char) -> impl Iterator<Item = char> {
        let pairs = self.alphabet.chars().zip(super::plain_letters(self.alphabet));
        pairs.filter(move |&(letter, plain)| plain == typed && letter != typed).map(|pair| pair.0).chain([typed])
    }

    /// Whether a list without stop words leaves this form or lemma out.
    pub fn is_stop_entry(&self, word: &str) -> bool {
        self.is_stop_word(word) || self.stop_lemmas.contains(word)
    }

    pub fn has_stop_words(&self) -> bool {
        !self.stop_words.is_empty()
    }

    /// A beginning that opens with `*` may follow a prefix.
    pub fn is_offensive(&self, word: &str) -> bool {
        self.offensive.iter().any(|listed| match (listed.strip_prefix('*'), listed.strip_suffix('_')) {
            (Some(root), _) => word.contains(root),
            (_, Some(whole)) => word == whole,
            _ => word.starts_with(listed),
        })
    }

    pub fn capitalised(&self, form: &str) -> String {
        let mut letters = form.chars();
        match letters.next() {
            Some('i') if self.has_dotless_i => format!("İ{}", letters.as_str()),
            first => first.into_iter().flat_map(char::to_uppercase).chain(letters).collect(),
        }
    }

    /// A given lemma or token as forms are spelled: in lower case, with plain hyphens and apostrophes, and with no space.
    pub fn lowered(&self, written: &str) -> CompactString {
        let letter = |letter: char| match letter {
            'I' if self.has_dotless_i => 'ı',
            ' ' => '_',
            _ => super::letters::classify(letter).1,
        };
        written.chars().map(letter).collect()
    }

    pub(super) fn is_abbreviation(&self, form: &str) -> bool {
        self.abbreviations.contains(&form) || self.may_close_sentence(form)
    }

    /// Whether an abbreviation is one that often stands last in a sentence.
    pub(super) fn may_close_sentence(&self, abbreviation: &str) -> bool {
        self.closing_abbreviations.contains(&abbreviation)
    }

    pub(super) fn elides(&self, form: &str) -> bool {
        self.elisions.iter().any(|&elided| elided == "*" || elided == form)
    }

    /// Whether it cuts or lowers any text otherwise than the default profile.
    pub(super) fn has_own_tokens(&self) -> bool {
        self.has_dotless_i || !self.elisions.is_empty()
    }

    /// Reads lines of `key: values`; a key may repeat.
    fn parse(code: &str, file: &'static str) -> Self {
        let values = |key: &'static str| {
            let lines = file.lines().filter_map(|line| line.split_once(':'));
            lines.filter(move |line| line.0 == key).flat_map(|line| line.1.split_ascii_whitespace())
        };
        let has_trait = |name| values("traits").any(|value| value == name);
        Self {
            lang: Lang::from_stored(code),
            has_dotless_i: has_trait("dotless-i"),
            is_typed_plain: has_trait("typed-plain"),
            needs_stop_words: has_trait("needs-stop-words"),
            alphabet: values("alphabet").next().unwrap_or_default(),
            garbled_letters: values("garbled").next().unwrap_or_default(),
            suspect_pairs: OnceLock::new(),
            stop_words: values("stop").collect(),
            stop_lemmas: values("stop-lemmas").collect(),
            common_words: values("common").collect(),
            cues: values("cues").collect(),
            offensive: values("offensive").collect(),
            abbreviations: values("abbreviations").collect(),
            closing_abbreviations: values("closing-abbreviations").collect(),
            elisions: values("elisions").collect(),
        }
    }
}

/// The language of a list that starts with these words, if it is clearly not the expected one.
pub fn other_language(words: &[String], expected: Lang) -> Option<Lang> {
    let hits = |profile: &Profile| words.iter().take(100).filter(|word| profile.is_stop_word(word)).count();
    let (own, best) = (Profile::of(Some(expected)), PROFILES.iter().max_by_key(|profile| hits(profile))?);
    best.lang.filter(|_| own.has_stop_words() && hits(best) >= 5 && hits(best) > 2 * hits(own))
}

/// Whether words cannot be found in the language by its spaces.
pub fn is_unspaced(lang: Lang) -> bool {
    matches!(lang.as_str(), "zh" | "ja" | "th" | "km" | "my" | "lo" | "bo")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn listed_words_are_spelled_in_their_own_alphabet() {
        for profile in PROFILES.iter() {
            for word in profile.stop_words.iter().chain(&profile.common_words).chain(&profile.cues) {
                let is_spelled = word.chars().all(|c| "_'".contains(c) || profile.alphabet.contains(c));
                assert!(is_spelled, "{:?}: {word}", profile.lang);
            }
        }
    }

    #[test]
    fn full_profiles_have_stop_words_and_all_but_azerbaijani_a_stemmer() {
        for profile in &PROFILES[..FULL] {
            let lang = profile.lang.unwrap();
            assert!(profile.stop_words.len() > 50);
            assert_eq!(Profile::stemmer(lang).is_some(), lang.as_str() != "az");
        }
    }
}
