//! The records of the built-in lexicon's file, which `scripts/lexicon` writes. They are read in
//! place, so the lexicon costs nothing at start-up.

use bytemuck::{Pod, Zeroable};

/// Each section is its length, as four bytes in little-endian order, and then its bytes.
#[derive(Clone, Copy)]
pub enum Section {
    /// A graph from each form to the number of its [`Entry`].
    Forms,
    /// The same from endings, spelled backwards, for forms that are not listed.
    Endings,
    Entries,
    Readings,
    /// The letters that readings append, in UTF-8.
    Letters,
    /// For each neighbour's symbol, its kind of verb.
    Verbs,
    /// For each cue and class, the log-odds that the cue adds, in units of `1 / PER_NAT`.
    Odds,
}

pub const SECTIONS: usize = Section::Odds as usize + 1;
/// Classes are tags such as "feminine noun, singular, locative".
pub const CLASSES: usize = 224;
pub const PER_NAT: f32 = 12.0;
/// A reading's rarity is in units of `1 / RARITY_PER_NAT`. They are coarse, so that forms share entries.
pub const RARITY_PER_NAT: f32 = 2.0;
pub const LONGEST_ENDING: usize = 7;

pub const PARTS_OF_SPEECH: [&str; 12] = [
    "noun",
    "adjective",
    "verb",
    "adverb",
    "pronoun",
    "numeral",
    "preposition",
    "conjunction",
    "particle",
    "interjection",
    "abbreviation",
    "other",
];

/// What is known of a form.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    pub first_reading: [u8; 4],
    pub readings: u8,
    pub flags: u8,
    /// What the form is to its neighbours.
    pub symbol: [u8; 2],
}

impl Entry {
    /// A correctly spelled word.
    pub const IS_LISTED: u8 = 1;
    /// The form is in use, so a form that lacks diacritics may stand for it.
    pub const IS_ATTESTED: u8 = 2;
    /// It mostly stands for a form with diacritics. One more reading follows its own, and gives that form.
    pub const IS_VARIANT: u8 = 4;
    /// The form's interpretations have more than one lemma.
    pub const IS_AMBIGUOUS: u8 = 8;

    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}

/// One way to take a form. The lemma is the form less some bytes at each end, and with some letters appended.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Interpretation {
    pub front: u8,
    pub back: u8,
    pub letters_start: [u8; 4],
    pub letters: u8,
    pub class: u8,
    pub part_of_speech: u8,
    /// Minus the logarithm of its frequency beside that of the form's commonest reading.
    pub rarity: u8,
    pub flags: u8,
}

impl Interpretation {
    pub const IS_NAME: u8 = 1;
    pub const IS_ACRONYM: u8 = 2;
    pub const IS_ABBREVIATION: u8 = 4;
    pub const NEEDS_DOT: u8 = 8;
    /// An abbreviation of one letter, as in `5 m` and `2020 r.`
    pub const NEEDS_NUMBER: u8 = 16;
    /// The interpretation belongs to a form with diacritics, which the written form lacks.
    pub const IS_RESTORED: u8 = 32;

    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}
