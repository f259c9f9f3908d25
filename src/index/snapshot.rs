//! A corpus and its index at one instant, for reading.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashSet;

use super::Indexer;
use super::manifest::Manifest;
use super::segment::Segment;
use crate::corpus::{CACHE, DocumentId, INDEX, RULES, Store, Writer};
use crate::document::Lang;
use crate::error::{At, Failure, Result};
use crate::text::Lexicons;

/// How long to wait for another process that is making the index.
const PATIENCE: Duration = Duration::from_secs(5);

/// A segment as one snapshot sees it.
pub(super) struct Seen {
    pub segment: Segment,
    /// What is added to its documents' numbers to number those of all segments.
    pub first_number: u32,
    /// By number; `None` for a document that is gone.
    pub documents: Vec<Option<DocumentId>>,
}

/// The part of a snapshot that threads can share.
#[derive(Default)]
pub struct Segments {
    /// Equal for two snapshots only if they hold the same postings, under the same numbers.
    pub key: String,
    /// The folder for what is derived from them.
    pub(super) cache: PathBuf,
    pub(super) seen: Vec<Seen>,
}

pub struct Snapshot {
    pub store: Store,
    pub lexicons: Lexicons,
    pub segments: Arc<Segments>,
    is_behind: bool,
}

impl Snapshot {
    /// An index that a killed build left behind, or that has lost a file, is first brought up to date.
    pub fn open(dir: &Path) -> Result<Self> {
        let started = Instant::now();
        loop {
            let found = match Self::as_it_is(dir, &dir.join(INDEX))? {
                Some(snapshot) if !snapshot.is_behind => return Ok(snapshot),
                found => found,
            };
            match (Writer::open(dir, Duration::ZERO), found) {
                (Ok(mut corpus), found) => {
                    drop(found);
                    Indexer::of(&corpus, crate::cores())?.catch_up(&mut corpus)?;
                    return Self::as_it_is(dir, &dir.join(INDEX))?.ok_or(Failure::Mismatch);
                }
                // A build is running, or the folder is read-only.
                (Err(_), Some(snapshot)) => return Ok(snapshot),
                // A running build may also have removed a segment just as it was being opened.
                (Err(Failure::Busy(_)), None) if started.elapsed() < PATIENCE => {
                    std::thread::sleep(Duration::from_millis(10));
                }
                (Err(busy @ Failure::Busy(_)), None) => return Err(busy),
                (Err(error), None) => return Self::of_read_only(dir)?.ok_or(error),
            }
        }
    }

    /// With an index of its own, which lasts as long as its files are open.
    fn of_read_only(dir: &Path) -> Result<Option<Self>> {
        let (store, index) = (Store::open(dir)?, tempfile::tempdir().at(&std::env::temp_dir())?);
        if store.version()?.rules != RULES {
            return Ok(None);
        }
        Indexer::open(&store, index.path(), crate::cores())?.follow(&store)?;
        Self::as_it_is(dir, index.path())
    }

    /// The manifest is read first, so the store, which runs ahead of it, has all that it names.
    fn as_it_is(dir: &Path, index: &Path) -> Result<Option<Self>> {
        let store = Store::open(dir)?;
        let (found, version) = (Manifest::read(index), store.freeze()?);
        let Some((manifest, state)) = found.filter(|found| found.0.fits(version) && version.rules == RULES) else {
            return Ok(None);
        };
        let removed: HashSet<DocumentId> = store.removed_after(manifest.change)?.into_iter().collect();
        let mut next_number = 0;
        let seen = |listed| {
            let (segment, first_number) = (Segment::open(index, listed).ok()?, next_number);
            let documents = segment.ids().into_iter().map(|id| id.filter(|id| !removed.contains(id))).collect();
            next_number += segment.members.len() as u32;
            Some(Seen { segment, first_number, documents })
        };
        let Some(seen) = manifest.segments.into_iter().map(seen).collect() else { return Ok(None) };
        let (key, is_behind) = (format!("{state} {}", removed.len()), manifest.change < version.change);
        let segments = Arc::new(Segments { key, cache: dir.join(CACHE), seen });
        Ok(Some(Self { segments, is_behind, lexicons: store.lexicons()?, store }))
    }

    /// Whether the store has changes that a running build has not yet indexed.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// The languages that have, or had, counted words.
    pub fn languages(&self) -> Vec<Lang> {
        let codes = self.segments.seen.iter().flat_map(|seen| &seen.segment.listed.languages);
        let mut languages = Vec::from_iter(codes.filter_map(|code| Lang::from_stored(code)));
        languages.sort();
        languages.dedup();
        languages
    }

    /// Reads all of the index, and fails if any of it is damaged.
    pub fn verify(&self) -> Result<()> {
        self.segments.seen.iter().try_for_each(|seen| seen.segment.file.verify())
    }
}
