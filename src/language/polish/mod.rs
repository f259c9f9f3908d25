//! All that is built in for Polish: its lexicon, its tagger, and its tags in the terms of Universal Dependencies.
//!
//! The rest of the program reaches these through [`Language`](super::Language) and [`Lexicon`].

pub mod format;
pub mod graph;
mod lexicon;
pub mod tagger;
pub mod universal;
mod unknown;
#[cfg(feature = "training")]
pub mod writing;

pub use lexicon::{Evidence, LexiconEntry, POLISH, Polish};

use super::Lexicon;
use super::pack::{Pack, Reflexives};
use crate::base::document::Lang;

pub const LANG: Lang = Lang::of_short_code(*b"pl");

pub(super) static PACK: Pack = Pack {
    lang: LANG,
    trained: None,
    general_forms: "pl-general",
    general_lemmas: "pl-general-lemmas",
    lists_lemmas,
    reflexives: Some(Reflexives {
        particle: "się",
        other_particles: &["sobie"],
        telling_classes: &["fin", "praet", "cond", "impt", "inf", "imps", "pcon", "pant"],
    }),
    same_sounds: &[&["ó", "u"], &["rz", "ż", "sz"], &["ch", "h"], &["ą", "om", "on"], &["ę", "em", "en"], &["w", "f"]],
};

/// Whether a list that starts so holds lemmas. Any list of forms has inflected words such as `jest` near its top, and
/// any list of lemmas has a few infinitives.
fn lists_lemmas(top: &[String]) -> Option<bool> {
    let lexicon = Lexicon::Polish(None);
    let facts = || top.iter().map(|word| (word, lexicon.facts(word, word))).filter(|(_, facts)| facts.is_listed);
    let inflected =
        facts().filter(|(word, facts)| facts.part_of_speech.is_empty() && !lexicon.is_abbreviation(word)).count();
    let infinitives = facts().filter(|(word, facts)| facts.part_of_speech == "verb" && word.ends_with('ć')).count();
    if 25 * inflected > top.len() { Some(false) } else { (infinitives >= 2).then_some(true) }
}
