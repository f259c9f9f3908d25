//! One page of the lines behind a count, with their number, so that a reader can check it.

use super::{Cited, Found, KwicOptions, Passage, Passages, WINDOW, analyse, cite, find, is_line, sample};
use crate::document::Lang;
use crate::error::{Failure, Result};
use crate::index::Snapshot;
use crate::text::setting::{Joint, find_settings};

/// Sorting holds all lines at once.
const MAX_SORTED: usize = 500_000;

/// What turns the lines of a word into those behind one of its other counts.
#[derive(Default)]
pub struct Narrowing<'a> {
    /// Only where the form is of this lemma.
    pub lemma: Option<&'a str>,
    /// Only where this word is a neighbour, as in a collocation.
    pub near: Option<&'a str>,
    /// Only the first line of each.
    pub first_of: Option<Group>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Document,
    Source,
}

pub struct Page {
    pub lines: Vec<Cited>,
    /// The lines of all pages.
    pub total: usize,
}

pub fn page(
    snapshot: &Snapshot,
    query: &str,
    lang: Lang,
    options: &KwicOptions,
    narrowing: &Narrowing<'_>,
    offset: usize,
) -> Result<Page> {
    let (query, words) = analyse(query, lang)?;
    let mut found = find(snapshot, &words, lang, options, narrowing.lemma)?;
    if words.tokens().len() > 1 {
        retain(snapshot, &mut found, |_, _, passage| is_line(passage, &query, &words))?;
    }
    if let Some(near) = narrowing.near {
        let others = find(snapshot, &analyse(near, lang)?.1, lang, options, None)?;
        keep_near(snapshot, &mut found, others)?;
    }
    found.retain(|found| !found.starts.is_empty());
    if let Some(group) = narrowing.first_of {
        found.dedup_by(|a, b| group == Group::Source && a.source == b.source);
        found.iter_mut().for_each(|found| found.starts.truncate(1));
    }
    if let Some(size) = options.sample {
        sample(snapshot, &mut found, size, |_| Ok(true))?;
    }
    let (total, mut to_pass) = (found.iter().map(|found| found.starts.len()).sum(), offset);
    if options.sort.is_none() {
        for Found { starts, .. } in &mut found {
            to_pass -= starts.drain(..to_pass.min(starts.len())).len();
        }
    } else if total > MAX_SORTED {
        return Err(Failure::Usage(format!("{total} lines are over the limit of {MAX_SORTED} to sort; take a sample")));
    }
    let options = KwicOptions { limit: options.limit.map(|limit| limit.saturating_add(to_pass)), ..options.clone() };
    let lines = cite(snapshot, &found, (&query, &words), lang, &options)?;
    Ok(Page { lines: lines.into_iter().skip(to_pass).collect(), total })
}

fn retain(
    snapshot: &Snapshot,
    found: &mut [Found],
    mut keeps: impl FnMut(i64, u32, &Passage<'_>) -> Result<bool>,
) -> Result<()> {
    for Found { document, starts, .. } in found.iter_mut().filter(|found| !found.starts.is_empty()) {
        let mut passages = Passages::new(&snapshot.store, *document)?;
        for start in std::mem::take(starts) {
            starts.extend(keeps(*document, start, &passages.at(start)?)?.then_some(start));
        }
    }
    Ok(())
}

/// Neighbours have only words and spaces between them.
fn keep_near(snapshot: &Snapshot, found: &mut [Found], others: Vec<Found>) -> Result<()> {
    let others: foldhash::HashMap<_, _> = others.into_iter().map(|other| (other.document, other.starts)).collect();
    let around = |document, start: u32| {
        let others = others.get(&document).map_or(&[][..], Vec::as_slice);
        let near = &others[others.partition_point(|&other| other + (WINDOW as u32) < start)..];
        near.iter()
            .copied()
            .take_while(move |&other| other <= start + WINDOW as u32)
            .filter(move |&other| other != start)
    };
    for Found { document, starts, .. } in found.iter_mut() {
        starts.retain(|&start| around(*document, start).next().is_some());
    }
    let mut settings = Vec::new();
    retain(snapshot, found, |document, start, passage| {
        find_settings(passage.text, passage.words, &mut settings);
        let mut places =
            around(document, start).filter_map(|other| (passage.at + other as usize).checked_sub(start as usize));
        Ok(places.any(|other| {
            let mut between = passage.at.min(other) + 1..=passage.at.max(other);
            other < settings.len() && between.all(|at| passage.tokens[at].is_word && settings[at].joint == Joint::Space)
        }))
    })
}
