//! Which addresses a crawl may visit, and how well they match its topic.

use std::sync::Arc;

use foldhash::HashSet;
use regex::RegexSet;
use url::{Position, Url};

use super::address::{is_not_text, is_runaway, readable};
use super::guard::AddressGuard;
use crate::base::document::{Lang, Reason, site_of};
use crate::base::error::{Failure, Message, Result};
use crate::base::phrase::phrase;
use crate::language::{Profile, Stemmer, Words, clean, without_diacritics};
use crate::store::corpus::{AddressState, CrawlSettings, Scope};

/// The regular expressions of the options `include` and `exclude`.
pub struct Filters {
    include: RegexSet,
    exclude: RegexSet,
}

impl Filters {
    pub fn new(include: &[String], exclude: &[String]) -> Result<Self> {
        let set = |setting, patterns: &[String]| {
            RegexSet::new(patterns.iter().filter(|pattern| !pattern.is_empty())).map_err(|error| {
                Failure::Usage(Message::about(setting, phrase!("needs a regular expression: {error}", error)))
            })
        };
        Ok(Self { include: set("include", include)?, exclude: set("exclude", exclude)? })
    }

    pub fn passes(&self, url: &str) -> bool {
        (self.include.is_empty() || matches(&self.include, url)) && !self.excludes(url)
    }

    /// Whether a row or a record passes, which goes by several addresses. None of them may be excluded, and one must be
    /// included, with or without its row number.
    pub fn admits(&self, urls: &[&str]) -> bool {
        let passes = |url: &&str| self.passes(url) || url.split_once('#').is_some_and(|(file, _)| self.passes(file));
        !urls.iter().any(|url| self.excludes(url)) && urls.iter().any(passes)
    }

    pub fn excludes(&self, url: &str) -> bool {
        !self.exclude.is_empty() && matches(&self.exclude, url)
    }
}

fn matches(set: &RegexSet, url: &str) -> bool {
    set.is_match(url) || set.is_match(&readable(url))
}

pub struct CrawlBounds {
    scope: Scope,
    starts: HashSet<String>,
    /// The targets of start addresses' temporary redirects. They are visited, but bring nothing else into the scope.
    detours: HashSet<String>,
    sites: HashSet<String>,
    /// Hosts with ports and folders, without a scheme.
    folders: HashSet<String>,
    depth: u32,
    filters: Filters,
    guard: Arc<AddressGuard>,
}

impl CrawlBounds {
    pub fn new(settings: &CrawlSettings, guard: Arc<AddressGuard>) -> Result<Self> {
        let mut bounds = Self {
            scope: settings.scope,
            starts: HashSet::default(),
            detours: HashSet::default(),
            sites: HashSet::default(),
            folders: HashSet::default(),
            depth: settings.depth.unwrap_or(u32::MAX),
            filters: Filters::new(&settings.include, &settings.exclude)?,
            guard,
        };
        let starts = settings.starts.iter().chain(&settings.moved_starts);
        starts.filter_map(|start| start.parse().ok()).for_each(|start| bounds.add_start(&start));
        Ok(bounds)
    }

    pub fn add_start(&mut self, start: &Url) {
        self.starts.insert(start.to_string());
        self.sites.extend(site_of(start).map(str::to_owned));
        let place = &start[Position::BeforeHost..Position::AfterPath];
        let (folder, name) = place.rsplit_once('/').unwrap_or((place, ""));
        // `/blog` is taken for a folder, and `/blog/index.html` for a page in one.
        self.folders.insert(if name.is_empty() || name.contains('.') { folder } else { place }.to_owned());
    }

    pub fn add_detour(&mut self, url: &Url) {
        self.detours.insert(url.to_string());
    }

    pub fn is_start(&self, url: &str) -> bool {
        self.starts.contains(url)
    }

    pub fn is_on_start_site(&self, url: &Url) -> bool {
        site_of(url).is_some_and(|site| self.sites.contains(site))
    }

    pub fn is_reachable(&self, url: &Url) -> bool {
        self.guard.allows(url)
    }

    pub fn is_inside(&self, url: &Url, depth: u32) -> bool {
        match self.scope {
            Scope::Any => true,
            // What a sitemap or feed lists as a start page need not lie under the list's own path.
            Scope::Path if depth > 0 => {
                let place = &url[Position::BeforeHost..Position::AfterPath];
                place
                    .match_indices('/')
                    .map(|(at, _)| &place[..at])
                    .chain([place])
                    .any(|folder| self.folders.contains(folder))
            }
            Scope::Path | Scope::Site => self.is_on_start_site(url),
        }
    }

    /// The state that an unvisited address belongs in. A site may keep its sitemaps anywhere, and under any name.
    pub fn admit(&self, url: &Url, depth: u32, is_list: bool) -> (AddressState, Option<Reason>) {
        let is_start = self.is_start(url.as_str()) || self.detours.contains(url.as_str());
        let reason = match () {
            () if !is_start && !is_list && !self.is_inside(url, depth) => {
                return (AddressState::Linked, Some(Reason::OutOfScope));
            }
            () if !self.guard.allows(url) => Reason::PrivateAddress,
            () if is_start => return (AddressState::Queued, None),
            () if !is_list && is_not_text(url) => Reason::UnsupportedFormat,
            () if is_runaway(url) => Reason::Trap,
            () if !is_list && !self.filters.passes(url.as_str()) => Reason::Excluded,
            () if depth > self.depth => Reason::TooDeep,
            () => return (AddressState::Queued, None),
        };
        (AddressState::Skipped, Some(reason))
    }
}

/// The words of `--topic`, cut to stems and without diacritics, as addresses spell them.
#[derive(Default)]
pub struct Topic(Vec<String>);

impl Topic {
    pub fn new(words: &str, lang: Option<Lang>) -> Self {
        let (profile, stemmer) = (Profile::of(lang), lang.and_then(Stemmer::of));
        let stem = |word: &str| {
            let stem = stemmer.as_ref().map(|stemmer| stemmer.stem(word)).filter(|stem| stem.chars().count() >= 3);
            without_diacritics(stem.as_deref().unwrap_or(word))
        };
        Self(Words::of(&clean(words), profile).words().filter(|word| !profile.is_stop_word(word)).map(stem).collect())
    }

    pub fn is_set(&self) -> bool {
        !self.0.is_empty()
    }

    /// How many of the topic's words begin some word of the texts.
    pub fn matches<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> u32 {
        let mut found = vec![false; self.0.len()];
        for text in texts.into_iter().take_while(|_| self.is_set()) {
            for word in without_diacritics(&text.to_lowercase()).split(|c: char| !c.is_alphabetic()) {
                found.iter_mut().zip(&self.0).for_each(|(found, stem)| *found |= word.starts_with(stem));
            }
        }
        found.into_iter().map(u32::from).sum()
    }

    /// A link's relevance to the topic. Its own words weigh more than those of the page that it stands on.
    pub fn score(&self, anchor: &str, url: &Url, on_page: u32) -> u32 {
        if !self.is_set() {
            return 0;
        }
        4 * self.matches([anchor]) + 3 * self.matches([&*readable(&url[Position::BeforePath..])]) + on_page.min(2)
    }
}
