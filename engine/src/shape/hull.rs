//! A convex polyhedron.

use super::Aabb;

/// A convex polyhedron.
#[derive(Clone, Debug, PartialEq)]
pub struct ConvexHull {
    bounds: Aabb,
    mass: super::MassProperties,
}

impl ConvexHull {
    pub(super) fn bounds(&self) -> Aabb {
        self.bounds
    }

    pub(super) fn bounding_radius(&self) -> f32 {
        self.bounds.reach()
    }

    pub(super) fn inner_radius(&self) -> f32 {
        (self.bounds.max - self.bounds.min).min_element() / 2.0
    }

    pub(super) fn mass_properties(&self) -> super::MassProperties {
        self.mass
    }
}
