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

/// Finds the runs of lower-case letters, which are most of a text and stand for themselves, byte by byte.
pub struct SmallLetters {
    /// For each byte that begins a letter of two, a bit of its own; for any other, bit 0.
    leads: [u16; 256],
    /// For each byte, the bits of those after which it goes on with a run.
    follows: [u16; 256],
}

pub static SMALL_LETTERS: LazyLock<SmallLetters> = LazyLock::new(|| {
    let mut table = SmallLetters { leads: [1; 256], follows: [0; 256] };
    // Latin, Greek and Cyrillic.
    for (bit, lead) in (1..).zip([0xc3, 0xc4, 0xc5, 0xc8, 0xc9, 0xce, 0xcf, 0xd0, 0xd1, 0xd2]) {
        (table.leads[lead], table.follows[lead]) = (1 << bit, 1);
    }
    for c in ('\0'..'\u{800}').filter(|&c| classify(c) == (Class::Letter, c)) {
        match *c.encode_utf8(&mut [0; 2]).as_bytes() {
            [lead, byte] => table.follows[usize::from(byte)] |= table.leads[usize::from(lead)] & !1,
            _ => table.follows[c as usize] = 1,
        }
    }
    table
});

impl SmallLetters {
    /// Replaces `marks` with 255 for each byte that goes on with a run, and 0 for the others, and then sixteen of those.
    /// The first byte of any other letter may be marked too.
    pub fn mark(&self, text: &[u8], marks: &mut Vec<u8>) {
        let mark = |before: u8, byte: u8| {
            255 * u8::from(self.follows[usize::from(byte)] & self.leads[usize::from(before)] != 0)
        };
        marks.clear();
        marks.extend(text.first().map(|&first| mark(b' ', first)));
        marks.extend(text.iter().zip(text.get(1..).unwrap_or_default()).map(|(&before, &byte)| mark(before, byte)));
        marks.extend([0; 16]);
    }
}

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
