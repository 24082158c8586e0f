//! An exact solver for a few coupled forces that may push but not pull.

// These loops are unrolled, and index a triangle in a way that iterators would obscure.
#![allow(clippy::needless_range_loop)]

use crate::{Lanes, Mask, vectorize};

/// Flipping every wrong guess at once is fastest, but can cycle. Later rounds flip only the first,
/// which always ends (Murty's rule).
const BOLD_ROUNDS: usize = 3;

/// Round-off can flip a force that is zero to within precision for ever, so the rounds are capped.
const MOST_ROUNDS: usize = 12;

/// Finds `x ≥ 0` with `w = Q x + c ≥ 0` and `x·w = 0`, for a positive-definite `Q` in each lane.
///
/// It guesses which entries of `x` are positive, solves for those, and corrects the guess. The
/// guess and its factorisation are kept, so solving again for a nearby `c` is one substitution.
#[derive(Clone, Copy, Debug)]
pub struct Complementarity<L: Lanes, const N: usize> {
    matrix: [[L; N]; N],
    /// Which entries of `x` are taken to be positive.
    pushing: [L::Mask; N],
    /// `L D Lᵀ` of the pushing rows: `L` below the diagonal and `1/D` on it, zero for other rows.
    factor: [[L; N]; N],
}

impl<L: Lanes, const N: usize> Default for Complementarity<L, N> {
    #[inline(always)]
    fn default() -> Self {
        let zero = [[L::zero(); N]; N];
        Self { matrix: zero, pushing: [Mask::splat(false); N], factor: zero }
    }
}

impl<L: Lanes, const N: usize> Complementarity<L, N> {
    /// Takes the symmetric matrix `Q`, and a first guess at which entries of `x` are positive.
    #[inline(always)]
    pub fn prepare(&mut self, matrix: [[L; N]; N], pushing: [L::Mask; N]) {
        self.matrix = matrix;
        self.pushing = pushing;
        self.factorize();
    }

    /// The solution for the offset `c`.
    #[inline(always)]
    pub fn solve(&mut self, offset: [L; N]) -> [L; N] {
        let mut x = self.substitute(offset);
        if self.wrong_guesses(offset, x).1 {
            // The guess is usually right. Inlined, this loop would crowd the registers all the same.
            x = vectorize!(L, self.search(offset));
        }
        for value in &mut x {
            *value = value.max(L::zero());
        }
        x
    }

    #[inline(always)]
    fn search(&mut self, offset: [L; N]) -> [L; N] {
        let mut round = 0;
        loop {
            let x = self.substitute(offset);
            let (wrong, any_wrong) = self.wrong_guesses(offset, x);
            if !any_wrong || round == MOST_ROUNDS {
                return x;
            }
            let mut may_flip = L::Mask::splat(true);
            for i in 0..N {
                self.pushing[i] = self.pushing[i] ^ (wrong[i] & may_flip);
                if round >= BOLD_ROUNDS {
                    may_flip = may_flip & !wrong[i];
                }
            }
            self.factorize();
            round += 1;
        }
    }

    /// Where an entry that was taken to push pulls, or one that was not has negative slack; and
    /// whether there is any such place.
    #[inline(always)]
    fn wrong_guesses(&self, offset: [L; N], x: [L; N]) -> ([L::Mask; N], bool) {
        let mut wrong = [L::Mask::splat(false); N];
        let mut anywhere = L::Mask::splat(false);
        for i in 0..N {
            let mut slack = offset[i];
            for j in (0..N).filter(|&j| j != i) {
                slack += self.matrix[i][j] * x[j];
            }
            wrong[i] = L::select(self.pushing[i], x[i], slack).less(L::zero());
            anywhere = anywhere | wrong[i];
        }
        (wrong, anywhere.any())
    }

    #[inline(always)]
    fn factorize(&mut self) {
        let mut rest = self.matrix;
        for j in 0..N {
            let inverse_pivot = (L::one() / rest[j][j]).only(self.pushing[j]);
            self.factor[j][j] = inverse_pivot;
            for i in j + 1..N {
                let multiplier = rest[i][j] * inverse_pivot;
                self.factor[i][j] = multiplier;
                for k in j + 1..=i {
                    rest[i][k] -= multiplier * rest[k][j];
                }
            }
        }
    }

    /// `−Q⁻¹ c` over the pushing rows, and zero for the others.
    #[inline(always)]
    fn substitute(&self, offset: [L; N]) -> [L; N] {
        let mut x = offset;
        for i in 0..N {
            x[i] = -x[i];
            for j in 0..i {
                x[i] -= self.factor[i][j] * x[j];
            }
        }
        for i in (0..N).rev() {
            x[i] = x[i] * self.factor[i][i];
            for j in (i + 1..N).rev() {
                x[i] -= self.factor[j][i] * x[j];
            }
        }
        x
    }
}
