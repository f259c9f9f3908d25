//! Short, whole sentences of common words that show a word in use.

use std::ops::Range;

use foldhash::HashMap;
use serde::Serialize;

use super::{Listing, Unit};
use crate::concordance::{Lookup, Passage, Passages};
use crate::error::Result;
use crate::index::{Hits, IndexedDocument, Snapshot};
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

/// An occurrence whose sentence may become an example. Candidates sort into corpus order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate<'a> {
    document: IndexedDocument<'a>,
    text_position: u32,
    /// The index of its word among those that were asked for.
    word: usize,
}

/// Finds the sentence around a word, and rates it as an example.
struct Judge<'a> {
    ranks: HashMap<&'a str, usize>,
    profile: &'static Profile,
    lexicon: Lexicon<'a>,
    settings: Vec<Setting>,
}

/// Up to `limit` examples for each of the forms or lemmas, the best first, from the listing's documents.
pub fn examples(snapshot: &Snapshot, listing: &Listing<'_>, words: &[&str], limit: usize) -> Result<Vec<Vec<Example>>> {
    let (Listing { dictionary, unit, subcorpus, .. }, segments) = (listing, &*snapshot.segments);
    let lookup = Lookup::new(snapshot, dictionary.lang, *unit == Unit::Lemma);
    let (patterns, mut candidates) =
        (words.iter().map(|word| lookup.word(word)).collect::<Result<Vec<_>>>()?, Vec::new());
    for (word, pattern) in patterns.iter().enumerate() {
        let count = dictionary.find(*unit, words[word]).map_or(0, |item| listing.table().figures[item].count);
        let (step, mut seen) = ((count as usize).div_ceil(CANDIDATES).max(1), 0);
        for hits in (Hits { segments, pattern, subcorpus }).in_order()? {
            let hits = hits?;
            for &start in hits.starts.iter().skip((step - seen % step) % step).step_by(step) {
                let text_position =
                    segments[hits.document.segment as usize].text_position(hits.document.first_position, start)?;
                candidates.push(Candidate { document: hits.document, text_position, word });
            }
            seen += hits.starts.len();
        }
    }
    candidates.sort_unstable();

    let forms = &dictionary.forms;
    let common = forms.table.by_count.iter().take(COMMON).map(|&form| forms.vocabulary.words.get(form as usize));
    let (profile, lexicon) = (Profile::of(Some(dictionary.lang)), snapshot.lexicons.of(Some(dictionary.lang)));
    let mut judge = Judge { ranks: common.zip(1..).collect(), profile, lexicon, settings: Vec::new() };
    let mut found: Vec<Vec<(f64, Example)>> = vec![Vec::new(); words.len()];
    for in_document in candidates.chunk_by(|a, b| a.document.id == b.document.id) {
        let mut passages = Passages::new(&snapshot.store, in_document[0].document.id)?;
        for &Candidate { document, text_position: position, word: number } in in_document {
            let passage = passages.at(position)?;
            let Some((faults, span)) = judge.sentence(&passage) else { continue };
            let (best, word, text) =
                (&mut found[number], passage.tokens[passage.at].span(), &passage.text[span.clone()]);
            if best.iter().all(|other| other.1.text != text) {
                let (text, mark) = (text.to_owned(), word.start - span.start..word.end - span.start);
                let example = Example { text, mark, url: document.url.to_owned(), source: document.source.to_owned() };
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
