//! Orientations, `fromto`, and the order of elements.

use phalanx::glam::{Quat, Vec3};
use phalanx::{BodyId, Shape};

use crate::support::*;

fn rotation(compiler: &str, orientation: &str) -> Quat {
    let model =
        load(&format!("<compiler {compiler}/><worldbody><body {orientation}/></worldbody>"));
    model.bodies()[1].pose.rotation
}

#[test]
fn every_spelling_of_a_quarter_turn_agrees() {
    for spelling in [
        r#"quat="2 0 2 0""#,
        r#"axisangle="0 3 0 90""#,
        r#"euler="0 90 0""#,
        r#"xyaxes="0 0 -2 0 1 5""#,
        r#"zaxis="4 0 0""#,
    ] {
        assert_axes(rotation("", spelling), Vec3::NEG_Z, Vec3::X);
    }
}

#[test]
fn lower_case_euler_axes_turn_with_the_frame_and_upper_case_ones_do_not() {
    let angles = r#"euler="90 90 0""#;
    assert_axes(rotation(r#"eulerseq="xyz""#, angles), Vec3::Y, Vec3::X);
    assert_axes(rotation(r#"eulerseq="XYZ""#, angles), Vec3::NEG_Z, Vec3::NEG_Y);
    assert_axes(rotation(r#"eulerseq="zxz""#, angles), Vec3::Y, Vec3::X);
}

#[test]
fn orientations_follow_the_unit_of_angles() {
    for spelling in [r#"euler="0 1.57079633 0""#, r#"axisangle="0 1 0 1.57079633""#] {
        assert_axes(rotation(r#"angle="radian""#, spelling), Vec3::NEG_Z, Vec3::X);
    }
}

#[test]
fn a_reversed_z_axis_is_half_a_turn_about_x() {
    assert_axes(rotation("", r#"zaxis="0 0 -1""#), Vec3::X, Vec3::NEG_Z);
}

#[test]
fn fromto_gives_geoms_and_sites_the_frame_that_mujoco_does() {
    let figure = r#"type="box" size="0.1 7 7" fromto="0 0 0 1 2 3""#;
    let model = load(&body(&format!("<geom {figure}/><site {figure}/>")));
    let geom = &model.geoms()[0];
    assert_close(geom.pose.position, [0.5, 1.0, 1.5]);
    assert_close(geom.pose.rotation, [0.848_948_5, -0.424_474_2, 0.0, 0.314_814_4]);
    assert_eq!(geom.shape, Shape::Box { half_extents: Vec3::new(0.1, 0.1, 3.5_f32.sqrt()) });
    assert_eq!(model.sites()[0].pose, geom.pose);
}

#[test]
fn bodies_stand_depth_first_and_geoms_by_body() {
    let model = load(
        r#"<worldbody>
             <body name="a">
               <body name="b"><geom name="of b" size="1"/></body>
               <geom name="of a" size="1"/>
             </body>
           </worldbody>
           <worldbody><body name="c"/><geom name="of world" size="1"/></worldbody>"#,
    );
    let bodies: Vec<_> = model.body_ids().map(|id| model[id].name.as_deref().unwrap()).collect();
    let geoms: Vec<_> = model.geom_ids().map(|id| model[id].name.as_deref().unwrap()).collect();
    assert_eq!(bodies, ["world", "a", "b", "c"]);
    assert_eq!(geoms, ["of world", "of a", "of b"]);
    assert_eq!(model.body_id("world"), Some(BodyId::WORLD));
    assert_eq!(Some(model[model.body_id("b").unwrap()].parent), model.body_id("a"));
}

#[test]
fn each_kind_of_element_has_names_of_its_own() {
    let world = body(r#"<joint name="a"/><geom name="a" size="1"/><site name="a"/>"#);
    let model = load(&format!(
        r#"{world}
           <tendon><fixed name="a"><joint joint="a" coef="1"/></fixed></tendon>
           <actuator><motor name="a" tendon="a"/></actuator>"#
    ));
    assert_eq!(model.joint_id("a"), model.joint_ids().next());
    assert_eq!(model.geom_id("a"), model.geom_ids().next());
    assert_eq!(model.site_id("a"), model.site_ids().next());
    assert_eq!(model.tendon_id("a"), model.tendon_ids().next());
    assert_eq!(model.actuator_id("a"), model.actuator_ids().next());
    assert_eq!(model.body_id("A"), None);
}
