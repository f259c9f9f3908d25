//! Taggers and lemmatisers that are learnt from a treebank, and know nothing else of their language.
//!
//! [`training`] makes a [`Model`], which a [`TrainedPack`] holds as a file. A [`Tagger`] runs it: the [`Vocabulary`] gives
//! each form its [features], the [network] chooses the tags, and the [lemmatiser] gives the lemma of each form and tag.

mod edit;
mod features;
mod file;
mod items;
mod lemmatiser;
mod lexicon;
mod network;
mod table;
mod tagger;
mod tagset;
#[cfg(test)]
pub mod tests;
pub mod training;
mod vectors;

use compact_str::CompactString;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use features::Usage;
pub use file::{MAX_PACK_BYTES, SIGNATURE, TrainedPack};
use items::Capitals;
use lemmatiser::{Lemmatiser, is_word};
use lexicon::Lexicon;
pub use lexicon::LexiconRow;
use network::Network;
use table::Table;
pub use tagger::Tagger;
use tagset::{MAX_TAGS, Tag, TagFacts, upos_bit};
use vectors::Vector;

use super::Label;

/// A form with no context is given at most so many parts of speech.
const MAX_READINGS: usize = 4;

/// All that a pack has learnt, with what its maker gave it to carry.
#[derive(Serialize, Deserialize)]
pub struct Model {
    /// The licence of what it was made from, and whom to credit.
    pub credits: String,
    /// Its own grammar of word sketches, if the shared one does not suit the language.
    pub grammar: Option<String>,
    vocabulary: Vocabulary,
    network: Network,
}

/// What is known of words apart from their context.
#[derive(Serialize, Deserialize)]
struct Vocabulary {
    tags: Vec<Tag>,
    /// The words whose dot ends no sentence, in byte order.
    abbreviations: Vec<CompactString>,
    lexicon: Lexicon,
    usage: Table<Usage>,
    lemmatiser: Lemmatiser,
    #[serde(skip)]
    tag_facts: Vec<TagFacts>,
}

impl Vocabulary {
    fn facts(&self, tag: u16) -> TagFacts {
        self.tag_facts[usize::from(tag)]
    }

    /// Whether the lexicon gives this form that lemma, or the treebank has the lemma as a verb.
    fn has_verb(&self, form: &str, lemma: &str) -> bool {
        let mut known = self.lemmatiser.lemmas.get(lemma).into_iter().flatten();
        known.any(|known| known.upos_bit == upos_bit("VERB"))
            || self.lexicon.readings(form).iter().any(|own| own.lemma == lemma)
    }

    fn has_lemma(&self, lemma: &str) -> bool {
        self.lemmatiser.lemmas.get(lemma).is_some() || self.lexicon.readings(lemma).iter().any(|own| own.lemma == lemma)
    }
}

impl Model {
    /// Reads a model's MessagePack, checks that every index in it is in range, and makes the tables that it leaves out.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut model: Self = rmp_serde::from_slice(bytes).ok()?;
        let Vocabulary { tags, lexicon, usage, lemmatiser, tag_facts, .. } = &mut model.vocabulary;
        let is_whole = (1..=MAX_TAGS).contains(&tags.len())
            && tags.iter().all(Tag::is_whole)
            && lexicon.is_whole()
            && lemmatiser.is_whole(tags.len())
            && model.network.is_whole(tags.len());
        if !is_whole {
            return None;
        }
        *tag_facts = tags.iter().map(TagFacts::of).collect();
        lexicon.make_index();
        usage.make_index();
        lemmatiser.make_index();
        model.network.make_index();
        Some(model)
    }

    /// The label of each tag, by the tag's number.
    pub fn labels(&self) -> impl Iterator<Item = Label<'_>> {
        self.vocabulary.tags.iter().map(Tag::label)
    }

    pub fn is_abbreviation(&self, form: &str) -> bool {
        self.vocabulary.abbreviations.binary_search_by(|own| own.as_str().cmp(form)).is_ok()
    }

    /// Whether its treebank or its lexicon has the form.
    pub fn has_form(&self, form: &str) -> bool {
        self.vocabulary.lemmatiser.seen.get(form).is_some() || !self.vocabulary.lexicon.readings(form).is_empty()
    }

    /// The lemmas and labels that a form may get, the likeliest first. There is at least one.
    pub fn readings(&self, form: &str) -> Vec<(CompactString, Label<'_>)> {
        let Self { network, vocabulary, .. } = self;
        // A capital that opens a sentence tells nothing, and neither does a form that has been put in lower case.
        let is_known = self.has_form(form);
        let capitals = if is_known { [Capitals::Opening, Capitals::None] } else { [Capitals::None, Capitals::Initial] };
        let tags = capitals.into_iter().flat_map(|capitals| {
            let embedding = network::embed(network, &vocabulary.word_features(form, capitals));
            let mut projections = [Vector::ZERO; 5];
            network::project(network.matrices(), &embedding, &mut projections);
            network::candidates(network, &projections, false)
        });
        let tags = tags.unique_by(|&tag| vocabulary.facts(tag).upos_bit).take(MAX_READINGS);
        let mut readings =
            Vec::from_iter(tags.map(|tag| (vocabulary.lemma(form, tag), vocabulary.tags[usize::from(tag)].label())));
        if readings.iter().any(|(lemma, _)| vocabulary.has_lemma(lemma)) {
            readings.retain(|(lemma, _)| vocabulary.has_lemma(lemma));
        }
        readings
    }

    /// A form's lemma with no context. Most forms have only one, and need no network.
    pub fn commonest_lemma(&self, form: &str) -> CompactString {
        let Vocabulary { lemmatiser, lexicon, .. } = &self.vocabulary;
        let seen = lemmatiser.seen.get(form).and_then(|seen| seen.first()).map(|seen| seen.lemma.clone());
        let listed = || lexicon.readings(form).into_iter().map(|reading| reading.lemma).all_equal_value().ok();
        seen.or_else(listed).filter(|lemma| is_word(lemma)).unwrap_or_else(|| self.readings(form).swap_remove(0).0)
    }
}
