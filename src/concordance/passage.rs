//! From a position in the index to the stored text around it.

use std::ops::Range;

use crate::corpus::{DocumentId, Store};
use crate::document::Paragraph;
use crate::error::{Failure, Result};
use crate::text::{Profile, Token, Words};

/// Reads one document forwards, unpacking only the blocks that are asked for.
pub struct Passages<'a> {
    store: &'a Store,
    document: DocumentId,
    blocks: Vec<Range<u32>>,
    block: Option<usize>,
    rest: std::vec::IntoIter<Paragraph>,
    text: String,
    words: Words,
    /// The positions of the current paragraph, with the gap after it.
    positions: Range<u32>,
}

/// A paragraph, and one token's place in it.
pub struct Passage<'a> {
    pub text: &'a str,
    pub words: &'a Words,
    pub tokens: &'a [Token],
    pub at: usize,
}

impl<'a> Passages<'a> {
    pub fn new(store: &'a Store, document: DocumentId) -> Result<Self> {
        let blocks = store.block_spans(document)?;
        let (rest, text, words) = Default::default();
        Ok(Self { store, document, blocks, block: None, rest, text, words, positions: 0..0 })
    }

    pub fn at(&mut self, position: u32) -> Result<Passage<'_>> {
        let mismatch = || Failure::Mismatch;
        let block = self.blocks.partition_point(|span| span.end <= position);
        if self.block != Some(block) || position < self.positions.start {
            let start = self.blocks.get(block).ok_or_else(mismatch)?.start;
            (self.block, self.positions) = (Some(block), start..start);
            self.rest = self.store.block(self.document, block)?.into_iter();
        }
        while position >= self.positions.end {
            let paragraph = self.rest.next().ok_or_else(mismatch)?;
            self.words.cut(&paragraph.text, Profile::of(paragraph.lang));
            self.text = paragraph.text;
            self.positions = self.positions.end..self.positions.end + self.words.tokens().len() as u32 + 1;
        }
        let (tokens, at) = (self.words.tokens(), (position - self.positions.start) as usize);
        if at < tokens.len() {
            Ok(Passage { text: &self.text, words: &self.words, tokens, at })
        } else {
            Err(mismatch())
        }
    }
}

impl Passage<'_> {
    /// The bytes from `before` tokens before this one to `after` tokens after it. At either end of
    /// the paragraph they take in its punctuation.
    pub fn around(&self, before: usize, after: usize) -> Range<usize> {
        let start = if self.at > before { self.tokens[self.at - before].span().start } else { 0 };
        let is_cut = self.at + after + 1 < self.tokens.len();
        start..if is_cut { self.tokens[self.at + after].span().end } else { self.text.len() }
    }
}
