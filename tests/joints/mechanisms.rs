//! Tendons, equalities, actuators and sensors of models that are spawned into a world.

use phalanx::glam::{Quat, Vec3};
use phalanx::{
    ActivationDynamics, ActuatorSpec, Batch, BodySpec, EqualitySpec, Field, GeomSpec,
    InstanceHandle, JointSpec, Model, ModelBuilder, Pose, Quantity, SensorSpec, Shape, SiteSpec,
    TendonSpec, World, WorldSettings,
};
use scenes::awkward;

use super::{GRAVITY, assert_near, run};

fn spawn(model: &Model) -> (World, InstanceHandle) {
    let mut world = World::new(WorldSettings::for_model(model)).unwrap();
    let handle = world.spawn(model, Pose::new(Vec3::ONE, Quat::from_rotation_z(1.0))).unwrap();
    (world, handle)
}

fn get(world: &World, handle: InstanceHandle, field: Field) -> Vec<f32> {
    world.instance(handle).unwrap().get(field)
}

#[test]
fn mechanisms_move_as_they_do_in_joint_space() {
    for name in ["tendons", "equalities", "activations"] {
        let model = awkward(name);
        let controls = vec![0.3; model.actuators().len()];
        let mut batch = Batch::new(&model, 1).unwrap();
        batch.set(Field::Ctrl, &controls).unwrap();
        batch.step((0.2 / model.options().timestep).round() as usize);

        let (mut world, handle) = spawn(&model);
        world.instance_mut(handle).unwrap().set_controls(&controls).unwrap();
        run(&mut world, 0.2);
        for field in [Field::Xpos, Field::TenLength, Field::Act] {
            let (actual, expected) = (get(&world, handle, field), batch.get(field));
            let is_near = actual.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 5e-3);
            assert!(is_near, "{field} of {name}: {actual:?} is not {expected:?}");
        }
    }
}

/// Weights of 1 and 3 kg on the two ends of a cord over a drum, and a floor 0.5 m under them.
fn atwood_machine() -> ModelBuilder {
    let weight = |name: &str, x: f32, mass: f32| {
        BodySpec::new(name)
            .position(Vec3::new(x, 0.0, 0.6))
            .joint(JointSpec::slide(Vec3::Z).name(name))
            .geom(GeomSpec::new(Shape::Sphere { radius: 0.1 }).mass(mass))
            .site(SiteSpec::new(name).shape(Shape::Sphere { radius: 0.2 }))
    };
    ModelBuilder::new("Atwood's machine")
        .geom(GeomSpec::new(Shape::Plane))
        .geom(GeomSpec::new(Shape::Sphere { radius: 0.3 }).name("drum").position(Vec3::Z * 3.0))
        .site(SiteSpec::new("top").position(Vec3::Z * 4.0))
        .body(weight("light", -0.3, 1.0))
        .body(weight("heavy", 0.3, 3.0))
        .tendon(TendonSpec::spatial("cord").site("light").wrap_beside("drum", "top").site("heavy"))
        .equality(EqualitySpec::tendon("cord"))
        .sensor(SensorSpec::new(Quantity::Touch, "heavy"))
        .sensor(SensorSpec::new(Quantity::Accelerometer, "light"))
}

#[test]
fn a_cord_over_a_drum_shares_the_weights_until_it_is_cut() {
    let (mut world, handle) = spawn(&atwood_machine().build().unwrap());
    run(&mut world, 0.3);
    assert_near(get(&world, handle, Field::Qvel)[0], 0.3 * GRAVITY / 2.0, 0.03);
    assert_near(get(&world, handle, Field::Sensordata)[3], 1.5 * GRAVITY, 0.1);

    run(&mut world, 2.0);
    assert_near(get(&world, handle, Field::Qpos)[0], 0.5, 3e-3);
    assert_near(get(&world, handle, Field::Sensordata)[0], 2.0 * GRAVITY, 0.2);

    world.instance_mut(handle).unwrap().set(Field::EqActive, &[0.0]).unwrap();
    run(&mut world, 1.5);
    assert_near(get(&world, handle, Field::Qpos)[0], -0.5, 3e-3);
    assert_near(get(&world, handle, Field::Sensordata)[0], 3.0 * GRAVITY, 0.2);
}

#[test]
fn an_integrating_servo_moves_at_the_speed_of_its_control() {
    let servo = ActuatorSpec::position("light", 4000.0, 0.0).damping_ratio(1.0);
    let model =
        atwood_machine().actuator(servo.dynamics(ActivationDynamics::Integrator)).build().unwrap();
    let (mut world, handle) = spawn(&model);
    world.instance_mut(handle).unwrap().set_controls(&[0.02]).unwrap();
    run(&mut world, 3.0);
    assert_near(get(&world, handle, Field::Act)[0], 0.06, 1e-4);
    assert_near(get(&world, handle, Field::Qvel)[1], -0.02, 1e-3);
}

#[test]
fn a_welded_body_follows_its_mocap_body() {
    let ball = BodySpec::new("ball")
        .joint(JointSpec::free())
        .geom(GeomSpec::new(Shape::Sphere { radius: 0.1 }));
    let model = ModelBuilder::new("grip").body(BodySpec::new("hand").mocap()).body(ball);
    let (mut world, handle) =
        spawn(&model.equality(EqualitySpec::weld("hand", "ball")).build().unwrap());
    run(&mut world, 2.0);
    let mut instance = world.instance_mut(handle).unwrap();
    instance.set(Field::MocapPos, &[0.2, 0.0, 0.1]).unwrap();
    instance.set(Field::MocapQuat, &[0.8, 0.6, 0.0, 0.0]).unwrap();
    run(&mut world, 1.0);
    for (&actual, expected) in
        get(&world, handle, Field::Qpos).iter().zip([0.2, 0.0, 0.1, 0.8, 0.6, 0.0, 0.0])
    {
        assert_near(actual, expected, 2e-3);
    }
}

#[test]
fn no_mocap_body_is_moved_if_one_has_been_removed() {
    let model = ModelBuilder::new("hands").body(BodySpec::new("left").mocap());
    let (mut world, handle) = spawn(&model.body(BodySpec::new("right").mocap()).build().unwrap());
    let [left, right] = ["left", "right"].map(|name| {
        let instance = world.instance(handle).unwrap();
        instance.body(instance.model().body_id(name).unwrap()).unwrap().0
    });
    world.remove_body(right).unwrap();
    world.instance_mut(handle).unwrap().set(Field::MocapPos, &[1.0; 6]).unwrap_err();
    assert_eq!(world.body(left).unwrap().pose().position, Vec3::ONE);
    assert_eq!(get(&world, handle, Field::MocapPos), [0.0; 6]);
}

#[test]
fn any_gain_on_a_speed_is_stable_on_a_free_body_or_along_a_tendon() {
    let slider = |at| {
        format!(
            r#"<body pos="{at} 1 0"><joint name="{at}" type="slide"/><geom size="0.03"/></body>"#
        )
    };
    let (sliders, terms) = (
        [1, 2, 3, 4].map(slider).concat(),
        [1, 2, 3, 4].map(|at| format!(r#"<joint joint="{at}" coef="1"/>"#)).concat(),
    );
    let model = Model::from_xml(&format!(
        r#"<mujoco><option gravity="0 0 0"/>
           <worldbody><body><freejoint/><geom size="0.05"/><site name="s"/></body>{sliders}</worldbody>
           <tendon><fixed name="t">{terms}</fixed></tendon>
           <actuator><velocity site="s" gear="0 0 0 0 0 1" kv="100"/><velocity tendon="t" kv="1e4"/></actuator></mujoco>"#
    ));
    let (mut world, handle) = spawn(&model.unwrap());
    world.instance_mut(handle).unwrap().set_controls(&[2.0, 4.0]).unwrap();
    run(&mut world, 1.0);
    assert_near(get(&world, handle, Field::Qvel)[5], 2.0, 0.01);
    assert_near(get(&world, handle, Field::TenVelocity)[0], 4.0, 0.01);
}
