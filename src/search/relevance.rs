//! BM25F: a word's occurrences are weighted by field and summed, and then saturate together.
//!
//! The work for a word follows the number of its occurrences, and not the size of the corpus.

use super::catalogue::Catalogue;
use super::matching::{INFLECTED, Matches};
use super::options::Weights;
use super::selection::Set;
use crate::error::Result;
use crate::index::{Snapshot, Zone};

/// BM25's saturation of term frequency. This and the catalogue's `B` are Anserini's defaults.
const K1: f64 = 0.9;
/// The zones of the index, and then the incoming anchors.
pub const FIELDS: [&str; 5] = ["text", "title", "headings", "address", "anchors"];
const ANCHORS: usize = Zone::ALL.len();

pub struct Scorer<'a> {
    pub snapshot: &'a Snapshot,
    pub catalogue: &'a Catalogue,
    pub weights: Weights,
}

/// A word of the query in one live document.
pub struct Occurrences {
    pub number: u32,
    /// For each field, the sum of what the occurrences there are worth.
    worths: [f32; FIELDS.len()],
    /// The plain count in each zone.
    pub counts: [u32; Zone::ALL.len()],
}

impl Scorer<'_> {
    /// The documents that have the word, in no order.
    pub fn occurrences(&self, word: &Matches) -> Result<Vec<Occurrences>> {
        let (documents, mut tokens) = (self.catalogue.cards.len(), 0);
        for matched in &word.types {
            tokens += self.snapshot.segments[matched.id.segment as usize].postings_of(matched.id.number)?.len();
        }
        let mut found = Vec::<Occurrences>::with_capacity(tokens.min(documents));
        // For each document, its index among those found, plus one.
        let mut indexes = vec![0_u32; documents];
        let mut add = |number: u32, field: usize, count: u32, worth: f32| {
            let index = &mut indexes[number as usize];
            if *index == 0 {
                found.push(Occurrences { number, worths: Default::default(), counts: Default::default() });
                *index = found.len() as u32;
            }
            let own = &mut found[*index as usize - 1];
            own.worths[field] += count as f32 * worth;
            own.counts.get_mut(field).into_iter().for_each(|plain| *plain += count);
        };
        for matched in &word.types {
            self.snapshot.segments[matched.id.segment as usize].each_occurrence(
                matched.id.number,
                |document, zone, count| {
                    let number = self.catalogue.number(matched.id.segment, document);
                    if !word.in_title || zone == Zone::Title {
                        add(number, zone as usize, count, matched.worth);
                    }
                    if !word.in_title && zone == Zone::Headings {
                        add(number, Zone::Text as usize, count, matched.worth);
                    }
                },
            )?;
        }
        for (head, worth) in &word.heads {
            self.catalogue
                .links
                .anchors(head)
                .iter()
                .for_each(|anchor| add(anchor.number, ANCHORS, anchor.count, *worth));
        }
        found.retain(|own| self.catalogue.live[own.number as usize] && own.worths.iter().any(|&worth| worth > 0.0));
        Ok(found)
    }

    pub fn set(&self, occurrences: &[Occurrences]) -> Set {
        let mut set = vec![false; self.catalogue.cards.len()];
        occurrences.iter().for_each(|own| set[own.number as usize] = true);
        set
    }

    /// The word's inverse document frequency. A document with only a stray relative of the word does not make it commoner.
    pub fn idf(&self, occurrences: &[Occurrences]) -> f64 {
        let close = occurrences.iter().filter(|own| own.worths.iter().any(|&worth| worth >= INFLECTED)).count();
        let with_word = if close > 0 { close } else { occurrences.len() } as f64;
        (1.0 + (self.catalogue.documents as f64 - with_word + 0.5) / (with_word + 0.5)).ln()
    }

    /// Each field's worth, times its weight, over its length's norm.
    #[inline]
    fn weighted(&self, own: &Occurrences) -> [f32; FIELDS.len()] {
        let Weights { text, title, headings, address, anchors, .. } = self.weights;
        let weights = [text, title, headings, address, anchors];
        std::array::from_fn(|field| match weights[field] as f32 * own.worths[field] {
            weighted if field == ANCHORS || weighted == 0.0 => weighted,
            weighted => weighted / self.catalogue.norm(own.number, field),
        })
    }

    /// Adds the word's score to that of each document that has it. `rarity` is its idf times its share of the query.
    pub fn add(&self, occurrences: &[Occurrences], rarity: f64, scores: &mut [f64]) {
        occurrences
            .iter()
            .for_each(|own| scores[own.number as usize] += rarity * saturated(self.weighted(own).iter().sum()));
    }

    /// The word's score in one document, divided among the fields by their weights.
    pub fn parts(&self, own: &Occurrences, rarity: f64) -> [f64; FIELDS.len()] {
        let weighted = self.weighted(own);
        let (score, all) = (rarity * saturated(weighted.iter().sum()), weighted.map(f64::from).iter().sum::<f64>());
        weighted.map(|weight| if weight > 0.0 { score * f64::from(weight) / all } else { 0.0 })
    }
}

fn saturated(weight: f32) -> f64 {
    f64::from(weight) * (K1 + 1.0) / (f64::from(weight) + K1)
}
