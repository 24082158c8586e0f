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

/// With no more iterations than this, Newton's method could not be relied on to finish.
const FEW_ITERATIONS: u32 = 8;

/// A step whose square is this share of the constraint force's square is only round-off.
const NEGLIGIBLE_STEP: f32 = 1e-10;

/// The slope along a step is piecewise linear, so a few rounds find its root well enough.
const LINE_SEARCH_ROUNDS: usize = 6;

pub(super) struct Newton<L> {
    sparsity: Sparsity,
    hessian: Factor<L>,
    /// The constraints' part of `u`.
    force: Vec<L>,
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
            let zeros = vec![L::zero(); dofs];
            Self { hessian: Factor::new(&sparsity), sparsity, force: zeros.clone(), step: zeros }
        })
    }

    /// How many of `iterations` to spend on sweeps: about as many as would pay for a Newton solve,
    /// so that the two together never take much more than twice as long as the better one alone.
    pub fn sweeps_before(&self, iterations: u32) -> u32 {
        let worth = 2 + self.step.len() as u32 / 2;
        if iterations <= FEW_ITERATIONS { iterations } else { worth.min(iterations / 2) }
    }

    /// Takes `u` and the multipliers to the solution, in the `unsettled` lanes. A lane that runs out
    /// of steps keeps what the sweeps gave it, since on the way hard rows can have any force.
    #[inline(always)]
    pub fn solve(
        &mut self,
        (triples, pyramids): (&mut Blocks<L, Triple, 3>, &mut Blocks<L, Pyramid, 4>),
        smooth: &[L],
        u: &mut [L],
        mut unsettled: L::Mask,
        most_steps: u32,
    ) {
        let attempted = unsettled;
        for ((force, &u), &smooth) in self.force.iter_mut().zip(&*u).zip(smooth) {
            *force = u - smooth;
        }
        begin(triples, u);
        begin(pyramids, u);
        for count in 0..most_steps {
            self.find_step(triples, pyramids, unsettled);
            let (inertial, force_squared) = self.inertial_slope();
            let switches = self.try_step(triples) | self.try_step(pyramids);
            let matters = inertial.rate.greater(force_squared * NEGLIGIBLE_STEP);
            let goes_on = unsettled & switches & matters;

            // The first step need not be downhill; it only has to be a good place to start.
            let mut length = L::one();
            if count > 0 && goes_on.any() {
                length = L::select(goes_on, line_search(triples, pyramids, inertial), length);
            }
            for (force, &step) in self.force.iter_mut().zip(&self.step) {
                *force += (step * length).only(unsettled);
            }
            take_step(triples, length, unsettled);
            take_step(pyramids, length, unsettled);
            unsettled = goes_on;
            if !unsettled.any() {
                break;
            }
        }

        let solved = attempted & !unsettled;
        for ((u, &force), &smooth) in u.iter_mut().zip(&self.force).zip(smooth) {
            *u = (smooth + force).only(solved) + u.only(!solved);
        }
        finish(triples, solved);
        finish(pyramids, solved);
    }

    /// The step to the minimum, if the same rows were to push all the way. It is right only in `lanes`.
    #[inline(always)]
    fn find_step(
        &mut self,
        triples: &mut Blocks<L, Triple, 3>,
        pyramids: &mut Blocks<L, Pyramid, 4>,
        lanes: L::Mask,
    ) {
        self.hessian.set_identity(&self.sparsity);
        for (step, &force) in self.step.iter_mut().zip(&self.force) {
            *step = -force;
        }
        self.linearize(triples, lanes);
        self.linearize(pyramids, lanes);
        self.hessian.factorize(&self.sparsity);
        self.hessian.whiten(&self.sparsity, 0, &mut self.step);
        self.hessian.accelerate(&self.sparsity, &mut self.step);
    }

    /// The slope of the cost's first term where the step starts, and twice that term.
    #[inline(always)]
    fn inertial_slope(&self) -> (Slope<L>, L) {
        let (mut slope, mut square) = (Slope { value: L::zero(), rate: L::zero() }, L::zero());
        for (&step, &force) in self.step.iter().zip(&self.force) {
            slope.value += force * step;
            slope.rate += step * step;
            square += force * force;
        }
        (slope, square)
    }

    /// Adds the pushing rows' `z zᵀ / R` to the Hessian, and takes their gradient from `step`.
    #[inline(always)]
    fn linearize<K: Layout<N>, const N: usize>(
        &mut self,
        blocks: &mut Blocks<L, K, N>,
        lanes: L::Mask,
    ) {
        for (block, directions) in blocks.each() {
            if !(block.is_used() & lanes).any() {
                break;
            }
            let mut forces = [L::zero(); N];
            let mut stiffness = Symmetric3::default();
            for i in 0..N {
                let rate = (L::one() / block.compliance[K::place_of(i)]).only(block.pushing[i]);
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
                switches = switches | (will_push ^ block.pushing[i]);
            }
        }
        switches
    }
}

/// Measures each row's slack. The sweeps know better than its sign whether a hard row pushes.
#[inline(always)]
fn begin<L: Lanes, K: Layout<N>, const N: usize>(blocks: &mut Blocks<L, K, N>, u: &[L]) {
    for (block, directions) in blocks.each() {
        block.slack = K::onto_rows(sense(directions, &u[block.reach.clone()]) + block.bias);
        for i in 0..N {
            block.pushing[i] = block.multipliers[i].greater(L::zero());
        }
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
            block.slack[i] += (block.slack_change[i] * length).only(lanes);
            block.pushing[i] = block.slack[i].less(L::zero());
        }
    }
}

/// Turns slack back into multipliers.
#[inline(always)]
fn finish<L: Lanes, K: Layout<N>, const N: usize>(blocks: &mut Blocks<L, K, N>, lanes: L::Mask) {
    for block in blocks.open_mut() {
        for i in 0..N {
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
