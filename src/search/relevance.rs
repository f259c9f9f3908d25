//! BM25F: a word's occurrences are weighted by field and summed, and then saturate together.

use super::catalogue::Catalogue;
use super::matching::{INFLECTED, Matches, RELATED};
use super::options::Weights;
use super::selection::Set;
use crate::error::Result;
use crate::index::{Snapshot, Zone};

/// With the catalogue's `B`, Anserini's defaults.
const K1: f64 = 0.9;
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

    /// Visits each field that has the word, with every document's count there and its weight. The passes are
    /// over all documents, which is quicker than picking some out.
    fn each_field(&self, word: &Matches, mut visit: impl FnMut(usize, &[f32], &[f32])) -> Result<()> {
        let Weights { text, title, headings, address, anchors, .. } = self.weights;
        let (mut counts, mut weights) = (vec![0.0_f32; self.catalogue.cards.len()], Vec::new());
        for (field, weight) in [text, title, headings, address, anchors].into_iter().enumerate() {
            let mut is_found = false;
            self.each_count(word, field, |number, count, worth| {
                counts[number] += count as f32 * worth;
                is_found = true;
            })?;
            if is_found {
                weights.clear();
                weights.extend(counts.iter().map(|count| weight as f32 * count));
                if let Some(norms) = self.catalogue.norms.get(field) {
                    weights.iter_mut().zip(norms).for_each(|(weight, norm)| *weight /= norm);
                }
                visit(field, &counts, &weights);
                counts.fill(0.0);
            }
        }
        Ok(())
    }

    /// Adds `share` of the word's score to each document's. Returns those that have it, and its rarity. A
    /// document with only a stray relative of the word does not make it commoner.
    pub fn add(&self, word: &Matches, share: f64, scores: &mut [f64]) -> Result<(Set, f64)> {
        let (mut most, mut sums) = (vec![0.0_f32; scores.len()], vec![0.0_f32; scores.len()]);
        self.each_field(word, |_, counts, weights| {
            most.iter_mut().zip(counts).for_each(|(most, &count)| *most = if count > *most { count } else { *most });
            sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
        })?;
        let having =
            |least: f32| most.iter().zip(&self.catalogue.live).map(move |(&most, &is_live)| (most >= least) & is_live);
        let count = |least| having(least).map(usize::from).sum::<usize>();
        let rarity =
            share * self.idf(Some(count(INFLECTED)).filter(|&close| close > 0).unwrap_or_else(|| count(RELATED)));
        scores.iter_mut().zip(&sums).for_each(|(score, &sum)| *score += rarity * saturated(sum));
        Ok((having(RELATED).collect(), rarity))
    }

    /// The word's score in one document, divided among the fields by their weights.
    pub fn parts(&self, word: &Matches, rarity: f64, number: usize) -> Result<[f64; 5]> {
        let mut own = [0.0; 5];
        self.each_field(word, |field, _, weights| own[field] = weights[number])?;
        let sum: f32 = own.iter().sum();
        let all: f64 = own.map(f64::from).iter().sum();
        Ok(own.map(|weight| if weight > 0.0 { rarity * saturated(sum) * f64::from(weight) / all } else { 0.0 }))
    }

    fn idf(&self, with_word: usize) -> f64 {
        (1.0 + (self.catalogue.documents as f64 - with_word as f64 + 0.5) / (with_word as f64 + 0.5)).ln()
    }
}

fn saturated(weight: f32) -> f64 {
    f64::from(weight) * (K1 + 1.0) / (f64::from(weight) + K1)
}
