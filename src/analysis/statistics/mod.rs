//! Intervals and tests that allow for words coming in bursts.
//!
//! Textbook formulas take each word for an independent draw. But a book repeats its own words, so they find hundreds of
//! keywords in random halves of one corpus. Here chance is measured by how much the [`Parts`] of a corpus differ from each
//! other. Nothing in this module reads a corpus: it takes counts and sizes. docs/method.md has the formulas.

mod differences;
mod intervals;
mod parts;
mod series;
#[cfg(test)]
mod simulations;
#[cfg(test)]
mod tests;

use statrs::distribution::{ContinuousCDF, StudentsT};

pub use differences::{Sample, p_of_difference, ratio_margins};
pub use intervals::{PartSums, Precision, interval};
pub use parts::{LEAST_PARTS, PartKind, Parts};
pub use series::{Burst, TrendTest, theil_sen};

use crate::base::error::{Failure, Message, Result};
use crate::base::phrase::{Phrase, phrase};

/// The quantile of the normal distribution for a 95% interval.
const Z: f64 = 1.959_963_984_540_054;

fn students_t(degrees_of_freedom: f64) -> StudentsT {
    // Beyond this, t is as good as normal, and the library's series would converge slowly.
    StudentsT::new(0.0, 1.0, degrees_of_freedom.clamp(1.0, 10_000.0)).unwrap_or_else(|_| students_t(1.0))
}

/// The two-sided p-value of Student's `t`. It is 1 if `t` is NaN, as it is when nothing varies.
fn p_of_t(t: f64, degrees_of_freedom: f64) -> f64 {
    match t.abs() {
        t if t.is_nan() => 1.0,
        f64::INFINITY => 0.0,
        t => 2.0 * students_t(degrees_of_freedom).sf(t),
    }
}

/// The two-sided p-value of a standard normal `z`.
fn p_of_z(z: f64) -> f64 {
    if z.is_nan() { 1.0 } else { statrs::function::erf::erfc(z.abs() / std::f64::consts::SQRT_2) }
}

/// Benjamini and Hochberg's q-value for each p-value: the expected share of false findings among those at least as sure.
pub fn q_values(p_values: &[f64]) -> Vec<f64> {
    let mut order = Vec::from_iter(0..p_values.len());
    order.sort_unstable_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut q_values, mut lowest) = (vec![1.0; p_values.len()], 1.0_f64);
    for (place, &index) in order.iter().enumerate().rev() {
        lowest = lowest.min(p_values[index] * p_values.len() as f64 / (place + 1) as f64);
        q_values[index] = lowest;
    }
    q_values
}

/// What to say in place of an empty list of findings.
pub fn nothing_passed(tested: u64, max_q: f64) -> Phrase {
    phrase!(
        "Entries tested: {tested}. None of those for this list has a q of {max_q} or less, so all of them may be chance. [[max_q=1]] lists them anyway.",
        tested = Phrase::Number(tested),
        max_q
    )
}

pub fn check_max_q(max_q: f64) -> Result<()> {
    match max_q > 0.0 && max_q <= 1.0 {
        true => Ok(()),
        false => Err(Failure::Usage(Message::about("max_q", "needs a number above 0 and up to 1, such as 0.05"))),
    }
}

/// Dunning's G² over the four cells of two counts and the sizes of their texts.
pub fn log_likelihood(counts: [f64; 2], sizes: [f64; 2]) -> f64 {
    let share = (counts[0] + counts[1]) / (sizes[0] + sizes[1]);
    let cell = |observed: f64, expected: f64| if observed > 0.0 { observed * (observed / expected).ln() } else { 0.0 };
    let side = |side: usize| {
        cell(counts[side], sizes[side] * share) + cell(sizes[side] - counts[side], sizes[side] * (1.0 - share))
    };
    (2.0 * (side(0) + side(1))).max(0.0)
}
