//! The immutable description of a mechanism and its surroundings.

mod elements;
mod ids;
mod options;
mod softness;

use std::sync::Arc;

pub use elements::{
    Actuator, Body, ContactPair, Geom, Inertial, Joint, JointKind, Limit, Site, Tendon,
    Transmission,
};
pub use ids::{ActuatorId, BodyId, GeomId, JointId, SiteId, TendonId};
pub use options::{Integrator, Medium, Options};
pub use softness::{Impedance, Response, Softness};

/// A compiled model. It never changes, and its clones share one copy.
///
/// Elements stand in MuJoCo's order: bodies depth first from the world, and joints, geoms and
/// sites by body.
#[derive(Clone, Debug, PartialEq)]
pub struct Model(Arc<Compiled>);

#[derive(Debug, PartialEq)]
struct Compiled {
    name: String,
    options: Options,
    bodies: Vec<Body>,
    joints: Vec<Joint>,
    geoms: Vec<Geom>,
    sites: Vec<Site>,
    tendons: Vec<Tendon>,
    actuators: Vec<Actuator>,
    contact_pairs: Vec<ContactPair>,
    reference_positions: Vec<f32>,
    spring_positions: Vec<f32>,
}

impl Model {
    /// The model's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The time step and the surroundings.
    pub fn options(&self) -> &Options {
        &self.0.options
    }

    /// The bodies. The first is the world, and a parent stands before its children.
    pub fn bodies(&self) -> &[Body] {
        &self.0.bodies
    }

    /// The joints.
    pub fn joints(&self) -> &[Joint] {
        &self.0.joints
    }

    /// The geoms.
    pub fn geoms(&self) -> &[Geom] {
        &self.0.geoms
    }

    /// The sites.
    pub fn sites(&self) -> &[Site] {
        &self.0.sites
    }

    /// The tendons.
    pub fn tendons(&self) -> &[Tendon] {
        &self.0.tendons
    }

    /// The actuators, in the order of `ctrl`.
    pub fn actuators(&self) -> &[Actuator] {
        &self.0.actuators
    }

    /// The pairs of geoms that pass every contact filter.
    pub fn contact_pairs(&self) -> &[ContactPair] {
        &self.0.contact_pairs
    }

    /// The joint positions at which the bodies stand as described: MuJoCo's `qpos0`.
    pub fn reference_positions(&self) -> &[f32] {
        &self.0.reference_positions
    }

    /// The joint positions at which the springs are slack: MuJoCo's `qpos_spring`.
    pub fn spring_positions(&self) -> &[f32] {
        &self.0.spring_positions
    }

    /// The length of `qpos`: MuJoCo's `nq`.
    pub fn coordinate_count(&self) -> usize {
        self.0.reference_positions.len()
    }

    /// The length of `qvel`: MuJoCo's `nv`.
    pub fn dof_count(&self) -> usize {
        self.0.joints.last().map_or(0, |joint| joint.first_dof + joint.kind.dof_count())
    }
}
