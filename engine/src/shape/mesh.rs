//! A surface of triangles.

use super::Aabb;

/// A surface of triangles.
#[derive(Clone, Debug, PartialEq)]
pub struct TriangleMesh {
    bounds: Aabb,
}

impl TriangleMesh {
    pub(super) fn bounds(&self) -> Aabb {
        self.bounds
    }
}
