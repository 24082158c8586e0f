//! Scenes in Rapier, with its default solver settings. It runs on the current rayon pool.

use phalanx_scenes::glam::{Quat, Vec3};
use phalanx_scenes::{Body, FRICTION, GRAVITY, Pose, Scene, Simulation, Solid, TIMESTEP};
use rapier3d::math::{Rotation, Vector};
use rapier3d::prelude::{
    ColliderBuilder, InteractionGroups, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
    SphericalJointBuilder,
};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl Rapier {
    pub fn new(scene: &Scene, sleeping: bool) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = vector(GRAVITY);
        world.integration_parameters.dt = TIMESTEP;
        let groups =
            if scene.has_collisions { InteractionGroups::all() } else { InteractionGroups::none() };
        let add = |body| {
            let collider = collider(body).collision_groups(groups);
            world.insert(rigid_body(body).can_sleep(sleeping), collider).0
        };
        let bodies: Vec<_> = scene.bodies.iter().map(add).collect();
        for joint in &scene.joints {
            let [first, second] = joint.bodies.map(|index| bodies[index]);
            let ball = SphericalJointBuilder::new()
                .local_anchor1(vector(joint.anchors[0]))
                .local_anchor2(vector(joint.anchors[1]))
                .contacts_enabled(false);
            world.insert_impulse_joint(first, second, ball);
        }
        Self { world, bodies }
    }
}

impl Simulation for Rapier {
    fn step(&mut self) {
        self.world.step();
    }

    fn poses(&self) -> Vec<Pose> {
        let poses = self.bodies.iter().map(|&handle| self.world.bodies[handle].position());
        let converted = poses.map(|pose| Pose {
            position: Vec3::from_array(pose.translation.to_array()),
            rotation: Quat::from_array(pose.rotation.to_array()),
        });
        converted.collect()
    }
}

fn rigid_body(body: &Body) -> RigidBodyBuilder {
    let builder = if body.density.is_some() {
        RigidBodyBuilder::dynamic()
    } else {
        RigidBodyBuilder::fixed()
    };
    let rotation = Rotation::from_array(body.pose.rotation.to_array());
    builder.pose(rapier3d::math::Pose::from_parts(vector(body.pose.position), rotation))
}

fn collider(body: &Body) -> ColliderBuilder {
    let builder = match body.solid {
        Solid::Sphere { radius } => ColliderBuilder::ball(radius),
        Solid::Capsule { radius, half_length } => ColliderBuilder::capsule_z(half_length, radius),
        Solid::Cuboid { half_extents: half } => ColliderBuilder::cuboid(half.x, half.y, half.z),
    };
    builder.friction(FRICTION).density(body.density.unwrap_or(0.0))
}

/// Rapier may be on another version of glam.
fn vector(value: Vec3) -> Vector {
    Vector::from_array(value.to_array())
}
