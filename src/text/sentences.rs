//! Where one sentence ends and the next begins, inside a paragraph.
//!
//! A sentence ends at `.`, `!`, `?` or `…`, unless a small letter follows, or the dot belongs to an abbreviation, an
//! initial or the number of a list's item. A sentence that ends in an initial is therefore joined to the next.

use super::{Profile, Words};

const STOPS: [char; 7] = ['.', '!', '?', '…', '।', '؟', '։'];

/// The start of a sentence that is not its paragraph's first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SentenceStart {
    /// The index of its first word or number.
    pub token: usize,
    /// The offset of its first character, which may be a dash or a quotation mark before that.
    pub byte: usize,
}

/// What a lexicon knows of the two tokens around a dot.
#[derive(Clone, Copy, Default)]
pub struct AroundDot {
    pub follows_abbreviation: bool,
    pub precedes_name: bool,
}

/// Replaces `starts` with those of a paragraph. `around_dot` is given the index of the token after a dot.
pub fn find_sentences(
    text: &str,
    words: &Words,
    profile: &Profile,
    around_dot: impl Fn(usize) -> AroundDot,
    starts: &mut Vec<SentenceStart>,
) {
    starts.clear();
    for (token, pair) in (1..).zip(words.tokens().windows(2)) {
        let (gap_start, next) = (pair[0].span().end, pair[1].span().start);
        if matches!(text.as_bytes()[gap_start..next], [b' '] | [b',', b' ']) {
            continue;
        }
        let gap = &text[gap_start..next];
        let Some(stop) = gap.rfind(STOPS) else { continue };
        // A stop with a comma after it, or inside brackets, interrupts the sentence and does not end it.
        let is_inner = gap[stop..].contains([',', ';', ':']) || gap[..stop].contains(['(', '[']);
        if is_inner || text[next..].starts_with(char::is_lowercase) {
            continue;
        }
        let (form, space) = (words.form(&pair[0]), gap[stop..].find(' '));
        if stop == 0 && gap.starts_with('.') {
            let AroundDot { follows_abbreviation, precedes_name } = around_dot(token);
            let is_first = starts.last().map_or(0, |last| last.token) == token - 1;
            let is_initial = form.chars().nth(1).is_none() && text[pair[0].span()].starts_with(char::is_uppercase);
            let goes_on = if follows_abbreviation || profile.is_abbreviation(form) {
                !profile.may_close_sentence(form) || precedes_name || !pair[1].is_word
            } else {
                is_initial
                    || (!pair[0].is_word && (is_first || !pair[1].is_word))
                    || (space.is_none() && form.len() < 3)
            };
            if goes_on {
                continue;
            }
        }
        starts.push(SentenceStart { token, byte: space.map_or(next, |space| gap_start + stop + space + 1) });
    }
}

#[cfg(test)]
mod tests {
    use crate::document::Lang;
    use crate::text::Analyser;

    /// `|` stands before each sentence but the first.
    #[track_caller]
    fn assert_parted(lang: &str, marked: &str) {
        let (mut text, mut analyser) = (marked.replace('|', ""), Analyser::default());
        analyser.analyse(&text, Lang::parse(lang));
        analyser.sentence_starts.iter().rev().for_each(|start| text.insert(start.byte, '|'));
        assert_eq!(text, marked);
    }

    #[test]
    fn a_sentence_takes_its_own_dashes_and_quotation_marks() {
        assert_parted("pl", "Przyszedł. |– Co robisz? – spytał. |„Nic!” |Wyszedł… |Koniec.");
    }

    #[test]
    fn the_dot_of_an_abbreviation_an_initial_or_a_number_ends_nothing() {
        assert_parted("pl", "Mieszka przy ul. Długiej, m.in. z prof. J. Nowakiem. |Płaci 2.50 zł.");
        assert_parted("pl", "1. Ustawa weszła w życie w 2020 r. |Nikt jej nie zna.");
        assert_parted("en", "Mr. Brown met Dr. Green. |They left.");
    }
}
