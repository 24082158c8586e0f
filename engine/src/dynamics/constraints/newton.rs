//! Newton's method on the same rows, for the lanes that sweeps do not settle.
//!
//! Sweeps crawl when hard rows oppose each other, as under a heavy stack or a box's four corners.
//! The rows' solution is also the minimum of a convex, piecewise quadratic cost:
//!
//! ```text
//! cost(u) = ½ |u − u_smooth|² + Σ ½ min(0, s)² / R          s = z·u + b          λ = −min(0, s) / R
//! ```
//!
//! Once the set of rows that push is right, one Newton step lands on it.

use phalanx_simd::{Lanes, Mask, Symmetric3};

use super::blocks::{Blocks, push, sense};
use super::layout::{Layout, Pyramid, Triple};
use crate::dynamics::smooth::{Factor, Sparsity};

/// The Hessian is dense, so larger models have only sweeps.
const MOST_DOFS: usize = 512;

/// A step whose square is this share of the constraint force's square is only round-off.
const NEGLIGIBLE_STEP: f32 = 1e-10;

/// The slope along a step is piecewise linear, so a few rounds find its root well enough.
const LINE_SEARCH_ROUNDS: usize = 6;

pub(super) struct Newton<L> {
    sparsity: Sparsity,
    hessian: Factor<L>,
    step: Vec<L>,
}

/// The cost's first and second derivatives along a step.
#[derive(Clone, Copy)]
struct Slope<L> {
    value: L,
    rate: L,
}

impl<L: Lanes> Newton<L> {
    pub fn new(dofs: usize) -> Option<Self> {
        (dofs <= MOST_DOFS).then(|| {
            let sparsity = Sparsity::dense(dofs);
            Self { hessian: Factor::new(&sparsity), sparsity, step: vec![L::zero(); dofs] }
        })
    }

    /// About how many sweeps cost as much as a Newton solve. Switching after so many never takes
    /// more than twice as long as the better method alone.
    pub fn sweeps_worth(&self) -> u32 {
        2 + self.step.len() as u32 / 3
    }

    /// Takes `u` and the multipliers to the solution, in the `unsettled` lanes.
    #[inline(always)]
    pub fn solve(
        &mut self,
        (triples, pyramids): (&mut Blocks<L, Triple, 3>, &mut Blocks<L, Pyramid, 4>),
        smooth: &[L],
        u: &mut [L],
        mut unsettled: L::Mask,
        most_steps: u32,
    ) {
        measure_slack(triples, u);
        measure_slack(pyramids, u);
        for count in 0..most_steps {
            // A row pushes if its multiplier is positive. At first that is the sweeps' opinion,
            // which is far better than the sign of a hard row's slack.
            self.hessian.set_identity(&self.sparsity);
            for (step, (&smooth, &u)) in self.step.iter_mut().zip(smooth.iter().zip(u.iter())) {
                *step = smooth - u;
            }
            self.linearize(triples);
            self.linearize(pyramids);
            self.hessian.factorize(&self.sparsity);
            self.hessian.whiten(&self.sparsity, 0, &mut self.step);
            self.hessian.accelerate(&self.sparsity, &mut self.step);

            let mut inertial = Slope { value: L::zero(), rate: L::zero() };
            let mut scale = L::zero();
            for (&step, (&smooth, &u)) in self.step.iter().zip(smooth.iter().zip(u.iter())) {
                inertial.value += (u - smooth) * step;
                inertial.rate += step * step;
                scale += (u - smooth) * (u - smooth);
            }
            let switches = self.try_step(triples) | self.try_step(pyramids);
            let goes_on = unsettled & switches & inertial.rate.greater(scale * NEGLIGIBLE_STEP);

            // The first step need not be downhill; it only has to be a good place to start.
            let mut length = L::one();
            if count > 0 && goes_on.any() {
                length = L::select(goes_on, line_search(triples, pyramids, inertial), length);
            }
            for (u, &step) in u.iter_mut().zip(&self.step) {
                *u += (step * length).only(unsettled);
            }
            take_step(triples, length, unsettled);
            take_step(pyramids, length, unsettled);
            unsettled = goes_on;
            if !unsettled.any() {
                break;
            }
        }
    }

    /// Adds the pushing rows' `z zᵀ / R` to the Hessian, and takes their gradient from `step`.
    #[inline(always)]
    fn linearize<K: Layout<N>, const N: usize>(&mut self, blocks: &mut Blocks<L, K, N>) {
        for (block, directions) in blocks.each() {
            let mut forces = [L::zero(); N];
            let mut stiffness = Symmetric3::default();
            for i in 0..N {
                let pushes = block.multipliers[i].greater(L::zero());
                let rate = (L::one() / block.compliance[K::place_of(i)]).only(pushes);
                forces[i] = -block.slack[i] * rate;
                stiffness += Symmetric3::splat(Symmetric3::outer_square(K::row(i))) * rate;
            }
            push(directions, K::force(forces), &mut self.step[block.reach.clone()]);
            for (place, dof) in block.reach.clone().enumerate() {
                let column = self.hessian.column_mut(&self.sparsity, dof);
                push(&directions[place..], stiffness * directions[place], column);
            }
        }
    }

    /// Finds how the step changes each row's slack. Returns where that starts or stops a row.
    #[inline(always)]
    fn try_step<K: Layout<N>, const N: usize>(&self, blocks: &mut Blocks<L, K, N>) -> L::Mask {
        let mut switches = L::Mask::splat(false);
        for (block, directions) in blocks.each() {
            block.slack_change = K::onto_rows(sense(directions, &self.step[block.reach.clone()]));
            for i in 0..N {
                let will_push = (block.slack[i] + block.slack_change[i]).less(L::zero());
                switches = switches | (will_push ^ block.multipliers[i].greater(L::zero()));
            }
        }
        switches
    }
}

#[inline(always)]
fn measure_slack<L: Lanes, K: Layout<N>, const N: usize>(blocks: &mut Blocks<L, K, N>, u: &[L]) {
    for (block, directions) in blocks.each() {
        block.slack = K::onto_rows(sense(directions, &u[block.reach.clone()]) + block.bias);
    }
}

#[inline(always)]
fn take_step<L: Lanes, K: Layout<N>, const N: usize>(
    blocks: &mut Blocks<L, K, N>,
    length: L,
    lanes: L::Mask,
) {
    for block in blocks.open_mut() {
        for i in 0..N {
            block.slack[i] += block.slack_change[i] * length;
            let force = (-block.slack[i]).max(L::zero()) / block.compliance[K::place_of(i)];
            block.multipliers[i] = force.only(lanes) + block.multipliers[i].only(!lanes);
        }
    }
}

/// The share of the step at which the cost is least: Newton's method on its slope, within a bracket.
#[inline(always)]
fn line_search<L: Lanes>(
    triples: &Blocks<L, Triple, 3>,
    pyramids: &Blocks<L, Pyramid, 4>,
    inertial: Slope<L>,
) -> L {
    let (mut low, mut high) = (L::zero(), L::splat(f32::INFINITY));
    let mut length = L::one();
    for _ in 0..LINE_SEARCH_ROUNDS {
        let mut slope = Slope { value: inertial.value + inertial.rate * length, ..inertial };
        add_slope(triples, length, &mut slope);
        add_slope(pyramids, length, &mut slope);
        let is_short = slope.value.less(L::zero());
        (low, high) = (L::select(is_short, length, low), L::select(is_short, high, length));
        let guess = length - slope.value / slope.rate;
        let strays = guess.less(low) | guess.greater(high);
        length = L::select(strays, (low + high) * 0.5, guess);
    }
    length
}

#[inline(always)]
fn add_slope<L: Lanes, K: Layout<N>, const N: usize>(
    blocks: &Blocks<L, K, N>,
    length: L,
    slope: &mut Slope<L>,
) {
    for block in blocks.open() {
        for i in 0..N {
            let change = block.slack_change[i];
            let slack = block.slack[i] + change * length;
            let weight = (change / block.compliance[K::place_of(i)]).only(slack.less(L::zero()));
            slope.value += weight * slack;
            slope.rate += weight * change;
        }
    }
}
