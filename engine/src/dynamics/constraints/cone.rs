//! How one contact's force follows from its slack.
//!
//! Both are along the normal, the two tangents, and then about those three. Each direction of friction
//! is scaled by its coefficient, so the force `(n, t)` must have `|t| ≤ n` in an elliptic cone. A
//! pyramid is a pair of edges `n ± tⱼ` for each direction, and each edge is a row that only pushes.
//!
//! On each piece, `f = −K s`. In an ellipse that is sticking, sliding or apart:
//!
//! ```text
//! K = diag(1/Rₙ, 1/Rₜ, …)          K = g gᵀ / (Rₙ + Rₜ) + (1 − u uᵀ) / (Rₜ + slip / n)          K = 0
//! ```
//!
//! where `u` is the direction of `t`, and `g = (1, u)`.

use phalanx_simd::{Mask, Wide};

use super::system::Slope;
use crate::dynamics::mechanism::solver::SMALL_ACCELERATION;
use crate::dynamics::state::overwrite;

/// Only the first is used if the contact has no friction, and three unless it resists turning.
pub(super) type Six<L> = [L; 6];

#[derive(Clone, Copy, Default)]
pub(super) struct Cone<L> {
    /// How many pairs of edges a pyramid has. An ellipse has none, and with no friction it counts one.
    pub edge_pairs: usize,
    /// `R` along the normal and across it, and their reciprocals, which are zero where it does not act.
    pub compliance: [L; 2],
    pub stiffness: [L; 2],
    /// `ρ` along the normal and across it: about how much a unit of force adds to its own slack.
    pub response: [L; 2],
    pub slack: Six<L>,
    /// What the step would add to the slack.
    pub change: Six<L>,
    /// `ρ f − s`, which says what piece it is on. A pyramid's is only `−s`.
    pub guess: Six<L>,
    pub force: Six<L>,
    /// The lower triangle of `K`.
    pub law: [Six<L>; 6],
}

impl<L: Wide> Cone<L> {
    /// The force at some slack, on the present piece.
    #[inline(always)]
    pub fn force_at<const N: usize>(&self, slack: &Six<L>) -> Six<L> {
        let mut force = [L::zero(); 6];
        for row in 0..N {
            force[row] = -(self.law[row][row] * slack[row]);
            for column in 0..row {
                force[row] -= self.law[row][column] * slack[column];
                force[column] -= self.law[row][column] * slack[row];
            }
        }
        force
    }

    /// Takes the piece that a guess is on. An ellipse also returns the force that the guess stands for.
    #[inline(always)]
    pub fn linearize<const N: usize>(&mut self, guess: Six<L>, response: [L; 2]) -> Six<L> {
        if N == 1 {
            self.law[0][0] = self.stiffness[0].only(!guess[0].less(L::zero()));
            return guess;
        } else if self.edge_pairs == 0 {
            return self.linearize_ellipse::<N>(guess, response);
        }
        self.law[0][0] = L::zero();
        for row in 1..N {
            let stiffness = self.stiffness[0].only(Mask::splat(row <= self.edge_pairs));
            let ahead = stiffness.only(!guess[0].less(-guess[row]));
            let behind = stiffness.only(!guess[0].less(guess[row]));
            self.law[row][1..row].fill(L::zero());
            (self.law[row][0], self.law[row][row]) = (ahead - behind, ahead + behind);
            self.law[0][0] += ahead + behind;
        }
        guess
    }

    #[inline(always)]
    fn linearize_ellipse<const N: usize>(&mut self, guess: Six<L>, response: [L; 2]) -> Six<L> {
        let ([normal, across], mut square) = (self.compliance, L::zero());
        for row in 1..N {
            square += guess[row] * guess[row];
        }
        let (size, reach) = (square.sqrt(), [normal + response[0], across + response[1]]);
        let sticks = !(size * reach[0]).greater(guess[0] * reach[1]);
        let slides =
            !sticks & (guess[0] + size).greater(L::zero()) & self.stiffness[0].greater(L::zero());

        let pressure = ((guess[0] + size) / (reach[0] + reach[1])).only(slides);
        let along = (L::one() / (normal + across)).only(slides);
        let sideways = (pressure / (size - pressure * response[1]))
            .max(L::zero())
            .min(self.stiffness[1])
            .only(slides);
        let diagonal = sideways + self.stiffness[1].only(sticks);
        let (inverse_size, holding) =
            ((L::one() / size).only(slides), (L::one() / reach[1]).only(sticks));

        let (mut force, mut direction) = ([L::zero(); 6], [L::zero(); 6]);
        force[0] = pressure + (guess[0] / reach[0]).only(sticks);
        self.law[0][0] = along + self.stiffness[0].only(sticks);
        for row in 1..N {
            direction[row] = guess[row] * inverse_size;
            force[row] = direction[row] * pressure + guess[row] * holding;
            self.law[row][0] = direction[row] * along;
            for column in 1..=row {
                self.law[row][column] = direction[row] * (along - sideways) * direction[column];
            }
            self.law[row][row] += diagonal;
        }
        force
    }

    /// Takes the whole step in some lanes, and guesses again. Returns where the force is not within
    /// `tolerance` of its guess.
    #[inline(always)]
    pub fn revise<const N: usize>(&mut self, lanes: L::Mask, tolerance: f32) -> L::Mask {
        let old = self.guess;
        self.advance::<N>(L::one(), lanes);
        let wanted = self.linearize::<N>(self.guess, self.response);
        let (reach, mut error) = (self.response[0] + self.compliance[0], L::zero());
        if self.edge_pairs == 0 {
            for row in 0..N {
                error = error.max((wanted[row] - self.force[row]).abs() * reach);
            }
        } else {
            // An edge is wrong by what it pulls with, or by how far it sinks without pushing.
            let pulling = reach * self.stiffness[0];
            if N == 1 {
                error = L::select(old[0].less(L::zero()), -self.slack[0], self.slack[0] * pulling);
            }
            for row in (1..N).filter(|&row| row <= self.edge_pairs) {
                for (was, slack) in [
                    (old[0] + old[row], self.slack[0] + self.slack[row]),
                    (old[0] - old[row], self.slack[0] - self.slack[row]),
                ] {
                    error = error.max(L::select(was.less(L::zero()), -slack, slack * pulling));
                }
            }
        }
        error.greater((self.force[0].abs() * reach + L::splat(SMALL_ACCELERATION)) * tolerance)
    }

    /// Goes `length` along the step in some lanes, on the present piece.
    #[inline(always)]
    pub fn advance<const N: usize>(&mut self, length: L, lanes: L::Mask) {
        for row in 0..N {
            self.slack[row] += self.change[row] * length;
        }
        let force = self.force_at::<N>(&self.slack);
        for row in 0..N {
            let own = if self.edge_pairs == 0 {
                self.response[row.min(1)] * force[row]
            } else {
                L::zero()
            };
            overwrite(&mut self.guess[row], own - self.slack[row], lanes);
            overwrite(&mut self.force[row], force[row], lanes);
        }
    }

    /// Takes the true piece at `length` along the step, and adds its part of the slope there.
    #[inline(always)]
    pub fn probe<const N: usize>(&mut self, length: L, slope: &mut Slope<L>) {
        let mut pressed = [L::zero(); 6];
        for row in 0..N {
            pressed[row] = -(self.slack[row] + self.change[row] * length);
        }
        self.linearize::<N>(pressed, [L::zero(); 2]);
        let falling = self.force_at::<N>(&self.change);
        for row in 0..N {
            slope.value += falling[row] * pressed[row];
            slope.rate -= falling[row] * self.change[row];
        }
    }
}
