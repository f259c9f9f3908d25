//! The lemma of a form whose tag is known.
//!
//! If the treebank has the form with that part of speech, it decides. Otherwise the lexicon proposes lemmas, or for a
//! word that it lacks the treebank's edits do, and a linear model picks one by the endings and by whether the lemma is known. This is the design of
//! Lemming (Müller, Cotterell, Fraser and Schütze, 2015).

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::Vocabulary;
use super::edit::Edit;
use super::features::{Feature, suffixes};
use super::lexicon::Fit;
use super::table::{Table, raw};
use super::tagset::TagFacts;

/// The number of the model's weights. Features are hashed into them.
pub const WEIGHTS: usize = 1 << 18;
/// The longest ending that an edit is looked up by.
pub const MAX_EDITED_END: usize = 12;

#[derive(Serialize, Deserialize)]
pub struct Lemmatiser {
    /// The treebank's answers for each form, the commonest first.
    pub seen: Table<Vec<Seen>>,
    pub lemmas: Table<Vec<KnownLemma>>,
    /// The edits that several forms have, by the ending that they remove.
    pub rules: Table<Vec<Rule>>,
    #[serde(with = "raw")]
    pub weights: Vec<i8>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seen {
    pub tag: u16,
    pub lemma: CompactString,
}

/// A lemma of the treebank, in one lexical class.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct KnownLemma {
    pub upos_bit: u32,
    pub lexical_class: Feature,
    /// The number of its different forms in that class.
    pub forms: u8,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rule {
    pub edit: Edit,
    pub feature: Feature,
    /// The parts of speech that it was seen with.
    pub upos_bits: u32,
}

/// A possible lemma, with the evidence for it.
pub struct Proposal {
    pub lemma: CompactString,
    pub features: Vec<Feature>,
}

impl Lemmatiser {
    /// Must be called after the lemmatiser is read from a file.
    pub fn make_index(&mut self) {
        self.seen.make_index();
        self.lemmas.make_index();
        self.rules.make_index();
    }

    pub fn is_whole(&self, tag_count: usize) -> bool {
        self.weights.len() == WEIGHTS
            && self.seen.values().iter().flatten().all(|seen| usize::from(seen.tag) < tag_count)
    }

    fn seen(&self, form: &str) -> &[Seen] {
        self.seen.get(form).map_or(&[], Vec::as_slice)
    }

    /// The rules of these parts of speech that fit a form and leave some of it.
    fn rules_for<'a>(&'a self, form: &'a str, upos_bits: u32) -> impl Iterator<Item = &'a Rule> {
        let endings = [""].into_iter().chain(suffixes(form).take(MAX_EDITED_END));
        let rules = endings.filter_map(|ending| self.rules.get(ending)).flatten();
        rules.filter(move |rule| {
            rule.upos_bits & upos_bits != 0 && rule.edit.kept(form).is_some_and(|kept| !kept.is_empty())
        })
    }

    /// The classes in which the treebank has a lemma, not counting the form whose answers are `seen`. A form of the
    /// treebank thus looks in training as a new form will later.
    fn known_from_others(&self, lemma: &str, seen: &[Seen]) -> impl Iterator<Item = KnownLemma> {
        let own = u8::from(seen.iter().any(|seen| seen.lemma == lemma));
        let known = self.lemmas.get(lemma).into_iter().flatten().filter(move |known| known.forms > own);
        known.map(move |known| KnownLemma { forms: known.forms - own, ..*known })
    }

    /// Adds, for the tagger, the classes of the known lemmas that a form may belong to.
    pub fn add_lemma_features(&self, form: &str, shape: Feature, features: &mut Vec<Feature>) {
        let seen = self.seen(form);
        for rule in self.rules_for(form, u32::MAX) {
            let Some(lemma) = rule.edit.apply(form) else { continue };
            for known in self.known_from_others(&lemma, seen).filter(|known| known.upos_bit & rule.upos_bits != 0) {
                features.extend([shape.with(known.lexical_class), rule.feature.with(known.lexical_class)]);
            }
        }
    }
}

/// Whether a lemma is one word, as the index needs it to be. A treebank's may be a phrase or an address.
pub fn is_word(lemma: &str) -> bool {
    lemma.starts_with(char::is_alphabetic) && !lemma.contains(|c: char| c.is_whitespace() || c.is_control() || c == '@')
}

impl Vocabulary {
    pub fn lemma(&self, form: &str, tag: u16) -> CompactString {
        Some(self.best_lemma(form, tag)).filter(|lemma| is_word(lemma)).unwrap_or_else(|| form.into())
    }

    fn best_lemma(&self, form: &str, tag: u16) -> CompactString {
        let seen = self.lemmatiser.seen(form);
        let upos_bit = self.facts(tag).upos_bit;
        let alike = || seen.iter().find(|seen| self.facts(seen.tag).upos_bit == upos_bit);
        if let Some(seen) = seen.iter().find(|seen| seen.tag == tag).or_else(alike) {
            return seen.lemma.clone();
        }
        if let Some((first, last)) = form.rsplit_once('-').filter(|(_, last)| last.starts_with(char::is_alphabetic)) {
            return [first, "-", &self.lemma(last, tag)].into_iter().collect();
        }
        let weight = |feature: &Feature| i32::from(self.lemmatiser.weights[feature.0 as usize % WEIGHTS]);
        let best =
            self.proposals(form, tag).into_iter().rev().max_by_key(|own| own.features.iter().map(weight).sum::<i32>());
        best.map_or_else(|| form.into(), |best| best.lemma)
    }

    /// The lemmas that a form may have if the treebank lacks it in this part of speech. The first is the form itself.
    pub fn proposals(&self, form: &str, tag: u16) -> Vec<Proposal> {
        let TagFacts { upos_bit, lexical_class, .. } = self.facts(tag);
        let (upos, whole_tag) = (Feature::named("upos").with_number(upos_bit), lexical_class.with_number(tag.into()));
        let mut proposals = vec![Proposal { lemma: form.into(), features: Vec::new() }];
        let mut propose = |lemma: CompactString, features: &[Feature]| match proposals
            .iter_mut()
            .find(|proposal| proposal.lemma == lemma)
        {
            Some(proposal) => proposal.features.extend(features),
            None if lemma.is_empty() => {}
            None => proposals.push(Proposal { lemma, features: features.to_vec() }),
        };
        let readings = self.lexicon.analyse(form);
        let listing = upos.with_number(readings.first().map_or(0, |reading| 1 + reading.fit as u32));
        let is_listed = readings.first().is_some_and(|reading| reading.fit != Fit::LastPart);
        for reading in readings {
            let (class, chain) = (reading.stem.part_of_speech, reading.feature());
            let length = listing.with_number(reading.suffixes.len() as u32).with(class);
            let mut features = vec![listing, length, upos.with(chain), whole_tag.with(chain)];
            features.extend(reading.suffixes.first().map(|suffix| upos.with(class).with(suffix.whole)));
            propose(reading.lemma, &features);
        }
        let rules = (!is_listed).then(|| self.lemmatiser.rules_for(form, upos_bit)).into_iter().flatten();
        for rule in rules {
            let edit = upos.with(rule.feature);
            let mut features = vec![edit, edit.with(listing), whole_tag.with(rule.feature)];
            let context = rule.edit.old_end.chars().count();
            features.extend(suffixes(form).skip(context).take(4).map(|suffix| edit.with_text(suffix)));
            propose(rule.edit.apply(form).unwrap_or_default(), &features);
        }
        let seen = self.lemmatiser.seen(form);
        for other in seen.iter().filter(|seen| self.facts(seen.tag).upos_bit != upos_bit) {
            propose(other.lemma.clone(), &[upos.with_number(self.facts(other.tag).upos_bit).with(upos)]);
        }
        if let Some((stem, _)) = form.split_once('\'') {
            let before_apostrophe = const { Feature::named("apostrophe") };
            propose(self.lemma(stem, tag), &[before_apostrophe, upos.with(before_apostrophe)]);
        }
        for Proposal { lemma, features } in &mut proposals {
            features.sort_unstable();
            features.dedup();
            let is_own = u32::from(lemma == form);
            features.extend(suffixes(lemma).take(4).map(|suffix| lexical_class.with_text(suffix)));
            features.push(upos.with_number(is_own).with_number(lemma.chars().count().min(7) as u32));
            features.push(
                const { Feature::named("used") }
                    .with(upos)
                    .with_number(is_own + 2 * u32::from(self.usage.get(lemma).is_some())),
            );
            for known in self.lemmatiser.known_from_others(lemma, seen) {
                let fit = u32::from(known.upos_bit == upos_bit) + u32::from(known.lexical_class == lexical_class);
                let known_as = const { Feature::named("known") }.with_number(fit);
                features.extend([known_as.with_number(known.forms.ilog2()), known_as.with(upos).with_number(is_own)]);
            }
        }
        proposals
    }
}
