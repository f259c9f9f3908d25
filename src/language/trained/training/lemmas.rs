//! Learns the lemmatiser: its tables by counting, and its weights by logistic regression.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::examples::Examples;
use crate::base::error::Result;
use crate::base::stop;
use crate::language::trained::Vocabulary;
use crate::language::trained::edit::Edit;
use crate::language::trained::lemmatiser::{KnownLemma, Lemmatiser, MAX_EDITED_END, Rule, Seen, WEIGHTS};
use crate::language::trained::table::Table;
use crate::language::trained::tagset::TagFacts;
use crate::language::trained::vectors::exp;

/// An edit that only one form has is an irregular word, and no rule.
const MIN_FORMS_OF_A_RULE: usize = 2;
const MAX_EXAMPLES: usize = 100_000;
const EPOCHS: usize = 4;
const LEARNING_RATE: f32 = 0.2;
/// Weights are stored in steps of this size.
const WEIGHT_STEP: f32 = 1.0 / 24.0;

/// The lemmatiser, with weights of zero.
pub fn tabulate(examples: &Examples) -> Lemmatiser {
    let facts = Vec::from_iter(examples.tags.iter().map(TagFacts::of));
    let mut seen = BTreeMap::<&str, Vec<Seen>>::new();
    let mut forms_of_lemmas = BTreeMap::<_, BTreeSet<&str>>::new();
    let mut forms_of_edits = BTreeMap::<_, BTreeSet<&str>>::new();
    let mut totals = BTreeMap::<_, [u32; 2]>::new();
    for ((form, tag, lemma), counts) in &examples.answers {
        let TagFacts { upos_bit, lexical_class, .. } = facts[usize::from(*tag)];
        forms_of_lemmas.entry((lemma.as_str(), upos_bit, lexical_class)).or_default().insert(form);
        forms_of_edits.entry((Edit::between(form, lemma), upos_bit)).or_default().insert(form);
        let total = totals.entry((form, upos_bit, lemma)).or_default();
        *total = [total[0] + counts[0], total[1] + counts[1]];
    }
    let rank = |&((form, tag, lemma), counts): &(&(_, u16, _), &[u32; 2])| {
        Reverse((totals[&(form, facts[usize::from(*tag)].upos_bit, lemma)], *counts))
    };
    for ((form, tag, lemma), counts) in examples.answers.iter().sorted_by_key(rank) {
        let earlier = seen.entry(form).or_default();
        let is_alike = |other: &&Seen| facts[usize::from(other.tag)].upos_bit == facts[usize::from(*tag)].upos_bit;
        // The commonest lemma of a part of speech serves all its tags, unless the treebank gives one of them another more often.
        let is_needed = earlier.iter().find(is_alike).is_none_or(|usual| {
            let usual = examples.answers.get(&(form.clone(), *tag, usual.lemma.clone()));
            counts[0] > usual.map_or(0, |usual| usual[0]) && earlier.iter().all(|other| other.tag != *tag)
        });
        if is_needed {
            earlier.push(Seen { tag: *tag, lemma: lemma.clone() });
        }
    }
    let mut lemmas = BTreeMap::<&str, Vec<KnownLemma>>::new();
    for ((lemma, upos_bit, lexical_class), forms) in forms_of_lemmas {
        let forms = u8::try_from(forms.len()).unwrap_or(u8::MAX);
        lemmas.entry(lemma).or_default().push(KnownLemma { upos_bit, lexical_class, forms });
    }
    let mut upos_of_edits = BTreeMap::<Edit, u32>::new();
    for ((edit, upos_bit), forms) in forms_of_edits {
        if forms.len() >= MIN_FORMS_OF_A_RULE && edit.old_end.chars().count() <= MAX_EDITED_END {
            *upos_of_edits.entry(edit).or_default() |= upos_bit;
        }
    }
    let mut rules = BTreeMap::<_, Vec<Rule>>::new();
    for (edit, upos_bits) in upos_of_edits {
        rules.entry(edit.old_end.clone()).or_default().push(Rule { feature: edit.feature(), edit, upos_bits });
    }
    Lemmatiser {
        seen: Table::new(seen),
        lemmas: Table::new(lemmas),
        rules: Table::new(rules),
        weights: vec![0; WEIGHTS],
    }
}

/// The features of each lemma that is proposed for a form, with the index of the right one.
struct Question {
    proposals: Vec<Vec<u32>>,
    right: usize,
}

/// Each different form counts once, because new words are more like rare ones than like common ones.
pub fn learn_weights(examples: &Examples, vocabulary: &Vocabulary) -> Result<Vec<i8>> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut answers = Vec::from_iter(examples.answers.keys());
    shuffle(&mut answers, &mut random);
    let mut questions = Vec::new();
    for (form, tag, lemma) in answers.into_iter().take(MAX_EXAMPLES) {
        let proposals = vocabulary.proposals(form, *tag);
        let right = proposals.iter().position(|proposal| proposal.lemma == lemma).filter(|_| proposals.len() > 1);
        let slots = proposals
            .iter()
            .map(|proposal| proposal.features.iter().map(|feature| feature.0 % WEIGHTS as u32).collect());
        questions.extend(right.map(|right| Question { proposals: slots.collect(), right }));
    }
    // This is AdaGrad: each weight's steps shrink with the sum of its squared gradients.
    let (mut weights, mut squares) = (vec![0.0_f32; WEIGHTS], vec![0.1_f32; WEIGHTS]);
    for _ in 0..EPOCHS {
        stop::check()?;
        shuffle(&mut questions, &mut random);
        for Question { proposals, right } in &questions {
            let scores = Vec::from_iter(
                proposals.iter().map(|slots| slots.iter().map(|&slot| weights[slot as usize]).sum::<f32>()),
            );
            let best = scores.iter().copied().fold(f32::MIN, f32::max);
            let total: f32 = scores.iter().map(|score| exp(score - best)).sum();
            for (index, (slots, score)) in proposals.iter().zip(&scores).enumerate() {
                let gradient = exp(score - best) / total - f32::from(index == *right);
                for slot in slots.iter().map(|&slot| slot as usize) {
                    squares[slot] += gradient * gradient;
                    weights[slot] -= LEARNING_RATE * gradient / squares[slot].sqrt();
                }
            }
        }
    }
    Ok(weights.into_iter().map(|weight| (weight / WEIGHT_STEP).round() as i8).collect())
}

/// The library's own shuffle draws numbers of the machine's word size, and so differs between machines.
pub fn shuffle<T>(values: &mut [T], random: &mut fastrand::Rng) {
    for last in 1..values.len() {
        values.swap(last, random.u64(..=last as u64) as usize);
    }
}
