//! The occurrences of a word or phrase, as lines in context.
//!
//! A query becomes a pattern, whose hits come from the index in corpus order. Only the hits that are shown have their text
//! read from the database, so the first twenty lines cost twenty lines.

mod lines;
mod neighbours;
mod page;
mod passage;
mod query;

use serde::Serialize;

pub use lines::LocatedLine;
pub use neighbours::Neighbours;
pub use page::{Group, Narrowing, Page, lines, page};
pub use passage::{Passage, Passages};
pub use query::{Lookup, MAX_QUERY_WORDS, analyse};

/// Which concordance lines to give.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct KwicOptions {
    /// The language to look in. By default it is the corpus's largest.
    pub lang: Option<String>,
    /// The most lines to give; by default, all.
    pub limit: Option<usize>,
    /// Take each word of the query as a lemma, and find all its forms.
    pub by_lemma: bool,
    /// Look in these sources alone.
    pub sources: Vec<String>,
    /// Choose so many lines at random, the same each time.
    pub sample: Option<usize>,
    /// Order the lines by the words on this side, the nearest first. By default, they are in corpus order.
    pub sort: Option<Side>,
    /// Only the occurrences whose words all have one of these parts of speech, such as `noun`.
    pub pos: Vec<String>,
    /// Only those that stand in this [cell](crate::ParadigmCell::cell) of their paradigm, such as `gen:sg`.
    pub cell: Option<String>,
}

/// One side of a concordance line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Side {
    /// Before the match.
    Left,
    /// After it.
    Right,
}

/// One occurrence, with its context inside its paragraph.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct KwicLine {
    /// The text before it.
    pub left: String,
    /// The word or phrase as it is written there.
    #[serde(rename = "match")]
    pub matched: String,
    /// The text after it.
    pub right: String,
    /// The document's address.
    pub url: String,
}
