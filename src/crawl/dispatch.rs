//! Choosing the next request of each host whose turn has come.

use std::time::Instant;

use url::Url;

use super::hosts::{HostId, RobotsRequest, Rules};
use super::{Answer, Crawler, Request, Visit};
use crate::corpus::{Address, State, Writer, since_1970};
use crate::document::{Reason, site_of};
use crate::error::Result;

/// Hosts being asked at one time. Each takes an open file, of which Linux allows 1,024 by default.
pub const MAX_IN_FLIGHT: usize = 400;
/// Pages that have arrived and wait to be read. It bounds memory when reading is the slow part.
const MAX_IN_WORK: usize = 256;
/// How many addresses a host may pass over in one turn before the others get theirs.
const MAX_PASSED: usize = 500;

impl Crawler {
    /// Sends every request that is due. Returns when the next one will be.
    pub fn dispatch(&mut self, store: &mut Writer) -> Result<Option<Instant>> {
        loop {
            if self.in_flight >= MAX_IN_FLIGHT || self.in_work >= MAX_IN_WORK || self.has_spent_budget() {
                return Ok(None);
            }
            match self.hosts.next(self.is_quiet()) {
                Some(host) => self.take_turn(store, host)?,
                None if self.is_quiet() && !self.hosts.has_work() && self.descend(store)? => {}
                None => return Ok(self.hosts.next_turn()),
            }
        }
    }

    /// With `--per-level`, a depth is opened once all above it is read and its best are known.
    fn descend(&mut self, store: &Writer) -> Result<bool> {
        let Some(keep) = self.settings.per_level else { return Ok(false) };
        let Some(depth) = store.shallowest_queued(self.level)? else { return Ok(false) };
        store.cap_level(depth, keep)?;
        self.level = depth;
        self.wake_queued_hosts(store)?;
        Ok(true)
    }

    fn take_turn(&mut self, store: &mut Writer, host: HostId) -> Result<()> {
        if let Some(errand) = self.hosts[host].errands.pop_front() {
            return self.send(store, host, Request::Robots(host, errand));
        }
        // The choice is better for knowing the last pages' links and yield; speed needs overlap.
        let ahead = if self.topic.is_set() || self.crawl_job.has_budget { 1 } else { 8 };
        for _ in 0..MAX_PASSED {
            let next = if self.hosts[host].pages_in_work < ahead {
                store.next_of(&self.hosts[host].name, self.level)?
            } else {
                None
            };
            let Some(mut address) = next else {
                self.hosts.idle(host);
                return Ok(());
            };
            let Ok(url) = Url::parse(&address.url) else {
                store.pass_over(address.id, State::Failed, &Reason::Unreadable.into())?;
                continue;
            };
            if self.is_put_back(&mut address, &url) {
                store.save_address(&mut address, &self.hosts[host].name)?;
                continue;
            }
            let origin = url.origin().ascii_serialization();
            match self.hosts[host].rules.get(&origin) {
                Some(Rules::Awaited) => {
                    self.hosts.idle(host);
                    return Ok(());
                }
                Some(Rules::Known { robots, until }) if *until > Instant::now() => {
                    if robots.allows(&url) {
                        return self.visit(store, host, address, url);
                    }
                    match address.is_visited {
                        true => store.store(address.id, &Err(Reason::Robots.into()), None).map(drop)?,
                        false => store.pass_over(address.id, State::Skipped, &Reason::Robots.into())?,
                    }
                }
                Some(Rules::Unavailable { why, until }) if *until > Instant::now() => {
                    // Links to a dead port or scheme must not hold up the rest of their host.
                    let is_host_down =
                        !self.hosts[host].rules.values().any(|rules| matches!(rules, Rules::Known { .. }));
                    if is_host_down && address.depth != Some(0) && store.is_long_queue(&self.hosts[host].name)? {
                        self.hosts[host].not_before = *until;
                        break;
                    }
                    let state = if why.reason == Reason::PrivateAddress { State::Skipped } else { State::Failed };
                    store.pass_over(address.id, state, why)?;
                }
                _ => {
                    self.hosts[host].rules.insert(origin.clone(), Rules::Awaited);
                    let url = url.join("/robots.txt").unwrap_or(url);
                    let errand = RobotsRequest { url, owner: host, origin, redirects: 0, attempts: 0 };
                    return self.send(store, host, Request::Robots(host, errand));
                }
            }
        }
        self.hosts.line_up(host);
        Ok(())
    }

    /// Applies what has been learnt or set since the address was queued. True if that changed it.
    fn is_put_back(&self, address: &mut Address, url: &Url) -> bool {
        if address.is_visited && self.bounds.is_reachable(url) {
            return false;
        }
        let pages = site_of(url).and_then(|site| self.pages_of_sites.get(site)).copied().unwrap_or(0);
        let is_start = self.bounds.is_start(&address.url);
        let (state, reason) =
            match self.bounds.admit(url, address.depth.unwrap_or(0), super::discover::is_list(address)) {
                (State::Queued, _) if self.settings.max_pages_per_site.is_some_and(|max| pages >= max) => {
                    (State::Skipped, Some(Reason::SiteCap))
                }
                (State::Queued, _) if !is_start && self.yields.is_trap(url) => (State::Skipped, Some(Reason::Trap)),
                admitted => admitted,
            };
        let sinking = if is_start { 0 } else { self.yields.sinking(url) };
        let is_changed = state != State::Queued || sinking > address.sunk;
        if is_changed {
            (address.state, address.reason, address.sunk) = (state, reason, sinking.max(address.sunk));
        }
        is_changed
    }

    fn visit(&mut self, store: &Writer, host: HostId, mut address: Address, url: Url) -> Result<()> {
        address.state = State::Taken;
        store.save_address(&mut address, &self.hosts[host].name)?;
        let visit =
            Visit { validators: store.validators(address.id)?, address, url, host, header_rules: (false, false) };
        self.charge(&visit, true);
        self.hosts.count_turn();
        self.send(store, host, Request::Page(visit))
    }

    /// Counts a request against the budget and its site's cap, or takes that back if it gave no page.
    pub(super) fn charge(&mut self, visit: &Visit, is_page: bool) {
        self.pages = if is_page { self.pages + 1 } else { self.pages - 1 };
        if let Some(site) =
            site_of(&visit.url).filter(|_| !visit.address.is_visited && self.settings.max_pages_per_site.is_some())
        {
            let pages = self.pages_of_sites.entry(site.to_owned()).or_default();
            *pages = if is_page { *pages + 1 } else { *pages - 1 };
        }
    }

    fn send(&mut self, store: &Writer, host: HostId, request: Request) -> Result<()> {
        let host = &self.hosts[host];
        store.set_not_before(&host.name, since_1970() + self.delay().max(host.crawl_delay))?;
        self.in_flight += 1;
        let (fetcher, answers) = (self.fetcher.clone(), self.answers.clone());
        let task = async move {
            let (url, validators) = match &request {
                Request::Robots(_, errand) => (errand.url.clone(), None),
                Request::Page(visit) => (visit.url.clone(), Some(visit.validators.clone())),
            };
            // In a task of its own, so that even a panic comes back as an answer.
            let fetched = tokio::spawn(async move { fetcher.get(&url, validators.as_ref()).await }).await;
            let response = fetched.unwrap_or_else(|panic| Err(Reason::Unreadable.because(panic)));
            // The build may have stopped listening.
            let _ = answers.send(Answer { request, response, at: Instant::now() });
        };
        if let Some(runtime) = &self.runtime {
            runtime.spawn(task);
        }
        Ok(())
    }
}
