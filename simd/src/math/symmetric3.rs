//! Symmetric 3×3 matrices.

use std::ops::Mul;

use super::{Mat3, Vec3, vector_space};
use crate::Wide;

/// One symmetric matrix in each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Symmetric3<L> {
    /// The entries xx, yy and zz.
    pub diagonal: Vec3<L>,
    /// The entries xy, xz and yz.
    pub upper: Vec3<L>,
}

vector_space!(Symmetric3 { diagonal: Vec3<L>, upper: Vec3<L> });

impl<L: Wide> Symmetric3<L> {
    /// `v vᵀ`.
    #[inline(always)]
    pub fn outer_square(v: Vec3<L>) -> Self {
        Self::outer(v, v)
    }

    /// `a bᵀ`, for two vectors that are parallel.
    #[inline(always)]
    pub fn outer(a: Vec3<L>, b: Vec3<L>) -> Self {
        Self { diagonal: a.scale(b), upper: Vec3::new(a.x * b.y, a.x * b.z, a.y * b.z) }
    }

    /// `−[a]×[b]× − [b]×[a]×`. With `b = m a / 2` it is the inertia of a mass `m` at `a`.
    #[inline(always)]
    pub fn parallel_axis(a: Vec3<L>, b: Vec3<L>) -> Self {
        let like = a.scale(b + b);
        Self {
            diagonal: Vec3::new(like.y + like.z, like.x + like.z, like.x + like.y),
            upper: -Vec3::new(a.x * b.y + a.y * b.x, a.x * b.z + a.z * b.x, a.y * b.z + a.z * b.y),
        }
    }

    /// `R S Rᵀ`: the same tensor in the axes that `rotation` leads to.
    #[inline(always)]
    pub fn rotated(self, rotation: Mat3<L>) -> Self {
        let rows = rotation.transpose();
        let (x, y, z) = (self * rows.x, self * rows.y, self * rows.z);
        Self {
            diagonal: Vec3::new(rows.x.dot(x), rows.y.dot(y), rows.z.dot(z)),
            upper: Vec3::new(rows.x.dot(y), rows.x.dot(z), rows.y.dot(z)),
        }
    }

    /// `[a]× S [a]×ᵀ`. For an inverse inertia, it is how a body's turning moves the point `a` when that is pushed.
    #[inline(always)]
    pub fn crossed(self, a: Vec3<L>) -> Self {
        let Mat3 { x, y, z } = self.to_mat3();
        let rows = Mat3 { x: a.cross(x), y: a.cross(y), z: a.cross(z) }.transpose();
        let (x, y, z) = (a.cross(rows.x), a.cross(rows.y), a.cross(rows.z));
        Self { diagonal: Vec3::new(x.x, y.y, z.z), upper: Vec3::new(y.x, z.x, z.y) }
    }

    /// All nine entries.
    #[inline(always)]
    pub fn to_mat3(self) -> Mat3<L> {
        let Self { diagonal, upper } = self;
        Mat3 {
            x: Vec3::new(diagonal.x, upper.x, upper.y),
            y: Vec3::new(upper.x, diagonal.y, upper.z),
            z: Vec3::new(upper.y, upper.z, diagonal.z),
        }
    }
}

impl<L: Wide> Mul<Vec3<L>> for Symmetric3<L> {
    type Output = Vec3<L>;

    #[inline(always)]
    fn mul(self, vector: Vec3<L>) -> Vec3<L> {
        self.to_mat3() * vector
    }
}
