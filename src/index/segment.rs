//! The index of some documents, as one file. This reads it, and `packing` writes it.

use std::ops::Range;
use std::path::Path;

use bytemuck::{Pod, Zeroable};

use super::manifest::Listed;
use super::sealed::Sealed;
use super::{Zone, varint};
use crate::corpus::DocumentId;
use crate::error::Result;

/// The terms in a block. A lookup reads one block from its start.
pub const BLOCK: usize = 32;

/// Unless it says otherwise, a section holds [`varint`]s.
#[derive(Clone, Copy)]
pub enum Section {
    /// For each term and each document that has it: four times the step from the last document, plus
    /// the count if that is under four; if not, the count and the bytes of the positions; and the positions' steps.
    Postings,
    /// Blocks of terms in byte order. Each begins with the offset of its postings. For each term follow the
    /// bytes that it shares with the last, its other bytes with their number before them, its documents,
    /// the bytes of its postings, and its symbol, which is 0 unless it counts.
    Terms,
    /// The offset of each block, as a `u32`, and the end of the last.
    Blocks,
    /// The symbols of the words that count, in order. Unusual [`Marks`](super::terms::Marks) stand before their word.
    Text,
    /// A [`Stretch`] for each language of each document.
    Stretches,
    /// A [`Member`] for each document. Its place is its number.
    Members,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Member {
    pub id: DocumentId,
    /// The tokens in each zone.
    pub lengths: [u32; 4],
}

/// A part of the text section.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Stretch {
    pub document: u32,
    /// A place among the segment's languages.
    pub lang: u32,
    pub start: u32,
    pub end: u32,
}

/// Where a term's postings are.
#[derive(Clone, Copy, Default)]
pub struct Posted {
    start: u32,
    end: u32,
    pub documents: u32,
}

/// One document's occurrences of a term.
pub struct Posting<'a> {
    pub document: u32,
    pub count: u32,
    steps: &'a [u8],
}

impl Posting<'_> {
    pub fn positions(&self) -> impl Iterator<Item = u32> {
        let (mut steps, mut position) = (self.steps, 0);
        (0..self.count).map(move |_| {
            position += varint::take(&mut steps);
            position
        })
    }
}

pub struct Segment {
    pub listed: Listed,
    pub members: Vec<Member>,
    pub file: Sealed,
}

impl Segment {
    pub fn open(dir: &Path, listed: Listed) -> Result<Self> {
        let file = Sealed::open(&listed.path(dir), listed.id, listed.borders[Section::Members as usize + 1])?;
        let segment = Self { listed, members: Vec::new(), file };
        Ok(Self { members: segment.all(Section::Members)?, ..segment })
    }

    fn size(&self, section: Section) -> usize {
        self.listed.borders[section as usize + 1] - self.listed.borders[section as usize]
    }

    pub fn read(&self, section: Section, range: Range<u32>) -> Result<&[u8]> {
        let start = self.listed.borders[section as usize];
        let range = start + range.start as usize..start + range.end as usize;
        if matches!(section, Section::Text) { self.file.scan(range) } else { self.file.read(range) }
    }

    pub fn all<T: Pod>(&self, section: Section) -> Result<Vec<T>> {
        self.read(section, 0..self.size(section) as u32).map(bytemuck::pod_collect_to_vec)
    }

    /// By number; `None` for a document that is gone.
    pub fn ids(&self) -> Vec<Option<DocumentId>> {
        let mut ids = Vec::from_iter(self.members.iter().map(|member| Some(member.id)));
        self.listed.gone.iter().for_each(|&number| ids[number as usize] = None);
        ids
    }

    pub fn postings(&self, posted: Posted) -> Result<impl Iterator<Item = Posting<'_>>> {
        let (mut rest, mut document) = (self.read(Section::Postings, posted.start..posted.end)?, 0);
        Ok((0..posted.documents).map(move |_| {
            let head = varint::take(&mut rest);
            document += head >> 2;
            if let count @ 1.. = head & 3 {
                let steps = rest;
                (0..count).for_each(|_| _ = varint::take(&mut rest));
                return Posting { document, count, steps };
            }
            let (count, length) = (varint::take(&mut rest), varint::take(&mut rest));
            Posting { document, count, steps: rest.split_off(..length as usize).unwrap_or_default() }
        }))
    }

    fn blocks(&self) -> usize {
        self.size(Section::Blocks) / 4 - 1
    }

    /// The offset of its postings, and its terms.
    fn block(&self, number: usize) -> Result<(u32, &[u8])> {
        let at = 4 * number as u32;
        let [start, end]: [u32; 2] = bytemuck::pod_read_unaligned(self.read(Section::Blocks, at..at + 8)?);
        let mut block = self.read(Section::Terms, start..end)?;
        Ok((varint::take(&mut block), block))
    }

    /// The terms that begin with `prefix`.
    pub fn terms(&self, zone: Zone, prefix: &str) -> Result<Terms<'_>> {
        let (prefix, mut range) = (format!("{}{prefix}", zone.sign()).into_bytes(), 0..self.blocks());
        while range.len() > 1 {
            let middle = range.start.midpoint(range.end);
            let mut first = &self.block(middle)?.1[1..];
            let length = varint::take(&mut first) as usize;
            *if first[..length] <= prefix[..] { &mut range.start } else { &mut range.end } = middle;
        }
        let (term, posted) = Default::default();
        Ok(Terms { segment: self, prefix, next_block: range.start, rest: &[], term, posted, symbol: 0 })
    }
}

/// A cursor, which starts before its first term.
pub struct Terms<'a> {
    segment: &'a Segment,
    prefix: Vec<u8>,
    next_block: usize,
    rest: &'a [u8],
    term: Vec<u8>,
    pub posted: Posted,
    pub symbol: u32,
}

impl Terms<'_> {
    /// Returns false after the last.
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            if self.rest.is_empty() {
                if self.next_block == self.segment.blocks() {
                    return Ok(false);
                }
                (self.posted.end, self.rest) = self.segment.block(self.next_block)?;
                self.next_block += 1;
            }
            let rest = &mut self.rest;
            self.term.truncate(varint::take(rest) as usize);
            let length = varint::take(rest) as usize;
            self.term.extend_from_slice(rest.split_off(..length).unwrap_or_default());
            let (documents, start) = (varint::take(rest), self.posted.end);
            self.posted = Posted { start, end: start + varint::take(rest), documents };
            self.symbol = varint::take(rest);
            if self.term >= self.prefix {
                return Ok(self.term.starts_with(&self.prefix));
            }
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.term[1..]
    }

    pub fn text(&self) -> &str {
        str::from_utf8(self.bytes()).unwrap_or_default()
    }
}
