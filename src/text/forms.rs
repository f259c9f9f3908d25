//! What has been worked out for each form so far.
//!
//! It is asked about every token and is larger than the processor's cache. A `HashMap` would miss that
//! twice for a rare form, and could not be asked about a whole paragraph at once.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::RandomState;

use super::prefetch;
use super::words::{Token, Words};

/// A form of up to sixteen bytes, which is hashed and compared with no loop; 0 in an empty slot.
type Key = u128;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Slot<V>(Key, V);

pub struct Forms<V> {
    /// A power of two, and at most half full.
    slots: Vec<Slot<V>>,
    filled: usize,
    hasher: RandomState,
    long: HashMap<Box<str>, V>,
}

impl<V: Copy + Default> Default for Forms<V> {
    fn default() -> Self {
        Self { slots: vec![Slot::default(); 16], filled: 0, hasher: RandomState::default(), long: HashMap::default() }
    }
}

impl<V: Copy + Default> Forms<V> {
    pub fn len(&self) -> usize {
        self.filled + self.long.len()
    }

    pub fn clear(&mut self) {
        self.slots.fill(Slot::default());
        self.filled = 0;
        self.long.clear();
    }

    #[inline]
    fn home(&self, key: Key) -> usize {
        self.hasher.hash_one(key) as usize & (self.slots.len() - 1)
    }

    /// The slot that holds `key`, or the empty one that it would take.
    #[inline]
    fn place(&self, key: Key) -> usize {
        let mut place = self.home(key);
        while self.slots[place].0 != key && self.slots[place].0 != 0 {
            place = (place + 1) & (self.slots.len() - 1);
        }
        place
    }

    /// Starts to fetch the tokens' slots, so that the waits for memory overlap.
    pub fn prefetch<'a>(&self, words: &Words, tokens: impl Iterator<Item = &'a Token>) {
        tokens.for_each(|token| prefetch(&self.slots[self.home(words.packed(token).unwrap_or(0))]));
    }

    #[inline]
    pub fn get_or(&mut self, words: &Words, token: &Token, work_out: impl FnOnce(&str) -> V) -> V {
        match words.packed(token).map(|key| &self.slots[self.place(key)]) {
            Some(&Slot(1.., known)) => known,
            _ => self.get_long_or_add(words.packed(token), words.form(token), work_out),
        }
    }

    #[cold]
    fn get_long_or_add(&mut self, key: Option<Key>, form: &str, work_out: impl FnOnce(&str) -> V) -> V {
        let Some(key) = key else {
            return self
                .long
                .get(form)
                .copied()
                .unwrap_or_else(|| *self.long.entry(form.into()).or_insert(work_out(form)));
        };
        self.filled += 1;
        let (value, size) = (work_out(form), self.slots.len());
        let moved = if 2 * self.filled > size {
            std::mem::replace(&mut self.slots, vec![Slot::default(); 2 * size])
        } else {
            Vec::new()
        };
        for slot in moved.into_iter().filter(|slot| slot.0 != 0).chain([Slot(key, value)]) {
            let place = self.place(slot.0);
            self.slots[place] = slot;
        }
        value
    }
}
