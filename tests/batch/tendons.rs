//! Spatial tendons at the places where their geometry changes.

use std::f32::consts::{PI, TAU};

use phalanx::{Batch, Field};

use crate::support::*;

/// A tendon from (−2, 0, 0), past an obstacle of radius 1 at the origin, to a site that slides anywhere.
/// There is a world for each of the site's places.
fn tendon(obstacle: &str, side: &str, places: &[[f32; 3]]) -> Batch {
    let model = load(&format!(
        r#"<worldbody><site name="start" pos="-2 0 0"/><site name="above" pos="0 3 0"/><site name="inside"/>
             <geom name="obstacle" type="{obstacle}" size="1 1" contype="0" conaffinity="0"/>
             <body><joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 1 0"/><joint type="slide"/>
               <inertial mass="1" pos="0 0 0" diaginertia="1 1 1"/><site name="end"/></body></worldbody>
           <tendon><spatial name="t"><site site="start"/><geom geom="obstacle" {side}/><site site="end"/></spatial></tendon>
           <actuator><motor tendon="t"/></actuator>"#
    ));
    let mut batch = Batch::new(&model, places.len()).unwrap();
    batch.set(Field::Qpos, places.as_flattened()).unwrap();
    batch.set(Field::Ctrl, &vec![1.0; places.len()]).unwrap();
    batch
}

#[test]
fn a_wrapped_length_is_two_tangents_and_an_arc() {
    let flat = 2.0 * 3_f32.sqrt() + PI / 3.0;
    for obstacle in ["sphere", "cylinder"] {
        for side in ["", r#"sidesite="above""#] {
            assert_within(
                tendon(obstacle, side, &[[2.0, 0.0, 0.0]]).get(Field::TenLength)[0],
                flat,
                1e-5,
            );
        }
    }
    assert_within(
        tendon("cylinder", "", &[[2.0, 0.0, 3.0]]).get(Field::TenLength)[0],
        flat.hypot(3.0),
        1e-5,
    );
}

#[test]
fn a_small_move_around_an_obstacle_is_a_small_change_of_length_along_its_gradient() {
    // A side holds the tendon only until its end has come round to the opposite side.
    for (side, turns) in [("", 1.0), (r#"sidesite="above""#, 0.7), (r#"sidesite="inside""#, 1.0)] {
        let angles = (0..2000_u16).map(|step| PI - f32::from(step) / 2000.0 * turns * TAU);
        let places =
            Vec::from_iter(angles.map(|angle| [1.5 * angle.cos(), 1.5 * angle.sin(), 0.0]));
        for obstacle in ["sphere", "cylinder"] {
            let batch = tendon(obstacle, side, &places);
            let (lengths, pulls) = (batch.get(Field::TenLength), batch.get(Field::QfrcActuator));
            let mut kinks = 0;
            for at in 1..places.len() {
                let moved = vector(&places[at], 0) - vector(&places[at - 1], 0);
                let change = lengths[at] - lengths[at - 1];
                assert!(
                    change.abs() < 1.01 * moved.length(),
                    "{obstacle} {side}: {change} at {:?}",
                    places[at]
                );
                kinks += usize::from((change - moved.dot(vector(&pulls, at))).abs() > 1e-4);
            }
            // With no side, it changes sides once.
            assert!(kinks <= 2, "{obstacle} {side}: {kinks}");
        }
    }
}

#[test]
fn coincident_sites_and_sites_in_the_obstacle_pull_finitely() {
    let places = [[-2.0, 0.0, 0.0], [0.0; 3], [0.5, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 3.0, 0.0]];
    for side in ["", r#"sidesite="above""#, r#"sidesite="inside""#] {
        for obstacle in ["sphere", "cylinder"] {
            let batch = tendon(obstacle, side, &places);
            assert!(
                batch.get(Field::QfrcActuator).iter().all(|pull| pull.abs() < 1.001),
                "{obstacle} {side}"
            );
            assert!(
                batch.get(Field::TenLength).iter().all(|length| length.is_finite()),
                "{obstacle} {side}"
            );
        }
    }
}

#[test]
fn the_drawn_path_is_unbroken_clears_the_obstacle_and_is_as_long_as_the_tendon() {
    use phalanx::Pose;

    let places = [[2.0, 0.3, 0.0], [2.0, -0.5, 0.4], [1.0, -1.5, -0.3], [-2.0, 2.0, 0.0]];
    for (obstacle, side) in [("sphere", ""), ("cylinder", ""), ("cylinder", r#"sidesite="above""#)]
    {
        let batch = tendon(obstacle, side, &places);
        for (place, length) in places.into_iter().zip(batch.get(Field::TenLength)) {
            let bodies = [Pose::IDENTITY, Pose { position: place.into(), ..Pose::IDENTITY }];
            let path = batch.model().tendons()[0].path(batch.model(), &bodies);
            assert!(path.windows(2).all(|pair| pair[0][1] == pair[1][0]));
            assert!(path.iter().all(|[_, end]| end.length() > 0.999));
            assert_within(
                path.iter().map(|[start, end]| start.distance(*end)).sum(),
                length,
                0.005,
            );
        }
    }
}
