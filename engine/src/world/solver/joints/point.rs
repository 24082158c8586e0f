//! The point constraint: two anchors coincide.
//!
//! ```text
//! C = (x₂ + r₂) − (x₁ + r₁)          Ċ = v₂ + ω₂ × r₂ − v₁ − ω₁ × r₁
//! ```
//!
//! Its three rows are along the world's axes. Most of their entries are zero or one, so they are not stored.

use phalanx_simd::{Force, Lanes, Motion, Symmetric3, Vec3};

use crate::world::solver::context::Yield;

/// `Ċ`.
#[inline(always)]
pub(super) fn rate<L: Lanes>(arms: [Vec3<L>; 2], [first, second]: &[Motion<L>; 2]) -> Vec3<L> {
    (second.linear - first.linear) + (second.angular.cross(arms[1]) - first.angular.cross(arms[0]))
}

/// `Jᵀ p` on the second body, and its opposite on the first.
#[inline(always)]
pub(super) fn wrenches<L: Lanes>(arms: [Vec3<L>; 2], linear: Vec3<L>) -> [Force<L>; 2] {
    [
        Force { angular: arms[0].cross(linear), linear },
        Force { angular: arms[1].cross(linear), linear },
    ]
}

/// `J M⁻¹ Jᵀ = Σ 1/m + [r]× I⁻¹ [r]×ᵀ`.
#[inline(always)]
pub(super) fn response<L: Lanes>(
    arms: [Vec3<L>; 2],
    [first, second]: &[Yield<L>; 2],
) -> Symmetric3<L> {
    let turning = first.inverse_inertia.crossed(arms[0]) + second.inverse_inertia.crossed(arms[1]);
    let shifting = first.inverse_mass + second.inverse_mass;
    Symmetric3 { diagonal: turning.diagonal + Vec3::new(shifting, shifting, shifting), ..turning }
}
