//! Archimedes' principle.

use phalanx::glam::Vec3;
use phalanx::{Collider, FluidHandle, Shape, SoftBody, World};

use crate::measures::*;
use crate::support::*;

const WIDTH: f32 = 0.8;
const DEPTH: f32 = 0.4;

/// A tank about the z axis, which bodies feel too.
fn pool() -> (World, FluidHandle) {
    let mut world = on_floor();
    for outward in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
        let wall = Shape::cuboid(Vec3::splat(2.0) - outward.abs() * 1.5);
        add_fixed(&mut world, outward * (WIDTH / 2.0 + 0.5), wall);
    }
    let shift = Vec3::new(-WIDTH, -WIDTH, 0.0) / 2.0;
    let settings = water_in(up_to([WIDTH, WIDTH, 2.0]).translated(shift));
    let water = pour(&mut world, settings, up_to([WIDTH, WIDTH, DEPTH]).translated(shift));
    (world, water)
}

/// Where the surface is, once so much volume is under it.
fn level(displaced: f32) -> f32 {
    DEPTH + displaced / (WIDTH * WIDTH)
}

/// The mean height of a body that is set on the water, over the last second of five.
fn resting_height(shape: Shape, density: f32) -> f32 {
    let (mut world, _) = pool();
    let body = add(&mut world, Vec3::Z * (DEPTH + 0.16), Collider::new(shape).density(density));
    run_for(&mut world, 4.0);
    let mut heights = Vec::new();
    watch(&mut world, 1.0, |world| heights.push(position(world, body).z));
    mean(heights)
}

#[test]
fn a_box_floats_with_the_share_under_that_its_density_gives() {
    let size = Vec3::new(0.5, 0.45, 0.25);
    for share in [0.25, 0.5, 0.75] {
        let bottom = resting_height(Shape::cuboid(size / 2.0), 1000.0 * share) - size.z / 2.0;
        let under = (level(size.element_product() * share) - bottom) / size.z;
        assert_near(under, share, 0.05);
    }
}

#[test]
fn every_solid_of_half_the_density_floats_half_under() {
    for (shape, volume) in solids() {
        let height = resting_height(shape.clone(), 500.0);
        assert!((height - level(volume / 2.0)).abs() < 0.025, "{shape:?} is at {height}");
    }
}

#[test]
fn a_stone_sinks_and_a_balloon_rides_calmly() {
    assert_near(resting_height(Shape::sphere(0.15), 3000.0), 0.15, 0.04);
    let (mut world, _) = pool();
    let balloon = Collider::new(Shape::sphere(0.15)).density(2.0);
    let balloon = add(&mut world, Vec3::Z * (DEPTH + 0.16), balloon);
    assert!(peak(&mut world, 3.0, |world| velocity(world, balloon).length()) < 1.5);
    assert_near(position(&world, balloon).z, DEPTH + 0.15, 0.04);
}

#[test]
fn a_soft_cube_floats_or_sinks_by_its_density() {
    let [light, heavy] = [400.0, 4000.0].map(|density| {
        let (mut world, _) = pool();
        let cube = SoftBody::cube(Vec3::Z * 0.62, 0.3, 7, density * 0.027, 2e4);
        let cube = world.add_soft_body(cube).unwrap();
        run_for(&mut world, 3.0);
        middle(&world, cube).z
    });
    assert_near(light, level(0.4 * 0.027) + 0.03, 0.06);
    assert_near(heavy, 0.15, 0.06);
}

#[test]
fn a_sheet_holds_water() {
    for substeps in [1, 4] {
        let mut world = world_with(|settings| settings.substeps = substeps);
        let rim =
            (0..24 * 24).filter(|at| [at % 24, at / 24].iter().any(|&it| it == 0 || it == 23));
        let hammock =
            SoftBody::cloth(Vec3::new(-0.3, -0.3, 0.0), [1.0; 2].into(), [24; 2], 2.0, 3000.0);
        world.add_soft_body(hammock.pin(rim)).unwrap();
        let block = up_to([0.4, 0.4, 0.3]).translated(Vec3::Z * 0.06);
        let water = pour(
            &mut world,
            water_in(up_to([0.9, 0.9, 4.0]).translated(Vec3::new(-0.25, -0.25, -2.0))),
            block,
        );
        run_for(&mut world, 2.0);
        assert!(least(drops(&world, water).iter().map(|drop| drop.position.z)) > -0.4);
    }
}
