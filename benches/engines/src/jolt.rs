//! Scenes in Jolt, with its default solver settings and its own thread pool.

use std::f32::consts::FRAC_PI_2;
use std::ptr::null_mut;

use oxijolt_sys::*;
use phalanx_scenes::glam::{Quat, Vec3};
use phalanx_scenes::{
    BallJoint, Body, Edge, FRICTION, GRAVITY, Pose, Scene, Simulation, SoftBody, Solid, TIMESTEP,
};

/// Layers, both for objects and in the broad phase.
const STILL: u8 = 0;
const MOVING: u8 = 1;
const LAYERS: u32 = 2;

/// Jolt's buffers are fixed, so they need room for the worst step. A step asserts that they had it.
const PAIRS_A_BODY: u32 = 16;
const SCRATCH_BYTES_A_BODY: u32 = 1 << 14;

/// Jolt's default rounding of a box's edges, in metres.
const CONVEX_RADIUS: f32 = 0.05;

/// Nothing is ever destroyed, so the pointers stay valid until the process ends.
pub struct Jolt {
    system: *mut JPH_PhysicsSystem,
    jobs: *mut JPH_JobSystem,
    scratch: *mut JPH_TempAllocator,
    bodies: Vec<(*mut JPH_Body, Quat)>,
    soft_bodies: Vec<*mut JPH_Body>,
}

impl Jolt {
    pub fn new(scene: &Scene, threads: usize, sleeping: bool) -> Self {
        let capacity = ((scene.bodies.len() + scene.soft_bodies.len()) as u32).max(256);
        // SAFETY: Jolt is initialised first, and copies each value that it is lent.
        unsafe {
            assert!(JPH_Init());
            // The thread that steps works too.
            let jobs = match threads as i32 - 1 {
                0 => JPH_JobSystemSingleThreaded_Create(0),
                others => JPH_JobSystemThreadPool_Create(&JobSystemThreadPoolConfig {
                    maxJobs: 0,
                    maxBarriers: 0,
                    numThreads: others,
                }),
            };
            let system = new_system(capacity, scene.has_collisions);
            let scratch = JPH_TempAllocator_Create(capacity * SCRATCH_BYTES_A_BODY);
            let mut built =
                Self { system, jobs, scratch, bodies: Vec::new(), soft_bodies: Vec::new() };
            scene.bodies.iter().for_each(|body| built.add_body(body, sleeping));
            scene.joints.iter().for_each(|joint| built.add_joint(joint));
            scene.soft_bodies.iter().for_each(|body| built.add_soft_body(body, sleeping));
            JPH_PhysicsSystem_SetGravity(system, &vector(GRAVITY));
            JPH_PhysicsSystem_OptimizeBroadPhase(system);
            built
        }
    }

    fn add_body(&mut self, body: &Body, sleeping: bool) {
        // Jolt's capsules lie along y, so their bodies are turned to match.
        let is_capsule = matches!(body.solid, Solid::Capsule { .. });
        let turn = Quat::from_rotation_x(if is_capsule { FRAC_PI_2 } else { 0.0 });
        let [x, y, z, w] = (body.pose.rotation * turn).to_array();
        let (motion, layer) = match body.density {
            Some(_) => (JPH_MotionType_Dynamic, MOVING),
            None => (JPH_MotionType_Static, STILL),
        };
        // SAFETY: The system is alive and has room, and each of the shapes is a convex one.
        unsafe {
            let shape: *mut JPH_ConvexShape = match body.solid {
                Solid::Sphere { radius } => JPH_SphereShape_Create(radius).cast(),
                Solid::Capsule { radius, half_length } => {
                    JPH_CapsuleShape_Create(half_length, radius).cast()
                }
                Solid::Cuboid { half_extents } => {
                    JPH_BoxShape_Create(&vector(half_extents), CONVEX_RADIUS).cast()
                }
            };
            JPH_ConvexShape_SetDensity(shape, body.density.unwrap_or(1.0));
            let (position, rotation) = (vector(body.pose.position), JPH_Quat { x, y, z, w });
            let settings = JPH_BodyCreationSettings_Create3(
                shape.cast(),
                &position,
                &rotation,
                motion,
                layer.into(),
            );
            JPH_BodyCreationSettings_SetFriction(settings, FRICTION);
            JPH_BodyCreationSettings_SetAllowSleeping(settings, sleeping);
            // The scenes have no damping, and Jolt's default has some.
            JPH_BodyCreationSettings_SetLinearDamping(settings, 0.0);
            JPH_BodyCreationSettings_SetAngularDamping(settings, 0.0);
            let interface = JPH_PhysicsSystem_GetBodyInterface(self.system);
            let created = JPH_BodyInterface_CreateBody(interface, settings);
            JPH_BodyCreationSettings_Destroy(settings);
            JPH_BodyInterface_AddBody(interface, JPH_Body_GetID(created), JPH_Activation_Activate);
            self.bodies.push((created, turn.inverse()));
        }
    }

    fn add_soft_body(&mut self, body: &SoftBody, sleeping: bool) {
        // SAFETY: The system is alive and has room, and the body keeps its shared settings alive.
        unsafe {
            let settings = JPH_SoftBodyCreationSettings_Create();
            JPH_SoftBodyCreationSettings_SetSettings(settings, particles_and_constraints(body));
            JPH_SoftBodyCreationSettings_SetObjectLayer(settings, MOVING.into());
            JPH_SoftBodyCreationSettings_SetVertexRadius(settings, body.thickness);
            JPH_SoftBodyCreationSettings_SetFriction(settings, FRICTION);
            JPH_SoftBodyCreationSettings_SetAllowSleeping(settings, sleeping);
            JPH_SoftBodyCreationSettings_SetLinearDamping(settings, 0.0);
            let interface = JPH_PhysicsSystem_GetBodyInterface(self.system);
            let created = JPH_BodyInterface_CreateSoftBody(interface, settings);
            JPH_SoftBodyCreationSettings_Destroy(settings);
            JPH_BodyInterface_AddBody(interface, JPH_Body_GetID(created), JPH_Activation_Activate);
            self.soft_bodies.push(created);
        }
    }

    fn add_joint(&mut self, joint: &BallJoint) {
        let [(first, undo_first), (second, undo_second)] = joint.bodies.map(|at| self.bodies[at]);
        // SAFETY: The settings are plain numbers, and both bodies are in this system.
        unsafe {
            let mut settings: JPH_PointConstraintSettings = std::mem::zeroed();
            JPH_PointConstraintSettings_Init(&mut settings);
            settings.space = JPH_ConstraintSpace_LocalToBodyCOM;
            settings.point1 = vector(undo_first * joint.anchors[0]);
            settings.point2 = vector(undo_second * joint.anchors[1]);
            let constraint = JPH_PointConstraint_Create(&settings, first, second);
            JPH_PhysicsSystem_AddConstraint(self.system, constraint.cast());
        }
    }
}

impl Simulation for Jolt {
    fn step(&mut self) {
        // SAFETY: All three are alive, and nothing else is using them.
        let error =
            unsafe { JPH_PhysicsSystem_Update2(self.system, TIMESTEP, 1, self.scratch, self.jobs) };
        assert_eq!(error, JPH_PhysicsUpdateError_None, "Jolt dropped contacts");
    }

    fn poses(&self) -> Vec<Pose> {
        let pose = |&(body, undo): &(*mut JPH_Body, Quat)| {
            let (mut p, mut q) = (vector(Vec3::ZERO), JPH_Quat { x: 0.0, y: 0.0, z: 0.0, w: 1.0 });
            // SAFETY: The body is alive, and the system is between steps.
            unsafe {
                JPH_Body_GetPosition(body, &mut p);
                JPH_Body_GetRotation(body, &mut q);
            }
            let rotation = Quat::from_xyzw(q.x, q.y, q.z, q.w) * undo;
            Pose { position: Vec3::new(p.x, p.y, p.z), rotation }
        };
        self.bodies.iter().map(pose).collect()
    }

    fn particles(&self) -> Vec<Vec3> {
        // SAFETY: The body is alive, the system is between steps, and the list is long enough.
        let of_body = |&body: &*mut JPH_Body| unsafe {
            let count = JPH_Body_GetSoftBodyVertexCount(body);
            let mut points = vec![vector(Vec3::ZERO); count as usize];
            JPH_Body_GetSoftBodyVertices(body, points.as_mut_ptr(), null_mut(), null_mut(), count);
            points
        };
        self.soft_bodies.iter().flat_map(of_body).map(|p| Vec3::new(p.x, p.y, p.z)).collect()
    }
}

/// It is given no faces, because only its particles collide.
///
/// # Safety
///
/// Jolt must have been initialised.
unsafe fn particles_and_constraints(body: &SoftBody) -> *mut JPH_SoftBodySharedSettings {
    // SAFETY: Every constraint is on particles that have been added.
    unsafe {
        let shared = JPH_SoftBodySharedSettings_Create();
        for position in body.particles().into_iter().map(vector) {
            let (velocity, inverse_mass) = (vector(Vec3::ZERO), body.particle_mass().recip());
            let vertex = JPH_SoftVertex { position, velocity, invMass: inverse_mass };
            JPH_SoftBodySharedSettings_AddVertex(shared, &vertex);
        }
        for Edge { ends: [start, end], compliance } in body.edges() {
            JPH_SoftBodySharedSettings_AddEdgeConstraint(shared, start, end, compliance);
        }
        for [a, b, c, d] in body.tetrahedra() {
            JPH_SoftBodySharedSettings_AddVolumeConstraint(shared, a, b, c, d, 0.0);
        }
        JPH_SoftBodySharedSettings_CalculateEdgeLengths(shared);
        JPH_SoftBodySharedSettings_CalculateVolumeConstraintVolumes(shared);
        JPH_SoftBodySharedSettings_Optimize(shared);
        shared
    }
}

/// # Safety
///
/// Jolt must have been initialised.
unsafe fn new_system(capacity: u32, has_collisions: bool) -> *mut JPH_PhysicsSystem {
    // SAFETY: Every layer is under `LAYERS`, and the system takes over the three tables.
    unsafe {
        let pairs = JPH_ObjectLayerPairFilterTable_Create(LAYERS);
        let trees = JPH_BroadPhaseLayerInterfaceTable_Create(LAYERS, LAYERS);
        for layer in [STILL, MOVING] {
            JPH_BroadPhaseLayerInterfaceTable_MapObjectToBroadPhaseLayer(
                trees,
                layer.into(),
                layer,
            );
            if has_collisions {
                JPH_ObjectLayerPairFilterTable_EnableCollision(pairs, layer.into(), MOVING.into());
            }
        }
        JPH_PhysicsSystem_Create(&JPH_PhysicsSystemSettings {
            maxBodies: capacity,
            maxBodyPairs: capacity * PAIRS_A_BODY,
            maxContactConstraints: capacity * PAIRS_A_BODY / 2,
            broadPhaseLayerInterface: trees,
            objectLayerPairFilter: pairs,
            objectVsBroadPhaseLayerFilter: JPH_ObjectVsBroadPhaseLayerFilterTable_Create(
                trees, LAYERS, pairs, LAYERS,
            ),
            ..std::mem::zeroed()
        })
    }
}

fn vector(value: Vec3) -> JPH_Vec3 {
    JPH_Vec3 { x: value.x, y: value.y, z: value.z }
}
