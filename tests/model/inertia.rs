//! Mass properties, from geoms and as given.

use std::f32::consts::PI;

use phalanx::Inertial;
use phalanx::glam::{Mat3, Vec3};

use crate::support::*;

fn inertial(compiler: &str, contents: &str) -> Inertial {
    load(&format!("<compiler {compiler}/>{}", body(contents))).bodies()[1].inertial
}

const GIVEN: &str = r#"<inertial pos="1 0 0" mass="7" diaginertia="2 3 4"/>"#;

#[test]
fn each_solid_has_its_textbook_mass_and_moments() {
    // A cylinder of mass 4π and two hemispheres of 2π/3, whose centroids are 3/8 from their faces.
    let across = 4.0 * (0.25 + 4.0 / 3.0) + 4.0 / 3.0 * (83.0 / 320.0 + 2.375 * 2.375);
    let along = 4.0 * 0.5 + 4.0 / 3.0 * 0.4;
    for (shape, volume, moments) in [
        ("sphere", 4.0 / 3.0 * PI, Vec3::splat(0.4)),
        ("ellipsoid", 8.0 * PI, Vec3::new(13.0, 10.0, 5.0) / 5.0),
        ("box", 48.0, Vec3::new(13.0, 10.0, 5.0) / 3.0),
        ("cylinder", 4.0 * PI, Vec3::new(19.0 / 12.0, 19.0 / 12.0, 0.5)),
        ("capsule", 16.0 / 3.0 * PI, Vec3::new(across, across, along) * 3.0 / 16.0),
    ] {
        let found = inertial("", &format!(r#"<geom type="{shape}" size="1 2 3" density="2"/>"#));
        assert_close([found.mass], [2.0 * volume]);
        assert_close(found.moments, (2.0 * volume * moments).into());
    }
}

#[test]
fn a_mass_overrides_a_density() {
    assert_eq!(inertial("", r#"<geom size="1" density="9" mass="2"/>"#).mass, 2.0);
}

#[test]
fn a_lone_geom_with_mass_lends_the_body_its_own_axes() {
    let geoms = r#"<geom type="box" size="3 2 1" pos="1 2 3" euler="10 20 30"/>
                   <geom size="1" mass="0"/>"#;
    let model = load(&body(geoms));
    assert_eq!(model.bodies()[1].inertial.frame, model.geoms()[0].pose);
}

#[test]
fn several_geoms_add_by_the_parallel_axis_theorem() {
    let found = inertial("", r#"<geom size="1" mass="3"/><geom size="1" mass="1" pos="4 0 0"/>"#);
    assert_close(found.frame.position, [1.0, 0.0, 0.0]);
    assert_close(found.moments, [13.6, 13.6, 1.6]);
    assert_close((found.frame.rotation * Vec3::Z).abs(), [1.0, 0.0, 0.0]);
}

#[test]
fn equal_moments_get_the_axes_that_mujoco_picks() {
    let found = inertial("", r#"<geom size="0.1" pos="1 1 0"/><geom size="0.1" pos="-1 -1 0"/>"#);
    assert_close(found.frame.rotation, [0.653_281_5, -0.270_598_1, -0.270_598_1, 0.653_281_5]);
}

#[test]
fn a_full_inertia_is_diagonalised_with_the_largest_moment_first() {
    let found = inertial("", r#"<inertial pos="0 0 0" mass="1" fullinertia="2 3 4 .1 .2 .3"/>"#);
    let axes = Mat3::from_quat(found.frame.rotation);
    let tensor = axes * Mat3::from_diagonal(found.moments) * axes.transpose();
    assert_close(tensor.to_cols_array(), [2.0, 0.1, 0.2, 0.1, 3.0, 0.3, 0.2, 0.3, 4.0]);
    assert!(found.moments.x > found.moments.y && found.moments.y > found.moments.z);
}

#[test]
fn an_inertial_wins_unless_inertiafromgeom_is_true() {
    let both = format!(r#"{GIVEN}<geom size="1" mass="2"/>"#);
    assert_eq!(inertial("", &both).mass, 7.0);
    assert_eq!(inertial(r#"inertiafromgeom="true""#, &both).mass, 2.0);
    assert_eq!(inertial(r#"inertiafromgeom="true""#, GIVEN).mass, 7.0);
    assert_eq!(inertial(r#"inertiafromgeom="false""#, BALL).mass, 0.0);
}

#[test]
fn only_geoms_in_the_inertia_groups_have_mass() {
    let geoms = r#"<geom size="1" mass="1"/><geom size="1" mass="2" group="6"/>"#;
    assert_eq!(inertial("", geoms).mass, 1.0);
    assert_eq!(inertial(r#"inertiagrouprange="1 6""#, geoms).mass, 2.0);
}

#[test]
fn the_compiler_bounds_balances_and_scales() {
    let bounded = inertial(r#"boundmass="8" boundinertia="2.5""#, GIVEN);
    assert_eq!((bounded.mass, bounded.moments), (8.0, Vec3::new(2.5, 3.0, 4.0)));
    let scaled = inertial(r#"settotalmass="14""#, GIVEN);
    assert_eq!((scaled.mass, scaled.moments), (14.0, Vec3::new(4.0, 6.0, 8.0)));

    let impossible = r#"<inertial pos="0 0 0" mass="1" diaginertia="1 1 4"/>"#;
    assert_eq!(inertial(r#"balanceinertia="true""#, impossible).moments, Vec3::splat(2.0));
    assert_invalid(&body(impossible), "exceeds the sum");
}

#[test]
fn a_massless_body_repeats_its_offset_as_its_centre_of_mass_like_mujoco() {
    let model = load(r#"<worldbody><body pos="1 2 3"/></worldbody>"#);
    assert_eq!(model.bodies()[1].inertial.frame.position, Vec3::new(1.0, 2.0, 3.0));
}

#[test]
fn a_moving_body_needs_mass_of_its_own_or_welded_to_it() {
    load(&body(&format!("<joint/><body><body>{BALL}</body></body>")));
    assert_invalid(&body(&format!("<joint/><body><joint/>{BALL}</body>")), "positive mass");
    assert_invalid(&body(r#"<joint armature="1"/>"#), r#"<body name="a">"#);
}
