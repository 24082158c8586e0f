//! Fast bodies, seams, corners and filters.

use phalanx::glam::Vec3;
use phalanx::{Collider, CollisionGroups, ContactMaterial, RigidBody, Shape, TriangleMesh};

use crate::support::*;

#[test]
fn a_fast_body_does_not_pass_a_thin_wall() {
    let shapes =
        [Shape::sphere(0.02), Shape::cuboid(Vec3::splat(0.02)), Shape::capsule(0.02, 0.05)];
    for (shape, wall) in shapes
        .iter()
        .flat_map(|shape| [RigidBody::fixed(), RigidBody::dynamic()].map(|wall| (shape, wall)))
    {
        for start in [Vec3::X * 20.0, Vec3::X * 1000.0, Vec3::new(300.0, 200.0, -40.0)] {
            let mut world = weightless();
            world
                .add_body(wall.clone().collider(Shape::cuboid(Vec3::new(0.005, 20.0, 20.0))))
                .unwrap();
            let bullet = add(&mut world, [-7.0, 0.0, 0.0], shape.clone());
            launch(&mut world, bullet, start);
            let wall_x = |world: &phalanx::World| world.bodies().next().unwrap().pose().position.x;
            let furthest = peak(&mut world, 0.5, |world| position(world, bullet).x - wall_x(world));
            assert!((-0.5..0.05).contains(&furthest), "{shape:?} at {start} reached {furthest}");
            assert!(velocity(&world, bullet).x < 0.1 * start.x, "{shape:?} at {start}");
        }
    }
}

/// A thin wall across the x axis: a static slab, a heavy one that is free, and two triangles.
fn thin_walls() -> [RigidBody; 3] {
    let slab = Shape::cuboid(Vec3::new(0.005, 20.0, 20.0));
    let corners = [[-9.0, -8.0], [9.0, -8.0], [9.0, 9.0], [-9.0, 9.0]];
    let corners = corners.map(|[y, z]| Vec3::new(0.0, y, z));
    let sheet = TriangleMesh::new(&corners, &[[0, 2, 1], [0, 3, 2]]).unwrap();
    [
        RigidBody::fixed().collider(slab.clone()),
        RigidBody::dynamic().collider(slab),
        RigidBody::fixed().collider(Shape::Mesh(sheet)),
    ]
}

#[test]
fn a_body_that_is_struck_or_pushed_does_not_pass_a_thin_wall_in_that_step() {
    let shapes =
        [Shape::sphere(0.05), Shape::cuboid(Vec3::splat(0.05)), Shape::capsule(0.05, 0.05)];
    for (shape, wall) in shapes.iter().flat_map(|shape| thin_walls().map(|wall| (shape, wall))) {
        for is_struck in [true, false] {
            let mut world = weightless();
            let wall = world.add_body(wall.clone()).unwrap();
            let body = add(&mut world, [-0.5, 0.0, 0.0], shape.clone());
            let mass = world.body(body).unwrap().mass();
            // Either gives it about 60 m/s, which is a metre in a step.
            if is_struck {
                let bullet = add(&mut world, [-0.7, 0.0, 0.0], Shape::sphere(0.02));
                let share = world.body(bullet).unwrap().mass() / mass;
                launch(&mut world, bullet, Vec3::X * 60.0 * (1.0 + share) / share);
            } else {
                world.body_mut(body).unwrap().apply_force(Vec3::X * mass * 3600.0).unwrap();
            }
            let furthest =
                peak(&mut world, 0.2, |world| position(world, body).x - position(world, wall).x);
            assert!((-0.06..-0.02).contains(&furthest), "{shape:?} reached {furthest}");
        }
    }
}

#[test]
fn a_plate_that_is_set_moving_does_not_pass_a_ball_in_that_step() {
    let mut world = weightless();
    let plate = add(&mut world, Vec3::ZERO, Shape::cuboid(Vec3::new(0.01, 1.0, 1.0)));
    let ball = add(&mut world, [0.3, 0.4, 0.0], Shape::sphere(0.05));
    let masses = [plate, ball].map(|body| world.body(body).unwrap().mass());
    world.body_mut(plate).unwrap().apply_force(Vec3::X * masses[0] * 3600.0).unwrap();
    run_for(&mut world, 0.1);
    assert!(position(&world, ball).x > position(&world, plate).x);
    let momentum = velocity(&world, plate) * masses[0] + velocity(&world, ball) * masses[1];
    assert_close(momentum / masses[0], Vec3::X * 60.0, 1e-2);
}

#[test]
fn a_small_ball_passes_close_by_a_corner_undeflected() {
    for speed in [0.5, 5.0, 50.0, 500.0] {
        let mut world = weightless();
        add_fixed(&mut world, Vec3::ZERO, cube());
        let ball = add(&mut world, [-1.3, 0.552, 0.0], Shape::sphere(0.05));
        launch(&mut world, ball, Vec3::X * speed);
        run_for(&mut world, 5.0);
        assert_close(velocity(&world, ball), Vec3::X * speed, 1e-4 * speed);
    }
}

#[test]
fn a_ball_crosses_two_flush_boxes_without_a_hop() {
    for (radius, speed) in [(0.1, 1.0), (0.1, 4.0), (0.5, 3.0), (0.5, 15.0)] {
        let mut world = world_with(|_| {});
        for x in [-20.0, 20.0] {
            add_fixed(&mut world, [x, 0.0, -1.0], Shape::cuboid(Vec3::new(20.0, 5.0, 1.0)));
        }
        let rolling = body_at([-speed * 0.507, 0.0, radius], Shape::sphere(radius));
        let rolling =
            rolling.linear_velocity(Vec3::X * speed).angular_velocity(Vec3::Y * speed / radius);
        let ball = world.add_body(rolling).unwrap();
        let hop = peak(&mut world, 1.0, |world| position(world, ball).z) - radius;
        assert!(hop < 5e-4, "a ball of {radius} m at {speed} m/s hopped {hop} m");
        assert_near(velocity(&world, ball).x, speed, 0.01 * speed);
    }
}

#[test]
fn shapes_of_very_different_sizes_find_each_other() {
    let mut world = world_with(|settings| settings.timestep = 0.002);
    add_fixed(&mut world, [0.0, 0.0, -50.0], Shape::cuboid(Vec3::new(5000.0, 5000.0, 50.0)));
    let radii = [0.002, 0.03, 0.5, 8.0];
    let balls = radii.map(|radius| {
        add(&mut world, [radius * 30.0, -radius * 30.0, radius + 0.05], Shape::sphere(radius))
    });
    run_for(&mut world, 0.5);
    for (ball, radius) in balls.into_iter().zip(radii) {
        assert_near(position(&world, ball).z, radius, 1e-4);
    }
}

#[test]
fn colliders_meet_only_if_each_accepts_the_other() {
    let mut world = world_with(|_| {});
    let groups = |member_of, accepts| CollisionGroups { member_of, accepts };
    add_fixed(&mut world, Vec3::ZERO, Collider::new(Shape::Plane).groups(groups(0b01, 0b10)));
    let cases =
        [(groups(0b10, 0b01), true), (groups(0b10, 0b10), false), (groups(0b01, 0b01), false)];
    let bodies: Vec<_> = (0..)
        .zip(cases)
        .map(|(i, (groups, _))| {
            let collider =
                Collider::new(cube()).groups(groups).material(ContactMaterial::default());
            add(&mut world, [3.0 * i as f32, 0.0, 0.5], collider)
        })
        .collect();
    run_for(&mut world, 1.0);
    for (body, (_, is_held)) in bodies.into_iter().zip(cases) {
        assert_eq!(position(&world, body).z > 0.0, is_held);
    }
}
