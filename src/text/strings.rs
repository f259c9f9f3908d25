//! Many short strings in one allocation.

use std::cmp::Ordering;

#[derive(Debug, Clone, Default)]
pub struct Strings {
    pub text: String,
    pub ends: Vec<u32>,
}

impl Strings {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Returns its place.
    pub fn push(&mut self, string: &str) -> u32 {
        self.push_with(|text| text.push_str(string))
    }

    pub fn push_with(&mut self, write: impl FnOnce(&mut String)) -> u32 {
        write(&mut self.text);
        self.ends.push(self.text.len() as u32);
        self.ends.len() as u32 - 1
    }

    /// Their places, from the least string to the greatest.
    pub fn byte_order(&self) -> Vec<u32> {
        let mut order = Vec::from_iter((0..self.len() as u32).map(|place| (0, place)));
        self.sort_from(0, &mut order);
        order.into_iter().map(|(_, place)| place).collect()
    }

    /// By eight bytes at a time, because each look at a string misses the processor's cache.
    fn sort_from(&self, offset: usize, order: &mut [(u64, u32)]) {
        let rest = |place: u32| self.get(place as usize).as_bytes().get(offset..).unwrap_or_default();
        if order.len() <= 4 || offset >= 64 {
            return order.sort_unstable_by_key(|&(_, place)| rest(place));
        }
        for (key, place) in &mut *order {
            let (mut bytes, rest) = ([0; 8], rest(*place));
            bytes.iter_mut().zip(rest).for_each(|(byte, own)| *byte = *own);
            *key = u64::from_be_bytes(bytes);
        }
        order.sort_unstable_by_key(|entry| entry.0);
        order
            .chunk_by_mut(|a, b| a.0 == b.0)
            .filter(|same| same.len() > 1)
            .for_each(|same| self.sort_from(offset + 8, same));
    }

    #[inline]
    pub fn get(&self, at: usize) -> &str {
        let start = at.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[at] as usize]
    }

    /// The place of the one that is equal, among strings that are in `compare`'s order.
    pub fn search_by(&self, compare: impl Fn(&str) -> Ordering) -> Option<usize> {
        let mut range = 0..self.len();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            match compare(self.get(middle)) {
                Ordering::Less => range.start = middle + 1,
                Ordering::Equal => return Some(middle),
                Ordering::Greater => range.end = middle,
            }
        }
        None
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|at| self.get(at))
    }
}

impl<S: AsRef<str>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let mut all = Self::default();
        for string in strings {
            all.push(string.as_ref());
        }
        all
    }
}
