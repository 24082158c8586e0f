//! A file of each version of each format, which every later release must read.
//!
//! These tests pin what the files hold, and not the bits of later steps, which a release may change.

use std::fs;

use phalanx::animation::Ragdoll;
use phalanx::glam::{Vec3, vec3};
use phalanx::{Batch, BodyKind, Field, RigidBody, RigidJoint, Shape, World, WorldSettings};
use scenes::snapshots::{crane, read_world};

use crate::yard::{CRATE, PADDLE, Yard, find, hinge};

const STEPS: usize = 14;
const MASSES: [f32; 10] = [0.0, 1.5, 0.5, 0.3, 0.0, 0.0, 1.0, 0.75, 0.25, 0.0];
const CONTROLS: [f32; 4] = [0.5, -0.25, -1.0, 0.125];

fn path(name: &str) -> std::path::PathBuf {
    scenes::root().join(format!("tests/snapshots/kept/{name}.bin"))
}

pub fn kept(name: &str) -> Vec<u8> {
    fs::read(path(name)).unwrap()
}

pub fn busy_batch() -> Batch {
    let mut batch = Batch::new(&crane(), 2).unwrap();
    batch.set(Field::BodyMass, &MASSES).unwrap();
    batch.set(Field::Ctrl, &CONTROLS).unwrap();
    batch.step(25);
    batch
}

/// A ball on each kind of joint. Each starts 1 m along x from its anchor, and the joints stand 1 m apart along y.
fn hanging_balls() -> World {
    let mut world = World::new(WorldSettings::default()).unwrap();
    let kinds: [fn(Vec3) -> RigidJoint; 8] = [
        |_| RigidJoint::free(),
        |_| RigidJoint::fixed(),
        |_| RigidJoint::prismatic(Vec3::Z).limits(-0.5, 0.25),
        |at| RigidJoint::revolute(at, Vec3::Y).limits(-0.25, 0.5),
        |at| RigidJoint::ball(at).cone(Vec3::X, 0.25),
        |at| RigidJoint::universal(at, Vec3::Z, Vec3::Y),
        |at| RigidJoint::distance(at, at + Vec3::X).limits(0.0, 1.5),
        |at| RigidJoint::distance(at, at + Vec3::X).compliance(0.01).damping(20.0),
    ];
    for (place, kind) in kinds.into_iter().enumerate() {
        let anchor = Vec3::Y * place as f32;
        let ball = RigidBody::dynamic().collider(Shape::sphere(0.1)).position(anchor + Vec3::X);
        let ball = world.add_body(ball.damping(2.0, 2.0)).unwrap();
        world.add_joint(None, ball, kind(anchor)).unwrap();
    }
    (0..STEPS).for_each(|_| world.step());
    world
}

#[test]
#[ignore = "it is for when a format gets a new version"]
fn write_the_files_of_new_versions() {
    let yard = Yard::after(STEPS);
    for (name, bytes) in [
        ("world", yard.world.snapshot().to_bytes()),
        ("joints", hanging_balls().snapshot().to_bytes()),
        ("ragdoll", yard.ragdoll.to_bytes()),
        ("batch", busy_batch().snapshot(&[0, 1]).unwrap().to_bytes()),
    ] {
        let path = path(&format!("{name}-{}", bytes[8]));
        if !fs::read(&path).is_ok_and(|old| !old.is_empty()) {
            fs::write(path, bytes).unwrap();
        }
    }
}

#[test]
fn the_first_version_of_a_world_is_read() {
    let mut world = read_world(&kept("world-1")).unwrap();
    assert!((world.time() - STEPS as f64 / 60.0).abs() < 1e-6);
    assert_eq!((world.settings().substeps, world.settings().sleep_delay), (2, 0.1));
    assert_eq!((world.body_count(), world.joints().count()), (16, 6));

    let paddle = world.body(find(&world, PADDLE)).unwrap();
    assert_eq!((paddle.kind(), paddle.linear_velocity()), (BodyKind::Kinematic, Vec3::X));
    assert!(paddle.pose().position.abs_diff_eq(vec3(-2.5 + 14.0 / 60.0, 0.0, 0.16), 1e-5));
    let cube = world.body(find(&world, CRATE)).unwrap();
    let collider = world.collider(cube.colliders().next().unwrap()).unwrap();
    assert_eq!(*collider.shape(), Shape::cuboid(Vec3::splat(0.1)));
    assert!((cube.mass() - 8.0).abs() < 1e-4 && cube.contacts().count() > 0);
    assert!((0.01..0.5).contains(&world.joint(hinge(&world)).unwrap().position()));
    assert_eq!(world.instances().next().unwrap().controls(), [0.3, -0.3]);

    let counts = Vec::from_iter(world.soft_bodies().map(|body| body.particle_count()));
    assert_eq!(counts, [9, 4]);
    let pinned = world.soft_bodies().next().unwrap().positions()[0];
    assert!(pinned.abs_diff_eq(vec3(4.0, 0.0, 0.4), 1e-6));
    let water = world.fluids().next().unwrap();
    assert!(water.settings().gas_constant == 40.0 && water.particle_count() >= 4);

    (0..5).for_each(|_| world.step());
    assert!(!format!("{:?}", Vec::from_iter(world.drain_events())).contains("Diverged"));
}

#[test]
fn the_first_version_of_each_joint_holds_its_ball_as_it_did() {
    let mut world = read_world(&kept("joints-1")).unwrap();
    let limits = Vec::from_iter(world.joints().filter_map(|joint| joint.limits()));
    assert_eq!(limits, [[-0.5, 0.25], [-0.25, 0.5], [0.0, 1.5], [1.0, 1.0]]);
    while world.time() < 10.0 {
        world.step();
    }
    let balls = Vec::from_iter(world.joints().map(|joint| world.body(joint.bodies().1).unwrap()));
    assert!(balls[0].pose().position.z < -10.0);
    let sag = balls[7].mass() * 9.81 * 0.01;
    let drops = [0.0, 0.5, 0.5_f32.sin(), 0.25_f32.sin(), 1.0, 1.5, 1.0 + sag];
    for (ball, drop) in balls[1..].iter().zip(drops) {
        let height = ball.pose().position.z;
        assert!((height + drop).abs() < 0.01, "{height} is not {drop} down");
    }
}

#[test]
fn the_first_version_of_a_ragdoll_is_read() {
    let mut ragdoll = Ragdoll::from_bytes(&kept("ragdoll-1")).unwrap();
    let world = read_world(&kept("world-1")).unwrap();
    assert_eq!(ragdoll.skeleton().bone_named("knee"), Ok(1));
    assert_eq!(ragdoll.placement().translation(), vec3(-2.0, -2.0, 0.1));
    let mut pose = ragdoll.skeleton().rest_pose();
    ragdoll.read(&world, 1.0, &mut pose).unwrap();
    assert!(pose[1].translation.abs_diff_eq(Vec3::X * 0.3, 0.01));
}

#[test]
fn the_first_version_of_a_batch_is_read() {
    let mut batch = Batch::new(&crane(), 2).unwrap();
    batch.restore(&batch.read_snapshot(&kept("batch-1")).unwrap(), &[0, 1]).unwrap();
    assert_eq!(batch.get(Field::BodyMass), MASSES);
    assert_eq!(batch.get(Field::Ctrl), CONTROLS);
    let mut fresh = busy_batch();
    for steps in [0, 5] {
        batch.step(steps);
        fresh.step(steps);
        let mut both = batch.get(Field::Qpos).into_iter().zip(fresh.get(Field::Qpos));
        assert!(both.all(|(stored, own)| (stored - own).abs() < 1e-2));
    }
}
