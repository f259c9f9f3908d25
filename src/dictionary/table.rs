//! The figures of every item of one unit, and their orders.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::measures::{Figures, Meter};
use super::options::Sort;
use super::text::{BREAK, Part, Text};
use crate::error::Result;
use crate::index::{Arrays, Cache};

/// Items are numbered in alphabetical order, so that ties go by number.
#[derive(Default)]
pub struct Table {
    pub figures: Vec<Figures>,
    /// The items that occur.
    pub by_count: Vec<u32>,
    /// Each item's place, from 0, when every source has one vote.
    pub balanced_places: Vec<u32>,
    /// Whether the balanced rates were given, and stand in for the support.
    pub is_support_a_rate: bool,
    /// What rates are taken of, and the occurrences of all items.
    pub totals: [u64; 2],
}

impl Table {
    pub const ARRAYS: usize = 4;

    pub fn new(figures: Vec<Figures>, totals: [u64; 2]) -> Self {
        let occurring = (0..).zip(&figures).filter(|(_, figures)| figures.count > 0);
        let mut counts: Vec<_> = occurring.map(|(item, figures)| (Reverse(figures.count), item)).collect();
        counts.par_sort_unstable();
        let by_count: Vec<u32> = counts.into_iter().map(|(_, item)| item).collect();
        let mut balanced_places = vec![0; figures.len()];
        // Equal support goes by count, and then by the alphabet.
        for (place, item) in (0..).zip(falling(&by_count, |item| figures[item].support, |place, _| place)) {
            balanced_places[item as usize] = place;
        }
        Self { figures, by_count, balanced_places, totals, is_support_a_rate: false }
    }

    /// Measures these documents. `items` has the item, of so many, that each symbol stands for.
    pub fn of_words(text: &Text, parts: &[Part], items: &[u32], so_many: usize) -> Result<Self> {
        let mut counts = vec![0; so_many];
        text.each(parts, |_, symbols| words(symbols).for_each(|symbol| counts[items[symbol as usize] as usize] += 1))?;
        Self::of_counts(text, parts, items, &counts)
    }

    /// The same, where each item's count is known.
    pub fn of_counts(text: &Text, parts: &[Part], items: &[u32], counts: &[u64]) -> Result<Self> {
        let (mut meter, mut own) = (Meter::new(counts, text.whole(parts)), Vec::new());
        text.each(parts, |start, symbols| {
            // Breaks are left out with no branch.
            let mut length = 0;
            own.resize(symbols.len(), 0);
            for &symbol in symbols {
                own[length] = items[symbol as usize];
                length += usize::from(symbol != BREAK);
            }
            meter.add_document(start.source, &own[..length]);
        })?;
        let (figures, total) = meter.finish();
        Ok(Self::new(figures, [total; 2]))
    }

    /// The alphabet is no order of frequency, so it gives that of counts.
    pub fn order(&self, sort: Sort) -> Vec<u32> {
        let mut order = self.by_count.clone();
        match sort {
            Sort::Count | Sort::Alpha => {}
            Sort::Balanced => {
                self.by_count.iter().for_each(|&item| order[self.balanced_places[item as usize] as usize] = item);
            }
            Sort::Arf => order = falling(&order, |item| self.figures[item].arf, |_, item| item),
        }
        order
    }

    pub fn per_million(&self, item: usize) -> f64 {
        self.figures[item].count as f64 * 1e6 / self.totals[0] as f64
    }

    /// Support is no rate, so the item in the k-th place gets the k-th highest raw rate.
    pub fn balanced(&self, item: usize) -> f64 {
        if self.is_support_a_rate {
            return self.figures[item].support;
        }
        self.per_million(self.by_count[self.balanced_places[item] as usize] as usize)
    }

    pub fn store<'a>(&'a self, arrays: &mut Arrays<'a>) {
        arrays.add(&self.figures);
        arrays.add(&self.by_count);
        arrays.add(&self.balanced_places);
        arrays.add(&self.totals);
    }

    pub fn load(cache: &Cache, first: usize) -> Option<Self> {
        let (figures, by_count, balanced_places) =
            (cache.array(first)?, cache.array(first + 1)?, cache.array(first + 2)?);
        Some(Self {
            figures,
            by_count,
            balanced_places,
            totals: cache.array(first + 3)?.try_into().ok()?,
            is_support_a_rate: false,
        })
    }
}

pub fn words(symbols: &[u32]) -> impl Iterator<Item = u32> {
    symbols.iter().copied().filter(|&symbol| symbol != BREAK)
}

/// The items by a value that is never negative. `tie` is given an item's place in `items`, and the item.
fn falling(items: &[u32], value: impl Fn(usize) -> f64, tie: fn(u32, u32) -> u32) -> Vec<u32> {
    // The bits of such floats sort as their values do.
    let key = |(place, &item): (u32, &u32)| (Reverse(value(item as usize).to_bits()), tie(place, item), item);
    let mut keys: Vec<_> = (0..).zip(items).map(key).collect();
    keys.par_sort_unstable();
    keys.into_iter().map(|key| key.2).collect()
}
