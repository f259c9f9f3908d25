//! From a draft to the [`Section`](super::segment::Section)s of a segment.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;

use super::draft::{Draft, GAP};
use super::manifest::Listed;
use super::sealed::seal;
use super::segment::{BLOCK, Stretch};
use super::terms::Marks;
use super::{Zone, varint};
use crate::error::Result;
use crate::files::write_derived;
use crate::text::{Strings, byte_order, prefetch};

/// So many tokens share an entry in the table that leads from a token to its document.
const STRIDE: usize = 64;

/// The draft's terms in byte order, each with its number there, and the end of its occurrences among those of all.
struct Sorted {
    terms: Strings,
    numbers: Vec<u32>,
    ends: Vec<u32>,
}

impl Sorted {
    /// The places of each term, which the draft may have under several numbers, and of its occurrences.
    fn groups(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let mut start = GAP as usize + 1;
        std::iter::from_fn(move || {
            let term = (start < self.terms.len()).then(|| self.terms.get(start))?;
            let end = (start + 1..self.terms.len()).find(|&at| self.terms.get(at) != term).unwrap_or(self.terms.len());
            let occurrences = self.ends[start - 1] as usize..self.ends[end - 1] as usize;
            Some((std::mem::replace(&mut start, end)..end, occurrences))
        })
    }
}

pub fn write(mut draft: Draft, dir: &Path) -> Result<Listed> {
    let (sorted, mut places) = invert(&mut draft);
    let (symbols, count) = symbols(&sorted);
    let (mut bytes, mut borders) = (Vec::with_capacity(5 * draft.tokens.len() + 16 * symbols.len()), vec![0]);
    let (terms, blocks) = write_postings(&draft, &sorted, &mut places, &symbols, &mut bytes);
    let mut by_number = vec![0; symbols.len()];
    sorted.numbers.iter().zip(symbols).for_each(|(&number, symbol)| by_number[number as usize] = symbol);
    drop(places);
    let mut end_section = |bytes: &mut Vec<u8>, rest: &[u8]| {
        bytes.extend_from_slice(rest);
        borders.push(bytes.len());
    };
    [&[], &terms[..], bytemuck::cast_slice(&blocks)].into_iter().for_each(|rest| end_section(&mut bytes, rest));
    let (languages, stretches) = write_text(&mut draft, &by_number, &mut bytes);
    for rest in [&[], bytemuck::cast_slice(&stretches), bytemuck::cast_slice(&draft.members)] {
        end_section(&mut bytes, rest);
    }
    let id = uuid::Uuid::new_v4().as_u64_pair().1;
    let listed = Listed { id, borders, symbols: count, languages, gone: Vec::new() };
    write_derived(&listed.path(dir), [&bytes[..], &seal(&bytes, id)])?;
    Ok(listed)
}

/// A counting sort of the tokens' places by their terms.
fn invert(draft: &mut Draft) -> (Sorted, Vec<u32>) {
    let numbers = byte_order(draft.terms.len(), |number| draft.terms.get(number).as_bytes());
    let (terms, mut cursors) = (std::mem::take(&mut draft.terms).picked(&numbers), vec![0_u32; numbers.len()]);
    draft.tokens.iter().for_each(|&token| cursors[Marks::split(token).0 as usize] += 1);
    let ends = numbers.iter().scan(0, |end, &number| {
        *end += std::mem::replace(&mut cursors[number as usize], *end);
        Some(*end)
    });
    let sorted = Sorted { terms, ends: ends.collect(), numbers };
    let mut places = vec![0; draft.tokens.len()];
    for (place, &token) in (0_u32..).zip(&draft.tokens) {
        if let Some(&later) = draft.tokens.get(place as usize + 16) {
            prefetch(&places[cursors[Marks::split(later).0 as usize] as usize]);
        }
        let cursor = &mut cursors[Marks::split(token).0 as usize];
        places[*cursor as usize] = place;
        *cursor += 1;
    }
    (sorted, places)
}

/// The symbol of each of the sorted terms, and the first that is not used. The commonest terms get the shortest.
fn symbols(sorted: &Sorted) -> (Vec<u32>, u32) {
    let counted = sorted.groups().filter(|(same, _)| sorted.terms.get(same.start).as_bytes()[1] != b':');
    let mut by_count = Vec::from_iter(
        counted.map(|(same, places)| (Reverse(places.len() as u32), [same.start, same.end].map(|at| at as u32))),
    );
    by_count.sort_by_key(|term| term.0);
    let mut symbols = vec![0; sorted.terms.len()];
    for (symbol, &(_, [start, end])) in (Marks::KINDS..).zip(&by_count) {
        symbols[start as usize..end as usize].fill(symbol);
    }
    (symbols, Marks::KINDS + by_count.len() as u32)
}

/// Returns the sections of the terms and of their blocks.
fn write_postings(
    draft: &Draft,
    sorted: &Sorted,
    places: &mut [u32],
    symbols: &[u32],
    bytes: &mut Vec<u8>,
) -> (Vec<u8>, Vec<u32>) {
    let starts = [&draft.starts[..], &[u32::MAX]].concat();
    let zone_at = |place: usize| starts.partition_point(|&start| start as usize <= place) as u32 - 1;
    let zones = Vec::from_iter((0..draft.tokens.len()).step_by(STRIDE).map(zone_at));
    let (mut terms, mut blocks, mut last_term) = (Vec::new(), Vec::new(), &[][..]);
    for (at, (same, occurrences)) in sorted.groups().enumerate() {
        if at % BLOCK == 0 {
            blocks.push(terms.len() as u32);
            varint::push(&mut terms, bytes.len() as u32);
            last_term = &[];
        }
        if same.len() > 1 {
            places[occurrences.clone()].sort();
        }
        let (mut rest, first_byte, mut last_document, mut documents) = (&places[occurrences], bytes.len(), 0, 0);
        while let Some(&first) = rest.first() {
            let mut zone = zones[first as usize / STRIDE] as usize;
            while starts[zone + 1] <= first {
                zone += 1;
            }
            let own = rest.iter().position(|&place| place >= starts[zone + 1]).unwrap_or(rest.len());
            let (own, document) = (rest.split_off(..own).unwrap_or_default(), (zone / Zone::ALL.len()) as u32);
            varint::push(bytes, (document - last_document) << 2 | if own.len() < 4 { own.len() as u32 } else { 0 });
            let steps = || own.windows(2).map(|pair| pair[1] - pair[0]);
            if own.len() >= 4 {
                varint::push(bytes, own.len() as u32);
                let length = varint::length(first - starts[zone]) + steps().map(varint::length).sum::<usize>();
                varint::push(bytes, length as u32);
            }
            varint::push(bytes, first - starts[zone]);
            steps().for_each(|step| varint::push(bytes, step));
            (last_document, documents) = (document, documents + 1);
        }
        let term = sorted.terms.get(same.start).as_bytes();
        let shared = term.iter().zip(last_term).take_while(|(a, b)| a == b).count();
        [shared, term.len() - shared].into_iter().for_each(|length| varint::push(&mut terms, length as u32));
        terms.extend_from_slice(&term[shared..]);
        for number in [documents, (bytes.len() - first_byte) as u32, symbols[same.start]] {
            varint::push(&mut terms, number);
        }
        last_term = term;
    }
    blocks.push(terms.len() as u32);
    (terms, blocks)
}

/// Returns the languages that have words, and the stretches.
fn write_text(draft: &mut Draft, symbols: &[u32], bytes: &mut Vec<u8>) -> (Vec<String>, Vec<Stretch>) {
    let (offset, mut languages, mut stretches) = (bytes.len(), Vec::new(), Vec::new());
    draft.counted.sort_by_key(|&(document, lang, _)| (lang, document));
    for paragraphs in draft.counted.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (start, mut gap) = (bytes.len(), 0);
        for &token in paragraphs.iter().flat_map(|(.., range)| &draft.tokens[range.start as usize..range.end as usize])
        {
            let (number, Marks(marks)) = Marks::split(token);
            let symbol = symbols[number as usize];
            if symbol == 0 {
                gap = Marks::FOLLOWS_BREAK;
                continue;
            }
            // Whether the marks are the usual ones cannot be foreseen either.
            let marks = marks | std::mem::take(&mut gap);
            bytes.push(marks as u8);
            bytes.truncate(bytes.len() - usize::from(marks == Marks::USUAL.0));
            varint::push(bytes, symbol);
        }
        let (document, lang, _) = paragraphs[0];
        if bytes.len() > start {
            if languages.last().is_none_or(|last| last != lang.as_str()) {
                languages.push(lang.to_string());
            }
            let (start, end) = ((start - offset) as u32, (bytes.len() - offset) as u32);
            stretches.push(Stretch { document, lang: languages.len() as u32 - 1, start, end });
        }
    }
    (languages, stretches)
}
