//! The network that chooses each word's tag.
//!
//! The embeddings of a token's [features](super::features) are summed. Two gated recurrent layers read those sums, one
//! from each end of the sentence. Their states and the token's own sum make a hidden vector, and the tag whose vector has
//! the largest product with it wins. The network is also trained to guess from the token's own sum alone, which gives the
//! few candidates that are worth scoring in a sentence.

use foldhash::HashMap;
use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::features::Feature;
use super::table::raw;
use super::vectors::{Matrix, Vector, WIDTH, tanh, transposed};

/// What a token gives to the network: the gate and the proposal of each direction, and then its part of the hidden vector.
pub type Projections = [Vector; 5];
pub const OWN: usize = 4;

/// The matrices are those of the [`Projections`], then two for each direction's state, then one for each direction's part
/// of the hidden vector.
pub const RECURRENT: usize = 5;
pub const OUTPUT: usize = 9;
pub const MATRICES: usize = 11;

/// A form has at most so many candidates, and none whose score is so far below the best.
const MAX_CANDIDATES: usize = 24;
const CANDIDATE_MARGIN: f32 = 6.0;
/// Embeddings are rounded to so many steps on each side of zero. More gain no accuracy, and make a pack larger.
const STEPS: f32 = 15.0;

#[derive(Serialize, Deserialize)]
pub struct Network {
    #[serde(with = "raw")]
    features: Vec<Feature>,
    /// Each feature's embedding, in steps of its scale.
    #[serde(with = "raw")]
    embeddings: Vec<[i8; WIDTH]>,
    #[serde(with = "raw")]
    scales: Vec<f32>,
    #[serde(with = "raw")]
    matrices: Vec<Matrix>,
    #[serde(with = "raw")]
    tags: Vec<Vector>,
    /// The number of the first tags, which are those of the open classes.
    open_tags: usize,
    #[serde(skip)]
    rows: HashMap<Feature, (u32, f32)>,
    #[serde(skip)]
    tag_columns: Vec<Matrix>,
}

impl Network {
    pub fn new(
        features: Vec<Feature>,
        embeddings: &[Vector],
        matrices: Vec<Matrix>,
        tags: Vec<Vector>,
        open_tags: usize,
    ) -> Self {
        let scale = |row: &Vector| row.0.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / STEPS;
        let scales = Vec::from_iter(embeddings.iter().map(scale));
        let round = |(row, scale): (&Vector, &f32)| row.0.map(|value| (value / scale).round() as i8);
        let embeddings = embeddings.iter().zip(&scales).map(round).collect();
        let mut network = Self {
            features,
            embeddings,
            scales,
            matrices,
            tags,
            open_tags,
            rows: HashMap::default(),
            tag_columns: Vec::new(),
        };
        network.make_index();
        network
    }

    /// Must be called after the network is read from a file.
    pub fn make_index(&mut self) {
        self.rows = self.features.iter().copied().zip((0..).zip(self.scales.iter().copied())).collect();
        self.tag_columns = self.tags.chunks(WIDTH).map(transposed).collect();
    }

    pub fn is_whole(&self, tag_count: usize) -> bool {
        [self.embeddings.len(), self.scales.len()] == [self.features.len(); 2]
            && self.matrices.len() == MATRICES
            && self.tags.len() == tag_count
            && self.open_tags <= tag_count
    }

    pub fn knows(&self, feature: Feature) -> bool {
        self.rows.contains_key(&feature)
    }

    pub fn matrices(&self) -> &[Matrix] {
        &self.matrices
    }

    #[inline(always)]
    pub fn score(&self, hidden: &Vector, tag: u16) -> f32 {
        hidden.dot(&self.tags[usize::from(tag)])
    }
}

/// The sum of the embeddings of the features that the network knows.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub fn embed(network: &Network, features: &[Feature]) -> Vector {
    let mut sum = Vector::ZERO;
    for &(row, scale) in features.iter().filter_map(|feature| network.rows.get(feature)) {
        let steps = &network.embeddings[row as usize];
        sum.add_scaled(scale, &Vector::from_fn(|lane| f32::from(steps[lane])));
    }
    sum
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub fn project(matrices: &[Matrix], embedding: &Vector, projections: &mut Projections) {
    for (projection, matrix) in projections.iter_mut().zip(matrices) {
        *projection = Vector::ZERO.plus_product(embedding, matrix);
    }
}

/// The tags that a token may have in some sentence, the likeliest first. There is at least one. A word that training has
/// not seen can have only an open-class tag.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub fn candidates(network: &Network, projections: &Projections, is_new: bool) -> Vec<u16> {
    let count = if is_new { network.open_tags } else { network.tags.len() };
    // Most values are zero after the ReLU, and so their rows are skipped.
    let (mut active, mut active_count) = ([(0, 0.0); WIDTH], 0);
    for (row, &value) in projections[OWN].0.iter().enumerate() {
        active[active_count] = (row, value);
        active_count += usize::from(value > 0.0);
    }
    let mut scores = Vec::with_capacity(count.div_ceil(WIDTH));
    for columns in &network.tag_columns[..count.div_ceil(WIDTH)] {
        let mut sums = Vector::ZERO;
        for &(row, value) in &active[..active_count] {
            sums.add_scaled(value, &columns[row]);
        }
        scores.push(sums);
    }
    bytemuck::cast_slice_mut::<_, f32>(&mut scores)[count..].fill(f32::MIN);
    let mut best = Vector([f32::MIN; WIDTH]);
    for chunk in &scores {
        best = best.max(chunk);
    }
    let least = best.0.into_iter().fold(f32::MIN, f32::max) - CANDIDATE_MARGIN;
    let (scores, mut tags) = (&bytemuck::cast_slice::<_, f32>(&scores)[..count], Vec::with_capacity(WIDTH));
    for (first, chunk) in (0..).step_by(16).zip(scores.chunks(16)) {
        if chunk.iter().fold(false, |any, &score| any | (score >= least)) {
            tags.extend((first..).zip(chunk).filter(|&(_, &score)| score >= least).map(|(tag, _)| tag));
        }
    }
    tags.sort_by(|&a, &b| scores[usize::from(b)].total_cmp(&scores[usize::from(a)]));
    tags.resize(tags.len().clamp(1, MAX_CANDIDATES), 0);
    tags
}

/// One step of a recurrent layer, as training needs to remember it.
#[derive(Clone, Copy)]
pub struct Step {
    /// How much of each value of the state is replaced, from 0 to 1.
    pub gate: Vector,
    pub proposal: Vector,
    pub state: Vector,
}

/// Reads one more token. Direction 0 reads from the start of the sentence, and 1 from its end.
#[inline(always)]
pub fn step(matrices: &[Matrix], direction: usize, projections: &Projections, state: &Vector) -> Step {
    let (mut gate, mut proposal) = (projections[2 * direction], projections[2 * direction + 1]);
    let [of_gate, of_proposal] = [0, 1].map(|part| &matrices[RECURRENT + 2 * direction + part]);
    // One loop for both products keeps twice as many sums in flight.
    for row in 0..WIDTH {
        gate.add_scaled(state.0[row], &of_gate[row]);
        proposal.add_scaled(state.0[row], &of_proposal[row]);
    }
    let gate = Vector::from_fn(|lane| 0.5 + 0.5 * tanh(gate.0[lane]));
    let proposal = Vector::from_fn(|lane| tanh(proposal.0[lane]));
    let state = Vector::from_fn(|lane| state.0[lane] + gate.0[lane] * (proposal.0[lane] - state.0[lane]));
    Step { gate, proposal, state }
}

#[inline(always)]
pub fn hidden(matrices: &[Matrix], projections: &Projections, [forward, backward]: [&Vector; 2]) -> Vector {
    projections[OWN].plus_product(forward, &matrices[OUTPUT]).plus_product(backward, &matrices[OUTPUT + 1]).relu()
}
