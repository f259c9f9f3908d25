//! A dictionary beside reference lists: how alike they are, and where they differ.

mod measures;
mod report;

use std::path::{Path, PathBuf};

use polars::prelude::*;
use serde::Serialize;

use crate::document::Lang;
use crate::error::{Failure, Result};
use crate::index::Snapshot;
use crate::lists::{Figure, List, ListReader};

/// What to compare.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CompareOptions {
    /// Files, names of built-in lists, or folders of other corpora.
    pub references: Vec<PathBuf>,
    /// A list that stands in for the corpus.
    pub subject: Option<PathBuf>,
    /// By default, the corpus's largest language, or `pl` for a `subject`.
    pub lang: Option<String>,
    /// The depth of [`Comparison::top_overlap`]; 60 by default.
    pub top: usize,
    /// The references' columns of words and counts, as `WORD,COUNT`: names, or numbers from 1.
    pub columns: Option<String>,
    /// The encoding of the lists.
    pub encoding: Option<String>,
    /// Where to write an HTML report.
    pub report: Option<PathBuf>,
}

impl Default for CompareOptions {
    fn default() -> Self {
        Self { references: Vec::new(), subject: None, lang: None, top: 60, columns: None, encoding: None, report: None }
    }
}

/// The subject beside one reference.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The reference, as it was named.
    pub reference: String,
    /// What was compared: `form`.
    pub unit: String,
    /// The reference's distinct words, after lower-casing and merging.
    pub entries: u64,
    /// The sum of its counts, if it has any.
    #[serde(serialize_with = "whole_if_it_is")]
    pub total: Option<f64>,
    /// The words that both have.
    pub shared: u64,
    /// The words that both have in their top.
    pub top_overlap: u64,
    /// Spearman's rho over the shared words.
    pub spearman: Option<f64>,
    /// Rank-biased overlap, extrapolated, with p = 0.9.
    pub rbo: f64,
    /// Jensen-Shannon divergence in bits, if both have counts.
    pub js_divergence: Option<f64>,
    /// How the lists were read, and what to beware of.
    #[serde(skip)]
    pub notes: Vec<String>,
}

fn whole_if_it_is<S: serde::Serializer>(total: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match *total {
        Some(total) if total == total as u64 as f64 => serializer.serialize_u64(total as u64),
        other => other.serialize(serializer),
    }
}

/// A word of either list, with its rank and count in the subject and in the reference.
struct Joined {
    word: String,
    ranks: [Option<usize>; 2],
    counts: [Option<f64>; 2],
}

pub fn compare(dir: &Path, options: &CompareOptions) -> Result<Vec<Comparison>> {
    if options.references.is_empty() || options.top == 0 {
        return Err(Failure::Usage(
            "name a reference (a file, or one from `freqdict compare --list`), and a --top above 0".into(),
        ));
    }
    crate::input::check_encoding(options.encoding.as_deref())?;
    let mut reader = ListReader { lang: Lang::PL, columns: None, encoding: options.encoding.as_deref() };
    let subject = if let Some(subject) = &options.subject {
        reader.lang = options.lang.as_deref().map_or(Ok(Lang::PL), Lang::from_option)?;
        reader.read(subject)?
    } else {
        let (list, lang) = of_corpus(dir, options.lang.as_deref())?;
        reader.lang = lang;
        list
    };
    reader.columns = options.columns.as_deref();
    let (mut comparisons, mut sections) = (Vec::new(), Vec::new());
    for reference in &options.references {
        let reference = if reference.is_dir() {
            List { name: reference.display().to_string(), ..of_corpus(reference, Some(reader.lang.as_str()))?.0 }
        } else {
            reader.read(reference)?
        };
        let words = join(&subject, &reference)?;
        let mut comparison = measure([&subject, &reference], &words, options.top);
        if options.subject.is_some() && comparisons.is_empty() {
            comparison.notes.insert(0, note(&subject));
        }
        sections.extend(
            options
                .report
                .as_ref()
                .map(|_| report::section([&subject, &reference], &words, &comparison, options.top, reader.lang)),
        );
        comparisons.push(comparison);
    }
    if let Some(path) = &options.report {
        report::write(path, &subject, &sections)?;
    }
    Ok(comparisons)
}

fn of_corpus(dir: &Path, lang: Option<&str>) -> Result<(List, Lang)> {
    let dictionary = crate::dictionary::Dictionaries::default().choose(&Snapshot::open(dir)?, lang)?;
    let listing = crate::dictionary::Listing::new(&dictionary, &Default::default())?;
    let (words, values) = listing.entries().map(|entry| (entry.word, entry.count as f64)).unzip();
    let name = std::path::absolute(dir).ok().and_then(|dir| Some(dir.file_name()?.to_string_lossy().into_owned()));
    let (name, note) = (name.unwrap_or_else(|| "corpus".into()), format!("a corpus, in {}", dictionary.lang));
    Ok((List { name, words, values, figure: Figure::Counts, note, ..List::default() }, dictionary.lang))
}

fn note(list: &List) -> String {
    format!("{}: {} entries; {}.", list.name, list.words.len(), list.note)
}

fn join(subject: &List, reference: &List) -> PolarsResult<Vec<Joined>> {
    let frame = |list: &List, side: &str| {
        let counts: Vec<Option<f64>> =
            (0..list.words.len()).map(|index| (list.figure != Figure::Ranks).then_some(list.values[index])).collect();
        DataFrame::new_infer_height(vec![
            Column::new("word".into(), &list.words),
            Column::new(format!("{side}_rank").into(), (1..=list.words.len() as u64).collect::<Vec<_>>()),
            Column::new(format!("{side}_count").into(), counts),
        ])
    };
    let joined = frame(subject, "subject")?.full_join(&frame(reference, "reference")?, ["word"], ["word"])?;
    let joined =
        joined.sort(["subject_rank", "reference_rank"], SortMultipleOptions::default().with_nulls_last(true))?;
    let words = joined["word"].str()?.iter().zip(joined["word_right"].str()?.iter());
    let ranks = joined["subject_rank"].u64()?.iter().zip(joined["reference_rank"].u64()?.iter());
    let counts = joined["subject_count"].f64()?.iter().zip(joined["reference_count"].f64()?.iter());
    let rows = words.zip(ranks).zip(counts).map(|((words, ranks), counts)| Joined {
        word: words.0.or(words.1).unwrap_or_default().to_owned(),
        ranks: [ranks.0, ranks.1].map(|rank| rank.map(|rank| rank as usize)),
        counts: counts.into(),
    });
    Ok(rows.collect())
}

fn measure(lists: [&List; 2], words: &[Joined], top: usize) -> Comparison {
    let reference = lists[1];
    let shared: Vec<(&Joined, usize)> =
        words.iter().filter_map(|word| Some((word, word.ranks[0]?.max(word.ranks[1]?)))).collect();
    // A list without counts is ordered by its ranks alone.
    let weights = |side: usize| {
        shared
            .iter()
            .map(|(word, _)| word.counts[side].unwrap_or(-(word.ranks[side].unwrap_or(0) as f64)))
            .collect::<Vec<_>>()
    };
    // A word missing from a cut list is rare there, not absent, so the other is cut as short.
    let depth = lists.iter().filter(|list| list.is_cut).map(|list| list.words.len()).min().unwrap_or(usize::MAX);
    let count =
        |word: &Joined, side: usize| word.counts[side].filter(|_| word.ranks[side] <= Some(depth)).unwrap_or(0.0);
    let has_counts = lists.iter().all(|list| list.figure != Figure::Ranks);
    let mut notes = vec![note(reference)];
    if has_counts && lists.iter().any(|list| list.words.len() > depth) {
        notes
            .push(format!("A list stops short of its rare words, so the divergence compares the top {depth} of each."));
    }
    Comparison {
        reference: reference.name.clone(),
        unit: "form".into(),
        entries: reference.words.len() as u64,
        total: (reference.figure != Figure::Ranks).then(|| reference.sum()),
        shared: shared.len() as u64,
        top_overlap: shared.iter().filter(|(_, later)| *later <= top).count() as u64,
        spearman: measures::spearman(&weights(0), &weights(1)),
        rbo: measures::rank_biased_overlap(
            shared.iter().map(|(_, later)| *later),
            lists[0].words.len().min(reference.words.len()),
        ),
        js_divergence: has_counts.then(|| {
            measures::js_divergence(&words.iter().map(|word| (count(word, 0), count(word, 1))).collect::<Vec<_>>())
        }),
        notes,
    }
}
