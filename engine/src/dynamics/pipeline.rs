//! The stages of a step, and the scratch memory that they pass on to each other.

use std::sync::Arc;

use phalanx_simd::{Lanes, Vec3, vectorize};

use super::Mechanism;
use super::constraints::{Collision, Rows};
use super::integration::{Euler, RungeKutta};
use super::kinematics::Kinematics;
use super::smooth::{Factor, Mass, Wrenches};
use super::state::{State, StateMut};
use crate::model::Integrator;

/// One stage of an evaluation of the dynamics. Each needs only those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// Each link's frame, and each degree of freedom's motion.
    Kinematics,
    /// Each link's velocity.
    Velocities,
    /// Each link's inertia, and the composite inertias.
    Inertia,
    /// The mass matrix's sparse factors.
    Factorization,
    /// Gravity, Coriolis and centrifugal forces.
    Bias,
    /// Springs, dampers, drag and actuators.
    Forces,
    /// Contact points.
    Collision,
    /// The whitened rows of limits and contacts.
    Rows,
    /// The constraint solve, and the acceleration that results.
    Sweeps,
}

impl Stage {
    /// Every stage, in order.
    pub const ALL: &[Self] = &[
        Self::Kinematics,
        Self::Velocities,
        Self::Inertia,
        Self::Factorization,
        Self::Bias,
        Self::Forces,
        Self::Collision,
        Self::Rows,
        Self::Sweeps,
    ];
}

/// One thread's scratch. Nothing in it outlives an evaluation.
pub(super) struct Dynamics<L: Lanes> {
    pub kinematics: Kinematics<L>,
    mass: Mass<L>,
    factor: Factor<L>,
    wrenches: Wrenches<L>,
    collision: Collision<L>,
    rows: Rows<L>,
    /// The rest have one entry for each degree of freedom.
    bias: Vec<L>,
    pub passive: Vec<L>,
    pub actuation: Vec<L>,
    /// The sum of those three forces, whitened.
    whitened: Vec<L>,
    free_acceleration: Vec<L>,
    pub acceleration: Vec<L>,
}

/// Advances packs of one mechanism.
pub(super) struct Stepper<L: Lanes> {
    pub mechanism: Arc<Mechanism>,
    pub dynamics: Dynamics<L>,
    euler: Euler<L>,
    runge_kutta: RungeKutta<L>,
}

impl<L: Lanes> Stepper<L> {
    pub fn new(mechanism: Arc<Mechanism>) -> Self {
        Self {
            dynamics: Dynamics::new(&mechanism),
            euler: Euler::new(&mechanism),
            runge_kutta: RungeKutta::new(&mechanism),
            mechanism,
        }
    }

    pub fn step(&mut self, state: &mut StateMut) {
        for substage in 0..self.evaluations_a_step() {
            let (dynamics, mechanism, now) =
                (&mut self.dynamics, &*self.mechanism, &state.shared());
            dynamics.run(mechanism, now, Stage::Kinematics);
            dynamics.run(mechanism, now, Stage::Velocities);
            dynamics.run(mechanism, now, Stage::Inertia);
            dynamics.run(mechanism, now, Stage::Factorization);
            dynamics.run(mechanism, now, Stage::Bias);
            dynamics.run(mechanism, now, Stage::Forces);
            dynamics.run(mechanism, now, Stage::Collision);
            dynamics.run(mechanism, now, Stage::Rows);
            dynamics.run(mechanism, now, Stage::Sweeps);
            self.integrate(substage, state);
        }
    }

    fn evaluations_a_step(&self) -> usize {
        match self.mechanism.integrator {
            Integrator::Euler => 1,
            Integrator::Rk4 => 4,
        }
    }

    /// Moves the state on to the next evaluation, which may be the next step's first.
    pub fn integrate(&mut self, substage: usize, state: &mut StateMut) {
        let Self { mechanism, dynamics, euler, runge_kutta } = self;
        let Dynamics { kinematics, rows, mass, acceleration, .. } = dynamics;
        vectorize!(L, {
            rows.remember(state);
            match mechanism.integrator {
                Integrator::Euler => {
                    euler.advance(mechanism, kinematics, mass, acceleration, state)
                }
                Integrator::Rk4 => runge_kutta.advance(mechanism, substage, acceleration, state),
            }
        });
    }
}

impl<L: Lanes> Dynamics<L> {
    fn new(mechanism: &Mechanism) -> Self {
        let Mechanism { skeleton, sparsity, expected_rows: expected, .. } = mechanism;
        let dofs = skeleton.dofs.len();
        let touches =
            (L::WIDTH * (expected.rows + expected.pyramids)).min(mechanism.contacts.points);
        Self {
            kinematics: Kinematics::new(skeleton),
            mass: Mass::new(skeleton),
            factor: Factor::new(sparsity),
            wrenches: Wrenches::new(skeleton),
            collision: Collision::new(&mechanism.colliders, touches),
            rows: Rows::new(dofs, *expected),
            bias: vec![L::zero(); dofs],
            passive: vec![L::zero(); dofs],
            actuation: vec![L::zero(); dofs],
            whitened: vec![L::zero(); dofs],
            free_acceleration: vec![L::zero(); dofs],
            acceleration: vec![L::zero(); dofs],
        }
    }

    /// Runs the stages up to and including `last`.
    pub fn evaluate(&mut self, mechanism: &Mechanism, state: &State, last: Stage) {
        for &stage in Stage::ALL.iter().take_while(|&&stage| stage <= last) {
            self.run(mechanism, state, stage);
        }
    }

    /// Runs one stage, on what the earlier ones left. Running it again gives the same result.
    #[inline(always)]
    pub fn run(&mut self, mechanism: &Mechanism, state: &State, stage: Stage) {
        match stage {
            Stage::Kinematics => vectorize!(L, self.kinematics(mechanism, state)),
            Stage::Velocities => vectorize!(L, self.velocities(mechanism, state)),
            Stage::Inertia => vectorize!(L, self.inertia(mechanism)),
            Stage::Factorization => vectorize!(L, self.factorization(mechanism)),
            Stage::Bias => vectorize!(L, self.bias(mechanism, Vec3::zero())),
            Stage::Forces => vectorize!(L, self.forces(mechanism, state)),
            Stage::Collision => vectorize!(L, self.collision(mechanism)),
            Stage::Rows => vectorize!(L, self.rows(mechanism, state)),
            Stage::Sweeps => vectorize!(L, self.sweeps(mechanism, state)),
        }
    }

    #[inline(always)]
    fn kinematics(&mut self, mechanism: &Mechanism, state: &State) {
        self.kinematics.place_links(&mechanism.skeleton, state.positions);
    }

    #[inline(always)]
    fn velocities(&mut self, mechanism: &Mechanism, state: &State) {
        self.kinematics.move_links(&mechanism.skeleton, state.velocities);
    }

    #[inline(always)]
    fn inertia(&mut self, Mechanism { skeleton, .. }: &Mechanism) {
        self.kinematics.orient_inertias(skeleton);
        self.mass.compose(skeleton, &self.kinematics);
    }

    #[inline(always)]
    fn factorization(&mut self, Mechanism { skeleton, sparsity, .. }: &Mechanism) {
        self.mass.factorize(skeleton, sparsity, &self.kinematics, 0.0, &mut self.factor);
    }

    #[inline(always)]
    fn bias(
        &mut self,
        Mechanism { skeleton, gravity, .. }: &Mechanism,
        falling_gravity: Vec3<f32>,
    ) {
        self.wrenches.hold_links(skeleton, &self.kinematics, *gravity, falling_gravity);
        let bias = &mut self.bias[..];
        self.wrenches.project(skeleton, &self.kinematics, |dof, force| bias[dof] = force);
    }

    #[inline(always)]
    fn forces(&mut self, mechanism: &Mechanism, state: &State) {
        let Mechanism { skeleton, sparsity, gravity, springs, drag, drives, .. } = mechanism;
        springs.pull(skeleton, state, &mut self.passive);
        if drag.is_felt() {
            drag.push_links(&self.kinematics, &mut self.wrenches.on_links);
            self.wrenches
                .project(skeleton, &self.kinematics, |dof, force| self.passive[dof] += force);
        }
        drives.actuate(state, &mut self.actuation);

        let forces = self.passive.iter().zip(&self.actuation).zip(&self.bias);
        for (sum, ((&passive, &actuation), &bias)) in self.whitened.iter_mut().zip(forces) {
            *sum = passive + actuation - bias;
        }
        self.factor.whiten(sparsity, 0, &mut self.whitened);

        // Free fall is added as an acceleration. As forces it would be large torques that cancel,
        // and their round-off would spin a light root.
        for &root in &skeleton.falling_roots {
            for axis in (0..3).filter(|&axis| gravity[axis] != 0.0) {
                self.factor.add_acceleration(
                    sparsity,
                    root + axis,
                    gravity[axis],
                    &mut self.whitened,
                );
            }
        }
    }

    #[inline(always)]
    fn collision(&mut self, mechanism: &Mechanism) {
        self.collision.collide(&mechanism.colliders, &self.kinematics.frames);
    }

    #[inline(always)]
    fn rows(&mut self, mechanism: &Mechanism, state: &State) {
        let Mechanism { skeleton, sparsity, limits, contacts, .. } = mechanism;
        self.rows.clear();
        limits.add_rows(state, &mut self.rows);
        contacts.add_rows(skeleton, &self.kinematics, &self.collision.touches, &mut self.rows);
        self.rows.whiten(sparsity, &self.factor);
    }

    #[inline(always)]
    fn sweeps(&mut self, mechanism: &Mechanism, state: &State) {
        self.rows.solve(mechanism.solver, state, &self.whitened, &mut self.acceleration);
        self.factor.accelerate(&mechanism.sparsity, &mut self.acceleration);
    }

    /// The bias with every tree's weight in it, once the stages that need it without have run.
    #[inline(always)]
    pub fn full_bias(&mut self, mechanism: &Mechanism) -> &[L] {
        self.bias(mechanism, mechanism.gravity);
        &self.bias
    }

    /// The acceleration if there were no constraints, after [`Stage::Forces`].
    #[inline(always)]
    pub fn free_acceleration(&mut self, mechanism: &Mechanism) -> &[L] {
        self.free_acceleration.copy_from_slice(&self.whitened);
        self.factor.accelerate(&mechanism.sparsity, &mut self.free_acceleration);
        &self.free_acceleration
    }
}
