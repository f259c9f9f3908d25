//! What the links of a crawl say of each page: its PageRank, and the words under which others link to it.
//!
//! Both depend on the whole graph, so they are computed when first asked for, and cached until the corpus changes.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};

use super::Catalogue;
use super::pagerank::Graph;
use crate::corpus::{AddressFilter, AddressRow};
use crate::document::Lang;
use crate::error::Result;
use crate::index::{Cache, CacheWriter, Snapshot, Subcorpus};
use crate::text::{Analyser, Strings};

const RANKS: &str = "pagerank";
const LINKS: &str = "links";

/// To be called when links may have changed with no document, which the index would not notice.
pub fn forget_cached_links(corpus: &std::path::Path) {
    [RANKS, LINKS].iter().for_each(|name| Cache::remove(corpus, name));
}

/// The PageRank of each crawled page.
struct Ranks {
    /// The addresses of the crawled pages, in byte order.
    urls: Strings,
    ranks: Vec<f64>,
}

impl Ranks {
    /// `graph` is the snapshot's, if the caller has read it.
    fn of(snapshot: &Snapshot, graph: Option<&Graph>) -> Result<Self> {
        let cache = Cache::open(&snapshot.segments, RANKS);
        if let Some(cached) =
            cache.and_then(|cache| Some(Self { urls: cache.strings("urls")?, ranks: cache.array("ranks")? }))
        {
            return Ok(cached);
        }
        let of_graph = |graph: &Graph| Self { urls: graph.urls.iter().collect(), ranks: graph.ranks() };
        let (ranks, mut cache) = match graph {
            Some(graph) => (of_graph(graph), CacheWriter::default()),
            None => (of_graph(&Graph::read(&snapshot.store, false)?), CacheWriter::default()),
        };
        cache.add_strings("urls", &ranks.urls);
        cache.add("ranks", &ranks.ranks);
        cache.store(&snapshot.segments, RANKS);
        Ok(ranks)
    }

    fn get(&self, url: &str) -> Option<f64> {
        self.urls.search_by(|other| other.cmp(url)).map(|page| self.ranks[page])
    }
}

/// [`Store::each_address`](crate::corpus::Store::each_address), with the pages' ranks.
pub fn each_ranked_address(
    snapshot: &Snapshot,
    filter: AddressFilter<'_>,
    mut visit: impl FnMut(AddressRow) -> bool,
) -> Result<()> {
    let ranks = Ranks::of(snapshot, None)?;
    let is_inside = snapshot.segments.addresses_inside()?;
    snapshot
        .store
        .each_address(filter, |row| !is_inside(&row.url) || visit(AddressRow { pagerank: ranks.get(&row.url), ..row }))
}

/// How often a word stands in the anchors that lead to one document.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct AnchorCount {
    /// The document's number in the catalogue.
    pub number: u32,
    pub count: u32,
}

#[derive(Default)]
pub struct Links {
    /// The pages among which PageRank is divided.
    pub pages: u64,
    /// Each document's PageRank, at the index of its number. It is empty if nothing was crawled.
    pub pageranks: Vec<f64>,
    /// The heads of the words in anchors, in byte order.
    anchor_heads: Strings,
    /// Where each head's counts start, and where the last one's end.
    anchor_starts: Vec<u32>,
    anchor_counts: Vec<AnchorCount>,
}

impl Links {
    pub fn of(snapshot: &Snapshot, catalogue: &Catalogue) -> Result<Self> {
        if let Some(cached) = Cache::open(&snapshot.segments, LINKS).and_then(|cache| Self::load(&cache)) {
            return Ok(cached);
        }
        let graph = Graph::read(&snapshot.store, true)?;
        if graph.urls.is_empty() {
            return Ok(Self::default());
        }
        let (links, mut cache) = (Self::compute(snapshot, catalogue, &graph)?, CacheWriter::default());
        cache.add("pages", std::slice::from_ref(&links.pages));
        cache.add("pageranks", &links.pageranks);
        cache.add_strings("anchor heads", &links.anchor_heads);
        cache.add("anchor starts", &links.anchor_starts);
        cache.add("anchor counts", &links.anchor_counts);
        cache.store(&snapshot.segments, LINKS);
        Ok(links)
    }

    fn load(cache: &Cache) -> Option<Self> {
        Some(Self {
            pages: cache.array("pages")?.pop()?,
            pageranks: cache.array("pageranks")?,
            anchor_heads: cache.strings("anchor heads")?,
            anchor_starts: cache.array("anchor starts")?,
            anchor_counts: cache.array("anchor counts")?,
        })
    }

    fn compute(snapshot: &Snapshot, catalogue: &Catalogue, graph: &Graph) -> Result<Self> {
        let (ranks, mut analyser) = (Ranks::of(snapshot, Some(graph))?, Analyser::new(snapshot.lexicons.clone()));
        let (mut pageranks, mut anchors) =
            (vec![0.0; catalogue.cards.len()], BTreeMap::<String, BTreeMap<u32, u32>>::new());
        for document in Subcorpus::all().documents(&snapshot.segments) {
            let document = document?;
            let number = catalogue.number_of(&document);
            pageranks[number as usize] = ranks.get(document.url).unwrap_or(0.0);
            for anchor in graph.anchors_of(document.url) {
                analyser.analyse(anchor, Lang::from_stored(catalogue.name(catalogue.cards[number as usize].lang)));
                for token in 0..analyser.settings.len() {
                    *anchors.entry(analyser.head(token).to_owned()).or_default().entry(number).or_default() += 1;
                }
            }
        }
        let ends = anchors.values().scan(0, |end, counts| {
            *end += counts.len() as u32;
            Some(*end)
        });
        Ok(Self {
            pages: ranks.ranks.len() as u64,
            pageranks,
            anchor_heads: anchors.keys().collect(),
            anchor_starts: [0].into_iter().chain(ends).collect(),
            anchor_counts: anchors.values().flatten().map(|(&number, &count)| AnchorCount { number, count }).collect(),
        })
    }

    /// 0 for a document that was not crawled.
    pub fn pagerank(&self, number: u32) -> f64 {
        self.pageranks.get(number as usize).copied().unwrap_or(0.0)
    }

    /// The documents whose incoming anchors have a word with this head.
    pub fn anchors(&self, head: &str) -> &[AnchorCount] {
        let found = self.anchor_heads.search_by(|other| other.cmp(head));
        &self.anchor_counts
            [found.map_or(0..0, |at| self.anchor_starts[at] as usize..self.anchor_starts[at + 1] as usize)]
    }
}
