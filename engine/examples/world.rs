//! Rolls a heavy ball into a stack of crates.

use phalanx::glam::Vec3;
use phalanx::{Collider, RigidBody, Shape, World, WorldError, WorldSettings};

fn main() -> Result<(), WorldError> {
    let mut world = World::new(WorldSettings::game())?;
    world.add_body(RigidBody::fixed().collider(Shape::Plane))?;
    let mut crates = Vec::new();
    for level in 0..5_u8 {
        let body = RigidBody::dynamic().position(Vec3::Z * (0.5 + f32::from(level)));
        crates.push(world.add_body(body.collider(Shape::cuboid(Vec3::splat(0.5))))?);
    }
    let ball = RigidBody::dynamic().collider(Collider::new(Shape::sphere(0.5)).density(8000.0));
    world.add_body(ball.position(Vec3::new(-5.0, 0.0, 0.5)).linear_velocity(Vec3::X * 15.0))?;

    while world.time() < 5.0 {
        world.step();
    }
    for handle in crates {
        println!("A crate lies at {:.2}.", world.body(handle)?.pose().position);
    }
    Ok(())
}
