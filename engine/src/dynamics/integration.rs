//! From accelerations to the next state.

use phalanx_simd::{Lanes, Quat, Vec3};

use super::Mechanism;
use super::kinematics::Kinematics;
use super::skeleton::{Coordinate, Skeleton};
use super::smooth::{Factor, Mass};
use super::state::{ColumnMut, StateMut};

/// Slower speeds become zero. A damped joint would otherwise decay into subnormal numbers, which
/// some processors take a hundred times longer over.
const LEAST_SPEED: f32 = 1e-15;

/// Semi-implicit Euler, with the joint damping `C` made implicit after the constraints are solved:
///
/// ```text
/// v += h (a − (M + hC)⁻¹ hC a)        q ⊕= h v
/// ```
pub(super) struct Euler<L> {
    damped: Factor<L>,
    /// What implicit damping takes off the acceleration.
    relief: Vec<L>,
    displacement: Vec<L>,
}

impl<L: Lanes> Euler<L> {
    pub fn new(mechanism: &Mechanism) -> Self {
        let zeros = vec![L::zero(); mechanism.skeleton.dofs.len()];
        Self {
            damped: Factor::new(&mechanism.sparsity),
            relief: zeros.clone(),
            displacement: zeros,
        }
    }

    #[inline(always)]
    pub fn advance(
        &mut self,
        mechanism: &Mechanism,
        kinematics: &Kinematics<L>,
        mass: &mut Mass<L>,
        acceleration: &[L],
        state: &mut StateMut,
    ) {
        let Mechanism { skeleton, sparsity, timestep, .. } = mechanism;
        if mechanism.is_damped {
            for ((relief, &a), dof) in self.relief.iter_mut().zip(acceleration).zip(&skeleton.dofs)
            {
                *relief = a * (timestep * dof.damping);
            }
            mass.factorize(skeleton, sparsity, kinematics, *timestep, &mut self.damped);
            self.damped.whiten(sparsity, 0, &mut self.relief);
            self.damped.accelerate(sparsity, &mut self.relief);
        }
        let (timestep, mut velocities) = (*timestep, state.velocities.reborrow());
        let steps = acceleration.iter().zip(&self.relief).zip(&mut self.displacement);
        for (dof, ((&a, &relief), displacement)) in steps.enumerate() {
            let velocity = settle(velocities.get::<L>(dof) + (a - relief) * timestep);
            velocities.set(dof, velocity);
            *displacement = velocity * timestep;
        }
        displace(skeleton, &self.displacement, state.positions.reborrow());
    }
}

/// The classical fourth-order method, in Munthe-Kaas's form so that it keeps its order on
/// rotations. The state holds each stage's point while the dynamics are evaluated there.
pub(super) struct RungeKutta<L> {
    start_positions: Vec<L>,
    dofs: Vec<Tableau<L>>,
    /// From the step's start to the present stage.
    displacement: Vec<L>,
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

impl<L: Lanes> RungeKutta<L> {
    pub fn new(mechanism: &Mechanism) -> Self {
        let dofs = mechanism.skeleton.dofs.len();
        Self {
            start_positions: vec![L::zero(); mechanism.model.coordinate_count()],
            dofs: vec![Tableau::default(); dofs],
            displacement: vec![L::zero(); dofs],
        }
    }

    /// Takes in one stage's acceleration, and moves the state to the next stage or the step's end.
    #[inline(always)]
    pub fn advance(
        &mut self,
        mechanism: &Mechanism,
        stage: usize,
        acceleration: &[L],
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
        displace(&mechanism.skeleton, &self.displacement, state.positions.reborrow());
    }

    #[inline(always)]
    fn begin(&mut self, state: &StateMut) {
        for (index, start) in self.start_positions.iter_mut().enumerate() {
            *start = state.positions.get(index);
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
            let (turn, spin) = (vector(&self.displacement, first), state.velocities.vector(first));
            let once = turn.cross(spin);
            let series = L::splat(1.0 / 12.0) + turn.length_squared() * (1.0 / 720.0);
            let rate = spin + once * L::splat(0.5) + turn.cross(once) * series;
            for axis in 0..3 {
                self.dofs[first + axis].rate = rate[axis];
            }
        }
    }
}

/// `q ⊕= displacement`: a sum, or for a quaternion a rotation in its own axes.
#[inline(always)]
fn displace<L: Lanes>(skeleton: &Skeleton, displacement: &[L], mut positions: ColumnMut) {
    for &Coordinate { position, dof, .. } in &skeleton.scalars {
        positions.set(position, positions.get::<L>(position) + displacement[dof]);
    }
    for &Coordinate { position, dof, .. } in &skeleton.quaternions {
        let turn = Quat::from_scaled_axis(vector(displacement, dof));
        positions.set_rotation(position, positions.rotation::<L>(position) * turn);
    }
}

#[inline(always)]
fn vector<L: Lanes>(values: &[L], first: usize) -> Vec3<L> {
    Vec3::new(values[first], values[first + 1], values[first + 2])
}

/// Zero for a negligible speed. NaN stays NaN.
#[inline(always)]
fn settle<L: Lanes>(speed: L) -> L {
    speed.only(!speed.abs().less(L::splat(LEAST_SPEED)))
}
