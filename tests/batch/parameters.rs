//! Values that differ from world to world.

use phalanx::{Batch, BatchError, Field, Model};
use scenes::{Player, awkward};

use crate::support::*;

/// A box on the floor with an arm. Each `@` is one of the numbers that are randomised.
const ROBOT: &str = r#"<option integrator="implicitfast" gravity="@ 0 -9.81" density="@1"/>
<worldbody><geom type="plane" size="1 1 1" friction="0.1"/>
  <body pos="0 0 0.099"><freejoint/><geom type="box" size="0.2 0.2 0.1" friction="@"/>
    <inertial mass="@" pos="@ 0 0" diaginertia="@ 1.5 1.2"/>
    <body pos="0 0 0.3">
      <joint name="j" axis="0 1 0" armature="@" damping="@" frictionloss="@" stiffness="@" range="0.01 1"/>
      <inertial mass="@" pos="0.3 0 0" diaginertia="0.01 0.01 0.01"/></body></body></worldbody>
<tendon><fixed range="0.02 1"><joint joint="j" coef="1"/></fixed></tendon>
<actuator><general joint="j" biastype="affine" gainprm="@" biasprm="0 -@0 1"/></actuator>"#;

const RANDOMISED: [Field; 11] = [
    Field::Gravity,
    Field::GeomFriction,
    Field::BodyMass,
    Field::BodyIpos,
    Field::BodyInertia,
    Field::DofArmature,
    Field::DofDamping,
    Field::DofFrictionloss,
    Field::JntStiffness,
    Field::ActuatorGainprm,
    Field::ActuatorBiasprm,
];

fn robot(seed: u64) -> Model {
    let mut random = fastrand::Rng::with_seed(seed);
    let gain = random.u32(1..9);
    let text = ROBOT.replace("@1", "50").replace("@0", &gain.to_string());
    let text = text.replace(r#"gainprm="@""#, &format!(r#"gainprm="{gain}""#));
    let mut parts = text.split('@').map(str::to_owned);
    let first = parts.next().unwrap();
    let text = parts.fold(first, |text, part| format!("{text}{}{part}", 0.35 + 0.6 * random.f32()));
    load(&text)
}

fn ten_steps(batch: &mut Batch, seeds: std::ops::Range<u64>) -> Vec<f32> {
    let mut player = Player::new(batch.model(), seeds);
    player.nudge(batch);
    player.play(batch, 2);
    batch.get(Field::Qvel)
}

#[test]
fn a_randomised_world_steps_as_a_model_with_those_values_does() {
    let mut compiled = Vec::from_iter((0..11).map(|seed| Batch::new(&robot(seed), 1).unwrap()));
    let mut batch = Batch::new(&robot(100), 11).unwrap();
    for field in RANDOMISED {
        let values = Vec::from_iter(compiled.iter().flat_map(|one| one.get(field)));
        assert_ne!(batch.get(field), values, "{field}");
        batch.set(field, &values).unwrap();
        assert_eq!(batch.get(field), values, "{field}");
    }
    let expected = (0..).zip(&mut compiled).flat_map(|(seed, one)| ten_steps(one, seed..seed + 1));
    assert_all_near(&ten_steps(&mut batch, 0..11), &Vec::from_iter(expected), 1e-6, "qvel");
}

#[test]
fn randomising_one_world_leaves_the_bits_of_the_others() {
    let [mut plain, mut batch] = [(); 2].map(|()| Batch::new(&robot(0), 3).unwrap());
    let other = Batch::new(&robot(1), 3).unwrap();
    for field in RANDOMISED {
        batch.set_where(&[false, true, false], field, &other.get(field)).unwrap();
    }
    let [plain, batch] = [&mut plain, &mut batch].map(|batch| ten_steps(batch, 0..3));
    assert_same_bits(&batch[..7], &plain[..7], "the first world");
    assert_same_bits(&batch[14..], &plain[14..], "the last world");
    assert_ne!(batch[7..14], plain[7..14]);
}

#[test]
fn a_reset_clears_the_inputs_and_keeps_the_parameters() {
    let mut batch = Batch::new(&awkward("equalities"), 2).unwrap();
    let inputs = [Field::MocapPos, Field::EqActive, Field::XfrcApplied, Field::QfrcApplied];
    let before = inputs.map(|field| batch.get(field));
    for field in inputs.into_iter().chain([Field::BodyMass]) {
        batch.set(field, &vec![2.0; 2 * field.len(batch.model())]).unwrap();
    }
    batch.reset();
    assert_eq!(inputs.map(|field| batch.get(field)), before);
    assert!(batch.get(Field::BodyMass).iter().all(|&mass| mass == 2.0));
}

#[test]
fn an_impossible_parameter_is_refused_and_changes_nothing() {
    let mut batch = Batch::new(&robot(0), 2).unwrap();
    let before = snapshot(&batch);
    for field in [Field::BodyMass, Field::BodyInertia, Field::DofArmature, Field::GeomFriction] {
        let mut values = batch.get(field);
        values.iter_mut().for_each(|value| *value *= 2.0);
        *values.last_mut().unwrap() = -1.0;
        let error = batch.set(field, &values).unwrap_err();
        assert!(matches!(error, BatchError::Impossible { world: 1, .. }), "{error}");
    }
    assert_same_worlds(&snapshot(&batch), &before, "after the refusals");
}

#[test]
fn an_applied_wrench_accelerates_a_body_by_newton_and_euler() {
    let ball = r#"<body><freejoint/><inertial mass="2" pos="0 0 0" diaginertia="4 4 4"/></body>"#;
    let mut batch = world("", ball);
    let wrench = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 2.0 * GRAVITY, 0.0, 8.0, 0.0];
    batch.set(Field::XfrcApplied, &wrench).unwrap();
    batch.set(Field::QfrcApplied, &[0.0, 6.0, 0.0, 0.0, 0.0, 2.0]).unwrap();
    assert_all_near(&batch.get(Field::Qacc), &[1.0, 3.0, 0.0, 0.0, 2.0, 0.5], 1e-5, "qacc");
}

#[test]
fn a_weld_follows_its_mocap_body_until_it_is_switched_off() {
    let model = load(
        r#"<worldbody><body name="hand" mocap="true"/><body name="held"><freejoint/><geom size="0.1"/></body></worldbody>
           <equality><weld body1="hand" body2="held"/></equality>
           <keyframe><key name="up" qpos="0 0 1 1 0 0 0" mpos="0 0 1"/></keyframe>"#,
    );
    let mut batch = Batch::new(&model, 2).unwrap();
    batch.reset_to(model.keyframe_id("up").unwrap()).unwrap();
    batch.set_where(&[true, false], Field::MocapPos, &[0.3, 0.0, 2.0].repeat(2)).unwrap();
    batch.set(Field::EqActive, &[1.0, 0.0]).unwrap();
    run_for(&mut batch, 1.0);
    let positions = batch.get(Field::Qpos);
    assert_all_near(&positions[..3], &[0.3, 0.0, 2.0], 1e-3, "the held body");
    assert_within(positions[9], 1.0 - GRAVITY / 2.0, 0.01);
}

#[test]
fn what_is_switched_off_stays_off() {
    let flags = r#"<option><flag gravity="disable" spring="disable" damper="disable" frictionloss="disable" actuation="disable"/></option>"#;
    let model = load(&format!(
        r#"{flags}<worldbody><body><joint name="j" type="slide" springref="1"/><geom size="1"/></body></worldbody>
           <actuator><intvelocity joint="j" actrange="-9 9"/></actuator>"#
    ));
    let mut batch = Batch::new(&model, 1).unwrap();
    for field in RANDOMISED.into_iter().chain([Field::Qvel, Field::Ctrl]) {
        batch.set(field, &vec![1.0; field.len(&model)]).unwrap();
    }
    batch.step(10);
    assert_eq!([batch.get(Field::Qvel), batch.get(Field::Act)], [[1.0], [0.0]]);
}

#[test]
fn without_actuation_its_gravity_compensation_is_off_too() {
    let model = load(
        r#"<option><flag actuation="disable"/></option>
           <worldbody><body gravcomp="1"><joint type="slide" actuatorgravcomp="true"/><geom size="1"/></body></worldbody>"#,
    );
    assert_within(Batch::new(&model, 1).unwrap().get(Field::Qacc)[0], -GRAVITY, 1e-6);
}
