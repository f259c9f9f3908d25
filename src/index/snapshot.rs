//! A corpus and its index at one instant, for reading.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use foldhash::{HashMap, HashSet};
use tantivy::postings::Postings;
use tantivy::schema::IndexRecordOption::WithFreqsAndPositions;
use tantivy::termdict::{TermMerger, TermStreamer};
use tantivy::{DocSet, Index, InvertedIndexReader, SegmentReader, TERMINATED, TantivyError};

use super::{Checkpoint, Indexer, Marks, Term, Zone, last_commit};
use crate::corpus::{DocumentId, INDEX, RULES, Store, Writer};
use crate::document::Lang;
use crate::error::{Failure, Result};
use crate::text::Lexicons;

/// A running build may delete a merged segment just as it is being opened.
const ATTEMPTS: usize = 20;

pub(super) struct Segment {
    pub reader: SegmentReader,
    zones: Vec<Arc<InvertedIndexReader>>,
    /// What is added to Tantivy's numbers to number the documents of all segments.
    pub first_number: u32,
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
        let mut next_number = 0;
        let segment = |reader: SegmentReader| {
            let ids = reader.fast_fields().i64("id")?;
            let id = |doc| ids.first(doc).filter(|id| !reader.is_deleted(doc) && !removed.contains(id));
            let documents = (0..reader.max_doc()).map(id).collect();
            let zones =
                Zone::ALL.iter().map(|zone| reader.inverted_index(zone.field())).collect::<tantivy::Result<_>>()?;
            next_number += reader.max_doc();
            Ok(Segment { zones, documents, first_number: next_number - reader.max_doc(), reader })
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

    pub(super) fn merged_terms(&self, prefix: &str) -> Result<TermMerger<'_>> {
        Ok(TermMerger::new(
            self.segments.iter().map(|segment| segment.terms(Zone::Text, prefix)).collect::<Result<_>>()?,
        ))
    }

    /// The terms of the text that begin with `prefix`. Some may occur only in documents that are gone.
    pub fn terms(&self, prefix: &str) -> Result<Vec<String>> {
        let (mut merged, mut terms) = (self.merged_terms(prefix)?, Vec::new());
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
    fn each_place(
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
}

pub(super) fn unreadable(error: std::io::Error) -> Failure {
    TantivyError::from(error).into()
}
