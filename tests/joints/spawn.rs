//! Models in a world. The joint-space solver is an independent implementation of the same mechanics.

use phalanx::glam::{Quat, Vec3};
use phalanx::{Backend, Batch, Field, Model, Pose, World, WorldError, WorldSettings};

use super::{assert_near, largest_gap, run};

/// Stacked and off-centre joints, a ball, a welded body, rotors, springs, dampers, servos and a medium.
const ARM: &str = r#"<mujoco><option timestep="0.0005" density="30" viscosity="0.1"/>
<default><geom contype="0" conaffinity="0"/></default>
<worldbody><body pos="0 0 1" euler="10 20 30">
  <joint name="rail" type="slide" axis="1 0 0" stiffness="80" damping="1" armature="2" springref="0.1"/>
  <joint name="shoulder" axis="0 1 0" pos="0.1 0 0" ref="20" armature="0.3"/>
  <joint axis="0 0 1" damping="0.2"/>
  <geom type="capsule" fromto="0 0 0 0.4 0 0" size="0.04"/>
  <body pos="0.4 0 0" euler="0 30 0"><geom type="box" size="0.05 0.03 0.08"/>
    <body pos="0 0.1 0"><joint name="wrist" type="ball" pos="0 0 0.05" stiffness="2" armature="0.01"/>
      <geom type="capsule" fromto="0 0 0 0 0.3 0" size="0.03"/></body></body></body>
  <body pos="1 1 1"><freejoint/><geom type="box" size="0.1 0.2 0.3" pos="0.1 0 0"/></body>
  <body pos="2 1 1"><joint type="free" armature="0.5" damping="0.3"/><geom size="0.1" pos="0 0.1 0"/></body>
</worldbody>
<actuator><position joint="shoulder" kp="10" kv="1" gear="1.5"/><motor joint="wrist" gear="0 1 1"/></actuator>
</mujoco>"#;

fn world_for(model: &Model) -> World {
    World::new(WorldSettings::for_model(model)).unwrap()
}

#[test]
fn a_spawned_model_moves_as_it_does_in_joint_space() {
    let model = Model::from_xml(ARM).unwrap();
    let velocities = Vec::from_iter((0..model.dof_count()).map(|dof| (dof as f32).cos()));
    let mut batch = Batch::new(&model, 1).unwrap();
    batch.set(Field::Qvel, &velocities).unwrap();
    batch.set(Field::Ctrl, &[0.5, 0.2]).unwrap();
    batch.step(800);

    let mut world = world_for(&model);
    let handle = world.spawn(&model, Pose::new(Vec3::ONE, Quat::from_rotation_z(1.0))).unwrap();
    let mut instance = world.instance_mut(handle).unwrap();
    instance.set_state(model.reference_positions(), &velocities).unwrap();
    instance.set_controls(&[0.5, 0.2]).unwrap();
    run(&mut world, 0.4);

    let instance = world.instance(handle).unwrap();
    for (field, values, tolerance) in
        [(Field::Qpos, instance.positions(), 5e-3), (Field::Qvel, instance.velocities(), 5e-2)]
    {
        let expected = batch.get(field);
        let is_near = values.iter().zip(&expected).all(|(a, b)| (a - b).abs() < tolerance);
        assert!(is_near, "{values:?} is not {expected:?}");
    }
}

#[test]
fn a_models_limits_and_contact_pairs_hold() {
    let model = Model::from_xml(
        r#"<mujoco><worldbody><geom type="plane" size="1 1 1"/>
        <body pos="0 0 0.2"><freejoint/><geom size="0.1"/></body>
        <body pos="1 0 0.2"><joint type="slide" range="-0.5 0"/><geom size="0.1" contype="0" conaffinity="0"/></body>
        <body pos="2 0 2"><joint type="ball" range="0 30"/><geom size="0.1" pos="1 0 0"/></body>
        </worldbody></mujoco>"#,
    )
    .unwrap();
    let mut world = world_for(&model);
    let handle = world.spawn(&model, Pose::IDENTITY).unwrap();
    run(&mut world, 1.0);
    let positions = world.instance(handle).unwrap().positions();
    assert_near(positions[2], 0.1, 1e-3);
    assert_near(positions[7], -0.5, 1e-3);
    assert_near(positions[8], 15_f32.to_radians().cos(), 1e-3);
}

#[test]
fn the_bundled_models_hold_together_under_random_controls() {
    for name in ["cartpole", "pendulum", "quadruped", "humanoid"] {
        let path = format!("{}/../assets/{name}.xml", env!("CARGO_MANIFEST_DIR"));
        shake(&Model::from_file(path).unwrap(), 10_000);
    }
}

#[test]
#[cfg(feature = "gymnasium")]
fn gymnasiums_models_hold_together_under_random_controls() {
    let folder = std::env::var("GYMNASIUM_ASSETS").expect("GYMNASIUM_ASSETS names their folder");
    for name in ["ant", "hopper", "humanoid"] {
        shake(&Model::from_file(format!("{folder}/{name}.xml")).unwrap(), 10_000);
    }
}

#[test]
fn heavy_rotors_between_light_links_do_not_ring() {
    let leg = |turn| {
        format!(
            r#"<body euler="0 0 {turn}"><joint name="hip{turn}" pos="0.3 0 0"/><geom fromto="0.3 0 0 0.55 0 0"/>
            <body pos="0.55 0 0"><joint name="knee{turn}" axis="0 1 0"/><geom fromto="0 0 0 0.6 0 0"/></body></body>"#
        )
    };
    let motors = |turn| format!(r#"<motor joint="hip{turn}"/><motor joint="knee{turn}"/>"#);
    let [legs, motors] = [leg, motors].map(|part| [0, 120, 240].map(part).concat());
    let xml = format!(
        r#"<mujoco><option timestep="0.01" gravity="0 0 0"/><default><motor gear="120"/>
        <joint armature="1.5" damping="1" range="-40 40"/><geom type="capsule" size="0.06" density="8" contype="0"/></default>
        <worldbody><body><freejoint/><geom type="sphere" size="0.25"/>{legs}</body></worldbody>
        <actuator>{motors}</actuator></mujoco>"#
    );
    shake(&Model::from_xml(&xml).unwrap(), 1000);
}

fn shake(model: &Model, steps: usize) {
    let (mut world, mut random) = (world_for(model), fastrand::Rng::with_seed(1));
    let handle = world.spawn(model, Pose::IDENTITY).unwrap();
    let (mut gap, mut speed) = (0.0_f32, 0.0_f32);
    for _ in 0..steps {
        let controls = Vec::from_iter(model.actuators().iter().map(|actuator| {
            let [low, high] = actuator.control_range.unwrap_or([-1.0, 1.0]);
            low + (high - low) * random.f32()
        }));
        world.instance_mut(handle).unwrap().set_controls(&controls).unwrap();
        world.step();
        gap = gap.max(largest_gap(&world));
        let rates = world.instance(handle).unwrap().velocities();
        speed = rates.iter().fold(speed, |most, rate| most.max(rate.abs()));
    }
    println!("{}: largest gap {gap} m, largest rate {speed}", model.name());
    assert_eq!(world.drain_events().count(), 0, "it diverged");
    assert!(gap < 5e-3 && speed < 200.0);
}

#[test]
fn a_bad_state_is_refused_and_a_despawned_model_leaves_nothing() {
    let model = Model::from_xml(ARM).unwrap();
    let mut world = world_for(&model);
    assert!(world.spawn(&model, Pose::new(Vec3::NAN, Quat::IDENTITY)).is_err());
    let handle = world.spawn(&model, Pose::IDENTITY).unwrap();
    let before = world.state_hash();
    let mut instance = world.instance_mut(handle).unwrap();
    assert!(instance.set_controls(&[0.0]).is_err());
    assert!(
        instance
            .set_state(model.reference_positions(), &vec![f32::NAN; model.dof_count()])
            .is_err()
    );
    assert_eq!(world.state_hash(), before);

    let body = world.bodies().nth(1).unwrap().handle();
    world.remove_body(body).unwrap();
    world.step();
    world.despawn(handle).unwrap();
    world.step();
    assert_eq!((world.body_count(), world.joints().count()), (0, 0));
    assert_eq!(world.despawn(handle), Err(WorldError::StaleHandle("instance")));
}

#[test]
fn a_model_in_a_medium_sleeps_unless_a_motor_is_running() {
    let model = Model::from_xml(
        r#"<mujoco><option density="1.2" viscosity="2e-5"/><worldbody><geom type="plane" size="1 1 1"/>
        <body name="ball" pos="0 0 0.1"><freejoint/><geom size="0.1"/></body>
        <body name="cart" pos="1 0 1"><joint name="rail" type="slide" axis="1 0 0"/><geom size="0.1" mass="2"/></body>
        </worldbody><actuator><motor joint="rail"/></actuator></mujoco>"#,
    )
    .unwrap();
    let mut world = World::new(WorldSettings::game()).unwrap();
    let handle = world.spawn(&model, Pose::IDENTITY).unwrap();
    world.instance_mut(handle).unwrap().set_controls(&[0.01]).unwrap();
    run(&mut world, 4.0);
    assert_eq!(Vec::from_iter(world.bodies().map(|body| body.is_sleeping())), [false, true, false]);
    assert_near(world.instance(handle).unwrap().positions()[7], 0.04, 1e-3);
    let rail = world.joints().next().unwrap();
    assert_near(rail.position(), 0.04, 1e-3);
    assert_near(rail.velocity(), 0.02, 1e-3);
}

#[test]
fn hashes_are_equal_across_threads_and_back_ends_as_models_come_and_go() {
    let model = scenes::bundled("quadruped");
    let hash = |backend, threads| {
        let mut settings = WorldSettings::fast();
        (settings.backend, settings.substeps) = (Some(backend), 2);
        let (mut world, mut random) = (World::new(settings).unwrap(), fastrand::Rng::with_seed(2));
        // They overlap their neighbours, so they make one island that is large enough for a team.
        let place = |at: usize| Vec3::new((at % 6) as f32, (at / 6) as f32, 0.0) * 0.45;
        let spawn =
            |world: &mut World, at| world.spawn(&model, Pose::new(place(at), Quat::IDENTITY));
        let mut handles = Vec::from_iter((0..30).map(|at| spawn(&mut world, at).unwrap()));
        scenes::pool(threads).install(|| {
            for round in 0..4 {
                world.despawn(handles[round * 7]).unwrap();
                handles[round * 7] = spawn(&mut world, round * 7).unwrap();
                for &handle in &handles {
                    let controls = Vec::from_iter(model.actuators().iter().map(|_| random.f32()));
                    world.instance_mut(handle).unwrap().set_controls(&controls).unwrap();
                }
                run(&mut world, 0.05);
            }
        });
        assert_eq!(world.drain_events().count(), 0, "it diverged");
        let rates = handles.iter().flat_map(|&handle| world.instance(handle).unwrap().velocities());
        (world.state_hash(), Vec::from_iter(rates.map(|rate| rate.to_bits())))
    };
    let expected = hash(Backend::fastest(), 3);
    Backend::available().for_each(|backend| assert!(hash(backend, 1) == expected, "{backend:?}"));
}
