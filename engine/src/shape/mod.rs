//! Collision shapes, with their bounds and mass properties.

mod aabb;
mod error;
mod heightfield;
mod hull;
mod lists;
mod mass;
mod mesh;
mod principal_axes;
mod solid;

use glam::{DMat3, Quat, Vec3};

pub use aabb::Aabb;
pub use error::ShapeError;
pub use heightfield::{HeightInterpolation, Heightfield};
pub use hull::ConvexHull;
pub use mesh::TriangleMesh;

pub(crate) use heightfield::Cell;
pub(crate) use hull::Face;
pub(crate) use mass::MassProperties;
pub(crate) use principal_axes::principal_axes;
pub(crate) use solid::{Solid, SolidKind};

/// A shape in its own frame. Lengths are in metres, and primitives are centred on the origin.
///
/// Cloning is cheap: hulls, heightfields and meshes share their data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// The half-space below z = 0.
    Plane,
    /// A ball.
    Sphere {
        /// The radius.
        radius: f32,
    },
    /// A cylinder along z with a hemisphere on each end.
    Capsule {
        /// The radius.
        radius: f32,
        /// Half the length of the cylindrical part.
        half_length: f32,
    },
    /// A sphere scaled along each axis.
    Ellipsoid {
        /// The radius along each axis.
        radii: Vec3,
    },
    /// A cylinder along z.
    Cylinder {
        /// The radius.
        radius: f32,
        /// Half the distance between the two caps.
        half_length: f32,
    },
    /// A rectangular box.
    Box {
        /// Half the length of each edge.
        half_extents: Vec3,
    },
    /// A convex polyhedron.
    Hull(ConvexHull),
    /// Terrain over a regular grid. It cannot be part of a dynamic body.
    Heightfield(Heightfield),
    /// A surface of triangles. It cannot be part of a dynamic body.
    Mesh(TriangleMesh),
}

impl Shape {
    /// A ball.
    pub const fn sphere(radius: f32) -> Self {
        Self::Sphere { radius }
    }

    /// A capsule along z. The half-length leaves out the cap.
    pub const fn capsule(radius: f32, half_length: f32) -> Self {
        Self::Capsule { radius, half_length }
    }

    /// A cylinder along z.
    pub const fn cylinder(radius: f32, half_length: f32) -> Self {
        Self::Cylinder { radius, half_length }
    }

    /// A rectangular box.
    pub const fn cuboid(half_extents: Vec3) -> Self {
        Self::Box { half_extents }
    }

    /// An ellipsoid with a radius along each axis.
    pub const fn ellipsoid(radii: Vec3) -> Self {
        Self::Ellipsoid { radii }
    }

    /// Checks a primitive's sizes. The other shapes were checked when they were made.
    ///
    /// # Errors
    ///
    /// If a size is not positive and finite. Only a capsule's half-length may be zero.
    pub fn validate(&self) -> Result<(), ShapeError> {
        let positive = |what, value| error::require_positive(self.name(), what, value);
        let all_positive =
            |what, sizes: Vec3| sizes.to_array().into_iter().try_for_each(|x| positive(what, x));
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, half_length: 0.0 } => {
                positive("radius", radius)
            }
            Self::Capsule { radius, half_length } | Self::Cylinder { radius, half_length } => {
                positive("radius", radius).and(positive("half-length", half_length))
            }
            Self::Ellipsoid { radii } => all_positive("radii", radii),
            Self::Box { half_extents } => all_positive("half-extents", half_extents),
            Self::Plane | Self::Hull(_) | Self::Heightfield(_) | Self::Mesh(_) => Ok(()),
        }
    }

    /// A box around the shape, once that is turned about its origin. A plane's is infinite.
    pub fn bounds(&self, rotation: Quat) -> Aabb {
        let axes = DMat3::from_quat(rotation.as_dquat());
        let axis = axes.z_axis.as_vec3();
        let half_extents = match *self {
            Self::Plane => Vec3::INFINITY,
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Capsule { radius, half_length } => axis.abs() * half_length + radius,
            Self::Cylinder { radius, half_length } => {
                let of_cap = ellipsoid_extents(&axes, Vec3::new(radius, radius, 0.0));
                axis.abs() * half_length + of_cap
            }
            Self::Ellipsoid { radii } => ellipsoid_extents(&axes, radii),
            Self::Box { half_extents } => (axes.abs() * half_extents.as_dvec3()).as_vec3(),
            Self::Hull(ref hull) => return hull.bounds().rotated(&axes),
            Self::Heightfield(ref field) => return field.bounds().rotated(&axes),
            Self::Mesh(ref mesh) => return mesh.bounds().rotated(&axes),
        };
        Aabb::new(-half_extents, half_extents)
    }

    /// How far it reaches from its origin.
    pub(crate) fn bounding_radius(&self) -> f32 {
        match *self {
            Self::Plane => f32::INFINITY,
            Self::Sphere { radius } => radius,
            Self::Capsule { radius, half_length } => radius + half_length,
            Self::Cylinder { radius, half_length } => libm::hypotf(radius, half_length),
            Self::Ellipsoid { radii } => radii.max_element(),
            Self::Box { half_extents } => half_extents.length(),
            Self::Hull(ref hull) => hull.bounding_radius(),
            Self::Heightfield(ref field) => field.bounds().reach(),
            Self::Mesh(ref mesh) => mesh.bounds().reach(),
        }
    }

    /// About half its thinnest dimension. Infinite unless it [is solid](Self::is_solid).
    pub(crate) fn inner_radius(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            Self::Cylinder { radius, half_length } => radius.min(half_length),
            Self::Ellipsoid { radii: sizes } | Self::Box { half_extents: sizes } => {
                sizes.min_element()
            }
            Self::Hull(ref hull) => hull.inner_radius(),
            Self::Plane | Self::Heightfield(_) | Self::Mesh(_) => f32::INFINITY,
        }
    }

    /// Whether it is convex and has a volume, as the shapes of a dynamic body must.
    pub(crate) fn is_solid(&self) -> bool {
        !matches!(self, Self::Plane | Self::Heightfield(_) | Self::Mesh(_))
    }

    /// For a density in kg/m³. `None` unless it [is solid](Self::is_solid).
    pub(crate) fn mass_properties(&self, density: f64) -> Option<MassProperties> {
        let at_unit_density = match self {
            Self::Plane => return None,
            Self::Hull(hull) => hull.mass_properties(),
            _ => Solid::of(self)?.mass_properties(),
        };
        Some(at_unit_density.scaled(density))
    }

    /// Orders shapes as collision kernels take them. It is the variants' order, so it costs nothing.
    /// Snapshots hash it.
    #[inline(always)]
    pub(crate) const fn rank(&self) -> usize {
        match self {
            Self::Plane => 0,
            Self::Sphere { .. } => 1,
            Self::Capsule { .. } => 2,
            Self::Ellipsoid { .. } => 3,
            Self::Cylinder { .. } => 4,
            Self::Box { .. } => 5,
            Self::Hull(_) => 6,
            Self::Heightfield(_) => 7,
            Self::Mesh(_) => 8,
        }
    }

    /// What messages call it.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Hull(_) => "convex hull",
            Self::Heightfield(_) => "heightfield",
            Self::Mesh(_) => "triangle mesh",
            _ => Solid::of(self).map_or("shape", |solid| solid.kind.name()),
        }
    }
}

/// How far an ellipsoid with these axes reaches along each axis of the outer frame.
fn ellipsoid_extents(axes: &DMat3, radii: Vec3) -> Vec3 {
    let reach = |row| (axes.row(row) * radii.as_dvec3()).length() as f32;
    Vec3::from_array([0, 1, 2].map(reach))
}
