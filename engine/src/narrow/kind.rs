//! Which kernel a pair of shapes needs.

use super::ShapePair;
use crate::Shape;

/// The pairs that have a SIMD kernel, named in the order in which it takes the shapes, and the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    PlaneSphere,
    PlaneCapsule,
    PlaneCylinder,
    PlaneBox,
    SphereSphere,
    SphereCapsule,
    SphereCylinder,
    SphereBox,
    CapsuleCapsule,
    CapsuleBox,
    BoxBox,
    General,
}

/// The kind of each pair of ranks. Unlike a `match`, a table has no branch to mispredict.
static KINDS: [[Kind; 9]; 9] = {
    let [plane, sphere, capsule, cylinder, cuboid] = [0, 1, 2, 4, 5];
    let kernels = [
        (plane, sphere, Kind::PlaneSphere),
        (plane, capsule, Kind::PlaneCapsule),
        (plane, cylinder, Kind::PlaneCylinder),
        (plane, cuboid, Kind::PlaneBox),
        (sphere, sphere, Kind::SphereSphere),
        (sphere, capsule, Kind::SphereCapsule),
        (sphere, cylinder, Kind::SphereCylinder),
        (sphere, cuboid, Kind::SphereBox),
        (capsule, capsule, Kind::CapsuleCapsule),
        (capsule, cuboid, Kind::CapsuleBox),
        (cuboid, cuboid, Kind::BoxBox),
    ];
    let (mut table, mut rest) = ([[Kind::General; 9]; 9], kernels.as_slice());
    while let [(first, second, kind), others @ ..] = rest {
        (table[*first][*second], table[*second][*first], rest) = (*kind, *kind, others);
    }
    table
};

impl Kind {
    /// How many kinds have a kernel.
    pub const KERNELS: usize = Self::General as usize;

    #[inline(always)]
    pub fn of(pair: &ShapePair) -> Self {
        Self::of_shapes(pair.shapes)
    }

    #[inline(always)]
    pub fn of_shapes([first, second]: [&Shape; 2]) -> Self {
        KINDS[first.rank()][second.rank()]
    }

    /// Whether both shapes are of one type, and so never need swapping.
    #[inline(always)]
    pub fn is_alike(self) -> bool {
        matches!(self, Self::SphereSphere | Self::CapsuleCapsule | Self::BoxBox)
    }
}
