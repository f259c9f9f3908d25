//! What search knows of each document beside its postings. It depends on the whole corpus, so it is
//! computed once for a snapshot, and cached.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;

use super::pagerank::Graph;
use super::query::first_day;
use crate::corpus::DocumentId;
use crate::document::Lang;
use crate::error::Result;
use crate::index::{Arrays, Cache, Snapshot, Zone};
use crate::text::{Analyser, Strings};

pub const CACHE_NAME: &str = "catalogue";
/// How far a field's length lowers the worth of an occurrence in it.
const B: f32 = 0.4;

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

#[derive(Default)]
pub struct Catalogue {
    /// By the documents' numbers.
    pub cards: Vec<Card>,
    pub live: Vec<bool>,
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
        let mut catalogue = Self::load(snapshot).map_or_else(|| compute(snapshot), Ok)?;
        catalogue.live = catalogue.cards.iter().map(|card| card.id != 0).collect();
        catalogue.documents = catalogue.live.iter().filter(|&&is_live| is_live).count();
        catalogue.norms = Zone::ALL.iter().map(|&zone| norms(&snapshot.lengths(zone), &catalogue.live)).collect();
        catalogue.languages = snapshot.languages();
        Ok(catalogue)
    }

    fn store(&self, snapshot: &Snapshot) {
        let mut arrays = Arrays::default();
        arrays.add(&self.cards);
        arrays.add_strings(&self.names);
        arrays.add(std::slice::from_ref(&self.pages));
        arrays.add_strings(&self.anchor_heads);
        arrays.add(&self.anchor_ends);
        arrays.add(&self.anchor_counts);
        arrays.store(&snapshot.segments, CACHE_NAME);
    }

    fn load(snapshot: &Snapshot) -> Option<Self> {
        let cache = Cache::open(&snapshot.segments, CACHE_NAME)?;
        Some(Self {
            cards: cache.array(0)?,
            names: cache.strings(1)?,
            pages: cache.array(3)?.pop()?,
            anchor_heads: cache.strings(4)?,
            anchor_ends: cache.array(6)?,
            anchor_counts: cache.array(7)?,
            ..Self::default()
        })
    }

    pub fn name(&self, number: u32) -> &str {
        self.names.get(number as usize)
    }

    /// The numbers of the documents whose incoming anchors have a word with this head, each with its count.
    pub fn anchors(&self, head: &str) -> impl Iterator<Item = [u32; 2]> {
        let found = self.anchor_heads.search_by(|other| other.cmp(head));
        let range = found.map_or(0..0, |at| self.anchor_ends[at] as usize..self.anchor_ends[at + 1] as usize);
        self.anchor_counts[range].iter().copied()
    }
}

/// The mean length is that of the documents that have the field.
fn norms(lengths: &[u32], live: &[bool]) -> Vec<f32> {
    let filled = lengths.iter().zip(live).map(|(&length, &is_live)| u64::from(if is_live { length } else { 0 }));
    let (sum, count) = filled.fold((0, 0), |total, length| (total.0 + length, total.1 + length.min(1)));
    let per_token = B * count as f32 / sum.max(1) as f32;
    lengths.iter().map(|&length| 1.0 - B + per_token * length as f32).collect()
}

fn compute(snapshot: &Snapshot) -> Result<Catalogue> {
    let graph = Graph::read(&snapshot.store, true)?;
    let (ranks, pages): (_, HashMap<&str, usize>) =
        (graph.ranks(), graph.urls.iter().map(String::as_str).zip(0..).collect());
    let places: HashMap<DocumentId, u32> =
        snapshot.numbered().zip(0..).filter_map(|(id, at)| Some((id?, at))).collect();
    let (mut cards, mut order) = (vec![Card::default(); snapshot.numbered().count()], 0);
    let (mut names, mut numbers) = (Strings::default(), HashMap::<String, u32>::default());
    let (mut analyser, mut anchors) =
        (Analyser::new(snapshot.lexicons.clone()), BTreeMap::<String, BTreeMap<u32, u32>>::new());
    for document in snapshot.store.documents_in_order()? {
        let Some(&number) = places.get(&document.id) else { continue };
        order += 1;
        let mut name = |name: &str| {
            numbers.get(name).copied().unwrap_or_else(|| *numbers.entry(name.to_owned()).or_insert(names.push(name)))
        };
        let (page, url) = (pages.get(document.url.as_str()).copied(), url::Url::parse(&document.url).ok());
        cards[number as usize] = Card {
            id: document.id,
            pagerank: page.map_or(0.0, |page| ranks[page]),
            order,
            date: document.date.as_deref().and_then(first_day).unwrap_or(0),
            source: name(&document.source),
            host: name(url.as_ref().and_then(url::Url::host_str).unwrap_or_default()),
            lang: name(document.lang.as_deref().unwrap_or_default()),
            filetype: name(&url.as_ref().map(filetype).unwrap_or_default()),
        };
        for (_, anchor, _) in page
            .into_iter()
            .flat_map(|page| graph.anchors.range((page, String::new(), 0)..(page + 1, String::new(), 0)))
        {
            analyser.analyse(anchor, document.lang.as_deref().and_then(Lang::from_stored));
            for token in 0..analyser.settings.len() {
                *anchors.entry(analyser.head(token).to_owned()).or_default().entry(number).or_default() += 1;
            }
        }
    }
    let ends = anchors.values().scan(0, |end, counts| {
        *end += counts.len() as u32;
        Some(*end)
    });
    let catalogue = Catalogue {
        cards,
        names,
        pages: ranks.len() as u64,
        anchor_heads: anchors.keys().collect(),
        anchor_ends: [0].into_iter().chain(ends).collect(),
        anchor_counts: anchors.values().flatten().map(|(&number, &count)| [number, count]).collect(),
        ..Catalogue::default()
    };
    catalogue.store(snapshot);
    Ok(catalogue)
}

/// The extension of its address. On the web, whatever is not named as a kind of document is `html`.
fn filetype(url: &url::Url) -> String {
    const DOCUMENTS: [&str; 14] =
        ["txt", "md", "pdf", "docx", "pptx", "xlsx", "odt", "odp", "ods", "rtf", "epub", "xml", "srt", "vtt"];
    let name = url.path().rsplit('/').next().unwrap_or_default();
    match name.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase().as_str() {
        "htm" | "xhtml" | "shtml" => "html",
        other if url.scheme().starts_with("http") && !DOCUMENTS.contains(&other) => "html",
        other => other,
    }
    .to_owned()
}
