//! The narrow phase: one pair of shapes in each lane.
//!
//! Sizes are lanes too, so a lane can be the same pair in another world, or another pair in the
//! same world. Each kernel returns a fixed number of [`Contact`]s, and the caller keeps those whose
//! distance is under its margin.
//!
//! The kernels for a box against a solid, [`plane_box_face`] and those named `manifold` give
//! manifolds: contacts in no fixed order that share a normal. In the others a contact's place in the
//! result is stable while the shapes move a little, so it can key a warm start, and points and
//! normals agree with MuJoCo's.

mod boxes;
mod cuboid;
mod cylinder;
mod face;
mod line;
mod plane;
mod point;
mod round;

pub use boxes::box_box;
pub use cuboid::{capsule_box, sphere_box};
pub use cylinder::{capsule_cylinder, sphere_cylinder};
pub use plane::{plane_box, plane_box_face, plane_capsule, plane_cylinder, plane_sphere};
pub use point::{from_triangle, sphere_ellipsoid};
pub use round::{
    capsule_capsule, capsule_capsule_manifold, sphere_capsule, sphere_capsule_manifold,
    sphere_sphere,
};

use crate::{Mat3, Vec3, Wide};

/// A place where two shapes come close.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contact<L> {
    /// The gap along the normal: negative for an overlap, and infinite where there is no contact.
    pub distance: L,
    /// Midway between the two surfaces.
    pub point: Vec3<L>,
    /// A unit vector from the first shape towards the second.
    pub normal: Vec3<L>,
}

impl<L: Wide> Contact<L> {
    /// A contact that no lane has.
    #[inline(always)]
    fn absent() -> Self {
        Self { distance: L::splat(f32::INFINITY), ..Self::default() }
    }

    /// The contact of a sphere whose centre is `height` above a surface that faces `outward`.
    #[inline(always)]
    fn from_surface(sphere: Sphere<L>, outward: Vec3<L>, height: L) -> Self {
        let distance = height - sphere.radius;
        let point = sphere.center - outward * (sphere.radius + distance * 0.5);
        Self { distance, point, normal: -outward }
    }

    #[inline(always)]
    fn select(mask: L::Mask, chosen: Self, otherwise: Self) -> Self {
        Self {
            distance: L::select(mask, chosen.distance, otherwise.distance),
            point: Vec3::select(mask, chosen.point, otherwise.point),
            normal: Vec3::select(mask, chosen.normal, otherwise.normal),
        }
    }

    /// The normal, then two tangents. The first tangent is as near to `hint` as it can be; where
    /// that is zero or along the normal, it is nearest to y, or to z if the normal is close to y.
    #[inline(always)]
    pub fn frame(&self, hint: Vec3<L>) -> Mat3<L> {
        let normal = self.normal;
        let clear_of_y = normal.y.abs().less(L::splat(0.5));
        let fallback = Vec3::select(clear_of_y, Vec3::splat(Vec3::Y), Vec3::splat(Vec3::Z));
        let across = normal.cross(hint);
        let unusable = across.length_squared().less(L::splat(1e-8));
        let across = Vec3::select(unusable, normal.cross(fallback), across);
        let across = across * (L::one() / across.length());
        Mat3 { x: normal, y: across.cross(normal), z: across }
    }
}

/// A half-space.
#[derive(Clone, Copy, Debug)]
pub struct Plane<L> {
    /// Any point on its surface.
    pub point: Vec3<L>,
    /// The outward unit normal.
    pub normal: Vec3<L>,
}

impl<L: Wide> Plane<L> {
    /// How far `point` is above the surface.
    #[inline(always)]
    pub fn height_of(&self, point: Vec3<L>) -> L {
        (point - self.point).dot(self.normal)
    }
}

/// A ball.
#[derive(Clone, Copy, Debug)]
pub struct Sphere<L> {
    /// Its centre.
    pub center: Vec3<L>,
    /// Its radius.
    pub radius: L,
}

/// All points within a radius of a segment.
#[derive(Clone, Copy, Debug)]
pub struct Capsule<L> {
    /// The segment's midpoint.
    pub center: Vec3<L>,
    /// The segment's unit direction.
    pub axis: Vec3<L>,
    /// Half the segment's length, which may be zero.
    pub half_length: L,
    /// The radius.
    pub radius: L,
}

impl<L: Wide> Capsule<L> {
    /// The sphere that lies `along` the segment from its midpoint.
    #[inline(always)]
    fn sphere_at(&self, along: L) -> Sphere<L> {
        Sphere { center: self.center + self.axis * along, radius: self.radius }
    }

    /// The nearest position that is on the segment.
    #[inline(always)]
    fn clamp(&self, along: L) -> L {
        along.clamp(-self.half_length, self.half_length)
    }
}

/// A solid cylinder.
#[derive(Clone, Copy, Debug)]
pub struct Cylinder<L> {
    /// Its centre.
    pub center: Vec3<L>,
    /// Its orientation; z runs from cap to cap.
    pub axes: Mat3<L>,
    /// Half the distance between its caps.
    pub half_length: L,
    /// Its radius.
    pub radius: L,
}

/// A rectangular box.
#[derive(Clone, Copy, Debug)]
pub struct Cuboid<L> {
    /// Its centre.
    pub center: Vec3<L>,
    /// Its orientation.
    pub axes: Mat3<L>,
    /// Half the length of each edge.
    pub half_extents: Vec3<L>,
}
