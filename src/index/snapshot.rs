//! A corpus and its index at one instant, for reading.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use foldhash::{HashMap, HashSet};
use tantivy::postings::{Postings, TermInfo};
use tantivy::schema::IndexRecordOption::{WithFreqs, WithFreqsAndPositions};
use tantivy::termdict::{TermMerger, TermStreamer};
use tantivy::{DocSet, Index, InvertedIndexReader, SegmentReader, TERMINATED, TantivyError};

use super::{Checkpoint, Indexer, Marks, TEXT, TITLE, Term, last_commit};
use crate::corpus::{DocumentId, INDEX, RULES, Store, Writer};
use crate::document::Lang;
use crate::error::{Failure, Result};
use crate::text::Lexicons;

/// A running build may delete a merged segment just as it is being opened.
const ATTEMPTS: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    Text,
    Title,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Posting {
    pub document: DocumentId,
    pub count: u32,
}

pub(super) struct Segment {
    reader: SegmentReader,
    zones: [Arc<InvertedIndexReader>; 2],
    /// By Tantivy's number; `None` for a document that is gone.
    pub documents: Vec<Option<DocumentId>>,
}

pub struct Snapshot {
    pub store: Store,
    /// Equal for two snapshots only if they hold the same postings.
    pub key: String,
    pub lexicons: Lexicons,
    pub(super) segments: Vec<Segment>,
    is_behind: bool,
}

impl Snapshot {
    /// An index that a killed build left behind, or that is missing, is first brought up to date.
    pub fn open(dir: &Path) -> Result<Self> {
        let mut failure = Failure::Busy(dir.to_owned());
        for _ in 0..ATTEMPTS {
            let found = match Self::as_it_is(dir) {
                Ok(Some(snapshot)) if !snapshot.is_behind => return Ok(snapshot),
                Ok(found) => found,
                Err(error @ Failure::Index(_)) => {
                    failure = error;
                    std::thread::sleep(Duration::from_millis(10));
                    continue;
                }
                Err(error) => return Err(error),
            };
            match (Writer::open(dir, Duration::ZERO), found) {
                (Ok(mut corpus), found) => {
                    drop(found);
                    Indexer::catch_up(&mut corpus, crate::cores())?;
                }
                // A build is running, or the folder is read-only.
                (Err(_), Some(snapshot)) => return Ok(snapshot),
                (Err(Failure::Busy(_)), None) => std::thread::sleep(Duration::from_millis(250)),
                (Err(error), None) => return Err(error),
            }
        }
        Err(failure)
    }

    /// The index is opened first, so the store, which runs ahead of it, has all that it names.
    fn as_it_is(dir: &Path) -> Result<Option<Self>> {
        let store = Store::open(dir)?;
        if !dir.join(INDEX).join("meta.json").exists() {
            return Ok(None);
        }
        let (checkpoint, readers) = last_commit(&Index::open_in_dir(dir.join(INDEX))?)?;
        let version = store.freeze()?;
        let fits = |checkpoint: &Checkpoint| checkpoint.fits(version) && version.rules == RULES;
        let Some(Checkpoint { epoch, change, .. }) = checkpoint.filter(fits) else { return Ok(None) };
        let removed: HashSet<DocumentId> = store.removed_after(change)?.into_iter().collect();
        let segment = |reader: SegmentReader| {
            let ids = reader.fast_fields().i64("id")?;
            let id = |doc| ids.first(doc).filter(|id| !reader.is_deleted(doc) && !removed.contains(id));
            let documents = (0..reader.max_doc()).map(id).collect();
            Ok(Segment { zones: [reader.inverted_index(TEXT)?, reader.inverted_index(TITLE)?], documents, reader })
        };
        Ok(Some(Self {
            segments: readers.into_iter().map(segment).collect::<Result<_>>()?,
            key: format!("{epoch} {change} {}", removed.len()),
            is_behind: change < version.change,
            lexicons: store.lexicons()?,
            store,
        }))
    }

    /// Whether the store has changes that a running build has not yet indexed.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// Every document, with about how many tokens it has in `zone`.
    pub fn lengths(&self, zone: Zone) -> Result<Vec<Posting>> {
        let mut lengths = Vec::new();
        for segment in &self.segments {
            let norms = segment.reader.get_fieldnorms_reader([TEXT, TITLE][zone as usize])?;
            let documents = (0..).zip(&segment.documents);
            lengths.extend(
                documents.filter_map(|(doc, &id)| Some(Posting { document: id?, count: norms.fieldnorm(doc) })),
            );
        }
        Ok(lengths)
    }

    /// The languages that have, or had, counted words.
    pub fn languages(&self) -> Result<Vec<Lang>> {
        let mut languages = Vec::new();
        for segment in &self.segments {
            // `;` is the byte after `:`, so each step passes over one whole language.
            let mut from = String::from(";");
            loop {
                let mut terms = segment.zones[0].terms().range().ge(&from).into_stream().map_err(unreadable)?;
                let Some((term, _)) = terms.next() else { break };
                let term = String::from_utf8_lossy(term);
                let Some((code, _)) = term.split_once(':') else { break };
                languages.extend(Lang::from_stored(code));
                from = format!("{code};");
            }
        }
        languages.sort();
        languages.dedup();
        Ok(languages)
    }

    /// Visits, in byte order, each term that begins with `prefix` and is `wanted`, with its postings.
    pub fn each_term(
        &self,
        zone: Zone,
        prefix: &str,
        wanted: impl Fn(&str) -> bool,
        mut visit: impl FnMut(&str, &[Posting]),
    ) -> Result<()> {
        let mut terms = self.merged_terms(zone, prefix)?;
        let mut postings = Vec::new();
        while terms.advance() {
            let term = String::from_utf8_lossy(terms.key());
            if !wanted(&term) {
                continue;
            }
            postings.clear();
            for (segment, info) in terms.current_segment_ords_and_term_infos() {
                self.segments[segment].read(zone, &info, &mut postings)?;
            }
            if !postings.is_empty() {
                visit(&term, &postings);
            }
        }
        Ok(())
    }

    pub(super) fn merged_terms(&self, zone: Zone, prefix: &str) -> Result<TermMerger<'_>> {
        Ok(TermMerger::new(self.segments.iter().map(|segment| segment.terms(zone, prefix)).collect::<Result<_>>()?))
    }

    /// The terms of the text that begin with `prefix`. Some may occur only in documents that are gone.
    pub fn terms(&self, prefix: &str) -> Result<Vec<String>> {
        let (mut merged, mut terms) = (self.merged_terms(Zone::Text, prefix)?, Vec::new());
        while merged.advance() {
            terms.push(String::from_utf8_lossy(merged.key()).into_owned());
        }
        Ok(terms)
    }

    /// The terms under which a form counts in `lang`, whatever its head and its capitals.
    pub fn terms_of_form(&self, lang: Lang, form: &str) -> Result<Vec<String>> {
        let heads = self.lexicons.of(Some(lang)).heads(form);
        let terms = heads.iter().map(|head| self.terms(&Term::prefix(Some(lang), head)));
        let mut terms = terms.collect::<Result<Vec<_>>>()?.concat();
        terms.retain(|term| Term::parse(term).form == form);
        Ok(terms)
    }

    /// The positions, in order, that any of the terms has in each `wanted` document.
    pub fn places(
        &self,
        terms: &[String],
        wanted: impl Fn(DocumentId) -> bool,
    ) -> Result<HashMap<DocumentId, Vec<u32>>> {
        let mut places: HashMap<DocumentId, Vec<u32>> = HashMap::default();
        for term in terms {
            self.each_place(term, &wanted, |document, positions| {
                places.entry(document).or_default().extend(positions);
            })?;
        }
        places.values_mut().for_each(|positions| positions.sort());
        Ok(places)
    }

    /// Visits each `wanted` document that has the term in its text, with the term's positions.
    pub fn each_place(
        &self,
        term: &str,
        wanted: impl Fn(DocumentId) -> bool,
        mut visit: impl FnMut(DocumentId, &[u32]),
    ) -> Result<()> {
        let mut positions = Vec::new();
        for segment in &self.segments {
            let Some(info) = segment.zones[0].terms().get(term).map_err(unreadable)? else { continue };
            let mut postings =
                segment.zones[0].read_postings_from_terminfo(&info, WithFreqsAndPositions).map_err(unreadable)?;
            while postings.doc() != TERMINATED {
                if let Some(document) = segment.document(postings.doc()).filter(|&document| wanted(document)) {
                    postings.positions(&mut positions);
                    positions.iter_mut().for_each(|position| *position = Marks::split(*position).0);
                    visit(document, &positions);
                }
                postings.advance();
            }
        }
        Ok(())
    }

    /// The index files whose checksums are wrong.
    pub fn damaged_files(&self) -> Result<Vec<String>> {
        let damaged = Index::open_in_dir(self.store.dir().join(INDEX))?.validate_checksum()?;
        Ok(damaged.iter().map(|file| file.display().to_string()).collect())
    }
}

impl Segment {
    pub fn zone(&self, zone: Zone) -> &InvertedIndexReader {
        &self.zones[zone as usize]
    }

    pub fn terms(&self, zone: Zone, prefix: &str) -> Result<TermStreamer<'_>> {
        // No UTF-8 holds the byte FF.
        let end = [prefix.as_bytes(), &[0xff]].concat();
        self.zone(zone).terms().range().ge(prefix).lt(end).into_stream().map_err(unreadable)
    }

    fn document(&self, doc: u32) -> Option<DocumentId> {
        self.documents.get(doc as usize).copied().flatten()
    }

    fn read(&self, zone: Zone, info: &TermInfo, into: &mut Vec<Posting>) -> Result<()> {
        let mut blocks =
            self.zones[zone as usize].read_block_postings_from_terminfo(info, WithFreqs).map_err(unreadable)?;
        while !blocks.docs().is_empty() {
            let pairs = blocks.docs().iter().zip(blocks.freqs());
            into.extend(pairs.filter_map(|(&doc, &count)| Some(Posting { document: self.document(doc)?, count })));
            blocks.advance();
        }
        Ok(())
    }
}

pub(super) fn unreadable(error: std::io::Error) -> Failure {
    TantivyError::from(error).into()
}
