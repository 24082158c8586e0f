//! Joints that come and go, and what that does to their bodies.

use phalanx::glam::Vec3;
use phalanx::{
    Backend, BodyKind, Collider, JointDrive, RigidBody, RigidJoint, Shape, World, WorldError,
    WorldSettings,
};

use super::{assert_near, bob, chain, restless, run};

#[test]
fn bad_joints_are_refused_and_change_nothing() {
    let mut world = restless(WorldSettings::game());
    let body = bob(&mut world, Vec3::X);
    let hinge = RigidJoint::revolute(Vec3::ZERO, Vec3::Z);
    let before = world.state_hash();
    for joint in [
        RigidJoint::revolute(Vec3::ZERO, Vec3::ZERO),
        RigidJoint::prismatic(Vec3::NAN),
        RigidJoint::ball(Vec3::NAN),
        RigidJoint::ball(Vec3::ZERO).limits(0.0, 1.0),
        RigidJoint::ball(Vec3::ZERO).cone(Vec3::Z, -1.0),
        RigidJoint::universal(Vec3::ZERO, Vec3::X, Vec3::X),
        hinge.limits(1.0, 0.0),
        hinge.limits(f32::NAN, 0.0),
        hinge.compliance(-1.0),
        hinge.drive(JointDrive::velocity(f32::NAN)),
        hinge.drive(JointDrive::motor().control_range(1.0, -1.0)),
    ] {
        assert!(world.add_joint(None, body, joint).is_err(), "{joint:?}");
    }
    assert!(world.add_joint(body, body, hinge).is_err());
    assert_eq!((world.joints().count(), world.state_hash()), (0, before));
}

#[test]
fn a_joint_goes_with_its_body_and_wakes_what_hung_from_it() {
    let mut world = World::new(WorldSettings::game()).unwrap();
    let (upper, lower) = (bob(&mut world, Vec3::NEG_Z), bob(&mut world, Vec3::NEG_Z * 2.0));
    world.add_joint(None, upper, RigidJoint::ball(Vec3::ZERO)).unwrap();
    let joint = world.add_joint(upper, lower, RigidJoint::ball(Vec3::NEG_Z)).unwrap();
    run(&mut world, 2.0);
    assert!(world.body(lower).unwrap().is_sleeping());
    world.remove_body(upper).unwrap();
    assert_eq!(world.remove_joint(joint), Err(WorldError::StaleHandle("joint")));
    run(&mut world, 1.0);
    assert!(world.body(lower).unwrap().pose().position.z < -6.0);
}

#[test]
fn jointed_bodies_collide_only_if_asked_or_once_parted() {
    for collides in [false, true] {
        let mut world = restless(WorldSettings::game());
        let floor = world.add_body(RigidBody::fixed().collider(Shape::Plane)).unwrap();
        let ball = RigidBody::dynamic().position(Vec3::Z).collider(Shape::sphere(0.5));
        let ball = world.add_body(ball).unwrap();
        let slider = RigidJoint::prismatic(Vec3::Z).limits(-0.8, 0.0).collides(collides);
        let joint = world.add_joint(floor, ball, slider).unwrap();
        run(&mut world, 1.0);
        let height = |world: &World| world.body(ball).unwrap().pose().position.z;
        assert_near(height(&world), if collides { 0.5 } else { 0.2 }, 5e-3);
        world.remove_joint(joint).unwrap();
        run(&mut world, 1.0);
        assert_near(height(&world), 0.5, 5e-3);
    }
}

#[test]
fn a_joint_follows_a_body_that_changes_its_mass_and_its_kind() {
    let mut world = World::new(WorldSettings::game()).unwrap();
    let carrier = world.add_body(RigidBody::fixed()).unwrap();
    let load = world.add_body(RigidBody::dynamic().collider(Shape::sphere(0.1))).unwrap();
    world.add_joint(carrier, load, RigidJoint::fixed()).unwrap();
    world.add_collider(load, Collider::new(Shape::sphere(0.1)).position(Vec3::X)).unwrap();
    world.body_mut(carrier).unwrap().set_kind(BodyKind::Kinematic).unwrap();
    run(&mut world, 2.0);
    world.body_mut(carrier).unwrap().set_velocity(Vec3::Y * 0.01, Vec3::ZERO).unwrap();
    run(&mut world, 3.0);
    assert_near(world.body(load).unwrap().pose().position.distance(Vec3::Y * 0.03), 0.0, 1e-4);
}

#[test]
fn hashes_are_equal_across_threads_and_back_ends_as_joints_come_and_go() {
    let hash = |backend, threads| {
        let mut settings = WorldSettings::game();
        settings.backend = Some(backend);
        let mut world = restless(settings);
        let links = chain(&mut world, Vec3::ZERO, 520);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for round in 0..12 {
            let body = bob(&mut world, Vec3::new(round as f32, 1.0, 0.0));
            let anchor = Vec3::X * round as f32;
            let kinds = [
                RigidJoint::revolute(anchor, Vec3::X).limits(-0.1, 0.1),
                RigidJoint::prismatic(Vec3::ONE).drive(JointDrive::position(10.0, 1.0)),
                RigidJoint::fixed().compliance(1e-3),
                RigidJoint::ball(anchor).cone(Vec3::Y, 0.1),
                RigidJoint::universal(anchor, Vec3::X, Vec3::Z),
            ];
            world.add_joint(links[round], body, kinds[round % 5]).unwrap();
            let doomed = world.joints().nth(500 - round).unwrap().handle();
            world.remove_joint(doomed).unwrap();
            pool.install(|| run(&mut world, 0.03));
        }
        world.state_hash()
    };
    let expected = hash(Backend::fastest(), 3);
    Backend::available().for_each(|backend| assert_eq!(hash(backend, 1), expected, "{backend:?}"));
}

#[test]
fn a_drive_that_is_slower_than_the_sleep_speed_keeps_going() {
    // The bob has 2 kg, so the motor takes it as far in four seconds as the other does.
    for (drive, control) in [(JointDrive::velocity(1e4), 0.01), (JointDrive::motor(), 0.01)] {
        let mut world = World::new(WorldSettings::game()).unwrap();
        let body = bob(&mut world, Vec3::ZERO);
        let joint =
            world.add_joint(None, body, RigidJoint::prismatic(Vec3::X).drive(drive)).unwrap();
        world.joint_mut(joint).unwrap().set_control(control).unwrap();
        run(&mut world, 4.0);
        assert_near(world.joint(joint).unwrap().position(), 0.04, 1e-3);
        world.joint_mut(joint).unwrap().set_control(0.0).unwrap();
        run(&mut world, 1.0);
        assert!(world.body(body).unwrap().is_sleeping());
    }
}
