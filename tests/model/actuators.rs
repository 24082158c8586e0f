//! Actuators and tendons. The inherited gains are those that MuJoCo 4.2 compiles.

use phalanx::{Route, Transmission};

use crate::support::*;

/// The gain, stiffness and damping of a bare motor, position servo and velocity servo, in a class
/// that holds `inner` under a main class that holds `outer`.
fn laws(outer: &str, inner: &str) -> Vec<[f32; 3]> {
    let actuators =
        ["motor", "position", "velocity"].map(|tag| format!(r#"<{tag} joint="j" class="inner"/>"#));
    let model = load(&format!(
        r#"<default>{outer}<default class="inner">{inner}</default></default>
           {}<actuator>{}</actuator>"#,
        jointed(""),
        actuators.concat()
    ));
    model.actuators().iter().map(|law| [law.gain[0], -law.bias[1], -law.bias[2]]).collect()
}

const POSITION: &str = r#"<position kp="5" kv="2"/>"#;
const VELOCITY: &str = r#"<velocity kv="7"/>"#;

#[test]
fn a_servo_inherits_gains_only_from_its_own_tag() {
    assert_eq!(laws("", POSITION), [[1.0, 0.0, 0.0], [5.0, 5.0, 2.0], [1.0, 0.0, 1.0]]);
    assert_eq!(laws(POSITION, r#"<position kp="7"/>"#)[1], [7.0, 7.0, 2.0]);
}

#[test]
fn a_servo_looks_past_another_tag_to_an_ancestor_class() {
    assert_eq!(laws(POSITION, VELOCITY)[1..], [[5.0, 5.0, 2.0], [7.0, 0.0, 7.0]]);
}

#[test]
fn a_second_tag_in_one_class_erases_the_first_ones_gains() {
    assert_eq!(laws("", &format!("{POSITION}{VELOCITY}"))[1], [1.0, 1.0, 0.0]);
}

#[test]
fn servos_inherit_from_a_general_default_with_a_fixed_gain() {
    let fixed = r#"<general gainprm="4" biasprm="1 -2 -3"/>"#;
    assert_eq!(laws("", fixed), [[1.0, 0.0, 0.0], [4.0, 4.0, 3.0], [4.0, 0.0, 4.0]]);
    assert_eq!(laws("", r#"<general gainprm="4" gaintype="affine"/>"#)[1], [1.0, 1.0, 0.0]);
}

#[test]
fn gear_and_ranges_are_inherited_across_tags() {
    let model = load(&format!(
        r#"<default><position gear="2 3" ctrlrange="-1 1" forcerange="-4 4"/></default>
           {}<actuator><motor joint="j" gear="5" forcelimited="false"/></actuator>"#,
        jointed(r#"type="ball""#)
    ));
    let motor = &model.actuators()[0];
    assert_eq!(motor.gear, [5.0, 3.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!((motor.control_range, motor.force_range), (Some([-1.0, 1.0]), None));
}

#[test]
fn an_actuator_may_pull_on_a_tendon_that_is_written_after_it() {
    let model = load(&format!(
        r#"<actuator><motor tendon="t"/></actuator>
           <tendon><fixed name="t"><joint joint="j" coef="-2"/></fixed></tendon>{}"#,
        jointed("")
    ));
    let tendon = model.tendon_id("t").unwrap();
    assert_eq!(model.actuators()[0].transmission, Transmission::Tendon(tendon));
    assert_eq!(model[tendon].route, Route::Fixed(vec![(model.joint_id("j").unwrap(), -2.0)]));
}

#[test]
fn a_tendon_needs_distinct_hinges_or_slides() {
    let term = r#"<joint joint="j" coef="1"/>"#;
    let with =
        |joint, terms: &str| format!("{}<tendon><fixed>{terms}</fixed></tendon>", jointed(joint));
    assert_invalid(&with("", ""), "at least one joint");
    assert_invalid(&with("", &term.repeat(2)), "repeated");
    assert_invalid(&with(r#"type="ball""#, term), "a hinge or a slide");
}
