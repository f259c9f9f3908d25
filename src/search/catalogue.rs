//! What search knows of each document beside its tokens.
//!
//! Search keeps values for documents in arrays, so it numbers the documents of all segments one after another. Making the
//! catalogue reads one record for each document; what it knows from links is cached.

use foldhash::HashMap;
use roaring::RoaringBitmap;

use super::links::Links;
use crate::corpus::DocumentId;
use crate::document::Lang;
use crate::error::Result;
use crate::index::{IndexedDocument, Segments, Snapshot, Subcorpus, Zone};
use crate::text::Strings;

/// BM25's *b*: how far a field's length lowers the worth of an occurrence in it.
const B: f32 = 0.4;

#[derive(Clone, Copy)]
pub struct CatalogueEntry {
    /// 0 for a document that is gone.
    pub id: DocumentId,
    /// Its place in corpus order.
    pub order: u32,
    /// YYYYMMDD, or 0.
    pub date: u32,
    /// The next four are indexes into [`Catalogue::names`].
    pub source: u32,
    pub host: u32,
    pub lang: u32,
    pub filetype: u32,
    /// The tokens in each zone.
    pub lengths: [u32; 4],
}

#[derive(Default)]
pub struct Catalogue {
    /// One entry for each document, at the index of its number.
    pub cards: Vec<CatalogueEntry>,
    pub live: Vec<bool>,
    pub names: Strings,
    /// The live documents.
    pub documents: usize,
    pub languages: Vec<Lang>,
    pub links: Links,
    /// The number of each segment's first document.
    first_numbers: Vec<u32>,
    /// For each zone, [`B`] over the mean length of the documents that have it.
    norm_per_token: [f32; 4],
}

impl Catalogue {
    pub fn of(snapshot: &Snapshot) -> Result<Self> {
        let mut catalogue = Self { languages: snapshot.languages(), ..Self::default() };
        let mut name_indexes = HashMap::<&str, u32>::default();
        catalogue.cards.reserve_exact(snapshot.segments.iter().map(|segment| segment.document_count() as usize).sum());
        for segment in snapshot.segments.iter() {
            let mut index_of = |name| *name_indexes.entry(name).or_insert_with(|| catalogue.names.push(name));
            let names = (0..segment.name_count())
                .map(|own| segment.name(own).map(&mut index_of))
                .collect::<Result<Vec<_>>>()?;
            catalogue.first_numbers.push(catalogue.cards.len() as u32);
            catalogue.cards.extend((0..).zip(segment.document_records()?).map(|(number, record)| {
                let [source, host, lang, filetype] =
                    [record.source, record.host, record.lang, record.file_type].map(|own| names[own as usize]);
                let id = if segment.is_gone(number) { 0 } else { record.id };
                CatalogueEntry {
                    id,
                    order: 0,
                    date: record.date,
                    source,
                    host,
                    lang,
                    filetype,
                    lengths: record.lengths,
                }
            }));
        }
        for (order, document) in (1..).zip(Subcorpus::all().documents(&snapshot.segments)) {
            let number = catalogue.number_of(&document?);
            catalogue.cards[number as usize].order = order;
            catalogue.documents += 1;
        }
        catalogue.live = catalogue.cards.iter().map(|card| card.id != 0).collect();
        catalogue.norm_per_token = Zone::ALL.map(|zone| {
            let lengths =
                catalogue.cards.iter().filter(|card| card.id != 0).map(|card| u64::from(card.lengths[zone as usize]));
            let (tokens, documents) =
                lengths.fold((0, 0), |(tokens, documents), length| (tokens + length, documents + length.min(1)));
            B * documents as f32 / tokens.max(1) as f32
        });
        catalogue.links = Links::of(snapshot, &catalogue)?;
        Ok(catalogue)
    }

    pub fn name(&self, index: u32) -> &str {
        self.names.get(index as usize)
    }

    /// What an occurrence in a zone of this document is divided by.
    #[inline]
    pub fn norm(&self, number: u32, zone: usize) -> f32 {
        1.0 - B + self.norm_per_token[zone] * self.cards[number as usize].lengths[zone] as f32
    }

    /// The catalogue's number for the document with this number in this segment.
    #[inline]
    pub fn number(&self, segment: u32, document: u32) -> u32 {
        self.first_numbers[segment as usize] + document
    }

    pub fn number_of(&self, document: &IndexedDocument<'_>) -> u32 {
        self.number(document.segment, document.number)
    }

    pub fn subcorpus(&self, segments: &Segments, numbers: &[u32]) -> Subcorpus {
        let mut chosen = vec![RoaringBitmap::new(); segments.len()];
        for &number in numbers {
            let segment = self.first_numbers.partition_point(|&first| first <= number) - 1;
            chosen[segment].insert(number - self.first_numbers[segment]);
        }
        Subcorpus::of_numbers(segments, chosen)
    }
}
