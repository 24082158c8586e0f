//! Small worlds, and comparisons.

use phalanx::glam::Vec3;
use phalanx::{
    Backend, BodyHandle, Collider, ContactMaterial, RigidBody, Shape, World, WorldError,
    WorldSettings,
};

pub const GRAVITY: f32 = 9.81;

/// The game preset with sleeping off, changed by `adjust`.
pub fn world_with(adjust: impl FnOnce(&mut WorldSettings)) -> World {
    let mut settings = WorldSettings::game();
    settings.sleeping = false;
    adjust(&mut settings);
    World::new(settings).unwrap()
}

pub fn weightless() -> World {
    world_with(|settings| settings.gravity = Vec3::ZERO)
}

pub fn floored(mut world: World, material: ContactMaterial) -> World {
    let floor = Collider::new(Shape::Plane).material(material);
    world.add_body(RigidBody::fixed().collider(floor)).unwrap();
    world
}

pub fn on_floor() -> World {
    floored(world_with(|_| {}), ContactMaterial::default())
}

pub fn cube() -> Shape {
    Shape::cuboid(Vec3::splat(0.5))
}

pub fn body_at(position: impl Into<Vec3>, collider: impl Into<Collider>) -> RigidBody {
    RigidBody::dynamic().position(position.into()).collider(collider)
}

pub fn add(
    world: &mut World,
    position: impl Into<Vec3>,
    collider: impl Into<Collider>,
) -> BodyHandle {
    world.add_body(body_at(position, collider)).unwrap()
}

pub fn add_fixed(
    world: &mut World,
    position: impl Into<Vec3>,
    collider: impl Into<Collider>,
) -> BodyHandle {
    world.add_body(RigidBody::fixed().position(position.into()).collider(collider)).unwrap()
}

pub fn launch(world: &mut World, body: BodyHandle, velocity: impl Into<Vec3>) {
    world.body_mut(body).unwrap().set_velocity(velocity.into(), Vec3::ZERO).unwrap();
}

pub fn run_for(world: &mut World, seconds: f32) {
    watch(world, seconds, |_| {});
}

/// Steps, and shows the world to `observe` after each.
pub fn watch(world: &mut World, seconds: f32, mut observe: impl FnMut(&World)) {
    for _ in 0..(seconds / world.settings().timestep).round() as usize {
        world.step();
        observe(world);
    }
}

/// The largest value that `measure` gives after any step.
pub fn peak(world: &mut World, seconds: f32, measure: impl Fn(&World) -> f32) -> f32 {
    let mut most = f32::MIN;
    watch(world, seconds, |world| most = most.max(measure(world)));
    most
}

pub fn position(world: &World, body: BodyHandle) -> Vec3 {
    world.body(body).unwrap().pose().position
}

pub fn velocity(world: &World, body: BodyHandle) -> Vec3 {
    world.body(body).unwrap().linear_velocity()
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

#[track_caller]
pub fn assert_close(actual: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

#[track_caller]
pub fn assert_refused<T>(
    world: &mut World,
    cause: &str,
    attempt: impl FnOnce(&mut World) -> Result<T, WorldError>,
) {
    let before = (world.state_hash(), world.body_count(), *world.settings());
    let message = attempt(world).err().expect("it should be refused").to_string();
    assert!(message.contains(cause), "{message}");
    assert_eq!((world.state_hash(), world.body_count(), *world.settings()), before);
}

/// `history` gives the hashes of a run on a back end and so many threads.
pub fn assert_same_on_any_threads_and_back_end(history: fn(Backend, usize) -> Vec<u64>) {
    let expected = history(Backend::fastest(), 1);
    for threads in [2, 3] {
        assert_eq!(history(Backend::fastest(), threads), expected, "on {threads} threads");
    }
    for backend in Backend::available().skip(1) {
        assert_eq!(history(backend, 2), expected, "on {}", backend.name());
    }
}
