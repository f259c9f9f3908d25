//! Our analyser as Tantivy's tokeniser, so that it runs on Tantivy's threads and no token is allocated.

use std::str::SplitTerminator;

use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

use super::terms::{Marks, Term};
use crate::document::Lang;
use crate::text::setting::{Joint, Shape};
use crate::text::{Analyser, Lexicons};

/// Appends a paragraph to a field's text, as `+language:text` if it counts and `-language:text` if not.
pub fn push_line(lines: &mut String, text: &str, lang: Option<Lang>, counts: bool) {
    lines.extend([if counts { "+" } else { "-" }, lang.as_ref().map_or("", Lang::as_str), ":", text, "\n"]);
}

/// The words of an address that tell of its document: not its scheme, its top domain, its extension or a
/// local file's folders, and nothing for a row of a file.
pub fn address_words(address: &str) -> String {
    let Some(url) = url::Url::parse(address).ok().filter(|url| url.fragment().is_none() && url.has_authority()) else {
        return String::new();
    };
    let host =
        url.domain().and_then(|host| host.rsplit_once('.')).map_or("", |(name, _)| name.trim_start_matches("www."));
    let (folders, name) = url.path().rsplit_once('/').unwrap_or_default();
    let (folders, name) =
        (if url.has_host() { folders } else { "" }, name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    let written = format!("{host} {folders} {name}");
    crate::text::clean(&percent_encoding::percent_decode_str(&written).decode_utf8_lossy())
        .replace(|c: char| !c.is_alphanumeric(), " ")
}

/// The term and the marks of one token of the analysed `text`.
pub fn term_of<'a>(analyser: &'a Analyser, text: &'a str, at: usize, counted_as: &'a str) -> (Term<'a>, Marks) {
    let (token, setting) = (&analyser.words.tokens()[at], analyser.settings[at]);
    let counted_as = if token.is_word { counted_as } else { "" };
    let is_unusual =
        !counted_as.is_empty() && setting.tells_case && matches!(setting.shape, Shape::Upper | Shape::Mixed);
    let spelling = if is_unusual { &text[token.span()] } else { "" };
    let mark = |mark, is_so| if is_so { mark } else { 0 };
    let marks = mark(Marks::FOLLOWS_BREAK, setting.joint != Joint::Space)
        | mark(Marks::TELLS_CASE, setting.tells_case)
        | mark(Marks::HAS_CAPITAL, setting.tells_case && setting.shape != Shape::Lower);
    (Term { counted_as, head: analyser.head(at), form: analyser.words.form(token), spelling }, Marks(marks))
}

pub struct Paragraphs(Analyser);

impl Paragraphs {
    pub fn new(lexicons: Lexicons) -> Self {
        Self(Analyser::new(lexicons))
    }
}

impl Clone for Paragraphs {
    fn clone(&self) -> Self {
        Self::new(self.0.lexicons().clone())
    }
}

pub struct Stream<'a> {
    lines: SplitTerminator<'a, char>,
    text: &'a str,
    /// The language under which the current line's words count; empty if they do not.
    counted_as: &'a str,
    analyser: &'a mut Analyser,
    /// The current line's tokens that are still to come.
    rest: std::ops::Range<usize>,
    first_position: usize,
    next_line_position: usize,
    token: Token,
}

impl Tokenizer for Paragraphs {
    type TokenStream<'a> = Stream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Stream<'a> {
        Stream {
            lines: text.split_terminator('\n'),
            text: "",
            counted_as: "",
            analyser: &mut self.0,
            rest: 0..0,
            first_position: 0,
            next_line_position: 0,
            token: Token::default(),
        }
    }
}

impl TokenStream for Stream<'_> {
    fn advance(&mut self) -> bool {
        while self.rest.is_empty() {
            let Some((label, text)) = self.lines.next().and_then(|line| line.split_once(':')) else { return false };
            (self.text, self.counted_as) = (text, label.strip_prefix('+').unwrap_or_default());
            self.analyser.analyse(text, Lang::from_stored(&label[1..]));
            (self.rest, self.first_position) = (0..self.analyser.settings.len(), self.next_line_position);
            self.next_line_position += self.rest.end + 1;
        }
        let (term, marks) = term_of(self.analyser, self.text, self.rest.start, self.counted_as);
        self.token.text.clear();
        term.write(&mut self.token.text);
        self.token.position = marks.with((self.first_position + self.rest.start) as u32) as usize;
        self.rest.start += 1;
        true
    }

    fn token(&self) -> &Token {
        &self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.token
    }
}
