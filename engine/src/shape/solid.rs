//! Primitive shapes in `f64`, with their volumes and moments of inertia.

use std::f64::consts::PI;

use glam::{DMat3, DVec3, Vec3};

use super::{MassProperties, Shape};

/// A primitive [`Shape`] before rounding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Solid {
    pub kind: SolidKind,
    /// Along each axis. A capsule's leave out its caps, and a plane's mean nothing.
    pub half_extents: DVec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SolidKind {
    Plane,
    Sphere,
    Capsule,
    Ellipsoid,
    Cylinder,
    Box,
}

impl SolidKind {
    pub const ALL: [Self; 6] =
        [Self::Plane, Self::Sphere, Self::Capsule, Self::Ellipsoid, Self::Cylinder, Self::Box];

    pub fn name(self) -> &'static str {
        match self {
            Self::Plane => "plane",
            Self::Sphere => "sphere",
            Self::Capsule => "capsule",
            Self::Ellipsoid => "ellipsoid",
            Self::Cylinder => "cylinder",
            Self::Box => "box",
        }
    }
}

impl Solid {
    /// `None` unless the shape is a primitive.
    pub fn of(shape: &Shape) -> Option<Self> {
        let (kind, half_extents) = match *shape {
            Shape::Plane => (SolidKind::Plane, Vec3::ZERO),
            Shape::Sphere { radius } => (SolidKind::Sphere, Vec3::splat(radius)),
            Shape::Capsule { radius, half_length } => {
                (SolidKind::Capsule, Vec3::new(radius, radius, half_length))
            }
            Shape::Ellipsoid { radii } => (SolidKind::Ellipsoid, radii),
            Shape::Cylinder { radius, half_length } => {
                (SolidKind::Cylinder, Vec3::new(radius, radius, half_length))
            }
            Shape::Box { half_extents } => (SolidKind::Box, half_extents),
            Shape::Hull(_) | Shape::Heightfield(_) | Shape::Mesh(_) => return None,
        };
        Some(Self { kind, half_extents: half_extents.as_dvec3() })
    }

    /// A solid along z that is as wide as it is deep.
    pub fn elongated(kind: SolidKind, radius: f64, half_length: f64) -> Self {
        Self { kind, half_extents: DVec3::new(radius, radius, half_length) }
    }

    /// In m³. A plane has none.
    pub fn volume(&self) -> f64 {
        let octant = self.half_extents.element_product();
        match self.kind {
            SolidKind::Plane => 0.0,
            SolidKind::Sphere | SolidKind::Ellipsoid => 4.0 / 3.0 * PI * octant,
            SolidKind::Cylinder => 2.0 * PI * octant,
            SolidKind::Box => 8.0 * octant,
            SolidKind::Capsule => {
                let DVec3 { x: radius, z: half_length, .. } = self.half_extents;
                PI * radius * radius * (2.0 * half_length + 4.0 / 3.0 * radius)
            }
        }
    }

    /// The moments of inertia about its own axes, for a mass of one kilogram.
    pub fn unit_moments(&self) -> DVec3 {
        let spread = self.mean_squared_position();
        DVec3::new(spread.y + spread.z, spread.x + spread.z, spread.x + spread.y)
    }

    /// At a density of 1 kg/m³.
    pub fn mass_properties(&self) -> MassProperties {
        let mass = self.volume();
        let inertia = DMat3::from_diagonal(mass * self.unit_moments());
        MassProperties { mass, center: DVec3::ZERO, inertia }
    }

    /// The means of x², y² and z² over the volume.
    fn mean_squared_position(&self) -> DVec3 {
        let squares = self.half_extents * self.half_extents;
        let of_cylinder = squares / DVec3::new(4.0, 4.0, 3.0);
        match self.kind {
            SolidKind::Plane => DVec3::ZERO,
            SolidKind::Sphere | SolidKind::Ellipsoid => squares / 5.0,
            SolidKind::Box => squares / 3.0,
            SolidKind::Cylinder => of_cylinder,
            SolidKind::Capsule => {
                // The caps are a sphere's halves, each moved out by the half-length. A half's
                // centroid lies 3/8 of the radius from its flat face.
                let DVec3 { x: radius, z: half_length, .. } = self.half_extents;
                let moved_out = half_length * (half_length + 2.0 * 3.0 / 8.0 * radius);
                let of_caps = DVec3::splat(squares.x / 5.0) + DVec3::Z * moved_out;
                let share_of_caps = 2.0 * radius / (2.0 * radius + 3.0 * half_length);
                of_cylinder.lerp(of_caps, share_of_caps)
            }
        }
    }

    pub fn rounded(&self) -> Shape {
        let half_extents = self.half_extents.as_vec3();
        let (radius, half_length) = (half_extents.x, half_extents.z);
        match self.kind {
            SolidKind::Plane => Shape::Plane,
            SolidKind::Sphere => Shape::Sphere { radius },
            SolidKind::Capsule => Shape::Capsule { radius, half_length },
            SolidKind::Ellipsoid => Shape::Ellipsoid { radii: half_extents },
            SolidKind::Cylinder => Shape::Cylinder { radius, half_length },
            SolidKind::Box => Shape::Box { half_extents },
        }
    }
}
