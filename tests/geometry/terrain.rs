//! Solids on heightfields and meshes.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use phalanx::Shape;
use phalanx::bench::ShapePair;
use phalanx::glam::{Quat, Vec2, Vec3};

use crate::support::*;

fn peak(at: Vec2) -> f32 {
    if at == Vec2::ZERO { 0.3 } else { 0.0 }
}

#[test]
fn nothing_trips_on_the_seams_of_a_slope() {
    let mut random = Rng::with_seed(1);
    let up = Vec3::new(-0.25, 0.125, 1.0).normalize();
    let level = Quat::from_rotation_arc(Vec3::Z, up);
    for ground in grounds(0.5, |at| 0.25 * at.x - 0.125 * at.y) {
        for trial in 0..60 {
            for shape in solids(&mut random) {
                let tilt = [0.0, 0.01, 3.0][trial % 3] * random_point(&mut random);
                let turn = level * Quat::from_scaled_axis(tilt);
                let gap = [-0.03, -1e-3, 0.0, 0.01][trial % 4];
                // Half of the places are right over a seam.
                let place = 2.0 * random_point(&mut random);
                let place = if trial % 5 < 2 { place.round() } else { place };
                let at = place + up * (reach(&shape, turn, -up) + gap - place.dot(up));

                let manifold = only(collide(&ground, &shape, at, turn, 0.05));
                assert!(manifold.normal().abs_diff_eq(up, 2e-3), "{shape:?} {manifold:?}");
                assert_near(least_distance(&[manifold]), gap, 1e-3);
            }
        }
    }
}

#[test]
fn a_box_over_many_triangles_rests_on_its_corners_and_a_capsule_on_its_ends() {
    for ground in grounds(0.25, |_| 0.0) {
        let (at, lying) = (Vec3::new(0.1, 0.2, 0.29), Quat::from_rotation_y(FRAC_PI_2));
        let brick = Shape::cuboid(Vec3::new(1.0, 0.6, 0.3));
        let manifold = only(collide(&ground, &brick, at, UNTURNED, 0.02));
        assert_contact(manifold, Vec3::Z, -0.01, &rectangle([-0.9, 1.1], [-0.4, 0.8]));
        let manifold = only(collide(&ground, &Shape::capsule(0.3, 1.0), at, lying, 0.02));
        assert_contact(manifold, Vec3::Z, -0.01, &[[-0.9, 0.2], [1.1, 0.2]]);
        let manifold = only(collide(&ground, &Shape::sphere(0.3), at, UNTURNED, 0.02));
        assert_contact(manifold, Vec3::Z, -0.01, &[[0.1, 0.2]]);
    }
}

#[test]
fn a_peak_is_found_between_a_boxs_corners_and_a_capsules_ends() {
    let lying = Quat::from_rotation_y(FRAC_PI_2);
    for ground in grounds(0.5, peak) {
        for shape in [Shape::cuboid(Vec3::new(0.2, 1.0, 1.0)), Shape::capsule(0.2, 1.0)] {
            let found = collide(&ground, &shape, Vec3::new(0.1, 0.0, 0.49), lying, 0.0);
            assert_near(least_distance(&found), -0.01, 3e-3);
            assert!(found.iter().any(|manifold| manifold.normal().abs_diff_eq(Vec3::Z, 1e-3)));
            let mut points = found.iter().flat_map(|manifold| manifold.points());
            assert!(points.all(|point| point.position.truncate().length() < 0.1), "{found:?}");
        }
    }
}

#[test]
fn a_ball_in_a_valley_touches_both_sides() {
    for ground in &grounds(1.0, |at| 0.75 * at.x.abs())[..2] {
        let found = collide(ground, &Shape::sphere(0.4), Vec3::new(0.0, 0.3, 0.5), UNTURNED, 0.01);
        assert_eq!(found.len(), 2);
        for manifold in found {
            let side = manifold.normal().x.signum();
            assert_contact(manifold, Vec3::new(0.6 * side, 0.0, 0.8), 0.0, &[[-0.24 * side, 0.3]]);
        }
    }
}

#[test]
fn a_ball_rolls_round_a_ridge() {
    for ground in &grounds(1.0, |at| -at.x.abs())[..2] {
        let normal = Vec3::new(0.28, 0.0, 0.96);
        let at = normal * 0.5 + Vec3::Y * 0.3;
        let manifold = only(collide(ground, &Shape::sphere(0.5), at, UNTURNED, 0.1));
        assert_contact(manifold, normal, 0.0, &[[0.0, 0.3]]);
    }
}

#[test]
fn a_fast_ball_knows_of_a_ramp_ahead() {
    for ground in &grounds(1.0, |at| 0.75 * at.x.max(0.0))[..2] {
        let found = collide(ground, &Shape::sphere(0.1), Vec3::new(-1.0, 0.3, 0.1), UNTURNED, 2.0);
        let ramp = found.into_iter().filter(|manifold| manifold.normal().x < -0.1).collect();
        assert_near(least_distance(&[only(ramp)]), 0.6 + 0.08 - 0.1, 1e-5);
    }
}

#[test]
fn a_falling_solid_stops_on_rough_ground_and_not_above_it() {
    let [ground, ..] = grounds(0.5, |at| 0.6 * (7.4 * at.x + 5.2 * at.x * at.y).sin());
    let mut random = Rng::with_seed(8);
    for shape in (0..8).flat_map(|seed| solids(&mut Rng::with_seed(seed))) {
        let (mut at, turn) =
            ((2.0 * random_point(&mut random)).with_z(2.0), random_turn(&mut random));
        let distance = |at, margin| least_distance(&collide(&ground, &shape, at, turn, margin));
        while let gap @ 0.002.. = distance(at, 0.3) {
            at.z -= gap.min(0.3) - 0.001;
        }
        assert!((0.0..0.003).contains(&distance(at, 0.003)), "{shape:?} at {at}");
        assert!(distance(at - Vec3::Z * 0.05, 0.0) < 0.0, "{shape:?} at {at}");
    }
}

#[test]
fn a_sunken_solid_is_pushed_up() {
    let [triangles, _, bilinear] = grounds(0.5, |_| 0.0);
    for shape in solids(&mut Rng::with_seed(2)) {
        for ground in [&triangles, &bilinear] {
            for depth in [-0.05, 0.0, 0.1, 0.9] {
                let found = collide(ground, &shape, Vec3::new(0.3, 0.1, -depth), UNTURNED, 0.0);
                assert!(found.iter().all(|manifold| manifold.normal().z > 0.999), "{found:?}");
                let expected = -depth - reach(&shape, UNTURNED, -Vec3::Z);
                assert_near(least_distance(&found), expected, 0.01);
            }
            assert_eq!(collide(ground, &shape, Vec3::Z * -3.0, UNTURNED, 0.0), []);
        }
    }
}

#[test]
fn a_plank_over_a_ledge_is_not_caught_by_its_side() {
    let (block, plank) = (box_mesh(Vec3::ONE), Shape::cuboid(Vec3::new(1.0, 0.2, 0.05)));
    let mut random = Rng::with_seed(3);
    for _ in 0..300 {
        let at = Vec3::new(1.0, 0.0, 1.04) + random_point(&mut random) * Vec3::new(0.5, 0.6, 0.0);
        let turn = Quat::from_scaled_axis(random_point(&mut random) * Vec3::new(0.003, 0.003, 1.0));
        let found = collide(&block, &plank, at, turn, 0.02);
        assert!(found.iter().all(|manifold| manifold.normal().z > 0.999), "{found:?}");
        assert_near(least_distance(&found), -0.01, 0.005);
    }
}

#[test]
fn a_thin_wall_pushes_only_from_its_near_side() {
    let wall = box_mesh(Vec3::new(2.0, 2.0, 0.005));
    for shape in solids(&mut Rng::with_seed(4)) {
        for gap in [-0.03, 1.0] {
            let at = Vec3::Z * (0.005 + reach(&shape, UNTURNED, -Vec3::Z) + gap);
            let manifold = only(collide(&wall, &shape, at, UNTURNED, 1.5));
            assert!(manifold.normal().z > 0.999);
            assert_near(least_distance(&[manifold]), gap, 1e-4);
        }
    }
}

#[test]
fn a_box_mesh_is_as_far_away_as_the_box() {
    let (mesh, solid) = (box_mesh(Vec3::splat(0.7)), box_hull(Vec3::splat(0.7)));
    let mut random = Rng::with_seed(5);
    for _ in 0..100 {
        for shape in solids(&mut random) {
            let (away, turn) =
                (random_point(&mut random).normalize() * 2.5, random_turn(&mut random));
            let apart = only(collide(&solid, &shape, away, turn, 5.0));
            for gap in [-0.005, 0.0, 0.3] {
                let at = away + apart.normal() * (gap - least_distance(&[apart]));
                let expected = least_distance(&collide(&solid, &shape, at, turn, 0.5));
                let found = collide(&mesh, &shape, at, turn, 0.5);
                assert_near(least_distance(&found), expected, 1e-4 - gap.min(0.0));
            }
        }
    }
}

#[test]
fn a_ball_rests_on_a_twisted_cell_where_the_bilinear_surface_is() {
    let [.., saddle] = grounds(2.0, |at| 0.1 * at.x * at.y);
    let mut random = Rng::with_seed(6);
    for _ in 0..100 {
        let place = 3.0 * random_point(&mut random);
        let normal = Vec3::new(-0.1 * place.y, -0.1 * place.x, 1.0).normalize();
        let at = place.with_z(0.1 * place.x * place.y) + normal * 0.2;
        let found = collide(&saddle, &Shape::sphere(0.2), at, UNTURNED, 0.01);
        assert_near(least_distance(&found), 0.0, 2e-4);
        assert!(found.iter().all(|manifold| manifold.normal().abs_diff_eq(normal, 5e-3)));
    }
}

#[test]
fn either_shape_may_come_first_in_any_frame() {
    let mut random = Rng::with_seed(7);
    let (egg, at) = (Shape::ellipsoid(Vec3::new(0.3, 0.4, 0.5)), Vec3::new(0.1, 0.05, 0.7));
    for ground in grounds(0.5, peak) {
        let expected = collide(&ground, &egg, at, UNTURNED, 0.0)[0];
        let turn = random_turn(&mut random);
        let (rotations, offset) = ([turn; 2], turn * -at);
        let swapped =
            manifolds(ShapePair { shapes: [&egg, &ground], rotations, offset, margin: 0.0 });
        assert!(swapped[0].normal().abs_diff_eq(turn * -expected.normal(), 1e-3));
        let position = turn * (expected.points()[0].position - at);
        assert!(swapped[0].points()[0].position.abs_diff_eq(position, 1e-3));
    }
}
