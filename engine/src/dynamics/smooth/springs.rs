//! The joints' own springs and dampers.

use phalanx_simd::{Lanes, Quat, Vec3};

use crate::dynamics::skeleton::{Coordinate, Skeleton};
use crate::dynamics::state::State;
use crate::model::Model;

pub(crate) struct Springs {
    /// On plain coordinates, and on quaternions.
    linear: Vec<Spring<f32>>,
    angular: Vec<Spring<Quat<f32>>>,
}

struct Spring<T> {
    on: Coordinate,
    stiffness: f32,
    slack: T,
}

impl Springs {
    pub fn new(model: &Model, skeleton: &Skeleton) -> Self {
        fn springs<T>(model: &Model, on: &[Coordinate], read: fn(&[f32]) -> T) -> Vec<Spring<T>> {
            let springs = on.iter().map(|&on| Spring {
                on,
                stiffness: model.joints()[on.joint].stiffness,
                slack: read(&model.spring_positions()[on.position..]),
            });
            springs.filter(|spring| spring.stiffness != 0.0).collect()
        }
        let rotation = |q: &[f32]| Quat { scalar: q[0], vector: Vec3::new(q[1], q[2], q[3]) };
        Self {
            linear: springs(model, &skeleton.scalars, |slack| slack[0]),
            angular: springs(model, &skeleton.quaternions, rotation),
        }
    }

    /// `force = −damping · velocity − stiffness · (position ⊖ slack position)`
    #[inline(always)]
    pub fn pull<L: Lanes>(&self, skeleton: &Skeleton, state: &State, forces: &mut [L]) {
        let State { positions, velocities, .. } = *state;
        for (index, (force, dof)) in forces.iter_mut().zip(&skeleton.dofs).enumerate() {
            *force = velocities.get::<L>(index) * -dof.damping;
        }
        for &Spring { on, stiffness, slack } in &self.linear {
            forces[on.dof] -= (positions.get::<L>(on.position) - L::splat(slack)) * stiffness;
        }
        for &Spring { on, stiffness, slack } in &self.angular {
            let twist = Quat::splat(slack).conjugate() * positions.rotation::<L>(on.position);
            let twist = twist.to_scaled_axis();
            for axis in 0..3 {
                forces[on.dof + axis] -= twist[axis] * stiffness;
            }
        }
    }
}
