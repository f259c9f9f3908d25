//! The top of the dictionary, without computing the dictionary. A build shows it, and may have added ten pages to millions.
//!
//! Counts come from the segments' sums. The spread over documents and sources comes from one pass over the tokens, in which
//! only the commonest forms are followed. Their balanced places are exact if no other form can have as much support, which
//! a bound shows. Where it does not, the whole dictionary is computed after all.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::measures::{Votes, source_weight, zipf};
use super::text::{Part, Text};
use super::{Dictionaries, Dictionary, Entry, Listing, TopOptions};
use crate::concordance::Lookup;
use crate::document::Lang;
use crate::error::Result;
use crate::index::{Running, Snapshot};
use crate::text::Alphabetical;

/// The pass follows this many forms for each one that is shown.
const FOLLOWED_PER_SHOWN: usize = 40;

/// One of the commonest forms, with the figures of an [`Entry`] that do not depend on the order of the text.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Commonest {
    /// As [`Entry::rank`].
    pub rank: u64,
    /// As [`Entry::word`].
    pub word: String,
    /// As [`Entry::count`].
    pub count: u64,
    /// As [`Entry::per_million`].
    pub per_million: f64,
    /// As [`Entry::zipf`].
    pub zipf: f64,
    /// As [`Entry::coverage`].
    pub coverage: f64,
    /// As [`Entry::documents`].
    pub documents: u64,
    /// As [`Entry::sources`].
    pub sources: u64,
    /// As [`Entry::balanced`].
    pub balanced: f64,
}

impl From<Entry> for Commonest {
    fn from(Entry { rank, word, count, per_million, zipf, coverage, documents, sources, balanced, .. }: Entry) -> Self {
        Self { rank, word, count, per_million, zipf, coverage, documents, sources, balanced }
    }
}

#[derive(Clone, Copy, Default)]
struct Spread {
    documents: u64,
    sources: u64,
    votes: Votes,
}

/// The `limit` commonest forms of the largest language.
pub fn commonest(snapshot: &Snapshot, dictionaries: &Dictionaries, limit: usize) -> Result<Vec<Commonest>> {
    let lang = Dictionaries::language(snapshot, None)?;
    if Dictionary::cached_size(&snapshot.segments, lang).is_none()
        && let Some(rows) = without_dictionary(snapshot, dictionaries, lang, limit)?
    {
        return Ok(rows);
    }
    let options = TopOptions { limit: Some(limit), ..TopOptions::default() };
    Ok(Listing::new(&*dictionaries.of(snapshot, lang)?, &options)?.entries().map(Commonest::from).collect())
}

fn without_dictionary(
    snapshot: &Snapshot,
    dictionaries: &Dictionaries,
    lang: Lang,
    limit: usize,
) -> Result<Option<Vec<Commonest>>> {
    let (counts, followed) =
        (dictionaries.form_counts(snapshot)?, limit.saturating_mul(FOLLOWED_PER_SHOWN).saturating_add(1));
    let mut forms = Vec::new();
    for form in counts.forms(lang).k_largest_by_key(followed, |form| form.count) {
        forms.push((form.count, snapshot.segments.token_type(form.example)?.term.form));
    }
    let alphabet = Alphabetical::new(lang);
    forms.sort_by_cached_key(|&(count, form)| (Reverse(count), alphabet.key(form)));
    // No form that is left out is commoner than the last.
    let most_left_out = if forms.len() == followed { forms[followed - 1].0 } else { 0 };
    let shown = &forms[..limit.min(forms.len())];
    if shown.last().is_some_and(|&(count, _)| count == most_left_out) {
        return Ok(None);
    }

    let mut running = Running::blank(&snapshot.segments, lang);
    for (symbol, (_, form)) in (1..).zip(&forms) {
        Lookup::new(snapshot, lang, false).types(form)?.into_iter().for_each(|id| *running.symbol_mut(id) = symbol);
    }
    let text = Text::new(running)?;
    let (whole, spreads) = (text.whole(&text.parts), spreads(&text, forms.len())?);
    let support = |index: usize| spreads[index].votes.support();
    // By the Cauchy-Schwarz inequality, the sum of w √(c / n) over the sources is at most √(Σ c · Σ w² / n).
    let reach: f64 = whole.sources.iter().map(|&size| source_weight(size).powi(2) / size as f64).sum();
    let bound = (most_left_out as f64 * reach).sqrt();
    if whole.sources.len() > 1 && (0..shown.len()).any(|index| support(index) < bound) {
        return Ok(None);
    }

    let (rate, mut covered) = (|count: u64| count as f64 * 1e6 / whole.total as f64, 0);
    let row = |(index, &(count, word)): (usize, &(u64, &str))| {
        let is_above =
            |other: &usize| support(*other) > support(index) || (support(*other) == support(index) && *other < index);
        covered += count;
        Commonest {
            rank: index as u64 + 1,
            word: word.to_owned(),
            count,
            per_million: rate(count),
            zipf: zipf(rate(count)),
            coverage: 100.0 * covered as f64 / whole.total as f64,
            documents: spreads[index].documents,
            sources: spreads[index].sources,
            balanced: rate(forms[(0..forms.len()).filter(is_above).count()].0),
        }
    };
    Ok(Some(shown.iter().enumerate().map(row).collect()))
}

/// The spread of the forms whose symbols are 1 to `forms`. Each thread takes whole sources.
fn spreads(text: &Text, forms: usize) -> Result<Vec<Spread>> {
    #[derive(Clone, Copy, Default)]
    struct InSource {
        count: u64,
        documents: u32,
        /// Counted from 1.
        last_document: u32,
    }
    let add_source = |mut spreads: Vec<Spread>, parts: &[Part]| {
        let mut tallies = vec![InSource::default(); forms + 1];
        text.each(parts, |start, symbols| {
            for &symbol in symbols {
                let tally = &mut tallies[symbol as usize];
                tally.count += 1;
                tally.documents +=
                    u32::from(std::mem::replace(&mut tally.last_document, start.document + 1) <= start.document);
            }
        })?;
        let size = parts.iter().map(|part| u64::from(part.run.words)).sum();
        for (spread, tally) in spreads.iter_mut().zip(&tallies[1..]).filter(|(_, tally)| tally.count > 0) {
            spread.documents += u64::from(tally.documents);
            spread.sources += 1;
            spread.votes.add_source(tally.count, size);
        }
        Ok(spreads)
    };
    let merge = |a: Vec<Spread>, b: Vec<Spread>| {
        let both = |(a, b): (Spread, Spread)| Spread {
            documents: a.documents + b.documents,
            sources: a.sources + b.sources,
            votes: a.votes.merged(b.votes),
        };
        Ok(a.into_iter().zip(b).map(both).collect())
    };
    let (sources, blank) =
        (Vec::from_iter(text.parts.chunk_by(|a, b| a.source == b.source)), || vec![Spread::default(); forms]);
    sources.into_par_iter().with_max_len(16).try_fold(blank, add_source).try_reduce(blank, merge)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_way_gives_the_dictionary_s_own_figures() {
        let (folder, options) =
            (tempfile::tempdir().unwrap(), crate::BuildOptions { demo: true, ..Default::default() });
        crate::build(folder.path(), &options, |_| std::ops::ControlFlow::Continue(())).unwrap();
        let (snapshot, dictionaries) = (Snapshot::open(folder.path()).unwrap(), Dictionaries::default());
        let dictionary = dictionaries.of(&snapshot, Lang::PL).unwrap();
        for limit in [1, 20, 200] {
            let listing =
                Listing::new(&dictionary, &TopOptions { limit: Some(limit), ..TopOptions::default() }).unwrap();
            let expected = Vec::from_iter(listing.entries().map(Commonest::from));
            assert_eq!(
                without_dictionary(&snapshot, &dictionaries, Lang::PL, limit).unwrap(),
                Some(expected),
                "{limit}"
            );
        }
    }
}
