//! What search knows of each document beside its postings. It depends on the whole corpus, so it is
//! computed once for a snapshot, and cached.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;

use super::pagerank::Graph;
use super::query::first_day;
use crate::corpus::DocumentId;
use crate::document::Lang;
use crate::error::{Failure, Result};
use crate::index::{Arrays, Cache, Snapshot, Zone};
use crate::text::{Analyser, Strings};

pub const CACHE_NAME: &str = "catalogue";
/// How far a field's length lowers the worth of an occurrence in it.
const B: f32 = 0.75;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Card {
    /// 0 for a document that is gone.
    pub id: DocumentId,
    /// 0 for one that was not crawled.
    pub pagerank: f64,
    /// Its place in corpus order.
    pub order: u32,
    /// YYYYMMDD, or 0.
    pub date: u32,
    /// Places in [`Catalogue::names`].
    pub source: u32,
    pub host: u32,
    pub lang: u32,
    pub filetype: u32,
}

pub struct Catalogue {
    /// By the documents' numbers.
    pub cards: Vec<Card>,
    pub names: Strings,
    pub documents: usize,
    /// The pages among which PageRank is divided.
    pub pages: u64,
    pub languages: Vec<Lang>,
    /// For each zone and number, what an occurrence is divided by.
    pub norms: Vec<Vec<f32>>,
    /// The heads of the words in incoming anchors, in byte order, and for each the documents' numbers and counts.
    anchor_heads: Strings,
    anchor_ends: Vec<u32>,
    anchor_counts: Vec<[u32; 2]>,
}

impl Catalogue {
    pub fn of(snapshot: &Snapshot) -> Result<Self> {
        if let Some(catalogue) = Cache::open(snapshot, CACHE_NAME).and_then(|cache| Self::load(snapshot, &cache)) {
            return catalogue;
        }
        let cache = Cache::make(snapshot, CACHE_NAME, |_, _| Ok(()), |(), _| compute(snapshot))?;
        Self::load(snapshot, &cache).ok_or(Failure::Mismatch)?
    }

    fn load(snapshot: &Snapshot, cache: &Cache) -> Option<Result<Self>> {
        let stored: Vec<Card> = cache.array(0)?;
        let orders: HashMap<DocumentId, usize> = stored.iter().map(|card| card.id).zip(0..).collect();
        let card = |id: Option<DocumentId>| {
            id.and_then(|id| orders.get(&id)).map_or_else(Card::default, |&order| stored[order])
        };
        let (cards, mut numbers): (Vec<Card>, _) =
            (snapshot.numbered().map(card).collect(), vec![u32::MAX; stored.len()]);
        (0..)
            .zip(&cards)
            .filter(|(_, card)| card.id != 0)
            .for_each(|(number, card)| numbers[card.order as usize] = number);
        let mut anchor_counts: Vec<[u32; 2]> = cache.array(7)?;
        anchor_counts.iter_mut().for_each(|[order, _]| *order = numbers[*order as usize]);
        let (names, pages) = (cache.strings(1)?, *cache.array(3)?.first()?);
        let (anchor_heads, anchor_ends) = (cache.strings(4)?, cache.array(6)?);
        let documents = cards.iter().filter(|card| card.id != 0).count();
        let norms = Zone::ALL.iter().map(|&zone| Ok(norms(&snapshot.lengths(zone)?, &cards))).collect::<Result<_>>();
        Some(norms.and_then(|norms| {
            Ok(Self {
                languages: snapshot.languages()?,
                cards,
                names,
                documents,
                pages,
                norms,
                anchor_heads,
                anchor_ends,
                anchor_counts,
            })
        }))
    }

    pub fn name(&self, number: u32) -> &str {
        self.names.get(number as usize)
    }

    /// The numbers of the documents whose incoming anchors have a word with this head, each with its count.
    pub fn anchors(&self, head: &str) -> impl Iterator<Item = [u32; 2]> {
        let found = self.anchor_heads.search_by(|other| other.cmp(head));
        let range = found.map_or(0..0, |at| self.anchor_ends[at] as usize..self.anchor_ends[at + 1] as usize);
        self.anchor_counts[range].iter().copied().filter(|[number, _]| *number != u32::MAX)
    }
}

/// The mean length is that of the documents that have the field.
fn norms(lengths: &[u32], cards: &[Card]) -> Vec<f32> {
    let filled = lengths.iter().zip(cards).filter(|(length, card)| **length > 0 && card.id != 0);
    let (sum, count) = filled.fold((0, 0), |total, (&length, _)| (total.0 + u64::from(length), total.1 + 1_u64));
    let per_token = B * count as f32 / sum.max(1) as f32;
    lengths.iter().map(|&length| 1.0 - B + per_token * length as f32).collect()
}

fn compute(snapshot: &Snapshot) -> Result<Arrays> {
    let graph = Graph::read(&snapshot.store, true)?;
    let (ranks, pages): (_, HashMap<&str, usize>) =
        (graph.ranks(), graph.urls.iter().map(String::as_str).zip(0..).collect());
    let (mut cards, mut names, mut numbers) = (Vec::new(), Strings::default(), HashMap::<String, u32>::default());
    let (mut analyser, mut anchors) =
        (Analyser::new(snapshot.lexicons.clone()), BTreeMap::<String, BTreeMap<u32, u32>>::new());
    snapshot.store.each_described(|document| {
        let mut name = |name: &str| {
            numbers.get(name).copied().unwrap_or_else(|| {
                names.push(name);
                *numbers.entry(name.to_owned()).or_insert(names.len() as u32 - 1)
            })
        };
        let (page, order, url) =
            (pages.get(document.url.as_str()).copied(), cards.len() as u32, url::Url::parse(&document.url).ok());
        cards.push(Card {
            id: document.id,
            pagerank: page.map_or(0.0, |page| ranks[page]),
            order,
            date: document.date.as_deref().and_then(first_day).unwrap_or(0),
            source: name(&document.source),
            host: name(url.as_ref().and_then(url::Url::host_str).unwrap_or_default()),
            lang: name(document.lang.as_deref().unwrap_or_default()),
            filetype: name(&url.as_ref().map(filetype).unwrap_or_default()),
        });
        for (_, anchor, _) in page
            .into_iter()
            .flat_map(|page| graph.anchors.range((page, String::new(), 0)..(page + 1, String::new(), 0)))
        {
            analyser.analyse(anchor, document.lang.as_deref().and_then(Lang::from_stored));
            for token in 0..analyser.settings.len() {
                *anchors.entry(analyser.head(token).to_owned()).or_default().entry(order).or_default() += 1;
            }
        }
    })?;
    let ends = anchors.values().scan(0, |end, counts| {
        *end += counts.len() as u32;
        Some(*end)
    });
    let mut arrays = Arrays::default();
    arrays.add(&cards);
    arrays.add_strings(&names);
    arrays.add(&[ranks.len() as u64]);
    arrays.add_strings(&anchors.keys().collect());
    arrays.add(&Vec::from_iter([0].into_iter().chain(ends)));
    arrays.add(&Vec::from_iter(anchors.values().flatten().map(|(&order, &count)| [order, count])));
    Ok(arrays)
}

/// The extension of its address. On the web, whatever is not named as a kind of document is `html`.
fn filetype(url: &url::Url) -> String {
    const DOCUMENTS: [&str; 12] =
        ["txt", "md", "pdf", "docx", "pptx", "xlsx", "odt", "rtf", "epub", "xml", "srt", "vtt"];
    let name = url.path().rsplit('/').next().unwrap_or_default();
    match name.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase().as_str() {
        "htm" | "xhtml" | "shtml" => "html",
        other if url.scheme().starts_with("http") && !DOCUMENTS.contains(&other) => "html",
        other => other,
    }
    .to_owned()
}
