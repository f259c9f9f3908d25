//! The open readers of the corpus, and the replies that they gave. Both go when the corpus changes.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use axum::http::{HeaderName, StatusCode};
use lru::LruCache;

use super::lock;
use super::reply::{Outcome, Problem, Reply};
use crate::Corpus;
use crate::dictionary::Dictionaries;
use crate::index::Watch;

const REPLIES: NonZeroUsize = NonZeroUsize::new(256).unwrap();
const MAX_KEPT_BYTES: usize = 256 << 10;
/// RFC 9211.
const CACHE_STATUS: HeaderName = HeaderName::from_static("cache-status");

pub struct Shelf {
    dir: PathBuf,
    stock: Mutex<Stock>,
}

struct Stock {
    watch: Watch,
    generation: u64,
    idle: Vec<Corpus>,
    replies: LruCache<String, Reply>,
    /// With the key of their snapshot, which outlasts many commits of a build.
    dictionaries: (String, Arc<Dictionaries>),
}

impl Stock {
    fn fresh(&mut self) -> &mut Self {
        let generation = self.watch.generation();
        if std::mem::replace(&mut self.generation, generation) != generation {
            self.idle.clear();
            self.replies.clear();
        }
        self
    }
}

impl Shelf {
    pub fn new(dir: &Path) -> Self {
        let (idle, replies, dictionaries) = (Vec::new(), LruCache::new(REPLIES), Default::default());
        Self {
            dir: dir.to_owned(),
            stock: Stock { watch: Watch::new(dir), generation: 0, idle, replies, dictionaries }.into(),
        }
    }

    /// An idle reader's transaction would let a build's write-ahead log grow without end.
    pub fn tidy(&self) {
        lock(&self.stock).fresh();
    }

    pub fn read<T>(&self, read: impl FnOnce(&Corpus) -> Result<T, Problem>) -> Result<T, Problem> {
        let (generation, idle) = {
            let mut stock = lock(&self.stock);
            (stock.fresh().generation, stock.idle.pop())
        };
        let corpus = idle.map_or_else(|| self.open(), Ok)?;
        let read = read(&corpus);
        let mut stock = lock(&self.stock);
        // One that is behind is opened again, so that a build that was killed gets caught up.
        if stock.generation == generation && !corpus.snapshot.is_behind() {
            stock.idle.push(corpus);
        }
        read
    }

    fn open(&self) -> Result<Corpus, Problem> {
        let mut corpus = Corpus::open(&self.dir)?;
        let shared = &mut lock(&self.stock).dictionaries;
        if shared.0 == corpus.snapshot.segments.key {
            corpus.dictionaries = shared.1.clone();
        } else {
            *shared = (corpus.snapshot.segments.key.clone(), corpus.dictionaries.clone());
        }
        Ok(corpus)
    }

    /// `key` holds all that the reply depends on, but the corpus.
    pub fn remember(&self, key: String, make: impl FnOnce() -> Outcome) -> Outcome {
        let mut stock = lock(&self.stock);
        let generation = stock.fresh().generation;
        if let Some(reply) = stock.replies.get(&key) {
            return Ok(reply.clone().with(CACHE_STATUS, "freqdict; hit"));
        }
        drop(stock);
        let (reply, mut stock) = (make()?, lock(&self.stock));
        if stock.generation == generation && reply.status == StatusCode::OK && reply.body.len() <= MAX_KEPT_BYTES {
            stock.replies.put(key, reply.clone());
        }
        Ok(reply)
    }
}
