//! The unit of storage.

use bytemuck::{Pod, Zeroable};

/// Eight values, aligned for a vector load. Storage is this wide on every back end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Pack(pub [f32; Pack::WIDTH]);

impl Pack {
    /// How many values a pack holds.
    pub const WIDTH: usize = 8;

    /// The same value in every lane.
    pub const fn splat(value: f32) -> Self {
        Self([value; Self::WIDTH])
    }
}
