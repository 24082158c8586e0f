//! Stacks, overlaps and large coordinates.

use phalanx::glam::{Quat, Vec3};
use phalanx::{Collider, Shape};

use crate::support::*;

#[test]
fn a_scene_ten_kilometres_away_moves_the_same() {
    let outcome = |origin: Vec3| {
        let mut world = world_with(|_| {});
        add_fixed(&mut world, origin - Vec3::Z, Shape::cuboid(Vec3::new(20.0, 20.0, 1.0)));
        let tilted = body_at(origin + Vec3::Z * 2.0, cube()).rotation(Quat::from_rotation_x(0.3));
        let tumbler = world.add_body(tilted.linear_velocity(Vec3::X * 2.0)).unwrap();
        // This one moves less in a step than a position out there can show.
        let creeper = body_at(origin + Vec3::Y * 5.0 + Vec3::Z * 5.0, cube()).gravity_scale(0.0);
        let creeper = world.add_body(creeper.linear_velocity(Vec3::X * 0.01)).unwrap();
        run_for(&mut world, 3.0);
        [tumbler, creeper].map(|body| position(&world, body) - origin)
    };
    for (far, near) in outcome(Vec3::splat(10_000.0)).into_iter().zip(outcome(Vec3::ZERO)) {
        assert_close(far, near, 1e-3);
    }
}

#[test]
fn a_box_dropped_on_a_dynamic_box_does_not_rebound() {
    for (density, height) in [(1000.0, 4.5), (1000.0, 4.53), (300.0, 4.5), (3000.0, 2.5)] {
        let mut world = on_floor();
        add(&mut world, [0.0, 0.0, 0.5], cube());
        let dropped = add(&mut world, [0.0, 0.0, height], Collider::new(cube()).density(density));
        run_for(&mut world, (2.0 * (height - 1.5) / GRAVITY).sqrt() + 0.02);
        let rebound = peak(&mut world, 1.5, |world| position(world, dropped).z) - 1.5;
        assert!(rebound < 2e-3, "{density} kg from {height} m rose by {rebound} m");
        assert_near(position(&world, dropped).z, 1.5, 5e-3);
    }
}

#[test]
fn bodies_spawned_inside_each_other_part_gently() {
    for shape in [cube(), Shape::sphere(0.5)] {
        let mut world = weightless();
        let [first, second] = [0.0, 0.05].map(|x| add(&mut world, [x, 0.0, 0.0], shape.clone()));
        let fastest = peak(&mut world, 2.0, |world| velocity(world, second).length());
        assert!(fastest < 0.1, "{fastest}");
        assert_near(position(&world, first).distance(position(&world, second)), 1.0, 0.05);
    }
}

#[test]
fn a_resting_stack_presses_with_its_weight() {
    let mut world = on_floor();
    let stack = [0.5, 1.5, 2.5].map(|z| add(&mut world, [0.0, 0.0, z], cube()));
    run_for(&mut world, 3.0);
    let lowest = world.body(stack[0]).unwrap();
    let mut forces: Vec<f32> =
        lowest.contacts().map(|contact| contact.force.z / (1000.0 * GRAVITY)).collect();
    forces.sort_by(f32::total_cmp);
    assert_eq!(forces.len(), 2);
    assert_near(forces[0], -2.0, 0.01);
    assert_near(forces[1], 3.0, 0.01);
    assert!(lowest.contacts().all(|contact| contact.points().len() == 4));
}

#[test]
fn a_symmetric_wall_does_not_lean_whichever_way_it_was_laid() {
    for side in [1.0, -1.0] {
        let mut world = on_floor();
        let places = (0..50).flat_map(|row| {
            let (first, height) = ((row - 49) as f32 / 2.0, row as f32 + 0.5);
            (0..50 - row).map(move |at| [side * (first + at as f32), 0.0, height])
        });
        let cubes = Vec::from_iter(places.map(|place| add(&mut world, place, cube())));
        run_for(&mut world, 2.0);
        assert_near(position(&world, cubes[cubes.len() - 1]).x, 0.0, 0.05);
    }
}

#[test]
fn a_tray_carries_more_bodies_than_there_are_colours() {
    let mut world = on_floor();
    add(&mut world, [0.0, 0.0, 0.1], Shape::cuboid(Vec3::new(3.0, 3.0, 0.1)));
    let places = (0..100)
        .map(|i| Vec3::new((i % 10) as f32 * 0.5 - 2.25, (i / 10) as f32 * 0.5 - 2.25, 0.4));
    let balls: Vec<_> = places
        .map(|place| (place, add(&mut world, place, Collider::new(Shape::sphere(0.2)))))
        .collect();
    run_for(&mut world, 2.0);
    for (place, ball) in balls {
        assert_close(position(&world, ball), place, 5e-3);
    }
}
