//! A step: evaluations of the dynamics, and the integration between them.

use std::sync::Arc;

use phalanx_simd::{Wide, vectorize};

use super::integration::{Euler, RungeKutta};
use super::pipeline::Dynamics;
use super::state::StateMut;
use super::{Mechanism, Stage};
use crate::model::Integrator;

/// Advances packs of one mechanism.
pub(super) struct Stepper<L: Wide> {
    pub mechanism: Arc<Mechanism>,
    pub dynamics: Dynamics<L>,
    euler: Euler<L>,
    runge_kutta: RungeKutta<L>,
}

impl<L: Wide> Stepper<L> {
    pub fn new(mechanism: Arc<Mechanism>) -> Self {
        Self {
            dynamics: Dynamics::new(&mechanism),
            euler: Euler::new(&mechanism),
            runge_kutta: RungeKutta::new(&mechanism),
            mechanism,
        }
    }

    pub fn step(&mut self, state: &mut StateMut) {
        let last = self.begin_step(state);
        self.integrate(last, state);
    }

    /// All of a step but its last integration, whose number it returns.
    pub fn begin_step(&mut self, state: &mut StateMut) -> usize {
        let last = if self.mechanism.integrator == Integrator::Rk4 { 3 } else { 0 };
        for substage in 0..=last {
            let (dynamics, mechanism, now) =
                (&mut self.dynamics, &*self.mechanism, &state.shared());
            dynamics.run(mechanism, now, Stage::Kinematics);
            dynamics.run(mechanism, now, Stage::Velocities);
            dynamics.run(mechanism, now, Stage::Inertia);
            dynamics.run(mechanism, now, Stage::Bias);
            dynamics.run(mechanism, now, Stage::Forces);
            dynamics.run(mechanism, now, Stage::Collision);
            dynamics.run(mechanism, now, Stage::Rows);
            dynamics.run(mechanism, now, Stage::Solve);
            if substage < last {
                self.integrate(substage, state);
            }
        }
        last
    }

    /// Moves the state on to the next evaluation, which may be the next step's first.
    pub fn integrate(&mut self, substage: usize, state: &mut StateMut) {
        let Self { mechanism, dynamics, euler, runge_kutta } = self;
        vectorize!(L, {
            dynamics.constraints.remember(&mechanism.warm_layout, state.warm_starts.reborrow());
            match mechanism.integrator {
                Integrator::Rk4 => runge_kutta.advance(mechanism, substage, dynamics, state),
                _ => euler.advance(mechanism, dynamics, state),
            }
        });
    }
}
