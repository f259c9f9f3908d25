//! What has been worked out for each form so far. It is asked about every token.

use foldhash::HashMap;

use super::words::{Token, Words};

#[derive(Default)]
pub struct Forms<V> {
    /// Nearly all forms fit into two numbers, which are hashed and compared with no loop.
    short: HashMap<(u64, u64), V>,
    long: HashMap<Box<str>, V>,
}

impl<V: Copy> Forms<V> {
    pub fn len(&self) -> usize {
        self.short.len() + self.long.len()
    }

    pub fn clear(&mut self) {
        self.short.clear();
        self.long.clear();
    }

    #[inline]
    pub fn get_or(&mut self, words: &Words, token: &Token, work_out: impl FnOnce(&str) -> V) -> V {
        let packed = words.packed(token);
        match packed.map_or_else(|| self.long.get(words.form(token)), |key| self.short.get(&key)) {
            Some(&known) => known,
            None => self.add(packed, words.form(token), work_out),
        }
    }

    #[cold]
    fn add(&mut self, packed: Option<(u64, u64)>, form: &str, work_out: impl FnOnce(&str) -> V) -> V {
        let value = work_out(form);
        match packed {
            Some(key) => self.short.insert(key, value),
            None => self.long.insert(form.into(), value),
        };
        value
    }
}
