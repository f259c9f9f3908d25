//! From one file to the documents in it, however they are packed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use foldhash::HashSet;

use super::archives::Gauge;
use super::item::{self, Content, Found, Item, url_hash};
use super::kind::Kind;
use super::rendered::Rendered;
use super::{csv, json, parquet};
use crate::corpus::Reading;
use crate::crawl::Filters;
use crate::document::{Format, Lang, Origin, Reason, Skip};
use crate::extract::{self, MAX_TEXT_BYTES, too_large, xml};

/// Enough to tell a file's kind.
const HEAD: u64 = 1024;
/// Enough to tell a stream's encoding.
const SAMPLE: u64 = 1 << 20;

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
    pub fn new(url: String, name: &str, source: &str, reading: &Reading) -> Self {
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
    url: String,
    /// The hashes of their addresses.
    rows: HashSet<u64>,
    /// If a part cannot be read, the documents that it gave earlier are not given up.
    is_whole: bool,
    pub gauge: Rc<Gauge>,
}

/// What the walk has met so far, and who is told.
pub struct Walk<'a> {
    pub reading: &'a Reading,
    pub expected_lang: Option<Lang>,
    pub filters: &'a Filters,
    pub seen: HashSet<u64>,
    pub root: Option<Root>,
    pub rendered: &'a mut Rendered,
    pub visit: &'a mut dyn FnMut(Found) -> ControlFlow<()>,
}

/// Reads up to `limit` bytes ahead. An error comes again after the bytes before it.
pub fn peek<'a>(mut stream: impl Read + 'a, limit: u64) -> (Vec<u8>, impl Read + 'a) {
    struct Failed(Option<io::Error>);
    impl Read for Failed {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            self.0.take().map_or(Ok(0), Err)
        }
    }
    let mut head = Vec::new();
    let failed = Failed(stream.by_ref().take(limit).read_to_end(&mut head).err());
    (head.clone(), Cursor::new(head).chain(failed).chain(stream))
}

impl Walk<'_> {
    pub fn file(&mut self, place: &Place, path: Result<&Path, Skip>) -> ControlFlow<()> {
        let url = &place.origin.url;
        if self.filters.excludes(url) || !self.seen.insert(url_hash(url)) {
            return ControlFlow::Continue(());
        }
        let content = match path.and_then(|path| Ok((path, kind_of_file(path, &place.name)?))) {
            Ok((path, Kind::Document(format))) => Ok(Content::File(path.to_owned(), format)),
            Ok((path, kind)) => return self.container(place, path, kind),
            // It may have had rows.
            Err(skip) if skip.reason == Reason::Empty => {
                (self.visit)(Found::EndOfRows { file: url.clone(), rows: HashSet::from_iter([url_hash(url)]) })?;
                Err(skip)
            }
            Err(skip) => Err(skip),
        };
        match self.filters.passes(url) {
            true => (self.visit)(Found::Item(Item { origin: place.origin.clone(), file: None, place: None, content })),
            false => ControlFlow::Continue(()),
        }
    }

    fn container(&mut self, place: &Place, path: &Path, kind: Kind) -> ControlFlow<()> {
        let (url, gauge) = (place.origin.url.clone(), Rc::<Gauge>::default());
        self.root = Some(Root { url: url.clone(), rows: HashSet::default(), is_whole: true, gauge: gauge.clone() });
        let read = self.noting_faults(place, |walk| {
            let file = File::open(path)?;
            match kind {
                Kind::Parquet => walk.table(place, |table| parquet::read(table, file)),
                Kind::Zip => {
                    gauge.credit(file.metadata()?.len());
                    walk.zip(place, BufReader::new(file))
                }
                _ => walk.stream(place, &mut gauge.packed(file)),
            }
        });
        match (read, self.root.take()) {
            (Err(_), _) => ControlFlow::Break(()),
            (_, Some(Root { rows, is_whole: true, .. })) => (self.visit)(Found::EndOfRows { file: url, rows }),
            _ => ControlFlow::Continue(()),
        }
    }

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
    pub fn notice(&mut self, place: &Place, text: String) -> Step {
        let notice = Found::Notice { file: place.origin.url.clone(), text };
        if (self.visit)(notice).is_break() { Err(Stop::Asked) } else { Ok(()) }
    }

    pub fn stream(&mut self, place: &Place, stream: &mut dyn Read) -> Step {
        let (head, mut stream) = peek(stream, HEAD);
        if head.is_empty() {
            stream.read_exact(&mut [0]).or_else(|error| if error.get_ref().is_none() { Ok(()) } else { Err(error) })?;
        }
        match Kind::of(&place.name, &head)? {
            Kind::Document(format) => self.document(place, format, &head, &mut stream),
            kind @ (Kind::JsonLines | Kind::Json) => {
                let text = &mut self.text(stream, Some("utf-8"))?;
                self.table(place, |table| json::read(table, text, kind == Kind::JsonLines))
            }
            Kind::Csv => {
                let text = &mut self.text(stream, None)?;
                self.table(place, |table| csv::read(table, text))
            }
            Kind::Xml => self.xml(place, self.text(stream, extract::declared_in_xml(&head))?),
            Kind::Warc => self.warc(place, &mut stream),
            Kind::Parquet => self.table(place, |table| parquet::read(table, bytes::Bytes::from(whole(&mut stream)?))),
            Kind::Workbook => self.workbook(place, whole(&mut stream)?),
            Kind::Zip => self.zip(place, Cursor::new(whole(&mut stream)?)),
            Kind::Tar => self.tar(place, &mut stream),
            Kind::Packed(codec) => self.unpack(place, codec, &mut stream),
        }
    }

    /// Of a text that breaks off, the lines before the break are kept.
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

    /// As UTF-8. What is taken for that is passed on as it is, so that a reader can name a byte that is not.
    fn text<'b, R: Read + 'b>(&self, stream: R, declared: Option<&str>) -> Result<impl BufRead + use<'b, R>, Skip> {
        let ((sample, stream), label) = (peek(stream, SAMPLE), self.reading.encoding.as_deref());
        if extract::is_binary(&sample, label) {
            return Err(Reason::Binary.into());
        }
        let encoding = Some(extract::encoding_of(&sample, label.or(declared), self.expected_lang, false))
            .filter(|&found| found != encoding_rs::UTF_8);
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
        Ok(BufReader::with_capacity(1 << 16, decoder.build(stream)))
    }

    fn xml(&mut self, place: &Place, text: impl BufRead) -> Step {
        let flow = xml::each_document(text, &mut |xml::Entry { number, url, body }| {
            let content = Ok(Content::Read(body));
            let given = match number {
                Some(number) => self.row(place, number, super::rows::Names { url, ..Default::default() }, content),
                None => self.give(place.origin.clone(), None, content),
            };
            if given.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        if flow.is_break() { Err(Stop::Asked) } else { Ok(()) }
    }
}

/// The commonest kinds are not opened here, on the one thread that walks.
fn kind_of_file(path: &Path, name: &str) -> Result<Kind, Skip> {
    if let Some(kind @ Kind::Document(_)) = Kind::by_name(name) {
        return Ok(kind);
    }
    let mut head = Vec::new();
    File::open(path)?.take(HEAD).read_to_end(&mut head)?;
    Kind::of(name, &head)
}

/// Zip and Parquet are read from their ends, so inside another file they are held in memory.
fn whole(stream: &mut dyn Read) -> Result<Vec<u8>, Skip> {
    let mut bytes = Vec::new();
    if stream.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_TEXT_BYTES {
        return Err(Skip {
            detail: too_large(MAX_TEXT_BYTES).detail.map(|over| over + "; unpack it first"),
            reason: Reason::TooLarge,
        });
    }
    Ok(bytes)
}
