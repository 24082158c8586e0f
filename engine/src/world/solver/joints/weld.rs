//! The weld: two frames are turned alike.
//!
//! With `(u, w)` the quaternion of the second frame in the first, and `e` an axis of the first:
//!
//! ```text
//! C = 2 u·e          Ċ = (w e + u × e)·(ω₂ − ω₁)
//! ```

use phalanx_simd::{Lanes, Mat3, Quat, Vec3};

use super::row::{Row, Stance};

/// About the first frame's x, y and z.
#[inline(always)]
pub(super) fn rows<L: Lanes>(stance: &Stance<L>) -> [Row<L>; 3] {
    let (Mat3 { x, y, z }, frame, turn) = (Mat3::identity(), stance.frames[0], stance.relative());
    [row(frame, turn, x), row(frame, turn, y), row(frame, turn, z)]
}

#[inline(always)]
fn row<L: Lanes>(frame: Quat<L>, turn: Quat<L>, axis: Vec3<L>) -> Row<L> {
    Row::turning(
        turn.vector.dot(axis) * 2.0,
        frame * (axis * turn.scalar + turn.vector.cross(axis)),
    )
}
