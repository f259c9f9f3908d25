//! A language's counted words in corpus order, as numbers. It is the postings turned inside out, and
//! whatever depends on the order of words is read from it.

use std::io::Write;
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::measures::{Place, Whole};
use crate::corpus::{Described, DocumentId};
use crate::error::{At, Failure, Result};
use crate::index::{Cache, Layout, Marks, Snapshot, Zone};
use crate::text::Strings;

/// Punctuation, a token that does not count, or the edge of a paragraph.
pub const BREAK: u32 = 0;
/// The tokens that are turned at once, at four bytes each.
const TOKENS_AT_ONCE: u64 = 32 << 20;
const BYTES_AT_ONCE: u64 = 1 << 20;

/// One document's part of the text: symbols in groups of seven bits, the highest first. The eighth bit says that more follow.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Part {
    pub id: DocumentId,
    pub words: u32,
    pub source: u32,
    start: u64,
    end: u64,
    checksum: u64,
}

/// How a term is used.
#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub count: u64,
    /// The occurrences that tell its case, and those of them with a capital.
    pub telling: u64,
    pub capitals: u64,
}

#[derive(Default)]
pub struct Text {
    /// `None` for a dictionary that was read from a file.
    pub cache: Option<Cache>,
    pub parts: Vec<Part>,
    pub sources: Strings,
}

/// What writing the text found.
pub struct Written {
    pub parts: Vec<Part>,
    pub sources: Strings,
    /// By term.
    pub uses: Vec<Uses>,
}

/// `symbols` has each term's symbol.
pub fn write(
    snapshot: &Snapshot,
    layout: &Layout<'_>,
    symbols: &[u32],
    out: &mut dyn Write,
    path: &Path,
) -> Result<Written> {
    let lengths: HashMap<DocumentId, u32> =
        snapshot.numbered().zip(snapshot.lengths(Zone::Text)?).filter_map(|(id, length)| Some((id?, length))).collect();
    let mut documents = snapshot.store.documents_in_order()?;
    documents.retain(|document| lengths.contains_key(&document.id));
    let mut written =
        Written { parts: Vec::new(), sources: Strings::default(), uses: vec![Uses::default(); symbols.len()] };
    let (mut tokens, mut bytes) = (0, Vec::new());
    let fits = |_: &_, next: &Described| {
        tokens += u64::from(lengths[&next.id]);
        tokens < TOKENS_AT_ONCE || std::mem::take(&mut tokens) == 0
    };
    for some in documents.chunk_by(fits) {
        let mut rows = layout.rows(&some.iter().map(|Described { id, .. }| (*id, lengths[id])).collect::<Vec<_>>())?;
        for Described { id, source, .. } in some {
            let words = encode(&rows.remove(id).unwrap_or_default(), symbols, &mut written.uses, &mut bytes);
            if words > 0 {
                written.add(*id, source, words, &bytes);
                out.write_all(&bytes).at(path)?;
            }
        }
    }
    Ok(written)
}

impl Written {
    fn add(&mut self, id: DocumentId, source: &str, words: u32, bytes: &[u8]) {
        if self.parts.last().is_none_or(|last| self.sources.get(last.source as usize) != source) {
            self.sources.push(source);
        }
        let (start, source) = (self.parts.last().map_or(0, |last| last.end), self.sources.len() as u32 - 1);
        self.parts.push(Part { id, words, source, start, end: start + bytes.len() as u64, checksum: xxh3_64(bytes) });
    }
}

/// Returns the number of words.
fn encode(row: &[u32], symbols: &[u32], uses: &mut [Uses], bytes: &mut Vec<u8>) -> u32 {
    bytes.clear();
    let (mut words, mut follows_gap) = (0, false);
    for (number, marks) in row.iter().map(|&value| Marks::split(value)) {
        let Some(term) = (number as usize).checked_sub(1) else {
            follows_gap = true;
            continue;
        };
        if std::mem::take(&mut follows_gap) || marks.has(Marks::FOLLOWS_BREAK) {
            bytes.push(BREAK as u8);
        }
        let symbol = symbols[term];
        bytes.extend((1..=symbol.ilog2() / 7).rev().map(|group| (symbol >> (7 * group)) as u8 | 0x80));
        bytes.push(symbol as u8 & 0x7f);
        uses[term].count += 1;
        uses[term].telling += u64::from(marks.has(Marks::TELLS_CASE));
        uses[term].capitals += u64::from(marks.has(Marks::HAS_CAPITAL));
        words += 1;
    }
    words
}

/// It has no branch, because the lengths of symbols cannot be foreseen.
fn decode(bytes: &[u8], symbols: &mut Vec<u32>) {
    symbols.resize(bytes.len() + 1, 0);
    let (mut count, mut symbol) = (0, 0);
    for &byte in bytes {
        symbol = symbol << 7 | u32::from(byte & 0x7f);
        symbols[count] = symbol;
        count += usize::from(byte < 0x80);
        symbol = std::hint::select_unpredictable(byte < 0x80, 0, symbol);
    }
    symbols.truncate(count);
}

impl Text {
    pub fn whole(&self, parts: &[Part]) -> Whole {
        let mut sizes = vec![0; self.sources.len()];
        parts.iter().for_each(|part| sizes[part.source as usize] += u64::from(part.words));
        Whole::new(sizes)
    }

    /// Visits each document with the place of its first word, and its symbols, which begin with a [`BREAK`].
    pub fn each(&self, parts: &[Part], mut visit: impl FnMut(Place, &[u32])) -> Result<()> {
        let (mut place, mut symbols) = (Place::default(), Vec::new());
        for run in parts.chunk_by(|a, b| a.end == b.start && a.start / BYTES_AT_ONCE == b.start / BYTES_AT_ONCE) {
            let bytes = self.cache.as_ref().ok_or(Failure::Mismatch)?.text(run[0].start..run[run.len() - 1].end)?;
            for part in run {
                let bytes = &bytes[(part.start - run[0].start) as usize..(part.end - run[0].start) as usize];
                if xxh3_64(bytes) != part.checksum {
                    return Err(Failure::Mismatch);
                }
                decode(bytes, &mut symbols);
                visit(Place { source: part.source, ..place }, &symbols);
                place.position += u64::from(part.words);
                place.document += 1;
            }
        }
        Ok(())
    }
}
