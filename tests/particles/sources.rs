//! Blocks, emitters and drains.

use std::f32::consts::PI;

use phalanx::glam::Vec3;
use phalanx::{Aabb, Emitter, FluidSettings, Shape, SoftBody};

use crate::measures::*;
use crate::support::*;

#[test]
fn a_block_over_a_solid_leaves_it_out_and_does_not_explode() {
    let mesh = (mesh_box(Vec3::splat(0.15), false), 0.027);
    for (shape, volume) in solids().into_iter().chain([mesh]) {
        let (mut world, center) = (world_with(|_| {}), Vec3::new(0.3, 0.3, 0.25));
        add_fixed(&mut world, center, shape.clone());
        let water = pour(&mut world, water_in(up_to([0.6, 0.6, 1.0])), up_to([0.6, 0.6, 0.5]));
        let left_out = (12 * 12 * 10 - drops(&world, water).len()) as f32 * SPACING.powi(3);
        assert!(left_out > 0.99 * volume && left_out < 2.3 * volume, "{left_out} of {shape:?}");
        // Beside a sharp edge a few particles start 3% too dense, which is worth 5 mm of height.
        let before = energy(&world, water);
        assert!(peak(&mut world, 0.5, |world| energy(world, water)) < before + GRAVITY * 0.005);
        assert!(drops(&world, water).iter().all(|drop| drop.position.distance(center) > 0.15));
    }
}

#[test]
fn a_block_over_a_soft_body_leaves_it_out() {
    let (mut world, center) = (weightless(), Vec3::splat(0.4));
    world.add_soft_body(SoftBody::cube(center, 0.4, 5, 64.0, 1e4)).unwrap();
    let water = pour(&mut world, FluidSettings::with_spacing(SPACING), up_to([0.8; 3]));
    let reaches =
        drops(&world, water).into_iter().map(|it| (it.position - center).abs().max_element());
    assert!((0.2..0.28).contains(&least(reaches)));
    assert!(peak(&mut world, 0.1, |world| top_speed(world, water)) < 0.05);
}

#[test]
fn a_block_leaves_out_what_is_already_water_or_outside_the_tank() {
    let mut world = weightless();
    let water = pour(&mut world, water_in(up_to([0.5; 3])), up_to([0.2, 0.5, 0.5]));
    let added = world.fluid_mut(water).unwrap().fill(up_to([1.0; 3]), Vec3::ZERO).unwrap();
    assert_eq!(added, 600);
    assert!(peak(&mut world, 0.2, |world| top_speed(world, water)) < 0.3);
}

#[test]
fn an_emitter_gives_the_volume_that_its_mouth_and_speed_say() {
    let mut world = weightless();
    let water = world.add_fluid(FluidSettings::with_spacing(SPACING)).unwrap();
    let velocity = Vec3::new(1.2, 0.0, 1.6);
    world.fluid_mut(water).unwrap().set_emitters(&[Emitter::new(Vec3::Y, velocity, 0.22)]).unwrap();
    run_for(&mut world, 1.0);
    let (drops, expected) = (drops(&world, water), PI * 0.22 * 0.22 * 2.0);
    assert_near(drops.len() as f32 * SPACING.powi(3), expected, 0.05 * expected);
    assert_close(
        drops.iter().map(|drop| drop.velocity).sum::<Vec3>() / drops.len() as f32,
        velocity,
        0.02,
    );
}

#[test]
fn an_inlet_under_water_fills_a_tank_up_to_the_limit() {
    let (mut world, mut settings) = (world_with(|_| {}), water_in(up_to([0.6, 0.4, 1.0])));
    settings.most_particles = 800;
    let water = pour(&mut world, settings, up_to([0.6, 0.4, 0.3]));
    let jet = Emitter::new(Vec3::new(0.0, 0.2, 0.15), Vec3::X * 2.0, 0.08);
    world.fluid_mut(water).unwrap().set_emitters(&[jet]).unwrap();
    assert!(peak(&mut world, 3.0, |world| top_speed(world, water)) < 8.0);
    assert_eq!(drops(&world, water).len(), 800);
    run_for(&mut world, 2.0);
    assert!(top_speed(&world, water) < 0.5);
}

#[test]
fn a_drain_takes_what_is_in_it_and_the_rest_keep_their_order() {
    let mut world = weightless();
    let water = pour(&mut world, FluidSettings::with_spacing(SPACING), up_to([0.5, 0.3, 0.2]));
    let mut expected = drops(&world, water);
    expected.retain(|drop| !(0.1..0.3).contains(&drop.position.x));
    let drain = Aabb::new(Vec3::new(0.1, -1.0, -1.0), Vec3::new(0.3, 1.0, 1.0));
    world.fluid_mut(water).unwrap().set_drains(&[drain]).unwrap();
    run_for(&mut world, 0.05);
    let left = drops(&world, water);
    assert_eq!(left.len(), 6 * 6 * 4);
    left.iter()
        .zip(expected)
        .for_each(|(left, was)| assert_close(left.position, was.position, 1e-3));

    world.fluid_mut(water).unwrap().set_drains(&[up_to([1.0; 3])]).unwrap();
    run_for(&mut world, 0.05);
    assert!(drops(&world, water).is_empty());
}

#[test]
fn a_fast_jet_does_not_start_behind_a_wall() {
    let mut world = weightless();
    add_fixed(&mut world, Vec3::X * 0.2, Shape::cuboid(Vec3::new(0.01, 30.0, 30.0)));
    let water = world.add_fluid(FluidSettings::with_spacing(SPACING)).unwrap();
    let jet = Emitter::new(Vec3::ZERO, Vec3::X * 20.0, 0.1);
    world.fluid_mut(water).unwrap().set_emitters(&[jet]).unwrap();
    run_for(&mut world, 0.2);
    assert!((0.1..0.2).contains(&most(drops(&world, water).iter().map(|drop| drop.position.x))));
}

#[test]
fn a_body_that_is_added_under_water_takes_the_place_of_its_particles() {
    let newcomers: [fn(&mut phalanx::World, Vec3); 2] = [
        |world, center| _ = add(world, center, Shape::cuboid(Vec3::splat(0.15))),
        |world, center| _ = world.add_soft_body(SoftBody::cube(center, 0.3, 7, 27.0, 1e4)).unwrap(),
    ];
    for add_newcomer in newcomers {
        let mut world = on_floor();
        let water = pour(&mut world, water_in(up_to([0.6, 0.6, 3.0])), up_to([0.6, 0.6, 0.5]));
        run_for(&mut world, 0.5);
        add_newcomer(&mut world, Vec3::new(0.3, 0.3, 0.25));
        let highest = |world: &_| most(drops(world, water).iter().map(|drop| drop.position.z));
        assert!(peak(&mut world, 0.7, highest) < 0.9);
        assert!((200..500).contains(&(12 * 12 * 10 - drops(&world, water).len())));
    }
}
