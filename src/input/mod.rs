//! Turns files, folders, archives and files of many documents into the same raw documents as a crawl gives.
//!
//! [`Files::each`] walks on one thread, in the order of names, and streams whatever holds several
//! documents. It leaves the reading of a plain file to whoever takes the [`Item`].

mod annotated;
mod archives;
mod columns;
mod csv;
mod dispatch;
mod ftp;
mod item;
mod json;
mod kind;
mod page_texts;
mod parquet;
mod paths;
mod rendered;
mod response;
mod rows;
mod streams;
mod walk;
mod warc;
mod workbook;

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use tempfile::NamedTempFile;
use url::Url;
use walkdir::WalkDir;

pub use ftp::ftp_address;
pub use item::{Found, Item, url_hash};
pub use paths::{is_meant_for_file, is_stream, resolve};

use crate::corpus::LocalJob;
use crate::crawl::Filters;
use crate::document::{Lang, Reason};
use crate::error::{At, Failure, Result};
use rendered::Rendered;
use walk::{Place, Walk};

pub struct Files<'a> {
    job: &'a LocalJob,
    filters: Filters,
    corpus: Option<PathBuf>,
    expected_lang: Option<Lang>,
    /// Copies of the streams, with the address of each.
    spools: Vec<(NamedTempFile, String)>,
    servers: Vec<ftp::Server>,
}

impl<'a> Files<'a> {
    /// The folder of the `corpus` is never read as input. The language helps to tell undeclared encodings.
    pub fn open(job: &'a LocalJob, corpus: Option<&Path>, expected_lang: Option<Lang>) -> Result<Self> {
        let streams = job.paths.iter().filter(|path| is_stream(path));
        let server = |url: Url| {
            ftp::Server::open(url.clone(), job)
                .map_err(|why| Failure::Unreachable(format!("{url}: {}", why.explained()).into()))
        };
        Ok(Self {
            servers: job.paths.iter().filter_map(|path| ftp_address(path)).map(server).collect::<Result<_>>()?,
            job,
            filters: Filters::new(&job.include, &job.exclude)?,
            corpus: corpus.and_then(|dir| fs::canonicalize(dir).ok()),
            expected_lang,
            spools: streams.map(|path| paths::spool(path).at(path)).collect::<Result<_>>()?,
        })
    }

    pub fn each(&self, mut visit: impl FnMut(Found) -> ControlFlow<()>) -> ControlFlow<()> {
        let mut rendered = Rendered::default();
        rendered.is_gathering = true;
        self.walk(&mut rendered, &mut |_| ControlFlow::Continue(()))?;
        rendered.is_gathering = false;
        self.walk(&mut rendered, &mut visit)
    }

    fn walk(&self, rendered: &mut Rendered, visit: &mut dyn FnMut(Found) -> ControlFlow<()>) -> ControlFlow<()> {
        let (reading, is_gathering) = (&self.job.reading, rendered.is_gathering);
        let mut walk = Walk {
            reading,
            expected_lang: self.expected_lang,
            filters: &self.filters,
            seen: HashSet::default(),
            root: None,
            rendered,
            visit,
        };
        for (copy, url) in self.spools.iter().filter(|_| !is_gathering) {
            walk.file(&Place::new(url.clone(), "", "stdin", reading), Ok(copy.path()))?;
        }
        for server in self.servers.iter().filter(|_| !is_gathering) {
            server.walk(&mut walk)?;
        }
        for root in self.job.paths.iter().filter(|path| !is_stream(path) && ftp_address(path).is_none()) {
            let is_input = |entry: &walkdir::DirEntry| {
                entry.depth() == 0 || (!entry.is_hidden() && Some(entry.path()) != self.corpus.as_deref())
            };
            for entry in WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_input) {
                let (path, fault) = match &entry {
                    Ok(entry) if entry.file_type().is_dir() => continue,
                    Ok(entry) if entry.file_type().is_file() => (entry.path(), None),
                    Ok(entry) => (entry.path(), Some(Reason::UnsupportedFormat.because("not a regular file"))),
                    Err(error) => (error.path().unwrap_or(root), Some(Reason::Unreadable.because(error))),
                };
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if is_gathering && !rendered::may_hold_texts(&name) {
                    continue;
                }
                let child = path.strip_prefix(root).ok().and_then(|inside| inside.iter().next());
                let url = Url::from_file_path(path).map_or_else(|()| path.display().to_string(), String::from);
                let mut place =
                    Place::new(url, &name, &child.map_or(name.clone(), |child| child.to_string_lossy()), reading);
                place.names_sources = child.is_none() && reading.source.is_none();
                walk.file(&place, fault.map_or(Ok(path), Err))?;
            }
        }
        ControlFlow::Continue(())
    }
}

pub fn check_encoding(label: Option<&str>) -> Result<()> {
    match label.filter(|label| !crate::extract::is_encoding(label)) {
        Some(label) => Err(Failure::Usage(
            format!("{label:?} is no known encoding; try utf-8, utf-16, windows-1250 or iso-8859-2").into(),
        )),
        None => Ok(()),
    }
}
