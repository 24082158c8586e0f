//! Classes, and settings that hold for the whole model.

use phalanx::glam::Vec3;
use phalanx::{Impedance, Integrator, Options, Shape};

use crate::support::*;

const CLASSES: &str = r#"
    <default>
      <default class="a"><geom size="0.5" pos="1 0 0"/></default>
      <default class="b"><geom type="capsule"/><default class="c"><geom size="0.3"/></default></default>
      <geom size="0.1 0.2"/>
    </default>"#;

#[test]
fn a_class_replaces_the_childclass_instead_of_adding_to_it() {
    let world = r#"<worldbody><body childclass="a"><geom class="b"/></body></worldbody>"#;
    let model = load(&format!("{CLASSES}{world}"));
    assert_eq!(model.geoms()[0].shape, Shape::Capsule { radius: 0.1, half_length: 0.2 });
    assert_eq!(model.geoms()[0].pose.position, Vec3::ZERO);
}

#[test]
fn a_childclass_reaches_down_until_another_replaces_it() {
    let world = r#"<worldbody><body childclass="a">
                     <body><geom/><body childclass="c"><geom/></body></body>
                   </body></worldbody>"#;
    let model = load(&format!("{world}{CLASSES}"));
    assert_eq!(model.geoms()[0].shape, Shape::Sphere { radius: 0.5 });
    assert_eq!(model.geoms()[1].shape, Shape::Capsule { radius: 0.3, half_length: 0.2 });
}

#[test]
fn a_short_vector_inherits_its_other_numbers() {
    let world = jointed(r#"range="0 1" solimplimit="0.1 0.2 0.3""#);
    let model = load(&format!(r#"<default><joint solimplimit="0 0 0 0.4"/></default>{world}"#));
    let expected =
        Impedance { initial: 0.1, saturated: 0.2, width: 0.3, midpoint: 0.4, power: 2.0 };
    assert_eq!(model.joints()[0].limit.unwrap().softness.impedance, expected);
}

#[test]
fn an_orientation_replaces_one_inherited_in_another_spelling() {
    let world = body(r#"<geom size="1" quat="1 0 1 0"/>"#);
    let model = load(&format!(r#"<default><geom euler="90 0 0"/></default>{world}"#));
    assert_axes(model.geoms()[0].pose.rotation, Vec3::NEG_Z, Vec3::X);
}

#[test]
fn a_freejoint_inherits_nothing() {
    let damping = |joint| {
        let world = body(&format!("{joint}{BALL}"));
        load(&format!(r#"<default><joint damping="2"/></default>{world}"#)).joints()[0].damping
    };
    assert_eq!((damping("<freejoint/>"), damping(r#"<joint type="free"/>"#)), (0.0, 2.0));
}

#[test]
fn compiler_settings_reach_defaults_that_stand_before_them() {
    let model = load(&format!(
        r#"<default><joint range="-1 1"/><geom euler="0 1.57079633 0"/></default>
           {}<compiler angle="radian"/>"#,
        jointed("")
    ));
    assert_eq!(model.joints()[0].range, [-1.0, 1.0]);
    assert_axes(model.geoms()[0].pose.rotation, Vec3::NEG_Z, Vec3::X);
}

#[test]
fn repeated_options_merge_and_the_later_value_wins() {
    assert_eq!(*load("").options(), Options::default());
    let model = load(
        r#"<option timestep="0.5" integrator="implicit" density="2" viscosity="3" wind="1 0 0"/>
           <option timestep="0.01" integrator="RK4" gravity="0 0 -1"/>"#,
    );
    let Options { timestep, integrator, gravity, medium, .. } = *model.options();
    assert_eq!((timestep, integrator, gravity), (0.01, Integrator::Rk4, Vec3::NEG_Z));
    assert_eq!((medium.density, medium.viscosity, medium.wind), (2.0, 3.0, Vec3::X));
}
