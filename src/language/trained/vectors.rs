//! The arithmetic of the tagger's network.
//!
//! It uses only the operations that IEEE 754 defines exactly, in a fixed order, so every processor gives the same bits.
//! The functions are inlined into callers that are compiled for each kind of vector unit.

use bytemuck::{Pod, Zeroable};

/// The size of every layer. A vector of this size fills four AVX-512 registers, and two matrices fit a first-level cache.
pub const WIDTH: usize = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Vector(pub [f32; WIDTH]);

/// A square matrix, with a row for each input.
pub type Matrix = [Vector; WIDTH];

impl Vector {
    pub const ZERO: Self = Self([0.0; WIDTH]);

    #[inline(always)]
    pub fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        let mut vector = Self::ZERO;
        let mut lane = 0;
        // An unoptimised build, which the tests use, runs this loop several times faster than an iterator.
        while lane < WIDTH {
            vector.0[lane] = value(lane);
            lane += 1;
        }
        vector
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, factor: f32, other: &Self) {
        let mut lane = 0;
        while lane < WIDTH {
            self.0[lane] += factor * other.0[lane];
            lane += 1;
        }
    }

    /// Adds each row times its weight.
    #[inline(always)]
    pub fn plus_weighted(mut self, weights: impl IntoIterator<Item = f32>, rows: &[Self]) -> Self {
        for (weight, row) in weights.into_iter().zip(rows) {
            self.add_scaled(weight, row);
        }
        self
    }

    /// Adds the product of a vector and a matrix.
    #[inline(always)]
    pub fn plus_product(self, input: &Self, matrix: &Matrix) -> Self {
        self.plus_weighted(input.0.iter().copied(), matrix)
    }

    #[inline(always)]
    pub fn times(&self, other: &Self) -> Self {
        Self::from_fn(|lane| self.0[lane] * other.0[lane])
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f32 {
        let products = self.times(other).0;
        let sums: [f32; 16] =
            std::array::from_fn(|at| (products[at] + products[at + 16]) + (products[at + 32] + products[at + 48]));
        let sums: [f32; 4] = std::array::from_fn(|at| (sums[at] + sums[at + 4]) + (sums[at + 8] + sums[at + 12]));
        (sums[0] + sums[2]) + (sums[1] + sums[3])
    }

    #[inline(always)]
    pub fn max(&self, other: &Self) -> Self {
        Self::from_fn(|lane| if other.0[lane] > self.0[lane] { other.0[lane] } else { self.0[lane] })
    }

    #[inline(always)]
    pub fn relu(&self) -> Self {
        Self::ZERO.max(self)
    }
}

/// Up to [`WIDTH`] rows as the columns of a matrix.
pub fn transposed(rows: &[Vector]) -> Matrix {
    let mut matrix = [Vector::ZERO; WIDTH];
    for (column, row) in rows.iter().enumerate() {
        matrix.iter_mut().zip(&row.0).for_each(|(to, &value)| to.0[column] = value);
    }
    matrix
}

/// A Padé approximation of the hyperbolic tangent, which reaches ±1 at ±3.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-3.0, 3.0);
    x * (27.0 + x * x) / (27.0 + 9.0 * x * x)
}

/// The exponential of a number that is not positive, as (1 + x/n)ⁿ. It never gives the subnormal numbers that slow a
/// processor down.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    let base = 1.0 + x.clamp(-25.0, 0.0) / 1024.0;
    (0..10).fold(base, |power, _| power * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_approximations_stay_near_the_functions() {
        for x in (-100..=100).map(|tenths| tenths as f32 / 10.0) {
            assert!((tanh(x) - x.tanh()).abs() < 0.025, "tanh {x}");
            assert!((exp(-x.abs()) - (-x.abs()).exp()).abs() < 0.001, "exp {x}");
        }
    }
}
