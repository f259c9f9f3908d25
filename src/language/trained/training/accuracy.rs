//! How well a model tags sentences that it has not seen.

use super::examples::{Aligned, universal_tag};
use crate::base::document::Paragraph;
use crate::language::trained::{Model, Tagger};
use crate::language::{Profile, Strings};

/// The numbers of words that were asked about, and that got each answer right.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Accuracy {
    pub words: u64,
    pub lemmas: u64,
    pub upos: u64,
    /// Those with the right UPOS and exactly the right features.
    pub tags: u64,
}

impl Accuracy {
    pub(super) fn measure<'a>(
        model: &Model,
        paragraphs: impl Iterator<Item = &'a Paragraph>,
        profile: &Profile,
    ) -> Self {
        let mut accuracy = Self::default();
        for paragraph in paragraphs {
            let aligned = Aligned::new(paragraph, profile);
            let (mut tagger, mut lemmas) = (Tagger::default(), Strings::default());
            let forms = Vec::from_iter(aligned.given.iter().map(|_| tagger.add_form()));
            tagger.tag(model, aligned.tokens(), &aligned.starts, |index| forms[index], &mut lemmas);
            for (index, choice) in tagger.choices.iter().enumerate() {
                let (Some(given), Some(lemma)) = (aligned.given[index], aligned.lemma(index, profile)) else {
                    continue;
                };
                let (tag, expected) = (&model.vocabulary.tags[usize::from(choice.tag)], universal_tag(given));
                accuracy.words += 1;
                accuracy.lemmas += u64::from(choice.lemma.is_some_and(|own| lemmas.get(own as usize) == lemma));
                accuracy.upos += u64::from(expected.split('|').next() == Some(tag.upos()));
                accuracy.tags += u64::from(expected == tag.universal);
            }
        }
        accuracy
    }
}
