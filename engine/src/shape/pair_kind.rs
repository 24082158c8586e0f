//! The pairs of shapes that a `Batch` can test against each other.

use super::Shape;

/// A pair of shapes that the narrow phase has a kernel for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PairKind {
    PlaneSphere,
    PlaneCapsule,
    PlaneCylinder,
    PlaneBox,
    SphereSphere,
    SphereCapsule,
    SphereCylinder,
    CapsuleCapsule,
    CapsuleCylinder,
}

impl PairKind {
    /// The kernel that takes the shapes in this order. At most one order of unlike shapes has one.
    pub fn of(first: &Shape, second: &Shape) -> Option<Self> {
        use Shape::{Box, Capsule, Cylinder, Plane, Sphere};
        Some(match (first, second) {
            (Plane, Sphere { .. }) => Self::PlaneSphere,
            (Plane, Capsule { .. }) => Self::PlaneCapsule,
            (Plane, Cylinder { .. }) => Self::PlaneCylinder,
            (Plane, Box { .. }) => Self::PlaneBox,
            (Sphere { .. }, Sphere { .. }) => Self::SphereSphere,
            (Sphere { .. }, Capsule { .. }) => Self::SphereCapsule,
            (Sphere { .. }, Cylinder { .. }) => Self::SphereCylinder,
            (Capsule { .. }, Capsule { .. }) => Self::CapsuleCapsule,
            (Capsule { .. }, Cylinder { .. }) => Self::CapsuleCylinder,
            _ => return None,
        })
    }

    /// The most contacts that the kernel can report.
    pub fn most_contacts(self) -> usize {
        match self {
            Self::PlaneSphere | Self::SphereSphere | Self::SphereCapsule | Self::SphereCylinder => {
                1
            }
            Self::PlaneCapsule | Self::CapsuleCapsule | Self::CapsuleCylinder => 2,
            Self::PlaneCylinder | Self::PlaneBox => 4,
        }
    }
}
