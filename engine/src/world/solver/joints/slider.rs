//! The slider: the second anchor stays on the first frame's z axis.
//!
//! With `d` the gap between the anchors, and `e` an axis of the first frame:
//!
//! ```text
//! C = d·e          Ċ = e·(v₂ + ω₂ × r₂ − v₁ − ω₁ × (r₁ + d))
//! ```

use phalanx_simd::{Lanes, Mat3};

use super::row::{Row, Stance};

/// The two rows that hold, and then the travel, which a linear limit or a drive acts on.
#[inline(always)]
pub(super) fn rows<L: Lanes>(&Stance { arms, gap, frames }: &Stance<L>) -> [Row<L>; 3] {
    let (Mat3 { x, y, z }, arms) = (frames[0].to_mat3(), [arms[0] + gap, arms[1]]);
    [
        Row::pushing(gap.dot(x), x, arms),
        Row::pushing(gap.dot(y), y, arms),
        Row::pushing(gap.dot(z), z, arms),
    ]
}
