//! Words that a wrong encoding has damaged, and paragraphs that it has garbled throughout.
//!
//! Nothing is repaired. A damaged letter is replaced by U+FFFD, and the tokeniser counts no word that has one.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::LazyLock;

use encoding_rs::{WINDOWS_1250, WINDOWS_1252};

use super::Lexicon;
use super::profile::Profile;
use super::words::Words;

const LOST: char = char::REPLACEMENT_CHARACTER;
/// A wrong code page spoils an eighth of Polish words or more. Text is taken to have been read in one if it shows
/// that once in so many bytes, which is about fifty words.
const BYTES_PER_MISREADING: usize = 350;

/// What the first byte of a Latin letter in UTF-8 looks like in Windows-1250 or -1252.
const UTF8_LEADS: &str = "ÃÄÅĂĹÂ";
/// What the later bytes of such a letter look like there.
static UTF8_TAILS: LazyLock<String> = LazyLock::new(|| {
    let tails: Vec<u8> = (0x80..0xc0).collect();
    [WINDOWS_1250, WINDOWS_1252].map(|page| page.decode(&tails).0).concat() + "\u{fffd}"
});
/// What Central European letters look like in a Western code page, or in each other's.
const STRAY_SIGNS: &str = "±³¶¼¿¹¦¯¬£¥¡";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum DamageSign {
    /// A character that stands for a letter that is gone.
    Lost,
    /// A letter that was read in the wrong code page.
    Misread,
    /// A character that is misread only if the text around it is: `był` becomes `by³`, but `m³` is a unit.
    Doubtful,
}

/// The signs of damage in one paragraph, in order, with their bytes.
pub struct Damage(Vec<(Range<usize>, DamageSign)>);

/// What becomes of a damaged paragraph.
#[derive(Debug, PartialEq, Eq)]
pub enum DamageVerdict {
    /// Most of its words with diacritics are spoiled, so counting the rest would skew a dictionary.
    Garbled,
    Marked {
        text: String,
        damaged_words: u64,
    },
}

impl Damage {
    /// Finds the signs of damage in a paragraph. It returns `None` for nearly every one, at the cost of one look at
    /// each byte.
    pub fn find(text: &str, profile: &Profile) -> Option<Self> {
        let (bytes, suspects) = (text.as_bytes(), profile.suspect_pairs.get_or_init(|| suspect_pairs(profile)));
        if !bytes.array_windows().fold(false, |any, &pair| any | suspects[usize::from(u16::from_le_bytes(pair))]) {
            return None;
        }
        let mut signs = lost_as_question_marks(text);
        // Beside letters that a Western code page cannot leave, `ê`, `æ` and `ñ` may belong to a foreign word.
        let is_not_western = LazyCell::new(|| text.contains(['ę', 'ć', 'ń', 'ł', 'ż']));
        let mut end = 0;
        for (at, c) in text.char_indices().filter(|(_, c)| !c.is_ascii()) {
            if at < end || (c.is_lowercase() && c != 'â' && profile.alphabet.contains(c)) {
                continue;
            }
            if let Some((characters, sign)) = sign_at(text, at, profile) {
                end = at + text[at..].chars().take(characters).map(char::len_utf8).sum::<usize>();
                let is_foreign = matches!(c, 'ê' | 'æ' | 'ñ') && *is_not_western && !was_polish(text, at);
                signs.push((at..end, if is_foreign { DamageSign::Doubtful } else { sign }));
            }
        }
        signs.sort_by_key(|(bytes, _)| bytes.start);
        (!signs.is_empty()).then_some(Self(signs))
    }

    pub fn misread_letters(&self) -> usize {
        self.0.iter().filter(|(_, sign)| *sign == DamageSign::Misread).count()
    }

    /// Whether any of the signs is certain, and not only doubtful.
    pub fn is_certain(&self) -> bool {
        self.0.iter().any(|(_, sign)| *sign != DamageSign::Doubtful)
    }

    /// Decides what becomes of the paragraph, or returns `None` if its signs are innocent. `in_misread_document` is
    /// [`is_misread`] of the whole document.
    pub fn judge(&self, text: &str, profile: &Profile, in_misread_document: bool) -> Option<DamageVerdict> {
        let doubts_hold = in_misread_document || is_misread(self.misread_letters(), text.len());
        if !doubts_hold && !self.is_certain() {
            return None;
        }
        let (mut marked, mut copied) = (String::with_capacity(text.len()), 0);
        for (bytes, _) in self.0.iter().filter(|(_, sign)| doubts_hold || *sign != DamageSign::Doubtful) {
            marked.push_str(&text[copied..bytes.start]);
            marked.push(LOST);
            copied = bytes.end;
        }
        marked.push_str(&text[copied..]);

        let (mut damaged, mut sound, mut sound_with_diacritics) = (0, 0, 0);
        for token in Words::of(&marked, profile).tokens() {
            let written = &marked[token.span()];
            damaged += u64::from(written.contains(LOST) && written.contains(char::is_alphabetic));
            sound += u64::from(token.is_word);
            sound_with_diacritics += u64::from(token.is_word && !written.is_ascii());
        }
        let is_mostly_damaged = sound == 0 || (damaged >= 2 && damaged >= sound);
        let has_lost_its_diacritics = damaged >= 3 && damaged > 2 * sound_with_diacritics && 7 * damaged >= sound;
        Some(if is_mostly_damaged || has_lost_its_diacritics {
            DamageVerdict::Garbled
        } else {
            DamageVerdict::Marked { text: marked, damaged_words: damaged }
        })
    }
}

/// Whether a text of so many bytes, with so many misread letters, was read in the wrong code page as a whole.
pub fn is_misread(letters: usize, bytes: usize) -> bool {
    letters >= 2 && letters * BYTES_PER_MISREADING >= bytes
}

/// A table of the pairs of bytes with which any damage can begin.
fn suspect_pairs(profile: &Profile) -> Box<[bool; 1 << 16]> {
    let mut suspects = Box::new([false; 1 << 16]);
    let capitals = profile.garbled_letters.to_uppercase();
    let signs = [UTF8_LEADS, STRAY_SIGNS, profile.garbled_letters, &capitals, "â\u{fffd}"].concat();
    let signs = signs.char_indices().map(|(at, _)| [signs.as_bytes()[at], signs.as_bytes()[at + 1]]);
    let private_use = (0x80..0xc0).map(|byte| [0xee, byte]).chain((0x80..0xa4).map(|byte| [0xef, byte]));
    for pair in signs.chain(private_use).chain((b'a'..=0xff).map(|letter| [b'?', letter])) {
        suspects[usize::from(u16::from_le_bytes(pair))] = true;
    }
    suspects
}

/// What the character at this offset shows, and how many characters the sign takes.
fn sign_at(text: &str, at: usize, profile: &Profile) -> Option<(usize, DamageSign)> {
    let mut rest = text[at..].chars();
    let [c, next, after] = [(); 3].map(|()| rest.next().unwrap_or(' '));
    let before = text[..at].chars().next_back().unwrap_or(' ');
    let touches_letter = before.is_alphabetic() || next.is_alphabetic();
    let misread_if = |is_sure: bool| if is_sure { DamageSign::Misread } else { DamageSign::Doubtful };
    match c {
        LOST => touches_letter.then_some((1, DamageSign::Lost)),
        // Old fonts keep their ligatures among the private characters, and symbol fonts their bullets.
        '\u{e000}'..='\u{f8ff}' => (before.is_alphabetic() && next.is_alphabetic()).then_some((1, DamageSign::Lost)),
        'â' => (next == '€').then_some((if after == ' ' { 2 } else { 3 }, DamageSign::Misread)),
        // Capitals may truly meet so (Slovak `PÄŤ`, Swedish `PÅ”`), but not amid small letters.
        _ if UTF8_LEADS.contains(c) && UTF8_TAILS.contains(next) => {
            let is_sure = before.is_lowercase() || after.is_lowercase() || (after != c && UTF8_LEADS.contains(after));
            Some((2, misread_if(is_sure)))
        }
        // The second byte was a no-break space, which cleaning has made a space.
        _ if UTF8_LEADS.contains(c) => (before.is_lowercase() && next == ' ').then_some((1, DamageSign::Misread)),
        // Spanish opens sentences with two of these signs, and a footnote mark ends a word.
        _ if STRAY_SIGNS.contains(c) => {
            let may_open = matches!(c, '¿' | '¡' | '£' | '¥' | '¬' | '¹' | '³') && !before.is_alphabetic();
            let may_close = matches!(c, '¹' | '³');
            let is_sure = (next.is_lowercase() && !may_open) || (before.is_lowercase() && !may_close);
            touches_letter.then_some((1, misread_if(is_sure)))
        }
        _ if profile.garbled_letters.contains(c) => Some((1, misread_if(!is_in_name(text, at)))),
        _ => c.to_lowercase().all(|small| profile.garbled_letters.contains(small)).then_some((1, DamageSign::Doubtful)),
    }
}

/// Whether the word at this offset is what a Western code page makes of a Polish one: `siê` is, and `tête` is not.
fn was_polish(text: &str, at: usize) -> bool {
    let start = text[..at].trim_end_matches(char::is_alphabetic).len();
    let word = text[start..].split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let meant = word.to_lowercase().replace('ê', "ę").replace('æ', "ć").replace('ñ', "ń");
    Lexicon::Polish(None).facts(&meant, &meant).is_listed
}

/// Whether a character stands in a name. Foreign names bring their own letters: `Miloš`, `Muñoz`.
fn is_in_name(text: &str, at: usize) -> bool {
    let mut word = text[..at].chars().rev().take(40).take_while(|c| c.is_alphabetic());
    word.any(char::is_uppercase)
}

/// Finds the `?` that a program wrote for letters that it could not encode. People forget the space after a question
/// mark, but not all the time.
fn lost_as_question_marks(text: &str) -> Vec<(Range<usize>, DamageSign)> {
    let (mut signs, mut inside_words, mut start) = (Vec::new(), 0, 0);
    for piece in text.split_inclusive(' ') {
        if piece.contains('?') && !piece.contains(['=', '/']) {
            for at in piece.match_indices('?').map(|(at, _)| start + at) {
                let (follows_letter, rest) = (text[..at].ends_with(char::is_alphabetic), &text[at + 1..]);
                let precedes_letter = rest.starts_with(char::is_lowercase);
                let ends_no_sentence =
                    rest.trim_start_matches([' ', '?']).starts_with(|c: char| c.is_lowercase() || ",.".contains(c));
                inside_words += usize::from(follows_letter && precedes_letter);
                if precedes_letter || (follows_letter && ends_no_sentence) {
                    signs.push((at..at + 1, DamageSign::Lost));
                }
            }
        }
        start += piece.len();
    }
    if inside_words >= 3 && inside_words * BYTES_PER_MISREADING / 2 > text.len() { signs } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{ISO_8859_2, UTF_8};

    use super::*;
    use crate::base::document::Lang;
    use crate::language::clean;

    /// The words that count, or `garbled`.
    fn counted(lang: &str, text: &str) -> String {
        let (text, profile) = (clean(text), Profile::of(Lang::parse(lang)));
        let text = match Damage::find(&text, profile).and_then(|damage| damage.judge(&text, profile, false)) {
            Some(DamageVerdict::Garbled) => return "garbled".into(),
            Some(DamageVerdict::Marked { text, .. }) => text,
            None => text,
        };
        Vec::from_iter(Words::of(&text, profile).words()).join(" ")
    }

    #[test]
    fn a_slip_costs_only_its_word() {
        for slip in
            ["ko\u{fffd}cu", "\u{9c}mieszny", "siê", "¶mieszny", "koÅ„cu", "pro\u{f001}l", "sÄ\u{85}", "mo\u{1a}e"]
        {
            assert_eq!(counted("pl", &format!("Usiadł na {slip} gałęzi")), "usiadł na gałęzi", "{slip}");
        }
        assert_eq!(counted("en", "We donâ€™t know the way."), "we know the way");
    }

    #[test]
    fn a_paragraph_in_the_wrong_encoding_gives_no_false_word() {
        let sentence = "Ona się śmieje, bo żółć był wylał na śląską łąkę, że Ściana robią.";
        let pages = [UTF_8, WINDOWS_1250, ISO_8859_2];
        for written in pages {
            for read in pages.into_iter().chain([WINDOWS_1252]).filter(|&read| read != written) {
                let text = read.decode(&written.encode(sentence).0).0.into_owned();
                // These two differ only in `ą`, `ś` and `ź`.
                if [written, read].iter().all(|page| [WINDOWS_1250, ISO_8859_2].contains(page)) {
                    assert_eq!(counted("pl", &text), "ona się bo żółć był wylał na że", "{text}");
                } else {
                    assert_eq!(counted("pl", &text), "garbled", "{text}");
                }
            }
        }
        for text in ["Ona siê ¶mieje", "ĹĽĂłĹ‚Ä‡", "Å¼e", "Mo?e by?o ?le, ale ju? posz?o"] {
            assert_eq!(counted("pl", text), "garbled", "{text}");
        }
    }

    #[test]
    fn foreign_letters_and_signs_in_their_place_are_no_damage() {
        for (lang, text) in [
            ("pl", "Miloš Forman i Muñoz kupili 5 m³ drewna¹ za £20 ± 2."),
            ("pl", "Rozmawiali długo, tête à tête, przy kawie."),
            ("es", "Hola, ¿qué tal? ¡mañana!"),
            ("fr", "La fête du cœur"),
            ("sk", "PÄŤ ROKOV"),
            ("pt", "NÃO, SÃO"),
            ("pl", "Co?nie wiem"),
            ("pl", "Zobacz a.pl/a?b=1, a.pl/a?b=2 i a.pl/a?b=3"),
        ] {
            let profile = Profile::of(Lang::parse(lang));
            assert_eq!(
                Damage::find(text, profile).and_then(|damage| damage.judge(text, profile, false)),
                None,
                "{text}"
            );
        }
    }
}
