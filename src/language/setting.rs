//! How a token stands in its paragraph: what parts it from the one before, and its capitals.

use super::letters::{CharClass, classify, is_sentence_mark};
use super::words::Words;

/// What stands between a token and the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GapKind {
    Space,
    Punctuation,
    /// The paragraph's start, or a mark that may end a sentence.
    Sentence,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CaseShape {
    Lower,
    Capitalised,
    /// Two letters or more, all capitals.
    Upper,
    /// Any other mix of cases, as in `iPhone` or `PiS`.
    Mixed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TokenSetting {
    pub joint: GapKind,
    pub shape: CaseShape,
    /// Whether the token's capitals say anything about the word. They do not at the start of a sentence or a quotation,
    /// or in a run of words in capitals.
    pub tells_case: bool,
    pub has_dot: bool,
}

/// A paragraph's tokens, with the setting of each.
#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub text: &'a str,
    pub words: &'a Words,
    pub settings: &'a [TokenSetting],
}

/// Replaces `settings` with one for each token that was cut from `text`.
pub fn find_settings(text: &str, words: &Words, settings: &mut Vec<TokenSetting>) {
    settings.clear();
    let mut end = 0;
    for token in words.tokens() {
        let span = token.span();
        let (joint, tells_case) = match &text.as_bytes()[end..span.start] {
            _ if settings.is_empty() => (GapKind::Sentence, false),
            b" " | b"" => (GapKind::Space, true),
            b", " => (GapKind::Punctuation, true),
            b". " => (GapKind::Sentence, false),
            _ => across(&text[end..span.start]),
        };
        end = span.end;
        let shape = if token.is_small || text[span.clone()] == *words.form(token) {
            CaseShape::Lower
        } else {
            shape(&text[span])
        };
        settings.push(TokenSetting { joint, shape, tells_case, has_dot: text.as_bytes().get(end) == Some(&b'.') });
    }
    if settings.iter().any(|setting| setting.shape == CaseShape::Upper) {
        mark_shouting(words, settings);
    }
}

/// Classifies the text between two tokens, and says whether the capitals of the token after it are informative.
fn across(gap: &str) -> (GapKind, bool) {
    match gap.contains(is_sentence_mark) {
        true => (GapKind::Sentence, false),
        false => (GapKind::Punctuation, gap.ends_with([' ', '(', '/']) && !gap.contains([':', '-', '–', '—', '•'])),
    }
}

fn shape(written: &str) -> CaseShape {
    if let [b'A'..=b'Z', rest @ ..] = written.as_bytes()
        && rest.iter().all(u8::is_ascii_lowercase)
    {
        return CaseShape::Capitalised;
    }
    let mut letters = written.chars().filter(|&c| classify(c).0 == CharClass::Letter).map(char::is_uppercase);
    let first = letters.next().unwrap_or(false);
    let (rest, capitals) = letters.fold((0, 0), |sum, is_capital| (sum.0 + 1, sum.1 + usize::from(is_capital)));
    match (first, capitals) {
        (false, 0) => CaseShape::Lower,
        (true, 0) => CaseShape::Capitalised,
        (true, _) if capitals == rest => CaseShape::Upper,
        _ => CaseShape::Mixed,
    }
}

/// Marks runs of two or more words in capitals, with the one-letter words among them, as saying nothing about their
/// usual case.
fn mark_shouting(words: &Words, settings: &mut [TokenSetting]) {
    let is_loud = |setting: &TokenSetting, form: &str| match setting.shape {
        CaseShape::Upper => true,
        shape => shape == CaseShape::Capitalised && form.chars().nth(1).is_none(),
    };
    let mut start = 0;
    for at in 0..=settings.len() {
        let continues = words.tokens().get(at).is_some_and(|token| is_loud(&settings[at], words.form(token)));
        if !continues || settings[at].joint != GapKind::Space {
            if settings[start..at].iter().filter(|setting| setting.shape == CaseShape::Upper).count() > 1 {
                settings[start..at].iter_mut().for_each(|setting| setting.tells_case = false);
            }
            start = at + usize::from(!continues);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Profile;

    fn telling(text: &str) -> String {
        let (words, mut settings) = (Words::of(text, Profile::of(None)), Vec::new());
        find_settings(text, &words, &mut settings);
        let told = words.tokens().iter().zip(settings).filter(|(_, setting)| setting.tells_case);
        told.map(|(token, _)| &text[token.span()]).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn capitals_tell_nothing_where_any_word_would_have_them() {
        assert_eq!(telling("Rzekł Jan: Idź, Anno. – Nie – Nie lubię „Lalki” (Prusa)"), "Jan Anno lubię Prusa");
        assert_eq!(telling("To JEST W KOŃCU pociąg PKP, PKS i TVP"), "pociąg PKP PKS i TVP");
    }

    #[test]
    fn shapes() {
        let shapes = ["kot", "Kot", "W", "PKP", "PiS", "SMS-em", "harry’ego"].map(shape);
        use CaseShape::*;
        assert_eq!(shapes, [Lower, Capitalised, Capitalised, Upper, Mixed, Mixed, Lower]);
    }
}
