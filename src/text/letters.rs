//! What each character is to the tokeniser.

use std::sync::LazyLock;

use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Letter,
    /// A combining mark, or the sign of a lost letter: continues a word.
    Mark,
    Digit,
    /// A hyphen or apostrophe, which stays between two letters.
    Joiner,
    Other,
}

/// Covers the Latin, Greek, Cyrillic, Armenian, Hebrew and Arabic letters.
static COMMON: LazyLock<Vec<(Class, char)>> = LazyLock::new(|| ('\0'..'\u{800}').map(look_up).collect());

/// A character's class, and what stands for it in a word form.
#[inline]
pub fn classify(c: char) -> (Class, char) {
    COMMON.get(c as usize).copied().unwrap_or_else(|| look_up(c))
}

fn look_up(c: char) -> (Class, char) {
    match c {
        '-' | '\u{2010}' | '\u{2011}' | '\u{fe63}' | '\u{ff0d}' => (Class::Joiner, '-'),
        '\'' | '’' | '‘' | 'ʼ' | '`' | '´' | '′' | '\u{ff07}' => (Class::Joiner, '\''),
        char::REPLACEMENT_CHARACTER => (Class::Mark, c),
        _ => {
            let category = CodePointMapData::<GeneralCategory>::new().get(c);
            if GeneralCategoryGroup::Letter.contains(category) {
                // Only `İ` lowers to two characters, and its first is the plain `i` that we want.
                (Class::Letter, c.to_lowercase().next().unwrap_or(c))
            } else if GeneralCategoryGroup::Mark.contains(category) {
                (Class::Mark, c)
            } else if category == GeneralCategory::DecimalNumber {
                (Class::Digit, c)
            } else {
                (Class::Other, c)
            }
        }
    }
}

/// A lower-case word as it is typed on a keyboard without diacritics.
pub fn without_diacritics(word: &str) -> String {
    plain_letters(word).collect()
}

/// Only Latin letters lose their marks: in other scripts, nobody leaves them out.
pub fn plain_letters(word: &str) -> impl Iterator<Item = char> {
    static LATIN: LazyLock<Vec<char>> = LazyLock::new(|| ('\0'..'\u{250}').map(plain).collect());
    word.chars().map(|c| match c {
        '\u{1e00}'..='\u{1eff}' => plain(c),
        _ => LATIN.get(c as usize).copied().unwrap_or(c),
    })
}

fn plain(letter: char) -> char {
    match letter {
        'ł' => 'l',
        'đ' => 'd',
        'ı' => 'i',
        _ => DecomposingNormalizerBorrowed::new_nfd().normalize_iter([letter].into_iter()).next().unwrap_or(letter),
    }
}
