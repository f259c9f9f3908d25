//! BM25F: a word's occurrences are weighted by field and summed, and then saturate together.

use super::catalogue::Catalogue;
use super::matching::Matches;
use super::options::Weights;
use super::selection::Set;
use crate::error::Result;
use crate::index::{Snapshot, Zone};

const K1: f64 = 1.2;
/// The zones of the index, and then the incoming anchors.
pub const FIELDS: [&str; 5] = ["text", "title", "headings", "address", "anchors"];

pub struct Scorer<'a> {
    pub snapshot: &'a Snapshot,
    pub catalogue: &'a Catalogue,
    pub weights: Weights,
}

impl Scorer<'_> {
    /// Visits the number of each document that has the word in a field, with a count and its worth. It may visit one twice.
    pub fn each_count(&self, word: &Matches, field: usize, mut visit: impl FnMut(usize, u32, f32)) -> Result<()> {
        let Some(&zone) = Zone::ALL.get(field) else {
            for (head, worth) in &word.heads {
                self.catalogue.anchors(head).for_each(|[number, count]| visit(number as usize, count, *worth));
            }
            return Ok(());
        };
        let mut terms = word.terms.iter().filter(|term| term.0.zone == zone);
        terms.try_for_each(|(handle, worth, _)| {
            self.snapshot.each_count(handle, |number, count| visit(number as usize, count, *worth))
        })
    }

    /// Visits each live document that has the word, once for each field, with the word's weight there.
    fn each_weight(&self, word: &Matches, mut visit: impl FnMut(usize, usize, f32)) -> Result<()> {
        let Weights { text, title, headings, address, anchors, .. } = self.weights;
        let (mut counts, mut found) = (vec![0.0_f32; self.catalogue.cards.len()], Vec::new());
        for (field, weight) in [text, title, headings, address, anchors].into_iter().enumerate() {
            self.each_count(word, field, |number, count, worth| {
                if counts[number] == 0.0 {
                    found.push(number);
                }
                counts[number] += count as f32 * worth;
            })?;
            for number in found.drain(..) {
                let (count, norm) = (
                    std::mem::take(&mut counts[number]),
                    self.catalogue.norms.get(field).map_or(1.0, |norms| norms[number]),
                );
                if self.catalogue.cards[number].id != 0 {
                    visit(number, field, weight as f32 * count / norm);
                }
            }
        }
        Ok(())
    }

    /// Adds `share` of the word's score to each document's. Returns those that have it.
    pub fn add(&self, word: &Matches, share: f64, scores: &mut [f64]) -> Result<Set> {
        let (mut set, mut weights, mut found) = (vec![false; scores.len()], vec![0.0_f32; scores.len()], Vec::new());
        self.each_weight(word, |number, _, weight| {
            if !std::mem::replace(&mut set[number], true) {
                found.push(number);
            }
            weights[number] += weight;
        })?;
        let rarity = share * self.idf(found.len());
        found.into_iter().for_each(|number| scores[number] += rarity * saturated(weights[number]));
        Ok(set)
    }

    /// The word's score in one document, divided among the fields by their weights.
    pub fn parts(&self, word: &Matches, set: &Set, wanted: usize) -> Result<[f64; 5]> {
        let mut weights = [0.0; 5];
        self.each_weight(word, |number, field, weight| weights[field] += if number == wanted { weight } else { 0.0 })?;
        let (sum, rarity) = (weights.iter().sum::<f32>(), self.idf(set.iter().filter(|&&has| has).count()));
        Ok(weights.map(|weight| if weight > 0.0 { rarity * saturated(sum) * f64::from(weight / sum) } else { 0.0 }))
    }

    pub fn idf(&self, with_word: usize) -> f64 {
        (1.0 + (self.catalogue.documents as f64 - with_word as f64 + 0.5) / (with_word as f64 + 0.5)).ln()
    }
}

fn saturated(weight: f32) -> f64 {
    f64::from(weight) * (K1 + 1.0) / (f64::from(weight) + K1)
}
