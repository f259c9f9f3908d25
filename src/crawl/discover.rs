//! How addresses enter the queue: as starts, links, redirects and entries of lists.

use std::collections::VecDeque;

use foldhash::HashMap;
use url::Url;

use super::address::normalise;
use super::lists::Entry;
use super::{Crawler, Topic, Visit};
use crate::corpus::{Address, AddressId, Edge, ListedDate, State, Writer};
use crate::document::{Document, Reason, Skip};
use crate::error::Result;

const MAX_REDIRECTS: u32 = 10;
/// Frames within frames, and lists of lists, are no hops; this bounds how far they can lead.
const MAX_NESTING: u32 = 20;
/// More incoming links do not move an address further up its queue.
const MAX_INCOMING: i32 = 100;
/// Sitemaps come after the pages of their depth, so that each is read only once it is needed.
const LIST_INCOMING: i32 = -1;

pub fn is_list(address: &Address) -> bool {
    address.incoming == LIST_INCOMING
}

struct Outlink {
    url: Url,
    anchor: String,
    edge: Edge,
    is_list: bool,
    date: Option<ListedDate>,
}

/// Where a page leads, each address once. It is made off the writer's thread.
#[derive(Default)]
pub struct Outlinks {
    links: Vec<Outlink>,
    refresh: Option<Url>,
    /// How many of the topic's words the page has.
    on_topic: u32,
    pub is_alias: bool,
}

impl Outlinks {
    pub fn of(document: &mut Document, page: &Url, nofollow: bool, topic: &Topic) -> Self {
        let pointers = std::mem::take(&mut document.pointers);
        let elsewhere = |url: &str| normalise(url).filter(|url| url != page);
        let canonical = pointers.canonical.as_deref().and_then(elsewhere);
        let nofollow = nofollow || pointers.nofollow;
        let texts = document.title.iter().chain(document.paragraphs.iter().take(50).map(|paragraph| &paragraph.text));
        let mut this = Self {
            links: Vec::new(),
            refresh: pointers.refresh.as_deref().and_then(elsewhere).filter(|_| !nofollow),
            on_topic: topic.matches(texts.map(String::as_str)),
            is_alias: canonical.is_some(),
        };
        let canonical = canonical.map(|url| (url, String::new(), Edge::Canonical));
        let links = pointers.links.into_iter().filter_map(|link| {
            let edge = if link.nofollow {
                Edge::Nofollow
            } else if link.is_frame {
                Edge::Frame
            } else {
                Edge::Link
            };
            Some((elsewhere(&link.url)?, link.anchor, edge))
        });
        let mut places = HashMap::default();
        for (url, anchor, edge) in canonical.into_iter().chain(links) {
            let edge = if nofollow { Edge::Nofollow } else { edge };
            let place = *places.entry(url.clone()).or_insert(this.links.len());
            let Some(known) = this.links.get_mut(place) else {
                this.links.push(Outlink { url, anchor, edge, is_list: false, date: None });
                continue;
            };
            if anchor.len() > known.anchor.len() {
                known.anchor = anchor;
            }
            if known.edge == Edge::Nofollow || edge == Edge::Frame {
                known.edge = edge;
            }
        }
        this
    }

    pub(super) fn listed(entries: Vec<Entry>) -> Self {
        let link = |entry: Entry| {
            Some(Outlink {
                url: normalise(&entry.url)?,
                anchor: entry.title,
                edge: Edge::Listed,
                is_list: entry.is_list,
                date: entry.date,
            })
        };
        Self { links: entries.into_iter().filter_map(link).collect(), ..Self::default() }
    }

    pub(super) fn take_refresh(&mut self) -> Option<Url> {
        self.refresh.take()
    }
}

/// The depth and the nesting that an edge from `page` gives; `None` if it is not to be followed.
fn reach(page: &Address, edge: Edge) -> Option<(u32, u32)> {
    let depth = page.depth?;
    match edge {
        Edge::Nofollow => None,
        Edge::Link => Some((depth + 1, 0)),
        _ if page.redirects >= MAX_NESTING => None,
        Edge::Frame | Edge::Redirect | Edge::Canonical | Edge::Listed => Some((depth, page.redirects + 1)),
    }
}

impl Crawler {
    /// Queues the start addresses, and looks again at those that other settings ruled out.
    pub(super) fn queue_starts(&mut self, store: &Writer) -> Result<()> {
        for url in self.crawl_job.starts.clone() {
            let mut address = self.known_or_new(store, &url)?;
            // To name a removed or forbidden page again is to ask for it again.
            if matches!(address.reason, Some(Reason::Removed | Reason::Robots | Reason::OtherLanguage)) {
                address.state = State::Queued;
            }
            (address.depth, address.referrer) = (Some(0), None);
            self.place(store, &mut address, &url)?;
            self.spread_depth(store, address)?;
        }
        let mut last = 0;
        while self.crawl_job.has_new_settings {
            let addresses = store.unvisited_after(last)?;
            let Some(end) = addresses.last() else { break };
            last = end.id;
            for mut address in addresses {
                let Ok(url) = address.url.parse() else { continue };
                self.place(store, &mut address, &url)?;
            }
        }
        Ok(())
    }

    /// The sitemaps that a start site's robots.txt names are one hop from its start page.
    pub(super) fn queue_sitemaps(&mut self, store: &Writer, origin: &str, sitemaps: &[String]) -> Result<()> {
        let Some(origin) = Url::parse(origin).ok().filter(|origin| self.bounds.is_on_start_site(origin)) else {
            return Ok(());
        };
        for url in sitemaps.iter().filter_map(|sitemap| normalise(origin.join(sitemap).ok()?.as_str())) {
            let mut address = self.known_or_new(store, &url)?;
            if address.depth.is_none() {
                (address.depth, address.incoming) = (Some(1), LIST_INCOMING);
                self.place(store, &mut address, &url)?;
            }
        }
        Ok(())
    }

    /// Replaces the page's links in the graph, and queues what they lead to.
    pub(super) fn follow(&mut self, store: &Writer, visit: &Visit, outlinks: Outlinks) -> Result<()> {
        // A shorter way here may have been found while the page was being fetched.
        let page = store.address(visit.address.id)?;
        let is_revisit = store.forget_links(page.id)?;
        for link in outlinks.links {
            let mut target = self.known_or_new(store, &link.url)?;
            let mut is_changed = target.id == 0;
            let mut is_nearer = false;
            if let Some(reached) = reach(&page, link.edge) {
                is_nearer = arrive(&mut target, page.id, reached);
                is_changed |= is_nearer;
                if !target.is_visited && matches!(target.state, State::Queued | State::Linked) {
                    let (incoming, topic) = match link.edge {
                        _ if link.is_list || is_list(&target) => (LIST_INCOMING, 0),
                        Edge::Redirect if is_list(&page) => (LIST_INCOMING, 0),
                        Edge::Redirect => (page.incoming.max(target.incoming) + 1, page.topic),
                        _ => (
                            target.incoming + i32::from(!is_revisit),
                            self.topic.score(&link.anchor, &link.url, outlinks.on_topic),
                        ),
                    };
                    let rank = (incoming.min(MAX_INCOMING), topic.max(target.topic));
                    is_changed |= rank != (target.incoming, target.topic);
                    (target.incoming, target.topic) = rank;
                }
            }
            if is_changed {
                self.place(store, &mut target, &link.url)?;
            }
            link.date.iter().try_for_each(|date| store.add_listed_date(link.url.as_str(), date))?;
            store.add_link(page.id, target.id, link.edge, &link.anchor)?;
            if is_nearer && target.is_visited {
                self.spread_depth(store, target)?;
            }
        }
        Ok(())
    }

    /// The target waits in its own host's queue, so robots.txt and the delay hold for each hop.
    pub(super) fn redirect(&mut self, store: &mut Writer, visit: &Visit, target: Result<Url, Skip>) -> Result<()> {
        let id = visit.address.id;
        let target = match target {
            Ok(url) if visit.address.redirects >= MAX_REDIRECTS || leads_back(store, &url, id)? => {
                Err(Reason::RedirectLoop.because(url))
            }
            other => other,
        };
        let url = match target {
            Ok(url) => url,
            Err(skip) => return store.pass_over(id, State::Failed, &skip),
        };
        // A start page that has moved takes the scope with it.
        if self.bounds.is_start(visit.url.as_str()) && !self.bounds.is_start(url.as_str()) {
            self.bounds.add_start(&url);
            self.settings.moved_starts.push(url.to_string());
            let mut stored = store.settings()?;
            stored.crawl.moved_starts.clone_from(&self.settings.moved_starts);
            store.set_settings(&stored)?;
        }
        store.store(id, &Err(Reason::Redirect.because(&url)), None)?;
        let date = store.listed_date(visit.url.as_str())?;
        let links = vec![Outlink { url, anchor: String::new(), edge: Edge::Redirect, is_list: false, date }];
        self.follow(store, visit, Outlinks { links, ..Outlinks::default() })
    }

    fn known_or_new(&self, store: &Writer, url: &Url) -> Result<Address> {
        Ok(store.address_at(url.as_str())?.unwrap_or_else(|| Writer::blank_address(url.to_string())))
    }

    /// Saves an address, in the state that the crawl's bounds give it if it still awaits one.
    fn place(&mut self, store: &Writer, address: &mut Address, url: &Url) -> Result<()> {
        let is_ruled_out =
            matches!(address.reason, Some(Reason::Excluded | Reason::TooDeep | Reason::SiteCap | Reason::LevelCap));
        let is_open = address.state == State::Linked
            || (address.state == State::Skipped
                && !address.is_visited
                && (is_ruled_out || self.bounds.is_start(url.as_str())));
        if let Some(depth) = address.depth.filter(|_| is_open) {
            (address.state, address.reason) = self.bounds.admit(url, depth, is_list(address));
        }
        let host = url.host_str().unwrap_or_default();
        store.save_address(address, host)?;
        if address.state == State::Queued {
            self.wake(store, host)?;
        }
        Ok(())
    }

    /// A visited page has come nearer to the start, and so has all that it leads to.
    fn spread_depth(&mut self, store: &Writer, page: Address) -> Result<()> {
        let mut pages = VecDeque::from([page]);
        while let Some(page) = pages.pop_front() {
            for (target, edge) in store.links_of(page.id)? {
                let Some(reached) = reach(&page, edge) else { continue };
                let mut target = store.address(target)?;
                if arrive(&mut target, page.id, reached)
                    && let Ok(url) = target.url.parse()
                {
                    self.place(store, &mut target, &url)?;
                    pages.push_back(target);
                }
            }
        }
        Ok(())
    }
}

/// Notes a way to `target`. Returns whether it is the shortest so far.
fn arrive(target: &mut Address, from: AddressId, (depth, redirects): (u32, u32)) -> bool {
    let is_nearer = target.depth.is_none_or(|known| depth < known);
    if is_nearer {
        (target.depth, target.referrer, target.redirects) = (Some(depth), Some(from), redirects);
    }
    is_nearer
}

/// Whether the known redirects from `url` end at the address `to`.
fn leads_back(store: &Writer, url: &Url, to: AddressId) -> Result<bool> {
    let mut next = store.address_at(url.as_str())?.map(|address| address.id);
    for _ in 0..=MAX_REDIRECTS {
        let Some(id) = next.filter(|&id| id != to) else { break };
        next = store.links_of(id)?.into_iter().find(|link| link.1 == Edge::Redirect).map(|link| link.0);
    }
    Ok(next == Some(to))
}
