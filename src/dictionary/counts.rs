//! Each word's count, documents and sources, read off the postings.

use std::cmp::Reverse;
use std::fmt::Write;

use foldhash::HashMap;
use rayon::prelude::*;

use super::cache::cached;
use crate::corpus::DocumentId;
use crate::document::Lang;
use crate::error::Result;
use crate::index::{Snapshot, Zone, term};
use crate::text::Alphabetical;

/// The words of one language, the most frequent first.
pub struct Counts(String);

#[derive(Debug, Clone, Copy)]
pub struct Count<'a> {
    pub word: &'a str,
    pub count: u64,
    pub documents: u64,
    pub sources: u64,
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
            Some(Count { word, count: number()?, documents: number()?, sources: number()? })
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

fn compute(snapshot: &Snapshot, lang: Lang) -> Result<String> {
    let documents = snapshot.store.sources_of_documents()?;
    let groups = documents.chunk_by(|a, b| a.1 == b.1).enumerate();
    let source_of: HashMap<DocumentId, usize> =
        groups.flat_map(|(source, group)| group.iter().map(move |(id, _)| (*id, source))).collect();
    // For each source, the last word that was seen in it.
    let mut last_word = vec![usize::MAX; documents.len()];
    let (prefix, mut words) = (term(Some(lang), ""), Vec::new());
    snapshot.each_term(
        Zone::Text,
        &prefix,
        |_| true,
        |term, postings| {
            let count: u64 = postings.iter().map(|posting| u64::from(posting.count)).sum();
            let sources = postings.iter().filter_map(|posting| source_of.get(&posting.document));
            let sources = sources
                .filter(|&&source| std::mem::replace(&mut last_word[source], words.len()) != words.len())
                .count();
            words.push((Reverse(count), Vec::new(), term[prefix.len()..].to_owned(), postings.len(), sources));
        },
    )?;
    let alphabet = Alphabetical::new(lang);
    words.par_iter_mut().for_each(|entry| entry.1 = alphabet.key(&entry.2));
    words.par_sort_unstable();
    let mut lines = String::new();
    for (Reverse(count), _, word, documents, sources) in words {
        let _ = writeln!(lines, "{word}\t{count}\t{documents}\t{sources}");
    }
    Ok(lines)
}
