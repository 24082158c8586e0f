//! The joints' own springs and dampers.

use phalanx_simd::{Quat, Vec3, Wide};

use crate::dynamics::parameters::{Parameters, Section};
use crate::dynamics::skeleton::{Coordinate, Skeleton};
use crate::dynamics::state::State;
use crate::model::{Joint, Model};

pub(crate) struct Springs {
    /// On plain coordinates, and on quaternions.
    linear: Vec<Spring<f32>>,
    angular: Vec<Spring<Quat<f32>>>,
}

struct Spring<T> {
    on: Coordinate,
    /// Whether the model gives it any stiffness.
    is_given: bool,
    slack: T,
}

impl Springs {
    pub fn new(model: &Model, skeleton: &Skeleton) -> Self {
        fn springs<T>(model: &Model, on: &[Coordinate], read: fn(&[f32]) -> T) -> Vec<Spring<T>> {
            let is_given = |joint: &Joint| joint.stiffness != 0.0 || joint.spring_damper.is_some();
            let springs = on.iter().map(|&on| Spring {
                on,
                is_given: is_given(&model.joints()[on.joint]),
                slack: read(&model.spring_positions()[on.position..]),
            });
            springs.collect()
        }
        let rotation = |q: &[f32]| Quat { scalar: q[0], vector: Vec3::new(q[1], q[2], q[3]) };
        Self {
            linear: springs(model, &skeleton.scalars, |slack| slack[0]),
            angular: springs(model, &skeleton.quaternions, rotation),
        }
    }

    /// `force = −damping · velocity − stiffness · (position ⊖ slack position)`
    #[inline(always)]
    pub fn pull<L: Wide>(&self, state: &State, parameters: &Parameters<L>, forces: &mut [L]) {
        let State { positions, velocities, .. } = *state;
        for (dof, (force, &damping)) in
            forces.iter_mut().zip(&parameters[Section::Dampings]).enumerate()
        {
            *force = -(velocities.get::<L>(dof) * damping);
        }
        let stiffnesses = &parameters[Section::Stiffnesses][..];
        let any_may_pull = parameters.varying.has(Section::Stiffnesses);
        for &Spring { on, slack, .. } in
            self.linear.iter().filter(|one| one.is_given || any_may_pull)
        {
            forces[on.dof] -=
                (positions.get::<L>(on.position) - L::splat(slack)) * stiffnesses[on.joint];
        }
        for &Spring { on, slack, .. } in
            self.angular.iter().filter(|one| one.is_given || any_may_pull)
        {
            let twist = Quat::splat(slack).conjugate() * positions.rotation::<L>(on.position);
            let twist = twist.to_scaled_axis();
            for axis in 0..3 {
                forces[on.dof + axis] -= twist[axis] * stiffnesses[on.joint];
            }
        }
    }
}
