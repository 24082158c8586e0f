//! Sleeping and waking.

use phalanx::glam::{Quat, Vec3};
use phalanx::{
    BodyHandle, Collider, ContactMaterial, Pose, RigidBody, Shape, World, WorldSettings,
};

use crate::support::*;

/// Two stacks of two, far apart and asleep.
fn sleeping_stacks() -> (World, [BodyHandle; 4]) {
    let mut world =
        floored(world_with(|settings| settings.sleeping = true), ContactMaterial::default());
    let places = [[0.0, 0.0, 0.5], [0.0, 0.0, 1.5], [9.0, 0.0, 0.5], [9.0, 0.0, 1.5]];
    let bodies = places.map(|place| add(&mut world, place, cube()));
    run_for(&mut world, 1.0);
    assert_eq!(asleep(&world, bodies), [true; 4]);
    (world, bodies)
}

fn asleep<const N: usize>(world: &World, bodies: [BodyHandle; N]) -> [bool; N] {
    bodies.map(|body| world.body(body).unwrap().is_sleeping())
}

#[test]
fn a_sleeping_world_does_not_change() {
    let (mut world, _) = sleeping_stacks();
    let before = world.state_hash();
    run_for(&mut world, 1.0);
    assert_eq!(world.state_hash(), before);
}

#[test]
fn a_push_wakes_its_own_island_only() {
    let (mut world, bodies) = sleeping_stacks();
    world.body_mut(bodies[1]).unwrap().apply_impulse(Vec3::X * 100.0).unwrap();
    assert_eq!(asleep(&world, bodies), [false, false, true, true]);
    assert_close(velocity(&world, bodies[1]), Vec3::X * 0.1, 1e-6);
}

#[test]
fn a_body_falls_when_its_support_is_removed() {
    let (mut world, bodies) = sleeping_stacks();
    world.remove_body(bodies[0]).unwrap();
    run_for(&mut world, 1.0);
    assert_near(position(&world, bodies[1]).z, 0.5, 2e-3);
}

#[test]
fn a_sleeper_is_woken_by_what_runs_into_it() {
    for pusher in [RigidBody::dynamic().gravity_scale(0.0), RigidBody::kinematic()] {
        let (mut world, bodies) = sleeping_stacks();
        let pusher = pusher.position(Vec3::new(-3.0, 0.0, 1.6)).collider(cube());
        world.add_body(pusher.linear_velocity(Vec3::X * 4.0)).unwrap();
        run_for(&mut world, 1.0);
        assert!(position(&world, bodies[1]).x > 0.3);
        assert_eq!(asleep(&world, [bodies[2], bodies[3]]), [true; 2]);
    }
}

#[test]
fn a_body_sleeps_once_the_one_that_touched_it_has_rolled_away() {
    let (mut world, bodies) = sleeping_stacks();
    let rolling = body_at([0.0, 1.0, 0.5], Shape::sphere(0.5)).linear_velocity(Vec3::Y * 0.5);
    let ball = world.add_body(rolling).unwrap();
    world.step();
    assert_eq!(asleep(&world, [bodies[0], ball]), [false; 2]);
    run_for(&mut world, 3.0);
    assert_eq!(asleep(&world, [bodies[0], ball]), [true, false]);
}

#[test]
fn a_body_that_may_not_sleep_keeps_its_island_awake() {
    let (mut world, bodies) = sleeping_stacks();
    world.add_body(body_at([0.0, 0.0, 2.5], cube()).can_sleep(false)).unwrap();
    run_for(&mut world, 2.0);
    assert_eq!(asleep(&world, bodies), [false, false, true, true]);
}

#[test]
fn a_change_of_gravity_wakes_everything() {
    let (mut world, bodies) = sleeping_stacks();
    let mut settings = *world.settings();
    settings.gravity = Vec3::Z;
    world.set_settings(settings).unwrap();
    assert_eq!(asleep(&world, bodies), [false; 4]);
}

/// In a step this short, a body that starts to fall is still slower than `sleep_speed`.
#[test]
fn a_body_that_loses_its_support_as_it_dozes_off_does_not_sleep_in_the_air() {
    let losses: [fn(&mut World, BodyHandle); 3] = [
        |world, shelf| world.remove_body(shelf).unwrap(),
        |world, shelf| {
            let below = Pose::new(Vec3::NEG_Z * 50.0, Quat::IDENTITY);
            world.body_mut(shelf).unwrap().set_pose(below).unwrap();
        },
        |world, shelf| launch(world, shelf, Vec3::NEG_Z * 50.0),
    ];
    for (way, lose) in losses.into_iter().enumerate() {
        for steps in 490..510 {
            let mut world = World::new(WorldSettings::accurate()).unwrap();
            let shelf = world.add_body(RigidBody::kinematic().collider(cube())).unwrap();
            let body = add(&mut world, Vec3::Z, cube());
            (0..steps).for_each(|_| world.step());
            lose(&mut world, shelf);
            run_for(&mut world, 0.05);
            let speed = -velocity(&world, body).z;
            assert!((speed - 0.05 * GRAVITY).abs() < 0.02, "{speed} m/s: way {way}, step {steps}");
        }
    }
}

#[test]
fn neither_a_force_of_zero_nor_a_trigger_wakes_a_body() {
    let (mut world, bodies) = sleeping_stacks();
    world.body_mut(bodies[0]).unwrap().apply_force(Vec3::ZERO).unwrap();
    let zone = add_fixed(&mut world, Vec3::ZERO, Collider::new(cube()).trigger());
    world.step();
    world.body_mut(zone).unwrap().set_pose(Pose::new(Vec3::Z, Quat::IDENTITY)).unwrap();
    world.step();
    assert_eq!(asleep(&world, bodies), [true; 4]);
    assert_eq!(world.drain_events().count(), 2);
}
