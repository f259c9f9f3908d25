//! How much new text each part of a site has been giving.
//!
//! Addresses are grouped by host, by their first folders, and by their *shape*: the address with
//! its numbers and parameter values blanked. A group whose latest pages gave little sinks in the
//! queue. A shape that goes on and on with nothing new is a trap.

use foldhash::{HashMap, HashSet};
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

/// A page with fewer new words in the wanted languages is barren.
const FEW_WORDS: u64 = 10;
/// This many pages of one shape in a row, that neither have new text nor lead to any, are a trap.
const TRAP_PAGES: u32 = 100;
/// Above this many groups or wordings the record starts afresh, which bounds its memory.
const REMEMBERED: usize = 500_000;

/// What reading a page gave.
#[derive(Debug, Clone, Copy)]
pub struct Harvest {
    pub new_words: u64,
    /// Whether it was left out for its language, and so may well be new.
    pub is_foreign: bool,
    /// The same for pages that differ only in numbers.
    pub wording: u64,
}

#[derive(Default)]
pub struct Yields {
    /// For each group, its barren pages since the last good one.
    barren: HashMap<u64, u32>,
    /// For each shape, its pages since the last with anything new.
    stale: HashMap<u64, u32>,
    wordings: HashSet<u64>,
}

impl Yields {
    /// Returns whether the page had anything new, in any language.
    pub fn note(&mut self, url: &Url, harvest: Harvest) -> bool {
        if self.barren.len().max(self.wordings.len()) > REMEMBERED {
            *self = Self::default();
        }
        for group in groups(url).chain([key(url.host_str().unwrap_or_default())]) {
            let streak = self.barren.entry(group).or_default();
            *streak = if harvest.new_words < FEW_WORDS { *streak + 1 } else { 0 };
        }
        let is_new = self.wordings.insert(harvest.wording) && (harvest.new_words > 0 || harvest.is_foreign);
        let streak = self.stale.entry(shape(url)).or_default();
        *streak = if is_new { 0 } else { *streak + 1 };
        is_new
    }

    /// A list of articles has no text of its own, but it is no trap while it leads to some.
    pub fn credit(&mut self, referrer: &Url) {
        self.stale.remove(&shape(referrer));
    }

    pub fn is_trap(&self, url: &Url) -> bool {
        self.stale.get(&shape(url)).is_some_and(|&streak| streak >= TRAP_PAGES)
    }

    /// How far down its queue the address belongs: 1 after four barren pages, 2 after sixteen, 3 after 64.
    pub fn sinking(&self, url: &Url) -> u32 {
        groups(url).filter_map(|group| self.barren.get(&group)?.checked_ilog(4)).max().unwrap_or(0).min(3)
    }

    pub fn barren_pages(&self, host: &str) -> u32 {
        self.barren.get(&key(host)).copied().unwrap_or(0)
    }
}

fn key(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

/// A page that names its language in a parameter is judged by that alone.
fn groups(url: &Url) -> impl Iterator<Item = u64> {
    let (host, path) = (url.host_str().unwrap_or_default(), url.path());
    let mut pairs = url.query().unwrap_or_default().split('&');
    let language =
        pairs.find(|pair| ["lang=", "language=", "locale=", "hl=", "L="].iter().any(|name| pair.starts_with(name)));
    let folders = path.match_indices('/').skip(1).take(2).map(move |(at, _)| key(&format!("{host}{}", &path[..=at])));
    let usual = folders.chain([shape(url)]).filter(move |_| language.is_none());
    usual.chain(language.map(|pair| key(&format!("{host}?{pair}"))))
}

fn shape(url: &Url) -> u64 {
    let mut shape = format!("{}:", url.host_str().unwrap_or_default());
    for segment in url.path().split('/') {
        // The letters before the first digit tell `dzien-17` from `artykul-17`, unless they are chance.
        let stem = segment.find(|c: char| c.is_ascii_digit()).map_or(segment, |digit| {
            Some(&segment[..digit])
                .filter(|stem| stem.ends_with(['-', '_', ',', '.', '=']) || segment[digit..].len() < 10)
                .unwrap_or("")
        });
        shape.extend([stem, if stem.len() < segment.len() { "*/" } else { "/" }]);
    }
    let mut names: Vec<&str> =
        url.query().unwrap_or_default().split('&').filter_map(|pair| Some(pair.split_once('=')?.0)).collect();
    names.sort_unstable();
    names.dedup();
    key(&(shape + if url.query().is_some() { "?" } else { "" } + &names.join("&")))
}
