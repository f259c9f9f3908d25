//! The replies that views gave lately. One is used again only while the corpus is unchanged.

use std::num::NonZeroUsize;
use std::sync::Mutex;

use axum::http::{HeaderName, StatusCode};
use lru::LruCache;

use super::reply::{Outcome, Reply};
use crate::lock;

const MAX_REPLIES: NonZeroUsize = NonZeroUsize::new(256).unwrap();
const MAX_REPLY_BYTES: usize = 256 << 10;
/// The header of RFC 9211, which tells a client that its reply came from a cache.
const CACHE_STATUS: HeaderName = HeaderName::from_static("cache-status");

/// Each reply is kept under the generation of the corpus and the key of its request.
pub struct ReplyCache(Mutex<LruCache<(u64, String), Reply>>);

impl Default for ReplyCache {
    fn default() -> Self {
        Self(LruCache::new(MAX_REPLIES).into())
    }
}

impl ReplyCache {
    /// `request` holds all that the reply depends on, apart from the corpus.
    pub fn get_or_make(&self, generation: u64, request: String, make: impl FnOnce() -> Outcome) -> Outcome {
        let key = (generation, request);
        if let Some(reply) = lock(&self.0).get(&key) {
            return Ok(reply.clone().with(CACHE_STATUS, "freqdict; hit"));
        }
        let reply = make()?;
        if reply.status == StatusCode::OK && reply.body.len() <= MAX_REPLY_BYTES {
            lock(&self.0).put(key, reply.clone());
        }
        Ok(reply)
    }
}
