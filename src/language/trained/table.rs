//! How a pack stores its large tables, so that they pack well and load fast.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// A map from words to values. A value that many words have is stored once.
#[derive(Serialize, Deserialize)]
pub struct Table<V> {
    /// The words in byte order, each followed by a line feed.
    words: String,
    /// The index of each word's value.
    #[serde(with = "raw")]
    places: Vec<u32>,
    values: Vec<V>,
    /// The places by the words' 64-bit hashes, which are long enough to stand for the words.
    #[serde(skip)]
    index: HashMap<u64, u32>,
}

impl<V: Ord + Clone> Table<V> {
    pub fn new<K: AsRef<str>>(rows: BTreeMap<K, V>) -> Self {
        let mut table =
            Self { words: String::new(), places: Vec::new(), values: Vec::new(), index: HashMap::default() };
        let mut places = BTreeMap::new();
        for (word, value) in rows {
            table.words.extend([word.as_ref(), "\n"]);
            table.places.push(*places.entry(value).or_insert_with_key(|value| {
                table.values.push(value.clone());
                table.values.len() as u32 - 1
            }));
        }
        table.make_index();
        table
    }
}

impl<V> Table<V> {
    /// Must be called after the table is read from a file.
    pub fn make_index(&mut self) {
        let hashes = self.words.split_terminator('\n').map(|word| xxh3_64(word.as_bytes()));
        self.index.reserve(self.places.len());
        self.index.extend(hashes.zip(self.places.iter().copied()));
    }

    pub fn get(&self, word: &str) -> Option<&V> {
        self.values.get(*self.index.get(&xxh3_64(word.as_bytes()))? as usize)
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn values(&self) -> &[V] {
        &self.values
    }
}

/// Stores an array of numbers as its little-endian bytes, which are read with one copy.
pub mod raw {
    use bytemuck::Pod;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<T: Pod, S: Serializer>(values: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(values))
    }

    pub fn deserialize<'a, T: Pod, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<T>, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
    }
}
