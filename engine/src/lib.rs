//! A physics engine that steps thousands of MJCF robots on SIMD lanes.

#![forbid(unsafe_code)]

mod batch;
mod dynamics;
mod mjcf;
mod model;
mod pose;
mod shape;

pub use glam;

pub use batch::{Batch, BatchError, BatchSettings, Rollout};
pub use dynamics::{Field, Solver, UnknownField};
pub use model::{
    Actuator, ActuatorId, ActuatorSpec, Body, BodyId, BodySpec, ContactPair, FrictionMixing, Geom,
    GeomId, GeomSpec, Impedance, Inertial, Integrator, Joint, JointId, JointKind, JointSpec, Limit,
    Medium, Model, ModelBuilder, ModelError, ModelErrorKind, Options, Response, Site, SiteId,
    SiteSpec, Softness, SoftnessMixing, Tendon, TendonId, TendonSpec, Transmission,
};
pub use phalanx_simd::Backend;
pub use pose::Pose;
pub use shape::Shape;
