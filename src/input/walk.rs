//! The state of a walk through files, and the calls by which the reader of each kind gives what it finds.

use std::io::Read;
use std::ops::ControlFlow;
use std::rc::Rc;

use foldhash::HashSet;

use super::item::{self, Content, Found, Item, url_hash};
use super::rendered::Rendered;
use super::streams::Gauge;
use crate::corpus::ReadSettings;
use crate::crawl::Filters;
use crate::document::{Format, Lang, Origin, Reason, Skip};
use crate::extract;
use crate::phrase::Phrase;

/// A file, or a member of an archive, that is being read.
#[derive(Clone)]
pub struct Place {
    pub origin: Origin,
    pub name: String,
    /// The archives and compressions around it.
    pub depth: usize,
    /// Whether it is an archive that the user named, which stands for a folder.
    pub names_sources: bool,
}

impl Place {
    pub fn new(url: String, name: &str, source: &str, reading: &ReadSettings) -> Self {
        let source = reading.source.clone().unwrap_or_else(|| crate::text::clean(source));
        Self { origin: Origin { url, source, given_id: None }, name: name.to_owned(), depth: 0, names_sources: false }
    }
}

/// Why reading a file ends early.
pub enum Stop {
    /// Nobody wants any more.
    Asked,
    Fault(Skip),
}

impl<T: Into<Skip>> From<T> for Stop {
    fn from(fault: T) -> Self {
        Self::Fault(fault.into())
    }
}

pub type Step = Result<(), Stop>;

/// A file on disk that may hold many documents.
pub struct Root {
    pub url: String,
    /// The hashes of their addresses.
    pub rows: HashSet<u64>,
    /// If a part cannot be read, the documents that it gave earlier are not given up.
    pub is_whole: bool,
    pub gauge: Rc<Gauge>,
}

/// What the walk has met so far, and who is told.
pub struct Walk<'a> {
    pub reading: &'a ReadSettings,
    pub expected_lang: Option<Lang>,
    pub filters: &'a Filters,
    pub seen: HashSet<u64>,
    pub root: Option<Root>,
    pub rendered: &'a mut Rendered,
    pub visit: &'a mut dyn FnMut(Found) -> ControlFlow<()>,
}

impl Walk<'_> {
    /// A fault becomes a skip of the place, or of its rest if the place itself has given a document.
    pub fn noting_faults(&mut self, place: &Place, read: impl FnOnce(&mut Self) -> Step) -> Step {
        let skip = match read(self) {
            Err(Stop::Fault(skip)) => skip,
            other => return other,
        };
        let mut origin = place.origin.clone();
        if let Some(root) = &mut self.root {
            root.is_whole &= !matches!(skip.reason, Reason::Unreadable | Reason::Damaged);
            if root.rows.contains(&url_hash(&origin.url)) {
                origin.url.push_str("#rest");
            }
        }
        self.give(origin, None, Err(skip))
    }

    /// A row that names a page has that address and the one of its place; `other` is the one that it does not go by.
    pub fn give(&mut self, origin: Origin, other: Option<String>, content: Result<Content, Skip>) -> Step {
        let Some(root) = &mut self.root else { return Ok(()) };
        root.rows.insert(url_hash(&origin.url));
        let urls = || [&origin.url, &root.url].into_iter().chain(&other);
        let passes = |url: &String| {
            self.filters.passes(url) || url.split_once('#').is_some_and(|(file, _)| self.filters.passes(file))
        };
        if urls().any(|url| self.filters.excludes(url)) || !urls().any(passes) {
            return Ok(());
        }
        let item = Item {
            origin,
            file: Some(root.url.clone()),
            place: other.filter(|other| other.starts_with(&root.url)),
            content,
        };
        if (self.visit)(Found::Item(item)).is_break() { Err(Stop::Asked) } else { Ok(()) }
    }

    /// `text` goes on from the file's name.
    pub fn notice(&mut self, place: &Place, text: Phrase) -> Step {
        let notice = Found::Notice { file: place.origin.url.clone(), text };
        if (self.visit)(notice).is_break() { Err(Stop::Asked) } else { Ok(()) }
    }

    /// Reads a stream that is one document. If a text breaks off, the lines before the break are kept.
    pub fn document(&mut self, place: &Place, format: Format, head: &[u8], stream: &mut dyn Read) -> Step {
        let is_text = !matches!(format, Format::Pdf | Format::Rtf | Format::Package);
        if is_text && extract::is_binary(head, self.reading.encoding.as_deref()) {
            return Err(Reason::Binary.into());
        }
        let mut bytes = Vec::new();
        let read = stream.take(format.max_bytes() as u64 + 1).read_to_end(&mut bytes).map_err(Skip::from);
        if let Err(skip) = &read {
            let end = memchr::memrchr(b'\n', &bytes).filter(|_| is_text && skip.reason == Reason::Damaged);
            bytes.truncate(end.ok_or_else(|| skip.clone())?);
        }
        self.give(place.origin.clone(), None, item::body(format, bytes, self.reading).map(Content::Read))?;
        Ok(read.map(drop)?)
    }
}
