//! Backpropagation: the gradient of the cross-entropy of a batch's tags, for each part of the network.

use std::ops::Range;

use multiversion::multiversion;

use crate::language::trained::network::{self, MATRICES, OUTPUT, OWN, Projections, RECURRENT, Step};
use crate::language::trained::vectors::{Matrix, Vector, WIDTH, exp, transposed};

pub struct BatchItem {
    pub embedding: Vector,
    /// The factors by which dropout multiplies the embedding and the hidden vector.
    pub input_mask: Vector,
    pub hidden_mask: Vector,
    pub tag: Option<u16>,
    pub is_asked_alone: bool,
}

#[derive(Default)]
pub struct Batch {
    pub items: Vec<BatchItem>,
    pub sentences: Vec<Range<usize>>,
}

#[derive(Default)]
pub struct Gradients {
    /// One for each item.
    pub embeddings: Vec<Vector>,
    pub matrices: Vec<Matrix>,
    pub tags: Vec<Vector>,
}

/// The layer that scores the tags. It keeps what it was asked, from which the gradient of the tags' vectors follows.
struct Scorer<'a> {
    tags: &'a [Vector],
    columns: Vec<Matrix>,
    hidden: Vec<Vector>,
    /// For each question, the gradient of each tag's score, padded to whole vectors.
    errors: Vec<Vector>,
}

impl Scorer<'_> {
    /// Returns the gradient of what the hidden vector was before its ReLU.
    #[inline(always)]
    fn ask(&mut self, hidden: &Vector, mask: &Vector, tag: u16) -> Vector {
        let (hidden, start) = (hidden.times(mask), self.errors.len());
        for columns in &self.columns {
            self.errors.push(Vector::ZERO.plus_product(&hidden, columns));
        }
        let scores = &mut self.errors[start..];
        bytemuck::cast_slice_mut::<_, f32>(scores)[self.tags.len()..].fill(f32::MIN);
        let mut best = scores[0];
        for chunk in &*scores {
            best = best.max(chunk);
        }
        let (best, mut sums) = (best.0.into_iter().fold(f32::MIN, f32::max), Vector::ZERO);
        for chunk in &mut *scores {
            *chunk = Vector::from_fn(|lane| exp(chunk.0[lane] - best));
            sums.add_scaled(1.0, chunk);
        }
        let share = 1.0 / sums.dot(&Vector([1.0; WIDTH]));
        let errors = bytemuck::cast_slice_mut::<_, f32>(scores);
        for error in &mut *errors {
            *error *= share;
        }
        errors[usize::from(tag)] -= 1.0;
        let gradient = Vector::ZERO.plus_weighted(errors.iter().copied(), self.tags);
        self.hidden.push(hidden);
        Vector::from_fn(|lane| if hidden.0[lane] > 0.0 { gradient.0[lane] * mask.0[lane] } else { 0.0 })
    }
}

/// The gradient of a matrix, from each input that it was given and the gradient of the output that followed.
#[inline(always)]
fn outer_products(inputs: &[Vector], outputs: &[Vector]) -> Matrix {
    let mut matrix = [Vector::ZERO; WIDTH];
    for (lane, row) in matrix.iter_mut().enumerate() {
        *row = row.plus_weighted(inputs.iter().map(|input| input.0[lane]), outputs);
    }
    matrix
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub fn backpropagate(matrices: &[Matrix], tags: &[Vector], batch: &Batch, gradients: &mut Gradients) {
    let Batch { items, sentences } = batch;
    let zeros = || vec![Vector::ZERO; items.len()];
    let reversed = Vec::from_iter(matrices.iter().map(|matrix| transposed(matrix)));
    let in_order = |sentence: &Range<usize>, direction: usize| -> Vec<usize> {
        if direction == 0 { sentence.clone().collect() } else { sentence.clone().rev().collect() }
    };

    let (mut inputs, mut projections) = (zeros(), vec![Projections::from([Vector::ZERO; 5]); items.len()]);
    for (input, item) in inputs.iter_mut().zip(items) {
        *input = item.embedding.times(&item.input_mask);
    }
    for (part, matrix) in matrices[..RECURRENT].iter().enumerate() {
        for (projections, input) in projections.iter_mut().zip(&inputs) {
            projections[part] = Vector::ZERO.plus_product(input, matrix);
        }
    }
    let idle = Step { gate: Vector::ZERO, proposal: Vector::ZERO, state: Vector::ZERO };
    let mut steps = [vec![idle; items.len()], vec![idle; items.len()]];
    let (mut before, mut after) = ([zeros(), zeros()], [zeros(), zeros()]);
    for direction in 0..2 {
        for sentence in sentences {
            let mut state = Vector::ZERO;
            for at in in_order(sentence, direction) {
                before[direction][at] = state;
                steps[direction][at] = network::step(matrices, direction, &projections[at], &state);
                state = steps[direction][at].state;
                after[direction][at] = state;
            }
        }
    }

    let columns = tags.chunks(WIDTH).map(transposed).collect();
    let mut scorer = Scorer { tags, columns, hidden: Vec::new(), errors: Vec::new() };
    let (mut of_hidden, mut of_projections) = (zeros(), [(); 5].map(|()| zeros()));
    for (at, item) in items.iter().enumerate() {
        let Some(tag) = item.tag else { continue };
        let hidden = network::hidden(matrices, &projections[at], [&after[0][at], &after[1][at]]);
        of_hidden[at] = scorer.ask(&hidden, &item.hidden_mask, tag);
        of_projections[OWN][at] = of_hidden[at];
        if item.is_asked_alone {
            of_projections[OWN][at].add_scaled(1.0, &scorer.ask(&projections[at][OWN].relu(), &item.hidden_mask, tag));
        }
    }

    for direction in 0..2 {
        let (gate_part, proposal_part) = (2 * direction, 2 * direction + 1);
        for sentence in sentences {
            let mut of_state = Vector::ZERO;
            for at in in_order(sentence, 1 - direction) {
                of_state = of_state.plus_product(&of_hidden[at], &reversed[OUTPUT + direction]);
                let (Step { gate, proposal, .. }, earlier) = (&steps[direction][at], &before[direction][at]);
                let gated = of_state.times(gate);
                let of_gate = Vector::from_fn(|lane| {
                    2.0 * gated.0[lane] * (1.0 - gate.0[lane]) * (proposal.0[lane] - earlier.0[lane])
                });
                let of_proposal = Vector::from_fn(|lane| gated.0[lane] * (1.0 - proposal.0[lane] * proposal.0[lane]));
                of_state.add_scaled(-1.0, &gated);
                of_state = of_state
                    .plus_product(&of_gate, &reversed[RECURRENT + gate_part])
                    .plus_product(&of_proposal, &reversed[RECURRENT + proposal_part]);
                (of_projections[gate_part][at], of_projections[proposal_part][at]) = (of_gate, of_proposal);
            }
        }
    }

    gradients.embeddings = zeros();
    for (outputs, matrix) in of_projections.iter().zip(&reversed) {
        for (gradient, output) in gradients.embeddings.iter_mut().zip(outputs) {
            *gradient = gradient.plus_product(output, matrix);
        }
    }
    for (gradient, item) in gradients.embeddings.iter_mut().zip(items) {
        *gradient = gradient.times(&item.input_mask);
    }
    gradients.matrices.clear();
    for matrix in 0..MATRICES {
        gradients.matrices.push(match matrix {
            ..RECURRENT => outer_products(&inputs, &of_projections[matrix]),
            RECURRENT..OUTPUT => outer_products(&before[(matrix - RECURRENT) / 2], &of_projections[matrix - RECURRENT]),
            OUTPUT.. => outer_products(&after[matrix - OUTPUT], &of_hidden),
        });
    }
    let errors = bytemuck::cast_slice::<_, f32>(&scorer.errors).chunks_exact(scorer.columns.len() * WIDTH);
    gradients.tags.clear();
    for tag in 0..tags.len() {
        gradients.tags.push(Vector::ZERO.plus_weighted(errors.clone().map(|errors| errors[tag]), &scorer.hidden));
    }
}
