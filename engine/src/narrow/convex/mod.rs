//! Contact between any two convex solids.
//!
//! A solid is a core, which is known by its furthest point in each direction, grown by a radius.
//! [`Separation`] finds the direction along which two solids are furthest apart or overlap least,
//! by GJK and EPA. [`Patch`] then clips the features that face each other along it.
//!
//! All of this is in `f64`. Near touching, the normal is the direction of a tiny difference between
//! large coordinates, and `f32` leaves too few digits of it.

mod clip;
mod epa;
mod feature;
mod gjk;
mod patch;
mod separation;
mod simplex;

use glam::{DMat3, DVec3};

use crate::pose::PrecisePose;
use crate::shape::{Aabb, ConvexHull, Shape};
pub(super) use patch::{Contact, Patch};
pub(super) use separation::Separation;

/// A convex solid, placed in the frame of a query.
#[derive(Clone, Copy)]
pub(super) struct Convex<'a> {
    core: Core<'a>,
    /// How far the surface is outside the core.
    pub radius: f64,
    /// About half its thinnest dimension, of which tolerances are shares. A triangle's is infinite.
    pub size: f64,
    axes: DMat3,
    origin: DVec3,
}

#[derive(Clone, Copy)]
enum Core<'a> {
    Point,
    Segment { half_length: f64 },
    Box { half_extents: DVec3 },
    Cylinder { radius: f64, half_length: f64 },
    Ellipsoid { radii: DVec3 },
    Hull(&'a ConvexHull),
    Triangle([DVec3; 3]),
}

impl<'a> Convex<'a> {
    /// `None` unless the shape is solid and the pose is finite.
    pub fn new(shape: &'a Shape, pose: PrecisePose) -> Option<Self> {
        let (core, radius) = match *shape {
            Shape::Sphere { radius } => (Core::Point, radius),
            Shape::Capsule { radius, half_length } => {
                (Core::Segment { half_length: half_length.into() }, radius)
            }
            Shape::Cylinder { radius, half_length } => {
                (Core::Cylinder { radius: radius.into(), half_length: half_length.into() }, 0.0)
            }
            Shape::Box { half_extents } => (Core::Box { half_extents: half_extents.into() }, 0.0),
            Shape::Ellipsoid { radii } => (Core::Ellipsoid { radii: radii.into() }, 0.0),
            Shape::Hull(ref hull) => (Core::Hull(hull), 0.0),
            Shape::Plane | Shape::Heightfield(_) | Shape::Mesh(_) => return None,
        };
        (pose.position.is_finite() && pose.rotation.is_finite()).then(|| Self {
            core,
            radius: radius.into(),
            size: shape.inner_radius().into(),
            axes: DMat3::from_quat(pose.rotation),
            origin: pose.position,
        })
    }

    pub fn triangle(corners: [DVec3; 3]) -> Self {
        let (axes, origin) = (DMat3::IDENTITY, DVec3::ZERO);
        Self { core: Core::Triangle(corners), radius: 0.0, size: f64::INFINITY, axes, origin }
    }

    pub fn translated(&self, offset: DVec3) -> Self {
        Self { origin: self.origin + offset, ..*self }
    }

    /// A point well inside.
    pub fn center(&self) -> DVec3 {
        self.place(match self.core {
            Core::Hull(hull) => hull.mass_properties().center,
            Core::Triangle([a, b, c]) => (a + b + c) / 3.0,
            _ => DVec3::ZERO,
        })
    }

    /// A point of the core that is furthest along `direction`.
    pub fn support(&self, direction: DVec3) -> DVec3 {
        self.place(self.core.support(self.axes.transpose() * direction))
    }

    /// A point of the surface that is furthest along a unit `direction`.
    pub fn extreme(&self, direction: DVec3) -> DVec3 {
        self.support(direction) + direction * self.radius
    }

    /// A box around everything within `margin` of it.
    pub fn bounds(&self, margin: f64) -> Aabb {
        let reach = |sign: f64| DVec3::AXES.map(|axis| self.extreme(axis * sign).dot(axis));
        let min = reach(-1.0).map(|least| ((least - margin) as f32).next_down());
        let max = reach(1.0).map(|most| ((most + margin) as f32).next_up());
        Aabb::new(min.into(), max.into())
    }

    fn place(&self, point: DVec3) -> DVec3 {
        self.origin + self.axes * point
    }
}

impl Core<'_> {
    fn support(&self, direction: DVec3) -> DVec3 {
        match *self {
            Self::Point => DVec3::ZERO,
            Self::Segment { half_length } => DVec3::Z * half_length.copysign(direction.z),
            Self::Box { half_extents } => half_extents.copysign(direction),
            Self::Cylinder { radius, half_length } => {
                let outwards = direction.truncate().normalize_or_zero();
                (outwards * radius).extend(half_length.copysign(direction.z))
            }
            Self::Ellipsoid { radii } => radii * (radii * direction).normalize_or_zero(),
            Self::Hull(hull) => hull.vertex(hull.furthest_vertex(direction)),
            Self::Triangle([a, b, c]) => {
                let further = |p: DVec3, q: DVec3| if (q - p).dot(direction) > 0.0 { q } else { p };
                further(further(a, b), c)
            }
        }
    }
}
