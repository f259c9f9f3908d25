//! What a word's surroundings say about its readings. The lexicon's trainer uses the same code.

use super::format::Interpretation;
use crate::text::setting::{Joint, Setting, Shape};

/// A symbol stands for a mark, a number, one of the commonest forms, or a kind of form.
pub type Symbol = u16;
pub const SYMBOLS: usize = 1024;
pub const EDGE: Symbol = 0;
pub const PAUSE: Symbol = 1;
pub const NUMBER: Symbol = 2;

/// No verb, a finite one, an infinitive, and `być` or `zostać`.
pub const VERB_KINDS: usize = 4;
/// How far to look for the clause's verbs.
const CLAUSE: usize = 10;

/// A paragraph as its words' neighbours see it.
#[derive(Default)]
pub struct Line {
    symbols: Vec<Symbol>,
    /// Each token's place in `symbols`.
    places: Vec<usize>,
}

impl Line {
    pub fn fill(&mut self, tokens: impl Iterator<Item = (Joint, Symbol)>) {
        self.places.clear();
        self.symbols.clear();
        self.symbols.push(EDGE);
        for (joint, symbol) in tokens {
            self.symbols.push(if joint == Joint::Sentence { EDGE } else { PAUSE });
            self.symbols.truncate(self.symbols.len() - usize::from(joint == Joint::Space));
            self.places.push(self.symbols.len());
            self.symbols.push(symbol);
        }
        self.symbols.extend([EDGE, EDGE]);
    }

    /// Two neighbours on each side, and the nearest verb on each side within the clause.
    pub fn cues(&self, token: usize, verbs: &[u8]) -> [usize; 5] {
        let (before, rest) = self.symbols.split_at(self.places[token]);
        let (left, right) = (before[before.len() - 1], rest[1]);
        let beyond = |near: Symbol, far: Symbol| usize::from(if near == EDGE { EDGE } else { far });
        fn verb<'a>(side: impl Iterator<Item = &'a Symbol>, verbs: &[u8]) -> usize {
            let kinds = side.take(CLAUSE).take_while(|&&symbol| symbol > PAUSE).map(|&symbol| verbs[symbol as usize]);
            kinds.map(usize::from).find(|&kind| kind > 0).unwrap_or(0)
        }
        [
            usize::from(left),
            SYMBOLS + usize::from(right),
            2 * SYMBOLS + beyond(left, before[before.len() - 2]),
            3 * SYMBOLS + beyond(right, rest[2]),
            4 * SYMBOLS + VERB_KINDS * verb(before.iter().rev(), verbs) + verb(rest[1..].iter(), verbs),
        ]
    }

    pub fn is_beside_number(&self, token: usize) -> bool {
        let at = self.places[token];
        self.symbols[at - 1] == NUMBER || self.symbols[at + 1..at + 3] == [EDGE, NUMBER]
    }
}

/// The chance that a paragraph's diacritics were left out: three writers in a hundred leave them
/// out, and seven words in ten have none anyway.
pub fn chance_of_plain_typing(forms: &str, words: usize) -> f32 {
    const SLIP: f32 = 0.002;
    if forms.is_ascii() { 0.03 / (0.03 + 0.7_f32.powi(words.min(100) as i32)) } else { SLIP }
}

/// The chance that a reading with these flags would be written as the token is.
#[inline]
pub fn fit(flags: u8, setting: Setting, is_beside_number: bool, plain_typing: f32) -> f32 {
    let has = |flag| flags & flag != 0;
    let [common, name, acronym] = match (setting.shape, setting.tells_case) {
        (Shape::Lower, _) => [1.0, 0.005 + 0.1 * plain_typing, 0.005],
        (Shape::Capitalised, true) => [0.02, 1.0, 0.03],
        (Shape::Capitalised, false) => [1.0, 1.0, 0.03],
        (Shape::Upper, false) if setting.joint == Joint::Space => [1.0, 1.0, 1.0],
        (Shape::Upper, false) => [0.03, 0.03, 1.0],
        (Shape::Upper | Shape::Mixed, _) => [0.0005, 0.01, 1.0],
    };
    let mut fit = match () {
        () if has(Interpretation::IS_ACRONYM) => acronym,
        () if has(Interpretation::IS_NAME) => name,
        () => common,
    };
    // A capital letter with a dot is somebody's initial.
    let is_unlike_abbreviation = (has(Interpretation::NEEDS_DOT) && !setting.has_dot)
        || (has(Interpretation::NEEDS_NUMBER) && !(is_beside_number && setting.shape == Shape::Lower));
    if is_unlike_abbreviation {
        fit *= 1e-7;
    } else if has(Interpretation::NEEDS_DOT) {
        // One word in fifteen has a dot after it.
        fit *= 15.0;
    }
    if has(Interpretation::IS_RESTORED) { fit * plain_typing } else { fit }
}
