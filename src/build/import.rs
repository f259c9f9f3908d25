//! Local inputs: one thread walks, the workers read, and the writer stores.

use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;

use crossbeam_channel::{Receiver, Sender, bounded, never, select_biased};
use foldhash::HashSet;
use xxhash_rust::xxh3::Xxh3;

use super::folders::Follower;
use super::losses::Loss;
use super::read::read;
use super::run::{Run, TICK};
use crate::corpus::{LocalJob, NewDocument, ReadSettings, Settings, State, Store};
use crate::document::{Body, RawDocument, Reason, Skip};
use crate::error::Result;
use crate::input::{Files, Found, url_hash};
use crate::phrase::Phrase;

/// The version of the readers. Raise it when they read a file otherwise, and each file that is named is read again.
const READERS: u32 = 2;
/// The places in the queue between two stages. A large document is followed by padding, one `None` for each
/// [`PLACE_BYTES`] of it, so that a queue holds a bounded number of bytes.
const QUEUE: usize = 512;
const PLACE_BYTES: usize = 64 << 10;

fn send<T>(queue: &Sender<Option<T>>, value: T, bytes: usize) -> ControlFlow<()> {
    let mut places = std::iter::once(Some(value)).chain((0..(bytes / PLACE_BYTES).min(QUEUE)).map(|_| None));
    if places.all(|one| queue.send(one).is_ok()) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

enum Outcome {
    Nothing,
    Unchanged,
    Read(Box<ReadItem>),
    Notice { file: String, text: Phrase },
    EndOfRows { file: String, rows: HashSet<u64> },
}

/// A document that is new or has changed, ready to be stored.
struct ReadItem {
    url: String,
    /// For one of many documents, the address of the file on disk, and its own place in that file.
    file: Option<String>,
    place: Option<String>,
    stamp: Option<i64>,
    document: Result<NewDocument, Skip>,
    loss: Loss,
}

/// Returns whether the job was done to its end.
pub fn import(
    run: &mut Run<'_>,
    job: &LocalJob,
    settings: &Settings,
    threads: usize,
    notices: &mut Vec<Phrase>,
) -> Result<bool> {
    let mut follower = Follower::new(run.writer, &job.paths)?;
    let expected_lang = job.reading.preferences(&settings.languages).expected_lang;
    let files = Files::open(job, Some(run.writer.dir()), expected_lang)?;
    // The writer is one of the threads: it reads whenever it has nothing to store.
    let stores = (1..threads).map(|_| Store::open(run.writer.dir())).collect::<Result<Vec<_>>>()?;
    let manner = serde_json::json!([job.reading, settings.languages, READERS]).to_string();
    let reader = &Reader { reading: &job.reading, settings, manner };
    let ((to_workers, found), (to_writer, outcomes)) = (bounded(QUEUE), bounded(QUEUE));
    // When the writer stops listening, each stage before it fails to send and ends.
    let is_done = std::thread::scope(|scope| {
        let files = &files;
        scope.spawn(move || {
            files.each(|found| {
                let bytes = if let Found::Item(item) = &found { item.size() } else { 0 };
                send(&to_workers, found, bytes)
            })
        });
        for store in stores {
            let (found, to_writer) = (found.clone(), to_writer.clone());
            scope.spawn(move || reader.work(&store, &found, &to_writer));
        }
        drop(to_writer);
        write(run, outcomes, found, reader, &mut follower)
    })?;
    if is_done {
        notices.extend(follower.finish(run.writer, run.options.sync)?);
    }
    Ok(is_done)
}

struct Reader<'a> {
    reading: &'a ReadSettings,
    settings: &'a Settings,
    /// What decides what is stored of a document, beside its bytes.
    manner: String,
}

impl Reader<'_> {
    fn work(&self, store: &Store, found: &Receiver<Option<Found>>, to_writer: &Sender<Option<Result<Outcome>>>) {
        let _ = found.iter().flatten().try_for_each(|found| {
            let outcome = self.prepare(store, found);
            let bytes = match &outcome {
                Ok(Outcome::Read(item)) => item.document.as_ref().map_or(0, NewDocument::size),
                _ => 0,
            };
            send(to_writer, outcome, bytes)
        });
    }

    fn prepare(&self, store: &Store, found: Found) -> Result<Outcome> {
        let item = match found {
            Found::Item(item) => item,
            Found::Waiting => return Ok(Outcome::Nothing),
            Found::Notice { file, text } => return Ok(Outcome::Notice { file, text }),
            Found::EndOfRows { file, rows } => return Ok(Outcome::EndOfRows { file, rows }),
        };
        let (url, file, place) = (item.origin.url.clone(), item.file.clone(), item.place.clone());
        let raw = item.load(self.reading);
        let stamp = stamp(&raw, file.as_deref(), &self.manner);
        if let Some(stamp) = stamp
            && store.is_unchanged(&url, stamp)?
        {
            return Ok(Outcome::Unchanged);
        }
        let kept = &self.settings.languages;
        let read = raw.and_then(|raw| Ok((read(&raw, self.reading, kept)?, raw.origin)));
        let loss = Loss::of(read.as_ref().map(|((document, digests), _)| (document, digests)), kept);
        let document = read.and_then(|((document, digests), origin)| {
            NewDocument::new(origin, &document, &digests, false, self.settings).0
        });
        Ok(Outcome::Read(Box::new(ReadItem { url, file, place, stamp, document, loss })))
    }
}

/// A hash of all that decides what is stored of a document, by which the next build knows that it is unchanged.
/// A file that could not be read has none, so that it is tried again.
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
        Body::Capture(capture) => (&capture.page.bytes, &capture.rendered).hash(&mut hash),
        Body::Wikitext { text, title, date } => (text, title, date).hash(&mut hash),
        Body::Parsed(document) => (&document.title, &document.date, &document.paragraphs).hash(&mut hash),
        Body::Row { text, title, date, .. } => (text, title, date).hash(&mut hash),
    }
    // A document with no fields keeps the stamp that an earlier format gave it.
    match &raw.body {
        Body::Row { fields, .. } if !fields.is_empty() => fields.hash(&mut hash),
        Body::Parsed(document) if !document.fields.is_empty() => document.fields.hash(&mut hash),
        _ => {}
    }
    Some(hash.finish() as i64)
}

/// What the writer got when it last looked at its two queues.
enum Arrival {
    Outcome(Result<Outcome>),
    /// Only padding came, or nothing within a tick.
    Nothing,
    OutcomesEnded,
    FoundEnded,
}

/// Stores what the workers have read, and reads a document itself whenever none is ready. Returns false if it stopped early.
fn write(
    run: &mut Run<'_>,
    outcomes: Receiver<Option<Result<Outcome>>>,
    found: Receiver<Option<Found>>,
    reader: &Reader<'_>,
    follower: &mut Follower<'_>,
) -> Result<bool> {
    let (mut outcomes, mut found) = (Some(outcomes), Some(found));
    while outcomes.is_some() || found.is_some() {
        let (no_outcomes, none_found) = (never(), never());
        let arrival = select_biased! {
            recv(outcomes.as_ref().unwrap_or(&no_outcomes)) -> received => match received {
                Ok(Some(outcome)) => Arrival::Outcome(outcome),
                Ok(None) => Arrival::Nothing,
                Err(_) => Arrival::OutcomesEnded,
            },
            recv(found.as_ref().unwrap_or(&none_found)) -> received => match received {
                Ok(Some(unread)) => Arrival::Outcome(reader.prepare(run.writer, unread)),
                Ok(None) => Arrival::Nothing,
                Err(_) => Arrival::FoundEnded,
            },
            default(TICK) => Arrival::Nothing,
        };
        let is_spent = run.options.max_pages.is_some_and(|max| run.progress.pages - run.progress.unchanged >= max);
        match arrival {
            Arrival::Outcome(Ok(Outcome::Read(_))) if is_spent => return Ok(false),
            Arrival::Outcome(outcome) => store(run, outcome?, follower)?,
            Arrival::Nothing => {}
            Arrival::OutcomesEnded => outcomes = None,
            Arrival::FoundEnded => found = None,
        }
        if run.must_stop() {
            return Ok(false);
        }
        if run.is_commit_due() {
            run.commit()?;
        }
    }
    Ok(true)
}

fn store(run: &mut Run<'_>, outcome: Outcome, follower: &mut Follower<'_>) -> Result<()> {
    match outcome {
        Outcome::Nothing => {}
        Outcome::Unchanged => run.count(None),
        Outcome::Read(item) => {
            let ReadItem { url, file, place, stamp, document, loss } = *item;
            run.losses.note(place.as_ref().unwrap_or(&url), loss);
            let address = run.writer.local_address(&url, file.as_deref())?;
            if let Ok(new) = &document {
                follower.meet(run.writer, new, &url)?;
                follower.returned += u64::from(run.writer.was_removed(address)?);
            }
            let words = match &document {
                // A file that cannot be read just now keeps the text that it had.
                Err(skip) if skip.reason == Reason::Unreadable => {
                    run.writer.pass_over(address, State::Skipped, skip).map(|()| 0)?
                }
                document => run.writer.store(address, document, stamp)?,
            };
            run.count(Some(words));
        }
        Outcome::Notice { file, text } => run.losses.note_fault(&file, &text),
        Outcome::EndOfRows { file, rows } => {
            for url in run.writer.lost_rows(&file, |url| rows.contains(&url_hash(url)))? {
                run.writer.forget_row(&url, &file)?;
            }
        }
    }
    Ok(())
}
