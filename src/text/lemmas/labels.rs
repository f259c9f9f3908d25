//! Tags with their parts of speech, under numbers, so that a token carries no string.

use compact_str::CompactString;
use foldhash::HashMap;

use super::POLISH;

/// What a token is, beside its lemma. Either part may be empty.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label<'a> {
    pub tag: &'a str,
    /// A plain name such as `noun`, or what a user's lexicon has in its place.
    pub part_of_speech: &'a str,
}

/// The labels that no lexicon has come first, at these numbers.
const FIXED: [Label<'static>; 5] = [
    Label { tag: "", part_of_speech: "" },
    Label { tag: "interp", part_of_speech: "" },
    Label { tag: "dig", part_of_speech: "" },
    Label { tag: "ign", part_of_speech: "" },
    Label { tag: "adja", part_of_speech: "adjective" },
];
pub const NO_LABEL: u32 = 0;
pub const MARK: u32 = 1;
pub const DIGITS: u32 = 2;
/// An address, or letters mixed with digits.
pub const OTHER_NON_WORD: u32 = 3;
/// `biało-zielony` has the tag of its first part.
pub const COMPOUND_ADJECTIVE: u32 = 4;
/// The Polish lexicon's tags follow those, and from here on come the labels of annotated files and users' lexicons.
const FIRST_GIVEN: u32 = 1 << 16;

#[derive(Default)]
pub struct Labels {
    given: Vec<[CompactString; 2]>,
    numbers: HashMap<[CompactString; 2], u32>,
}

impl Labels {
    /// The label of the Polish lexicon's tag with this number.
    #[inline]
    pub fn of_polish_tag(tag: u16) -> u32 {
        FIXED.len() as u32 + u32::from(tag)
    }

    pub fn number(&mut self, label: Label<'_>) -> u32 {
        *self.numbers.entry([label.tag.into(), label.part_of_speech.into()]).or_insert_with_key(|label| {
            self.given.push(label.clone());
            FIRST_GIVEN + self.given.len() as u32 - 1
        })
    }

    pub fn get(&self, number: u32) -> Label<'_> {
        if let Some(index) = number.checked_sub(FIRST_GIVEN) {
            let [tag, part_of_speech] = &self.given[index as usize];
            return Label { tag, part_of_speech };
        }
        FIXED.get(number as usize).copied().unwrap_or_else(|| {
            let tag = (number - FIXED.len() as u32) as u16;
            Label { tag: POLISH.tag_text(tag), part_of_speech: POLISH.part_of_speech(tag) }
        })
    }
}
