//! The immutable description of a mechanism and its surroundings.

mod builder;
mod compile;
mod elements;
pub(crate) mod error;
mod ids;
mod lookup;
mod options;
mod softness;
pub(crate) mod spec;
mod wording;

use std::sync::Arc;

pub use builder::ModelBuilder;
pub(crate) use compile::{MOST_DOFS, checked_pose};
pub use elements::{
    Activation, ActivationDynamics, Actuator, Body, ContactPair, Coupling, Equality, FrictionLoss,
    Geom, Inertial, Joint, JointKind, Keyframe, Limit, Object, ObjectKind, Quantity, Route, Sensor,
    Site, Tendon, Transmission, Waypoint,
};
pub use error::{ModelError, ModelErrorKind};
pub use ids::{
    ActuatorId, BodyId, EqualityId, GeomId, JointId, KeyframeId, SensorId, SiteId, TendonId,
};
pub use options::{
    Feature, FrictionCone, FrictionMixing, Integrator, Medium, Options, UnknownIntegrator,
};
pub use softness::{Impedance, Response, Softness};
pub use spec::{
    ActuatorSpec, BodySpec, EqualitySpec, GeomSpec, JointSpec, KeyframeSpec, PairSpec, SensorSpec,
    SiteSpec, SoftnessMixing, TendonSpec,
};

/// A compiled model. It never changes, and its clones share one copy.
///
/// Elements stand in MuJoCo's order: bodies depth first from the world, and joints, geoms and
/// sites by body. Two models are equal when their elements and options are.
#[derive(Clone, Debug)]
pub struct Model {
    compiled: Arc<Compiled>,
    warnings: Arc<[String]>,
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.compiled, &other.compiled) || self.compiled == other.compiled
    }
}

#[derive(Debug, Default, PartialEq)]
struct Compiled {
    name: String,
    options: Options,
    bodies: Vec<Body>,
    joints: Vec<Joint>,
    geoms: Vec<Geom>,
    sites: Vec<Site>,
    tendons: Vec<Tendon>,
    actuators: Vec<Actuator>,
    equalities: Vec<Equality>,
    sensors: Vec<Sensor>,
    keyframes: Vec<Keyframe>,
    contact_pairs: Vec<ContactPair>,
    reference_positions: Vec<f32>,
    spring_positions: Vec<f32>,
    names: lookup::Names,
}

impl Model {
    /// What was accepted but may not do what its author meant, one line each.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The model's name, which may be empty.
    pub fn name(&self) -> &str {
        &self.compiled.name
    }

    /// The time step and the surroundings.
    pub fn options(&self) -> &Options {
        &self.compiled.options
    }

    /// The bodies. The first is the world, and a parent stands before its children.
    pub fn bodies(&self) -> &[Body] {
        &self.compiled.bodies
    }

    /// The joints.
    pub fn joints(&self) -> &[Joint] {
        &self.compiled.joints
    }

    /// The geoms.
    pub fn geoms(&self) -> &[Geom] {
        &self.compiled.geoms
    }

    /// The sites.
    pub fn sites(&self) -> &[Site] {
        &self.compiled.sites
    }

    /// The tendons.
    pub fn tendons(&self) -> &[Tendon] {
        &self.compiled.tendons
    }

    /// The actuators, in the order of `ctrl`.
    pub fn actuators(&self) -> &[Actuator] {
        &self.compiled.actuators
    }

    /// The equalities, in the order of `eq_active`.
    pub fn equalities(&self) -> &[Equality] {
        &self.compiled.equalities
    }

    /// The sensors, in the order of `sensordata`.
    pub fn sensors(&self) -> &[Sensor] {
        &self.compiled.sensors
    }

    /// The keyframes.
    pub fn keyframes(&self) -> &[Keyframe] {
        &self.compiled.keyframes
    }

    /// The explicit pairs of geoms in their order, and then the others that pass every filter.
    pub fn contact_pairs(&self) -> &[ContactPair] {
        &self.compiled.contact_pairs
    }

    /// The joint positions at which the bodies stand as described: MuJoCo's `qpos0`.
    pub fn reference_positions(&self) -> &[f32] {
        &self.compiled.reference_positions
    }

    /// The joint positions at which the springs are slack: MuJoCo's `qpos_spring`.
    pub fn spring_positions(&self) -> &[f32] {
        &self.compiled.spring_positions
    }

    /// The length of `qpos`: MuJoCo's `nq`.
    pub fn coordinate_count(&self) -> usize {
        self.compiled.reference_positions.len()
    }

    /// The length of `qvel`: MuJoCo's `nv`.
    pub fn dof_count(&self) -> usize {
        self.compiled.dof_count()
    }

    /// The length of `act`: MuJoCo's `na`.
    pub fn activation_count(&self) -> usize {
        self.compiled.activation_count()
    }

    /// The mocap bodies, in the order of `mocap_pos`.
    pub fn mocap_bodies(&self) -> impl Iterator<Item = &Body> + Clone {
        self.compiled.mocap_bodies()
    }

    pub(crate) fn explicit_pairs(&self) -> &[ContactPair] {
        let pairs = self.contact_pairs();
        &pairs[..pairs.partition_point(|pair| pair.is_explicit)]
    }
}

impl Compiled {
    fn dof_count(&self) -> usize {
        self.joints.last().map_or(0, |joint| joint.first_dof + joint.kind.dof_count())
    }

    fn activation_count(&self) -> usize {
        let last = self.actuators.iter().rev().find_map(|actuator| actuator.activation);
        last.map_or(0, |activation| activation.index + 1)
    }

    fn mocap_bodies(&self) -> impl Iterator<Item = &Body> + Clone {
        self.bodies.iter().filter(|body| body.mocap.is_some())
    }
}
