//! The tokens of one paragraph, with their settings and heads.

use foldhash::HashMap;

use super::context::{Line, NUMBER, Symbol, chance_of_plain_typing};
use super::format::Entry;
use super::polish::POLISH;
use super::{Lexicon, Lexicons};
use crate::document::Lang;
use crate::text::forms::Forms;
use crate::text::setting::{Setting, find_settings};
use crate::text::{Profile, Strings, Words};

/// The heads that an analyser remembers: some 40 MB with their forms.
const REMEMBERED: usize = 520_000;

/// What is remembered of a form.
#[derive(Clone, Copy, Default)]
struct Known {
    /// The place of its first head. The others follow it.
    head: u32,
    entry: Entry,
}

/// Reuse it: it looks each form up once.
#[derive(Default)]
pub struct Analyser {
    lexicons: Lexicons,
    pub words: Words,
    pub settings: Vec<Setting>,
    /// What is known of each token of the current paragraph.
    current: Vec<Known>,
    ambiguous: Vec<usize>,
    line: Line,
    heads: Strings,
    known: HashMap<Option<Lang>, Forms<Known>>,
    no_words: Forms<Known>,
    round: u32,
}

impl Analyser {
    pub fn new(lexicons: Lexicons) -> Self {
        Self { lexicons, ..Self::default() }
    }

    pub fn lexicons(&self) -> &Lexicons {
        &self.lexicons
    }

    /// The head of a token that is no word is its form.
    pub fn head(&self, token: usize) -> &str {
        self.heads.get(self.number(token))
    }

    /// Within one [round](Self::round), tokens with one number have one form and head, and if they are words, one language.
    #[inline]
    pub fn number(&self, token: usize) -> usize {
        self.current[token].head as usize
    }

    /// A number that rises whenever the analyser forgets the forms that it has seen, and so renumbers them.
    pub fn round(&self) -> u32 {
        self.round
    }

    /// Replaces the tokens with those of a [cleaned](crate::text::clean) paragraph.
    pub fn analyse(&mut self, text: &str, lang: Option<Lang>) {
        if self.heads.len() > REMEMBERED {
            self.known.values_mut().chain([&mut self.no_words]).for_each(Forms::clear);
            (self.heads, self.round) = (Strings::default(), self.round + 1);
        }
        self.words.cut(text, Profile::of(lang));
        let (lexicon, known) = (self.lexicons.of(lang), self.known.entry(lang).or_default());
        find_settings(text, &self.words, &mut self.settings);
        self.current.clear();
        self.current.extend(self.words.tokens().iter().map(|token| {
            let (known, lexicon) =
                if token.is_word { (&mut *known, lexicon) } else { (&mut self.no_words, Lexicon::Nothing) };
            known.get_or(&self.words, token, |form| look_up(form, lexicon, &mut self.heads))
        }));
        if lang == Some(Lang::PL) {
            self.choose_lemmas();
        }
    }

    fn choose_lemmas(&mut self) {
        let (plain, polish) = (chance_of_plain_typing(self.words.joined(), self.current.len()), &*POLISH);
        // Which words have several lemmas cannot be foreseen, so they are picked out with no branch.
        let mut count = 0;
        self.ambiguous.resize(self.current.len(), 0);
        for (at, known) in self.current.iter().enumerate() {
            self.ambiguous[count] = at;
            count += usize::from(known.entry.has(Entry::IS_AMBIGUOUS));
        }
        self.ambiguous[..count].iter().for_each(|&at| polish.prefetch_readings(&self.current[at].entry));
        let symbols = self.current.iter().map(|known| Symbol::from_le_bytes(known.entry.symbol));
        self.line.fill(self.settings.iter().map(|setting| setting.joint).zip(symbols));
        for &at in &self.ambiguous[..count] {
            self.current[at].head += polish.choose(&self.current[at].entry, &self.line, at, self.settings[at], plain);
        }
    }
}

fn look_up(form: &str, lexicon: Lexicon<'_>, heads: &mut Strings) -> Known {
    let (head, mut entry) = (heads.len() as u32, Entry { symbol: NUMBER.to_le_bytes(), ..Entry::default() });
    match lexicon {
        Lexicon::Polish => entry = POLISH.each_lemma(form, |parts| _ = heads.push_with(|text| text.extend(parts))),
        Lexicon::Nothing => _ = heads.push(form),
        other => _ = heads.push(&other.commonest_head(form)),
    }
    Known { head, entry }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lemmas(text: &str) -> String {
        let mut analyser = Analyser::default();
        analyser.analyse(text, Some(Lang::PL));
        (0..analyser.settings.len()).map(|token| analyser.head(token)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn person_endings_and_capitals_do_not_hide_the_lemma() {
        assert_eq!(lemmas("Kupiłabym chleb. Czytaliśmy."), "kupić chleb czytać");
        assert_eq!(lemmas("JABŁKAMI. Jabłkami. jabłkami. PKP"), "jabłko jabłko jabłko pkp");
        assert_eq!(
            lemmas("Gdybym wiedział, żebyś przyszła, to bym czekał"),
            "gdyby wiedzieć żeby przyjść to by czekać"
        );
    }

    #[test]
    fn a_rare_reading_does_not_win() {
        assert_eq!(lemmas("On ma czas. Oni mają czas. Nie bój się."), "on mieć czas on mieć czas nie bać się");
    }

    #[test]
    fn neighbours_and_capitals_choose_between_readings() {
        assert_eq!(lemmas("Nie może przyjść. Może jutro przyjdzie."), "nie móc przyjść może jutro przyjść");
        assert_eq!(lemmas("Mamy czas. Idę do mamy."), "mieć czas iść do mama");
        assert_eq!(lemmas("Myślę o tym domu. Myślę o tym, że"), "myśleć o ten dom myśleć o to że");
        assert_eq!(lemmas("Wrócił do Polski. Zna język polski."), "wrócić do polska znać język polski");
    }

    #[test]
    fn abbreviations_are_expanded_to_one_word_and_initials_are_not() {
        assert_eq!(lemmas("w 2020 r. np. J. Nowak, ul. Długa"), "w 2020 rok np j nowak ulica długi");
    }

    #[test]
    fn forms_without_diacritics_reach_their_lemma() {
        assert_eq!(lemmas("Zolwie juz mialy cos robic i sie baly"), "żółw już mieć coś robić i się bać");
        let describe = |form| Lexicon::Polish.facts(form, form);
        let variants =
            ["sie", "juz", "cos", "mial", "robic", "ze", "laska", "żółw"].map(|form| describe(form).variant_of);
        assert_eq!(variants.map(Option::unwrap_or_default), ["się", "już", "coś", "miał", "robić", "", "", ""]);
        assert_eq!(["bym", "żebym", "gdybym", "robic"].map(|form| describe(form).is_listed), [true, true, true, false]);
    }

    #[test]
    fn unknown_words_are_guessed_by_their_endings() {
        assert_eq!(lemmas("zglumpowaliśmy z glumpowymi sino-zielonymi"), "zglumpować z glumpowy sino-zielony");
    }

    #[test]
    fn every_head_is_a_word_that_a_lookup_of_the_form_foresees() {
        let pieces =
            ["a", "nie", "naj", "ż", "-", "'", "ego", "ami", "ludzi", "jest", "語", "e", "szy", "r", "Z", " ", ". "];
        let (mut random, mut analyser) = (fastrand::Rng::with_seed(5), Analyser::default());
        for _ in 0..5000 {
            let text: String = (0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            analyser.analyse(&text, Some(Lang::PL));
            for (at, token) in analyser.words.tokens().iter().enumerate().filter(|(_, token)| token.is_word) {
                let (form, head) = (analyser.words.form(token), analyser.head(at));
                assert!(head.starts_with(char::is_alphabetic) && !head.contains(' '), "{form}: {head}");
                assert!(Lexicon::Polish.heads(form).iter().any(|foreseen| foreseen == head), "{form}: {head}");
            }
        }
    }
}
