//! The counts of a whole snapshot, summed from each segment's counts by type. No text is read.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::layout::Section;
use super::types::Kind;
use super::{BREAK, Running, Segment, Segments, Term, TypeId};
use crate::document::Lang;
use crate::error::Result;
use crate::text::Strings;

/// How a term is used.
#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub count: u64,
    /// The occurrences whose capitals are their own, and those of them that have one.
    pub telling: u64,
    pub capitals: u64,
}

/// Every term that counts in one language. Making it merges the segments' sorted types.
pub struct Census {
    /// The terms, in byte order.
    pub terms: Strings,
    /// How each term is used, in the order of `terms`.
    pub uses: Vec<Uses>,
    /// By term. The commonest have the lowest, so that tables by symbol stay in the processor's cache.
    pub symbols: Vec<u32>,
    pub running: Running,
}

/// A type of word with tokens that count.
struct CountedType<'a> {
    id: TypeId,
    term: &'a str,
    kind: Kind,
    count: u32,
}

/// The types of one segment that have counted tokens, in the byte order of their terms.
fn counted_types<'a>(
    index: u32,
    segment: &'a Segment,
    counts: &'a [u32],
) -> impl Iterator<Item = Result<CountedType<'a>>> {
    let counted = (0..).zip(counts).filter(|(_, count)| **count > 0).map(move |(number, &count)| {
        // The pages are given back in batches, since reporting each type would take longer than reading it.
        if number % 1024 == 0 {
            segment.file.note_scanned(64 << 10);
        }
        let (term, kind) = segment.stored_type(number)?;
        Ok(CountedType { id: TypeId { segment: index, number }, term, kind, count })
    });
    counted.filter_ok(|counted| counted.kind.has(Kind::WORD))
}

impl Census {
    pub fn of(segments: &Arc<Segments>, lang: Lang) -> Result<Self> {
        let counts_of = |segment: &Segment| {
            let counts = segment.language_number(lang).map(|_| segment.type_counts()).transpose();
            segment.give_pages_back();
            counts.map(Option::unwrap_or_default)
        };
        let counts = segments.par_iter().map(counts_of).collect::<Result<Vec<_>>>()?;
        let streams = (0..).zip(segments.iter().zip(&counts)).map(|(index, (segment, counts))| {
            let number = segment.language_number(lang);
            counted_types(index, segment, counts).filter_ok(move |counted| Some(counted.kind.lang) == number)
        });
        let merged = streams.kmerge_by(|a, b| a.as_ref().ok().map(|a| a.term) < b.as_ref().ok().map(|b| b.term));

        // Until the terms are ranked, a term's symbol is its index plus one.
        let (mut terms, mut uses, mut running) =
            (Strings::default(), Vec::<Uses>::new(), Running::blank(segments, lang));
        for counted in merged {
            let CountedType { id, term, kind, count } = counted?;
            if uses.is_empty() || terms.get(terms.len() - 1) != term {
                terms.push(term);
                uses.push(Uses::default());
            }
            *running.symbol_mut(id) = uses.len() as u32;
            let (own, count) = (&mut uses[terms.len() - 1], u64::from(count));
            own.count += count;
            own.telling += count * u64::from(kind.has(Kind::TELLS_CASE));
            own.capitals += count * u64::from(kind.has(Kind::TELLS_CASE) && kind.has(Kind::HAS_CAPITAL));
        }
        drop(counts);
        let mut by_count = Vec::from_iter(uses.iter().zip(1_u32..).map(|(uses, term)| (Reverse(uses.count), term)));
        by_count.par_sort_unstable();
        let mut symbols = vec![BREAK; terms.len() + 1];
        by_count.into_iter().zip(BREAK + 1..).for_each(|((_, term), symbol)| symbols[term as usize] = symbol);
        running.symbols.par_iter_mut().for_each(|symbol| *symbol = symbols[*symbol as usize]);
        Ok(Self { terms, uses, symbols: symbols.split_off(1), running })
    }
}

/// How often each form of each language occurs. It is some ten times cheaper than a [`Census`], because it sorts nothing
/// and keeps no string: a form goes by its 64-bit hash.
#[derive(Default)]
pub struct FormCounts(HashMap<Lang, HashMap<u64, FormCount>>);

#[derive(Clone, Copy)]
pub struct FormCount {
    pub count: u64,
    /// One of the types that have the form.
    pub example: TypeId,
}

impl FormCounts {
    pub fn of(segments: &Segments) -> Result<Self> {
        let share = segments.len().div_ceil(rayon::current_num_threads()).max(1);
        let count = |(chunk, segments): (usize, &[Segment])| {
            let mut own = Self::default();
            ((chunk * share) as u32..)
                .zip(segments)
                .try_for_each(|(index, segment)| own.add_segment(index, segment))
                .map(|()| own)
        };
        segments.par_chunks(share).enumerate().map(count).try_reduce(Self::default, |a, b| Ok(a.merged(b)))
    }

    fn add_segment(&mut self, index: u32, segment: &Segment) -> Result<()> {
        // Hashing and summing are two loops, so that the second one's waits for memory overlap.
        let (counts, mut hashed) =
            (segment.type_counts()?, vec![Vec::<(u64, FormCount)>::new(); segment.languages.len()]);
        let (types, terms) = (segment.types().all()?, segment.column::<u8>(Section::Terms).all()?);
        for (number, (pair, &count)) in (1..).zip(types.windows(2).zip(&counts[1..])) {
            let (kind, count) = (pair[1].kind, u64::from(count));
            if count == 0 || !kind.has(Kind::WORD) {
                continue;
            }
            let hash = xxh3_64(Term::form_of(&terms[pair[0].term_end as usize..pair[1].term_end as usize]));
            // The types of one form are mostly neighbours.
            let forms = &mut hashed[usize::from(kind.lang)];
            match forms.last_mut().filter(|(last, _)| *last == hash) {
                Some((_, form)) => form.count += count,
                None => forms.push((hash, FormCount { count, example: TypeId { segment: index, number } })),
            }
        }
        segment.give_pages_back();
        for (lang, forms) in segment.languages.iter().zip(hashed).filter_map(|(lang, forms)| Some(((*lang)?, forms))) {
            self.add(lang, forms);
        }
        Ok(())
    }

    fn add(&mut self, lang: Lang, forms: impl IntoIterator<Item = (u64, FormCount)>) {
        let known = self.0.entry(lang).or_default();
        for (hash, form) in forms {
            known.entry(hash).or_insert(FormCount { count: 0, ..form }).count += form.count;
        }
    }

    fn merged(mut self, other: Self) -> Self {
        if self.0.is_empty() {
            return other;
        }
        other.0.into_iter().for_each(|(lang, forms)| self.add(lang, forms));
        self
    }

    /// A language's forms, in no order.
    pub fn forms(&self, lang: Lang) -> impl Iterator<Item = FormCount> {
        self.0.get(&lang).into_iter().flat_map(|forms| forms.values().copied())
    }
}
