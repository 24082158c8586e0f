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

/// How an overshoot is taken back: the share in a substep, and the greatest speed, in m/s or rad/s.
#[derive(Clone, Copy)]
pub(super) struct Recovery {
    pub share: f32,
    pub speed: f32,
}

impl Recovery {
    /// As a contact's overlap is.
    #[inline(always)]
    pub fn gentle(context: &Context) -> Self {
        Self { share: context.settings.baumgarte, speed: context.settings.push_out_speed }
    }
}

/// The allowed rate that is nearest to `rate`. An overshoot is taken back only while steering, which
/// is when there is a `recovery`.
#[inline(always)]
pub(super) fn allowed<L: Lanes>(
    context: &Context,
    rate: L,
    coordinate: L,
    [low, high]: [L; 2],
    recovery: Option<Recovery>,
) -> L {
    let recovery = recovery.unwrap_or(Recovery { share: 0.0, ..Recovery::gentle(context) });
    rate.clamp(
        -approach(context, coordinate - low, recovery),
        approach(context, high - coordinate, recovery),
    )
}

/// How fast one end may be approached.
#[inline(always)]
fn approach<L: Lanes>(context: &Context, room: L, Recovery { share, speed }: Recovery) -> L {
    let retreat = (room * (share * context.rate)).max(L::splat(-speed));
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
