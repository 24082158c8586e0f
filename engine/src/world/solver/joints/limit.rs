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
use crate::world::solver::context::Context;

/// The allowed rate that is nearest to `rate`. Of an overshoot a `share` is taken back, no faster than
/// the push-out speed, which for an angle is in rad/s.
#[inline(always)]
pub(super) fn allowed<L: Lanes>(
    context: &Context,
    rate: L,
    coordinate: L,
    [low, high]: [L; 2],
    share: f32,
) -> L {
    rate.clamp(
        -approach(context, coordinate - low, share),
        approach(context, high - coordinate, share),
    )
}

/// How fast one end may be approached.
#[inline(always)]
fn approach<L: Lanes>(context: &Context, room: L, share: f32) -> L {
    let retreat = (room * (share * context.rate)).max(L::splat(-context.settings.push_out_speed));
    L::select(room.less(L::zero()), retreat, room * context.rate)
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
