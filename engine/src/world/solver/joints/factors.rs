//! A small symmetric system, as `L D Lᵀ`.
//!
//! Only the first `held` equations need be eliminated. Between the two substitutions the others then
//! stand alone, with those satisfied. A limit or a drive is decided there, and so feels the whole
//! inertia about its joint.

use phalanx_simd::Lanes;

use crate::world::solver::friction::reciprocal;

/// A joint has no more rows than a body has freedoms.
pub(super) const MOST_ROWS: usize = 6;

/// A pivot is at least this share of its diagonal entry. Anything less is rounding error.
const LEAST_PIVOT: f32 = 1e-6;

#[derive(Clone, Copy, Default)]
pub(super) struct Factors<L> {
    /// The matrix's lower triangle, and after `factorize` that of `L D`, or beyond the held
    /// columns that of the Schur complement.
    pub lower: [[L; MOST_ROWS]; MOST_ROWS],
    /// `D⁻¹`.
    pub masses: [L; MOST_ROWS],
}

impl<L: Lanes> Factors<L> {
    #[inline(always)]
    pub fn factorize(&mut self, held: usize, count: usize) {
        for row in 0..count {
            let least = self.lower[row][row] * LEAST_PIVOT;
            for column in 0..row.min(held) {
                let ratio = self.lower[row][column] * self.masses[column];
                for later in column + 1..=row {
                    self.lower[row][later] -= ratio * self.lower[later][column];
                }
            }
            self.masses[row] = reciprocal(self.lower[row][row].max(least));
        }
    }

    /// Multiplies by the whole inverse.
    #[inline(always)]
    pub fn solve(&self, count: usize, mut values: [L; MOST_ROWS]) -> [L; MOST_ROWS] {
        self.forward(count, count, &mut values);
        self.backward(count, count, &mut values);
        values
    }

    /// Multiplies by `D⁻¹ L⁻¹`.
    #[inline(always)]
    pub fn forward(&self, held: usize, count: usize, values: &mut [L; MOST_ROWS]) {
        for row in 0..count {
            for column in 0..row.min(held) {
                values[row] -= self.lower[row][column] * values[column];
            }
            values[row] = values[row] * self.masses[row];
        }
    }

    /// Multiplies by `L⁻ᵀ`.
    #[inline(always)]
    pub fn backward(&self, held: usize, count: usize, values: &mut [L; MOST_ROWS]) {
        for column in (0..held).rev() {
            for row in column + 1..count {
                values[column] -= self.lower[row][column] * self.masses[column] * values[row];
            }
        }
    }
}
