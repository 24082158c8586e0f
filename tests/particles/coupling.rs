//! Particles and rigid bodies push on each other.

use std::f32::consts::FRAC_PI_2;

use phalanx::glam::{Quat, Vec2, Vec3};
use phalanx::{
    Collider, CollisionGroups, ContactMaterial, FluidSettings, RigidBody, Shape, SoftBody, World,
};

use crate::measures::*;
use crate::support::*;

/// Each adds a few kilograms about the origin.
const TARGETS: [fn(&mut World); 3] = [
    |world| {
        let sheet =
            SoftBody::cloth(Vec3::new(-0.4, -0.4, 0.0), Vec2::splat(0.8), [17; 2], 3.0, 1e4);
        world.add_soft_body(sheet).unwrap();
    },
    |world| {
        world.add_soft_body(SoftBody::cube(Vec3::ZERO, 0.3, 5, 6.0, 3000.0)).unwrap();
    },
    |world| {
        let block = up_to([0.25; 3]).translated(Vec3::splat(-0.125));
        pour(world, FluidSettings::with_spacing(SPACING), block);
    },
];

#[track_caller]
fn assert_momentum_is_kept(world: &mut World, seconds: f32) {
    let [before, _] = momentum(world);
    run_for(world, seconds);
    assert_close(momentum(world)[0], before, 1e-3 * before.length());
}

#[test]
fn every_solid_hands_momentum_to_cloth_jelly_and_water_and_none_is_lost() {
    for add_target in TARGETS {
        for (shape, volume) in solids() {
            let mut world = weightless();
            add_target(&mut world);
            let body =
                add(&mut world, [0.05, 0.02, 0.4], Collider::new(shape).density(3.0 / volume));
            launch(&mut world, body, [0.2, 0.0, -2.0]);
            let [_, angular] = momentum(&world);
            assert_momentum_is_kept(&mut world, 0.5);
            // As if the line of its 6 kg·m/s had moved by less than 2 cm.
            assert_close(momentum(&world)[1], angular, 0.12);
            assert!(velocity(&world, body).z > -1.6, "{}", velocity(&world, body));
        }
    }
}

#[test]
fn a_soft_body_hands_momentum_to_cloth_jelly_and_water_and_none_is_lost() {
    for add_target in TARGETS {
        let mut world = weightless();
        add_target(&mut world);
        let cube = SoftBody::cube(Vec3::new(0.05, 0.0, 0.4), 0.2, 4, 3.0, 3000.0);
        let cube = world.add_soft_body(cube.velocity(Vec3::NEG_Z * 2.0)).unwrap();
        assert_momentum_is_kept(&mut world, 0.5);
        assert!(mean(world.soft_body(cube).unwrap().velocities().iter().map(|it| it.z)) > -1.6);
    }
}

/// Nothing damps the bounces, and after three seconds a start 10 µm away gives another path. So now and
/// then a box hops over an edge.
#[test]
fn a_pinned_sheet_holds_a_dropped_box_and_throws_it_no_higher() {
    let rim = (0..24 * 24).filter(|at| [at % 24, at / 24].iter().any(|&it| it == 0 || it == 23));
    let (rim, corners): (Vec<u32>, _) = (rim.collect(), corners_of(24).to_vec());
    let low = [0.05, 1.0, 5.0, 20.0].map(|mass| (mass, 0.15, &corners));
    let mut hopped = 0;
    for (mass, height, pins) in low.into_iter().chain([(1.0, 0.5, &rim), (20.0, 0.5, &rim)]) {
        let mut world = world_with(|_| {});
        let sheet = world.add_soft_body(sheet(1.0, 24, 0.0).pin(pins.clone())).unwrap();
        let parcel = Collider::new(Shape::cuboid(Vec3::splat(0.1))).density(mass / 0.008);
        let parcel = add(&mut world, [0.03, 0.0, height], parcel);
        for tick in 1..=100 {
            run_for(&mut world, 0.05);
            let (at, body) = (position(&world, parcel), world.body(parcel).unwrap());
            let spin = body.angular_velocity().length_squared() * 0.2 * 0.2 / 6.0;
            let reach = at.z + (body.linear_velocity().length_squared() + spin) / (2.0 * 9.81);
            assert!(reach < height, "{mass} kg could rise to {reach} m");

            let lowest = least(points(&world, sheet).iter().map(|it| it.z));
            let is_held = at.z > lowest + 0.09 && at.z > -0.4;
            let may_have_hopped = tick > 60 && at.truncate().abs().max_element() > 0.4;
            assert!(is_held || may_have_hopped, "{mass} kg is at {at}");
            hopped += usize::from(tick == 100 && !is_held);
        }
    }
    assert!(hopped <= 1, "{hopped} boxes left their sheets");
}

#[test]
fn refinement_keeps_a_rope_from_stretching_under_a_heavy_load() {
    let [plain, refined] = [1, 8].map(|parts| {
        let mut world = world_with(|settings| settings.soft_refinement = parts);
        let line: Vec<_> = (0..11).map(|at| Vec3::NEG_Z * 0.1 * at as f32).collect();
        let rope = world.add_soft_body(SoftBody::rope(&line, 0.1, f32::INFINITY).pin([0])).unwrap();
        let weight = Collider::new(Shape::cuboid(Vec3::splat(0.05))).density(2400.0);
        let weight = world.add_body(body_at([0.0, 0.0, -1.05], weight).damping(5.0, 5.0)).unwrap();
        world.soft_body_mut(rope).unwrap().attach(10, weight).unwrap();
        run_for(&mut world, 3.0);
        -1.05 - position(&world, weight).z
    });
    // It carries 24 times its own mass, so its substeps are five times as short.
    assert_near(plain / refined, 25.0, 3.0);
    assert!(refined < 0.01, "{refined}");
}

#[test]
fn a_light_box_under_a_heavy_soft_body_is_neither_crushed_nor_thrown() {
    let mut world = on_floor();
    let mat = Collider::new(Shape::cuboid(Vec3::new(0.4, 0.4, 0.05))).density(20.0);
    let mat = add(&mut world, Vec3::Z * 0.05, mat);
    let cube = SoftBody::cube(Vec3::Z * 0.4, 0.5, 5, 40.0, 1e4).linear_damping(2.0);
    let cube = world.add_soft_body(cube).unwrap();
    run_for(&mut world, 3.0);
    assert_close(position(&world, mat), [0.0, 0.0, 0.05], 0.02);
    assert_close(middle(&world, cube), [0.0, 0.0, 0.35], 0.03);
}

#[test]
fn a_rope_carries_a_body_that_is_attached_until_it_is_removed() {
    let mut world = world_with(|_| {});
    let line: Vec<_> = (0..6).map(|at| Vec3::NEG_Z * 0.2 * at as f32).collect();
    let rope = SoftBody::rope(&line, 0.6, 500.0).linear_damping(5.0).pin([0]);
    let rope = world.add_soft_body(rope).unwrap();
    let weight = Collider::new(Shape::cuboid(Vec3::splat(0.05))).density(2000.0);
    let weight = world.add_body(body_at([0.0, 0.0, -1.05], weight).damping(5.0, 5.0)).unwrap();
    world.soft_body_mut(rope).unwrap().attach(5, weight).unwrap();
    run_for(&mut world, 4.0);
    let (of_rope, of_weight) = (1.5 * GRAVITY / 500.0, 5.0 * 2.0 * GRAVITY / 500.0);
    assert_close(position(&world, weight), [0.0, 0.0, -1.05 - of_rope - of_weight], 0.01);

    world.remove_body(weight).unwrap();
    run_for(&mut world, 4.0);
    assert_close(points(&world, rope)[5], [0.0, 0.0, -1.0 - of_rope], 0.003);
}

#[test]
fn a_kinematic_body_tows_what_is_attached_and_carries_what_lies_on_it() {
    let mut world = world_with(|_| {});
    let tray = RigidBody::kinematic().collider(Shape::cuboid(Vec3::new(1.0, 1.0, 0.1)));
    let tray = world.add_body(tray.linear_velocity(Vec3::new(1.0, 0.0, 0.2))).unwrap();
    let lying = world.add_soft_body(sheet(0.4, 6, 0.11).thickness(0.01)).unwrap();
    let hanging = world.add_soft_body(sheet(0.4, 6, -0.2)).unwrap();
    world.soft_body_mut(hanging).unwrap().attach(0, tray).unwrap();
    run_for(&mut world, 2.0);
    assert_close(points(&world, hanging)[0], [1.8, -0.2, 0.2], 0.005);
    let slip = middle(&world, lying) - Vec3::new(2.0, 0.0, 0.51);
    assert!((-0.11..-0.07).contains(&slip.x) && slip.z.abs() < 0.002, "{slip}");
}

#[test]
fn particles_wake_what_they_touch_and_nothing_else() {
    for add_target in TARGETS {
        let mut world = floored(world_with(|it| it.sleeping = true), ContactMaterial::default());
        let floor = world.bodies().last().unwrap().handle();
        let below = phalanx::Pose::new(Vec3::NEG_Z, Quat::IDENTITY);
        world.body_mut(floor).unwrap().set_pose(below).unwrap();
        let [near, far] =
            [0.0, 5.0].map(|x| add(&mut world, [x, 0.0, -0.8], Shape::cuboid(Vec3::splat(0.2))));
        let sleeps = |world: &World, body| world.body(body).unwrap().is_sleeping();
        run_for(&mut world, 1.0);
        add_target(&mut world);
        run_for(&mut world, 0.1);
        assert!(sleeps(&world, near));
        run_for(&mut world, 0.3);
        assert!(!sleeps(&world, near) && sleeps(&world, far));
    }
}

#[test]
fn particles_pass_through_triggers_and_other_groups() {
    for add_target in TARGETS {
        let mut world = world_with(|_| {});
        let slab = Collider::new(Shape::cuboid(Vec3::new(2.0, 2.0, 0.1)));
        add_fixed(&mut world, Vec3::NEG_Z * 0.5, slab.clone().trigger());
        add_fixed(&mut world, Vec3::NEG_Z, slab.groups(CollisionGroups::NONE));
        add_target(&mut world);
        world.step();
        let falling = momentum(&world)[0] * 60.0;
        run_for(&mut world, 59.0 / 60.0);
        assert_close(momentum(&world)[0], falling, 1e-3 * falling.length());
    }
}

#[test]
fn a_stream_drags_a_rough_plate_more_than_a_smooth_one() {
    let [smooth, rough] = [0.0, 1.0].map(|friction| {
        let (mut world, mut settings) = (weightless(), FluidSettings::with_spacing(SPACING));
        (settings.friction, settings.viscosity) = (friction, 50.0);
        let plate = Collider::new(Shape::cuboid(Vec3::new(2.0, 1.0, 0.05))).density(50.0);
        let plate = add(&mut world, Vec3::NEG_Z * 0.05, plate);
        let water = world.add_fluid(settings).unwrap();
        let film = up_to([0.4, 0.4, 0.1]).translated(Vec3::new(-0.2, -0.2, 0.0));
        world.fluid_mut(water).unwrap().fill(film, Vec3::X).unwrap();
        assert_momentum_is_kept(&mut world, 0.3);
        velocity(&world, plate).x
    });
    assert!(smooth.abs() < 1e-3 && rough > 0.2, "{smooth} and {rough}");
}

#[test]
fn a_heavy_body_that_comes_near_does_not_jolt_a_curtain() {
    let mut world = world_with(|_| {});
    let curtain = SoftBody::cloth(Vec3::ZERO, Vec2::splat(2.0), [40; 2], 0.5, f32::INFINITY);
    let curtain =
        curtain.rotation(Quat::from_rotation_x(-FRAC_PI_2)).pin(0..40).linear_damping(5.0);
    let curtain = world.add_soft_body(curtain).unwrap();
    run_for(&mut world, 2.0);
    let ball = body_at([-0.16, 0.0, -1.0], Shape::cuboid(Vec3::new(0.12, 0.2, 0.2)));
    world.add_body(ball.gravity_scale(0.0)).unwrap();
    let before = middle(&world, curtain).z;
    let speed = |world: &World| {
        most(world.soft_body(curtain).unwrap().velocities().iter().map(|it| it.length()))
    };
    assert!(peak(&mut world, 0.5, speed) < 0.5);
    assert!(middle(&world, curtain).z > before + 0.005, "it has stiffened");
}

#[test]
fn a_book_lies_on_a_cloth_on_the_floor_and_rises_with_it() {
    let mut world = on_floor();
    let cloth = world.add_soft_body(sheet(1.0, 24, 0.01).thickness(0.01)).unwrap();
    let book = Collider::new(Shape::cuboid(Vec3::new(0.12, 0.1, 0.01))).density(1000.0);
    let book = add(&mut world, Vec3::Z * 0.1, book);
    run_for(&mut world, 1.0);
    assert_close(position(&world, book), [0.0, 0.0, 0.03], 0.004);
    for corner in corners_of(24) {
        let inward = -points(&world, cloth)[corner as usize] * 0.1;
        let mut cloth = world.soft_body_mut(cloth).unwrap();
        cloth.pin(corner).unwrap();
        cloth.set_velocity(corner, inward + Vec3::Z * 0.5).unwrap();
    }
    run_for(&mut world, 2.0);
    assert!(position(&world, book).z > 0.4, "{}", position(&world, book));
}

#[test]
fn a_sheet_that_a_soft_body_strikes_is_not_driven_through_a_wall() {
    for (gap, speed) in [(0.05, 12.0), (0.1, 20.0), (0.15, 20.0)] {
        let mut world = weightless();
        add_fixed(&mut world, Vec3::NEG_Z * 0.01, Shape::cuboid(Vec3::new(9.0, 9.0, 0.01)));
        let sheet = world.add_soft_body(sheet(1.0, 32, gap)).unwrap();
        let cube = SoftBody::cube(Vec3::Z * 0.7, 0.3, 5, 5.0, 1e4);
        world.add_soft_body(cube.velocity(Vec3::NEG_Z * speed)).unwrap();
        run_for(&mut world, 0.15);
        assert!(least(points(&world, sheet).iter().map(|point| point.z)) > 0.0);
    }
}

#[test]
fn a_coarse_cube_lies_on_a_fine_sheet() {
    let mut world = world_with(|settings| settings.soft_refinement = 1);
    world.add_soft_body(sheet(1.0, 48, 0.0).pin(0..48 * 48)).unwrap();
    let cube = world
        .add_soft_body(SoftBody::cube(Vec3::Z * 0.6, 0.5, 3, 5.0, 1e4).linear_damping(3.0))
        .unwrap();
    run_for(&mut world, 1.0);
    assert!((0.25..0.5).contains(&middle(&world, cube).z), "{}", middle(&world, cube));
}

#[test]
fn what_is_attached_keeps_up_with_a_body_that_is_put_in_place() {
    let mut world = world_with(|_| {});
    let hook = world.add_body(RigidBody::kinematic()).unwrap();
    let cape = world.add_soft_body(sheet(0.4, 6, 0.0)).unwrap();
    world.soft_body_mut(cape).unwrap().attach(0, hook).unwrap();
    for step in 1..=60 {
        let pose = phalanx::Pose::new(Vec3::X * 0.1 * step as f32, Quat::IDENTITY);
        world.body_mut(hook).unwrap().set_pose(pose).unwrap();
        world.step();
    }
    assert_close(points(&world, cape)[0], [5.8, -0.2, 0.0], 1e-3);
}
