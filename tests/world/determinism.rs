//! The same calls give the same bits on any threads and back end.

use phalanx::glam::{Quat, Vec3};
use phalanx::{Backend, Collider, ContactMaterial, RigidBody, Shape};

use crate::support::*;

/// A heap that is large enough for a team of threads, among loose bodies, with a paddle that stirs
/// it and bodies that come and go. Returns a hash for every tenth step.
fn history(backend: Backend, threads: usize) -> Vec<u64> {
    let mut random = fastrand::Rng::with_seed(3);
    let settings =
        world_with(|settings| (settings.backend, settings.sleeping) = (Some(backend), true));
    let mut world = floored(settings, ContactMaterial::default());
    let paddle = RigidBody::kinematic().collider(Shape::cuboid(Vec3::new(2.0, 0.1, 0.4)));
    world.add_body(paddle.angular_velocity(Vec3::Z)).unwrap();

    let mut any_body = |place: Vec3| {
        let shapes =
            [Shape::sphere(0.3), Shape::cuboid(Vec3::splat(0.25)), Shape::capsule(0.2, 0.12)];
        let material = ContactMaterial::new(random.f32(), 0.4 * f32::from(random.bool()));
        let collider = Collider::new(shapes[random.usize(..3)].clone()).material(material);
        body_at(place, collider).rotation(Quat::from_xyzw(
            random.f32(),
            random.f32(),
            random.f32(),
            0.5,
        ))
    };
    let grid = |i: usize| Vec3::new((i % 10) as f32, (i / 10 % 10) as f32, (i / 100) as f32);
    let heap = (0..500).map(|i| grid(i) * 0.55 + Vec3::new(-2.5, -2.5, 0.7));
    let loose = (0..100).map(|i| grid(i) * 2.0 + Vec3::new(10.0, 0.0, 0.4));
    let mut bodies: Vec<_> =
        heap.chain(loose).map(|place| world.add_body(any_body(place)).unwrap()).collect();

    scenes::pool(threads).install(|| {
        let hashes = (0..10).map(|round| {
            run_for(&mut world, 10.0 / 60.0);
            for turn in 0..5 {
                world.remove_body(bodies.swap_remove((round * 57 + turn * 101) % 500)).unwrap();
                bodies.push(world.add_body(any_body(grid(turn * 3) + Vec3::Z * 4.0)).unwrap());
            }
            world.state_hash()
        });
        hashes.collect()
    })
}

#[test]
fn threads_and_back_ends_give_the_same_bits() {
    assert_same_on_any_threads_and_back_end(history);
}
