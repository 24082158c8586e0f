//! Affine maps: 3×4 matrices, and the translation, rotation and scale that make one.

use std::ops::Mul;

use super::{Mat3, Quat, TINY, Vec3, vector_space};
use crate::{Lanes, Pack, Quad};

/// How far a matrix's columns may be from square and equally long, and still turn normals.
const MOST_SKEW: f32 = 1e-3;

/// One 3×4 matrix in each lane. As twelve values, it is the three columns and then the translation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Affine<L> {
    pub linear: Mat3<L>,
    pub translation: Vec3<L>,
}

vector_space!(Affine { linear: Mat3<L>, translation: Vec3<L> });

impl<L: Lanes> Affine<L> {
    /// From its twelve values.
    #[inline(always)]
    pub fn from_array([a, b, c, d, e, f, g, h, i, x, y, z]: [L; 12]) -> Self {
        let linear = Mat3 { x: Vec3::new(a, b, c), y: Vec3::new(d, e, f), z: Vec3::new(g, h, i) };
        Self { linear, translation: Vec3::new(x, y, z) }
    }

    /// Its twelve values.
    #[inline(always)]
    pub fn to_array(self) -> [L; 12] {
        let Self { linear: Mat3 { x, y, z }, translation: t } = self;
        [x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z, t.x, t.y, t.z]
    }

    /// Reads one of the [`PARTS`](Lanes::PARTS) of eight matrices that are stored in packs.
    #[inline(always)]
    pub fn load(packs: &[Pack; 12], part: usize) -> Self {
        Self::from_array(L::load_each(packs, part))
    }

    /// The reverse of [`load`](Self::load).
    #[inline(always)]
    pub fn store(self, packs: &mut [Pack; 12], part: usize) {
        L::store_each(self.to_array(), packs, part);
    }

    /// Reads one part of eight matrices, each of which `matrix` gives.
    #[inline(always)]
    pub fn read<'a>(part: usize, matrix: impl Fn(usize) -> &'a [f32; 12]) -> Self {
        let third = |lane: usize, third: usize| Quad(matrix(lane).as_chunks().0[third]);
        let [a, b, c, d] = L::from_quads(part, |lane| third(lane, 0));
        let [e, f, g, h] = L::from_quads(part, |lane| third(lane, 1));
        let [i, x, y, z] = L::from_quads(part, |lane| third(lane, 2));
        Self::from_array([a, b, c, d, e, f, g, h, i, x, y, z])
    }

    /// The reverse of [`read`](Self::read). `put` is given a lane, a third of its matrix, and those
    /// four values.
    #[inline(always)]
    pub fn write(self, part: usize, mut put: impl FnMut(usize, usize, Quad)) {
        let [a, b, c, d, e, f, g, h, i, x, y, z] = self.to_array();
        L::to_quads([a, b, c, d], part, |lane, values| put(lane, 0, values));
        L::to_quads([e, f, g, h], part, |lane, values| put(lane, 1, values));
        L::to_quads([i, x, y, z], part, |lane, values| put(lane, 2, values));
    }

    /// Where it takes a point.
    #[inline(always)]
    pub fn transform_point(&self, point: Vec3<L>) -> Vec3<L> {
        self.linear * point + self.translation
    }

    /// Where it scales unevenly or shears, and so does not keep normals square to their surface.
    #[inline(always)]
    pub fn is_skewed(&self) -> L::Mask {
        let Mat3 { x, y, z } = self.linear;
        let [xx, yy, zz] = [x.length_squared(), y.length_squared(), z.length_squared()];
        let shear = x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs();
        (shear + (xx - yy).abs() + (yy - zz).abs()).greater(xx * MOST_SKEW)
    }

    /// The map of normals: the inverse transpose, scaled to be the map itself where that is not skewed.
    ///
    /// It is made of cofactors, so a matrix that flattens has one too.
    #[inline(always)]
    pub fn for_normals(&self) -> Self {
        let Mat3 { x, y, z } = self.linear;
        let cofactors = Mat3 { x: y.cross(z), y: z.cross(x), z: x.cross(y) };
        let mean = (x.length_squared() + y.length_squared() + z.length_squared()) * (1.0 / 3.0);
        let factor = self.linear.determinant().sign() / L::splat(TINY).max(mean).sqrt();
        Self { linear: Mat3::select(self.is_skewed(), cofactors * factor, self.linear), ..*self }
    }
}

impl<L: Lanes> Mul for Affine<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, inner: Self) -> Self {
        let translation = self.transform_point(inner.translation);
        Self { linear: self.linear * inner.linear, translation }
    }
}

/// In each lane, a scale, then a rotation, then a translation. As ten values, it is in field order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Transform<L> {
    pub translation: Vec3<L>,
    pub rotation: Quat<L>,
    pub scale: Vec3<L>,
}

vector_space!(Transform { translation: Vec3<L>, rotation: Quat<L>, scale: Vec3<L> });

impl<L: Lanes> Transform<L> {
    /// From its ten values.
    #[inline(always)]
    pub fn from_array([a, b, c, x, y, z, w, d, e, f]: [L; 10]) -> Self {
        let rotation = Quat::from_array([x, y, z, w]);
        Self { translation: Vec3::new(a, b, c), rotation, scale: Vec3::new(d, e, f) }
    }

    /// Its ten values.
    #[inline(always)]
    pub fn to_array(self) -> [L; 10] {
        let Self { translation: t, rotation: Quat { vector: v, scalar: w }, scale: s } = self;
        [t.x, t.y, t.z, v.x, v.y, v.z, w, s.x, s.y, s.z]
    }

    /// Reads one of the [`PARTS`](Lanes::PARTS) of eight transforms that are stored in packs.
    #[inline(always)]
    pub fn load(packs: &[Pack; 10], part: usize) -> Self {
        Self::from_array(L::load_each(packs, part))
    }

    /// The reverse of [`load`](Self::load).
    #[inline(always)]
    pub fn store(self, packs: &mut [Pack; 10], part: usize) {
        L::store_each(self.to_array(), packs, part);
    }

    /// The same map as a matrix.
    #[inline(always)]
    pub fn to_affine(self) -> Affine<L> {
        Affine { linear: self.rotation.to_mat3().scale(self.scale), translation: self.translation }
    }

    /// A share, from 0 to 1, of the way to `other`: along a line, and the rotation along an arc.
    #[inline(always)]
    pub fn slerp(self, other: Self, share: L) -> Self {
        let rotation = self.rotation.slerp(other.rotation, share);
        Self { rotation, ..self * (L::one() - share) + other * share }
    }
}
