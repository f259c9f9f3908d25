//! A crawl: the writer's thread drives the crawler, and the workers read its pages.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{select, unbounded};

use super::read::{read, workers};
use super::run::{Run, TICK};
use crate::corpus::{NewDocument, Settings};
use crate::crawl::{CrawlJob, Crawler, Outlinks, Topic, Visit};
use crate::document::{Lang, RawDocument, Reason, Skip};
use crate::error::Result;

/// Counting a long queue takes a while.
const COUNT_QUEUE_EVERY: Duration = Duration::from_secs(2);

struct Page {
    visit: Visit,
    document: Result<NewDocument, Skip>,
    wording: u64,
    links: Outlinks,
}

pub struct Ending {
    pub has_answer: bool,
    pub hosts_set_aside: Vec<String>,
}

pub fn crawl(run: &mut Run<'_>, settings: &Settings, crawl_job: CrawlJob, threads: usize) -> Result<Ending> {
    if run.options.refresh || run.options.older_than.is_some() {
        run.writer.requeue_due(run.options.older_than)?;
    }
    let lang = settings.languages.0.first().and_then(|code| Lang::from_stored(code));
    let topic = Arc::new(Topic::new(settings.crawl.topic.as_deref().unwrap_or_default(), lang));
    let (mut crawler, answers) = Crawler::start(run.writer, settings.crawl.clone(), crawl_job, topic.clone())?;
    let (pool, settings) = (workers(threads)?, Arc::new(settings.clone()));
    let (to_writer, pages) = unbounded::<Page>();
    let mut counted: Option<Instant> = None;
    // A page that is under way at a stop stays marked as taken, and the next run asks for it again.
    let is_finished = loop {
        if run.must_stop() {
            break false;
        }
        let next_turn = crawler.dispatch(run.writer)?;
        if crawler.is_finished() {
            break !crawler.has_spent_budget();
        }
        if run.is_commit_due() {
            crawler.before_commit(run.writer, false)?;
            run.commit()?;
            if counted.is_none_or(|at| at.elapsed() >= COUNT_QUEUE_EVERY) {
                (run.progress.queued, counted) = (run.writer.queued()?, Some(Instant::now()));
            }
        }
        let wait = next_turn.map_or(TICK, |at| at.saturating_duration_since(Instant::now()).min(TICK));
        select! {
            recv(answers) -> answer => {
                let Ok(answer) = answer else { break false };
                let Some((visit, raw)) = crawler.answer(run.writer, answer)? else { continue };
                let (settings, topic, to_writer) = (settings.clone(), topic.clone(), to_writer.clone());
                pool.spawn(move || drop(to_writer.send(prepare(visit, raw, &settings, &topic))));
            }
            recv(pages) -> page => {
                let Ok(Page { visit, document, wording, links }) = page else { break false };
                // The next request goes out first, so that the server works while the page is stored.
                crawler.dispatch(run.writer)?;
                let words = crawler.store_page(run.writer, visit, &document, wording, links)?;
                run.count(words);
            }
            default(wait) => {}
        }
    };
    crawler.before_commit(run.writer, true)?;
    run.commit()?;
    run.progress.queued = run.writer.queued()?;
    let hosts_set_aside = if is_finished { crawler.hosts_set_aside(run.writer)? } else { Vec::new() };
    Ok(Ending { has_answer: crawler.has_answer(), hosts_set_aside })
}

fn prepare(visit: Visit, raw: RawDocument, settings: &Settings, topic: &Topic) -> Page {
    let (mut document, digests) = match read(&raw, &settings.crawl.reading, &settings.languages) {
        Ok(read) => read,
        Err(skip) => return Page { visit, document: Err(skip), wording: 0, links: Outlinks::default() },
    };
    let (noindex, nofollow) = visit.header_rules;
    let noindex = noindex || document.pointers.noindex;
    let links = Outlinks::of(&mut document, visit.url(), nofollow, topic);
    let (document, wording) = NewDocument::new(raw.origin, &document, &digests, links.is_alias, settings);
    Page { visit, document: if noindex { Err(Reason::Noindex.into()) } else { document }, wording, links }
}
