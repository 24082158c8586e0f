//! A caller's own pool. Rayon's global one is the whole process's, so this test has a process to itself.

use phalanx::glam::Vec3;
use phalanx::{Batch, Field, RigidBody, Shape, World, WorldSettings};
use scenes::{bundled, pool};

#[test]
fn work_in_a_callers_pool_never_starts_the_global_one() {
    let model = bundled("quadruped");
    let mut batch = Batch::new(&model, 64).unwrap();
    let mut world = World::new(WorldSettings::game()).unwrap();
    world.add_body(RigidBody::fixed().collider(Shape::Plane)).unwrap();
    for place in 0..2000_u16 {
        let position = Vec3::new(f32::from(place % 50), f32::from(place / 50), 0.5);
        world
            .add_body(RigidBody::dynamic().position(position).collider(Shape::sphere(0.5)))
            .unwrap();
    }

    pool(2).install(|| {
        batch.set(Field::BodyMass, &batch.get(Field::BodyMass)).unwrap();
        batch.step(3);
        (0..3).for_each(|_| world.step());
    });
    assert!(rayon::ThreadPoolBuilder::new().build_global().is_ok(), "it has been started");
}
