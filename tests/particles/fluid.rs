//! Water by itself, and against walls that do not move.

use phalanx::glam::{Vec2, Vec3};
use phalanx::{Aabb, FluidSettings, HeightInterpolation, Heightfield, Shape};

use crate::measures::*;
use crate::support::*;

#[test]
fn still_water_settles_at_its_level_with_hydrostatic_pressure() {
    for exponent in [1, 7] {
        let mut world = world_with(|_| {});
        let mut settings = water_in(up_to([0.5, 0.4, 2.0]));
        settings.exponent = exponent;
        let water = pour(&mut world, settings, up_to([0.35, 0.4, 1.0]));
        let level = 0.35 * 1.0 / 0.5;
        run_for(&mut world, 6.0);
        let mut seen = Vec::new();
        watch(&mut world, 1.0, |world| seen.extend(drops(world, water)));

        assert_near(2.0 * mean(seen.iter().map(|drop| drop.position.z)), level, 0.05 * level);
        let top = most(drops(&world, water).iter().map(|drop| drop.position.z));
        assert_near(top + SPACING / 2.0, level, 0.05 * level);
        for height in [0.1, 0.2, 0.3, 0.4] {
            let layer = seen.iter().filter(|drop| (drop.position.z - height).abs() < SPACING);
            let expected =
                1000.0 * GRAVITY * (level - mean(layer.clone().map(|drop| drop.position.z)));
            assert_near(mean(layer.map(|drop| drop.pressure)), expected, 0.1 * expected);
        }
    }
}

#[test]
fn the_default_settings_are_stable() {
    let mut world = phalanx::World::new(phalanx::WorldSettings::default()).unwrap();
    let (mut settings, tank) = (FluidSettings::default(), up_to([0.4, 0.2, 1.0]));
    settings.tank = Some(tank);
    let water = pour(&mut world, settings, up_to([0.25, 0.2, 0.4]));
    let count = world.fluid(water).unwrap().particle_count();
    assert_gains_no_energy(&mut world, water, 3.0);

    let drops = drops(&world, water);
    assert!(drops.len() == count && drops.iter().all(|drop| holds(tank, drop.position)));
    assert!(mean(drops.iter().map(|drop| drop.velocity.length())) < 0.1);
    let level = count as f32 * 0.02 / 1000.0 / (0.4 * 0.2);
    assert_near(2.0 * mean(drops.iter().map(|drop| drop.position.z)), level, 0.1 * level);
}

fn holds(region: Aabb, point: Vec3) -> bool {
    region.contains(&Aabb::new(point, point))
}

#[test]
fn a_dam_breaks_in_tanks_of_any_length_with_no_leak_and_no_gain_in_energy() {
    for length in [0.41, 0.8, 1.33, 2.0, 7.0] {
        let (mut world, tank) = (world_with(|_| {}), up_to([length, 0.25, 1.0]));
        let water = pour(&mut world, water_in(tank), up_to([0.4, 0.25, 0.8]));
        watch(&mut world, 2.0, |world| {
            let drops = drops(world, water);
            assert_eq!(drops.iter().filter(|drop| holds(tank, drop.position)).count(), 8 * 5 * 16);
            assert!(energy(world, water) < 1.01 * GRAVITY * 0.4, "in {length} m");
            assert!(mean(drops.iter().map(|drop| (drop.density / 1000.0 - 1.0).max(0.0))) < 0.01);
        });
    }
}

#[test]
fn a_lattice_reads_the_rest_density_even_against_walls() {
    let (mut world, tank) = (weightless(), up_to([0.3; 3]));
    let water = pour(&mut world, water_in(tank), tank);
    world.step();
    for drop in drops(&world, water) {
        let walls = (drop.position - 0.15).abs().cmpgt(Vec3::splat(0.1)).bitmask().count_ones();
        assert_near(drop.density, 1000.0, if walls > 1 { 30.0 } else { 3.0 });
    }
}

#[test]
fn walls_that_coincide_or_are_flush_count_once() {
    let floors: [fn(&mut phalanx::World); 3] = [
        |_| {},
        |world| _ = add_fixed(world, Vec3::ZERO, Shape::Plane),
        |world| {
            for x in [-0.3, 0.7] {
                add_fixed(world, [x, 0.0, -0.5], cube());
            }
        },
    ];
    for add_floor in floors {
        let mut world = world_with(|_| {});
        add_floor(&mut world);
        let water = pour(&mut world, water_in(up_to([0.4, 0.3, 1.0])), up_to([0.4, 0.3, 0.3]));
        assert_gains_no_energy(&mut world, water, 1.0);
        let drops = drops(&world, water);
        let level = drops.len() as f32 * SPACING.powi(3) / (0.4 * 0.3);
        assert_near(2.0 * mean(drops.iter().map(|drop| drop.position.z)), level, 0.007);
    }
}

#[test]
fn a_free_block_falls_as_one_under_its_own_gravity() {
    let (mut world, mut settings) = (world_with(|_| {}), FluidSettings::with_spacing(SPACING));
    settings.gravity = Some(Vec3::X * 2.0);
    let water = pour(&mut world, settings, up_to([0.2; 3]));
    run_for(&mut world, 1.0);
    drops(&world, water).iter().for_each(|drop| assert_close(drop.velocity, [2.0, 0.0, 0.0], 0.01));
}

#[test]
fn a_thick_liquid_spreads_more_slowly() {
    let [water, honey] = [0.001, 200.0].map(|viscosity| {
        let (mut world, mut settings) = (world_with(|_| {}), water_in(up_to([3.0, 0.2, 1.0])));
        settings.viscosity = viscosity;
        let fluid = pour(&mut world, settings, up_to([0.3, 0.2, 0.4]));
        run_for(&mut world, 0.5);
        most(drops(&world, fluid).iter().map(|drop| drop.position.x)) - 0.3
    });
    // Ritter's front runs at 2 √(g H), which no real one reaches.
    assert!(water > 0.6 && water < (GRAVITY * 0.4).sqrt(), "{water}");
    assert!(honey > 0.02 && honey < water / 2.0, "{honey}");
}

#[test]
fn a_hollow_mesh_holds_water_in_its_corners() {
    let (mut world, half) = (world_with(|_| {}), Vec3::new(0.4, 0.15, 0.5));
    add_fixed(&mut world, half, mesh_box(half, true));
    let water = pour(&mut world, FluidSettings::with_spacing(SPACING), up_to([0.4, 0.3, 0.8]));
    watch(&mut world, 4.0, |world| {
        let inside =
            drops(world, water).into_iter().filter(|it| holds(up_to(half * 2.0), it.position));
        assert_eq!(inside.count(), 8 * 6 * 16);
    });
    assert_near(2.0 * mean(drops(&world, water).iter().map(|drop| drop.position.z)), 0.4, 0.02);
}

#[test]
fn water_runs_down_terrain_and_stays_above_it() {
    let mut world = world_with(|_| {});
    let heights = (0..21 * 21).map(|at| 0.05 * (at % 21 - 10_i32).abs() as f32).collect();
    let valley =
        Heightfield::new(21, 21, Vec2::splat(0.1), heights, HeightInterpolation::Triangles);
    add_fixed(&mut world, Vec3::ZERO, Shape::Heightfield(valley.unwrap()));
    let tank = Aabb::new(Vec3::new(-0.95, 0.0, -1.0), Vec3::new(0.95, 0.2, 2.0));
    let block = Aabb::new(Vec3::new(0.5, 0.0, 0.5), Vec3::new(0.8, 0.2, 0.8));
    let water = pour(&mut world, water_in(tank), block);
    watch(&mut world, 6.0, |world| {
        assert!(
            drops(world, water).iter().all(|it| it.position.z > it.position.x.abs() / 2.0 - 0.005)
        );
    });
    assert!(mean(drops(&world, water).iter().map(|drop| drop.position.z)) < 0.2);
}

#[test]
fn a_fast_jet_does_not_pass_a_thin_wall() {
    let mut world = weightless();
    add_fixed(&mut world, Vec3::X, Shape::cuboid(Vec3::new(0.002, 30.0, 30.0)));
    let water = world.add_fluid(FluidSettings::with_spacing(SPACING)).unwrap();
    world.fluid_mut(water).unwrap().fill(up_to([0.2; 3]), Vec3::X * 40.0).unwrap();
    let furthest = |world: &_| most(drops(world, water).iter().map(|drop| drop.position.x));
    assert!((0.9..1.0).contains(&peak(&mut world, 0.2, furthest)));
}

#[test]
fn water_moves_the_same_far_from_the_origin() {
    let [near, far] = [0.0, 10_000.0].map(|distance| {
        let (mut world, shift) = (world_with(|_| {}), Vec3::new(distance, -distance, 0.0));
        let settings = water_in(up_to([1.0, 0.25, 1.0]).translated(shift));
        let water = pour(&mut world, settings, up_to([0.25, 0.25, 0.5]).translated(shift));
        run_for(&mut world, 0.3);
        drops(&world, water).iter().map(|drop| drop.position - shift).collect::<Vec<_>>()
    });
    assert_eq!(near.len(), far.len());
    near.into_iter().zip(far).for_each(|(near, far)| assert_close(far, near, 0.003));
}
