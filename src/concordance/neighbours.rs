//! The words that stand near a hit. Collocations count them, and the lines behind a collocation are chosen by them.

use crate::error::Result;
use crate::index::{PackedReader, Segment};

/// The words on each side that are a word's neighbours, unless punctuation or a number comes first.
const WINDOW: i32 = 3;

/// Reads the neighbours of hits in one segment.
pub struct Neighbours<'a> {
    tokens: PackedReader<'a>,
    found: Vec<u32>,
}

impl<'a> Neighbours<'a> {
    pub fn new(segment: &'a Segment) -> Self {
        Self { tokens: segment.tokens(), found: Vec::new() }
    }

    /// What `word_of` makes of each neighbour's type number. It gives `None` for a token that is no word.
    #[inline]
    pub fn around(&mut self, position: u32, word_of: impl Fn(u32) -> Result<Option<u32>>) -> Result<&[u32]> {
        self.found.clear();
        for step in [-1, 1] {
            // A paragraph's boundary is no word, so the ends of the segment are never passed.
            for away in 1..=WINDOW {
                let Some(word) = word_of(self.tokens.get(position.wrapping_add_signed(step * away))?)? else { break };
                self.found.push(word);
            }
        }
        Ok(&self.found)
    }
}
