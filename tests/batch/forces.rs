//! Springs, dampers, drag, servos and limits against closed forms.

use std::f32::consts::{PI, TAU};

use phalanx::{Batch, Field};

use crate::motion::period;
use crate::support::{GRAVITY, assert_all_near, assert_within, model, run_for, world};

const MASS: f32 = 2.0;

/// About any axis, of the ball in [`jointed`].
const MOMENT: f32 = 0.4 * MASS * 0.5 * 0.5;

/// A ball on a joint named "j". Unless `attributes` say otherwise, its axis is vertical.
fn jointed(attributes: &str) -> String {
    format!(r#"<body><joint name="j" {attributes}/><geom size="0.5" mass="{MASS}"/></body>"#)
}

/// The state in which a joint ends up under a steady control.
fn settled(joint: &str, actuator: &str, control: f32) -> Batch {
    let mut batch = Batch::new(&model("", &jointed(joint), actuator), 1).unwrap();
    batch.set(Field::Ctrl, &[control]).unwrap();
    run_for(&mut batch, 6.0);
    batch
}

#[test]
fn a_spring_swings_at_its_natural_frequency_with_the_armature_included() {
    for (joint, inertia) in [(r#"type="slide" axis="1 0 0""#, MASS), (r#"type="hinge""#, MOMENT)] {
        let mut batch = world("", &jointed(&format!(r#"{joint} stiffness="30" armature="0.7""#)));
        batch.set(Field::Qpos, &[0.4]).unwrap();
        assert_within(period(&mut batch), TAU * ((inertia + 0.7) / 30.0).sqrt(), 1e-4);
    }
}

#[test]
fn a_ball_joint_spring_swings_back_in_half_a_period() {
    // A stiffness of π² times the moment makes the period two seconds.
    let joint = format!(r#"type="ball" stiffness="{}""#, PI * PI * MOMENT);
    let mut batch = world(r#"integrator="RK4""#, &jointed(&joint));
    batch.set(Field::Qpos, &[0.5, 0.5, -0.5, 0.5]).unwrap();
    run_for(&mut batch, 1.0);
    assert_all_near(&batch.get(Field::Qpos), &[0.5, -0.5, 0.5, -0.5], 1e-5, "qpos");
}

#[test]
fn a_damper_slows_a_wheel_exponentially() {
    let mut batch = world(r#"integrator="RK4""#, &jointed(r#"damping="0.3""#));
    batch.set(Field::Qvel, &[5.0]).unwrap();
    run_for(&mut batch, 1.0);
    assert_within(batch.get(Field::Qvel)[0], 5.0 * (-0.3 / MOMENT).exp(), 1e-5);
}

#[test]
fn euler_stays_stable_under_damping_that_is_faster_than_the_step() {
    let mut batch = world(r#"timestep="0.01""#, &jointed(r#"damping="200""#));
    batch.set(Field::Qvel, &[5.0]).unwrap();
    batch.step(2);
    let kept = MOMENT / (MOMENT + 0.01 * 200.0);
    assert_within(batch.get(Field::Qvel)[0], 5.0 * kept * kept, 1e-4);
}

#[test]
fn a_falling_plate_reaches_the_speed_at_which_drag_bears_its_weight() {
    let plate = r#"<body><freejoint/><geom type="box" size="0.3 0.2 0.05" mass="2"/></body>"#;
    let mut batch = world(r#"density="40""#, plate);
    run_for(&mut batch, 4.0);
    let terminal = (2.0 * MASS * GRAVITY / (40.0 * 0.6 * 0.4)).sqrt();
    assert_within(batch.get(Field::Qvel)[2], -terminal, 1e-4);
}

#[test]
fn a_cube_in_a_viscous_wind_drifts_with_it_and_sinks_by_stokes_law() {
    let cube = r#"<body><freejoint/><geom type="box" size="0.1 0.1 0.1" mass="2"/></body>"#;
    let mut batch = world(r#"viscosity="8" wind="1.5 0 0""#, cube);
    run_for(&mut batch, 4.0);
    let terminal = MASS * GRAVITY / (6.0 * PI * 8.0 * 0.1);
    assert_all_near(&batch.get(Field::Qvel)[..3], &[1.5, 0.0, -terminal], 1e-4, "qvel");
}

#[test]
fn a_position_servo_sags_by_its_load_over_its_gain() {
    let batch = settled(r#"type="slide""#, r#"<position joint="j" kp="200" kv="30"/>"#, 0.5);
    assert_within(batch.get(Field::Qpos)[0], 0.5 - MASS * GRAVITY / 200.0, 1e-4);
}

#[test]
fn a_position_servo_reaches_a_target_past_a_half_turn_the_long_way() {
    let batch = settled("", r#"<position joint="j" kp="20" kv="4"/>"#, 5.0);
    assert_within(batch.get(Field::Qpos)[0], 5.0, 1e-4);
}

#[test]
fn a_velocity_servo_shares_its_target_with_the_damper() {
    let batch = settled(r#"damping="1""#, r#"<velocity joint="j" kv="3"/>"#, 2.0);
    assert_within(batch.get(Field::Qvel)[0], 2.0 * 3.0 / (3.0 + 1.0), 1e-4);
}

#[test]
fn controls_and_forces_are_clamped_before_the_gear() {
    for (range, force) in [(r#"ctrlrange="-1 0.5""#, 0.5), (r#"forcerange="-1 0.25""#, 0.25)] {
        let batch =
            settled(r#"damping="2""#, &format!(r#"<motor joint="j" gear="4" {range}/>"#), 9.0);
        assert_within(batch.get(Field::Qvel)[0], 4.0 * force / 2.0, 1e-4);
    }
}

/// How far a steady acceleration presses into the limits below: (1 − impedance) · a · τ².
fn overshoot(acceleration: f32) -> f32 {
    (1.0 - 0.9) * acceleration * 0.02 * 0.02
}

const LIMIT: &str = r#"solreflimit="0.02 1" solimplimit="0.9 0.9 0.001""#;

#[test]
fn a_hinge_limit_holds_at_either_end_and_past_a_half_turn() {
    for (torque, end) in [(8.0, 4.0), (-8.0, -0.5)] {
        let batch = settled(&format!(r#"range="-0.5 4" {LIMIT}"#), r#"<motor joint="j"/>"#, torque);
        assert_within(batch.get(Field::Qpos)[0] - end, overshoot(torque / MOMENT), 0.01);
    }
}

#[test]
fn a_slide_limit_bears_a_weight_a_margin_from_its_end() {
    let joint = format!(r#"type="slide" range="-0.3 1" margin="0.1" {LIMIT}"#);
    let mut batch = world("", &jointed(&joint));
    run_for(&mut batch, 2.0);
    assert_within(-0.2 - batch.get(Field::Qpos)[0], overshoot(GRAVITY), 0.01);
}

#[test]
fn a_ball_joint_limit_holds_its_angle() {
    let joint = format!(r#"type="ball" range="0 0.8" damping="1" {LIMIT}"#);
    let batch = settled(&joint, r#"<motor joint="j" gear="0.6 0 0.8"/>"#, 8.0);
    let angle = 2.0 * batch.get(Field::Qpos)[0].acos();
    assert_within(angle - 0.8, overshoot(8.0 / MOMENT), 0.01);
}
