//! Makes a [`Model`] from a treebank. The same material gives the same model on any machine.
//!
//! The treebank is cut by freqdict's own tokeniser into [examples], so that the tagger learns from what it will later see.
//! The [lemmas] and the [usage] of words are learnt first, because the [tagger]'s features draw on them.

mod accuracy;
mod examples;
mod gradients;
mod lemmas;
mod tagger;
mod usage;

use std::sync::atomic::{AtomicBool, Ordering};

pub use accuracy::Accuracy;
use examples::Examples;

use super::lexicon::{Lexicon, LexiconRow};
use super::tagset::TagFacts;
use super::{Model, Vocabulary};
use crate::base::document::{Lang, Paragraph};
use crate::base::error::{Failure, Result};
use crate::base::phrase::phrase;
use crate::base::stop;
use crate::language::Profile;

/// Fewer words with tags than this make no usable tagger.
const MIN_WORDS: usize = 100;
/// The left-out tenth is taken in so many runs of sentences. Neighbouring sentences share their rare words, so single
/// ones would flatter the tagger.
const LEFT_OUT_RUNS: usize = 10;

/// What a pack is made from.
#[derive(Default)]
pub struct Material {
    /// Annotated paragraphs.
    pub treebank: Vec<Paragraph>,
    /// Annotated paragraphs that a program tagged, or that follow other conventions. The treebank overrules them.
    pub auxiliary: Vec<Paragraph>,
    pub lexicon: Vec<LexiconRow>,
    /// The cleaned paragraphs of plain text.
    pub text: Vec<String>,
    pub credits: String,
    pub grammar: Option<String>,
}

/// Is told how many steps of training are done, and how many there are. It fails to stop the training.
pub type Progress<'a> = &'a mut dyn FnMut(u64, u64) -> Result<()>;

/// Returns the model of all the material, and the accuracy of a second one on a tenth of the treebank that it has not seen.
pub fn train(lang: Lang, material: &Material, progress: Progress<'_>) -> Result<(Model, Accuracy)> {
    let profile = Profile::of(Some(lang));
    let run = material.treebank.len().div_ceil(10 * LEFT_OUT_RUNS).max(1);
    let is_left_out = |index: usize| index / run % 10 == 5;
    let part = |left_out| {
        let numbered = material.treebank.iter().enumerate();
        numbered.filter(move |&(index, _)| is_left_out(index) == left_out).map(|(_, paragraph)| paragraph)
    };
    let whole = Examples::new(material.treebank.iter(), &material.auxiliary, profile);
    let (tagged, with_lemmas) = whole.counts();
    if tagged.min(with_lemmas) < MIN_WORDS {
        return Err(Failure::Usage(
            phrase!(
                "training needs at least {least} words with a UPOS and a lemma, and the treebank has {tagged} with a UPOS, of which {with_lemmas} have a lemma",
                least = MIN_WORDS,
                tagged,
                with_lemmas
            )
            .into(),
        ));
    }
    let most = Examples::new(part(false), &material.auxiliary, profile);
    let (has_failed, mut accuracy) = (AtomicBool::new(false), Err(Failure::Stopped));
    // The real model is learnt on the caller's thread, which alone may report progress.
    let model = rayon::in_place_scope(|scope| {
        scope.spawn(|_| {
            let mut go_on =
                |_, _| if has_failed.load(Ordering::Relaxed) { Err(Failure::Stopped) } else { stop::check() };
            let trial = learn(&most, material, profile, &mut go_on);
            accuracy = trial.map(|trial| Accuracy::measure(&trial, part(true), profile));
        });
        learn(&whole, material, profile, progress).inspect_err(|_| has_failed.store(true, Ordering::Relaxed))
    });
    Ok((model?, accuracy?))
}

fn learn(examples: &Examples, material: &Material, profile: &Profile, progress: Progress<'_>) -> Result<Model> {
    let mut vocabulary = Vocabulary {
        tags: examples.tags.clone(),
        abbreviations: examples.abbreviations.clone(),
        lexicon: Lexicon::new(&material.lexicon),
        usage: usage::observe(&material.text, examples, profile)?,
        lemmatiser: lemmas::tabulate(examples),
        tag_facts: examples.tags.iter().map(TagFacts::of).collect(),
    };
    vocabulary.lemmatiser.weights = lemmas::learn_weights(examples, &vocabulary)?;
    let network = tagger::learn(examples, &vocabulary, progress)?;
    Ok(Model { credits: material.credits.clone(), grammar: material.grammar.clone(), vocabulary, network })
}
