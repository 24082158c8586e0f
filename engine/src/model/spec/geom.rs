//! The description of a geom.

use glam::{Quat, Vec3};

use super::{Surface, Widen};
use crate::model::Softness;
use crate::model::error::Label;
use crate::pose::PrecisePose;
use crate::shape::{Shape, Solid, SolidKind};

/// Describes a [`Geom`](crate::Geom), the mass that it gives its body, and its surface.
#[derive(Clone, Debug)]
#[must_use]
pub struct GeomSpec {
    pub(crate) label: Label,
    pub(crate) solid: Solid,
    /// The name of the shape that was asked for, if no model can hold it.
    pub(crate) refused_shape: Option<&'static str>,
    pub(crate) pose: PrecisePose,
    pub(crate) density: f64,
    /// Overrides the density.
    pub(crate) mass: Option<f64>,
    pub(crate) surface: Surface,
}

impl GeomSpec {
    /// A shape at its body's origin, as dense as water, with a friction coefficient of 1.
    ///
    /// A model holds only primitives: a hull, heightfield or mesh is an error when it is built.
    pub fn new(shape: Shape) -> Self {
        let Some(Solid { kind, half_extents }) = Solid::of(&shape) else {
            return Self { refused_shape: Some(shape.name()), ..Self::new(Shape::Plane) };
        };
        Self::of_solid(Solid { kind, half_extents: half_extents.as_vec3().widen() })
    }

    /// A capsule around the segment between two points in the body's frame: MJCF's `fromto`.
    pub fn capsule_between(start: Vec3, end: Vec3, radius: f32) -> Self {
        let (start, end) = (start.widen(), end.widen());
        let solid = Solid::elongated(SolidKind::Capsule, radius.widen(), start.distance(end) / 2.0);
        Self { pose: PrecisePose::between(start, end), ..Self::of_solid(solid) }
    }

    pub(crate) fn of_solid(solid: Solid) -> Self {
        Self {
            label: Label::new("geom"),
            solid,
            refused_shape: None,
            pose: PrecisePose::default(),
            density: 1000.0,
            mass: None,
            surface: Surface::default(),
        }
    }

    /// Names it.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.label.name = Some(name.into());
        self
    }

    /// Sets its origin in its body's frame.
    pub fn position(mut self, position: Vec3) -> Self {
        self.pose.position = position.widen();
        self
    }

    /// Sets its orientation in its body's frame.
    pub fn rotation(mut self, rotation: Quat) -> Self {
        self.pose.rotation = rotation.widen();
        self
    }

    /// Sets its density, in kg/m³.
    pub fn density(mut self, density: f32) -> Self {
        self.density = density.widen();
        self
    }

    /// Sets its mass, in kilograms, whatever its density.
    pub fn mass(mut self, mass: f32) -> Self {
        self.mass = Some(mass.widen());
        self
    }

    /// Sets its coefficient of sliding friction.
    pub fn friction(mut self, coefficient: f32) -> Self {
        self.surface.friction = coefficient.widen();
        self
    }

    /// Leaves friction out of its contacts with other frictionless geoms, and with geoms of lower
    /// priority: MJCF's `condim="1"`.
    pub fn frictionless(mut self) -> Self {
        self.surface.has_friction = false;
        self
    }

    /// Makes it push from this far outside its surface. The margins of two geoms add.
    pub fn margin(mut self, margin: f32) -> Self {
        self.surface.margin = margin.widen();
        self
    }

    /// Sets how its contacts yield.
    pub fn softness(mut self, softness: Softness) -> Self {
        self.surface.compliance = softness.into();
        self
    }

    /// Against a geom of lower priority, its friction and softness hold unmixed. The default is 0.
    pub fn priority(mut self, priority: i32) -> Self {
        self.surface.priority = priority;
        self
    }

    /// Sets MJCF's `contype` and `conaffinity`, which are both 1 by default. Two geoms can touch if
    /// the category of either shares a bit with the affinity of the other.
    pub fn collision_masks(mut self, category: u32, affinity: u32) -> Self {
        self.surface.category = category;
        self.surface.affinity = affinity;
        self
    }
}
