//! The pipeline: bounded queues between the stages, progress, and a clean stop.
//!
//! Workers turn raw documents into paragraphs and fingerprints. The calling thread is the one
//! writer of the corpus. Now and then it stops storing, and has all that is new indexed.

mod crawling;
mod folders;
mod import;
mod losses;
mod options;
mod plan;
mod preview;
mod read;
mod run;

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

pub use options::{BuildOptions, BuildReport, Plan, Progress, ReadOptions};
pub use preview::{Block, ExtractOptions, Extracted, ParagraphWords, Word, preview};

use crate::corpus::{LocalJob, Settings, Store, Writer};
use crate::crawl::DemoServer;
use crate::document::Reason;
use crate::error::{Failure, Result};
use crate::input;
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
    let mut notices = adopt(&mut writer, &mut work)?;
    let mut run = Run::new(&mut writer, options, observer, work.threads)?;
    let is_reached = perform(&mut run, work, &mut notices)?;
    run.index()?;
    let corpus_words = run.corpus_words();
    let Run { mut progress, is_interrupted, losses, .. } = run;
    notices.extend(losses.notices());
    crate::search::forget_cached_links(dir);
    if !is_interrupted {
        if !is_reached && progress.pages == 0 {
            return Err(Failure::Unreachable(commonest_failure(&writer)?));
        }
        if !writer.has_words()? {
            return Err(Failure::NoWords(why_no_words(&writer)?.into()));
        }
    }
    progress.elapsed = started.elapsed();
    Ok(BuildReport { progress, corpus_words, is_interrupted, notices })
}

/// Stores the run's settings, and its imports as unfinished. Returns notices of what has changed.
fn adopt(writer: &mut Writer, work: &mut Work) -> Result<Vec<String>> {
    let before = writer.settings()?;
    if work.starts_afresh {
        writer.clear()?;
    }
    for job in work.jobs.iter().map(resumable).filter(|job| !job.paths.is_empty()) {
        work.settings.unfinished.retain(|other| other.paths != job.paths);
        work.settings.unfinished.push(job);
    }
    writer.set_settings(&work.settings)?;
    if (&before.languages, &before.crawl.reading) != (&work.settings.languages, &work.settings.crawl.reading) {
        writer.forget_validators()?;
    }
    if (&before.languages, before.dedup) != (&work.settings.languages, work.settings.dedup) {
        writer.derive_again()?;
    }
    let mut notices =
        Vec::from_iter((before.is_demo && work.starts_afresh).then(|| "The demo corpus has been replaced.".to_owned()));
    if let Some((lang, lexicon, note)) = work.lexicon.take() {
        writer.set_lexicon(lang, &lexicon)?;
        notices.push(note);
    }
    writer.commit()?;
    Ok(notices)
}

/// A stream cannot be read again, and a name that is not Unicode cannot be stored.
fn resumable(job: &LocalJob) -> LocalJob {
    let paths = job.paths.iter().filter(|path| !input::is_stream(path) && path.to_str().is_some());
    LocalJob { paths: paths.cloned().collect(), ..job.clone() }
}

/// Returns false if a crawl had no answer from any of the addresses that it asked.
fn perform(run: &mut Run<'_>, work: Work, notices: &mut Vec<String>) -> Result<bool> {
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
    let Some(mut crawl_job) = crawl_job else { return Ok(true) };
    let demo = settings.is_demo.then(DemoServer::start).transpose()?;
    if let Some(demo) = &demo {
        crawl_job.proxy = Some(demo.proxy.clone());
    }
    let starts = crawl_job.starts.clone();
    let ending = crawling::crawl(run, &settings, crawl_job, threads)?;
    notices.extend(crawl_notices(run, &settings, &ending.hosts_set_aside));
    let mut has_failed = !starts.is_empty() || !run.writer.has_documents()?;
    for start in starts {
        has_failed &=
            run.writer.address_at(start.as_str())?.is_some_and(|address| address.state == crate::corpus::State::Failed);
    }
    Ok(ending.has_answer || !has_failed || run.must_stop())
}

fn crawl_notices(run: &Run<'_>, settings: &Settings, hosts_set_aside: &[String]) -> Vec<String> {
    let mut notices = Vec::new();
    if !hosts_set_aside.is_empty() {
        let (shown, count) = (hosts_set_aside[..hosts_set_aside.len().min(5)].join(", "), hosts_set_aside.len());
        notices.push(format!(
            "Hosts that keep failing, or asked for a long wait, were left for later: {shown} ({count} in all)."
        ));
    }
    if run.progress.queued > 0 {
        let command = if settings.is_demo { "freqdict build --demo" } else { "freqdict build" };
        notices.push(format!("Addresses still to visit: {}. `{command}` goes on with them.", run.progress.queued));
    }
    notices
}

fn commonest_failure(store: &Store) -> Result<String> {
    let group = store.address_groups()?.into_iter().find(|group| group.state == "failed");
    Ok(group.map_or_else(String::new, |group| {
        format!("{}: {}", group.url, group.detail.or(group.reason).unwrap_or_default())
    }))
}

fn why_no_words(store: &Store) -> Result<String> {
    let mut message = String::from("the corpus has no words");
    let groups = store.address_groups()?;
    for group in groups.iter().take(5) {
        let Some(reason) = group.reason.as_deref().and_then(Reason::from_name) else { continue };
        let detail = group.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
        message += &format!(
            "\n  {} {} as {}, because {} ({}{detail})",
            group.count,
            group.state,
            reason.name(),
            reason.meaning(),
            group.url
        );
        message += match reason {
            Reason::OtherLanguage => "; name the language with --lang",
            Reason::UnknownLanguage => "; name the language with --assume-lang",
            Reason::NoText | Reason::KeywordList => "; --all-text counts all that is visible",
            Reason::Garbled => "; --encoding may help",
            _ => "",
        };
    }
    if groups.iter().all(|group| group.reason.is_none()) {
        message += ": no document was read; check the inputs, the budgets, --include and --exclude";
    }
    Ok(message)
}
