//! The joints' own springs and dampers.

use phalanx_simd::{Lanes, Quat, Vec3};

use crate::dynamics::skeleton::Skeleton;
use crate::dynamics::state::State;
use crate::model::{JointKind, Model};

/// `force = −damping · velocity − stiffness · (position ⊖ slack position)`
#[inline(always)]
pub(crate) fn springs_and_dampers<L: Lanes>(
    model: &Model,
    skeleton: &Skeleton,
    state: &State,
    forces: &mut [L],
) {
    for (index, (force, dof)) in forces.iter_mut().zip(&skeleton.dofs).enumerate() {
        *force = state.velocities.get::<L>(index) * -dof.damping;
    }
    let slack = model.spring_positions();
    for joint in model.joints().iter().filter(|joint| joint.stiffness != 0.0) {
        let (slides, turns) = match joint.kind {
            JointKind::Hinge | JointKind::Slide => (1, false),
            JointKind::Ball => (0, true),
            JointKind::Free => (3, true),
        };
        for place in 0..slides {
            let coordinate = joint.first_coordinate + place;
            let stretch = state.positions.get::<L>(coordinate) - L::splat(slack[coordinate]);
            forces[joint.first_dof + place] -= stretch * joint.stiffness;
        }
        if turns {
            let first = joint.first_coordinate + slides;
            let vector = Vec3::new(slack[first + 1], slack[first + 2], slack[first + 3]);
            let slack = Quat::<L>::splat(Quat { scalar: slack[first], vector });
            let twist = (slack.conjugate() * state.positions.rotation::<L>(first)).to_scaled_axis();
            for axis in 0..3 {
                forces[joint.first_dof + slides + axis] -= twist[axis] * joint.stiffness;
            }
        }
    }
}
