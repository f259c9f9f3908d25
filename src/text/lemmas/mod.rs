//! The head of each word: its lemma where its language has a lexicon, and else its stem.
//!
//! [`Lexicons`] says which language has what. An [`Analyser`] gives each token of a paragraph one
//! head. A paragraph is analysed by itself, so its heads do not depend on where it stands.

mod analyser;
pub mod context;
pub mod format;
mod given;
pub mod graph;
mod polish;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use analyser::Analyser;
pub use given::Given;

use super::Profile;
use crate::document::Lang;
use polish::POLISH;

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
            Self::Polish => {
                let mut lemmas = Vec::new();
                POLISH.each_lemma(form, |parts| lemmas.push(parts.concat()));
                lemmas
            }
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
