//! The description of a geom.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{MeshAsset, Surface, Widen};
use crate::material::{Material, Projection};
use crate::model::Softness;
use crate::model::error::Label;
use crate::pose::PrecisePose;
use crate::shape::{Shape, Solid, SolidKind};

/// Describes a [`Geom`](crate::Geom), the mass that it gives its body, and its surface.
#[derive(Clone, Debug)]
#[must_use]
pub struct GeomSpec {
    pub(crate) label: Label,
    pub(crate) form: Form,
    pub(crate) pose: PrecisePose,
    pub(crate) density: f64,
    /// Overrides the density.
    pub(crate) mass: Option<f64>,
    pub(crate) surface: Surface,
    pub(crate) group: i32,
    pub(crate) is_visible: bool,
    pub(crate) material: Arc<Material>,
    pub(crate) projection: Projection,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Primitive(Solid),
    /// The spec's pose is that of the asset's centre of mass.
    Asset(Arc<MeshAsset>),
    /// A hull, a heightfield or a triangle mesh.
    Made(Shape),
}

impl GeomSpec {
    /// A shape at its body's origin, as dense as water, with a friction coefficient of 1.
    ///
    /// A plane, a heightfield or a triangle mesh has no mass, and cannot be on a body with a joint.
    pub fn new(shape: Shape) -> Self {
        Self::of_form(widened(&shape).map_or(Form::Made(shape), Form::Primitive))
    }

    /// A capsule around the segment between two points in the body's frame: MJCF's `fromto`.
    pub fn capsule_between(start: Vec3, end: Vec3, radius: f32) -> Self {
        let (start, end) = (start.widen(), end.widen());
        let solid = Solid::elongated(SolidKind::Capsule, radius.widen(), start.distance(end) / 2.0);
        Self { pose: PrecisePose::between(start, end), ..Self::of_form(Form::Primitive(solid)) }
    }

    fn of_form(form: Form) -> Self {
        Self {
            label: Label::new("geom"),
            form,
            pose: PrecisePose::default(),
            density: 1000.0,
            mass: None,
            surface: Surface::default(),
            group: 0,
            is_visible: true,
            material: Material::unpainted(),
            projection: Projection::default(),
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
        self.surface.friction[0] = coefficient.widen();
        self
    }

    /// Has its contacts resist twisting about their normals too. The coefficient is a length.
    pub fn torsional_friction(mut self, coefficient: f32) -> Self {
        self.surface.friction[1] = coefficient.widen();
        self.surface.dimensions = self.surface.dimensions.max(4);
        self
    }

    /// Has its contacts resist both twisting and rolling. The coefficient is a length.
    pub fn rolling_friction(mut self, coefficient: f32) -> Self {
        self.surface.friction[2] = coefficient.widen();
        self.surface.dimensions = 6;
        self
    }

    /// Puts it in a group, by which rays can be made to pass over it. The default is 0.
    pub fn group(self, group: i32) -> Self {
        Self { group, ..self }
    }

    /// Sets how it looks. The default is grey.
    pub fn material(self, material: impl Into<Arc<Material>>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// Sets how its material's textures are laid on it.
    pub fn projection(self, projection: Projection) -> Self {
        Self { projection, ..self }
    }

    /// Leaves friction out of its contacts with other frictionless geoms, and with geoms of lower
    /// priority: MJCF's `condim="1"`.
    pub fn frictionless(mut self) -> Self {
        self.surface.dimensions = 1;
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

/// `None` unless the shape is a primitive.
fn widened(shape: &Shape) -> Option<Solid> {
    let Solid { kind, half_extents } = Solid::of(shape)?;
    Some(Solid { kind, half_extents: half_extents.as_vec3().widen() })
}
