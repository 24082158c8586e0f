//! A restored world goes on as the one that was saved does.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use phalanx::animation::Ragdoll;
use phalanx::glam::{Vec2, Vec3, vec3};
use phalanx::{
    Backend, Batch, ConvexHull, Elasticity, Event, Field, Pose, RigidBody, Shape, SoftBody,
    SoftConstraint, World, WorldSettings,
};
use scenes::all_models;
use scenes::snapshots::{crane, read_world};

use crate::yard::Yard;

const STEPS: usize = 70;

#[test]
fn a_world_that_is_restored_before_every_step_keeps_up_with_one_that_never_is() {
    let (mut original, mut relay, mut story) = (Yard::new(), Yard::new(), String::new());
    let mut has_slept = false;
    for step in 0..STEPS {
        relay = relay.resumed(None);
        assert_eq!(relay.describe(), original.describe(), "before step {step}");
        let seen = original.play(step);
        assert_eq!(relay.play(step), seen, "after step {step}");
        let [own, other] = [&original, &relay].map(|yard| yard.world.snapshot().to_bytes());
        assert!(own == other, "the bytes differ after step {step}");
        has_slept |= original.world.bodies().any(|body| body.is_sleeping());
        story += &seen;
    }
    for event in ["ContactBegan", "ContactEnded", "TriggerEntered", "TriggerLeft", "StaleHandle"] {
        assert!(story.contains(event), "the yard has no {event}");
    }
    assert!(has_slept && !story.contains("Diverged"));
}

#[test]
fn a_run_goes_on_on_any_back_end() {
    let mut original = Yard::after(30);
    let backends = Vec::from_iter(Backend::available());
    let mut copies = Vec::from_iter(backends.iter().map(|&one| original.resumed(Some(one))));
    for step in 30..50 {
        let seen = original.play(step);
        for (copy, &backend) in copies.iter_mut().zip(&backends) {
            assert_eq!((copy.play(step), copy.world.backend()), (seen.clone(), backend));
        }
    }
}

#[test]
fn a_world_can_be_rolled_back_again_and_again() {
    let mut yard = Yard::after(32);
    let (saved, ragdoll) = (yard.world.snapshot(), yard.ragdoll.clone());
    let first = Vec::from_iter((32..42).map(|step| yard.play(step)));
    for _ in 0..2 {
        yard.world.restore(&saved).unwrap();
        yard.ragdoll = ragdoll.clone();
        assert_eq!(Vec::from_iter((32..42).map(|step| yard.play(step))), first);
    }
}

/// It runs itself again, and is the other process when it finds `FOLDER` set.
#[test]
fn a_run_goes_on_in_another_process() {
    const FOLDER: &str = "PHALANX_TEST_RESUME_FROM";

    let go_on = |mut yard: Yard| {
        yard.sensors.clear();
        String::from_iter((18..30).map(|step| yard.play(step)))
    };
    if let Some(folder) = env::var_os(FOLDER).map(PathBuf::from) {
        let [world, ragdoll] =
            ["world", "ragdoll"].map(|name| fs::read(folder.join(name)).unwrap());
        let (world, ragdoll) =
            (read_world(&world).unwrap(), Ragdoll::from_bytes(&ragdoll).unwrap());
        return fs::write(folder.join("story"), go_on(Yard { world, ragdoll, sensors: vec![] }))
            .unwrap();
    }
    let name = format!("resume-{}", std::process::id());
    let (folder, yard) = (&Path::new(env!("CARGO_TARGET_TMPDIR")).join(name), Yard::after(18));
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("world"), yard.world.snapshot().to_bytes()).unwrap();
    fs::write(folder.join("ragdoll"), yard.ragdoll.to_bytes()).unwrap();
    let mut other = Command::new(env::current_exe().unwrap());
    other.args(["--exact", "continuing::a_run_goes_on_in_another_process"]).env(FOLDER, folder);
    assert!(other.output().unwrap().status.success());
    assert_eq!(fs::read_to_string(folder.join("story")).unwrap(), go_on(yard));
    fs::remove_dir_all(folder).unwrap();
}

fn through_bytes(world: &World) -> World {
    let (snapshot, mut copy) = (world.snapshot(), World::new(WorldSettings::default()).unwrap());
    copy.restore(&World::read_snapshot(&snapshot.to_bytes(), snapshot.models()).unwrap()).unwrap();
    copy
}

fn assert_relay_keeps_up(world: &mut World, steps: usize) -> Vec<Event> {
    let mut relay = through_bytes(world);
    for step in 0..steps {
        world.step();
        relay.step();
        assert_eq!(relay.state_hash(), world.state_hash(), "step {step}");
        relay = through_bytes(&relay);
    }
    let events = Vec::from_iter(world.drain_events());
    assert_eq!(Vec::from_iter(relay.drain_events()), events);
    events
}

#[test]
fn a_body_with_more_contacts_than_there_are_colours_goes_on_too() {
    let mut world = World::new(WorldSettings::fast()).unwrap();
    world.add_body(RigidBody::fixed().collider(Shape::Plane)).unwrap();
    let tray = RigidBody::dynamic().collider(Shape::cuboid(vec3(1.2, 1.2, 0.02)));
    world.add_body(tray.position(Vec3::Z * 0.02)).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for at in 0..100 {
        let place = vec3((at % 10) as f32 * 0.21 - 0.95, (at / 10) as f32 * 0.21 - 0.95, 0.14);
        let ball = RigidBody::dynamic().position(place).collider(Shape::sphere(0.1));
        world.add_body(ball.linear_velocity(vec3(random.f32(), random.f32(), 0.5) - 0.5)).unwrap();
    }
    assert_relay_keeps_up(&mut world, 30);
}

#[test]
fn what_has_diverged_can_be_saved() {
    let mut world = Yard::after(3).world;
    for body in Vec::from_iter(world.bodies().map(|body| body.handle())) {
        world.body_mut(body).unwrap().apply_force(Vec3::splat(-1e38)).ok();
    }
    let sheet = world.soft_bodies().next().unwrap().handle();
    world.soft_body_mut(sheet).unwrap().set_velocity(4, Vec3::splat(1e30)).unwrap();
    let events = assert_relay_keeps_up(&mut world, 4);
    assert!(events.iter().any(|event| matches!(event, Event::Diverged(_))));
}

#[test]
fn a_cloth_of_several_tiles_goes_on_too() {
    let mut world = World::new(WorldSettings::default()).unwrap();
    let sheet = SoftBody::cloth(Vec3::Z, Vec2::new(4.0, 0.1), [700, 3], 1.0, 1e3);
    let damped = Elasticity::new(1e-3, 0.01);
    let sheet = sheet.elasticity(SoftConstraint::Shear, damped).pin([0, 699]);
    world.add_soft_body(sheet.velocity(Vec2::ONE.extend(3.0))).unwrap();
    assert_relay_keeps_up(&mut world, 3);
}

#[test]
fn a_shared_shape_is_stored_once_and_is_shared_again() {
    let mut random = fastrand::Rng::with_seed(2);
    let points = Vec::from_iter((0..500).map(|_| vec3(random.f32(), random.f32(), random.f32())));
    let rock = RigidBody::fixed().collider(Shape::Hull(ConvexHull::new(&points).unwrap()));
    let mut world = World::new(WorldSettings::game()).unwrap();
    (0..10).for_each(|_| _ = world.add_body(rock.clone()).unwrap());
    let bytes = world.snapshot().to_bytes();
    assert!(bytes.len() < 2 * size_of_val(&points[..]));
    assert!(read_world(&bytes).unwrap().snapshot().to_bytes() == bytes);
}

#[test]
fn every_model_goes_on_when_spawned_and_after_the_time_step_has_changed() {
    for model in all_models() {
        let mut settings = WorldSettings::default();
        let mut world = World::new(settings).unwrap();
        let robot = world.spawn(&model, Pose::IDENTITY).unwrap();
        let controls = vec![0.3; model.actuators().len()];
        world.instance_mut(robot).unwrap().set_controls(&controls).unwrap();
        world.step();
        settings.timestep = 0.001;
        world.set_settings(settings).unwrap();
        assert_relay_keeps_up(&mut world, 4);
    }
}

#[test]
fn what_follows_from_parameters_in_a_batch_is_derived_again_to_the_bit() {
    for model in all_models() {
        // The last world is in a pack where nothing is set.
        let [mut batch, mut other] = [9, 9].map(|worlds| Batch::new(&model, worlds).unwrap());
        let (mask, all) = (Vec::from_iter((0..9).map(|world| world == 0)), Vec::from_iter(0..9));
        for &field in Field::ALL.iter().filter(|field| field.is_settable()) {
            let values = Vec::from_iter(batch.get(field).iter().map(|value| value * 1.1));
            batch.set_where(&mask, field, &values).unwrap();
        }
        batch.step(2);
        let bytes = batch.snapshot(&all).unwrap().to_bytes();
        other.restore(&other.read_snapshot(&bytes).unwrap(), &all).unwrap();
        batch.step(2);
        other.step(2);
        assert_eq!(other.state_hash(), batch.state_hash(), "{}", model.name());
    }
}

#[test]
fn a_body_that_is_spun_beyond_all_precision_keeps_a_pose_that_can_be_saved() {
    let mut world = World::new(WorldSettings::game()).unwrap();
    world.add_body(RigidBody::fixed().collider(Shape::Plane)).unwrap();
    for power in 8..16 {
        let cube = RigidBody::dynamic().collider(Shape::cuboid(Vec3::splat(0.1)));
        let cube = cube.position(vec3(0.0, power as f32, 0.1));
        let speed = 10_f32.powi(power);
        world.add_body(cube.linear_velocity(vec3(speed, 0.0, -speed))).unwrap();
    }
    assert_relay_keeps_up(&mut world, 3);
}

#[test]
fn a_robot_that_has_slept_or_lost_a_body_goes_on_too() {
    let model = crane();
    let mut settings = WorldSettings::fast();
    (settings.sleep_speed, settings.sleep_delay) = (10.0, 0.02);
    let mut world = World::new(settings).unwrap();
    let robot = world.spawn(&model, Pose::IDENTITY).unwrap();
    (0..6).for_each(|_| world.step());
    let [mast, hook] = [1, 2].map(|at| world.bodies().nth(at).unwrap().handle());
    assert!(world.body(mast).unwrap().is_sleeping());

    // It is woken within a step, and so acts with the forces that it had when it fell asleep.
    let ball = RigidBody::dynamic().position(vec3(0.2, 0.0, 1.0)).collider(Shape::sphere(0.05));
    world.add_body(ball.linear_velocity(Vec3::NEG_Z * 15.0)).unwrap();
    assert_relay_keeps_up(&mut world, 6);
    world.remove_body(hook).unwrap();
    world.instance_mut(robot).unwrap().set_controls(&[1.0, 0.2]).unwrap();
    assert_relay_keeps_up(&mut world, 4);
}
