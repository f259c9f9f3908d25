//! Learns the network by Adam (Kingma and Ba, 2015), from small batches of sentences.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use itertools::Itertools;
use multiversion::multiversion;

use super::Progress;
use super::examples::{ExampleSentence, Examples, Input};
use super::gradients::{Batch, BatchItem, Gradients, backpropagate};
use super::lemmas::shuffle;
use crate::base::error::Result;
use crate::language::trained::Vocabulary;
use crate::language::trained::features::{Feature, IDENTITY_FEATURES, sign_features};
use crate::language::trained::network::{MATRICES, Network};
use crate::language::trained::tagset::Tag;
use crate::language::trained::vectors::{Vector, WIDTH};

/// The learning rates of the matrices and of the embeddings, at the start. They fall evenly to zero.
const RATE: f32 = 0.004;
const EMBEDDING_RATE: f32 = 0.01;
const WEIGHT_DECAY: f32 = 0.05;
/// The chances that a value of an embedding, a value of a hidden vector, or a feature is left out.
const INPUT_DROPOUT: f32 = 0.25;
const HIDDEN_DROPOUT: f32 = 0.15;
const FEATURE_DROPOUT: f32 = 0.15;
/// A treebank is read again until so many of its items have been read, within the limits on epochs.
const ITEMS_TO_READ: usize = 4_000_000;
const MAX_EPOCHS: usize = 40;
/// An epoch reads at least so many auxiliary items for each of the treebank's, if there are enough.
const AUXILIARY_SHARE: usize = 2;
const BATCH_ITEMS: usize = 128;
/// The most features that get an embedding. Each adds some 40 bytes to a pack.
const MAX_FEATURES: usize = 60_000;
const MIN_EPOCHS: usize = 4;
/// One item in so many is also asked for its tag without its context, which teaches the choice of candidates.
const ALONE_EVERY: u32 = 4;
const MASKS: usize = 1024;

/// Each epoch reads the whole treebank, and the next so many auxiliary items.
struct Plan {
    epochs: usize,
    own_items: usize,
    auxiliary_items: usize,
}

impl Plan {
    fn of(examples: &Examples) -> Self {
        let items = |is_auxiliary| -> usize {
            examples.sentences.iter().filter(|own| own.is_auxiliary == is_auxiliary).map(|own| own.items.len()).sum()
        };
        let (own_items, auxiliary) = (items(false), items(true));
        let epochs = (ITEMS_TO_READ / own_items.max(1)).clamp(MIN_EPOCHS, MAX_EPOCHS);
        let auxiliary_items = auxiliary.min((own_items * AUXILIARY_SHARE).max(auxiliary * MIN_EPOCHS / epochs));
        Self { epochs, own_items, auxiliary_items }
    }
}

pub fn learn(examples: &Examples, vocabulary: &Vocabulary, progress: Progress<'_>) -> Result<Network> {
    let mut trainer = Trainer::new(examples, vocabulary);
    let plan = Plan::of(examples);
    let (mut auxiliary, own): (Vec<_>, Vec<_>) = examples.sentences.iter().partition(|sentence| sentence.is_auxiliary);
    shuffle(&mut auxiliary, &mut trainer.random);
    let mut auxiliary = auxiliary.into_iter().cycle();
    let (mut done, steps) = (0, (plan.epochs * (plan.own_items + plan.auxiliary_items)) as u64);
    for _ in 0..plan.epochs {
        let (mut sentences, mut taken) = (own.clone(), 0);
        while taken < plan.auxiliary_items
            && let Some(sentence) = auxiliary.next()
        {
            taken += sentence.items.len();
            sentences.push(sentence);
        }
        shuffle(&mut sentences, &mut trainer.random);
        for sentence in sentences {
            trainer.add(sentence);
            if trainer.batch.items.len() >= BATCH_ITEMS {
                done = steps.min(done + trainer.batch.items.len() as u64);
                progress(done, steps)?;
                learn_from_batch(&mut trainer, 1.0 - done as f32 / steps as f32);
            }
        }
    }
    Ok(trainer.into_network(examples.open_tags))
}

/// A row of parameters, with Adam's running means of its gradient and of that gradient's square.
#[derive(Clone, Copy)]
struct Parameter {
    value: Vector,
    mean: Vector,
    square: Vector,
}

impl Parameter {
    fn random(random: &mut fastrand::Rng, size: f32) -> Self {
        let value = Vector(std::array::from_fn(|_| size * (2.0 * random.f32() - 1.0)));
        Self { value, mean: Vector::ZERO, square: Vector::ZERO }
    }

    #[inline(always)]
    fn update(&mut self, gradient: &Vector, rate: f32, decay: f32) {
        // Without these tiny constants, the means of a row that gets no gradient would sink into slow subnormal numbers.
        self.mean = Vector::from_fn(|lane| 0.9 * self.mean.0[lane] + 0.1 * gradient.0[lane] + 1e-20);
        self.square =
            Vector::from_fn(|lane| 0.99 * self.square.0[lane] + 0.01 * gradient.0[lane] * gradient.0[lane] + 1e-8);
        let step = Vector::from_fn(|lane| self.mean.0[lane] / self.square.0[lane].sqrt() + decay * self.value.0[lane]);
        self.value.add_scaled(-rate, &step);
    }
}

/// The rows of an input's features, with the chance that those of the word itself are hidden.
struct InputRows {
    identity: Vec<u32>,
    others: Vec<u32>,
    hiding_chance: f32,
}

struct Trainer {
    features: Vec<Feature>,
    inputs: Vec<InputRows>,
    embeddings: Vec<Parameter>,
    matrices: Vec<Parameter>,
    /// A tag's vector is the sum of one for itself, one for its UPOS and one for each feature, so rare tags learn from
    /// common ones.
    tag_parts: Vec<Parameter>,
    parts_of_tags: Vec<Vec<usize>>,
    random: fastrand::Rng,
    input_masks: Vec<Vector>,
    hidden_masks: Vec<Vector>,
    batch: Batch,
    /// Each embedding that the batch uses, with the index of the item that uses it.
    used: Vec<(u32, u32)>,
    gradients: Gradients,
}

impl Trainer {
    fn new(examples: &Examples, vocabulary: &Vocabulary) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let (features, inputs) = input_rows(examples, vocabulary);
        let parts_of_tags = tag_parts(&examples.tags);
        let part_count = parts_of_tags.iter().flatten().max().map_or(0, |last| last + 1);
        let mut parameters = |count, size| Vec::from_iter((0..count).map(|_| Parameter::random(&mut random, size)));
        let embeddings = parameters(features.len() + 1, 0.02);
        let (matrices, tag_parts) = (parameters(MATRICES * WIDTH, 0.15), parameters(part_count, 0.05));
        let mut masks = |chance: f32| {
            let mut value = || if random.f32() < chance { 0.0 } else { 1.0 / (1.0 - chance) };
            Vec::from_iter((0..MASKS).map(|_| Vector(std::array::from_fn(|_| value()))))
        };
        let (input_masks, hidden_masks) = (masks(INPUT_DROPOUT), masks(HIDDEN_DROPOUT));
        Self {
            features,
            inputs,
            embeddings,
            matrices,
            tag_parts,
            parts_of_tags,
            random,
            input_masks,
            hidden_masks,
            batch: Batch::default(),
            used: Vec::new(),
            gradients: Gradients::default(),
        }
    }

    /// Adds a sentence to the batch, with a random part of its features and of each layer left out.
    fn add(&mut self, sentence: &ExampleSentence) {
        let (random, start) = (&mut self.random, self.batch.items.len());
        for example in &sentence.items {
            let InputRows { identity, others, hiding_chance } = &self.inputs[example.input as usize];
            let identity = if random.f32() < *hiding_chance { &[][..] } else { identity };
            let kept = others.iter().filter(|_| random.f32() >= FEATURE_DROPOUT);
            let mark = sentence.is_auxiliary.then_some(self.features.len() as u32);
            let item = self.batch.items.len() as u32;
            self.used.extend(identity.iter().chain(kept).copied().chain(mark).map(|row| (row, item)));
            self.batch.items.push(BatchItem {
                embedding: Vector::ZERO,
                input_mask: self.input_masks[random.u32(..MASKS as u32) as usize],
                hidden_mask: self.hidden_masks[random.u32(..MASKS as u32) as usize],
                tag: example.tag,
                is_asked_alone: random.u32(..ALONE_EVERY) == 0,
            });
        }
        self.batch.sentences.push(start..self.batch.items.len());
    }

    #[inline(always)]
    fn tags(&self) -> Vec<Vector> {
        let mut tags = vec![Vector::ZERO; self.parts_of_tags.len()];
        for (tag, parts) in tags.iter_mut().zip(&self.parts_of_tags) {
            for &part in parts {
                tag.add_scaled(1.0, &self.tag_parts[part].value);
            }
        }
        tags
    }

    fn into_network(self, open_tags: usize) -> Network {
        let embeddings = values(&self.embeddings[..self.features.len()]);
        let (matrices, tags) = (values(&self.matrices).as_chunks().0.to_vec(), self.tags());
        Network::new(self.features, &embeddings, matrices, tags, open_tags)
    }
}

fn values(parameters: &[Parameter]) -> Vec<Vector> {
    parameters.iter().map(|parameter| parameter.value).collect()
}

/// Takes one step and empties the batch. The step shrinks with the share of the training that is `left`.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn learn_from_batch(trainer: &mut Trainer, left: f32) {
    let tags = trainer.tags();
    let Trainer { embeddings, matrices, tag_parts, parts_of_tags, batch, used, gradients, .. } = trainer;
    for &(row, item) in &*used {
        batch.items[item as usize].embedding.add_scaled(1.0, &embeddings[row as usize].value);
    }
    backpropagate(values(matrices).as_chunks().0, &tags, batch, gradients);
    for (parameter, gradient) in matrices.iter_mut().zip(gradients.matrices.as_flattened()) {
        parameter.update(gradient, RATE * left, WEIGHT_DECAY);
    }
    let mut of_parts = vec![Vector::ZERO; tag_parts.len()];
    for (parts, gradient) in parts_of_tags.iter().zip(&gradients.tags) {
        for &part in parts {
            of_parts[part].add_scaled(1.0, gradient);
        }
    }
    for (parameter, gradient) in tag_parts.iter_mut().zip(&of_parts) {
        parameter.update(gradient, RATE * left, WEIGHT_DECAY);
    }
    used.sort_unstable();
    for uses in used.chunk_by(|a, b| a.0 == b.0) {
        let mut gradient = Vector::ZERO;
        for &(_, item) in uses {
            gradient.add_scaled(1.0, &gradients.embeddings[item as usize]);
        }
        embeddings[uses[0].0 as usize].update(&gradient, EMBEDDING_RATE * left, 0.0);
    }
    used.clear();
    batch.items.clear();
    batch.sentences.clear();
}

/// The features that get an embedding, and the rows of each input's features among them.
fn input_rows(examples: &Examples, vocabulary: &Vocabulary) -> (Vec<Feature>, Vec<InputRows>) {
    let counts = examples.input_counts();
    let features_of = |input: &Input| match input {
        Input::Word(form, capitals) => vocabulary.word_features(form, *capitals),
        Input::Signs(signs) => sign_features(signs),
    };
    let all = Vec::from_iter(examples.inputs.iter().map(features_of));
    let mut totals = HashMap::<Feature, u32>::default();
    for (features, count) in all.iter().zip(&counts) {
        features.iter().for_each(|&feature| *totals.entry(feature).or_default() += count);
        // A word that was seen once still needs its own embedding, which its other rare features would only repeat.
        *totals.entry(features[0]).or_default() += 1;
    }
    let frequent =
        totals.iter().filter(|&(_, &total)| total >= 2).sorted_by_key(|&(feature, total)| (Reverse(total), feature));
    let features = Vec::from_iter(frequent.take(MAX_FEATURES).map(|(&feature, _)| feature));
    let rows: HashMap<Feature, u32> = features.iter().copied().zip(0..).collect();
    let rows_of = |features: &[Feature]| features.iter().filter_map(|feature| rows.get(feature).copied()).collect();
    let inputs = all.iter().map(|own| InputRows {
        identity: rows_of(&own[..IDENTITY_FEATURES]),
        others: rows_of(&own[IDENTITY_FEATURES..]),
        hiding_chance: 1.0 / totals[&own[0]] as f32,
    });
    let inputs = inputs.collect();
    (features, inputs)
}

/// The numbers of the parts of each tag.
fn tag_parts(tags: &[Tag]) -> Vec<Vec<usize>> {
    let mut numbers = BTreeMap::new();
    let parts = |tag: &Tag| {
        let whole = [format!("{} {}", tag.universal, tag.native), format!("native {}", tag.native)];
        let names = tag.universal.split('|').map(str::to_owned).chain(whole);
        let number = |name| {
            let next = numbers.len();
            *numbers.entry(name).or_insert(next)
        };
        names.map(number).collect()
    };
    tags.iter().map(parts).collect()
}
