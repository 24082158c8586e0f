//! The point constraint: two anchors coincide.
//!
//! ```text
//! C = (x₂ + r₂) − (x₁ + r₁)          Ċ = v₂ + ω₂ × r₂ − v₁ − ω₁ × r₁
//! ```

use phalanx_simd::{Lanes, Mat3};

use super::row::{Row, Stance};

/// Along the world's axes.
#[inline(always)]
pub(super) fn rows<L: Lanes>(&Stance { arms, gap, .. }: &Stance<L>) -> [Row<L>; 3] {
    let Mat3 { x, y, z } = Mat3::identity();
    [Row::pushing(gap.x, x, arms), Row::pushing(gap.y, y, arms), Row::pushing(gap.z, z, arms)]
}
