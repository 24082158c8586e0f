//! A physics engine that steps thousands of MJCF robots on SIMD lanes.
//!
//! Load a [`Model`] from MJCF, or make one with a [`ModelBuilder`]. Put any number of worlds of it
//! in a [`Batch`], then set, step and read them through arrays that are named by [`Field`].
//!
//! For one large scene whose bodies come and go, add each [`RigidBody`] to a [`World`]. It also
//! takes a [`SoftBody`], such as cloth, and a fluid with its [`FluidSettings`].
//!
//! Skinned characters, their clips and their ragdolls are in [`animation`]. Their parts, and a model's
//! geoms, each have a [`Material`].
//!
//! Units are SI and radians, z is up, and values are `f32`. The API's vectors and quaternions are
//! [`glam`]'s; arrays are laid out as MuJoCo's are.

#![forbid(unsafe_code)]

pub mod animation;
mod archive;
mod backend;
mod batch;
mod columns;
mod dynamics;
mod files;
mod material;
mod mjcf;
mod model;
mod narrow;
mod pose;
mod shape;
mod world;

pub use glam;

pub use archive::SnapshotError;
pub use backend::BackendError;
#[cfg(feature = "bench")]
pub mod bench {
    //! Runs the parts of a step one at a time, for this project's benchmarks and tests.
    //!
    //! This is no part of the stable API: it follows the pipeline, and may change in any release.

    pub use crate::batch::bench::*;
    pub use crate::narrow::{Manifold, ManifoldPoint, NarrowPhase, ShapePair};
    pub use crate::world::passes::Pass;
}
pub use batch::{Batch, BatchContact, BatchError, BatchSettings, Rollout, Snapshot};
pub use dynamics::{Field, Scanner, Solver, UnknownField};
pub use material::{
    Alpha, GpuMaterial, Material, Projection, Sampling, Texture, TextureError, Wrap,
};
pub use mjcf::ModelFiles;
pub use model::{
    Activation, ActivationDynamics, Actuator, ActuatorId, ActuatorSpec, Body, BodyId, BodySpec,
    ContactPair, Coupling, Equality, EqualityId, EqualitySpec, Feature, FrictionCone, FrictionLoss,
    FrictionMixing, Geom, GeomId, GeomSpec, Impedance, Inertial, Integrator, Joint, JointId,
    JointKind, JointSpec, Keyframe, KeyframeId, KeyframeSpec, Limit, Medium, Model, ModelBuilder,
    ModelError, ModelErrorKind, Object, ObjectKind, Options, PairSpec, Quantity, Response, Route,
    Sensor, SensorId, SensorSpec, Site, SiteId, SiteSpec, Softness, SoftnessMixing, Tendon,
    TendonId, TendonSpec, Transmission, UnknownIntegrator, Waypoint,
};
pub use phalanx_simd::Backend;
pub use pose::Pose;
pub use shape::{
    Aabb, ConvexHull, HeightInterpolation, Heightfield, Shape, ShapeError, TriangleMesh,
};
pub use world::{
    BodyHandle, BodyKind, BodyMut, BodyRef, Collider, ColliderHandle, ColliderRef, CollisionGroups,
    Contact, ContactMaterial, ContactPoint, Elasticity, Emitter, Event, FluidHandle, FluidMut,
    FluidParticle, FluidRef, FluidSettings, Hit, InstanceHandle, InstanceMut, InstanceRef,
    JointDrive, JointHandle, JointMut, JointRef, QueryFilter, Ray, RigidBody, RigidJoint,
    RigidSensor, SensorHandle, SoftBody, SoftBodyHandle, SoftBodyMut, SoftBodyRef, SoftConstraint,
    World, WorldError, WorldSettings, WorldSnapshot,
};

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
