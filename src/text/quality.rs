//! Paragraphs that would put false words into a dictionary: garbled ones, and keyword lists.

use std::cell::LazyCell;
use std::sync::LazyLock;

use encoding_rs::{WINDOWS_1250, WINDOWS_1252};

use super::profile::Profile;
use super::words::Words;
use crate::document::Reason;

/// One damaged word in this many condemns a paragraph; a single slip in a long one does not.
const WORDS_PER_DAMAGE: usize = 50;
/// Shorter enumerations are ordinary sentences.
const LIST_WORDS: usize = 16;

/// What the first byte of a Latin letter in UTF-8 looks like in Windows-1250 or -1252.
const UTF8_LEADS: &str = "ÃÄÅĂĹÂ";
/// The same for the bytes that follow it.
static UTF8_TAILS: LazyLock<String> = LazyLock::new(|| {
    let tails: Vec<u8> = (0x80..0xc0).collect();
    [WINDOWS_1250, WINDOWS_1252].map(|page| page.decode(&tails).0).concat() + "\u{fffd}"
});
/// What Central European letters look like in a Western code page, or in each other's.
const STRAY_SIGNS: &str = "±³¶¼¿¹¦¯¬£¥¡";

/// Most short paragraphs can have none, and need not be cut again.
pub fn may_have_flaw(text: &str, tokens: usize, profile: &Profile) -> bool {
    tokens >= LIST_WORDS || damaged_places(text, profile) > 0
}

pub fn flaw(text: &str, words: &Words, profile: &Profile, keep_lists: bool) -> Option<Reason> {
    let damage = damaged_places(text, profile);
    if damage > 0 && damage * WORDS_PER_DAMAGE >= words.tokens().len() {
        Some(Reason::Garbled)
    } else {
        (!keep_lists && is_keyword_list(text, words, profile)).then_some(Reason::KeywordList)
    }
}

/// The first two bytes of all that can be damage. Nearly every paragraph has none of them.
fn suspect_pairs(profile: &Profile) -> Box<[bool; 1 << 16]> {
    let mut suspects = Box::new([false; 1 << 16]);
    let signs = [UTF8_LEADS, STRAY_SIGNS, profile.garbled_letters, "â\u{fffd}"].concat();
    let starts = signs.char_indices().map(|(at, _)| [signs.as_bytes()[at], signs.as_bytes()[at + 1]]);
    for pair in starts.chain((b'a'..=0xff).map(|letter| [b'?', letter])) {
        suspects[usize::from(u16::from_le_bytes(pair))] = true;
    }
    suspects
}

fn damaged_places(text: &str, profile: &Profile) -> usize {
    let (bytes, suspects) = (text.as_bytes(), profile.suspect_pairs.get_or_init(|| suspect_pairs(profile)));
    if !bytes.array_windows().fold(false, |any, &pair| any | suspects[usize::from(u16::from_le_bytes(pair))]) {
        return 0;
    }
    let (mut places, mut lost_letters) = (0, 0);
    let is_not_western = LazyCell::new(|| text.contains(['ę', 'ć', 'ń', 'ł', 'ż']));
    for at in (0..bytes.len()).filter(|&at| bytes[at] >= 0xc0 || bytes[at] == b'?') {
        let mut rest = text[at..].chars();
        let (c, next) = (rest.next().unwrap_or(' '), rest.next().unwrap_or(' '));
        if c.is_lowercase() && c != 'â' && profile.alphabet.contains(c) {
            continue;
        }
        let before = text[..at].chars().next_back().unwrap_or(' ');
        let is_damaged = match c {
            '?' => {
                lost_letters += usize::from(before.is_lowercase() && next.is_lowercase());
                false
            }
            char::REPLACEMENT_CHARACTER => before.is_alphabetic() || next.is_alphabetic(),
            'â' => next == '€',
            // Capitals may truly meet so (Slovak `PÄŤ`, Swedish `PÅ”`), but not amid small letters.
            _ if UTF8_LEADS.contains(c) && UTF8_TAILS.contains(next) => {
                let after = rest.next().unwrap_or(' ');
                before.is_lowercase() || after.is_lowercase() || (after != c && UTF8_LEADS.contains(after))
            }
            // Spanish opens sentences with two of these signs, and a footnote mark ends a word.
            _ if STRAY_SIGNS.contains(c) => {
                let may_open = matches!(c, '¿' | '¡' | '£' | '¥' | '¬' | '¹' | '³') && !before.is_alphabetic();
                let may_close = matches!(c, '¹' | '³');
                (next.is_lowercase() && !may_open) || (before.is_lowercase() && !may_close)
            }
            // Beside letters that a Western code page cannot leave, these belong to a foreign word.
            'ê' | 'æ' | 'ñ' if *is_not_western => false,
            _ => profile.garbled_letters.contains(c) && !is_in_name(text, at),
        };
        places += usize::from(is_damaged);
    }
    // People forget the space after a question mark, but not all the time.
    places + if lost_letters >= 3 && 4 * lost_letters * WORDS_PER_DAMAGE > text.len() { lost_letters } else { 0 }
}

/// Foreign names bring their own letters: `Miloš`, `Muñoz`.
fn is_in_name(text: &str, at: usize) -> bool {
    let mut word = text[..at].chars().rev().take(40).take_while(|c| c.is_alphabetic());
    word.any(char::is_uppercase)
}

/// Running text has stop words and varied words. Gopher's quality filter (Rae et al. 2021) rests
/// on the same two facts; our bounds are looser, because a paragraph is shorter than a document.
fn is_keyword_list(text: &str, words: &Words, profile: &Profile) -> bool {
    if words.tokens().len() < LIST_WORDS {
        return false;
    }
    let count = words.tokens().iter().filter(|token| token.is_word).count();
    let enough = count / 12 + 1;
    let stop_words = words.words().filter(|word| profile.is_stop_word(word)).take(enough).count();
    if count < LIST_WORDS || stop_words == enough {
        return false;
    }
    let mut distinct: Vec<&str> = words.words().take(200).collect();
    let sampled = distinct.len();
    distinct.sort_unstable();
    distinct.dedup();
    let separators = text.matches([',', '|', '#', '·', '•']).count();
    let sentences = text.matches(['.', '!', '?']).count();
    let is_repetitive = 5 * distinct.len() <= 3 * sampled && 20 * sentences <= count;
    let is_bare_list =
        profile.needs_stop_words && 25 * stop_words <= count && sentences == 0 && 4 * separators >= count;
    is_repetitive || is_bare_list
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Lang;
    use crate::text::clean;

    fn flaw_of(lang: &str, text: &str) -> Option<Reason> {
        let (text, profile) = (clean(text), Profile::of(Lang::parse(lang)));
        flaw(&text, &Words::of(&text, profile), profile, false)
    }

    #[test]
    fn a_french_phrase_does_not_garble_a_polish_sentence() {
        assert_eq!(flaw_of("pl", "Rozmawiali długo, tête à tête, przy kawie."), None);
    }

    #[test]
    fn every_common_mix_up_of_encodings_is_garbled() {
        use encoding_rs::{ISO_8859_2, UTF_8};
        let sentence = "Ona się śmieje, bo żółć wylała się na śląską łąkę.";
        let pages = [UTF_8, WINDOWS_1250, ISO_8859_2];
        for written in pages {
            for read in pages.into_iter().chain([WINDOWS_1252]).filter(|&read| read != written) {
                let text = read.decode(&written.encode(sentence).0).0.into_owned();
                assert_eq!(flaw_of("pl", &text), Some(Reason::Garbled), "{text}");
            }
        }
        for text in ["Ona siê ¶mieje", "ĹĽĂłĹ‚Ä‡", "Å¼e", "Mo?e by?o ?le, ale ju? posz?o"] {
            assert_eq!(flaw_of("", text), Some(Reason::Garbled), "{text}");
        }
    }

    #[test]
    fn foreign_letters_and_signs_in_their_place_are_not() {
        for (lang, text) in [
            ("pl", "Miloš Forman i Muñoz kupili 5 m³ drewna¹ za £20 ± 2."),
            ("es", "Hola, ¿qué tal? ¡mañana!"),
            ("fr", "La fête du cœur"),
            ("sk", "PÄŤ ROKOV"),
            ("pt", "NÃO, SÃO"),
            ("pl", "Co?nie wiem"),
        ] {
            assert_eq!(flaw_of(lang, text), None, "{text}");
        }
    }

    #[test]
    fn stuffed_keywords_are_a_list_and_an_enumeration_is_not() {
        let stuffed = "tanie kredyty szybkie kredyty chwilówki online kredyty gotówkowe ".repeat(3);
        let tags = "buty, torebki, sukienki letnie, kurtki, płaszcze, spodnie, moda damska, promocje, \
            wyprzedaż, biżuteria, zegarki, okulary, paski, czapki, szaliki";
        assert_eq!(flaw_of("pl", &stuffed), Some(Reason::KeywordList));
        assert_eq!(flaw_of("pl", tags), Some(Reason::KeywordList));
        assert_eq!(flaw_of("pl", &format!("Na targu były {tags}.")), None);
    }
}
