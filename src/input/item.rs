//! What the walk finds, and the part of reading it that any thread can do.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use foldhash::HashSet;

use super::response::Response;
use crate::corpus::ReadSettings;
use crate::document::{Body, Capture, Encoded, Format, Origin, RawDocument, Skip};
use crate::extract::too_large;
use crate::phrase::Phrase;

pub enum Found {
    Item(Item),
    /// Something that the user should know of a file. The text goes on from the file's name.
    Notice {
        file: String,
        text: Phrase,
    },
    /// The walk waits for a server, and would stop if nobody wanted any more.
    Waiting,
    /// A file of many documents has been read to its end, and has those with these [`url_hash`]es.
    EndOfRows {
        file: String,
        rows: HashSet<u64>,
    },
}

/// A document that has been found, and perhaps not yet read.
pub struct Item {
    pub origin: Origin,
    /// For one of many documents, the address of their file.
    pub file: Option<String>,
    /// For one that names its own address, the one that it has by its place in the file.
    pub place: Option<String>,
    pub(super) content: Result<Content, Skip>,
}

pub(super) enum Content {
    File(PathBuf, Format),
    Read(Body),
    Response(Box<Response>),
}

pub fn url_hash(url: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(url.as_bytes())
}

/// Makes a document's body of its bytes. If their signature names another format than the file's name does, it wins.
pub(super) fn body(format: Format, bytes: Vec<u8>, reading: &ReadSettings) -> Result<Body, Skip> {
    let format = Format::by_signature(&bytes).unwrap_or(format);
    if bytes.len() > format.max_bytes() {
        return Err(too_large(format.max_bytes()));
    }
    Ok(Body::File(format, Encoded { bytes, charset: reading.encoding.clone() }))
}

impl Item {
    /// About how much memory it holds.
    pub fn size(&self) -> usize {
        match &self.content {
            Ok(Content::Read(Body::File(_, file) | Body::Capture(Capture { page: file, .. }))) => file.bytes.len(),
            Ok(Content::Read(Body::Row { text, .. } | Body::Wikitext { text, .. })) => text.len(),
            Ok(Content::Read(Body::Parsed(document))) => document
                .paragraphs
                .iter()
                .map(|paragraph| paragraph.text.len() + size_of_val(&paragraph.annotation[..]))
                .sum(),
            Ok(Content::Response(response)) => response.body.len(),
            Ok(Content::File(..)) | Err(_) => 0,
        }
    }

    pub fn load(self, reading: &ReadSettings) -> Result<RawDocument, Skip> {
        let body = match self.content? {
            Content::Read(body) => body,
            Content::Response(response) => response.decoded(reading.encoding.as_deref())?,
            Content::File(path, format) => {
                let (file, limit) = (File::open(path)?, format.max_bytes());
                let size = usize::try_from(file.metadata()?.len()).ok().filter(|&size| size <= limit);
                let mut bytes = Vec::with_capacity(size.ok_or_else(|| too_large(limit))? + 1);
                file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
                body(format, bytes, reading)?
            }
        };
        Ok(RawDocument { origin: self.origin, body })
    }
}
