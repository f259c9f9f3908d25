//! Positional postings, derived from the corpus.
//!
//! One field holds every token of every stored paragraph, as a [`Term`] that begins with the
//! language in which it counts. So the dictionary of a language is one range of terms, and search,
//! which also reads those that do not count, finds a page by text that is counted elsewhere.

mod cache;
mod indexer;
mod layout;
mod postings;
mod snapshot;
mod terms;
mod tokens;
mod watch;

use serde::{Deserialize, Serialize};
use tantivy::schema::{FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Index, IndexMeta, SegmentReader};

pub use cache::{Arrays, Cache};
pub use indexer::Indexer;
pub use layout::Layout;
pub use postings::Handle;
pub use snapshot::Snapshot;
pub use terms::{Marks, Term};
pub use tokens::term_of;
pub use watch::Watch;

use crate::corpus::{DocumentId, Version};
use crate::error::Result;

const ID: Field = Field::from_field_id(0);
const TOKENIZER: &str = "paragraphs";

/// The fields that hold tokens. Only in the text does any count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    Text,
    Title,
    Headings,
    Address,
}

impl Zone {
    pub const ALL: [Self; 4] = [Self::Text, Self::Title, Self::Headings, Self::Address];

    fn field(self) -> Field {
        Field::from_field_id(1 + self as u32)
    }
}

fn schema() -> Schema {
    let indexing = TextFieldIndexing::default().set_tokenizer(TOKENIZER);
    let text = TextOptions::default()
        .set_indexing_options(indexing.set_index_option(IndexRecordOption::WithFreqsAndPositions));
    let mut schema = Schema::builder();
    schema.add_i64_field("id", INDEXED | FAST);
    for name in ["text", "title", "headings", "address"] {
        schema.add_text_field(name, text.clone());
    }
    schema.build()
}

/// What an index commit holds. It is the commit's payload.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Checkpoint {
    epoch: i64,
    change: i64,
    /// No document with a higher id has ever been in the index.
    last_document: DocumentId,
}

impl Checkpoint {
    fn of(meta: &IndexMeta) -> Option<Self> {
        serde_json::from_str(meta.payload.as_deref()?).ok()
    }

    /// Whether the store's changes lead on from here.
    fn fits(&self, store: Version) -> bool {
        self.epoch == store.epoch && (store.purged..=store.change).contains(&self.change)
    }
}

/// Opens the segments directly: Tantivy's own reader needs to write a lock file. An index with other
/// fields has no checkpoint, so it is made again.
fn last_commit(index: &Index) -> Result<(Option<Checkpoint>, Vec<SegmentReader>)> {
    let meta = index.load_metas()?;
    let segments = meta.segments.iter().map(|segment| SegmentReader::open(&index.segment(segment.clone())));
    Ok((Checkpoint::of(&meta).filter(|_| meta.schema == schema()), segments.collect::<tantivy::Result<_>>()?))
}
