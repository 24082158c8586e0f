//! What the snapshots' tests and their fuzz target ask of any bytes.

use std::sync::LazyLock;

use phalanx::animation::Ragdoll;
use phalanx::glam::Vec3;
use phalanx::{Batch, Field, Model, QueryFilter, Ray, SnapshotError, World, WorldSettings};
use xxhash_rust::xxh3::xxh3_64;

/// The text of the model that the kept snapshots are of.
pub const CRANE: &str = include_str!("../snapshots/crane.xml");

/// How many bytes come before a snapshot's record.
pub const HEADER: usize = 20;

/// That model.
pub fn crane() -> Model {
    static MODEL: LazyLock<Model> = LazyLock::new(|| Model::from_xml(CRANE).unwrap());
    MODEL.clone()
}

/// Makes a snapshot's length and checksum right, whatever has been done to it.
pub fn reseal(bytes: &mut [u8]) {
    let Some(length) = bytes.len().checked_sub(HEADER + 8) else { return };
    bytes[HEADER - 8..HEADER].copy_from_slice(&(length as u64).to_le_bytes());
    let (sealed, checksum) = bytes.split_at_mut(HEADER + length);
    checksum.copy_from_slice(&xxh3_64(sealed).to_le_bytes());
}

/// The world that some bytes hold.
pub fn read_world(bytes: &[u8]) -> Result<World, SnapshotError> {
    let mut world = World::new(WorldSettings::default()).unwrap();
    world.restore(&World::read_snapshot(bytes, &[crane()])?).map(|()| world)
}

/// Reads bytes as whatever their mark says. What is accepted must be usable, and storable again.
pub fn exercise(bytes: &[u8]) -> Result<(), SnapshotError> {
    match bytes.get(3) {
        Some(b'B') => exercise_batch(bytes),
        Some(b'R') => Ragdoll::from_bytes(bytes).map(exercise_ragdoll),
        _ => read_world(bytes).map(exercise_world),
    }
}

fn exercise_batch(bytes: &[u8]) -> Result<(), SnapshotError> {
    let mut batch = Batch::new(&crane(), 2).unwrap();
    let snapshot = batch.read_snapshot(bytes)?;
    if batch.restore(&snapshot, &[0, 1]).is_ok() {
        batch.step(2);
        batch.get(Field::Sensordata);
        batch.read_snapshot(&batch.snapshot(&[1, 0]).unwrap().to_bytes()).unwrap();
    }
    Ok(())
}

fn exercise_ragdoll(mut ragdoll: Ragdoll) {
    let mut world = read_world(include_bytes!("../snapshots/kept/world-1.bin")).unwrap();
    let mut pose = ragdoll.skeleton().rest_pose();
    // Any of these may be refused, since its handles can be anything.
    ragdoll.follow(&mut world, &pose, 0.5).ok();
    ragdoll.carry(&mut world, Default::default(), &pose, 1.0).ok();
    ragdoll.read(&world, 1.0, &mut pose).ok();
    Ragdoll::from_bytes(&ragdoll.to_bytes()).unwrap();
    ragdoll.remove(&mut world);
}

fn exercise_world(mut world: World) {
    let written = world.snapshot().to_bytes();
    assert!(read_world(&written).unwrap().snapshot().to_bytes() == written);
    if !is_cheap(&world) {
        return;
    }
    world.step();
    world.step();
    look_at(&world);
    read_world(&world.snapshot().to_bytes()).unwrap();

    for instance in Vec::from_iter(world.instances().map(|instance| instance.handle())) {
        world.despawn(instance).unwrap();
    }
    for body in Vec::from_iter(world.bodies().map(|body| body.handle())) {
        world.remove_body(body).unwrap();
    }
}

/// Valid settings can ask for a million sweeps in a step, which would only slow the search.
fn is_cheap(world: &World) -> bool {
    let settings = world.settings();
    let are_few = settings.substeps * settings.contact_iterations <= 16
        && settings.timestep < 0.05
        && settings.soft_timestep > 1e-3
        && settings.soft_refinement <= 8;
    are_few
        && world.fluids().all(|fluid| {
            let settings = fluid.settings();
            let is_slow = settings.gas_constant < 1e3 && settings.courant_number > 0.1;
            let is_thin = settings.viscosity < 10.0 && settings.artificial_viscosity < 0.1;
            is_slow && is_thin && settings.most_particles < 1000
        })
}

fn look_at(world: &World) {
    for body in world.bodies() {
        body.interpolated_pose();
        body.contacts().count();
    }
    for joint in world.joints() {
        joint.position();
        joint.gap();
    }
    world.instances().for_each(|instance| drop(instance.get(Field::Sensordata)));
    world.soft_bodies().for_each(|body| drop(body.normals()));
    world.fluids().for_each(|fluid| drop(fluid.particles()));
    world.cast_ray(Ray::new(Vec3::new(-5.0, 0.0, 0.1), Vec3::X), QueryFilter::default()).unwrap();
}
