//! Local inputs: one thread walks, the workers read, and the writer stores.

use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use foldhash::HashSet;
use xxhash_rust::xxh3::Xxh3;

use super::read::read;
use super::run::{Run, TICK};
use crate::corpus::{LocalJob, NewDocument, Reading, Settings, State, Store};
use crate::document::{Body, RawDocument, Reason, Skip};
use crate::error::Result;
use crate::input::{Files, Found, Item, url_hash};

/// Documents that may wait between two stages.
const QUEUE: usize = 64;
const PLACE_BYTES: usize = 1 << 20;

enum Outcome {
    Unchanged,
    Read { url: String, file: Option<String>, stamp: Option<i64>, document: Box<Result<NewDocument, Skip>> },
    EndOfRows { file: String, rows: HashSet<u64> },
}

/// Returns whether the job was done to its end.
pub fn import(run: &mut Run<'_>, job: &LocalJob, settings: &Settings, threads: usize) -> Result<bool> {
    let files = Files::open(job, Some(run.writer.dir()))?;
    let stores = (0..threads).map(|_| Store::open(run.writer.dir())).collect::<Result<Vec<_>>>()?;
    let ((to_workers, found), (to_writer, outcomes)) = (bounded(QUEUE), bounded(QUEUE));
    // When the writer stops listening, each stage before it fails to send and ends.
    std::thread::scope(|scope| {
        let files = &files;
        scope.spawn(move || {
            files.each(|found| {
                // A large document takes many places in the queue, which so holds a bounded number of bytes.
                let places = if let Found::Item(item) = &found { (item.size() / PLACE_BYTES).min(QUEUE) } else { 0 };
                let sent = std::iter::once(Some(found))
                    .chain((0..places).map(|_| None))
                    .try_for_each(|one| to_workers.send(one).map_err(drop));
                sent.map_or(ControlFlow::Break(()), ControlFlow::Continue)
            })
        });
        for store in stores {
            let (found, to_writer) = (found.clone(), to_writer.clone());
            scope.spawn(move || work(&store, &found, &to_writer, &job.reading, settings));
        }
        drop((found, to_writer));
        write(run, outcomes)
    })
}

fn work(
    store: &Store,
    found: &Receiver<Option<Found>>,
    to_writer: &Sender<Result<Outcome>>,
    reading: &Reading,
    settings: &Settings,
) {
    // What else decides what is stored of a document.
    let manner = serde_json::json!([reading, settings.languages]).to_string();
    for found in found.iter().flatten() {
        let outcome = match found {
            Found::Item(item) => prepare(store, item, &manner, reading, settings),
            Found::EndOfRows { file, rows } => Ok(Outcome::EndOfRows { file, rows }),
        };
        if to_writer.send(outcome).is_err() {
            break;
        }
    }
}

fn prepare(store: &Store, item: Item, manner: &str, reading: &Reading, settings: &Settings) -> Result<Outcome> {
    let (url, file) = (item.origin.url.clone(), item.file.clone());
    let raw = item.load(reading);
    let stamp = stamp(&raw, file.as_deref(), manner);
    if stamp.is_some() && store.stamp_at(&url)? == stamp {
        return Ok(Outcome::Unchanged);
    }
    let document = raw.and_then(|raw| {
        let (document, digests) = read(&raw, reading)?;
        NewDocument::new(raw.origin, &document, &digests, false, settings).0
    });
    Ok(Outcome::Read { url, file, stamp, document: Box::new(document) })
}

fn stamp(raw: &Result<RawDocument, Skip>, file: Option<&str>, manner: &str) -> Option<i64> {
    let mut hash = Xxh3::new();
    let raw = match raw {
        Ok(raw) => raw,
        Err(skip) if skip.reason == Reason::Unreadable => return None,
        Err(skip) => {
            (file, skip).hash(&mut hash);
            return Some(hash.finish() as i64);
        }
    };
    (manner, file, &raw.origin.source, &raw.origin.given_id).hash(&mut hash);
    match &raw.body {
        Body::File(_, file) => file.bytes.hash(&mut hash),
        Body::Wikitext { text, title, date } => (text, title, date).hash(&mut hash),
        Body::Parsed(document) => (&document.title, &document.paragraphs).hash(&mut hash),
        Body::Row { text, title, date } => (text, title, date).hash(&mut hash),
    }
    Some(hash.finish() as i64)
}

fn write(run: &mut Run<'_>, outcomes: Receiver<Result<Outcome>>) -> Result<bool> {
    loop {
        match outcomes.recv_timeout(TICK) {
            Ok(outcome) => match outcome? {
                Outcome::Read { .. }
                    if run.options.max_pages.is_some_and(|max| run.progress.pages - run.progress.unchanged >= max) =>
                {
                    return Ok(false);
                }
                outcome => store(run, outcome)?,
            },
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(true),
        }
        if run.must_stop() {
            return Ok(false);
        }
        if run.is_commit_due() {
            run.commit()?;
        }
    }
}

fn store(run: &mut Run<'_>, outcome: Outcome) -> Result<()> {
    match outcome {
        Outcome::Unchanged => run.count(None),
        Outcome::Read { url, file, stamp, document } => {
            let address = run.writer.local_address(&url, file.as_deref())?;
            let words = match &*document {
                // A file that cannot be read just now keeps the text that it had.
                Err(skip) if skip.reason == Reason::Unreadable => {
                    run.writer.pass_over(address, State::Skipped, skip).map(|()| 0)?
                }
                document => run.writer.store(address, document, stamp)?,
            };
            run.count(Some(words));
        }
        Outcome::EndOfRows { file, rows } => {
            for url in run.writer.lost_rows(&file, |url| rows.contains(&url_hash(url)))? {
                run.writer.forget_row(&url, &file)?;
            }
        }
    }
    Ok(())
}
