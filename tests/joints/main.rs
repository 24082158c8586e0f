//! Joints, drives, sensors and spawned models in a `World`, held against mechanics.

mod distance;
mod lifetime;
mod mechanics;
mod mechanisms;
mod sockets;
mod spawn;
mod springs;

use phalanx::glam::Vec3;
use phalanx::{BodyHandle, Inertial, Pose, RigidBody, RigidJoint, Shape, World, WorldSettings};

const GRAVITY: f32 = 9.81;

/// A world that never sleeps.
fn restless(mut settings: WorldSettings) -> World {
    settings.sleeping = false;
    World::new(settings).unwrap()
}

/// A body of 2 kg, with a moment of inertia of 0.002 kg·m² and no shape.
fn bob(world: &mut World, position: Vec3) -> BodyHandle {
    let inertial = Inertial { mass: 2.0, frame: Pose::IDENTITY, moments: Vec3::splat(0.002) };
    world.add_body(RigidBody::dynamic().position(position).inertial(inertial)).unwrap()
}

/// A level chain of metre-long capsules on ball joints, which hangs from `start`.
fn chain(world: &mut World, start: Vec3, links: usize) -> Vec<BodyHandle> {
    let mut bodies = Vec::new();
    for link in 0..links {
        let anchor = start + Vec3::X * link as f32;
        let body = RigidBody::dynamic()
            .position(anchor + Vec3::X * 0.5)
            .rotation(phalanx::glam::Quat::from_rotation_arc(Vec3::Z, Vec3::X))
            .collider(Shape::capsule(0.1, 0.4));
        let body = world.add_body(body).unwrap();
        world.add_joint(bodies.last().copied(), body, RigidJoint::ball(anchor)).unwrap();
        bodies.push(body);
    }
    bodies
}

fn run(world: &mut World, seconds: f32) {
    (0..(seconds / world.settings().timestep).round() as u32).for_each(|_| world.step());
}

fn largest_gap(world: &World) -> f32 {
    world.joints().map(|joint| joint.gap()).max_by(f32::total_cmp).unwrap_or(0.0)
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}
