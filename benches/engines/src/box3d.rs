//! Scenes in Box3D, with its default solver settings and its own scheduler.

use boxddd_sys::ffi::*;
use phalanx_scenes::glam::{Quat, Vec3};
use phalanx_scenes::{Body, FRICTION, GRAVITY, Pose, Scene, Simulation, Solid, TIMESTEP};

/// Box3D takes this with each step and has no default. Four is the usual choice, and Rapier's.
const SUBSTEPS: i32 = 4;

/// The world is never destroyed, so its ids stay valid until the process ends.
pub struct Box3d {
    world: b3WorldId,
    bodies: Vec<b3BodyId>,
}

impl Box3d {
    pub fn new(scene: &Scene, threads: usize, sleeping: bool) -> Self {
        // SAFETY: The definition starts from Box3D's default, and is only read during the call.
        let world = unsafe {
            b3CreateWorld(&b3WorldDef {
                gravity: vector(GRAVITY),
                enableSleep: sleeping,
                workerCount: threads as u32,
                ..b3DefaultWorldDef()
            })
        };
        let mut built = Self { world, bodies: Vec::new() };
        for body in &scene.bodies {
            built.add_body(body, scene.has_collisions);
        }
        for joint in &scene.joints {
            // SAFETY: As above, and both bodies are in this world.
            unsafe {
                let mut ball = b3DefaultSphericalJointDef();
                [ball.base.bodyIdA, ball.base.bodyIdB] = joint.bodies.map(|at| built.bodies[at]);
                [ball.base.localFrameA.p, ball.base.localFrameB.p] = joint.anchors.map(vector);
                b3CreateSphericalJoint(world, &ball);
            }
        }
        built
    }

    fn add_body(&mut self, body: &Body, has_collisions: bool) {
        let Pose { position, rotation } = body.pose;
        let kind = body.density.map_or(b3BodyType_b3_staticBody, |_| b3BodyType_b3_dynamicBody);
        // SAFETY: The definitions start from Box3D's defaults, and it copies them and the geometry.
        unsafe {
            let definition = b3BodyDef {
                type_: kind,
                position: vector(position),
                rotation: b3Quat { v: vector(rotation.xyz()), s: rotation.w },
                ..b3DefaultBodyDef()
            };
            let id = b3CreateBody(self.world, &definition);
            let mut shape = b3DefaultShapeDef();
            shape.density = body.density.unwrap_or(0.0);
            shape.baseMaterial.friction = FRICTION;
            if !has_collisions {
                shape.filter.maskBits = 0;
            }
            match body.solid {
                Solid::Sphere { radius } => b3CreateSphereShape(
                    id,
                    &shape,
                    &b3Sphere { center: vector(Vec3::ZERO), radius },
                ),
                Solid::Capsule { radius, half_length } => {
                    let [center1, center2] =
                        [-half_length, half_length].map(|z| vector(Vec3::Z * z));
                    b3CreateCapsuleShape(id, &shape, &b3Capsule { center1, center2, radius })
                }
                Solid::Cuboid { half_extents: half } => {
                    // The header comes first, and has offsets into the rest of the box.
                    let hull = b3MakeBoxHull(half.x, half.y, half.z);
                    b3CreateHullShape(id, &shape, (&raw const hull).cast())
                }
            };
            self.bodies.push(id);
        }
    }
}

impl Simulation for Box3d {
    fn step(&mut self) {
        // SAFETY: The world is alive, and nothing else is using it.
        unsafe { b3World_Step(self.world, TIMESTEP, SUBSTEPS) }
    }

    fn poses(&self) -> Vec<Pose> {
        let pose = |&id: &b3BodyId| {
            // SAFETY: The body is alive, and the world is between steps.
            let b3Transform { p, q } = unsafe { b3Body_GetTransform(id) };
            let rotation = Quat::from_xyzw(q.v.x, q.v.y, q.v.z, q.s);
            Pose { position: Vec3::new(p.x, p.y, p.z), rotation }
        };
        self.bodies.iter().map(pose).collect()
    }
}

fn vector(value: Vec3) -> b3Vec3 {
    b3Vec3 { x: value.x, y: value.y, z: value.z }
}
