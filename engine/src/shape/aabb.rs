//! Axis-aligned bounding boxes.

use glam::{DMat3, Vec3};

/// A box whose edges run along the axes. It includes its surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

impl Aabb {
    /// The box between two corners.
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Whether all of the other lies in this one.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// With every side moved out by `margin`.
    #[inline]
    #[must_use]
    pub fn grown(&self, margin: f32) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// Moved by `offset`.
    #[inline]
    #[must_use]
    pub fn translated(&self, offset: Vec3) -> Self {
        Self::new(self.min + offset, self.max + offset)
    }

    /// The smallest box around both.
    #[inline]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Its corners. Bits 0, 1 and 2 of an index are set where x, y and z are at their greatest.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            Vec3::select([1, 2, 4].map(|axis| index & axis != 0).into(), self.max, self.min)
        })
    }

    /// The smallest box around some points. Around none, it overlaps nothing finite.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let nothing = Self::new(Vec3::INFINITY, Vec3::NEG_INFINITY);
        points.into_iter().fold(nothing, |bounds, point| bounds.union(&Self::new(point, point)))
    }

    /// A box around this one, once that is turned about the origin.
    pub(crate) fn rotated(&self, axes: &DMat3) -> Self {
        let (min, max) = (self.min.as_dvec3(), self.max.as_dvec3());
        let center = *axes * min.midpoint(max);
        let half_extents = axes.abs() * (max - min) / 2.0;
        Self::new((center - half_extents).as_vec3(), (center + half_extents).as_vec3())
    }

    /// The distance from the origin to the furthest corner.
    pub(crate) fn reach(&self) -> f32 {
        self.min.abs().max(self.max.abs()).length()
    }
}
