//! How a solid's mass is spread.

use glam::{DMat3, DVec3};

/// In a shape's own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MassProperties {
    pub mass: f64,
    pub center: DVec3,
    /// About the centre of mass.
    pub inertia: DMat3,
}

impl MassProperties {
    /// The same solid, `factor` times as dense.
    pub fn scaled(self, factor: f64) -> Self {
        Self { mass: self.mass * factor, center: self.center, inertia: self.inertia * factor }
    }
}
