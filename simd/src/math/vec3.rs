//! Vectors in three dimensions.

use std::ops::{Index, IndexMut};

use super::{TINY, vector_space};
use crate::Wide;

/// One vector in each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Vec3<L> {
    pub x: L,
    pub y: L,
    pub z: L,
}

vector_space!(Vec3 { x: L, y: L, z: L });

impl Vec3<f32> {
    /// The unit vector along x.
    pub const X: Self = Self { x: 1.0, y: 0.0, z: 0.0 };
    /// The unit vector along y.
    pub const Y: Self = Self { x: 0.0, y: 1.0, z: 0.0 };
    /// The unit vector along z.
    pub const Z: Self = Self { x: 0.0, y: 0.0, z: 1.0 };
}

impl<L: Wide> Vec3<L> {
    /// A vector from its components.
    #[inline(always)]
    pub fn new(x: L, y: L, z: L) -> Self {
        Self { x, y, z }
    }

    /// The zero vector.
    #[inline(always)]
    pub fn zero() -> Self {
        Self::default()
    }

    /// The components in order.
    #[inline(always)]
    pub fn to_array(self) -> [L; 3] {
        [self.x, self.y, self.z]
    }

    /// The scalar product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The vector product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The product of like components.
    #[inline(always)]
    pub fn scale(self, factors: Self) -> Self {
        Self::new(self.x * factors.x, self.y * factors.y, self.z * factors.z)
    }

    /// The magnitude of each component.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// The square of the length.
    #[inline(always)]
    pub fn length_squared(self) -> L {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> L {
        self.length_squared().sqrt()
    }

    /// The unit vector in this direction. Zero stays zero.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        self * (L::one() / L::splat(TINY).max(self.length_squared()).sqrt())
    }

    /// The unit vector in this direction, or `fallback` where there is none, and the length.
    #[inline(always)]
    pub fn direction_or(self, fallback: Self) -> (Self, L) {
        let square = self.length_squared();
        let length = square.sqrt();
        (Self::select(square.less(L::splat(TINY)), fallback, self * (L::one() / length)), length)
    }
}

impl<L> Index<usize> for Vec3<L> {
    type Output = L;

    #[inline(always)]
    fn index(&self, axis: usize) -> &L {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl<L> IndexMut<usize> for Vec3<L> {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut L {
        match axis {
            0 => &mut self.x,
            1 => &mut self.y,
            2 => &mut self.z,
            _ => panic!("a vector has no axis {axis}"),
        }
    }
}

impl From<glam::Vec3> for Vec3<f32> {
    fn from(vector: glam::Vec3) -> Self {
        Self::new(vector.x, vector.y, vector.z)
    }
}

impl From<Vec3<f32>> for glam::Vec3 {
    fn from(Vec3 { x, y, z }: Vec3<f32>) -> Self {
        Self::new(x, y, z)
    }
}
