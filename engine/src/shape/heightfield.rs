//! Terrain over a regular grid.

use super::Aabb;

/// Terrain over a regular grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Heightfield {
    bounds: Aabb,
}

impl Heightfield {
    pub(super) fn bounds(&self) -> Aabb {
        self.bounds
    }
}
