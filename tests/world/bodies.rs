//! Mass properties, and bodies that come, go and change.

use std::f32::consts::PI;

use phalanx::glam::{Mat3, Quat, Vec3};
use phalanx::{BodyKind, Collider, Inertial, Pose, RigidBody, Shape};

use crate::support::*;

#[test]
fn several_colliders_add_up_by_the_parallel_axis_rule() {
    let mut world = weightless();
    let ball = |x: f32, density: f32| {
        Collider::new(Shape::sphere(0.5)).position(Vec3::X * x).density(density * 6.0 / PI)
    };
    let dumbbell =
        RigidBody::dynamic().position(Vec3::Z).collider(ball(0.0, 3.0)).collider(ball(4.0, 1.0));
    let handle = world.add_body(dumbbell).unwrap();
    let body = world.body(handle).unwrap();
    assert_near(body.mass(), 4.0, 1e-5);
    assert_close(body.center_of_mass(), [1.0, 0.0, 1.0], 1e-5);
    assert_close(body.pose().position, Vec3::Z, 1e-6);
    assert!(body.inertia().abs_diff_eq(Mat3::from_diagonal(Vec3::new(0.4, 12.4, 12.4)), 1e-4));
}

#[test]
fn given_mass_properties_take_the_place_of_density() {
    let mut world = weightless();
    let frame = Pose::new(Vec3::Y, Quat::from_rotation_z(PI / 2.0));
    let inertial = Inertial { mass: 7.0, frame, moments: Vec3::new(1.0, 2.0, 2.5) };
    let handle =
        world.add_body(body_at(Vec3::ZERO, cube()).inertial(inertial).user_data(42)).unwrap();
    let body = world.body(handle).unwrap();
    assert_eq!((body.mass(), body.user_data()), (7.0, 42));
    assert_close(body.center_of_mass(), Vec3::Y, 1e-6);
    assert!(body.inertia().abs_diff_eq(Mat3::from_diagonal(Vec3::new(2.0, 1.0, 2.5)), 1e-5));
}

#[test]
fn adding_and_removing_a_collider_leaves_the_frame_and_its_motion_alone() {
    let mut world = weightless();
    let handle = world.add_body(body_at(Vec3::X, cube()).angular_velocity(Vec3::Z)).unwrap();
    let extra = world.add_collider(handle, Collider::new(cube()).position(Vec3::X * 2.0)).unwrap();
    let body = world.body(handle).unwrap();
    assert_close(body.center_of_mass(), Vec3::X * 2.0, 1e-6);
    assert_close(body.velocity_at(Vec3::X), Vec3::ZERO, 1e-6);
    assert_close(world.collider(extra).unwrap().pose().position, Vec3::X * 3.0, 1e-6);

    world.remove_collider(extra).unwrap();
    assert_near(world.body(handle).unwrap().mass(), 1000.0, 1e-3);
    assert_close(position(&world, handle), Vec3::X, 1e-6);
}

#[test]
fn a_body_changes_kind_and_takes_its_contacts_along() {
    let mut world = on_floor();
    let shelf = add_fixed(&mut world, [0.0, 0.0, 2.5], cube());
    let load = add(&mut world, [0.0, 0.0, 3.5], cube());
    run_for(&mut world, 0.5);
    assert_near(position(&world, load).z, 3.5, 2e-3);
    world.body_mut(shelf).unwrap().set_kind(BodyKind::Dynamic).unwrap();
    run_for(&mut world, 2.0);
    assert_near(position(&world, load).z, 1.5, 5e-3);
}

#[test]
fn a_body_that_is_put_elsewhere_collides_there() {
    let mut world = on_floor();
    add_fixed(&mut world, [50.0, 0.0, 0.5], cube());
    let body = add(&mut world, [0.0, 0.0, 0.5], cube());
    run_for(&mut world, 0.5);
    world
        .body_mut(body)
        .unwrap()
        .set_pose(Pose::new(Vec3::new(50.0, 0.0, 1.6), Quat::IDENTITY))
        .unwrap();
    run_for(&mut world, 1.0);
    assert_close(position(&world, body), [50.0, 0.0, 1.5], 5e-3);
}

#[test]
fn a_kind_is_read_back_from_its_name_and_an_unknown_name_is_refused() {
    for kind in [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Static] {
        assert_eq!(kind.to_string().parse(), Ok(kind));
    }
    let message = "soft".parse::<BodyKind>().unwrap_err().to_string();
    assert!(message.contains("\"soft\"") && message.contains("kinematic"), "{message}");
}
