//! What the network reads: a sentence's words, its numbers, and the runs of punctuation between them.

use std::ops::Range;

use compact_str::CompactString;

use crate::language::sentences::SentenceStart;
use crate::language::setting::{CaseShape, TokenSetting, Tokens};

/// Text with no stops is read in pieces of this many tokens.
const MAX_SENTENCE: usize = 500;
/// The rest of a longer run of marks or of a longer number tells nothing more.
const MAX_MARKS: usize = 3;
const MAX_PATTERN: usize = 8;

/// A word's capitals, with whether they tell anything where it stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Capitals {
    None,
    Initial,
    /// An initial capital where any word would have one.
    Opening,
    Several,
    /// A word of a run in capitals.
    Shouted,
}

impl Capitals {
    pub const COUNT: usize = 5;

    #[inline]
    pub fn of(setting: &TokenSetting) -> Self {
        match (setting.shape, setting.tells_case) {
            (CaseShape::Lower, _) => Self::None,
            (CaseShape::Capitalised, true) => Self::Initial,
            (CaseShape::Capitalised, false) => Self::Opening,
            (CaseShape::Upper, false) => Self::Shouted,
            (CaseShape::Upper | CaseShape::Mixed, _) => Self::Several,
        }
    }
}

pub enum Item {
    /// The index of a word among the paragraph's tokens.
    Word(usize),
    /// The index of a token that is no word, and its pattern.
    Number(usize, CompactString),
    Marks(CompactString),
}

/// A sentence's tokens, by their indexes, and its bytes.
pub struct Sentence {
    pub tokens: Range<usize>,
    bytes: Range<usize>,
}

/// The sentences of a paragraph, of which none is empty.
pub fn sentences<'a>(tokens: Tokens<'a>, starts: &'a [SentenceStart]) -> impl Iterator<Item = Sentence> + 'a {
    let all = tokens.words.tokens();
    let last = SentenceStart { token: all.len(), byte: tokens.text.len() };
    let mut ends = starts.iter().copied().chain([last]).peekable();
    let mut start = SentenceStart { token: 0, byte: 0 };
    let next = move || {
        let limit = start.token + MAX_SENTENCE;
        ends.peek()?;
        let end = ends
            .next_if(|end| end.token <= limit)
            .unwrap_or_else(|| SentenceStart { token: limit, byte: all[limit].span().start });
        let start = std::mem::replace(&mut start, end);
        Some(Sentence { tokens: start.token..end.token, bytes: start.byte..end.byte })
    };
    std::iter::from_fn(next).filter(|sentence| !sentence.tokens.is_empty())
}

impl Sentence {
    #[inline]
    pub fn each_item(&self, Tokens { text, words, .. }: Tokens<'_>, mut visit: impl FnMut(Item)) {
        let mut end = self.bytes.start;
        for index in self.tokens.clone() {
            let token = &words.tokens()[index];
            marks(text, end..token.span().start).into_iter().for_each(&mut visit);
            visit(if token.is_word { Item::Word(index) } else { Item::Number(index, pattern(words.form(token))) });
            end = token.span().end;
        }
        marks(text, end..self.bytes.end).into_iter().for_each(visit);
    }
}

/// The marks in a gap. Dashes and quotation marks are made uniform, since a treebank and a user's text often differ in them.
#[inline]
fn marks(text: &str, gap: Range<usize>) -> Option<Item> {
    if matches!(text.as_bytes().get(gap.clone())?, [] | [b' ']) {
        return None;
    }
    let mut marks = CompactString::default();
    for mark in text.get(gap)?.chars().filter(|&mark| mark != ' ') {
        let mark = match mark {
            '«' | '»' | '„' | '“' | '”' | '‹' | '›' => '"',
            '’' | '‘' | '‚' | '`' => '\'',
            '–' | '—' | '―' => '-',
            '…' => '.',
            _ => mark,
        };
        if !marks.ends_with(mark) && marks.chars().count() < MAX_MARKS {
            marks.push(mark);
        }
    }
    Some(Item::Marks(marks))
}

/// The end of a number or an address, with each digit as a zero.
fn pattern(form: &str) -> CompactString {
    let skipped = form.chars().count().saturating_sub(MAX_PATTERN);
    form.chars().skip(skipped).map(|c| if c.is_numeric() { '0' } else { c }).collect()
}
