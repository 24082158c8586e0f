//! The units of storage.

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

/// Four values that are read together: the row of an item that is picked at random.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Quad(pub [f32; 4]);

impl Quad {
    /// A vector, and one more value.
    #[inline(always)]
    pub const fn new(vector: glam::Vec3, extra: f32) -> Self {
        Self([vector.x, vector.y, vector.z, extra])
    }

    /// The first three values.
    #[inline(always)]
    pub const fn vector(&self) -> glam::Vec3 {
        glam::Vec3::new(self.0[0], self.0[1], self.0[2])
    }

    /// The last value.
    #[inline(always)]
    pub const fn extra(&self) -> f32 {
        self.0[3]
    }

    /// Replaces the first three values.
    #[inline(always)]
    pub const fn set_vector(&mut self, vector: glam::Vec3) {
        *self = Self::new(vector, self.extra());
    }
}
