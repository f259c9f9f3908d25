//! Counts and measures, read off the postings.

mod balance;
mod cache;
mod counts;

use serde::Serialize;

pub use counts::{Counts, Size, sizes};

use crate::document::Lang;
use crate::error::{Failure, Result};
use crate::index::Snapshot;

/// Which part of the dictionary to give.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TopOptions {
    /// By default, the corpus's largest language.
    pub lang: Option<String>,
    /// The most entries to give; by default, all.
    pub limit: Option<usize>,
    /// Their order.
    pub sort: Sort,
}

/// The order of a dictionary, the highest first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sort {
    /// By [`Entry::count`].
    #[default]
    Count,
    /// By [`Entry::balanced`].
    Balanced,
}

/// One word of the dictionary.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its place in the chosen order, from 1. Equal counts go in alphabetical order.
    pub rank: u64,
    /// The form, in lower case.
    pub word: String,
    /// Its occurrences.
    pub count: u64,
    /// Its occurrences in a million words.
    pub per_million: f64,
    /// log10 of `per_million`, plus 3.
    pub zipf: f64,
    /// The percentage of all words that this entry and those above it make up.
    pub coverage: f64,
    /// The documents that have it.
    pub documents: u64,
    /// The sources that have it.
    pub sources: u64,
    /// Its occurrences in a million words, with every source given one vote.
    pub balanced: f64,
}

/// The language that was asked for, or else the largest.
pub fn choose(snapshot: &Snapshot, asked: Option<&str>) -> Result<Size> {
    let (asked, sizes) = (asked.map(Lang::from_option).transpose()?, sizes(snapshot)?);
    let found = sizes.iter().find(|size| asked.is_none_or(|lang| lang == size.lang));
    found.copied().ok_or_else(|| {
        let known: Vec<&str> = sizes.iter().map(|size| size.lang.as_str()).collect();
        Failure::NoWords(match asked {
            Some(lang) if !known.is_empty() => {
                format!("the corpus has no words in {lang}, only in {}", known.join(", "))
            }
            _ => "the corpus has no words yet; `freqdict status` shows what was skipped, and why".into(),
        })
    })
}

pub fn top(snapshot: &Snapshot, size: Size, options: &TopOptions) -> Result<Vec<Entry>> {
    let (counts, total) = (Counts::of(snapshot, size.lang)?, size.words as f64);
    let mut words: Vec<_> = counts.iter().collect();
    let rates: Vec<f64> = words.iter().map(|word| word.count as f64 * 1e6 / total).collect();
    if options.sort == Sort::Balanced {
        words.sort_unstable_by_key(|word| word.balanced_place);
    }
    let mut covered = 0;
    let entries = (1..).zip(words).take(options.limit.unwrap_or(usize::MAX)).map(|(rank, word)| {
        covered += word.count;
        let per_million = word.count as f64 * 1e6 / total;
        Entry {
            rank,
            word: word.word.to_owned(),
            count: word.count,
            per_million,
            zipf: zipf(per_million),
            coverage: 100.0 * covered as f64 / total,
            documents: word.documents,
            sources: word.sources,
            // Support is no rate, so the word in the k-th place gets the k-th highest raw rate.
            balanced: rates[word.balanced_place as usize],
        }
    });
    Ok(entries.collect())
}

fn zipf(per_million: f64) -> f64 {
    per_million.log10() + 3.0
}

#[cfg(test)]
mod tests {
    #[test]
    fn zipf_matches_the_published_example() {
        assert!((super::zipf(1207.0 / 51.0) - 4.374).abs() < 5e-4);
    }
}
