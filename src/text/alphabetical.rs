//! The alphabetical order of a language.

use icu_collator::options::CollatorOptions;
use icu_collator::{Collator, CollatorBorrowed};
use icu_locale_core::Locale;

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
        if let Some(collator) = &self.0 {
            let Ok(()) = collator.write_sort_key_to(word, &mut key);
        }
        key.push(0);
        key.extend_from_slice(word.as_bytes());
        key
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
