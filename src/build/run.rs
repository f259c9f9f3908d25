//! What the import and the crawl share: the writer, its commits, progress, and when to stop.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::{BuildOptions, Progress};
use crate::corpus::{Store, Writer};
use crate::error::Result;
use crate::index::Indexer;

/// The longest that the caller waits for news, and a stop for its effect.
pub const TICK: Duration = Duration::from_millis(100);
/// Commits come soon at first, so that the index starts early, and then settle at this pace. It is
/// the most work that a crash can cost.
const COMMIT_EVERY: Duration = Duration::from_secs(1);
/// Likewise for the index, each of whose commits leaves a segment to be merged.
const CHECKPOINT_EVERY: (Duration, Duration) = (Duration::from_secs(3), Duration::from_secs(30));

pub struct Run<'a> {
    pub writer: &'a mut Writer,
    pub options: &'a BuildOptions,
    pub progress: Progress,
    pub is_interrupted: bool,
    observer: &'a mut dyn FnMut(&Progress) -> ControlFlow<()>,
    commits: Sender<()>,
    checkpoint: &'a AtomicI64,
    is_index_lost: bool,
    started: Instant,
    told: Instant,
    committed: Instant,
}

impl<'a> Run<'a> {
    /// Each commit is announced on `commits`, and `checkpoint` tells how far the index has come.
    pub fn new(
        writer: &'a mut Writer,
        options: &'a BuildOptions,
        observer: &'a mut dyn FnMut(&Progress) -> ControlFlow<()>,
        commits: Sender<()>,
        checkpoint: &'a AtomicI64,
    ) -> Self {
        let (now, progress) = (Instant::now(), Progress::default());
        Self {
            writer,
            options,
            progress,
            is_interrupted: false,
            observer,
            commits,
            checkpoint,
            is_index_lost: false,
            started: now,
            told: now,
            committed: now,
        }
    }

    /// Notes a page that added these words, or with `None`, was as before.
    pub fn count(&mut self, words: Option<u64>) {
        self.progress.pages += 1;
        self.progress.unchanged += u64::from(words.is_none());
        self.progress.words += words.unwrap_or(0);
    }

    /// Tells the caller how things stand, if that is due.
    pub fn must_stop(&mut self) -> bool {
        self.progress.elapsed = self.started.elapsed();
        if self.told.elapsed() >= TICK {
            self.told = Instant::now();
            self.is_interrupted |= (self.observer)(&self.progress).is_break();
        }
        self.is_interrupted
            || self.is_index_lost
            || self.options.max_words.is_some_and(|max| self.progress.words >= max)
            || self.options.max_time.is_some_and(|max| self.progress.elapsed >= max)
    }

    pub fn is_commit_due(&self) -> bool {
        self.committed.elapsed() >= (self.progress.elapsed / 4).clamp(TICK, COMMIT_EVERY)
    }

    pub fn commit(&mut self) -> Result<()> {
        self.writer.purge(self.checkpoint.load(Ordering::Acquire))?;
        self.writer.commit()?;
        self.committed = Instant::now();
        self.is_index_lost |= self.commits.try_send(()).is_err_and(|error| error.is_disconnected());
        Ok(())
    }
}

/// Follows the writer's commits until there are no more. Returns the last change that is indexed.
pub fn index_commits(
    mut indexer: Indexer,
    store: &Store,
    commits: Receiver<()>,
    checkpoint: &AtomicI64,
) -> Result<i64> {
    let (started, mut committed) = (Instant::now(), Instant::now());
    for () in commits {
        indexer.follow(store)?;
        if committed.elapsed() >= (started.elapsed() / 4).clamp(CHECKPOINT_EVERY.0, CHECKPOINT_EVERY.1) {
            checkpoint.store(indexer.commit()?, Ordering::Release);
            committed = Instant::now();
        }
    }
    indexer.follow(store)?;
    indexer.finish()
}
