//! Angular constraints: an axis of one frame keeps its angle to an axis of the other.
//!
//! A universal joint's cross holds the first frame's x square to the second's y:
//!
//! ```text
//! C = x₁·y₂          Ċ = (y₂ × x₁)·(ω₂ − ω₁)
//! ```

use phalanx_simd::Lanes;

use super::row::{Row, Stance};
use super::weld;

#[inline(always)]
pub(super) fn cross<L: Lanes>(stance: &Stance<L>) -> Row<L> {
    let (first, second) = (stance.frames[0].to_mat3().x, stance.frames[1].to_mat3().y);
    Row::turning(first.dot(second), second.cross(first))
}

/// Keeps the z axes together. Two rows like the cross's would too, but those lose their grip at a
/// right angle, and a weld's keep it up to half a turn.
#[inline(always)]
pub(super) fn hinge<L: Lanes>(stance: &Stance<L>) -> [Row<L>; 2] {
    let [x, y, _] = weld::rows(stance);
    [x, y]
}
