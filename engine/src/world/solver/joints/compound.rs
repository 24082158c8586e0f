//! The constraint of a [`Compound`]: the child stands where the coordinates `q` put it.
//!
//! Six rows hold the child to `parent · T(q)`. Their Jacobian on the rates `u` is `−S`, the joints'
//! axes. With `K = J M⁻¹ Jᵀ`, the armature `A`, the damping `c` and the stiffness `k`:
//!
//! ```text
//! Δp = −K⁻¹ (J v − S (u + Δu) + b)
//! (Sᵀ K⁻¹ S + A + h c + h² k) Δu = Sᵀ K⁻¹ (J v − S u + b) + r
//! ```
//!
//! `r` is what the rotors have been given and have not passed on: by actuators, springs, dampers,
//! limits and the warm start. The matrix is sound with no armature at all.
//!
//! Compounds differ too much to share lanes, so each is solved by itself.

use std::array;

use phalanx_simd::{Motion, Quat, Vec3};

use super::block::{Block, travel};
use super::factors::{Factors, MOST_ROWS};
use super::firmness::{PUSH, rigid_memory, trust};
use super::limit::{self, Recovery};
use super::row::Stance;
use crate::world::joints::{Compound, Layout, Reach};
use crate::world::solver::context::Context;
use crate::world::solver::friction::reciprocal;
use crate::world::solver::schedule::ConstraintSeats;

const LAYOUT: Layout = Layout::Compound;

/// Passes over the limits of one compound, where it has several.
const LIMIT_ROUNDS: usize = 3;

/// By row or by degree of freedom.
type Vector = [f32; MOST_ROWS];

#[derive(Default)]
pub(super) struct CompoundConstraint {
    joint: u32,
    block: Block<f32>,
    compound: Compound,
    /// The columns of `S`, and of `K⁻¹ S`.
    axes: [Vector; MOST_ROWS],
    momenta: [Vector; MOST_ROWS],
    rotors: Factors<f32>,
    biases: Vector,
    /// `r`.
    unbalanced: Vector,
    stops: Vec<Stop>,
}

/// A limit.
struct Stop {
    extent: f32,
    range: [f32; 2],
    gradient: Vector,
    /// What a unit impulse does to the rates.
    response: Vector,
    /// In this substep.
    impulse: f32,
}

impl CompoundConstraint {
    /// Takes one lane of a pack.
    pub fn seat(&mut self, seats: &ConstraintSeats, lane: usize) {
        let mut alone = *seats;
        (alone.seats.items[0], alone.seats.taken) = (seats.seats.items[lane], 1);
        for side in 0..2 {
            alone.bodies[side][0] = seats.bodies[side][lane];
            alone.dynamic[side] = seats.dynamic[side] >> lane & 1;
        }
        self.joint = alone.seats.items[0];
        self.block.seat(&alone);
    }

    pub fn prepare(&mut self, context: &Context) {
        if let Some(shared) = context.joint_infos[self.joint].compound() {
            let Compound { hops, rates, forces, dampings, dofs } = &mut self.compound;
            hops.clone_from(&shared.hops);
            (*rates, *forces, *dampings) = (shared.rates, shared.forces, shared.dampings);
            *dofs = shared.dofs.clone();
        }
        self.stops.clear();
        self.axes = Default::default();
        self.block.read(LAYOUT, context);
        self.linearize(context, 0.0);
    }

    pub fn warm_start(&mut self, context: &Context) {
        let memory = rigid_memory(context) * self.block.trust;
        let impulses = self.block.impulses.map(|impulse| impulse * memory);
        self.block.impulses = [0.0; MOST_ROWS];
        self.block.add(LAYOUT, context, self.block.velocities(context), &impulses);

        let (Compound { hops, rates, forces, dampings, .. }, span) = (&self.compound, context.span);
        for hop in hops {
            for (dof, stretch) in hop.dofs.clone().zip(hop.stretch()) {
                let passive = hop.stiffness * (stretch + rates[dof] * span)
                    + (hop.damping + dampings[dof]) * rates[dof];
                self.unbalanced[dof] =
                    (forces[dof] - passive) * span - dot(&self.axes[dof], &impulses);
            }
        }
        self.stops.iter_mut().for_each(|stop| stop.impulse = 0.0);
    }

    pub fn solve(&mut self, context: &Context) {
        self.correct(context, self.biases, true);
    }

    pub fn relax(&mut self, context: &Context, elapsed: f32) {
        self.compound.advance(context.span);
        self.linearize(context, elapsed);
        self.correct(context, [0.0; MOST_ROWS], false);
    }

    pub fn finish(&mut self, context: &Context) {
        self.block.write(LAYOUT, context);
        let is_sound = self.compound.rates.iter().all(|rate| rate.is_finite());
        if is_sound && let Some(mut shared) = context.joint_infos[self.joint].compound() {
            std::mem::swap(&mut *shared, &mut self.compound);
        }
    }

    fn linearize(&mut self, context: &Context, elapsed: f32) {
        self.block.linearize(LAYOUT, context, elapsed);
        let (now, reach, span) = (self.block.now, self.compound.reach(0.0), context.span);
        let count = self.compound.dofs.len();
        for dof in 0..count {
            let Motion { angular, linear } = reach.axes[dof];
            self.axes[dof] = joined(now.frames[0] * linear, now.frames[0] * angular);
            self.momenta[dof] = self.block.factors.solve(MOST_ROWS, self.axes[dof]);
            for other in 0..=dof {
                self.rotors.lower[dof][other] = dot(&self.axes[other], &self.momenta[dof]);
            }
        }
        for hop in &self.compound.hops {
            for dof in hop.dofs.clone() {
                self.rotors.lower[dof][dof] += hop.armature
                    + (hop.damping + self.compound.dampings[dof] + hop.stiffness * span) * span;
            }
        }
        self.rotors.factorize(count, count);

        let limited = self.compound.hops.iter().filter(|hop| hop.range[1].is_finite());
        for (index, hop) in limited.enumerate() {
            let (extent, gradient) = hop.extent();
            let response = self.rotors.solve(count, gradient);
            let stop = Stop { extent, range: hop.range, gradient, response, impulse: 0.0 };
            match self.stops.get_mut(index) {
                Some(old) => *old = Stop { impulse: old.impulse, ..stop },
                None => self.stops.push(stop),
            }
        }

        let velocities = self.block.velocities(context);
        let heading = now.shifted(velocities.map(|velocity| travel(velocity, span)));
        let (values, slip) = (errors(&now, &reach), self.slip(&velocities));
        let ahead = errors(&heading, &self.compound.reach(span));
        let error = values.iter().fold(0.0, |most, value| value.abs().max(most));
        self.block.trust = trust(error, &velocities, context);
        self.biases = array::from_fn(|row| {
            ((ahead[row] - values[row] * (1.0 - PUSH)) * context.rate - slip[row])
                * self.block.trust
        });
    }

    /// `J v − S u`.
    fn slip(&self, velocities: &[Motion<f32>; 2]) -> Vector {
        let mut slip = self.block.rates(LAYOUT, velocities);
        for dof in 0..self.compound.dofs.len() {
            add_scaled(&mut slip, &self.axes[dof], -self.compound.rates[dof]);
        }
        slip
    }

    fn correct(&mut self, context: &Context, mut excess: Vector, is_steering: bool) {
        let (velocities, count) = (self.block.velocities(context), self.compound.dofs.len());
        add_scaled(&mut excess, &self.slip(&velocities), 1.0);
        let mut pushes = std::mem::take(&mut self.unbalanced);
        for dof in 0..count {
            pushes[dof] += dot(&self.momenta[dof], &excess);
        }
        let mut changes = self.rotors.solve(count, pushes);

        let recovery = is_steering.then_some(Recovery::gentle(context));
        for _ in 0..self.stops.len().min(LIMIT_ROUNDS) {
            for Stop { extent, range, gradient, response, impulse } in &mut self.stops {
                let mobility = dot(gradient, response);
                let rate = dot(gradient, &self.compound.rates) + dot(gradient, &changes)
                    - *impulse * mobility;
                let allowed = limit::allowed(context, rate, *extent, *range, recovery);
                let total = (allowed - rate) * reciprocal(mobility);
                add_scaled(&mut changes, response, total - std::mem::replace(impulse, total));
            }
        }

        for dof in 0..count {
            self.compound.rates[dof] += changes[dof];
            add_scaled(&mut excess, &self.axes[dof], -changes[dof]);
        }
        let impulses = self.block.factors.solve(MOST_ROWS, excess.map(|value| -value));
        self.block.add(LAYOUT, context, velocities, &impulses);
    }
}

/// `C`: how far the child's frame is from where the coordinates put it, in the world's axes.
fn errors(&Stance { gap, frames, .. }: &Stance<f32>, reach: &Reach) -> Vector {
    let turn: Quat<f32> = frames[1] * (frames[0] * reach.rotation).conjugate();
    joined(gap - frames[0] * reach.position, turn.vector * 2.0_f32.copysign(turn.scalar))
}

fn joined(linear: Vec3<f32>, angular: Vec3<f32>) -> Vector {
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
}

fn dot(first: &Vector, second: &Vector) -> f32 {
    first.iter().zip(second).map(|(one, other)| one * other).sum()
}

fn add_scaled(sum: &mut Vector, term: &Vector, factor: f32) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += term * factor);
}
