//! The Runge–Kutta method.

use phalanx_simd::Wide;

use super::{displace, settle};
use crate::dynamics::Mechanism;
use crate::dynamics::pipeline::Dynamics;
use crate::dynamics::skeleton::{Coordinate, Skeleton};
use crate::dynamics::state::{StateMut, vector_at};

/// The classical fourth-order method, in Munthe-Kaas's form so that it keeps its order on
/// rotations. The state holds each stage's point while the dynamics are evaluated there.
pub(crate) struct RungeKutta<L> {
    start_positions: Vec<L>,
    dofs: Vec<Tableau<L>>,
    /// From the step's start to the present stage.
    displacement: Vec<L>,
    /// Each activation at the start, and the weighted sum of its rates so far.
    activations: Vec<(L, L)>,
}

#[derive(Clone, Copy, Default)]
struct Tableau<L> {
    start_velocity: L,
    /// How fast the displacement grows at the present stage.
    rate: L,
    /// The weighted sums over the stages so far.
    mean_rate: L,
    mean_acceleration: L,
}

/// Each stage's weight in the result, and how far into the step the next one lies.
const STAGES: [(f32, f32); 4] =
    [(1.0 / 6.0, 0.5), (1.0 / 3.0, 0.5), (1.0 / 3.0, 1.0), (1.0 / 6.0, 1.0)];

impl<L: Wide> RungeKutta<L> {
    pub fn new(mechanism: &Mechanism) -> Self {
        let dofs = mechanism.skeleton.dofs.len();
        Self {
            start_positions: vec![L::zero(); mechanism.model.coordinate_count()],
            dofs: vec![Tableau::default(); dofs],
            displacement: vec![L::zero(); dofs],
            activations: vec![Default::default(); mechanism.drives.activations.len()],
        }
    }

    /// Takes in one stage's acceleration, and moves the state to the next stage or the step's end.
    #[inline(always)]
    pub fn advance(
        &mut self,
        mechanism: &Mechanism,
        stage: usize,
        Dynamics { acceleration, actuation, .. }: &Dynamics<L>,
        state: &mut StateMut,
    ) {
        if stage == 0 {
            self.begin(state);
        } else {
            self.rewind(&mechanism.skeleton, state);
        }
        let (weight, reach) = STAGES[stage];
        let (span, is_last) = (reach * mechanism.timestep, stage + 1 == STAGES.len());
        let (dofs, mut velocities) = (&mut self.dofs[..], state.velocities.reborrow());
        let displacement = &mut self.displacement[..dofs.len()];
        for (index, &a) in acceleration[..dofs.len()].iter().enumerate() {
            let dof = &mut dofs[index];
            dof.mean_rate += dof.rate * weight;
            dof.mean_acceleration += a * weight;
            let (rate, a) =
                if is_last { (dof.mean_rate, dof.mean_acceleration) } else { (dof.rate, a) };
            displacement[index] = rate * span;
            dof.rate = settle(dof.start_velocity + a * span);
            velocities.set(index, dof.rate);
        }
        for ((_, activation), (start, mean_rate)) in
            mechanism.drives.activations.iter().zip(&mut self.activations)
        {
            let rate = actuation.rates[activation.index];
            *mean_rate += rate * weight;
            let next = if is_last {
                activation.after(*start, *mean_rate, span)
            } else {
                *start + rate * span
            };
            state.activations.set(activation.index, next);
        }
        displace(&mechanism.skeleton, &self.displacement, state.positions.reborrow());
    }

    #[inline(always)]
    fn begin(&mut self, state: &StateMut) {
        for (index, start) in self.start_positions.iter_mut().enumerate() {
            *start = state.positions.get(index);
        }
        for (index, activation) in self.activations.iter_mut().enumerate() {
            *activation = (state.activations.get(index), L::zero());
        }
        for (index, dof) in self.dofs.iter_mut().enumerate() {
            let velocity = state.velocities.get(index);
            *dof = Tableau { start_velocity: velocity, rate: velocity, ..Tableau::default() };
        }
    }

    /// Goes back to the step's start, and turns each angular velocity `ω` into the rate of the
    /// rotation vector `θ` from there: `ω + θ×ω / 2 + (1/12 + θ²/720) θ×(θ×ω)`.
    #[inline(always)]
    fn rewind(&mut self, skeleton: &Skeleton, state: &mut StateMut) {
        let mut positions = state.positions.reborrow();
        for (index, &start) in self.start_positions.iter().enumerate() {
            positions.set(index, start);
        }
        for &Coordinate { dof: first, .. } in &skeleton.quaternions {
            let (turn, spin) =
                (vector_at(&self.displacement, first), state.velocities.vector(first));
            let once = turn.cross(spin);
            let series = L::splat(1.0 / 12.0) + turn.length_squared() * (1.0 / 720.0);
            let rate = spin + once * L::splat(0.5) + turn.cross(once) * series;
            for axis in 0..3 {
                self.dofs[first + axis].rate = rate[axis];
            }
        }
    }
}
