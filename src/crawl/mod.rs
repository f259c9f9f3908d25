//! Decides what to fetch and when, politely, and fetches it.
//!
//! The [`Crawler`] is a state machine that the build drives from the corpus writer's thread, so
//! the queue, the links and the documents share one transaction. It is asked to `dispatch`
//! requests, is told of each `answer`, and hands pages over for reading; their links and their
//! yield come back to it through `store_page`.

mod address;
mod answers;
mod demo;
mod discover;
mod dispatch;
mod fetch;
mod guard;
mod hosts;
pub mod lists;
pub mod robots;
mod scope;
pub mod seeds;
mod warc;
mod yields;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use foldhash::HashMap;
use url::Url;

pub use demo::DemoServer;
pub use discover::Outlinks;
pub use scope::{Filters, Topic};
pub use yields::Harvest;

use crate::corpus::{Address, CrawlSettings, Validators, Writer, since_1970};
use crate::document::{Skip, site_of};
use crate::error::{Failure, Result};
use fetch::{Fetcher, Response};
use guard::Guard;
use hosts::{HostId, Hosts, RobotsRequest};
use scope::Bounds;
use warc::Warc;
use yields::Yields;

pub const DEFAULT_DELAY: f64 = 1.0;
pub const DEFAULT_TIMEOUT: f64 = 30.0;

/// What one run is to do, beside the stored settings.
#[derive(Debug, Clone, Default)]
pub struct CrawlJob {
    /// The start addresses given this time. If there are any, other sites' queues wait.
    pub starts: Vec<Url>,
    /// The proxy's address with its password, which the stored settings lack.
    pub proxy: Option<Url>,
    pub max_pages: Option<u64>,
    /// Whether any budget makes requests scarce.
    pub has_budget: bool,
    /// Whether addresses that earlier settings ruled out may now be in.
    pub has_new_settings: bool,
}

/// A request for a page.
pub struct Visit {
    address: Address,
    url: Url,
    host: HostId,
    validators: Validators,
    /// Whether `X-Robots-Tag` asks not to index, and not to follow.
    pub header_rules: (bool, bool),
}

impl Visit {
    pub fn url(&self) -> &Url {
        &self.url
    }
}

enum Request {
    Robots(HostId, RobotsRequest),
    Page(Visit),
}

pub struct Answer {
    request: Request,
    response: Result<Response, Skip>,
    at: Instant,
}

pub struct Crawler {
    settings: CrawlSettings,
    crawl_job: CrawlJob,
    bounds: Bounds,
    topic: Arc<Topic>,
    hosts: Hosts,
    yields: Yields,
    fetcher: Fetcher,
    runtime: Option<tokio::runtime::Runtime>,
    answers: Sender<Answer>,
    warc: Option<Warc>,
    /// Requests under way, and pages being read.
    in_flight: usize,
    in_work: usize,
    /// Pages fetched in this run, and those requested that may yet be.
    pages: u64,
    pages_of_sites: HashMap<String, u32>,
    /// The depth that `--per-level` has let the crawl down to.
    level: u32,
    has_answer: bool,
}

impl Crawler {
    pub fn start(
        store: &Writer,
        settings: CrawlSettings,
        crawl_job: CrawlJob,
        topic: Arc<Topic>,
    ) -> Result<(Self, Receiver<Answer>)> {
        let starts: Vec<Url> = settings.starts.iter().filter_map(|start| start.parse().ok()).collect();
        let guard = Arc::new(Guard::new(&starts, crawl_job.proxy.as_ref()));
        let timeout = Duration::from_secs_f64(settings.timeout_seconds.unwrap_or(DEFAULT_TIMEOUT));
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
        let (answers, receiver) = crossbeam_channel::unbounded();
        let committed = store.warc_length()?;
        let user_agent = fetch::user_agent(settings.contact.as_deref());
        let mut crawler = Self {
            bounds: Bounds::new(&settings, guard.clone())?,
            fetcher: Fetcher::new(settings.contact.as_deref(), crawl_job.proxy.as_ref(), timeout, guard)?,
            runtime: Some(runtime.map_err(|error| Failure::Crawler(error.to_string()))?),
            warc: settings.warc.as_deref().map(|path| Warc::open(path, committed, &user_agent)).transpose()?,
            level: if settings.per_level.is_some() { 0 } else { u32::MAX },
            hosts: Hosts::default(),
            yields: Yields::default(),
            pages_of_sites: HashMap::default(),
            in_flight: 0,
            in_work: 0,
            pages: 0,
            has_answer: false,
            settings,
            crawl_job,
            topic,
            answers,
        };
        if crawler.settings.max_pages_per_site.is_some() {
            for (url, pages) in store.pages_by_host()? {
                let site = url.parse().ok().and_then(|url| site_of(&url).map(str::to_owned));
                *crawler.pages_of_sites.entry(site.unwrap_or_default()).or_default() += pages;
            }
        }
        store.requeue_unfinished()?;
        crawler.queue_starts(store)?;
        crawler.wake_queued_hosts(store)?;
        Ok((crawler, receiver))
    }

    fn wake_queued_hosts(&mut self, store: &Writer) -> Result<()> {
        let site = |host: &str| site_of(&format!("http://{host}/").parse().ok()?).map(str::to_owned);
        let moved = self.settings.moved_starts.iter().filter_map(|start| start.parse().ok());
        let given: Vec<Url> = self.crawl_job.starts.iter().cloned().chain(moved).collect();
        let sites: foldhash::HashSet<&str> = given.iter().filter_map(site_of).collect();
        let takes_all = self.crawl_job.starts.is_empty() || self.settings.scope == crate::corpus::Scope::Any;
        for host in store.hosts_with_queues()? {
            if takes_all || site(&host).is_some_and(|site| sites.contains(site.as_str())) {
                self.wake(store, &host)?;
            }
        }
        Ok(())
    }

    fn delay(&self) -> Duration {
        Duration::from_secs_f64(self.settings.delay_seconds.unwrap_or(DEFAULT_DELAY))
    }

    /// Lines a host up. An earlier run's wait still holds, and if that run may have been killed
    /// just after a request that it never recorded, so does one more delay.
    fn wake(&mut self, store: &Writer, name: &str) -> Result<HostId> {
        const UNRECORDED: Duration = Duration::from_secs(3);
        let id = match self.hosts.find(name) {
            Some(id) => id,
            None => {
                let recent = store.not_before(name)?.filter(|&at| at + UNRECORDED > since_1970());
                let wait = recent.map(|at| at.saturating_sub(since_1970()).max(self.delay()));
                self.hosts.add(name, Instant::now() + wait.unwrap_or_default())
            }
        };
        self.hosts.wake(id);
        Ok(id)
    }

    fn is_quiet(&self) -> bool {
        self.in_flight == 0 && self.in_work == 0
    }

    pub fn has_spent_budget(&self) -> bool {
        self.crawl_job.max_pages.is_some_and(|max| self.pages >= max)
    }

    /// True after a `dispatch` that left nothing under way and nothing to wait for.
    pub fn is_finished(&self) -> bool {
        self.is_quiet() && (self.has_spent_budget() || !self.hosts.has_work())
    }

    /// Whether any server has answered at all.
    pub fn has_answer(&self) -> bool {
        self.has_answer
    }

    /// The hosts that a finished crawl has set aside, with addresses still in their queues.
    pub fn hosts_set_aside(&self, store: &Writer) -> Result<Vec<String>> {
        let queued: foldhash::HashSet<String> = store.hosts_with_queues()?.into_iter().collect();
        Ok(self.hosts.waiting().into_iter().filter(|&name| queued.contains(name)).map(str::to_owned).collect())
    }

    /// Brings the WARC file level with the transaction that is about to end.
    pub fn before_commit(&mut self, store: &Writer, is_last: bool) -> Result<()> {
        match &mut self.warc {
            Some(warc) => store.set_warc_length(Some(warc.sync()?).filter(|_| !is_last)),
            None => Ok(()),
        }
    }
}

impl Drop for Crawler {
    /// A name lookup can hang for a long time, and nobody needs its answer.
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
