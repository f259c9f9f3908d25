//! Chooses which hits become lines: a sample, those behind one count, or one page of them.

use std::collections::BinaryHeap;

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::lines::{LocatedLine, cite, sort};
use super::{KwicLine, KwicOptions, Lookup, Neighbours, analyse};
use crate::document::Lang;
use crate::error::{Advice, Failure, Message, Result};
use crate::index::{DocumentHits, Hits, Pattern, Segments, Snapshot, Subcorpus, TypeId};
use crate::text::paradigm::Cell;

/// Sorting holds all lines at once.
const MAX_SORTED: usize = 500_000;

type Stream<'a> = Box<dyn Iterator<Item = Result<DocumentHits<'a>>> + 'a>;

/// What turns the lines of a word into those behind one of its other counts.
#[derive(Default)]
pub struct Narrowing<'a> {
    /// Keeps only the hits that are forms of this lemma.
    pub lemma: Option<&'a str>,
    /// Keeps only the hits that have this word as a neighbour, as in a collocation.
    pub near: Option<&'a str>,
    /// Keeps only the first hit of each document or source.
    pub first_of: Option<Group>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Document,
    Source,
}

pub struct Page {
    pub lines: Vec<LocatedLine>,
    /// The lines of all pages.
    pub total: usize,
}

/// A query with all that chooses among its hits.
struct Selection<'a> {
    snapshot: &'a Snapshot,
    pattern: Pattern,
    /// The tokens of a match, without its punctuation.
    length: usize,
    subcorpus: Subcorpus,
    neighbour: Option<Pattern>,
    first_of: Option<Group>,
    sample: Option<usize>,
}

/// The lines of a word or phrase. It stops reading at the limit, unless they are sampled or sorted.
pub fn lines(snapshot: &Snapshot, query: &str, lang: Lang, options: &KwicOptions) -> Result<Vec<KwicLine>> {
    let selection = Selection::new(snapshot, query, lang, options, &Narrowing::default())?;
    let lines = selection.lines(selection.hits()?, lang, options, 0)?;
    Ok(lines.into_iter().map(|cited| cited.line).collect())
}

/// The lines from `offset` on, with the number of all, so that a reader can check a count.
pub fn page(
    snapshot: &Snapshot,
    query: &str,
    lang: Lang,
    options: &KwicOptions,
    narrowing: &Narrowing<'_>,
    offset: usize,
) -> Result<Page> {
    let selection = Selection::new(snapshot, query, lang, options, narrowing)?;
    let total = selection.hits()?.fold_ok(0, |total, hits| total + hits.starts.len())?;
    if options.sort.is_some() && total > MAX_SORTED {
        return Err(Failure::Usage(
            format!("{total} lines are over the limit of {MAX_SORTED} to sort; take a sample").into(),
        ));
    }
    Ok(Page { lines: selection.lines(selection.hits()?, lang, options, offset)?, total })
}

impl<'a> Selection<'a> {
    fn new(
        snapshot: &'a Snapshot,
        query: &str,
        lang: Lang,
        options: &KwicOptions,
        narrowing: &Narrowing<'_>,
    ) -> Result<Self> {
        let (lookup, (text, words)) = (Lookup::new(snapshot, lang, options.by_lemma), analyse(query, lang)?);
        let cell = |name| {
            let cause = "names a cell of a paradigm, as in gen:sg, 3pl:past or infinitive";
            Cell::named(name).ok_or_else(|| Failure::Usage(Message::about("cell", cause)))
        };
        let (only_cell, only_parts_of_speech) = (options.cell.as_deref().map(cell).transpose()?, &options.pos[..]);
        snapshot.segments.check_parts_of_speech(only_parts_of_speech)?;
        let pattern =
            Lookup { only_lemma: narrowing.lemma, only_parts_of_speech, only_cell, ..lookup }.phrase(&text, &words)?;
        for source in &options.sources {
            if Subcorpus::of_sources(&snapshot.segments, std::slice::from_ref(source))?.is_empty_choice() {
                return Err(Failure::Usage(Message::advising(
                    format!("there is no source {source:?}"),
                    Advice::ListSources,
                )));
            }
        }
        let neighbour = |near| analyse(near, lang).and_then(|(text, words)| lookup.phrase(&text, &words));
        Ok(Self {
            snapshot,
            pattern,
            length: words.tokens().len(),
            subcorpus: Subcorpus::of_sources(&snapshot.segments, &options.sources)?,
            neighbour: narrowing.near.map(neighbour).transpose()?,
            first_of: narrowing.first_of,
            sample: options.sample,
        })
    }

    /// The chosen hits by document, in corpus order. A document with no hit is left out.
    fn hits(&self) -> Result<Stream<'_>> {
        let segments = &*self.snapshot.segments;
        let mut stream: Stream<'_> =
            Box::new(Hits { segments, pattern: &self.pattern, subcorpus: &self.subcorpus }.in_order()?);
        if let Some(neighbour) = &self.neighbour {
            stream = Box::new(
                stream.map(move |hits| keep_near(segments, hits?, neighbour)).filter_ok(|hits| !hits.starts.is_empty()),
            );
        }
        if let Some(group) = self.first_of {
            let mut last_source = None;
            stream = Box::new(stream.filter_map_ok(move |mut hits| {
                hits.starts.truncate(1);
                (group == Group::Document || last_source.replace(hits.document.source) != Some(hits.document.source))
                    .then_some(hits)
            }));
        }
        match self.sample {
            Some(size) => Ok(Box::new(sample(segments, stream, size)?.into_iter().map(Ok))),
            None => Ok(stream),
        }
    }

    fn lines(
        &self,
        mut stream: Stream<'_>,
        lang: Lang,
        options: &KwicOptions,
        offset: usize,
    ) -> Result<Vec<LocatedLine>> {
        let (limit, mut lines) = (options.limit.unwrap_or(usize::MAX), Vec::new());
        if let Some(side) = options.sort {
            stream.try_for_each(|hits| cite(self.snapshot, &hits?, self.length, &mut lines))?;
            sort(&mut lines, side, lang);
            return Ok(lines.into_iter().skip(offset).take(limit).collect());
        }
        let mut to_pass = offset;
        while lines.len() < limit
            && let Some(mut hits) = stream.next().transpose()?
        {
            to_pass -= hits.starts.drain(..to_pass.min(hits.starts.len())).len();
            hits.starts.truncate(limit - lines.len());
            if !hits.starts.is_empty() {
                cite(self.snapshot, &hits, self.length, &mut lines)?;
            }
        }
        Ok(lines)
    }
}

fn keep_near<'a>(segments: &Segments, mut hits: DocumentHits<'a>, neighbour: &Pattern) -> Result<DocumentHits<'a>> {
    let (index, segment) = (hits.document.segment, &segments[hits.document.segment as usize]);
    let (mut neighbours, word_of) =
        (Neighbours::new(segment), |number| Ok(segment.token_type(number)?.is_word.then_some(number)));
    for start in std::mem::take(&mut hits.starts) {
        let is_near = neighbours
            .around(start, word_of)?
            .iter()
            .any(|&number| neighbour.accepts(0, TypeId { segment: index, number }));
        hits.starts.extend(is_near.then_some(start));
    }
    Ok(hits)
}

/// Each hit draws a lot from its own address and place, and the lowest lots win. So a sample is the same each time, and
/// changes little as the corpus grows.
fn sample<'a>(segments: &Segments, stream: Stream<'a>, size: usize) -> Result<Vec<DocumentHits<'a>>> {
    let mut winners = BinaryHeap::new();
    for hits in stream {
        let DocumentHits { document, starts } = hits?;
        for start in starts {
            let position = segments[document.segment as usize].text_position(document.first_position, start)?;
            let lot = xxh3_64_with_seed(document.url.as_bytes(), position.into());
            if winners.len() < size || winners.peek().is_some_and(|&(highest, _, _)| lot < highest) {
                winners.push((lot, document, start));
            }
            if winners.len() > size {
                winners.pop();
            }
        }
    }
    let chosen = Vec::from_iter(winners.into_iter().map(|(_, document, start)| (document, start)).sorted_unstable());
    let of_document =
        |same: &[(_, u32)]| DocumentHits { document: same[0].0, starts: same.iter().map(|hit| hit.1).collect() };
    Ok(chosen.chunk_by(|a, b| a.0.id == b.0.id).map(of_document).collect())
}
