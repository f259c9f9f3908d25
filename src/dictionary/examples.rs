//! Short, whole sentences of common words that show a word in use.

use std::ops::Range;

use foldhash::HashMap;
use serde::Serialize;

use super::{Listing, Unit};
use crate::concordance::{Passage, Passages, terms_of};
use crate::corpus::DocumentId;
use crate::error::Result;
use crate::index::Snapshot;
use crate::text::setting::{Joint, Setting, Shape, find_settings};
use crate::text::{Lexicon, Profile};

/// The occurrences of each word that are looked at, spread evenly over the corpus.
const CANDIDATES: usize = 50;
/// The forms up to this rank are common.
const COMMON: usize = 10_000;
const LENGTHS: Range<usize> = 3..41;
const BEST_LENGTH: usize = 8;

/// A sentence of the corpus.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// The whole sentence.
    pub text: String,
    /// The bytes of `text` that are the word.
    #[serde(skip)]
    pub mark: Range<usize>,
    /// Its document's address.
    pub url: String,
    /// Its document's source.
    pub source: String,
}

struct Judge<'a> {
    ranks: HashMap<&'a str, usize>,
    profile: &'static Profile,
    lexicon: Lexicon<'a>,
    settings: Vec<Setting>,
}

/// Up to `limit` examples for each of the forms or lemmas, the best first, from the listing's documents.
pub fn examples(snapshot: &Snapshot, listing: &Listing<'_>, words: &[&str], limit: usize) -> Result<Vec<Vec<Example>>> {
    let Listing { dictionary, unit, parts, .. } = listing;
    let order: HashMap<DocumentId, usize> = parts.iter().enumerate().map(|(at, part)| (part.run.id, at)).collect();
    let mut candidates = Vec::new();
    for (number, word) in words.iter().enumerate() {
        let places =
            snapshot.places(&terms_of(snapshot, dictionary.lang, word, *unit == Unit::Lemma, None)?, |_| true)?;
        let mut places: Vec<(usize, Vec<u32>)> =
            places.into_iter().filter_map(|(id, at)| Some((*order.get(&id)?, at))).collect();
        places.sort_unstable_by_key(|place| place.0);
        let step = places.iter().map(|place| place.1.len()).sum::<usize>().div_ceil(CANDIDATES).max(1);
        let all = places.iter().flat_map(|(part, positions)| positions.iter().map(move |&at| (*part, at, number)));
        candidates.extend(all.step_by(step));
    }
    candidates.sort_unstable();

    let forms = &dictionary.forms;
    let common = forms.table.by_count.iter().take(COMMON).map(|&form| forms.vocabulary.words.get(form as usize));
    let (profile, lexicon) = (Profile::of(Some(dictionary.lang)), snapshot.lexicons.of(Some(dictionary.lang)));
    let mut judge = Judge { ranks: common.zip(1..).collect(), profile, lexicon, settings: Vec::new() };
    let mut found: Vec<Vec<(f64, Example)>> = vec![Vec::new(); words.len()];
    for in_document in candidates.chunk_by(|a, b| a.0 == b.0) {
        let document = parts[in_document[0].0].run.id;
        let (heading, mut passages) = (snapshot.store.heading(document)?, Passages::new(&snapshot.store, document)?);
        for &(_, position, number) in in_document {
            let passage = passages.at(position)?;
            let Some((faults, span)) = judge.sentence(&passage) else { continue };
            let (best, word, text) =
                (&mut found[number], passage.tokens[passage.at].span(), &passage.text[span.clone()]);
            if best.iter().all(|other| other.1.text != text) {
                let (text, mark) = (text.to_owned(), word.start - span.start..word.end - span.start);
                let example = Example { text, mark, url: heading.url.clone(), source: heading.source.clone() };
                best.insert(best.partition_point(|other| other.0 <= faults), (faults, example));
                best.truncate(limit);
            }
        }
    }
    Ok(found.into_iter().map(|best| best.into_iter().map(|(_, example)| example).collect()).collect())
}

impl Judge<'_> {
    /// The bytes of the sentence around the passage's token, if it is whole, and how poor an example it is.
    fn sentence(&mut self, passage: &Passage<'_>) -> Option<(f64, Range<usize>)> {
        let (text, tokens) = (passage.text, passage.tokens);
        find_settings(text, passage.words, &mut self.settings);
        let opens = |at: &usize| self.opens_sentence(passage, *at);
        let first = (passage.at.saturating_sub(LENGTHS.end)..=passage.at).rev().find(opens)?;
        let end = (passage.at + 1..tokens.len().min(first + LENGTHS.end))
            .find(opens)
            .unwrap_or(tokens.len().min(first + LENGTHS.end));
        let (start, last) = (tokens[first].span().start, tokens[end - 1].span().end);
        let after = &text[last..tokens.get(end).map_or(text.len(), |next| next.span().start)];
        let stop = last + after.find(['.', '!', '?'])?;
        let span = start..text.len() - text[stop..].trim_start_matches(['.', '!', '?']).len();
        let sentence = &text[span.clone()];
        let is_paired = |marks: &[char]| sentence.matches(marks).count() % 2 == 0;
        let is_whole = LENGTHS.contains(&(end - first))
            && !sentence.starts_with(char::is_lowercase)
            && !sentence.ends_with("..")
            && !after.contains('…')
            && is_paired(&['(', ')'])
            && is_paired(&['"', '„', '“', '”', '«', '»']);
        if !is_whole {
            return None;
        }
        let word_faults = |at: usize| {
            let (form, setting) = (passage.words.form(&tokens[at]), self.settings[at]);
            let rarity = self.ranks.get(form).map_or(2.0, |&rank| (rank as f64 / 1000.0).log10().max(0.0));
            let is_odd = !tokens[at].is_word || (at > first && setting.shape != Shape::Lower);
            rarity + f64::from(is_odd) * 1.5 + f64::from(self.profile.is_offensive(form)) * 20.0
        };
        let marks =
            text[start..last].matches(|c: char| !c.is_alphanumeric() && !" ,-'’".contains(c)).count() + stop - last;
        let length = (end - first).abs_diff(BEST_LENGTH) as f64 * if end - first < BEST_LENGTH { 0.6 } else { 0.3 };
        let words: f64 = (first..end).map(word_faults).sum();
        Some((words + length + 2.0 * marks as f64 + 0.3 * sentence.matches(',').count() as f64, span))
    }

    /// No sentence ends after an abbreviation or an initial, or before a small letter.
    fn opens_sentence(&self, passage: &Passage<'_>, at: usize) -> bool {
        let Some(before) = at.checked_sub(1) else { return true };
        let (token, form) = (&passage.tokens[at], passage.words.form(&passage.tokens[before]));
        self.settings[at].joint == Joint::Sentence
            && passage.text[token.span()].starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
            && !(self.settings[before].has_dot && (form.chars().nth(1).is_none() || self.lexicon.is_abbreviation(form)))
    }
}
