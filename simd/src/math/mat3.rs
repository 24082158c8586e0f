//! 3×3 matrices.

use std::ops::Mul;

use super::{Vec3, vector_space};
use crate::Wide;

/// One matrix in each lane, by columns. A rotation's columns are the turned frame's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Mat3<L> {
    pub x: Vec3<L>,
    pub y: Vec3<L>,
    pub z: Vec3<L>,
}

vector_space!(Mat3 { x: Vec3<L>, y: Vec3<L>, z: Vec3<L> });

impl<L: Wide> Mat3<L> {
    /// The identity.
    #[inline(always)]
    pub fn identity() -> Self {
        Self::splat(Mat3 { x: Vec3::X, y: Vec3::Y, z: Vec3::Z })
    }

    /// The columns in order.
    #[inline(always)]
    pub fn columns(self) -> [Vec3<L>; 3] {
        [self.x, self.y, self.z]
    }

    /// Each column times one of the factors.
    #[inline(always)]
    pub fn scale(self, factors: Vec3<L>) -> Self {
        Self { x: self.x * factors.x, y: self.y * factors.y, z: self.z * factors.z }
    }

    /// The factor by which it scales volumes, which is negative if it mirrors.
    #[inline(always)]
    pub fn determinant(self) -> L {
        self.x.dot(self.y.cross(self.z))
    }

    /// Rows for columns.
    #[inline(always)]
    pub fn transpose(self) -> Self {
        Self {
            x: Vec3::new(self.x.x, self.y.x, self.z.x),
            y: Vec3::new(self.x.y, self.y.y, self.z.y),
            z: Vec3::new(self.x.z, self.y.z, self.z.z),
        }
    }
}

impl<L: Wide> Mul<Vec3<L>> for Mat3<L> {
    type Output = Vec3<L>;

    #[inline(always)]
    fn mul(self, vector: Vec3<L>) -> Vec3<L> {
        self.x * vector.x + self.y * vector.y + self.z * vector.z
    }
}

impl<L: Wide> Mul for Mat3<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self { x: self * other.x, y: self * other.y, z: self * other.z }
    }
}
