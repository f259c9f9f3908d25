//! Gives the [`Analyser`](super::Analyser) a trained tagger's choices as heads and labels.

use super::Label;
use super::analyser::{Analysis, Tagging};
use crate::language::sentences::{AroundDot, find_sentences};
use crate::language::trained::{Model, Tagger};

/// The most entries that a tagger keeps: some 50 MB.
const REMEMBERED: usize = 160_000;

#[derive(Default)]
pub struct TrainedAnalyser {
    tagger: Tagger,
    /// The label of each tag for a number, which has no part of speech, and for a word.
    labels: Vec<[u32; 2]>,
}

impl TrainedAnalyser {
    pub fn is_full(&self) -> bool {
        self.tagger.entry_count() > REMEMBERED
    }

    pub fn add_form(&mut self) -> u32 {
        self.tagger.add_form()
    }

    pub fn tag(&mut self, model: &Model, tagging: Tagging<'_>) {
        let Tagging { tokens, profile, forms, heads, labels, sentence_starts, analyses } = tagging;
        if self.labels.is_empty() {
            let both = |label| [Label { part_of_speech: "", ..label }, label].map(|label| labels.number(label));
            self.labels.extend(model.labels().map(both));
        }
        let around_dot = |token: usize| {
            let before = tokens.words.form(&tokens.words.tokens()[token - 1]);
            AroundDot { follows_unsorted: model.is_abbreviation(before), ..AroundDot::default() }
        };
        find_sentences(tokens.text, tokens.words, profile, around_dot, sentence_starts);
        self.tagger.tag(model, tokens, sentence_starts, |token| forms[token].trained, heads);
        for (analysis, choice) in analyses.iter_mut().zip(&self.tagger.choices) {
            let label = self.labels[usize::from(choice.tag)][usize::from(choice.lemma.is_some())];
            *analysis = Analysis { head: choice.lemma.unwrap_or(analysis.head), label };
        }
    }
}
