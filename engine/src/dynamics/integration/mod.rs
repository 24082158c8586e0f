//! From accelerations to the next state.

mod damping;
mod euler;
mod runge_kutta;

use phalanx_simd::{Quat, Wide};

pub(super) use self::damping::Damping;
pub(super) use self::euler::Euler;
pub(super) use self::runge_kutta::RungeKutta;
use super::skeleton::{Coordinate, Skeleton};
use super::state::{ColumnMut, vector_at};

/// Slower speeds become zero. A damped joint would otherwise decay into subnormal numbers, which
/// some processors take a hundred times longer over.
const LEAST_SPEED: f32 = 1e-15;

/// `q ⊕= displacement`: a sum, or for a quaternion a rotation in its own axes.
#[inline(always)]
fn displace<L: Wide>(skeleton: &Skeleton, displacement: &[L], mut positions: ColumnMut) {
    for &Coordinate { position, dof, .. } in &skeleton.scalars {
        positions.set(position, positions.get::<L>(position) + displacement[dof]);
    }
    for &Coordinate { position, dof, .. } in &skeleton.quaternions {
        let turn = Quat::from_scaled_axis(vector_at(displacement, dof));
        positions.set_rotation(position, positions.rotation::<L>(position) * turn);
    }
}

/// Zero for a negligible speed. NaN stays NaN.
#[inline(always)]
fn settle<L: Wide>(speed: L) -> L {
    speed.only(!speed.abs().less(L::splat(LEAST_SPEED)))
}
