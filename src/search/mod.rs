//! Documents ranked by BM25, on the dictionary's own postings.

mod matching;
mod snippet;

use std::ops::Range;

use foldhash::HashMap;
use serde::Serialize;

use crate::concordance::analyse;
use crate::corpus::DocumentId;
use crate::document::Lang;
use crate::error::Result;
use crate::index::{Snapshot, Zone};
use matching::Matches;

const K1: f64 = 1.2;
const B: f64 = 0.75;
/// An occurrence in the title is worth this many in the text.
const TITLE_WEIGHT: f64 = 2.0;

/// How to search.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SearchOptions {
    /// The language of the query. By default, the corpus's largest.
    pub lang: Option<String>,
    /// The most hits to give; 10 by default.
    pub limit: usize,
    /// The hits to pass over first.
    pub offset: usize,
    /// Whether any of the words will do, and not only all of them.
    pub any: bool,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self { lang: None, limit: 10, offset: 0, any: false }
    }
}

/// What a search found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SearchResults {
    /// The hits that were asked for, best first.
    pub hits: Vec<Hit>,
    /// The documents that match.
    pub total: usize,
    /// Whether no document had all the words, so that these have only some.
    pub is_widened: bool,
}

/// A document that matches.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// Its place, from 1.
    pub rank: usize,
    /// Higher is better. Only the scores of one search can be compared.
    pub score: f64,
    /// The id that came with the document, or else its address.
    pub id: String,
    /// Its address.
    pub url: String,
    /// Its title.
    pub title: Option<String>,
    /// The passage that matches best, as plain text.
    pub snippet: String,
    /// The bytes of `snippet` that match.
    #[serde(skip)]
    pub marks: Vec<Range<usize>>,
    /// Its main language.
    pub lang: Option<String>,
    /// `YYYY-MM-DD`.
    pub date: Option<String>,
}

pub fn search(snapshot: &Snapshot, query: &str, lang: Lang, options: &SearchOptions) -> Result<SearchResults> {
    let (_, tokens) = analyse(query, lang)?;
    let mut forms: Vec<&str> = tokens.tokens().iter().map(|token| tokens.form(token)).collect();
    forms.sort_unstable();
    forms.dedup();
    let words = forms.iter().map(|form| Matches::of(snapshot, form, lang)).collect::<Result<Vec<_>>>()?;
    let mut scored = scores(snapshot, &words)?;
    let has_all = |found: &Scored| found.words == words.len();
    let is_widened = !options.any && !scored.is_empty() && !scored.iter().any(has_all);
    scored.retain(|found| options.any || is_widened || has_all(found));
    let total = scored.len();

    // Ties go by address, so the headings are needed down to the last score that is shown.
    scored.sort_by(|a, b| b.score.total_cmp(&a.score));
    let end = options.offset.saturating_add(options.limit).min(total);
    let lowest = end.checked_sub(1).map_or(f64::INFINITY, |last| scored[last].score);
    let best = scored
        .iter()
        .take_while(|found| found.score >= lowest)
        .map(|found| Ok((found, snapshot.store.heading(found.document)?)));
    let mut best = best.collect::<Result<Vec<_>>>()?;
    best.sort_by(|a, b| b.0.score.total_cmp(&a.0.score).then_with(|| a.1.rank().cmp(&b.1.rank())));
    let shown: Vec<_> = (1..).zip(best).take(end).skip(options.offset).collect();

    let places = snippet::places(snapshot, &words, shown.iter().map(|(_, (found, _))| found.document))?;
    let mut hits = Vec::new();
    for (rank, (found, heading)) in shown {
        let (snippet, marks) = snippet::best(&snapshot.store, found.document, &places[&found.document])?;
        let id = heading.given_id.unwrap_or_else(|| heading.url.clone());
        let (url, title, lang, date) = (heading.url, heading.title, heading.lang, heading.date);
        hits.push(Hit { rank, score: found.score, id, url, title, snippet, marks, lang, date });
    }
    Ok(SearchResults { hits, total, is_widened })
}

struct Scored {
    document: DocumentId,
    score: f64,
    /// How many of the query's words it has.
    words: usize,
}

fn scores(snapshot: &Snapshot, words: &[Matches]) -> Result<Vec<Scored>> {
    let lengths: HashMap<DocumentId, u32> =
        snapshot.lengths(Zone::Text)?.iter().map(|length| (length.document, length.count)).collect();
    let documents = lengths.len() as f64;
    let mean_length = lengths.values().map(|&length| u64::from(length)).sum::<u64>() as f64 / documents;
    let mut scored = HashMap::default();
    for word in words {
        let rarity = idf(documents, word.weights.len() as f64);
        for (&document, &[text, title]) in &word.weights {
            let weight = text / (1.0 - B + B * f64::from(lengths[&document]) / mean_length) + TITLE_WEIGHT * title;
            let found = scored.entry(document).or_insert(Scored { document, score: 0.0, words: 0 });
            found.score += rarity * weight * (K1 + 1.0) / (weight + K1);
            found.words += 1;
        }
    }
    Ok(scored.into_values().collect())
}

fn idf(documents: f64, with_word: f64) -> f64 {
    (1.0 + (documents - with_word + 0.5) / (with_word + 0.5)).ln()
}
