//! Descriptions of bodies and sites.

use std::sync::Arc;

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};

use super::{GeomSpec, JointSpec, Widen};
use crate::material::Material;
use crate::model::Inertial;
use crate::model::error::Label;
use crate::pose::PrecisePose;
use crate::shape::Shape;

/// Describes a [`Body`](crate::Body) and what it carries.
#[derive(Clone, Debug)]
#[must_use]
pub struct BodySpec {
    pub(crate) label: Label,
    pub(crate) parent: Parent,
    pub(crate) pose: PrecisePose,
    pub(crate) inertial: Option<InertialSpec>,
    pub(crate) is_mocap: bool,
    pub(crate) gravity_compensation: f64,
    pub(crate) joints: Vec<JointSpec>,
    pub(crate) geoms: Vec<GeomSpec>,
    pub(crate) sites: Vec<SiteSpec>,
}

#[derive(Clone, Debug)]
pub(crate) enum Parent {
    Named(String),
    /// A place in the description's list of bodies, for a parent that may have no name.
    Listed(usize),
}

/// Mass properties that are given, not found from geoms.
#[derive(Clone, Debug)]
pub(crate) struct InertialSpec {
    pub label: Label,
    pub mass: f64,
    pub centre: DVec3,
    pub inertia: Inertia,
}

impl InertialSpec {
    /// The same, taken out of a frame that it was given in.
    pub(crate) fn moved(self, frame: PrecisePose) -> Self {
        let turn = DMat3::from_quat(frame.rotation);
        let inertia = match self.inertia {
            Inertia::Principal { axes, moments } => {
                Inertia::Principal { axes: frame.rotation * axes, moments }
            }
            Inertia::Tensor(tensor) => Inertia::Tensor(turn * tensor * turn.transpose()),
        };
        Self { centre: frame.position + turn * self.centre, inertia, ..self }
    }
}

/// Rotational inertia about the centre of mass.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Inertia {
    Principal {
        axes: DQuat,
        moments: DVec3,
    },
    /// In the body's axes.
    Tensor(DMat3),
}

impl BodySpec {
    /// A body welded to the world at its origin.
    pub fn new(name: impl Into<String>) -> Self {
        Self::labelled(Label { name: Some(name.into()), ..Label::new("body") })
    }

    pub(crate) fn labelled(label: Label) -> Self {
        Self {
            label,
            parent: Parent::Listed(0),
            pose: PrecisePose::default(),
            inertial: None,
            is_mocap: false,
            gravity_compensation: 0.0,
            joints: Vec::new(),
            geoms: Vec::new(),
            sites: Vec::new(),
        }
    }

    /// Hangs it from a body that was added before it.
    pub fn parent(mut self, name: impl Into<String>) -> Self {
        self.parent = Parent::Named(name.into());
        self
    }

    /// Sets its origin in its parent's frame.
    pub fn position(mut self, position: Vec3) -> Self {
        self.pose.position = position.widen();
        self
    }

    /// Sets its orientation in its parent's frame.
    pub fn rotation(mut self, rotation: Quat) -> Self {
        self.pose.rotation = rotation.widen();
        self
    }

    /// Gives its mass properties, which otherwise come from its geoms.
    pub fn inertial(mut self, inertial: Inertial) -> Self {
        let Inertial { mass, frame, moments } = inertial;
        self.inertial = Some(InertialSpec {
            label: Label::new("inertial"),
            mass: mass.widen(),
            centre: frame.position.widen(),
            inertia: Inertia::Principal { axes: frame.rotation.widen(), moments: moments.widen() },
        });
        self
    }

    /// Makes it stand wherever `mocap_pos` and `mocap_quat` say. It must be a child of the world,
    /// with no joints.
    pub fn mocap(self) -> Self {
        Self { is_mocap: true, ..self }
    }

    /// Takes this share of its weight off, by an upward force on its centre of mass.
    pub fn gravity_compensation(self, share: f32) -> Self {
        Self { gravity_compensation: share.widen(), ..self }
    }

    /// Adds a joint, which applies after those that the body already has.
    pub fn joint(mut self, joint: JointSpec) -> Self {
        self.joints.push(joint);
        self
    }

    /// Adds a geom.
    pub fn geom(mut self, geom: GeomSpec) -> Self {
        self.geoms.push(geom);
        self
    }

    /// Adds a site.
    pub fn site(mut self, site: SiteSpec) -> Self {
        self.sites.push(site);
        self
    }
}

/// Describes a [`Site`](crate::Site).
#[derive(Clone, Debug)]
#[must_use]
pub struct SiteSpec {
    pub(crate) label: Label,
    pub(crate) pose: PrecisePose,
    pub(crate) shape: Shape,
    pub(crate) group: i32,
    pub(crate) material: Arc<Material>,
}

impl SiteSpec {
    /// A site at its body's origin.
    pub fn new(name: impl Into<String>) -> Self {
        let label = Label { name: Some(name.into()), ..Label::new("site") };
        let (pose, shape) = (PrecisePose::default(), Shape::sphere(0.005));
        Self { label, pose, shape, group: 0, material: Material::unpainted() }
    }

    /// Sets how it looks. The default is grey.
    pub fn material(self, material: impl Into<Arc<Material>>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// Sets the zone in which a touch sensor on it feels contacts, which must be a solid.
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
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
}
