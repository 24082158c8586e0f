//! Physics that the engine lacks is refused by name, but only where it would take effect.

use phalanx::ModelErrorKind;

use crate::support::*;

#[track_caller]
fn assert_refused(sections: &str, feature: &str) {
    assert_fails(try_load(sections), ModelErrorKind::Unsupported, feature);
}

#[test]
fn unsupported_elements_are_named() {
    for (section, tag) in [
        ("asset", "mesh"),
        ("asset", "hfield"),
        ("worldbody", "frame"),
        ("worldbody", "replicate"),
        ("worldbody", "flexcomp"),
        ("contact", "pair"),
        ("tendon", "spatial"),
        ("actuator", "general"),
        ("actuator", "muscle"),
        ("equality", "weld"),
        ("sensor", "gyro"),
        ("keyframe", "key"),
        ("extension", "plugin"),
    ] {
        let feature = format!("<{tag}> in <{section}> is not supported");
        assert_refused(&format!("<{section}><{tag}/></{section}>"), &feature);
    }
}

#[test]
fn unsupported_attributes_are_named_unless_they_are_neutral() {
    let geom = body(r#"<geom size="1" @/>"#);
    let joint = jointed("@");
    let servo = jointed("") + r#"<actuator><position joint="j" @/></actuator>"#;
    let tendon = jointed("") + r#"<tendon><fixed @><joint joint="j" coef="1"/></fixed></tendon>"#;
    for (template, name, neutral, active) in [
        ("<compiler @/>", "coordinate", "local", "global"),
        ("<compiler @/>", "fusestatic", "false", "true"),
        ("<compiler @/>", "alignfree", "false", "true"),
        ("<option @/>", "integrator", "Euler", "implicitfast"),
        ("<option @/>", "cone", "pyramidal", "elliptic"),
        ("<option @/>", "impratio", "1.0", "10"),
        ("<option @/>", "noslip_iterations", "0", "3"),
        ("<option><flag @/></option>", "contact", "enable", "disable"),
        ("<option><flag @/></option>", "override", "disable", "enable"),
        ("<worldbody><body @/></worldbody>", "mocap", "false", "true"),
        ("<worldbody><body @/></worldbody>", "gravcomp", "0", "1"),
        (&geom, "type", "sphere", "mesh"),
        (&geom, "condim", "3", "6"),
        (&geom, "shellinertia", "false", "true"),
        (&geom, "fluidshape", "none", "ellipsoid"),
        (&geom, "surfacevel", "0 0 0 0 0 0", "0 1 0 0 0 0"),
        (&joint, "frictionloss", "0.0", "0.1"),
        (&joint, "stiffness", "1 0 0", "1 0 2"),
        (&joint, "springdamper", "0 0", "1 1"),
        (&tendon, "stiffness", "0", "1"),
        (&tendon, "range", "0 0", "0 1"),
        (&servo, "dampratio", "0", "1"),
        (&servo, "timeconst", "0", "0.1"),
        (&servo, "armature", "0", "0.1"),
        (&servo, "site", "", "s"),
    ] {
        load(&template.replace('@', &format!("{name}={neutral:?}")));
        assert_refused(&template.replace('@', &format!("{name}={active:?}")), name);
    }
}

#[test]
fn a_class_is_refused_only_through_an_element_that_keeps_its_value() {
    let with = |joint| {
        let classes = r#"<default>
            <default class="dry"><joint frictionloss="1"/><geom type="mesh"/><muscle/></default>
        </default>"#;
        format!("{classes}{}", jointed(joint))
    };
    load(&with(""));
    load(&with(r#"class="dry" frictionloss="0""#));
    assert_refused(&with(r#"class="dry""#), r#"line 2: <joint>: frictionloss="1""#);
}

#[test]
fn empty_sections_looks_and_solver_tuning_change_nothing() {
    let dressed = load(
        r#"<option solver="PGS" iterations="3" tolerance="0"><flag energy="enable"/></option>
           <size nconmax="9"/> <statistic extent="2"/> <visual><map znear="0.1"/></visual>
           <custom><numeric name="n" data="1"/></custom> <sensor/> <equality/> <keyframe/>
           <asset><texture name="t" file="absent.png"/><material name="m" texture="t"/></asset>
           <worldbody><body name="a" user="1">
             <light pos="0 0 1"/> <camera fovy="30"/> <geom size="0.1" material="m" rgba="1 0 0 1"/>
           </body></worldbody>"#,
    );
    assert_eq!(dressed, load(&body(BALL)));
    assert!(dressed.warnings().is_empty());
}
