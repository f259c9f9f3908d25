//! The head of each word: its lemma where its language has a lexicon, and else its stem.
//!
//! [`Lexicons`] says which language has what. An [`Analyser`] gives each token of a paragraph one
//! head. A paragraph is analysed by itself, so its heads do not depend on where it stands.

pub mod context;
pub mod format;
mod given;
pub mod graph;
mod polish;

use std::collections::BTreeMap;
use std::sync::Arc;

use compact_str::CompactString;
use foldhash::HashMap;

pub use given::Given;

use super::setting::{Setting, find_settings};
use super::{Profile, Words};
use crate::document::Lang;
use context::{Line, NUMBER, chance_of_plain_typing};
use polish::{Found, POLISH};

/// The forms that an analyser remembers: some 30 MB.
const REMEMBERED: usize = 400_000;

#[derive(Clone, Default)]
pub struct Lexicons {
    pub given: BTreeMap<Lang, Arc<Given>>,
    /// The languages that get stems if they have no lexicon; `None` for all. In the others a word is its own head.
    pub stemmed: Option<Vec<Lang>>,
}

/// What is known of one language's words.
#[derive(Clone, Copy)]
pub enum Lexicon<'a> {
    Polish,
    Given(&'a Given),
    Stems(Lang),
    Nothing,
}

/// What a lexicon says of a form that has a certain lemma.
#[derive(Default)]
pub struct Facts<'a> {
    /// Whether the form is a correctly spelled word.
    pub is_listed: bool,
    pub variant_of: Option<String>,
    /// Whether the lemma is more often a name than a common word; `None` if it is unknown.
    pub is_name: Option<bool>,
    pub is_acronym: bool,
    /// Empty if it is unknown.
    pub part_of_speech: &'a str,
}

impl Facts<'_> {
    /// Whether it is a name in a text where so many of the occurrences that tell their case have a capital.
    pub fn is_name_with(&self, capitals: u64, telling: u64) -> bool {
        if telling == 0 { self.is_name == Some(true) } else { 2 * capitals > telling && self.is_name != Some(false) }
    }
}

impl Lexicons {
    pub fn of(&self, lang: Option<Lang>) -> Lexicon<'_> {
        let Some(lang) = lang else { return Lexicon::Nothing };
        match self.given.get(&lang) {
            _ if lang == Lang::PL => Lexicon::Polish,
            Some(given) => Lexicon::Given(given),
            None if self.stemmed.as_ref().is_none_or(|stemmed| stemmed.contains(&lang)) => Lexicon::Stems(lang),
            None => Lexicon::Nothing,
        }
    }
}

impl<'a> Lexicon<'a> {
    pub fn has_lemmas(self) -> bool {
        matches!(self, Self::Polish | Self::Given(_))
    }

    /// Every head that a form may get, the commonest first.
    pub fn heads(self, form: &str) -> Vec<String> {
        match self {
            Self::Polish => POLISH.lemmas(form),
            Self::Given(given) => vec![given.find(form).map_or(form, |found| found.0).to_owned()],
            Self::Stems(lang) => {
                let stem = Profile::stemmer(lang).map(|stemmer| stemmer.stem(form).into_owned());
                vec![stem.filter(|stem| !stem.is_empty()).unwrap_or_else(|| form.to_owned())]
            }
            Self::Nothing => vec![form.to_owned()],
        }
    }

    pub fn commonest_head(self, form: &str) -> String {
        self.heads(form).swap_remove(0)
    }

    /// The words that `form` becomes when diacritics are added to it.
    pub fn with_diacritics(self, form: &str) -> Vec<String> {
        match self {
            Self::Polish => POLISH.with_diacritics(form).into_iter().map(|found| found.0.into()).collect(),
            _ => Vec::new(),
        }
    }

    pub fn facts(self, form: &str, lemma: &str) -> Facts<'a> {
        match self {
            Self::Polish => POLISH.facts(form, lemma),
            Self::Given(given) => given.find(form).map_or_else(Facts::default, |(_, part_of_speech)| {
                let is_name =
                    ["propn", "name", "proper noun", "nnp", "np", "ne"].contains(&&*part_of_speech.to_lowercase());
                Facts { is_listed: true, is_name: Some(is_name), part_of_speech, ..Facts::default() }
            }),
            _ => Facts::default(),
        }
    }

    pub fn is_abbreviation(self, form: &str) -> bool {
        matches!(self, Self::Polish) && POLISH.is_abbreviation(form)
    }
}

/// The tokens of one paragraph, with their settings and heads. Reuse it: it looks each form up once.
#[derive(Default)]
pub struct Analyser {
    lexicons: Lexicons,
    pub words: Words,
    pub settings: Vec<Setting>,
    heads: String,
    head_ends: Vec<usize>,
    line: Line,
    numbers: HashMap<CompactString, u32>,
    found: Vec<Found>,
    /// Each token's place in `found`.
    current: Vec<Option<u32>>,
    other_heads: HashMap<Option<Lang>, HashMap<CompactString, CompactString>>,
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
        &self.heads[self.head_ends[token]..self.head_ends[token + 1]]
    }

    /// Replaces the tokens with those of a [cleaned](super::clean) paragraph.
    pub fn analyse(&mut self, text: &str, lang: Option<Lang>) {
        self.words.cut(text, Profile::of(lang));
        find_settings(text, &self.words, &mut self.settings);
        self.heads.clear();
        self.head_ends.clear();
        self.head_ends.push(0);
        if lang == Some(Lang::PL) { self.choose_lemmas() } else { self.look_heads_up(lang) }
    }

    fn look_heads_up(&mut self, lang: Option<Lang>) {
        let (lexicon, known) = (self.lexicons.of(lang), self.other_heads.entry(lang).or_default());
        if known.len() > REMEMBERED {
            known.clear();
        }
        for token in self.words.tokens() {
            let form = self.words.form(token);
            if !token.is_word || matches!(lexicon, Lexicon::Nothing) {
                self.heads.push_str(form);
            } else if let Some(head) = known.get(form) {
                self.heads.push_str(head);
            } else {
                let head = lexicon.commonest_head(form);
                self.heads.push_str(&head);
                known.insert(form.into(), head.into());
            }
            self.head_ends.push(self.heads.len());
        }
    }

    fn choose_lemmas(&mut self) {
        if self.found.len() > REMEMBERED {
            self.numbers.clear();
            self.found.clear();
        }
        let (words, tokens) = (&self.words, self.words.tokens());
        self.current.clear();
        self.current.extend(tokens.iter().map(|token| {
            let form = token.is_word.then(|| words.form(token))?;
            Some(self.numbers.get(form).copied().unwrap_or_else(|| {
                let number = self.found.len() as u32;
                self.found.push(POLISH.find(form));
                self.numbers.insert(form.into(), number);
                number
            }))
        }));
        let found = |token: usize| self.current[token].map(|number| &self.found[number as usize]);
        self.line.fill((0..tokens.len()).map(|at| (self.settings[at].joint, found(at).map_or(NUMBER, Found::symbol))));
        let plain = chance_of_plain_typing(words.joined(), tokens.len());
        for (at, token) in tokens.iter().enumerate() {
            match found(at) {
                Some(found) => self.heads.extend(POLISH.choose(found, &self.line, at, self.settings[at], plain)),
                None => self.heads.push_str(words.form(token)),
            }
            self.head_ends.push(self.heads.len());
        }
    }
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
