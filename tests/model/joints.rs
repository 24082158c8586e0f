//! Joints, their units, and the layout of `qpos` and `qvel`.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use crate::support::*;

#[test]
fn degrees_apply_to_ranges_and_references_but_not_to_gains_or_controls() {
    let world = jointed(
        r#"range="-90 180" ref="45" springref="90" damping="2" stiffness="3" margin="0.1""#,
    );
    let servo = r#"<position joint="j" kp="5" kv="6" ctrlrange="-90 90"/>"#;
    let model = load(&format!("{world}<actuator>{servo}</actuator>"));
    let (joint, servo) = (&model.joints()[0], &model.actuators()[0]);
    assert_close(joint.range, [-PI / 2.0, PI]);
    assert_close(
        [model.reference_positions()[0], model.spring_positions()[0]],
        [PI / 4.0, PI / 2.0],
    );
    assert_eq!((joint.damping, joint.stiffness, joint.limit.unwrap().margin), (2.0, 3.0, 0.1));
    assert_eq!(
        (servo.gain[0], -servo.bias[2], servo.control_range),
        (5.0, 6.0, Some([-90.0, 90.0]))
    );
}

#[test]
fn a_slide_is_in_metres_whatever_the_unit_of_angles() {
    let model = load(&jointed(r#"type="slide" range="-1 2" ref="1""#));
    assert_eq!(model.joints()[0].range, [-1.0, 2.0]);
    assert_eq!(model.reference_positions(), [1.0]);
}

#[test]
fn a_range_that_does_not_bind_stays_as_written_like_mujoco() {
    let model = load(&jointed(r#"range="-10 20" limited="false""#));
    assert_eq!((model.joints()[0].range, model.joints()[0].limit), ([-10.0, 20.0], None));
}

#[test]
fn a_reversed_range_limits_nothing_and_warns() {
    let model = load(&jointed(r#"range="20 10""#));
    assert_eq!(model.joints()[0].limit, None);
    assert!(model.warnings()[0].contains(r#"line 1: <joint name="j">: range does not increase"#));
    assert_invalid(&jointed(r#"range="20 10" limited="true""#), "lower end");
}

#[test]
fn without_autolimits_a_range_must_say_whether_it_binds() {
    let strict = |attributes| format!(r#"<compiler autolimits="false"/>{}"#, jointed(attributes));
    assert_invalid(&strict(r#"range="0 1""#), "range needs limited");
    assert!(load(&strict(r#"range="0 1" limited="true""#)).joints()[0].limit.is_some());
}

#[test]
fn coordinates_follow_the_joints_in_order() {
    let model = load(&format!(
        r#"<worldbody>
             <body pos="1 2 3" euler="0 0 90"> <freejoint/> {BALL}
               <body> <joint type="ball"/> <joint type="slide" axis="0 3 4" ref="5"/> {BALL} </body>
             </body>
           </worldbody>"#
    ));
    let starts = model.joints().iter().map(|joint| (joint.first_coordinate, joint.first_dof));
    assert_eq!(starts.collect::<Vec<_>>(), [(0, 0), (7, 6), (11, 9)]);
    assert_eq!((model.coordinate_count(), model.dof_count()), (12, 10));
    let half = FRAC_1_SQRT_2;
    let expected = [1.0, 2.0, 3.0, half, 0.0, 0.0, half, 1.0, 0.0, 0.0, 0.0, 5.0];
    assert_eq!(model.reference_positions(), expected);
    assert_close(model.joints()[2].axis, [0.0, 0.6, 0.8]);
}

#[test]
fn the_actuator_force_range_binds_only_hinges_and_slides() {
    let bounds = |kind| {
        let model = load(&jointed(&format!(r#"type="{kind}" actuatorfrcrange="-1 2""#)));
        model.joints()[0].actuator_force_range
    };
    assert_eq!((bounds("hinge"), bounds("ball")), (Some([-1.0, 2.0]), None));
}

#[test]
fn impossible_combinations_of_joints_are_rejected() {
    for (joints, cause) in [
        ("<freejoint/><joint/>", "more than 6"),
        (r#"<joint type="ball"/><joint/>"#, "only slides may follow"),
        (r#"<joint type="ball" range="10 20"/>"#, "from 0"),
        (r#"<joint axis="0 0 0"/>"#, "the axis is zero"),
        (r#"<body><freejoint/><geom size="1"/></body>"#, "top level"),
    ] {
        assert_invalid(&body(&format!("{joints}{BALL}")), cause);
    }
    assert_invalid("<worldbody><joint/></worldbody>", "the world cannot move");
}
