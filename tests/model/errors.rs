//! Wrong files get one line that names the place and the cause.

use phalanx::{Model, ModelErrorKind};

use crate::support::*;

#[test]
fn an_error_gives_the_file_line_element_and_cause() {
    let folder = Folder::new("error-place");
    let part = "<mujoco>\r\n<!-- two\r\nlines -->\r\n<geom name=\"foot\" sise=\"1\"/></mujoco>";
    let part = folder.write("part.xml", part);
    let main = folder.write_model("main.xml", &body(r#"<include file="part.xml"/>"#));
    let error = Model::from_file(main).unwrap_err();
    let cause = r#"<geom name="foot">: unknown attribute "sise"; did you mean "size"?"#;
    assert_eq!(error.to_string(), format!("{}:4: {cause}", part.display()));
    assert_eq!((error.file(), error.line()), (Some(&*part), Some(4)));
}

#[test]
fn a_misspelt_word_gets_a_suggestion() {
    let actuator = |xml| {
        format!("{}<actuator>{xml}</actuator>", body(r#"<joint name="knee"/><geom size="1"/>"#))
    };
    for (sections, meant) in [
        ("<worldboddy/>".to_owned(), "worldbody"),
        (r#"<option integrator="rk4"/>"#.to_owned(), "RK4"),
        (r#"<option cone="eliptic"/>"#.to_owned(), "elliptic"),
        (
            r#"<default><default class="unused"><joint dampng="1"/></default></default>"#.into(),
            "damping",
        ),
        (body(r#"<geom type="capsual"/>"#), "capsule"),
        (body(r#"<geom class="mian"/>"#), "main"),
        (body(r#"<light difuse="1 1 1"/>"#), "diffuse"),
        (
            body(r#"<geom size="1" material="steal"/>"#)
                + r#"<asset><material name="steel"/></asset>"#,
            "steel",
        ),
        (actuator(r#"<motor joint="kne"/>"#), "knee"),
        (actuator(r#"<motor jiont="knee"/>"#), "joint"),
        (r#"<contact><exclude body1="world" body2="wrold"/></contact>"#.to_owned(), "world"),
    ] {
        assert_invalid(&sections, &format!("did you mean {meant:?}?"));
    }
}

#[test]
fn a_bad_geom_is_rejected_with_its_cause() {
    for (attributes, cause) in [
        (r#"size="0,5""#, r#"size="0,5": numbers take a decimal point"#),
        (r#"size="1cm""#, r#""1cm" is not a number"#),
        (r#"size="nan""#, "not finite"),
        (r#"size="1e39""#, "not finite"),
        (r#"size="1e30""#, "the mass must be finite"),
        (r#"size="1e-60""#, "must be positive"),
        (r#"size="1 1 1 1""#, "too many numbers"),
        (r#"size="1" pos="1 2""#, "3 numbers are needed"),
        (r#"size="1" contype="1.5""#, "whole number"),
        (r#"size="1" condim="2""#, "condim must be"),
        (r#"size="1" density="-1""#, "must not be negative"),
        (r#"size="1" quat="0 0 0 0""#, "quaternion is zero"),
        (r#"size="1" xyaxes="1 0 0 2 0 0""#, "parallel"),
        (r#"size="1" euler="1 0 0" zaxis="1 0 0""#, "only one of"),
        (r#"size="1" fromto="0 0 0 1 0 0""#, "fromto needs"),
        (r#"type="capsule" size="1""#, "each size of the capsule"),
        (r#"type="capsule" size="1" fromto="1 1 1 1 1 1""#, "coincide"),
        (r#"type="capsule" size="1" pos="1 0 0" fromto="0 0 0 1 0 0""#, "pos and fromto"),
        (r#"type="plane""#, "third size"),
        (r#"type="plane" size="1 1 1""#, "a body that moves"),
    ] {
        assert_invalid(&body(&format!("<joint/><geom {attributes}/>")), cause);
    }
}

#[test]
fn repeats_and_omissions_are_rejected() {
    assert_invalid(&body(r#"<body name="a"/>"#), r#"the name "a" is repeated"#);
    assert_invalid(&body(r#"<body name="world"/>"#), "repeated");
    assert_invalid(r#"<default><default class="main"/></default>"#, "repeated");
    assert_invalid("<default><geom/><geom/></default>", "only one");
    assert_invalid("<default><default/></default>", r#""class" is missing"#);
    assert_invalid(&body(r#"<inertial mass="1"/>"#), r#""pos" is missing"#);
    assert_invalid("<actuator><motor/></actuator>", "a joint, a tendon or a site");
    assert_invalid(r#"<option timestep="0"/>"#, "<option>: the timestep must be positive");
}

#[test]
fn malformed_xml_is_reported_at_its_line() {
    for (xml, line) in [
        ("", 1),
        ("<mujoco>\n<worldbody>\n</mujoco>", 3),
        ("<mujoco>\n<option timestep=\"1/>\n<option/></mujoco>", 2),
        ("<mujoco>\n<option timestep=1/></mujoco>", 2),
        ("<mujoco>\n<!-- open\n</mujoco>", 2),
        ("<mujoco>\n<worldbody>\n<body", 3),
        ("\n<html/>", 2),
    ] {
        let error = Model::from_xml(xml).unwrap_err();
        assert_eq!((error.kind(), error.line()), (ModelErrorKind::Invalid, Some(line)), "{error}");
    }
}

#[test]
fn the_users_text_cannot_break_or_swamp_the_line() {
    assert_invalid(&body(r#"<geom name="a&#10;b"/>"#), r#"<geom name="a\nb">"#);
    let error = try_load(&body(&format!(r#"<geom size="{}"/>"#, "x".repeat(100_000)))).unwrap_err();
    assert!(error.to_string().len() < 400);
}

#[test]
fn stray_text_warns_because_it_may_be_an_element_without_its_bracket() {
    let model = load(&body(r#"geom size="1"/>"#));
    assert!(model.warnings()[0].contains("geom size="));
    assert_eq!(model, load(&body("")));
}
