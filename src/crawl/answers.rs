//! What each answer means for its address and its host.

use std::time::{Duration, Instant};

use http::header::{ETAG, LAST_MODIFIED, LOCATION};
use url::Url;

use super::address::normalise;
use super::dispatch::MAX_IN_FLIGHT;
use super::fetch::Response;
use super::hosts::{HostId, RobotsRequest, Rules};
use super::robots::{self, AGENT, Robots};
use super::{Answer, Crawler, Harvest, Outlinks, Request, Visit, lists};
use crate::corpus::{NewDocument, State, Writer, since_1970};
use crate::document::{Body, Origin, RawDocument, Reason, Skip, site_of};
use crate::error::Result;

const MAX_ATTEMPTS: u32 = 3;
/// RFC 9309 asks that five be followed.
const MAX_ROBOTS_REDIRECTS: u32 = 5;
const ROBOTS_LIFETIME: Duration = Duration::from_secs(24 * 3600);
/// After this many failures in a row, a host is left alone for [`SET_ASIDE`].
const MAX_FAILURES: u32 = 6;
const SET_ASIDE: Duration = Duration::from_secs(3600);
/// A page comes due after a day at first; half as long after each change, and twice after none.
const REVISIT_SECONDS: (i64, i64, i64) = (3600, 86_400, 180 * 86_400);

impl Crawler {
    /// Returns a page that is to be read and then given to [`Crawler::store_page`].
    pub fn answer(&mut self, store: &mut Writer, answer: Answer) -> Result<Option<(Visit, RawDocument)>> {
        self.in_flight -= 1;
        let (host, url, attempts) = match &answer.request {
            Request::Robots(host, errand) => (*host, &errand.url, errand.attempts),
            Request::Page(visit) => (visit.host, &visit.url, visit.address.attempts),
        };
        if let (Some(warc), Ok(response)) = (&mut self.warc, &answer.response) {
            warc.write(url, response)?;
        }
        self.pace(store, host, &answer, attempts)?;
        let page = match answer.request {
            Request::Robots(_, errand) => self.robots_answer(store, errand, answer.response, answer.at).map(|()| None),
            Request::Page(visit) => self.page_answer(store, visit, answer.response),
        };
        // Where requests are scarce, a host that gives nothing lets the others go first.
        let barren = self.yields.barren_pages(&self.hosts[host].name);
        if barren >= 4 && (self.crawl_job.has_budget || self.in_flight + 1 >= MAX_IN_FLIGHT) {
            self.hosts.rest(host, u64::from(barren.min(100)) * (1 + self.in_flight as u64));
        } else {
            self.hosts.line_up(host);
        }
        page
    }

    /// Sets when the host may be asked again, counting from the end of this answer.
    fn pace(&mut self, store: &Writer, id: HostId, answer: &Answer, attempts: u32) -> Result<()> {
        let delay = self.delay();
        let host = &mut self.hosts[id];
        let response = answer.response.as_ref().ok();
        host.has_answered |= response.is_some();
        self.has_answer |= response.is_some();
        let mut wait = delay.max(host.crawl_delay);
        if response.is_some_and(|response| matches!(response.status, 429 | 503)) {
            host.failures += 1;
            host.slowdown = (2 * host.slowdown.max(wait)).clamp(Duration::from_secs(1), Duration::from_secs(120));
            wait = wait.max(response.and_then(Response::retry_after).unwrap_or_default());
        } else if passing_fault(&answer.response).is_some() {
            // Retries come last in the queue, so a run of them says nothing about the host.
            host.failures += u32::from(attempts == 0);
            wait = wait.max(Duration::from_millis(250) * (1 + attempts));
        } else {
            host.failures = 0;
            host.slowdown = host.slowdown.mul_f64(0.5);
        }
        wait = wait.max(host.slowdown);
        store.set_not_before(&host.name, since_1970() + wait)?;
        // A host that answers 500 for some pages is still there.
        if host.failures >= MAX_FAILURES && response.is_none_or(|response| matches!(response.status, 429 | 502..=504)) {
            (wait, host.failures) = (wait.max(SET_ASIDE), MAX_FAILURES - 1);
        }
        host.not_before = host.not_before.max(answer.at + wait);
        Ok(())
    }

    fn robots_answer(
        &mut self,
        store: &Writer,
        mut errand: RobotsRequest,
        response: Result<Response, Skip>,
        at: Instant,
    ) -> Result<()> {
        let fault = passing_fault(&response);
        let robots = match response {
            Ok(response) if fault.is_none() && response.is_redirect() => {
                match redirect_target(&errand.url, &response) {
                    Ok(url) if !self.bounds.is_reachable(&url) => {
                        Err(Reason::PrivateAddress.because(format_args!("robots.txt leads to {url}")))
                    }
                    Ok(url) if errand.redirects < MAX_ROBOTS_REDIRECTS => {
                        let host = self.wake(store, url.host_str().unwrap_or_default())?;
                        self.hosts[host].errands.push_back(RobotsRequest {
                            url,
                            redirects: errand.redirects + 1,
                            ..errand
                        });
                        return Ok(());
                    }
                    Ok(_) => Ok(Robots::default()),
                    Err(skip) => Err(skip),
                }
            }
            Ok(Response { status: 200..300, body: Ok(file), .. }) => Ok(Robots::parse(&file, AGENT)),
            Ok(_) => fault
                .clone()
                .map_or(Ok(Robots::default()), |skip| Err(Reason::RobotsUnavailable.because(describe(&skip)))),
            Err(skip) => Err(skip),
        };
        let owner = errand.owner;
        match robots {
            Ok(robots) => {
                let host = &mut self.hosts[owner];
                host.crawl_delay = robots.delay;
                if !robots.delay.is_zero() {
                    host.not_before = host.not_before.max(at + robots.delay);
                    store.set_not_before(&host.name, since_1970() + host.not_before.saturating_duration_since(at))?;
                }
                self.queue_sitemaps(store, &errand.origin, &robots.sitemaps)?;
                self.hosts[owner].rules.insert(errand.origin, Rules::Known { robots, until: at + ROBOTS_LIFETIME });
            }
            // A host that has never answered gets no second timeout, so a dead network shows soon.
            Err(_)
                if fault.is_some_and(|fault| {
                    may_retry(&fault, errand.attempts + u32::from(!self.hosts[owner].has_answered))
                }) =>
            {
                errand.attempts += 1;
                let host = self.wake(store, errand.url.host_str().unwrap_or_default())?;
                self.hosts[host].errands.push_back(errand);
                return Ok(());
            }
            Err(skip) => {
                let retry_at = at + SET_ASIDE;
                self.hosts[owner].rules.insert(errand.origin, Rules::Unavailable { why: skip, until: retry_at });
            }
        }
        self.hosts.wake(owner);
        Ok(())
    }

    fn page_answer(
        &mut self,
        store: &mut Writer,
        mut visit: Visit,
        response: Result<Response, Skip>,
    ) -> Result<Option<(Visit, RawDocument)>> {
        let id = visit.address.id;
        store.set_status(id, response.as_ref().ok().map(|response| response.status))?;
        if let Some(fault) = passing_fault(&response) {
            self.charge(&visit, false);
            if !may_retry(&fault, visit.address.attempts) {
                return store.pass_over(id, State::Failed, &fault).map(|()| None);
            }
            // Links may have led to it since it was taken.
            let mut address = store.address(id)?;
            (address.state, address.attempts, address.sunk) = (State::Queued, address.attempts + 1, address.sunk + 1);
            return store.save_address(&mut address, &self.hosts[visit.host].name).map(|()| None);
        }
        let response = match response {
            Ok(response) => response,
            Err(skip) => {
                self.charge(&visit, false);
                let state = if skip.reason == Reason::PrivateAddress { State::Skipped } else { State::Failed };
                return store.pass_over(id, state, &skip).map(|()| None);
            }
        };
        if response.status == 304 && visit.validators.stamp.is_some() {
            return self.end_visit(store, visit, false).map(|()| None);
        }
        if matches!(response.status, 200 | 203) {
            visit.validators.etag = response.header(ETAG);
            visit.validators.last_modified = response.header(LAST_MODIFIED);
            return self.content(store, visit, response);
        }
        self.charge(&visit, false);
        let error = Reason::HttpError.because(response.status);
        match response.status {
            _ if response.is_redirect() => self.redirect(store, &visit, redirect_target(&visit.url, &response))?,
            404 | 410 => {
                store.store(id, &Err(error), None)?;
                store.set_failed(id)?;
                store.forget_links(id)?;
            }
            _ if response.is_bot_wall => store.pass_over(id, State::Skipped, &Reason::BotWall.into())?,
            _ => store.pass_over(id, State::Failed, &error)?,
        }
        self.end_visit(store, visit, false).map(|()| None)
    }

    fn content(
        &mut self,
        store: &mut Writer,
        mut visit: Visit,
        response: Response,
    ) -> Result<Option<(Visit, RawDocument)>> {
        let announced = response.content_type();
        let rules = response.headers.get_all("x-robots-tag").iter().filter_map(|value| value.to_str().ok());
        visit.header_rules = robots::header_rules(rules);
        let skip = match response.body.map(|bytes| (lists::parse(&bytes, Some(visit.url.as_str())), bytes)) {
            Ok((Some(Ok(entries)), bytes)) => {
                let stamp = Some(xxhash_rust::xxh3::xxh3_64(&bytes) as i64);
                let count = entries.len();
                self.charge(&visit, false);
                self.follow(store, &visit, Outlinks::listed(entries))?;
                store.store(
                    visit.address.id,
                    &Err(Reason::LinkList.because(format_args!("{count} addresses"))),
                    stamp,
                )?;
                let is_changed = stamp != visit.validators.stamp;
                return self.end_visit(store, visit, is_changed).map(|()| None);
            }
            Ok((None, bytes)) => match announced.body(visit.url.as_str(), bytes) {
                Ok(body) => return Ok(Some(self.hand_over(visit, body))),
                Err(skip) => skip,
            },
            Ok((Some(Err(skip)), _)) | Err(skip) => skip,
        };
        self.charge(&visit, false);
        store.store(visit.address.id, &Err(skip), None)?;
        self.end_visit(store, visit, false).map(|()| None)
    }

    fn hand_over(&mut self, visit: Visit, body: Body) -> (Visit, RawDocument) {
        self.in_work += 1;
        self.hosts[visit.host].pages_in_work += 1;
        let source = site_of(&visit.url).unwrap_or_default().to_owned();
        let origin = Origin { url: visit.url.to_string(), source, given_id: None };
        (visit, RawDocument { origin, body })
    }

    /// Stores a page that has been read, with its links. Returns the words that it added, or
    /// `None` if it was as before.
    pub fn store_page(
        &mut self,
        store: &mut Writer,
        visit: Visit,
        read: &Result<NewDocument, Skip>,
        wording: u64,
        mut links: Outlinks,
    ) -> Result<Option<u64>> {
        self.in_work -= 1;
        self.hosts[visit.host].pages_in_work -= 1;
        self.hosts.wake(visit.host);
        let (id, stamp) = (visit.address.id, read.as_ref().map_or(wording as i64, NewDocument::stamp));
        let is_changed = visit.validators.stamp != Some(stamp);
        let mut words = None;
        match links.take_refresh() {
            Some(target) => self.redirect(store, &visit, checked_target(&visit.url, Some(target)))?,
            None => {
                self.follow(store, &visit, links)?;
                if is_changed || read.is_err() {
                    words = Some(store.store(id, read, Some(stamp))?);
                }
            }
        }
        if let Some(new_words) = words.filter(|_| !visit.address.is_visited) {
            let is_foreign = read
                .as_ref()
                .is_err_and(|skip| matches!(skip.reason, Reason::OtherLanguage | Reason::UnspacedLanguage));
            let is_new = self.yields.note(&visit.url, Harvest { new_words, is_foreign, wording });
            let mut referrer = visit.address.referrer.filter(|_| is_new);
            for _ in 0..3 {
                let Some(page) = referrer.map(|id| store.address(id)).transpose()? else { break };
                page.url.parse().iter().for_each(|url| self.yields.credit(url));
                referrer = page.referrer;
            }
        }
        self.end_visit(store, visit, is_changed)?;
        Ok(words)
    }

    fn end_visit(&self, store: &Writer, mut visit: Visit, is_changed: bool) -> Result<()> {
        let (least, first, most) = REVISIT_SECONDS;
        let next = visit.validators.revisit_after.map_or(first, |last| if is_changed { last / 2 } else { last * 2 });
        visit.validators.revisit_after = Some(next.clamp(least, most));
        store.end_visit(visit.address.id, &visit.validators)
    }
}

/// The fault, if it is of a kind that may be gone next time.
fn passing_fault(response: &Result<Response, Skip>) -> Option<Skip> {
    let skip = match response {
        Ok(Response { status: status @ (408 | 429 | 500..), .. }) => return Some(Reason::HttpError.because(status)),
        Ok(Response { status: 200..300, body: Err(skip), .. }) | Err(skip) => skip,
        Ok(_) => return None,
    };
    matches!(skip.reason, Reason::Timeout | Reason::Connection | Reason::CutShort | Reason::Dns).then(|| skip.clone())
}

/// Timeouts are dear, and get one retry only.
fn may_retry(fault: &Skip, earlier_attempts: u32) -> bool {
    earlier_attempts + 1 < if matches!(fault.reason, Reason::Timeout | Reason::Dns) { 2 } else { MAX_ATTEMPTS }
}

fn describe(skip: &Skip) -> String {
    format!("{} {}", skip.reason.name(), skip.detail.as_deref().unwrap_or_default())
}

fn redirect_target(from: &Url, response: &Response) -> Result<Url, Skip> {
    let target = response.header(LOCATION).and_then(|location| from.join(&location).ok());
    checked_target(from, target.and_then(|target| normalise(target.as_str())))
}

fn checked_target(from: &Url, target: Option<Url>) -> Result<Url, Skip> {
    match target {
        Some(target) if from.scheme() == "https" && target.scheme() == "http" => {
            Err(Reason::BadRedirect.because(target))
        }
        target => target.ok_or_else(|| Reason::BadRedirect.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn https_is_never_downgraded() {
        let (secure, plain): (Url, Url) = ("https://x.pl/".parse().unwrap(), "http://x.pl/a".parse().unwrap());
        assert_eq!(checked_target(&secure, Some(plain.clone())).unwrap_err().reason, Reason::BadRedirect);
        assert_eq!(checked_target(&plain, Some(secure.clone())), Ok(secure));
    }
}
