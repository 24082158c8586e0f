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
        ("asset", "model"),
        ("worldbody", "replicate"),
        ("worldbody", "flexcomp"),
        ("actuator", "muscle"),
        ("equality", "flex"),
        ("sensor", "clock"),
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
        ("<option @/>", "integrator", "implicitfast", "discrete"),
        ("<option><flag @/></option>", "override", "disable", "enable"),
        (&geom, "type", "sphere", "sdf"),
        (&geom, "gap", "0.1", "-0.1"),
        (&geom, "shellinertia", "false", "true"),
        (&geom, "fluidshape", "none", "ellipsoid"),
        (&geom, "surfacevel", "0 0 0 0 0 0", "0 1 0 0 0 0"),
        (&joint, "stiffness", "1 0 0", "1 0 2"),
        (&tendon, "armature", "0", "1"),
        (&servo, "delay", "0", "0.1"),
        (&servo, "armature", "0", "0.1"),
    ] {
        load(&template.replace('@', &format!("{name}={neutral:?}")));
        assert_refused(&template.replace('@', &format!("{name}={active:?}")), name);
    }
}

#[test]
fn a_class_is_refused_only_through_an_element_that_keeps_its_value() {
    let with = |joint| {
        let classes = r#"<default>
            <default class="plastic"><joint springyield="1"/><geom type="sdf"/><muscle/></default>
        </default>"#;
        format!("{classes}{}", jointed(joint))
    };
    load(&with(""));
    load(&with(r#"class="plastic" springyield="0""#));
    assert_refused(&with(r#"class="plastic""#), r#"line 2: <joint>: springyield="1""#);
}

#[test]
fn empty_sections_unused_looks_and_solver_tuning_change_nothing() {
    let dressed = load(
        r#"<option solver="PGS" iterations="3" tolerance="0"><flag energy="enable"/></option>
           <size nconmax="9"/> <statistic extent="2"/> <visual><map znear="0.1"/></visual>
           <custom><numeric name="n" data="1"/></custom> <sensor/> <equality/> <keyframe/>
           <asset><texture name="t" file="absent.png"/><material name="m" texture="t"/></asset>
           <worldbody><body name="a" user="1">
             <light pos="0 0 1"/> <camera fovy="30"/> <geom size="0.1"/>
           </body></worldbody>"#,
    );
    assert_eq!(dressed, load(&body(BALL)));
    assert!(dressed.warnings().is_empty());
}
