//! The counted words of one language as running text, under symbols that hold for all segments.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::segment::{Section, Stretch};
use super::snapshot::Seen;
use super::terms::Marks;
use super::{Segments, Term, Zone, varint};
use crate::corpus::DocumentId;
use crate::document::Lang;
use crate::error::Result;
use crate::text::Strings;

/// Punctuation, a token that does not count, or the edge of a paragraph.
pub const BREAK: u32 = 0;

/// One document's words.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Run {
    pub id: DocumentId,
    pub words: u32,
    segment: u32,
    start: u32,
    end: u32,
}

/// How a term is used.
#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub count: u64,
    /// The occurrences that tell its case, and those of them with a capital.
    pub telling: u64,
    pub capitals: u64,
}

/// What a snapshot holds of one language.
pub struct Census {
    /// In byte order. Some may occur only in documents that are gone.
    pub terms: Strings,
    /// By term.
    pub uses: Vec<Uses>,
    /// By term. The commonest have the lowest, so that tables by symbol stay in the processor's cache.
    pub symbols: Vec<u32>,
    pub runs: Vec<Run>,
    pub running: Running,
}

#[derive(Default)]
pub struct Running {
    segments: Arc<Segments>,
    /// For each segment in turn, what its own symbols stand for.
    pub symbols: Vec<u32>,
    starts: Vec<usize>,
}

impl Running {
    pub fn new(segments: &Arc<Segments>, symbols: Vec<u32>) -> Self {
        let mut starts = vec![0];
        segments
            .seen
            .iter()
            .for_each(|seen| starts.push(starts[starts.len() - 1] + seen.segment.listed.symbols as usize));
        Self { segments: segments.clone(), symbols, starts }
    }

    fn of_segment(&self, segment: usize) -> &[u32] {
        &self.symbols[self.starts[segment]..self.starts[segment + 1]]
    }

    /// Replaces `symbols` with those of the run, which begin with a [`BREAK`].
    pub fn read(&self, run: &Run, symbols: &mut Vec<u32>) -> Result<()> {
        let (segment, meanings) =
            (&self.segments.seen[run.segment as usize].segment, self.of_segment(run.segment as usize));
        varint::take_all(segment.read(Section::Text, run.start..run.end)?, symbols);
        let mut kept = 0;
        for at in 0..symbols.len() {
            let own = symbols[at];
            symbols[kept] = meanings[own as usize];
            kept += usize::from((own >= Marks::KINDS) | Marks(own).has(Marks::FOLLOWS_BREAK));
        }
        symbols.truncate(kept);
        Ok(())
    }
}

impl Census {
    pub fn of(segments: &Arc<Segments>, lang: Lang) -> Result<Self> {
        // Until the terms are counted, a term's symbol is its number plus one.
        let (terms, mut running) = merged_terms(segments, lang)?;
        let uses = Mutex::new(vec![Uses::default(); terms.len()]);
        let runs = segments.seen.par_iter().enumerate().map(|(segment, seen)| {
            let (runs, own) = count(seen, segment as u32, lang)?;
            let mut uses = uses.lock().unwrap_or_else(PoisonError::into_inner);
            for (own, &symbol) in own.iter().zip(running.of_segment(segment)).filter(|(_, symbol)| **symbol != BREAK) {
                let all = &mut uses[symbol as usize - 1];
                all.count += u64::from(own[0]);
                all.telling += u64::from(own[1]);
                all.capitals += u64::from(own[2]);
            }
            Ok(runs)
        });
        let runs = runs.collect::<Result<Vec<_>>>()?.concat();
        let uses = uses.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut by_count = Vec::from_iter(uses.iter().zip(1_u32..).map(|(uses, term)| (Reverse(uses.count), term)));
        by_count.par_sort_unstable();
        let mut symbols = vec![BREAK; terms.len() + 1];
        by_count.into_iter().zip(BREAK + 1..).for_each(|((_, term), symbol)| symbols[term as usize] = symbol);
        running.symbols.par_iter_mut().for_each(|symbol| *symbol = symbols[*symbol as usize]);
        Ok(Self { terms, uses, symbols: symbols.split_off(1), runs, running })
    }
}

fn merged_terms(segments: &Arc<Segments>, lang: Lang) -> Result<(Strings, Running)> {
    let all = segments.seen.iter().map(|seen| seen.segment.listed.symbols as usize).sum();
    let (mut running, label) = (Running::new(segments, vec![BREAK; all]), Term::label(Some(lang)));
    let (mut terms, mut cursors, mut next) = (Strings::default(), Vec::new(), BinaryHeap::new());
    for (segment, seen) in segments.seen.iter().enumerate() {
        cursors.push(seen.segment.terms(Zone::Text, &label)?);
        if cursors[segment].advance()? {
            next.push(Reverse((cursors[segment].bytes().to_owned(), segment)));
        }
    }
    while let Some(mut least) = next.peek_mut() {
        let Reverse((term, segment)) = &mut *least;
        let cursor = &mut cursors[*segment];
        if terms.len() == 0 || terms.get(terms.len() - 1).as_bytes() != term {
            terms.push(cursor.text());
        }
        running.symbols[running.starts[*segment] + cursor.symbol as usize] = terms.len() as u32;
        if cursor.advance()? {
            cursor.bytes().clone_into(term);
        } else {
            PeekMut::pop(least);
        }
    }
    Ok((terms, running))
}

/// The segment's runs, and the three figures of [`Uses`] for each of its own symbols.
fn count(seen: &Seen, segment: u32, lang: Lang) -> Result<(Vec<Run>, Vec<[u32; 3]>)> {
    let (listed, mut runs, mut symbols) = (&seen.segment.listed, Vec::new(), Vec::new());
    let Some(wanted) = listed.languages.iter().position(|code| code == lang.as_str()) else {
        return Ok(Default::default());
    };
    let mut uses = vec![[0; 3]; listed.symbols as usize];
    for Stretch { document, lang, start, end } in seen.segment.all(Section::Stretches)? {
        let Some(id) = seen.documents[document as usize].filter(|_| lang as usize == wanted) else { continue };
        varint::take_all(seen.segment.read(Section::Text, start..end)?, &mut symbols);
        let (mut words, mut marks) = (0, Marks::USUAL);
        // Marks are counted like words, in places that nobody reads, so that there is no branch.
        for &symbol in &symbols {
            let uses = &mut uses[symbol as usize];
            uses[0] += 1;
            uses[1] += u32::from(marks.has(Marks::TELLS_CASE));
            uses[2] += u32::from(marks.has(Marks::HAS_CAPITAL));
            words += u32::from(symbol >= Marks::KINDS);
            marks = std::hint::select_unpredictable(symbol >= Marks::KINDS, Marks::USUAL, Marks(symbol));
        }
        runs.push(Run { id, words, segment, start, end });
    }
    Ok((runs, uses))
}
