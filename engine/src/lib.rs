//! A physics engine that steps thousands of MJCF robots on SIMD lanes.

#![forbid(unsafe_code)]

mod model;
mod pose;
mod shape;

pub use glam;

pub use model::{
    Actuator, ActuatorId, Body, BodyId, ContactPair, Geom, GeomId, Impedance, Inertial, Integrator,
    Joint, JointId, JointKind, Limit, Medium, Model, Options, Response, Site, SiteId, Softness,
    Tendon, TendonId, Transmission,
};
pub use pose::Pose;
pub use shape::Shape;
