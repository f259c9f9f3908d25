//! What the network is told about a token. All of it depends on the form and its capitals alone, so it is worked out once.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Vocabulary;
use super::items::Capitals;
use super::lexicon::Fit;

const MAX_SUFFIX: usize = 5;
const MAX_PREFIX: usize = 3;

/// A fact about a token, as a hash. Packs store these, so a change to any feature needs a new version of their format.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Feature(pub u32);

impl Feature {
    /// A kind of feature. Its name is hashed at compile time.
    #[inline(always)]
    pub const fn named(name: &str) -> Self {
        let (mut feature, mut at) = (Self(0), 0);
        while at < name.len() {
            feature = feature.with_number(name.as_bytes()[at] as u32);
            at += 1;
        }
        feature
    }

    #[inline(always)]
    pub const fn with_number(self, number: u32) -> Self {
        let mixed = ((self.0 as u64) << 32 | number as u64 ^ 0x5bd1_e995).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32)
    }

    #[inline(always)]
    pub const fn with(self, other: Self) -> Self {
        self.with_number(other.0)
    }

    #[inline]
    pub fn with_text(self, text: &str) -> Self {
        Self(xxh3_64_with_seed(text.as_bytes(), self.0.into()) as u32)
    }
}

const WORD: Feature = Feature::named("word");
const SUFFIX: Feature = Feature::named("suffix");
const PREFIX: Feature = Feature::named("prefix");
const CAPITALS: Feature = Feature::named("capitals");
const NEIGHBOUR: Feature = Feature::named("neighbour");

/// The number of a word's first features that name the word itself. Training often hides them, so that the network learns
/// to tag words that it has not seen.
pub const IDENTITY_FEATURES: usize = 2;

/// The endings of a word, the shortest first.
pub fn suffixes(word: &str) -> impl Iterator<Item = &str> {
    word.char_indices().rev().map(|(start, _)| &word[start..])
}

/// What plain text has shown of a word.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Usage {
    /// How often it has a capital where that tells something, in quarters. `None` if it never stands there.
    pub capitalised_quarters: Option<u8>,
    /// The numbers of the common words and marks that most typically stand before it or after it.
    pub neighbours: Vec<u8>,
}

impl Vocabulary {
    pub fn word_features(&self, form: &str, capitals: Capitals) -> Vec<Feature> {
        let shape = CAPITALS.with_number(capitals as u32);
        // A compound behaves as its last part does, and a word with an apostrophe as its first.
        let last_part = form.rsplit('-').next().unwrap_or(form);
        let (stem, clitic) = last_part.split_once('\'').unwrap_or((last_part, ""));
        let mut features = Vec::with_capacity(64);
        features.extend([WORD.with_text(form), shape.with_text(form), shape]);
        if stem.len() < form.len() {
            let kind = const { Feature::named("parts") }.with_number((last_part.len() < form.len()).into());
            features.extend([WORD.with_text(stem), kind.with_text(clitic)]);
        }
        features.push(shape.with_number(form.chars().count().min(9) as u32));
        features.extend(suffixes(form).take(MAX_SUFFIX).map(|suffix| SUFFIX.with_text(suffix)));
        features.extend(form.char_indices().skip(1).take(MAX_PREFIX).map(|(end, _)| PREFIX.with_text(&form[..end])));
        if let Some(usage) = self.usage.get(stem) {
            let quarters = usage.capitalised_quarters.map_or(u32::MAX, u32::from);
            features.push(shape.with(NEIGHBOUR).with_number(quarters));
            features.extend(usage.neighbours.iter().map(|&neighbour| NEIGHBOUR.with_number(neighbour.into())));
        }
        if !self.add_listed_features(form, shape, &mut features) {
            self.lemmatiser.add_lemma_features(form, shape, &mut features);
        }
        features[IDENTITY_FEATURES..].sort_unstable();
        features.dedup();
        features
    }

    /// Adds what the lexicon says, and returns whether it lists all of the word.
    fn add_listed_features(&self, form: &str, shape: Feature, features: &mut Vec<Feature>) -> bool {
        let readings = self.lexicon.analyse(form);
        let mut parts_of_speech = Vec::new();
        for reading in &readings {
            let last = reading.suffixes.last().unwrap_or(&reading.stem);
            let part_of_speech = reading.stem.part_of_speech.with_number(reading.fit as u32);
            parts_of_speech.push(part_of_speech);
            features.extend([part_of_speech.with(shape), reading.feature()]);
            features.extend(reading.suffixes.iter().chain([&reading.stem]).flat_map(|tags| &tags.values));
            if !reading.suffixes.is_empty() {
                features.extend([SUFFIX.with(last.whole), WORD.with(part_of_speech).with_text(&reading.lemma)]);
            }
        }
        parts_of_speech.sort_unstable();
        parts_of_speech.dedup();
        features.push(parts_of_speech.into_iter().fold(shape.with(PREFIX), Feature::with));
        readings.first().is_some_and(|reading| reading.fit != Fit::LastPart)
    }
}

/// The features of a number's pattern, or of a run of marks.
pub fn sign_features(signs: &str) -> Vec<Feature> {
    const SIGNS: Feature = Feature::named("signs");
    let kind = SIGNS.with_number(signs.contains('0').into()).with_number(signs.contains(char::is_alphabetic).into());
    let first = kind.with_number(signs.chars().next().map_or(0, u32::from));
    let endings = suffixes(signs).take(3).map(|suffix| kind.with_text(suffix));
    [SIGNS.with_text(signs), first, kind].into_iter().chain(endings).collect()
}
