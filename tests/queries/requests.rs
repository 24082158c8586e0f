//! Filters, frames and bad input.

use std::f32::consts::{FRAC_PI_4, FRAC_PI_8, SQRT_2};

use phalanx::glam::{Quat, Vec3};
use phalanx::{
    Collider, CollisionGroups, Pose, QueryFilter, Ray, RigidBody, Shape, World, WorldError,
    WorldSettings,
};

const DOWN: Ray = Ray::new(Vec3::new(0.0, 0.0, 10.0), Vec3::NEG_Z);

fn ground() -> World {
    let mut world = World::new(WorldSettings::game()).unwrap();
    world.add_body(RigidBody::fixed().collider(Shape::Plane)).unwrap();
    world
}

#[test]
fn a_filter_hides_triggers_groups_and_one_body_from_every_query() {
    let (mut world, ball) = (ground(), Shape::sphere(0.5));
    let group = |member_of| CollisionGroups { member_of, accepts: u32::MAX };
    let mut add = |height: f32, collider: Collider| {
        world.add_body(RigidBody::fixed().position(Vec3::Z * height).collider(collider)).unwrap()
    };
    let trigger = add(8.0, Collider::new(ball.clone()).trigger());
    let upper = add(6.0, Collider::new(ball.clone()).groups(group(1)));
    let lower = add(4.0, Collider::new(ball.clone()).groups(group(2)));

    let plain = QueryFilter::default();
    let cases = [
        (plain, upper, 2),
        (plain.with_triggers(), trigger, 3),
        (plain.excluding(upper), lower, 1),
        (plain.groups(CollisionGroups { member_of: 1, accepts: 2 }), lower, 1),
    ];
    for (filter, first, count) in cases {
        assert_eq!(world.cast_ray(DOWN, filter).unwrap().unwrap().body, first);
        let hit = world.cast_shape(&ball, Quat::IDENTITY, DOWN, filter).unwrap();
        assert_eq!(hit.unwrap().body, first);
        let around = Pose::new(Vec3::Z * 6.0, Quat::IDENTITY);
        assert_eq!(world.overlaps(&Shape::sphere(3.0), around, filter).unwrap().len(), count);
    }
}

#[test]
fn a_tilted_cube_lands_on_its_edge() {
    let (cube, tilt) = (Shape::cuboid(Vec3::ONE), Quat::from_rotation_x(FRAC_PI_4));
    let hit = ground().cast_shape(&cube, tilt, DOWN, QueryFilter::default()).unwrap().unwrap();
    assert!((hit.distance - (10.0 - SQRT_2)).abs() < 1e-4);
    assert!(hit.normal.abs_diff_eq(Vec3::Z, 1e-6) && hit.point.z.abs() < 1e-4);
}

#[test]
fn a_collider_is_turned_by_its_own_rotation_and_its_bodys() {
    let (mut world, half_turn) = (ground(), Quat::from_rotation_y(FRAC_PI_8));
    let slab = Collider::new(Shape::cuboid(Vec3::new(3.0, 3.0, 1.0))).rotation(half_turn);
    world.add_body(RigidBody::dynamic().rotation(half_turn).collider(slab)).unwrap();
    let hit = world.cast_ray(DOWN, QueryFilter::default()).unwrap().unwrap();
    assert!(hit.point.abs_diff_eq(Vec3::Z * SQRT_2, 1e-5));
    assert!(hit.normal.abs_diff_eq(Vec3::new(1.0, 0.0, 1.0) / SQRT_2, 1e-5));
}

#[test]
fn extreme_rays_get_plain_answers() {
    let mut world = ground();
    world
        .add_body(RigidBody::fixed().position(Vec3::splat(5.0)).collider(Shape::sphere(1.0)))
        .unwrap();
    let distance =
        |ray| world.cast_ray(ray, QueryFilter::default()).unwrap().map(|hit| hit.distance);
    assert_eq!(distance(DOWN.range(10.0)), Some(10.0));
    assert_eq!(distance(DOWN.range(0.0)), None);
    assert_eq!(distance(Ray::new(Vec3::NEG_Z, Vec3::X).range(0.0)), Some(0.0));
    assert_eq!(distance(Ray::new(Vec3::Z, Vec3::X)), None);
    assert_eq!(distance(Ray::new(Vec3::MAX, Vec3::MAX)), None);
    assert_eq!(distance(Ray::new(Vec3::Z, Vec3::NEG_Z * 1e-40)), Some(1.0));
    assert_eq!(distance(Ray::new(Vec3::new(5.0, 5.0, 1e30), Vec3::NEG_Z)), Some(1e30));
}

#[test]
fn bad_input_is_refused_by_name() {
    #[track_caller]
    fn assert_names<T: std::fmt::Debug>(outcome: Result<T, WorldError>, word: &str) {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(word), "no {word} in: {message}");
    }

    let (mut world, ball, filter) = (ground(), Shape::sphere(1.0), QueryFilter::default());
    let rays = [
        (Ray::new(Vec3::NAN, Vec3::Z), "origin"),
        (Ray::new(Vec3::Z, Vec3::ZERO), "direction"),
        (Ray::new(Vec3::Z, Vec3::NAN), "direction"),
        (Ray::new(Vec3::Z, Vec3::INFINITY), "direction"),
        (DOWN.range(-1.0), "range"),
        (DOWN.range(f32::NAN), "range"),
    ];
    for (ray, word) in rays {
        assert_names(world.cast_ray(ray, filter), word);
        assert_names(world.cast_rays(&[DOWN, ray], filter), word);
        assert_names(world.cast_shape(&ball, Quat::IDENTITY, ray, filter), word);
    }
    assert_names(world.cast_shape(&ball, Quat::from_array([0.0; 4]), DOWN, filter), "rotation");
    assert_names(world.cast_shape(&Shape::Plane, Quat::IDENTITY, DOWN, filter), "solid");
    assert_names(world.overlaps(&Shape::sphere(-1.0), Pose::IDENTITY, filter), "sphere");
    assert_names(world.overlaps(&ball, Pose::new(Vec3::NAN, Quat::IDENTITY), filter), "pose");

    let gone = world.add_body(RigidBody::fixed()).unwrap();
    world.remove_body(gone).unwrap();
    assert_names(world.cast_ray(DOWN, filter.excluding(gone)), "removed");
}
