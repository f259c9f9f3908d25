//! The tags that a pack's tagger gives.

use serde::{Deserialize, Serialize};

use super::features::Feature;
use crate::language::Label;
use crate::language::tags::{UNIVERSAL_TAGS, class, given_part_of_speech};

/// A treebank has at most so many tags that are learnt. Words with rarer ones are still read as context.
pub const MAX_TAGS: usize = 2000;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tag {
    /// The UPOS and the features, as in `NOUN|Case=Gen`.
    pub universal: String,
    /// The treebank's own tag, or an empty string.
    pub native: String,
}

impl Tag {
    pub fn label(&self) -> Label<'_> {
        let part_of_speech = given_part_of_speech(&self.universal).unwrap_or("other");
        let tag = if self.native.is_empty() { &self.universal } else { &self.native };
        Label { tag, part_of_speech, universal: &self.universal }
    }

    pub fn is_whole(&self) -> bool {
        self.upos_bit() != 0 && [&self.universal, &self.native].iter().all(|part| !part.contains(char::is_control))
    }

    pub fn upos(&self) -> &str {
        class(&self.universal)
    }

    pub fn upos_bit(&self) -> u32 {
        upos_bit(self.upos())
    }

    pub fn features(&self) -> impl Iterator<Item = &str> {
        self.universal.split('|').skip(1)
    }

    /// The UPOS with those features that all forms of a lemma tend to share.
    pub fn lexical_class(&self) -> Feature {
        let names: &[&str] = match self.upos() {
            "NOUN" | "PROPN" => &["Gender=", "Animacy=", "NounClass="],
            "VERB" => &["Aspect="],
            _ => &[],
        };
        let lexical = self.features().filter(|feature| names.iter().any(|name| feature.starts_with(name)));
        lexical.fold(Feature(self.upos_bit()), Feature::with_text)
    }

    /// Whether it is the tag of a separable verb's particle, as of `an` in `fängt … an`.
    pub fn is_particle(&self) -> bool {
        self.features().any(|feature| feature == "PartType=Vbp")
    }

    pub fn is_finite_verb(&self) -> bool {
        ["VERB", "AUX"].contains(&self.upos())
            && self.features().any(|feature| feature == "VerbForm=Fin" || feature.starts_with("Mood="))
    }
}

/// A UPOS as one bit.
pub fn upos_bit(upos: &str) -> u32 {
    UNIVERSAL_TAGS.iter().position(|&known| known == upos).map_or(0, |place| 1 << place)
}

/// What is asked of a tag for each word, worked out once.
#[derive(Clone, Copy)]
pub struct TagFacts {
    pub upos_bit: u32,
    pub lexical_class: Feature,
    pub is_particle: bool,
    pub is_finite_verb: bool,
}

impl TagFacts {
    pub fn of(tag: &Tag) -> Self {
        Self {
            upos_bit: tag.upos_bit(),
            lexical_class: tag.lexical_class(),
            is_particle: tag.is_particle(),
            is_finite_verb: tag.is_finite_verb(),
        }
    }
}
