//! A geom that can touch something, and the shapes that kernels see it as.

use phalanx_simd::collide::{Capsule, Cuboid, Cylinder, Plane, Sphere};
use phalanx_simd::{Frame, Mat3, Vec3, Wide};

use crate::dynamics::skeleton::Mount;
use crate::shape::Shape;

/// Bounds are this much too large, so that round-off hides no contact that a kernel would find.
const SLACK: f32 = 1.001;

pub(super) struct Collider {
    pub shape: Shape,
    pub mount: Mount,
    /// The radius of a sphere about its origin that holds it. A plane has none.
    pub bound: f32,
    /// It lies within `rounding` of a box with this middle and these half-extents, in its own frame.
    middle: Vec3<f32>,
    half_extents: Vec3<f32>,
    rounding: f32,
    symmetry: Symmetry,
}

/// How much of a shape's orientation matters.
#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    Spherical,
    Axial,
    None,
}

/// Where a collider is. Only the axes that its symmetry leaves are kept up to date.
#[derive(Clone, Copy, Default)]
pub(super) struct Placed<L> {
    pub center: Vec3<L>,
    pub axes: Mat3<L>,
}

impl Collider {
    pub fn new(shape: &Shape, mount: Mount) -> Self {
        let (mut middle, mut bound) = (Vec3::zero(), shape.bounding_radius() * SLACK);
        let (rounding, half_extents, symmetry) = match *shape {
            Shape::Plane => {
                bound = 0.0;
                (0.0, Vec3::zero(), Symmetry::Axial)
            }
            Shape::Sphere { radius } => (radius, Vec3::zero(), Symmetry::Spherical),
            Shape::Capsule { radius, half_length } => {
                (radius, Vec3::Z * half_length, Symmetry::Axial)
            }
            _ => {
                let bounds = shape.bounds(glam::Quat::IDENTITY);
                middle = bounds.min.midpoint(bounds.max).into();
                (0.0, ((bounds.max - bounds.min) / 2.0).into(), Symmetry::None)
            }
        };
        Self { shape: shape.clone(), mount, bound, middle, half_extents, rounding, symmetry }
    }

    /// It reaches no further than this along a vector in its own axes, times that vector's length.
    #[inline(always)]
    pub fn reach_along<L: Wide>(&self, along: Vec3<L>) -> L {
        let mut reach = along.length() * self.rounding;
        for axis in 0..3 {
            reach += along[axis].abs() * self.half_extents[axis] + along[axis] * self.middle[axis];
        }
        reach
    }

    /// Where it is on its link.
    pub fn unmoved<L: Wide>(&self) -> Placed<L> {
        Placed {
            center: Vec3::splat(self.mount.frame.position),
            axes: Mat3::splat(self.mount.frame.axes),
        }
    }

    #[inline(always)]
    pub fn place<L: Wide>(&self, link_frames: &[Frame<L>], placed: &mut Placed<L>) {
        let (link, frame) = (&link_frames[self.mount.link], &self.mount.frame);
        placed.center = link.transform_point(Vec3::splat(frame.position));
        match self.symmetry {
            Symmetry::Spherical => {}
            Symmetry::Axial => placed.axes.z = link.axes * Vec3::splat(frame.axes.z),
            Symmetry::None => placed.axes = link.axes * Mat3::splat(frame.axes),
        }
    }
}

/// A collider in its place.
#[derive(Clone, Copy)]
pub(super) struct Solid<'a, L> {
    pub collider: &'a Collider,
    pub placed: &'a Placed<L>,
}

impl<L: Wide> Solid<'_, L> {
    /// Where no face of either one's box, nor their spheres, keep them more than `margin` apart.
    #[inline(always)]
    pub fn may_touch(self, other: Self, margin: f32) -> L::Mask {
        let (a, b, margin) = (self.collider, other.collider, margin.max(0.0));
        let offset = other.middle() - self.middle();
        let leeway = L::splat(margin + (SLACK - 1.0) * a.bound.min(b.bound));
        if a.shape == Shape::Plane {
            let up = self.placed.axes.z;
            return (offset.dot(up) - other.reach_along(up))
                .less(L::splat(margin + (SLACK - 1.0) * b.bound));
        }
        let reach = a.bound + b.bound + margin;
        let near = (other.placed.center - self.placed.center)
            .length_squared()
            .less(L::splat(reach * reach));
        let mut gap = other.gap_to(self, offset);
        if a.symmetry == Symmetry::None {
            gap = gap.max(self.gap_to(other, offset));
        }
        near & gap.less(leeway)
    }

    /// The widest gap between the two boxes along one of this one's axes.
    #[inline(always)]
    fn gap_to(self, other: Self, offset: Vec3<L>) -> L {
        let mut gap = L::splat(f32::NEG_INFINITY);
        for (axis, direction) in self.placed.axes.columns().into_iter().enumerate() {
            let reach = other.reach_along(direction) + L::splat(self.collider.half_extents[axis]);
            gap = gap.max(offset.dot(direction).abs() - reach);
        }
        gap
    }

    #[inline(always)]
    fn reach_along(self, direction: Vec3<L>) -> L {
        let Collider { half_extents, rounding, symmetry, .. } = *self.collider;
        match symmetry {
            Symmetry::None => {
                (self.placed.axes.transpose() * direction).abs().dot(Vec3::splat(half_extents))
            }
            _ => self.placed.axes.z.dot(direction).abs() * half_extents.z + L::splat(rounding),
        }
    }

    #[inline(always)]
    fn middle(self) -> Vec3<L> {
        let (Placed { center, axes }, middle) = (self.placed, self.collider.middle);
        if middle == Vec3::zero() { *center } else { *center + *axes * Vec3::splat(middle) }
    }

    #[inline(always)]
    pub fn plane(self) -> Plane<L> {
        Plane { point: self.placed.center, normal: self.placed.axes.z }
    }

    #[inline(always)]
    pub fn sphere(self) -> Sphere<L> {
        Sphere { center: self.placed.center, radius: L::splat(self.collider.rounding) }
    }

    #[inline(always)]
    pub fn capsule(self) -> Capsule<L> {
        let Cylinder { center, axes, half_length, .. } = self.cylinder();
        Capsule { center, axis: axes.z, half_length, radius: self.sphere().radius }
    }

    #[inline(always)]
    pub fn cylinder(self) -> Cylinder<L> {
        let Cuboid { center, axes, half_extents } = self.cuboid();
        Cylinder { center, axes, half_length: half_extents.z, radius: half_extents.x }
    }

    #[inline(always)]
    pub fn cuboid(self) -> Cuboid<L> {
        let Placed { center, axes } = *self.placed;
        Cuboid { center, axes, half_extents: Vec3::splat(self.collider.half_extents) }
    }
}
