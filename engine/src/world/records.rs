//! The format of a world's snapshot, version 1. These types are kept as they are for good.
//!
//! They hold what is state, and nothing that can be derived. A list is in its own order wherever that
//! decides what happens next. A number that names a body, a collider, a joint or a pair is its slot.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::archive::PoseRecord;

/// A handle: its slot and its generation.
pub(crate) type KeyRecord = [u32; 2];
/// The least corner and the greatest.
pub(crate) type BoxRecord = [Vec3; 2];
/// Those that it is in, and those that it accepts.
pub(crate) type GroupsRecord = [u32; 2];

#[derive(Serialize, Deserialize)]
pub(crate) struct WorldRecord {
    pub settings: SettingsRecord,
    pub steps: u64,
    pub time: f64,
    pub time_owed: f64,
    /// The first is the ground.
    pub bodies: SlotsRecord<BodyRecord>,
    pub colliders: SlotsRecord<ColliderRecord>,
    pub joints: SlotsRecord<JointRecord>,
    pub sensors: SlotsRecord<SensorRecord>,
    pub instances: SlotsRecord<InstanceRecord>,
    pub pairs: SlotsRecord<PairRecord>,
    pub active_pairs: Vec<u32>,
    pub islands: Vec<IslandRecord>,
    pub soft_bodies: SlotsRecord<SoftRecord>,
    pub fluids: SlotsRecord<FluidRecord>,
    pub events: Vec<EventRecord>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SlotsRecord<T> {
    /// Of every slot.
    pub generations: Vec<u32>,
    /// The last is the next to be used.
    pub free: Vec<u32>,
    /// Of the other slots.
    pub values: Vec<T>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SettingsRecord {
    pub timestep: f32,
    pub contact_iterations: u32,
    pub substeps: u32,
    pub soft_timestep: f32,
    pub soft_refinement: u32,
    pub baumgarte: f32,
    pub gravity: Vec3,
    pub push_out_speed: f32,
    pub bounce_speed: f32,
    pub sleeping: bool,
    pub sleep_speed: f32,
    pub sleep_delay: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum KindRecord {
    Dynamic,
    Kinematic,
    Static,
}

/// Pairs of values are linear and then angular.
#[derive(Serialize, Deserialize)]
pub(crate) struct BodyRecord {
    pub kind: KindRecord,
    /// Of its centre of mass: now, and a step before.
    pub poses: [PoseRecord; 2],
    /// What its position is too coarse to hold.
    pub remainder: Vec3,
    pub velocity: [Vec3; 2],
    pub load: [Vec3; 2],
    pub damping: [f32; 2],
    pub gravity_scale: f32,
    /// A mass, a frame and moments.
    pub inertial: Option<(f32, PoseRecord, Vec3)>,
    pub can_sleep: bool,
    pub rest_time: f32,
    pub user_data: u64,
    pub colliders: Vec<u32>,
    pub joints: Vec<u32>,
    pub pairs: Vec<u32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum ShapeSource {
    /// Among the snapshot's shapes.
    Table(u32),
    Geom {
        instance: u32,
        geom: u32,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ColliderRecord {
    pub shape: ShapeSource,
    pub pose: PoseRecord,
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    pub groups: GroupsRecord,
    pub is_trigger: bool,
    pub reports_contacts: bool,
    pub user_data: u64,
    pub added_at: u64,
    pub loose_box: BoxRecord,
    /// Whether it is still to look for pairs.
    pub has_moved: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PairRecord {
    pub colliders: [u32; 2],
    /// How the bodies stood when the narrow phase last ran on them, unless it must run again.
    pub seen: Option<StanceRecord>,
    pub reaches: [f32; 2],
    pub speculation: f32,
    pub is_touching: bool,
    pub is_stirred: bool,
    pub contacts: Vec<ManifoldRecord>,
}

/// From one body's centre of mass to another's, and their rotations.
pub(crate) type StanceRecord = (Vec3, [Quat; 2]);

#[derive(Serialize, Deserialize)]
pub(crate) struct ManifoldRecord {
    pub color: u8,
    pub normal: Vec3,
    pub friction: f32,
    pub restitution: f32,
    pub stance: StanceRecord,
    pub points: Vec<PointRecord>,
    /// Friction's in the last substep, and over the last step.
    pub friction_impulses: [Vec3; 2],
    pub twist_impulse: f32,
    pub least_distance: f32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PointRecord {
    pub arm: Vec3,
    pub distance: f32,
    /// In the last substep, and over the last step.
    pub impulses: [f32; 2],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct IslandRecord {
    pub bodies: Vec<u32>,
    pub cuts: u32,
    pub is_awake: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum JointKindRecord {
    Free,
    Ball,
    Cone,
    Socket,
    Universal,
    Revolute,
    Prismatic,
    Fixed,
    /// A spawned body's joints, whose coordinates its instance has.
    Compound,
    Distance,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct JointRecord {
    pub kind: JointKindRecord,
    pub bodies: [u32; 2],
    pub frames: [PoseRecord; 2],
    pub compliance: f32,
    pub damping: f32,
    pub ranges: [[f32; 2]; 3],
    pub drive: Option<DriveRecord>,
    pub controls: [f32; 3],
    pub collides: bool,
    pub color: u8,
    pub impulses: [f32; 6],
    /// A hinge's, with its whole turns.
    pub angle: f32,
    /// A force and a torque.
    pub reaction: [Vec3; 2],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct DriveRecord {
    pub gear: f32,
    pub gain: f32,
    pub stiffness: f32,
    pub damping: f32,
    pub control_range: [f32; 2],
    pub force_range: [f32; 2],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SensorRecord {
    pub quantity: QuantityRecord,
    pub values: Vec<f32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum QuantityRecord {
    JointPosition(KeyRecord),
    JointVelocity(KeyRecord),
    Accelerometer(KeyRecord, PoseRecord),
    Gyro(KeyRecord, PoseRecord),
    FramePosition(KeyRecord, PoseRecord),
    FrameRotation(KeyRecord, PoseRecord),
    FrameLinearVelocity(KeyRecord, PoseRecord),
    FrameAngularVelocity(KeyRecord, PoseRecord),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct InstanceRecord {
    /// Among the snapshot's models.
    pub model: u32,
    pub links: Vec<LinkRecord>,
    /// For each equality, the damper across it.
    pub connects: Vec<Option<KeyRecord>>,
    /// `qpos`, `qvel`, `ctrl`, `act`, `mocap_pos`, `mocap_quat`, `eq_active` and `gravity`.
    pub fields: [Vec<f32>; 8],
    /// Of the last step in which it was awake.
    pub timestep: f32,
    /// By degree of freedom: the forces that its own solver has not foreseen, and the last step's `qacc`.
    pub unseen_forces: Vec<f32>,
    pub accelerations: Vec<f32>,
    /// That solver's guesses. A release that keeps another number of them starts without.
    pub warm_starts: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LinkRecord {
    pub body: KeyRecord,
    /// `None` if it needs none, or that has been removed.
    pub joint: Option<KeyRecord>,
    /// For each of that joint's degrees of freedom, its last force and damping.
    pub efforts: Vec<[f32; 2]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum FormRecord {
    Cloth { corner: Vec3, size: Vec2, resolution: [u32; 2] },
    Cube { center: Vec3, size: f32, resolution: u32 },
    Rope(Vec<Vec3>),
    Triangles(Vec<Vec3>, Vec<[u32; 3]>),
    Tetrahedra(Vec<Vec3>, Vec<[u32; 4]>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SoftRecord {
    pub form: FormRecord,
    pub mass: f32,
    /// The compliance and damping of structure, shear, bending and volume.
    pub elasticities: [[f32; 2]; 4],
    pub thickness: Option<f32>,
    pub friction: f32,
    pub groups: GroupsRecord,
    pub has_self_collision: bool,
    pub wind: Option<Vec3>,
    pub linear_damping: f32,
    pub added_at: u64,
    /// Positions are measured from here.
    pub origin: Vec3,
    pub vertices: Vec<VertexRecord>,
    /// A vertex, a body, and the point in that body's frame.
    pub attachments: Vec<(u32, KeyRecord, Vec3)>,
    /// Into how many parts its substeps are cut, and for how many more seconds.
    pub refinement: (u32, f32),
    /// Its last substep, and for how many more seconds it is easing into that.
    pub easing: [f32; 2],
    /// These go by constraint, in the order of their vertices. The first is empty unless it is easing.
    pub rest_lengths: Vec<f32>,
    /// Of distances and of volumes, as their last solve left them. Each is empty unless it is damped.
    pub strains: [Vec<f32>; 2],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct VertexRecord {
    /// Now, and a step before.
    pub positions: [Vec3; 2],
    pub velocity: Vec3,
    pub radius: f32,
    pub is_pinned: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FluidRecord {
    pub rest_density: f32,
    pub gas_constant: f32,
    pub exponent: u32,
    pub viscosity: f32,
    pub artificial_viscosity: f32,
    pub smoothing_radius: f32,
    pub particle_mass: f32,
    pub gravity: Option<Vec3>,
    pub tank: Option<BoxRecord>,
    pub wall_stiffness: f32,
    pub wall_damping: f32,
    pub friction: f32,
    pub groups: GroupsRecord,
    pub courant_number: f32,
    pub most_particles: u32,
    /// Positions are measured from here.
    pub origin: Vec3,
    pub particles: Vec<DropRecord>,
    pub emitters: Vec<EmitterRecord>,
    pub drains: Vec<BoxRecord>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct DropRecord {
    pub position: Vec3,
    pub velocity: Vec3,
    pub density: f32,
    /// By age.
    pub rank: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EmitterRecord {
    pub position: Vec3,
    pub velocity: Vec3,
    pub radius: f32,
    /// How far its jet has moved on since its last layer.
    pub travel: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum EventRecord {
    ContactBegan([KeyRecord; 2]),
    ContactEnded([KeyRecord; 2]),
    /// The trigger, and the other.
    TriggerEntered([KeyRecord; 2]),
    TriggerLeft([KeyRecord; 2]),
    Diverged(KeyRecord),
    SoftBodyDiverged(KeyRecord),
    FluidDiverged(KeyRecord),
}
