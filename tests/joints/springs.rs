//! Joints that give: compliant ones with their dampers, and the free joint, which holds nothing.

use phalanx::glam::Vec3;
use phalanx::{RigidBody, RigidJoint, Shape, World, WorldSettings};

use super::{GRAVITY, assert_near, bob, restless, run};

fn weightless() -> World {
    let mut settings = WorldSettings::game();
    settings.gravity = Vec3::ZERO;
    restless(settings)
}

#[test]
fn a_damped_joint_rings_down_along_and_about_its_axes() {
    // Each has k/m = 25 /s² and c/m = 2 /s, so it decays at 1 /s and rings at √24 rad/s.
    for (inertia, linear, angular) in [(2.0, Vec3::X, Vec3::ZERO), (0.002, Vec3::ZERO, Vec3::X)] {
        let mut world = weightless();
        let body = bob(&mut world, Vec3::ZERO);
        let joint = RigidJoint::fixed().compliance(1.0 / (25.0 * inertia)).damping(2.0 * inertia);
        world.add_joint(None, body, joint).unwrap();
        world.body_mut(body).unwrap().set_velocity(linear, angular).unwrap();
        for tenth in 1..=15 {
            run(&mut world, 0.1);
            let (pose, time) = (world.body(body).unwrap().pose(), 0.1 * tenth as f32);
            let (moved, rate) = (pose.position.x + pose.rotation.to_scaled_axis().x, 24_f32.sqrt());
            assert_near(moved, (-time).exp() * (rate * time).sin() / rate, 4e-3);
        }
    }
}

#[test]
fn a_strong_damper_on_a_weak_spring_lets_a_load_sink_at_its_weight_over_the_damping() {
    let mut world = restless(WorldSettings::game());
    let body = bob(&mut world, Vec3::ZERO);
    let dashpot = RigidJoint::ball(Vec3::ZERO).compliance(10.0).damping(1e3);
    world.add_joint(None, body, dashpot).unwrap();
    run(&mut world, 0.5);
    assert_near(world.body(body).unwrap().linear_velocity().z, -2.0 * GRAVITY / 1e3, 1e-4);
}

#[test]
fn a_damper_does_not_slow_what_its_joint_leaves_free() {
    let mut world = weightless();
    let body = bob(&mut world, Vec3::ZERO);
    let hinge = RigidJoint::revolute(Vec3::ZERO, Vec3::Z).compliance(1e-3).damping(100.0);
    let hinge = world.add_joint(None, body, hinge).unwrap();
    world.body_mut(body).unwrap().set_velocity(Vec3::ZERO, Vec3::Z).unwrap();
    run(&mut world, 0.5);
    assert_near(world.joint(hinge).unwrap().velocity(), 1.0, 1e-4);
}

#[test]
fn a_free_joint_leaves_all_six_freedoms_and_bears_nothing() {
    let mut world = restless(WorldSettings::game());
    let bodies @ [joined, _] = [(); 2].map(|()| bob(&mut world, Vec3::ZERO));
    let joint = world.add_joint(None, joined, RigidJoint::free()).unwrap();
    for body in bodies {
        world.body_mut(body).unwrap().set_velocity(Vec3::ONE, Vec3::new(1.0, 2.0, 3.0)).unwrap();
    }
    run(&mut world, 0.5);
    let [joined, loose] = bodies.map(|body| world.body(body).unwrap().pose());
    let joint = world.joint(joint).unwrap();
    assert_eq!(joined, loose);
    assert_eq!((joint.gap(), joint.reaction_force(), joint.limits()), (0.0, Vec3::ZERO, None));
}

#[test]
fn bodies_on_a_free_joint_pass_through_each_other_unless_it_collides() {
    for collides in [false, true] {
        let mut world = weightless();
        let ball = RigidBody::dynamic().collider(Shape::sphere(0.1));
        let still = world.add_body(ball.clone()).unwrap();
        let thrown =
            world.add_body(ball.position(Vec3::X * -0.3).linear_velocity(Vec3::X)).unwrap();
        world.add_joint(still, thrown, RigidJoint::free().collides(collides)).unwrap();
        run(&mut world, 0.5);
        let speed = world.body(still).unwrap().linear_velocity().x;
        assert_near(speed, if collides { 0.5 } else { 0.0 }, 1e-3);
    }
}

#[test]
fn bodies_on_a_free_joint_sleep_and_wake_together() {
    let mut settings = WorldSettings::game();
    (settings.gravity, settings.sleep_delay) = (Vec3::ZERO, 0.1);
    let mut world = World::new(settings).unwrap();
    let bodies = [0.0, 5.0, 10.0].map(|x| bob(&mut world, Vec3::X * x));
    world.add_joint(bodies[0], bodies[1], RigidJoint::free()).unwrap();
    let sleepers = |world: &World| bodies.map(|body| world.body(body).unwrap().is_sleeping());
    run(&mut world, 0.3);
    assert_eq!(sleepers(&world), [true; 3]);
    world.body_mut(bodies[0]).unwrap().apply_impulse(Vec3::Y).unwrap();
    run(&mut world, 0.3);
    assert_eq!(sleepers(&world), [false, false, true]);
}
