//! The words that keep a word company.

use serde::Serialize;

use super::measures::Association;
use super::text::BREAK;
use super::{Dictionary, Unit};
use crate::concordance::WINDOW;
use crate::error::Result;

/// The share of a verb's clauses that must have `się`.
const REFLEXIVE: f64 = 0.75;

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

/// What one pass over the text finds of a word.
pub struct Company {
    /// The strongest first. Each was seen at least twice.
    pub collocations: Vec<Collocation>,
    /// The word's count in each source.
    pub by_source: Vec<u64>,
}

pub fn company(dictionary: &Dictionary, unit: Unit, word: usize, limit: usize) -> Result<Company> {
    let (words, items, text) = (dictionary.words(unit)?, dictionary.items(unit), &dictionary.text);
    let is_word: Vec<bool> =
        (0..).zip(&items).map(|(symbol, &item)| symbol != BREAK && item as usize == word).collect();
    let tally = |parts| {
        let (mut together, mut by_source) = (vec![0_u32; words.table.figures.len()], vec![0; text.sources.len()]);
        let scanned = text.each(parts, |start, symbols| {
            for (at, _) in symbols.iter().enumerate().filter(|&(_, &symbol)| is_word[symbol as usize]) {
                let (mut neighbours, mut count) = ([u32::MAX; 2 * WINDOW], 0);
                for step in [-1, 1] {
                    let side = (1..=WINDOW as isize).map_while(|away| symbols.get(at.wrapping_add_signed(step * away)));
                    for item in side.take_while(|&&symbol| symbol != BREAK).map(|&symbol| items[symbol as usize]) {
                        together[item as usize] +=
                            u32::from(neighbours.iter().fold(true, |is_new, &other| is_new & (other != item)));
                        neighbours[count] = item;
                        count += 1;
                    }
                }
                by_source[start.source as usize] += 1;
            }
        });
        scanned.map(|()| (together, by_source))
    };
    let (first, second) = text.parts.split_at(text.parts.len() / 2);
    let (first, second) = rayon::join(|| tally(first), || tally(second));
    let (first, second) = (first?, second?);
    let association = |other: usize| Association {
        together: f64::from(first.0[other] + second.0[other]),
        apart: [word, other].map(|word| words.count(word) as f64),
        total: words.table.totals[0] as f64,
    };
    let repeated = (0..first.0.len()).filter(|&other| other != word && first.0[other] + second.0[other] > 1);
    let mut scored: Vec<(f64, usize)> = repeated.map(|other| (association(other).log_dice(), other)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let collocations = scored.into_iter().take(limit).map(|(log_dice, other)| {
        let association = association(other);
        let (word, count) = (words.vocabulary.words.get(other).to_owned(), association.together as u64);
        Collocation { word, count, log_dice, mi: association.mutual_information(), t_score: association.t_score() }
    });
    let by_source = first.1.iter().zip(&second.1).map(|(a, b)| a + b).collect();
    Ok(Company { collocations: collocations.collect(), by_source })
}

/// For each lemma, whether it is a verb that nearly always has `się` in its clause.
pub fn reflexive_verbs(dictionary: &Dictionary) -> Result<Vec<bool>> {
    let (lemmas, items) = (&dictionary.lemmas, dictionary.items(Unit::Lemma));
    let mut together = vec![0_u64; lemmas.table.figures.len()];
    if let Some(particle) = dictionary.find(Unit::Lemma, "się") {
        dictionary.text.each(&dictionary.text.parts, |_, symbols| {
            for clause in symbols.split(|&symbol| symbol == BREAK) {
                let lemmas = || clause.iter().map(|&symbol| items[symbol as usize] as usize);
                if lemmas().any(|lemma| lemma == particle) {
                    lemmas().for_each(|lemma| together[lemma] += 1);
                }
            }
        })?;
    }
    let is_reflexive = |(lemma, &together): (usize, &u64)| {
        together > 1
            && together as f64 >= REFLEXIVE * lemmas.count(lemma) as f64
            && lemmas.vocabulary.note(lemma) == Some("verb")
    };
    Ok(together.iter().enumerate().map(is_reflexive).collect())
}
