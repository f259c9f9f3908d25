//! Positional postings and running text, derived from the corpus.
//!
//! Every token of every stored paragraph is a [`Term`] that begins with the language in which it
//! counts. So the dictionary of a language is one range of terms, and search, which also reads those
//! that do not count, finds a page by text that is counted elsewhere.
//!
//! The [`Indexer`] turns stored documents into segments, which never change, and lists them in a
//! manifest. A [`Snapshot`] reads those of one manifest.

mod cache;
mod draft;
mod indexer;
mod manifest;
mod packing;
mod postings;
mod running;
mod sealed;
mod segment;
mod snapshot;
mod terms;
mod tokens;
mod varint;
mod watch;

pub use cache::{Arrays, Cache};
pub use indexer::{Indexer, SEGMENT_WORDS};
pub use postings::Handle;
pub use running::{BREAK, Census, Run, Running, Uses};
pub use snapshot::{Segments, Snapshot};
pub use terms::Term;
pub use tokens::term_of;
pub use watch::Watch;

/// The parts of a document that hold tokens. Only in the text does any count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    Text,
    Title,
    Headings,
    Address,
}

impl Zone {
    pub const ALL: [Self; 4] = [Self::Text, Self::Title, Self::Headings, Self::Address];

    /// What stands before its terms in a segment.
    fn sign(self) -> char {
        char::from(b'0' + self as u8)
    }
}
