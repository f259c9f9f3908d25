//! Each word's count, documents and sources, read off the postings.

use std::cmp::Reverse;
use std::fmt::Write;

use foldhash::HashMap;
use rayon::prelude::*;

use super::balance::support;
use super::cache::cached;
use crate::corpus::DocumentId;
use crate::document::Lang;
use crate::error::Result;
use crate::index::{Posting, Snapshot, Zone, term};
use crate::text::Alphabetical;

/// The words of one language, the most frequent first.
pub struct Counts(String);

#[derive(Debug, Clone, Copy)]
pub struct Count<'a> {
    pub word: &'a str,
    pub count: u64,
    pub documents: u64,
    pub sources: u64,
    /// Its place, from 0, when every source has one vote.
    pub balanced_place: u64,
}

#[derive(Debug, Clone, Copy)]
pub struct Size {
    pub lang: Lang,
    pub words: u64,
    pub distinct_words: u64,
}

impl Counts {
    pub fn of(snapshot: &Snapshot, lang: Lang) -> Result<Self> {
        cached(snapshot, &format!("{lang}.words"), || compute(snapshot, lang)).map(Self)
    }

    pub fn iter(&self) -> impl Iterator<Item = Count<'_>> {
        self.0.lines().filter_map(|line| {
            let mut fields = line.split('\t');
            let word = fields.next()?;
            let mut number = || fields.next()?.parse().ok();
            Some(Count { word, count: number()?, documents: number()?, sources: number()?, balanced_place: number()? })
        })
    }
}

/// The languages that have words, the largest first.
pub fn sizes(snapshot: &Snapshot) -> Result<Vec<Size>> {
    let lines = cached(snapshot, "sizes", || {
        let mut lines = String::new();
        for lang in snapshot.languages()? {
            let (words, distinct) =
                Counts::of(snapshot, lang)?.iter().fold((0, 0), |sum, entry| (sum.0 + entry.count, sum.1 + 1));
            let _ = writeln!(lines, "{lang}\t{words}\t{distinct}");
        }
        Ok(lines)
    })?;
    let size = |line: &str| {
        let mut fields = line.split('\t');
        let lang = Lang::from_stored(fields.next()?)?;
        Some(Size { lang, words: fields.next()?.parse().ok()?, distinct_words: fields.next()?.parse().ok()? })
    };
    let mut sizes: Vec<Size> = lines.lines().filter_map(size).filter(|size| size.words > 0).collect();
    sizes.sort_by_key(|size| (Reverse(size.words), size.lang));
    Ok(sizes)
}

struct Tally {
    word: String,
    count: u64,
    documents: usize,
    sources: usize,
    support: f64,
}

fn compute(snapshot: &Snapshot, lang: Lang) -> Result<String> {
    let mut words = tally(snapshot, lang)?;
    let alphabet = Alphabetical::new(lang);
    words.par_sort_by_cached_key(|word| (Reverse(word.count), alphabet.key(&word.word)));
    // The sort is stable, so equal support goes by count, and then by the alphabet.
    let mut balanced: Vec<usize> = (0..words.len()).collect();
    balanced.par_sort_by(|&a, &b| words[b].support.total_cmp(&words[a].support));
    let mut places = vec![0; words.len()];
    balanced.into_iter().enumerate().for_each(|(place, word)| places[word] = place);
    let mut lines = String::new();
    for (Tally { word, count, documents, sources, .. }, place) in words.iter().zip(places) {
        let _ = writeln!(lines, "{word}\t{count}\t{documents}\t{sources}\t{place}");
    }
    Ok(lines)
}

fn tally(snapshot: &Snapshot, lang: Lang) -> Result<Vec<Tally>> {
    let documents = snapshot.store.sources_of_documents()?;
    let groups = documents.chunk_by(|a, b| a.1 == b.1).enumerate();
    let source_of: HashMap<DocumentId, usize> =
        groups.flat_map(|(source, group)| group.iter().map(move |(id, _)| (*id, source))).collect();
    let by_source = |posting: &Posting| Some((*source_of.get(&posting.document)?, u64::from(posting.count)));
    let (prefix, mut sizes) = (term(Some(lang), ""), vec![0; documents.len()]);
    let measure = |_: &str, postings: &[Posting]| {
        postings.iter().filter_map(by_source).for_each(|(source, count)| sizes[source] += count)
    };
    snapshot.each_term(Zone::Text, &prefix, |_| true, measure)?;

    let (mut words, mut counts) = (Vec::new(), Vec::new());
    let visit = |term: &str, postings: &[Posting]| {
        counts.clear();
        counts.extend(postings.iter().filter_map(by_source));
        // A sum of floats depends on its order, and that of the postings on the corpus's history.
        counts.sort_unstable();
        let sources = || counts.chunk_by(|a, b| a.0 == b.0);
        let sum = |some: &[(usize, u64)]| some.iter().map(|(_, count)| count).sum();
        words.push(Tally {
            word: term[prefix.len()..].to_owned(),
            count: sum(&counts),
            documents: postings.len(),
            sources: sources().count(),
            support: support(sources().map(|source| (sum(source), sizes[source[0].0]))),
        });
    };
    snapshot.each_term(Zone::Text, &prefix, |_| true, visit)?;
    Ok(words)
}
