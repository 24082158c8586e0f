//! The same calls give the same bits on any threads and back end.

use phalanx::glam::{Quat, Vec3};
use phalanx::{
    Aabb, Backend, Collider, ContactMaterial, Elasticity, Emitter, Event, RigidBody, Shape,
    SoftBody, SoftConstraint,
};

use crate::measures::*;
use crate::support::*;

/// Every kind of thing meets every other, with enough particles for several tasks.
fn history(backend: Backend, threads: usize) -> Vec<u64> {
    let settings = world_with(|it| (it.backend, it.sleeping) = (Some(backend), true));
    let mut world = floored(settings, ContactMaterial::default());
    let paddle = RigidBody::kinematic().collider(Shape::cuboid(Vec3::new(0.2, 0.02, 0.2)));
    world.add_body(paddle.angular_velocity(Vec3::Z * 3.0)).unwrap();
    add_fixed(&mut world, [0.4, -0.3, 0.0], mesh_box(Vec3::splat(0.1), false));
    let bodies = (0..).zip(solids()).map(|(at, (shape, _))| {
        let place = Vec3::new((at % 3) as f32 - 1.0, (at / 3) as f32 - 0.5, 0.7) * 0.5;
        let body = body_at(place, Collider::new(shape).density(300.0));
        world.add_body(body.rotation(Quat::from_xyzw(0.1, 0.2, 0.0, 1.0))).unwrap()
    });
    let bodies: Vec<_> = bodies.collect();

    let damped = Elasticity::new(0.1, 0.01);
    let cover = sheet(1.2, 47, 0.6).elasticity(SoftConstraint::Bend, damped).self_collision();
    let cover = world.add_soft_body(cover.wind(Vec3::X).velocity(Vec3::NEG_Z)).unwrap();
    world.soft_body_mut(cover).unwrap().attach(0, bodies[0]).unwrap();
    for place in [Vec3::Z * 0.75, Vec3::new(5.0, 0.0, 0.2), Vec3::new(7.0, 0.0, 0.1)] {
        let cube = SoftBody::cube(place, 0.2, 4, 1.0, 1e3)
            .elasticity(SoftConstraint::Volume, Elasticity::new(1e-5, 0.01));
        world.add_soft_body(cube).unwrap();
    }
    world.add_soft_body(sheet(1.0, 50, 0.1).position(Vec3::Y * 5.0).pin([0])).unwrap();

    let tank = Aabb::new(Vec3::new(-0.7, -0.5, 0.0), Vec3::new(0.7, 0.5, 1.0));
    let water = pour(&mut world, water_in(tank), Aabb::new(tank.min, tank.max.with_z(0.15)));
    let mut water = world.fluid_mut(water).unwrap();
    water.set_emitters(&[Emitter::new(Vec3::new(0.3, 0.3, 0.7), Vec3::NEG_Z * 3.0, 0.1)]).unwrap();
    water.set_drains(&[up_to([0.2; 3])]).unwrap();

    scenes::pool(threads).install(|| {
        let hashes = (0..5).map(|_| {
            run_for(&mut world, 4.0 / 60.0);
            assert_eq!(world.drain_events().count(), 0);
            world.state_hash()
        });
        hashes.collect()
    })
}

#[test]
fn threads_and_back_ends_give_the_same_bits() {
    assert_same_on_any_threads_and_back_end(history);
}

#[test]
fn a_soft_body_moves_the_same_alone_and_among_its_like() {
    let body = |at: u32| {
        let (place, size) = (Vec3::new(3.0 * at as f32, 0.0, 0.2), 0.2 + 0.01 * at as f32);
        let edges = Elasticity::new(1e-3, 0.001 * (at / 6 * at) as f32);
        SoftBody::cube(place, size, 3, size, 1.0)
            .elasticity(SoftConstraint::Structural, edges)
            .pin([at])
    };
    let run = |backend, bodies: std::ops::Range<u32>| {
        let mut world =
            floored(world_with(|it| it.backend = Some(backend)), ContactMaterial::default());
        let bodies: Vec<_> = bodies.map(|at| world.add_soft_body(body(at)).unwrap()).collect();
        scenes::pool(1).install(|| run_for(&mut world, 0.3));
        bodies.into_iter().flat_map(|body| points(&world, body)).collect::<Vec<_>>()
    };
    let alone: Vec<_> = (0..17).flat_map(|at| run(Backend::fastest(), at..at + 1)).collect();
    Backend::available().for_each(|backend| assert_eq!(run(backend, 0..17), alone));
}

#[test]
fn a_large_sheet_moves_the_same_however_its_tiles_are_shared_out() {
    let [one, many] = [1, 8].map(|threads| {
        let (mut world, bend) = (world_with(|_| {}), Elasticity::new(1.0, 0.01));
        add_fixed(&mut world, Vec3::ZERO, Shape::sphere(0.3));
        world
            .add_soft_body(sheet(1.0, 90, 0.32).elasticity(SoftConstraint::Bend, bend).pin([0]))
            .unwrap();
        scenes::pool(threads).install(|| run_for(&mut world, 0.2));
        world.state_hash()
    });
    assert_eq!(one, many);
}

#[test]
fn what_diverges_is_reported_and_the_rest_keep_their_bits() {
    let [calm, troubled] = [false, true].map(|has_trouble| {
        let mut world = on_floor();
        let witness = world.add_soft_body(sheet(0.5, 6, 0.2).pin([0])).unwrap();
        let ball = add(&mut world, [3.0, 0.0, 1.0], Shape::sphere(0.2));
        if has_trouble {
            let cloth = world.add_soft_body(sheet(0.5, 6, 5.0)).unwrap();
            world.soft_body_mut(cloth).unwrap().set_velocity(7, Vec3::Z * 3e38).unwrap();
            let mut settings = phalanx::FluidSettings::with_spacing(SPACING);
            settings.gravity = Some(Vec3::Z * 1e30);
            let water = pour(&mut world, settings, up_to([0.1; 3]).translated(Vec3::Z * 90.0));
            world.step();
            let events: Vec<_> = world.drain_events().collect();
            assert_eq!(events, [Event::SoftBodyDiverged(cloth), Event::FluidDiverged(water)]);
            assert!(points(&world, cloth).iter().all(|point| point.z == 5.0));
        } else {
            world.step();
        }
        run_for(&mut world, 1.0);
        assert_eq!(world.drain_events().count(), 0);
        (points(&world, witness), position(&world, ball))
    });
    assert_eq!(calm, troubled);
}
