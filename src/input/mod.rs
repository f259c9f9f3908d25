//! Turns files, folders, JSON Lines and standard input into the same raw documents as a crawl gives.
//!
//! [`Files::each`] walks on one thread, in the order of names, and leaves the reading of whole
//! files to whoever takes the [`Item`].

mod rows;

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use tempfile::NamedTempFile;
use url::Url;
use walkdir::WalkDir;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::corpus::{LocalJob, Reading};
use crate::crawl::Filters;
use crate::document::{Body, Encoded, Origin, RawDocument, Reason, Skip};
use crate::error::{At, Failure, Result};
use crate::extract::{MAX_PAGE_BYTES, MAX_TEXT_BYTES, looks_like_html, too_large};

pub const STDIN: &str = "-";

pub enum Found {
    Item(Item),
    /// A file of rows has been read to its end, and has the rows with these [`url_hash`]es.
    EndOfRows {
        file: String,
        rows: HashSet<u64>,
    },
}

/// A document that has been found, and perhaps not yet read.
pub struct Item {
    pub origin: Origin,
    /// For a row, the address of its file.
    pub file: Option<String>,
    content: Result<Content, Skip>,
}

enum Content {
    File(PathBuf, Kind),
    Row(Body),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Html,
    Text,
    Rows,
    /// Its name says nothing, or names a format that is not read; it may still be a saved page.
    Unknown,
}

pub fn url_hash(url: &str) -> u64 {
    xxh3_64(url.as_bytes())
}

impl Kind {
    fn of(path: &Path) -> Self {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("html" | "htm" | "xhtml" | "shtml") => Self::Html,
            Some("txt" | "text") => Self::Text,
            Some("jsonl" | "ndjson") => Self::Rows,
            Some(_) => Self::Unknown,
            None => Self::by_content(path),
        }
    }

    /// An error shows when the file is read.
    fn by_content(path: &Path) -> Self {
        let head = read_up_to(path, 1024).unwrap_or_default();
        let text = crate::extract::decode(&head, Some("utf-8"));
        let is_object = text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
        match () {
            () if is_object => Self::Rows,
            () if looks_like_html(&head) => Self::Html,
            () => Self::Text,
        }
    }
}

fn read_up_to(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit as u64) as usize + 1);
    file.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Item {
    pub fn load(self, reading: &Reading) -> Result<RawDocument, Skip> {
        let (path, kind) = match self.content? {
            Content::Row(body) => return Ok(RawDocument { origin: self.origin, body }),
            Content::File(path, kind) => (path, kind),
        };
        let unreadable = |error: io::Error| Reason::Unreadable.because(error);
        if kind == Kind::Unknown && !looks_like_html(&read_up_to(&path, 1024).map_err(unreadable)?) {
            return Err(Reason::UnsupportedFormat.into());
        }
        let limit = if kind == Kind::Text { MAX_TEXT_BYTES } else { MAX_PAGE_BYTES };
        if fs::metadata(&path).map_err(unreadable)?.len() > limit as u64 {
            return Err(too_large(limit));
        }
        let encoded =
            Encoded { bytes: read_up_to(&path, limit + 1).map_err(unreadable)?, charset: reading.encoding.clone() };
        Ok(RawDocument {
            origin: self.origin,
            body: if kind == Kind::Text { Body::Text(encoded) } else { Body::Html(encoded) },
        })
    }
}

/// The absolute path of an input that exists.
pub fn resolve(input: &Path) -> Result<PathBuf> {
    if input == Path::new(STDIN) {
        return Ok(input.to_owned());
    }
    let looks_like_host = input.to_str().is_some_and(|name| {
        let host = name.split('/').next().unwrap_or_default();
        Kind::of(Path::new(host)) == Kind::Unknown
            && psl::domain(host.as_bytes()).is_some_and(|domain| domain.suffix().is_known())
    });
    match fs::metadata(input) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let hint = if looks_like_host {
                format!("; to crawl a site, write https://{}", input.display())
            } else {
                String::new()
            };
            Err(io::Error::new(error.kind(), format!("there is no such file or folder{hint}"))).at(input)
        }
        // A pipe, as from `<(…)`, has no lasting name.
        Ok(found) if !found.is_file() && !found.is_dir() => Ok(input.to_owned()),
        _ => fs::canonicalize(input).at(input),
    }
}

/// Whether the input can be read only once.
pub fn is_stream(path: &Path) -> bool {
    path == Path::new(STDIN) || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

pub struct Files<'a> {
    job: &'a LocalJob,
    filters: Filters,
    corpus: Option<PathBuf>,
    /// Copies of the streams, with the address of each.
    spools: Vec<(NamedTempFile, String)>,
}

/// What the walk has met so far, and who is told.
struct Walk<'a> {
    reading: &'a Reading,
    filters: &'a Filters,
    seen: HashSet<u64>,
    visit: &'a mut dyn FnMut(Found) -> ControlFlow<()>,
}

impl<'a> Files<'a> {
    /// The folder of the `corpus` is never read as input.
    pub fn open(job: &'a LocalJob, corpus: Option<&Path>) -> Result<Self> {
        Ok(Self {
            job,
            filters: Filters::new(&job.include, &job.exclude)?,
            corpus: corpus.and_then(|dir| fs::canonicalize(dir).ok()),
            spools: job
                .paths
                .iter()
                .filter(|path| is_stream(path))
                .map(|path| spool(path).at(path))
                .collect::<Result<_>>()?,
        })
    }

    pub fn each(&self, mut visit: impl FnMut(Found) -> ControlFlow<()>) -> ControlFlow<()> {
        let mut walk =
            Walk { reading: &self.job.reading, filters: &self.filters, seen: HashSet::default(), visit: &mut visit };
        for (copy, url) in &self.spools {
            walk.file(copy.path(), url.clone(), "stdin", Ok(Kind::by_content(copy.path())))?;
        }
        for root in self.job.paths.iter().filter(|path| !is_stream(path)) {
            let is_input = |entry: &walkdir::DirEntry| {
                entry.depth() == 0 || (!entry.is_hidden() && Some(entry.path()) != self.corpus.as_deref())
            };
            for entry in WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_input) {
                let (path, kind) = match &entry {
                    Ok(entry) if entry.file_type().is_dir() => continue,
                    Ok(entry) if entry.file_type().is_file() => (entry.path(), Ok(Kind::of(entry.path()))),
                    Ok(entry) => (entry.path(), Err(Reason::UnsupportedFormat.because("not a regular file"))),
                    Err(error) => (error.path().unwrap_or(root), Err(Reason::Unreadable.because(error))),
                };
                let child = path.strip_prefix(root).ok().and_then(|inside| inside.iter().next()).or(path.file_name());
                let url = Url::from_file_path(path).map_or_else(|()| path.display().to_string(), String::from);
                walk.file(path, url, &child.unwrap_or_default().to_string_lossy(), kind)?;
            }
        }
        ControlFlow::Continue(())
    }
}

impl Walk<'_> {
    fn file(&mut self, path: &Path, url: String, source: &str, kind: Result<Kind, Skip>) -> ControlFlow<()> {
        if !self.seen.insert(url_hash(&url)) {
            return ControlFlow::Continue(());
        }
        let source = self.reading.source.clone().unwrap_or_else(|| crate::text::clean(source));
        let origin = Origin { url, source, given_id: None };
        match kind {
            Ok(Kind::Rows) if !self.filters.excludes(&origin.url) => self.rows(path, &origin),
            _ if !self.filters.passes(&origin.url) => ControlFlow::Continue(()),
            kind => (self.visit)(Found::Item(Item {
                origin,
                file: None,
                content: kind.map(|kind| Content::File(path.to_owned(), kind)),
            })),
        }
    }
}

/// A stream is known by its content, so that piping the same text twice changes nothing.
fn spool(path: &Path) -> io::Result<(NamedTempFile, String)> {
    let (mut copy, mut hash, mut buffer) = (NamedTempFile::new()?, Xxh3::new(), vec![0; 1 << 16]);
    let mut stream: Box<dyn Read> =
        if path == Path::new(STDIN) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    while let length @ 1.. = stream.read(&mut buffer)? {
        hash.update(&buffer[..length]);
        io::Write::write_all(&mut copy, &buffer[..length])?;
    }
    Ok((copy, format!("stdin:{:016x}", hash.digest())))
}

pub fn check_encoding(label: Option<&str>) -> Result<()> {
    match label.filter(|label| !crate::extract::is_encoding(label)) {
        Some(label) => Err(Failure::Usage(format!(
            "{label:?} is no known encoding; try utf-8, utf-16, windows-1250 or iso-8859-2"
        ))),
        None => Ok(()),
    }
}
