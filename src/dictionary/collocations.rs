//! The words that keep a word company.

use foldhash::HashMap;
use rayon::prelude::*;
use serde::Serialize;

use super::measures::Association;
use super::text::BREAK;
use super::{Dictionary, Unit};
use crate::concordance::Neighbours;
use crate::error::Result;
use crate::index::{DocumentHits, Hits, TypeId};

/// A word that stands within three words of another, with no punctuation between them.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Collocation {
    /// The neighbour.
    pub word: String,
    /// The occurrences of the other word that have it as a neighbour.
    pub count: u64,
    /// 14 + log2 of Dice's coefficient.
    pub log_dice: f64,
    /// Mutual information, in bits.
    pub mi: f64,
    /// The t-score.
    pub t_score: f64,
}

/// What a word's hits tell of its surroundings.
pub struct Company<'a> {
    /// The strongest first. Each was seen at least twice.
    pub collocations: Vec<Collocation>,
    /// The word's count in each source that has it.
    pub by_source: HashMap<&'a str, u64>,
}

/// What is counted around the hits of some segments.
#[derive(Default)]
struct Tally<'a> {
    /// For each form or lemma, the hits that have it as a neighbour.
    together: HashMap<u32, u64>,
    by_source: HashMap<&'a str, u64>,
}

/// `hits` are those of the form or lemma with the number `word`.
pub fn company<'a>(
    dictionary: &Dictionary,
    unit: Unit,
    word: usize,
    hits: Hits<'a>,
    limit: usize,
) -> Result<Company<'a>> {
    let add_segment = |mut tally: Tally<'a>, segment: u32| {
        let mut neighbours = Neighbours::new(&hits.segments[segment as usize]);
        let word_of = |number| {
            let symbol = dictionary.text.running.symbol(TypeId { segment, number });
            Ok((symbol != BREAK).then(|| dictionary.readings[symbol as usize].item(unit)))
        };
        for found in hits.in_segment(segment)? {
            let DocumentHits { document, starts } = found?;
            *tally.by_source.entry(document.source).or_default() += starts.len() as u64;
            for start in starts {
                let around = neighbours.around(start, word_of)?;
                for (_, &other) in around.iter().enumerate().filter(|&(index, other)| !around[..index].contains(other))
                {
                    *tally.together.entry(other).or_default() += 1;
                }
            }
        }
        hits.segments[segment as usize].give_pages_back();
        Ok(tally)
    };
    let merge = |mut all: Tally<'a>, other: Tally<'a>| -> Result<_> {
        other.together.into_iter().for_each(|(word, count)| *all.together.entry(word).or_default() += count);
        other.by_source.into_iter().for_each(|(source, count)| *all.by_source.entry(source).or_default() += count);
        Ok(all)
    };
    let segments = (0..hits.segments.len() as u32).into_par_iter();
    let Tally { together, by_source } =
        segments.try_fold(Tally::default, add_segment).try_reduce(Tally::default, merge)?;

    let words = dictionary.words(unit)?;
    let association = |other: u32| Association {
        together: together[&other] as f64,
        apart: [word, other as usize].map(|word| words.count(word) as f64),
        total: words.table.totals.rate_base as f64,
    };
    let repeated = together.iter().filter(|&(&other, &count)| other as usize != word && count > 1);
    let mut scored = Vec::from_iter(repeated.map(|(&other, _)| (association(other).log_dice(), other)));
    scored.sort_unstable_by(|(a_score, a), (b_score, b)| b_score.total_cmp(a_score).then(a.cmp(b)));
    let collocations = scored.into_iter().take(limit).map(|(log_dice, other)| {
        let (association, word) = (association(other), words.vocabulary.words.get(other as usize).to_owned());
        Collocation {
            word,
            count: together[&other],
            log_dice,
            mi: association.mutual_information(),
            t_score: association.t_score(),
        }
    });
    Ok(Company { collocations: collocations.collect(), by_source })
}
