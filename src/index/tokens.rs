//! Our tokeniser as Tantivy's, so that it runs on Tantivy's threads and no token is allocated.

use std::str::SplitTerminator;

use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

use crate::document::Lang;
use crate::text::{Profile, Words};

/// Appends a paragraph to a field's text, as `+language:text` if it counts and `-language:text` if not.
pub fn push_line(lines: &mut String, text: &str, lang: Option<Lang>, counts: bool) {
    lines.extend([if counts { "+" } else { "-" }, lang.as_ref().map_or("", Lang::as_str), ":", text, "\n"]);
}

#[derive(Clone)]
pub struct Paragraphs;

pub struct Stream<'a> {
    lines: SplitTerminator<'a, char>,
    /// The language under which the current line's words count; empty if they do not.
    counted_as: &'a str,
    words: Words,
    next: usize,
    first_position: usize,
    next_line_position: usize,
    token: Token,
}

impl Tokenizer for Paragraphs {
    type TokenStream<'a> = Stream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Stream<'a> {
        Stream {
            lines: text.split_terminator('\n'),
            counted_as: "",
            words: Words::default(),
            next: 0,
            first_position: 0,
            next_line_position: 0,
            token: Token::default(),
        }
    }
}

impl TokenStream for Stream<'_> {
    fn advance(&mut self) -> bool {
        while self.next == self.words.tokens().len() {
            let Some((label, text)) = self.lines.next().and_then(|line| line.split_once(':')) else { return false };
            self.counted_as = label.strip_prefix('+').unwrap_or_default();
            self.words.cut(text, Profile::of(Lang::from_stored(&label[1..])));
            (self.next, self.first_position) = (0, self.next_line_position);
            self.next_line_position += self.words.tokens().len() + 1;
        }
        let token = &self.words.tokens()[self.next];
        self.token.text.clear();
        if token.is_word {
            self.token.text.push_str(self.counted_as);
        }
        self.token.text.push(':');
        self.token.text.push_str(self.words.form(token));
        self.token.position = self.first_position + self.next;
        self.next += 1;
        true
    }

    fn token(&self) -> &Token {
        &self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.token
    }
}
