//! Angular and linear limits: a coordinate `q` stays in a range.
//!
//! ```text
//! (low − q) / h  ≤  q̇  ≤  (high − q) / h
//! ```
//!
//! As with a contact, room that is left counts in full, and of an overshoot only a share counts.

use std::f32::consts::TAU;

use phalanx_simd::{Lanes, atan2};

use super::row::{Row, Stance};

/// The allowed rate that is nearest to `rate`. `room_rate` is `1/h`, and an overshoot is taken back
/// at `push_rate` times its size.
#[inline(always)]
pub(super) fn allowed<L: Lanes>(
    rate: L,
    coordinate: L,
    [low, high]: [L; 2],
    room_rate: f32,
    push_rate: f32,
) -> L {
    let (below, above) = (coordinate - low, high - coordinate);
    let least = -L::select(below.less(L::zero()), below * push_rate, below * room_rate);
    let most = L::select(above.less(L::zero()), above * push_rate, above * room_rate);
    rate.clamp(least, most)
}

/// The angle about z, with as many whole turns as bring it nearest to what it was.
#[inline(always)]
pub(super) fn twist<L: Lanes>(stance: &Stance<L>, previous: L) -> Row<L> {
    let turn = stance.relative();
    let angle = atan2(turn.vector.z, turn.scalar) * 2.0;
    let unwrapped = angle + ((previous - angle) * TAU.recip()).round() * TAU;
    Row::turning(unwrapped, stance.frames[0].to_mat3().z)
}

/// The angle between the z axes, which a cone limits.
#[inline(always)]
pub(super) fn swing<L: Lanes>(stance: &Stance<L>) -> Row<L> {
    let (first, second) = (stance.frames[0].to_mat3(), stance.frames[1].to_mat3());
    let (axis, sine) = first.z.cross(second.z).direction_or(first.x);
    Row::turning(atan2(sine, first.z.dot(second.z)), axis)
}
