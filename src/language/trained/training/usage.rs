//! What plain text shows of words that the treebank lacks: their capitals, and the common words that stand beside them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use compact_str::CompactString;
use foldhash::HashMap;
use itertools::Itertools;

use super::examples::{Examples, Input};
use crate::base::error::Result;
use crate::base::stop;
use crate::language::setting::{Tokens, find_settings};
use crate::language::trained::features::Usage;
use crate::language::trained::items::{Capitals, Item, sentences};
use crate::language::trained::table::Table;
use crate::language::{Profile, Words};

/// The number of the treebank's commonest words and marks that count as neighbours. With the side, each fits a byte.
const NEIGHBOURS: usize = 128;
const KEPT_NEIGHBOURS: usize = 6;
const MIN_COUNT: u32 = 2;
const MAX_WORDS: usize = 100_000;

#[derive(Default)]
struct Observed {
    count: u32,
    /// How often it stood where capitals tell something, and how often it had one there.
    telling: u32,
    capitalised: u32,
    neighbours: BTreeMap<u8, u32>,
}

pub fn observe(text: &[String], examples: &Examples, profile: &Profile) -> Result<Table<Usage>> {
    let common = common_items(examples);
    let (mut words, mut settings) = (Words::default(), Vec::new());
    let mut observed = HashMap::<CompactString, Observed>::default();
    let mut totals = [0_u64; 2 * NEIGHBOURS];
    for text in text {
        stop::check()?;
        words.cut(text, profile);
        find_settings(text, &words, &mut settings);
        let tokens = Tokens { text, words: &words, settings: &settings };
        let mut items = Vec::new();
        for sentence in sentences(tokens, &[]) {
            sentence.each_item(tokens, |item| match item {
                Item::Word(index) => items.push((Some(index), common.get(words.form(&words.tokens()[index])))),
                Item::Number(_, signs) | Item::Marks(signs) => items.push((None, common.get(signs.as_str()))),
            });
        }
        for (at, index) in items.iter().enumerate().filter_map(|(at, item)| Some((at, item.0?))) {
            let word = observed.entry(words.form(&words.tokens()[index]).into()).or_default();
            word.count += 1;
            if settings[index].tells_case {
                word.telling += 1;
                word.capitalised += u32::from(Capitals::of(&settings[index]) != Capitals::None);
            }
            for (side, place) in [(0, at.wrapping_sub(1)), (1, at + 1)] {
                if let Some(&(_, Some(&number))) = items.get(place) {
                    *word.neighbours.entry(2 * number + side).or_default() += 1;
                    totals[usize::from(2 * number + side)] += 1;
                }
            }
        }
    }
    let frequent = observed.iter().filter(|(_, word)| word.count >= MIN_COUNT);
    let frequent = frequent.sorted_by_key(|&(form, word)| (Reverse(word.count), form)).take(MAX_WORDS);
    Ok(Table::new(frequent.map(|(form, word)| (form, word.usage(&totals))).collect()))
}

impl Observed {
    fn usage(&self, totals: &[u64]) -> Usage {
        // Dividing by the root of a neighbour's own count favours those that are both frequent and particular to the word.
        let weight = |&(&number, &count): &(&u8, &u32)| f64::from(count) / (totals[usize::from(number)] as f64).sqrt();
        let typical = self.neighbours.iter().sorted_by(|a, b| weight(b).total_cmp(&weight(a))).take(KEPT_NEIGHBOURS);
        let quarters = (4 * u64::from(self.capitalised) + u64::from(self.telling) / 2).checked_div(self.telling.into());
        Usage {
            capitalised_quarters: quarters.map(|quarters| quarters as u8),
            neighbours: typical.map(|(&number, _)| number).sorted().collect(),
        }
    }
}

fn common_items(examples: &Examples) -> HashMap<&str, u8> {
    let mut counts = BTreeMap::<&str, u32>::new();
    for (Input::Word(text, _) | Input::Signs(text), count) in examples.inputs.iter().zip(examples.input_counts()) {
        *counts.entry(text).or_default() += count;
    }
    let commonest = counts.into_iter().sorted_by_key(|&(_, count)| Reverse(count)).map(|(text, _)| text);
    commonest.zip(0..NEIGHBOURS as u8).collect()
}
