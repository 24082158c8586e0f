//! Coulomb friction against closed forms.

use phalanx::glam::{Quat, Vec3};
use phalanx::{Collider, ContactMaterial, RigidBody, Shape};

use crate::support::*;

fn slab(friction: f32) -> Collider {
    Collider::new(Shape::cuboid(Vec3::new(0.6, 0.3, 0.1)))
        .material(ContactMaterial::new(friction, 0.0))
}

fn stopping_place(density: f32, start: Vec3) -> Vec3 {
    let mut world = on_floor();
    let body = add(&mut world, [0.0, 0.0, 0.1], slab(0.5).density(density));
    run_for(&mut world, 0.5);
    launch(&mut world, body, start);
    run_for(&mut world, 2.0);
    position(&world, body).with_z(0.0)
}

#[test]
fn a_box_slides_straight_until_friction_has_taken_its_energy() {
    for start in [Vec3::X * 4.0, Vec3::new(3.0, 2.0, 0.0)] {
        let expected = start * start.length() / (2.0 * 0.5 * GRAVITY);
        assert_close(stopping_place(1000.0, start), expected, 0.01 * expected.length());
    }
}

#[test]
fn boxes_that_differ_only_in_mass_stop_at_the_same_distance() {
    for density in [1e-3, 1.0, 1e6] {
        assert_close(
            stopping_place(density, Vec3::X * 4.0),
            stopping_place(1000.0, Vec3::X * 4.0),
            1e-3,
        );
    }
}

#[test]
fn sliding_starts_where_the_slope_passes_the_coefficient() {
    let travel = |friction: f32, slope: f32| {
        let tilted = world_with(|settings| {
            settings.gravity = Vec3::new(slope, 0.0, -1.0).normalize() * GRAVITY
        });
        let mut world = floored(tilted, ContactMaterial::new(friction, 0.0));
        let body = add(&mut world, [0.0, 0.0, 0.1], slab(friction));
        run_for(&mut world, 3.0);
        position(&world, body).x
    };
    for friction in [0.2, 0.5, 0.9] {
        assert_near(travel(friction, 0.97 * friction), 0.0, 2e-3);
        let slope = 1.03 * friction;
        let expected = 0.5 * GRAVITY * (slope - friction) / slope.hypot(1.0) * 9.0;
        assert_near(travel(friction, slope), expected, 0.05 * expected);
    }
}

#[test]
fn a_skidding_ball_ends_up_rolling_at_five_sevenths_of_its_speed() {
    let mut world = on_floor();
    let ball = add(&mut world, [0.0, 0.0, 0.25], Shape::sphere(0.25));
    launch(&mut world, ball, Vec3::X * 7.0);
    run_for(&mut world, 3.0);
    assert_close(velocity(&world, ball), Vec3::X * 5.0, 0.01);
    assert_close(world.body(ball).unwrap().angular_velocity(), Vec3::Y * 20.0, 0.05);
}

#[test]
fn a_twisting_box_is_slowed_by_the_friction_at_its_corners() {
    let mut world = on_floor();
    let body =
        world.add_body(body_at([0.0, 0.0, 0.5], cube()).angular_velocity(Vec3::Z * 10.0)).unwrap();
    run_for(&mut world, 0.2);
    let slowing = 0.5 * GRAVITY * 0.5_f32.sqrt() * 6.0;
    assert_near(world.body(body).unwrap().angular_velocity().z, 10.0 - 0.2 * slowing, 0.1);
}

#[test]
fn a_kinematic_platform_keeps_its_course_and_carries_its_load() {
    let mut world = world_with(|settings| settings.sleeping = true);
    let deck = RigidBody::kinematic().collider(Shape::cuboid(Vec3::new(3.0, 3.0, 0.5)));
    let deck = world.add_body(deck).unwrap();
    let load = add(&mut world, [1.0, 0.0, 1.0], cube());
    run_for(&mut world, 1.0);
    world.body_mut(deck).unwrap().set_velocity(Vec3::new(0.02, 0.0, 0.1), Vec3::Z * 0.25).unwrap();
    run_for(&mut world, 4.0);
    assert_close(position(&world, deck), [0.08, 0.0, 0.4], 1e-4);
    assert_close(
        position(&world, load),
        position(&world, deck) + Quat::from_rotation_z(1.0) * Vec3::new(1.0, 0.0, 1.0),
        0.02,
    );
}

#[test]
fn the_largest_friction_holds_a_box_on_a_steep_slope() {
    let glue = ContactMaterial::new(f32::MAX, 0.0);
    let slope = world_with(|settings| settings.gravity = Vec3::new(8.0, 0.0, -5.0));
    let mut world = floored(slope, glue);
    let body = add(
        &mut world,
        [0.0, 0.0, 0.11],
        Collider::new(Shape::cuboid(Vec3::new(1.0, 1.0, 0.1))).material(glue),
    );
    run_for(&mut world, 1.0);
    assert_eq!(world.drain_events().count(), 0);
    assert_close(position(&world, body), [0.016, 0.0, 0.1], 0.01);
}

#[test]
fn a_contact_reports_the_geometric_mean_of_the_frictions_and_the_larger_restitution() {
    let mut world = floored(world_with(|_| ()), ContactMaterial::new(0.9, 0.3));
    let body = add(&mut world, [0.0, 0.0, 0.1], slab(0.4));
    world.step();
    let material = world.body(body).unwrap().contacts().next().unwrap().material;
    assert_near(material.friction, 0.6, 1e-6);
    assert_eq!(material.restitution, 0.3);
}
