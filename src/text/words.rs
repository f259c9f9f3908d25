//! The tokeniser.

use std::ops::Range;

use super::addresses::{self, Found};
use super::letters::{Class, classify, mark_small_letters};
use super::profile::Profile;
use crate::document::{AnnotatedToken, Paragraph};

/// A longer run of letters is no word in any language.
const MAX_LETTERS: usize = 64;
/// Abbreviations that are one word, though they have a dot inside. Like any other, they leave out their last dot.
const DOTTED: [&str; 10] = ["m.in", "m.st", "p.n.e", "n.e", "o.o", "p.o", "e.g", "i.e", "z.b", "d.h"];
/// After the last form, so that sixteen bytes can be read at any.
const PADDING: &str = "                ";

/// A word, or something that takes a word's place and is not counted: a number, an address.
#[derive(Debug, Clone, Copy)]
pub struct Token {
    start: u32,
    end: u32,
    form_start: u32,
    form_end: u32,
    pub is_word: bool,
    /// If so, it is written as its form.
    pub is_small: bool,
}

impl Token {
    #[inline]
    fn new(span: Range<usize>, form: Range<usize>, is_word: bool, is_small: bool) -> Self {
        let [start, end, form_start, form_end] = [span.start, span.end, form.start, form.end].map(|at| at as u32);
        Self { start, end, form_start, form_end, is_word, is_small }
    }

    /// The token's range of bytes in the text that was cut.
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The tokens of one paragraph. Reusing the value saves all allocation.
#[derive(Debug, Default)]
pub struct Words {
    tokens: Vec<Token>,
    forms: String,
    /// Which bytes of the text are small letters.
    small: Vec<u8>,
}

impl Words {
    /// Cuts [cleaned](super::clean) text.
    pub fn of(text: &str, profile: &Profile) -> Self {
        let mut words = Self::default();
        words.cut(text, profile);
        words
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// A token in lower case, with plain hyphens and apostrophes.
    #[inline]
    pub fn form(&self, token: &Token) -> &str {
        &self.forms[token.form_start as usize..token.form_end as usize]
    }

    /// The bytes of a short form, and then zeros, which no form has.
    #[inline]
    pub(super) fn packed(&self, token: &Token) -> Option<u128> {
        let spare = 16_u32.checked_sub(token.form_end - token.form_start)?;
        let bytes = self.forms.as_bytes()[token.form_start as usize..].first_chunk()?;
        Some(u128::from_le_bytes(*bytes) & u128::MAX >> (8 * spare))
    }

    /// The forms of the tokens that are words.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter(|token| token.is_word).map(|token| self.form(token))
    }

    /// The form, if the text is one word and no other token.
    pub fn only_word(&self) -> Option<&str> {
        self.words().next().filter(|_| self.tokens.len() == 1)
    }

    /// The forms of all tokens, each followed by a space.
    pub fn joined(&self) -> &str {
        &self.forms[..self.forms.len().saturating_sub(PADDING.len())]
    }

    /// Replaces the tokens with those of `text`.
    pub fn cut(&mut self, text: &str, profile: &Profile) {
        self.tokens.clear();
        self.forms.clear();
        mark_small_letters(text.as_bytes(), &mut self.small);
        let (mut start, mut no_address_before, bytes) = (0, 0, text.as_bytes());
        loop {
            start = self.cut_plain_words(text, start, profile);
            let Some(c) = text[start..].chars().next() else { break };
            let opens = matches!(classify(c).0, Class::Letter | Class::Digit);
            if !opens && c != char::REPLACEMENT_CHARACTER {
                start += c.len_utf8();
                continue;
            }
            let form_start = self.forms.len();
            let (mut end, mut is_word) = self.read_run(text, start, profile);
            if end == start + 1
                && let Some(dotted) = dotted_abbreviation(&text[start..])
            {
                self.forms.truncate(form_start);
                self.forms.push_str(dotted);
                end = start + dotted.len();
            } else if opens && start >= no_address_before && addresses::may_begin(bytes, start, end) {
                match addresses::find(text, start) {
                    Found::Address(address_end) => {
                        (end, is_word) = (address_end.max(end), false);
                        self.forms.truncate(form_start);
                        self.forms.extend(text[start..end].chars().map(|c| classify(c).1));
                    }
                    Found::Nothing(until) => no_address_before = until,
                }
            }
            if self.forms.len() - form_start > MAX_LETTERS
                && let Some((over, _)) = self.forms[form_start..].char_indices().nth(MAX_LETTERS)
            {
                self.forms.truncate(form_start + over);
                is_word = false;
            }
            self.tokens.push(Token::new(start..end, form_start..self.forms.len(), is_word, false));
            self.forms.push(' ');
            start = end;
        }
        self.forms.push_str(PADDING);
    }

    /// Replaces the tokens with those of a paragraph, which are its file's own if it is annotated.
    pub fn cut_paragraph(&mut self, paragraph: &Paragraph) {
        self.cut_as(&paragraph.text, Profile::of(paragraph.lang), &paragraph.annotation);
    }

    /// A given token is a word if it holds words and nothing else that we would call a token. `Mr.` has the form `mr`, as
    /// it would have in plain text.
    pub fn cut_as(&mut self, text: &str, profile: &Profile, annotation: &[AnnotatedToken]) {
        if annotation.is_empty() {
            return self.cut(text, profile);
        }
        self.tokens.clear();
        self.forms.clear();
        let mut parts = Self::default();
        for given in annotation {
            let (written, form_start) = (&text[given.span.clone()], self.forms.len());
            parts.cut(written, profile);
            match parts.tokens() {
                [] => continue,
                [only] => self.forms.push_str(parts.form(only)),
                _ => self.forms.extend(profile.lowered(written).chars().take(MAX_LETTERS)),
            }
            let is_word = parts.tokens.iter().all(|part| part.is_word);
            self.tokens.push(Token::new(given.span.clone(), form_start..self.forms.len(), is_word, false));
            self.forms.push(' ');
        }
        self.forms.push_str(PADDING);
    }

    /// Visits the bytes of every token of the paragraph that was last cut, with its index unless it is a mark. Without an
    /// annotation, each character between two words is a mark, unless it is a space.
    #[inline]
    pub fn each_span(&self, paragraph: &Paragraph, mut visit: impl FnMut(Range<usize>, Option<usize>)) {
        let (text, mut tokens) = (paragraph.text.as_str(), self.tokens.iter().enumerate().peekable());
        if !paragraph.annotation.is_empty() {
            for AnnotatedToken { span, .. } in &paragraph.annotation {
                visit(
                    span.clone(),
                    tokens.next_if(|(_, token)| token.span().start == span.start).map(|(index, _)| index),
                );
            }
            return;
        }
        let mut end = 0;
        loop {
            let next = tokens.next();
            let gap = &text[end..next.map_or(text.len(), |(_, token)| token.span().start)];
            if gap != " " {
                for (at, mark) in gap.char_indices().filter(|&(_, mark)| mark != ' ') {
                    visit(end + at..end + at + mark.len_utf8(), None);
                }
            }
            let Some((index, token)) = next else { return };
            visit(token.span(), Some(index));
            end = token.span().end;
        }
    }

    /// Most of a text is plain words with a space after each, which is nearly their forms. Returns the end of that.
    #[inline]
    fn cut_plain_words(&mut self, text: &str, mut from: usize, profile: &Profile) -> usize {
        let bytes = text.as_bytes();
        from += usize::from(bytes.get(from) == Some(&b' '));
        if addresses::may_begin(bytes, from, bytes.len()) {
            return from;
        }
        let (mut start, first_form) = (from, self.forms.len());
        let is_capital = |&byte: &u8| byte.is_ascii_uppercase() & !(profile.has_dotless_i & (byte == b'I'));
        let (end, next) = loop {
            let has_capital = bytes.get(start).is_some_and(is_capital);
            let end = self.end_of_small(text, start + usize::from(has_capital));
            if end == start
                || !matches!(bytes[end..], [b' ' | b',' | b'!' | b'?' | b';', ..] | [b'.'] | [b'.', b' ', ..])
            {
                break (start.max(from + 1) - 1, start);
            }
            self.tokens.push(Token::new(
                start..end,
                start - from + first_form..end - from + first_form,
                true,
                !has_capital,
            ));
            start = end + 1;
            if bytes[end] != b' ' {
                break (end, start);
            }
        };
        if next > from {
            self.forms.push_str(&text[from..end]);
            self.forms.push(' ');
            self.forms[first_form..].make_ascii_lowercase();
        }
        next
    }

    /// The end of the small letters at `start`, or of their first sixteen bytes.
    #[inline]
    fn end_of_small(&self, text: &str, start: usize) -> usize {
        let marks = self.small[start..].first_chunk().map_or(0, |marks| u128::from_le_bytes(*marks));
        let end = start + marks.trailing_ones() as usize / 8;
        end - usize::from(!text.is_char_boundary(end))
    }

    /// Appends the form that begins at `start`. Returns its end, and whether it is all letters.
    #[inline]
    fn read_run(&mut self, text: &str, start: usize, profile: &Profile) -> (usize, bool) {
        let form_start = self.forms.len();
        let (mut at, mut is_word) = (start, true);
        loop {
            let end = self.end_of_small(text, at);
            if end > at {
                self.forms.push_str(&text[std::mem::replace(&mut at, end)..end]);
            }
            let mut chars = text[at..].chars();
            let Some(c) = chars.next() else { break };
            let (class, mut lower) = classify(c);
            let next_class = || chars.clone().next().map(|next| classify(next).0);
            match class {
                Class::Letter if c == 'I' && profile.has_dotless_i => lower = 'ı',
                Class::Letter if c == 'Σ' && at > start && next_class() != Some(Class::Letter) => lower = 'ς',
                Class::Letter => {}
                Class::Mark => is_word &= c != char::REPLACEMENT_CHARACTER,
                Class::Digit => is_word = false,
                Class::Joiner
                    if matches!(next_class(), Some(Class::Letter | Class::Digit))
                        && !(lower == '\'' && profile.elides(&self.forms[form_start..])) => {}
                Class::Joiner | Class::Other => break,
            }
            self.forms.push(lower);
            at += c.len_utf8();
        }
        (at, is_word)
    }
}

/// The one of [`DOTTED`] with which `text` begins.
fn dotted_abbreviation(text: &str) -> Option<&'static str> {
    let are_initials = |own: &str| !own.contains(char::is_lowercase) && own.split('.').all(|part| part.len() == 1);
    let is_there = |dotted: &&str| {
        let parts = text.split_at_checked(dotted.len());
        parts.is_some_and(|(own, rest)| {
            own.eq_ignore_ascii_case(dotted)
                && !are_initials(own)
                && !rest.trim_start_matches('.').starts_with(char::is_alphanumeric)
        })
    };
    DOTTED.into_iter().filter(|_| text.as_bytes().get(1) == Some(&b'.')).find(is_there)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Lang;
    use crate::text::clean;

    fn words(lang: &str, text: &str) -> String {
        let words = Words::of(&clean(text), Profile::of(Lang::parse(lang)));
        words.words().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn capitals_follow_the_language() {
        assert_eq!(words("tr", "KIRMIZI kırmızı İNCİ inci"), "kırmızı kırmızı inci inci");
        assert_eq!(words("az", "QIZ İŞ"), "qız iş");
        assert_eq!(words("pl", "IGŁA İzmir JABŁKAMI. Jabłkami."), "igła izmir jabłkami jabłkami");
        assert_eq!(words("el", "ΟΔΟΣ οδος"), "οδος οδος");
    }

    #[test]
    fn hyphens_and_apostrophes_stay_between_letters() {
        assert_eq!(words("pl", "Harry'ego Harry’ego 'kot'"), "harry'ego harry'ego kot");
        assert_eq!(words("pl", "e-mail e\u{2011}mail polsko- i tam–tu"), "e-mail e-mail polsko i tam tu");
    }

    #[test]
    fn french_and_italian_elisions_split() {
        assert_eq!(words("fr", "l'arbre et un arbre aujourd’hui"), "l arbre et un arbre aujourd'hui");
        assert_eq!(words("it", "dell'arte"), "dell arte");
    }

    #[test]
    fn a_written_word_is_one_word() {
        assert_eq!(words("pl", "Kupiłabym chleb. Czytaliśmy."), "kupiłabym chleb czytaliśmy");
        assert_eq!(words("hi", "हिन्दी भाषा"), "हिन्दी भाषा");
    }

    #[test]
    fn addresses_and_names_of_files_are_no_words() {
        for address in [
            "https://onet.pl/a?b=c&d=e#f",
            "(www.example.museum)",
            "Onet.pl,",
            "ONET.PL",
            "agh.edu.pl/studia/nabor",
            "bit.ly/abc",
            "jan.kowalski+x@poczta.example.",
            "mailto:jan@example.org",
            "moje_zdjęcie.JPG",
            "katalog/raport.pdf",
            "/usr/share/doc",
            "C:\\Windows\\system",
            "*.txt",
            "@jan_k",
        ] {
            assert_eq!(words("pl", &format!("przed {address} po")), "przed po", "{address}");
        }
    }

    #[test]
    fn a_missing_space_makes_no_address() {
        assert_eq!(
            words("pl", "koniec.Potem dobrze.to m.in. m.st. i/lub tak...pl"),
            "koniec potem dobrze to m.in m.st i lub tak pl"
        );
    }

    #[test]
    fn numbers_and_overlong_runs_are_no_words() {
        let text = format!("w 2020 mp3 20-letni COVID-19 si\u{fffd} {} {}", "a".repeat(65), "ż".repeat(64));
        assert_eq!(words("pl", &text), format!("w {}", "ż".repeat(64)));
    }

    #[test]
    fn any_text_gives_ordered_spans_on_character_borders() {
        let pieces = [
            "a", "Ż", "İ", "I", "Σ", ".", ".pl", "www.", "://", "@", "/", "\\", "-", "'", "ʼ", " ", "7", "²",
            "\u{328}", "\u{ad}", "\u{fffd}", "語", "😀", "l", ":", "_", "\n", "ⅷ", "ż.", "\u{345}",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..20_000 {
            let mut raw: String = (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            raw.push(random.char(..));
            let text = clean(&raw);
            assert_eq!(clean(&text), text);
            let words = Words::of(&text, Profile::of(Lang::parse(["pl", "tr", "fr"][round % 3])));
            let mut end = 0;
            for token in words.tokens() {
                assert!(token.span().start >= end && text.get(token.span()).is_some(), "{text:?}");
                assert!(!words.form(token).is_empty() && !words.form(token).contains(' '), "{text:?}");
                end = token.span().end;
            }
        }
    }
}
