//! What the narrow phase is asked, and what it answers.

use std::fmt;

use glam::{Quat, Vec3};

use crate::Shape;

/// Two placed shapes, in either order.
///
/// Only their relative position is given, so precision does not depend on where they are.
#[derive(Clone, Copy, Debug)]
pub struct ShapePair<'a> {
    /// The first shape and the second.
    pub shapes: [&'a Shape; 2],
    /// Unit quaternions that turn each shape's axes into the world's.
    pub rotations: [Quat; 2],
    /// From the first shape's origin to the second's, in world axes.
    pub offset: Vec3,
    /// Points are reported when their distance is less than this.
    pub margin: f32,
}

/// A place where two shapes touch, or nearly do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ManifoldPoint {
    /// Midway between the surfaces, measured from the first shape's origin, in world axes.
    pub position: Vec3,
    /// The gap along the normal, which is negative for an overlap.
    pub distance: f32,
}

/// One to four points of contact that share a normal.
#[derive(Clone, Copy)]
// In this order, a manifold with one point is one short run of memory.
#[repr(C)]
pub struct Manifold {
    pub(super) normal: Vec3,
    pub(super) count: u32,
    /// Those past `count` mean nothing.
    pub(super) points: [ManifoldPoint; Self::MOST_POINTS],
}

impl Manifold {
    /// The most points that a manifold has.
    pub const MOST_POINTS: usize = 4;

    /// A manifold that has no points yet.
    pub(crate) fn new(normal: Vec3) -> Self {
        Self { normal, count: 0, points: Default::default() }
    }

    /// A unit vector from the first shape towards the second, in world axes.
    #[inline]
    pub fn normal(&self) -> Vec3 {
        self.normal
    }

    /// The points, in no particular order.
    #[inline]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..self.count as usize]
    }

    /// Adds a point, for which there must be room.
    pub(crate) fn push(&mut self, point: ManifoldPoint) {
        self.points[self.count as usize] = point;
        self.count += 1;
    }
}

impl PartialEq for Manifold {
    fn eq(&self, other: &Self) -> bool {
        self.normal == other.normal && self.points() == other.points()
    }
}

impl fmt::Debug for Manifold {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Manifold");
        fields.field("normal", &self.normal).field("points", &self.points()).finish()
    }
}
