//! The alphabetical order of a language.

use icu_collator::options::CollatorOptions;
use icu_collator::{Collator, CollatorBorrowed};
use icu_locale_core::Locale;
use rayon::prelude::*;

use super::byte_order;
use crate::document::Lang;

pub struct Alphabetical(Option<CollatorBorrowed<'static>>);

impl Alphabetical {
    pub fn new(lang: Lang) -> Self {
        let locale = Locale::try_from_str(lang.as_str()).unwrap_or(Locale::UNKNOWN);
        Self(Collator::try_new(locale.into(), CollatorOptions::default()).ok())
    }

    /// Bytes that sort as the word does. Different words never tie.
    pub fn key(&self, word: &str) -> Vec<u8> {
        let mut key = Vec::with_capacity(3 * word.len() + 8);
        self.push_key(word, &mut key);
        key
    }

    fn push_key(&self, word: &str, key: &mut Vec<u8>) {
        if let Some(collator) = &self.0 {
            let Ok(()) = collator.write_sort_key_to(word, key);
        }
        key.push(0);
        key.extend_from_slice(word.as_bytes());
    }

    /// The places of the words, in the order of the alphabet.
    pub fn order(&self, words: &[&str]) -> Vec<u32> {
        const CHUNK: usize = 4096;
        let keys = |words: &[&str]| {
            let (mut keys, mut borders) = (Vec::with_capacity(32 * words.len()), vec![0]);
            for word in words {
                self.push_key(word, &mut keys);
                borders.push(keys.len() as u32);
            }
            (keys, borders)
        };
        let chunks: Vec<(Vec<u8>, Vec<u32>)> = words.par_chunks(CHUNK).map(keys).collect();
        byte_order(words.len(), |place| {
            let ((keys, borders), at) = (&chunks[place / CHUNK], place % CHUNK);
            &keys[borders[at] as usize..borders[at + 1] as usize]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polish_letters_follow_their_plain_ones() {
        let mut words = ["żaba", "łąka", "zupa", "lublin", "mak", "źle", "ćma", "cyrk"];
        let order = Alphabetical::new(Lang::PL);
        words.sort_by_key(|word| order.key(word));
        assert_eq!(words, ["cyrk", "ćma", "lublin", "łąka", "mak", "zupa", "źle", "żaba"]);
    }
}
