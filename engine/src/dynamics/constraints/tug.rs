//! The forces of connects and welds, for the sensors that feel them.

use phalanx_simd::{Force, Vec3};

use crate::model::BodyId;

/// What a unit force of one row of a connect or a weld does to its first body, about `points[0]`. The
/// second body gets the opposite, about `points[1]`.
pub(crate) struct Tug<L> {
    pub equality: usize,
    pub row: usize,
    /// The row's own.
    pub damping: f32,
    pub bodies: [BodyId; 2],
    pub points: [Vec3<L>; 2],
    pub wrench: Force<L>,
}
