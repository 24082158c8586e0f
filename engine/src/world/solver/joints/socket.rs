//! A socket's three angles: the swing `s = θ a`, about an axis `a` in the first frame's xy plane, and
//! then the twist `φ` about z. With `ω = ω₂ − ω₁`:
//!
//! ```text
//! ṡ = a (a·ω) + (θ / sin θ) (z₁ × a) ((z₂ × a)·ω)          φ̇ = (z₁ + z₂)·ω / (1 + z₁·z₂)
//! ```
//!
//! Unlike a cone's row, these are smooth where there is no swing, so each can keep a warm start.

use phalanx_simd::{Lanes, Vec3, sin_cos};

use super::row::{Row, Stance};

/// The rates grow without bound at half a turn of swing, which the limits keep a joint short of.
const LEAST_DIVISOR: f32 = 0.005;

#[inline(always)]
pub(super) fn rows<L: Lanes>(stance: &Stance<L>) -> [Row<L>; 3] {
    let (turn, least) = (stance.relative(), L::splat(LEAST_DIVISOR));
    let angles = turn.to_swing_twist();
    let (axis, swing) = Vec3 { z: L::zero(), ..angles }.direction_or(Vec3::splat(Vec3::X));
    let (first, second) = (Vec3::splat(Vec3::Z), turn.to_mat3().z);
    let sideways = second.cross(axis) * (swing.max(least) / sin_cos(swing).0.max(least));
    let twist = (first + second) * (L::one() / (L::one() + second.z).max(least));
    let frame = stance.frames[0].to_mat3();
    [
        Row::turning(angles.x, frame * (axis * axis.x - sideways * axis.y)),
        Row::turning(angles.y, frame * (axis * axis.y + sideways * axis.x)),
        Row::turning(angles.z, frame * twist),
    ]
}
