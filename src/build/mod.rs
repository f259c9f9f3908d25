//! The pipeline: bounded queues between the stages, progress, and a clean stop.
//!
//! Workers turn raw documents into paragraphs and fingerprints. The calling thread is the one
//! writer of the corpus. Now and then it stops storing, and has all that is new indexed.

mod crawling;
mod folders;
mod import;
mod losses;
mod notices;
mod options;
mod plan;
mod preview;
mod read;
mod run;

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use itertools::Itertools;

pub use options::{BuildOptions, BuildReport, Plan, Progress, ReadOptions};
pub use preview::{Block, ExtractOptions, Extracted, ParagraphWords, Word, preview, tag_polish};

use crate::corpus::{LocalJob, Revisit, Settings, Store, Writer};
use crate::crawl::DemoServer;
use crate::document::{Reason, Skip};
use crate::error::{Failure, Result};
use crate::input;
use crate::phrase::{Phrase, phrase};
use plan::Work;
use run::Run;

/// How long to wait for the lock. A reader holds it briefly while it mends the index.
pub const PATIENCE: Duration = Duration::from_secs(2);

pub fn plan(dir: &Path, options: &BuildOptions) -> Result<Plan> {
    let store = match Store::open(dir) {
        Err(Failure::NoCorpus(_)) => None,
        store => Some(store?),
    };
    Ok(Work::of(options, store.as_ref())?.plan(options))
}

pub fn build(
    dir: &Path,
    options: &BuildOptions,
    observer: &mut dyn FnMut(&Progress) -> ControlFlow<()>,
) -> Result<BuildReport> {
    let started = Instant::now();
    // Bad options fail before the folder is made.
    plan(dir, options)?;
    let mut writer = Writer::open(dir, PATIENCE)?;
    let mut work = Work::of(options, Some(&writer))?;
    let replaces_demo = work.starts_afresh && writer.settings()?.is_demo;
    let mut notices = adopt(&mut writer, &mut work)?;
    let mut run = Run::new(&mut writer, options, observer, work.threads, replaces_demo)?;
    let verdict = perform(&mut run, work, &mut notices)?;
    run.index()?;
    if replaces_demo && !run.is_provisional() {
        notices.insert(0, "The demo corpus has been replaced.".into());
    }
    let corpus_words = run.corpus_words();
    let Run { mut progress, is_interrupted, losses, .. } = run;
    notices.extend(losses.notices());
    crate::search::forget_cached_links(dir);
    if !is_interrupted {
        let has_words = writer.has_words()?;
        match verdict.failed_starts.filter(|_| progress.pages == 0) {
            Some(failures) if has_words || !verdict.has_answer => return Err(Failure::Unreachable(failures)),
            Some(failures) => {
                return Err(Failure::NoWords(phrase!("the corpus has no words ({failures})", failures).into()));
            }
            None if !has_words => {
                let mut cause = notices::why_no_words(&writer)?;
                cause += verdict.hint.map(|hint| Phrase::join([Phrase::default(), hint], "\n  ")).unwrap_or_default();
                return Err(Failure::NoWords(cause.into()));
            }
            None => {}
        }
    }
    progress.elapsed = started.elapsed();
    Ok(BuildReport { progress, corpus_words, is_interrupted, notices: Phrase::to_strings(&notices), phrases: notices })
}

/// Stores the run's settings, and its imports as unfinished. Returns notices of what has changed.
fn adopt(writer: &mut Writer, work: &mut Work) -> Result<Vec<Phrase>> {
    let before = writer.settings()?;
    if work.starts_afresh {
        writer.clear()?;
    }
    for job in work.jobs.iter().map(resumable).filter(|job| !job.paths.is_empty()) {
        work.settings.unfinished.retain(|other| other.paths != job.paths);
        work.settings.unfinished.push(job);
    }
    writer.set_settings(&work.settings)?;
    let mut notices = Vec::new();
    if let count @ 1.. = requeue_pages_read_otherwise(writer, &before, &work.settings)? {
        notices
            .push(phrase!("Pages that the new settings read otherwise, and that were queued again: {count}.", count));
    }
    if (&before.languages, before.dedup) != (&work.settings.languages, work.settings.dedup) {
        writer.derive_again()?;
    }
    if let Some((lang, lexicon, note)) = work.lexicon.take() {
        writer.set_lexicon(lang, &lexicon)?;
        notices.push(note.into());
    }
    Ok(notices)
}

/// What was left out of a crawled page is not stored, so only another visit can count it. Returns how many are queued.
fn requeue_pages_read_otherwise(writer: &Writer, before: &Settings, now: &Settings) -> Result<u64> {
    let (old, new) = (&before.crawl, &now.crawl);
    let changes = [
        (old.reading != new.reading || (old.research && !new.research), Revisit::AllPages),
        (before.languages != now.languages, Revisit::SkippedAs(Reason::OtherLanguage)),
        (new.research && !old.research, Revisit::SkippedAs(Reason::Reserved)),
        (new.render && !old.render, Revisit::WithoutText),
    ];
    let mut count = 0;
    for (_, pages) in changes.into_iter().filter(|&(has_changed, _)| has_changed && !old.starts.is_empty()) {
        writer.forget_validators()?;
        count += writer.requeue(pages)?;
    }
    Ok(count)
}

/// A stream cannot be read again, and a name that is not Unicode cannot be stored.
fn resumable(job: &LocalJob) -> LocalJob {
    let paths = job.paths.iter().filter(|path| !input::is_stream(path) && path.to_str().is_some());
    LocalJob { paths: paths.cloned().collect(), ..job.clone() }
}

/// What a crawl says about whether the build has failed.
#[derive(Default)]
struct Verdict {
    /// Each start address with its reason, if all have failed.
    failed_starts: Option<Phrase>,
    /// Whether any server answered at all.
    has_answer: bool,
    /// What may explain a corpus with no words.
    hint: Option<Phrase>,
}

fn perform(run: &mut Run<'_>, work: Work, notices: &mut Vec<Phrase>) -> Result<Verdict> {
    let Work { mut settings, jobs, crawl_job, threads, .. } = work;
    for job in &jobs {
        let is_done = import::import(run, job, &settings, threads, notices)?;
        if is_done {
            settings.unfinished.retain(|other| *other != resumable(job));
            run.writer.set_settings(&settings)?;
        }
        run.commit()?;
        if !is_done {
            notices.push("Some files have not been read yet; `freqdict build` goes on with them.".into());
            break;
        }
    }
    let Some(mut crawl_job) = crawl_job else { return Ok(Verdict::default()) };
    let demo = settings.is_demo.then(DemoServer::start).transpose()?;
    if let Some(demo) = &demo {
        crawl_job.proxy = Some(demo.proxy.clone());
    }
    let given = crawl_job.starts.iter().unique().count();
    let ending = crawling::crawl(run, &settings, crawl_job, threads)?;
    notices.extend(notices::of_crawl(&ending, &settings, run.options, &run.progress));
    let mut failed_starts = notices::failure_of_all_starts(&ending.start_problems, given);
    if given == 0 && !ending.has_answer && !run.must_stop() && !run.writer.has_documents()? {
        failed_starts = Some(commonest_failure(run.writer)?);
    }
    Ok(Verdict { failed_starts, has_answer: ending.has_answer, hint: notices::of_scripts(&ending, &settings.crawl) })
}

fn commonest_failure(store: &Store) -> Result<Phrase> {
    let group = store.address_groups()?.into_iter().find(|group| group.state == "failed");
    let failure = group.and_then(|group| {
        let reason = Reason::from_name(&group.reason?)?;
        Some(notices::failure_at(&group.url, &Skip { reason, detail: group.detail }))
    });
    Ok(failure.unwrap_or_default())
}
