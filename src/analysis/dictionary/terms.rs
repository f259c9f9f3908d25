//! The table of terms. Their occurrences are dealt into partitions and sorted, as those of n-grams are.

use bytemuck::{Pod, Zeroable};
use itertools::Itertools;
use rayon::prelude::*;

use super::Dictionary;
use super::grams::MemoryLimits;
use super::measures::measure;
use super::partitions::Partitions;
use super::table::{FrequencyTable, Totals};
use super::term_finder::{FoundTerm, NONE, TermFinder, TermKey};
use super::text::{DocumentSpan, WordOffsets};
use crate::base::error::Result;
use crate::language::{Alphabetical, Strings};

/// A term needs this many occurrences before a feature that nearly all of them share is taken for more than chance.
const TELLING: usize = 10;
/// The percentage of a fragment's occurrences that have the same neighbour.
const FRAGMENT_SHARE: usize = 90;
/// The percentage of a term's occurrences that must be plural for it to be listed so.
const PLURAL_SHARE: usize = 95;
/// About one word in so many opens a term.
const WORDS_PER_TERM: u64 = 6;

/// The terms that were counted, in alphabetical order.
pub struct Terms {
    pub spelled: Strings,
    /// The numbers of each one's lemmas, filled up with [`NONE`].
    lemmas: Vec<TermKey>,
    pub table: FrequencyTable,
}

impl Terms {
    pub fn lemmas(&self, item: u32) -> &[u32] {
        let lemmas = &self.lemmas[item as usize];
        &lemmas[..lemmas.partition_point(|&lemma| lemma != NONE)]
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct TermOccurrence {
    key: TermKey,
    document: u32,
    offset: u32,
    neighbours: [u32; 2],
    inflected: u16,
    is_plural: u16,
}

/// The terms that occur at least `floor` times, less the fragments of longer expressions.
pub fn count(dictionary: &Dictionary, documents: &[DocumentSpan], floor: u64, room: &MemoryLimits) -> Result<Terms> {
    let (text, mut finder) = (&dictionary.text, TermFinder::new(dictionary));
    let (whole, places) = (text.whole(documents), WordOffsets::new(documents));
    let partition_count = (whole.total / WORDS_PER_TERM / room.partition) as usize + 1;
    let mut partitions = Partitions::new(&text.running.segments, partition_count, room.buffered);
    text.each(documents, |start, symbols| {
        finder.each(symbols, |FoundTerm { key, offset, inflected, is_plural, neighbours }| {
            let occurrence = TermOccurrence {
                key,
                document: start.document,
                offset,
                neighbours,
                inflected,
                is_plural: is_plural.into(),
            };
            partitions.push((key[0] ^ key[1]) as usize % partition_count, occurrence);
        });
    })?;
    let (mut spelled, mut lemmas, mut figures) = (Strings::default(), Vec::new(), Vec::new());
    let (mut occurrences, mut found) = (0, Vec::new());
    for index in 0..partition_count {
        partitions.take(index, &mut found)?;
        occurrences += found.len() as u64;
        found.par_sort_unstable_by_key(|own| (own.key, own.document, own.offset));
        for same in
            found.chunk_by(|a, b| a.key == b.key).filter(|same| same.len() as u64 >= floor && !is_fragment(same))
        {
            spelled.push(&dictionary_form(&finder, same));
            lemmas.push(same[0].key.map(|word| finder.words.get(word as usize).map_or(NONE, |word| word.lemma)));
            figures.push(measure(same.iter().map(|own| places.get(own.document, own.offset)), &whole));
        }
    }
    let order = Alphabetical::new(dictionary.lang).order(spelled.len(), |index| spelled.get(index));
    let figures = Vec::from_iter(order.iter().map(|&index| figures[index as usize]));
    Ok(Terms {
        spelled: spelled.picked(&order),
        lemmas: order.iter().map(|&index| lemmas[index as usize]).collect(),
        table: FrequencyTable::new(figures.into(), Totals { rate_base: whole.total, occurrences }),
    })
}

/// Whether one word nearly always stands on one side of it, as `od` does before `dnia ogłoszenia`.
fn is_fragment(same: &[TermOccurrence]) -> bool {
    let is_bound = |side: usize| {
        let counts = same.iter().map(|own| own.neighbours[side]).filter(|&lemma| lemma != NONE).counts();
        counts.into_values().any(|count| 100 * count >= FRAGMENT_SHARE * same.len())
    };
    same.len() >= TELLING && (is_bound(0) || is_bound(1))
}

/// A term that is hardly ever singular, such as `papiery wartościowe`, is listed in the plural.
fn dictionary_form(finder: &TermFinder<'_>, same: &[TermOccurrence]) -> String {
    let is_plural = same.len() >= TELLING
        && 100 * same.iter().filter(|own| own.is_plural == 1).count() >= PLURAL_SHARE * same.len();
    let TermOccurrence { key, inflected, .. } = &same[0];
    is_plural.then(|| finder.plural(key, *inflected)).flatten().unwrap_or_else(|| finder.singular(key))
}
