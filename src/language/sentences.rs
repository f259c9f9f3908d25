//! Where one sentence ends and the next begins, inside a paragraph.
//!
//! A sentence ends at a full stop, a question mark or the like of any script, unless a small letter follows, or the dot belongs
//! to an abbreviation, an initial, an ordinal or the number of a list's item. A sentence that ends in an initial is
//! therefore joined to the next.

use super::letters::{is_sentence_mark, is_small_letter};
use super::profile::{Abbreviation, DottedOrdinals};
use super::{Profile, Words};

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
    /// Whether it follows an abbreviation that may also end a sentence.
    pub follows_unsorted: bool,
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
        let is_stop = |c: char| is_sentence_mark(c) || profile.sentence_marks.contains(c);
        let Some((stop, mark)) = gap.rmatch_indices(is_stop).next() else { continue };
        // A stop with a comma after it, or inside brackets, interrupts the sentence and does not end it.
        let is_inner = gap[stop + mark.len()..].contains([',', ';', ':', '،']) || gap[..stop].contains(['(', '[']);
        if is_inner || text[next..].starts_with(is_small_letter) {
            continue;
        }
        let space = gap[stop..].find(' ');
        if stop == 0 && mark == "." {
            let opens_sentence = starts.last().map_or(0, |last| last.token) == token - 1;
            let dot = Dot { text, words, profile, token, opens_sentence, has_space: space.is_some() };
            if dot.is_inner(around_dot(token)) {
                continue;
            }
        }
        starts.push(SentenceStart { token, byte: space.map_or(next, |space| gap_start + stop + space + 1) });
    }
}

/// A dot right after a token, with no small letter after it.
struct Dot<'a> {
    text: &'a str,
    words: &'a Words,
    profile: &'a Profile,
    /// The index of the token after it.
    token: usize,
    /// Whether the token before it is the first of its sentence.
    opens_sentence: bool,
    has_space: bool,
}

impl Dot<'_> {
    fn is_inner(&self, AroundDot { follows_abbreviation, follows_unsorted, precedes_name }: AroundDot) -> bool {
        let [before, after] = [self.token - 1, self.token].map(|index| &self.words.tokens()[index]);
        let (form, written) = (self.words.form(before), &self.text[before.span()]);
        // A function word has a capital only at the start of a sentence.
        let precedes_stop_word = || self.profile.is_stop_word(self.words.form(after));
        let listed = self.profile.abbreviation(form).or(follows_abbreviation.then_some(Abbreviation::Leading));
        let is_dotted = before.is_word && form.contains('.');
        match listed.or((is_dotted || follows_unsorted).then_some(Abbreviation::Unsorted)) {
            Some(Abbreviation::Leading) => true,
            Some(_) if !after.is_word => true,
            Some(Abbreviation::Closing) => precedes_name,
            Some(Abbreviation::Unsorted) if is_initial(written) => true,
            Some(Abbreviation::Unsorted) => !precedes_stop_word(),
            None => {
                is_initial(written)
                    || (!before.is_word && (self.opens_sentence || !after.is_word))
                    || (!self.has_space && form.len() < 3)
                    || (self.may_be_ordinal(written) && !precedes_stop_word())
            }
        }
    }

    /// A number of four digits is rather a year.
    fn may_be_ordinal(&self, written: &str) -> bool {
        let is_number = (written.len() < 4 && written.bytes().all(|byte| byte.is_ascii_digit()))
            || written.bytes().all(|byte| b"IVX".contains(&byte));
        let follows_stop_word = || {
            let before = self.token.checked_sub(2).map(|index| self.words.form(&self.words.tokens()[index]));
            before.is_some_and(|form| self.profile.is_stop_word(form))
        };
        match self.profile.dotted_ordinals {
            DottedOrdinals::Never => false,
            DottedOrdinals::Sometimes => is_number && follows_stop_word(),
            DottedOrdinals::Usually => is_number,
        }
    }
}

fn is_initial(written: &str) -> bool {
    written.starts_with(char::is_uppercase) && written.chars().nth(1).is_none()
}

#[cfg(test)]
mod tests {
    use crate::base::document::Lang;
    use crate::language::Analyser;

    /// Checks a text in which `|` marks the start of each sentence but the first.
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
        assert_parted("en", "He joined the U.S. Army in the U.S. |Then he left.");
        assert_parted("es", "El Sr. García vive en la Avda. Sol, junto al mar. |Ella no. |Ana sí.");
        assert_parted("ru", "Проф. Пчёлкина живёт на ул. Садовой. |Там её муж. |Пётр спит.");
    }

    #[test]
    fn an_ordinal_ends_nothing() {
        assert_parted("de", "Am 3. Mai kostete es 5 Mio. Euro. |Er wurde 30. |Das war 1990. |Peter kam.");
        assert_parted("pl", "Służył w 3. Pułku Ułanów. |Piszą o tym na stronie 5. |Autor milczy.");
        assert_parted("tr", "Bu II. Dünya Savaşı idi.");
        assert_parted("en", "He was 30. |Peter was not.");
    }

    #[test]
    fn each_script_has_its_own_marks() {
        assert_parted("hi", "वह घर गया। |वह सोया॥ |फिर उठा।");
        assert_parted("ur", "وہ گھر گیا۔ |کیا وہ سویا؟ |ہاں");
        assert_parted("el", "Τι κάνεις; |Καλά.");
        assert_parted("am", "ሰላም ነው። |ደህና ነኝ።");
        assert_parted("ka", "ის წავიდა. |მე დავრჩი.");
    }
}
