//! Pairs of convex solids, and planes.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use fastrand::Rng;
use phalanx::Shape;
use phalanx::bench::ShapePair;
use phalanx::glam::{Quat, Vec2, Vec3};

use crate::support::*;

/// Its top is at z = 0.5.
fn table() -> Shape {
    box_hull(Vec3::new(1.0, 1.0, 0.5))
}

fn lying_along_x(tilt: f32) -> Quat {
    Quat::from_rotation_y(FRAC_PI_2 + tilt)
}

#[test]
fn aligned_equal_cubes_have_the_shallow_depth() {
    let cube = box_hull(Vec3::splat(0.5));
    for gap in [-0.4, -1e-3, -1e-7, 0.0, 1e-7, 1e-3, 3.0] {
        let manifold = only(collide(&cube, &cube, Vec3::Z * (1.0 + gap), UNTURNED, 5.0));
        assert_contact(manifold, Vec3::Z, gap, &rectangle([-0.5, 0.5], [-0.5, 0.5]));
    }
}

#[test]
fn an_overhanging_face_is_clipped() {
    let cube = Shape::cuboid(Vec3::splat(0.5));
    let manifold = only(collide(&table(), &cube, Vec3::new(0.9, 0.8, 0.99), UNTURNED, 0.0));
    assert_contact(manifold, Vec3::Z, -0.01, &rectangle([0.4, 1.0], [0.3, 1.0]));
    assert_near(manifold.points()[0].position.z, 0.495, 1e-6);
}

#[test]
fn what_lies_on_a_face_touches_at_both_ends_even_when_tilted() {
    let corner_to_edge = Quat::from_rotation_z(FRAC_PI_4);
    let bar = box_hull(Vec3::new(0.2 / 2_f32.sqrt(), 0.2 / 2_f32.sqrt(), 0.5));
    for shape in [Shape::capsule(0.2, 0.5), Shape::cylinder(0.2, 0.5), bar] {
        for tilt in [0.0, 0.004] {
            let turn = lying_along_x(tilt) * corner_to_edge;
            let manifold = only(collide(&table(), &shape, Vec3::Z * 0.7, turn, 0.01));
            assert_contact(manifold, Vec3::Z, -0.5 * tilt, &[[-0.5, 0.0], [0.5, 0.0]]);
        }
    }
}

#[test]
fn a_capsule_in_a_hulls_edge_touches_along_it() {
    let capsule = Shape::capsule(0.5, 0.4);
    let at = Vec3::new(0.0, 1.3, 0.9);
    let manifold = only(collide(&table(), &capsule, at, lying_along_x(0.0), 0.01));
    assert_contact(manifold, Vec3::new(0.0, 0.6, 0.8), 0.0, &[[-0.4, 1.0], [0.4, 1.0]]);
}

#[test]
fn parallel_logs_touch_twice_and_crossed_ones_once() {
    let log = Shape::cylinder(0.25, 1.0);
    let on_top = |turn| {
        let (rotations, offset) = ([lying_along_x(0.0), turn], Vec3::new(0.5, 0.0, 0.49));
        only(manifolds(ShapePair { shapes: [&log, &log], rotations, offset, margin: 0.0 }))
    };
    assert_contact(on_top(lying_along_x(0.0)), Vec3::Z, -0.01, &[[-0.5, 0.0], [1.0, 0.0]]);
    assert_contact(on_top(Quat::from_rotation_x(FRAC_PI_2)), Vec3::Z, -0.01, &[[0.5, 0.0]]);
}

#[test]
fn a_wobbling_cylinder_stands_on_the_same_four_points() {
    let can = Shape::cylinder(0.3, 0.5);
    let mut random = Rng::with_seed(1);
    for base in [table(), Shape::cylinder(0.3, 0.5)] {
        let stand = |turn| only(collide(&base, &can, Vec3::Z * 0.999, turn, 0.01));
        let at_rest = stand(UNTURNED);
        let places: Vec<_> = at_rest.points().iter().map(|p| p.position.truncate()).collect();
        assert!(places.len() == 4 && places.iter().all(|place| place.length() > 0.28));
        assert!(places.iter().sum::<Vec2>().length() < 1e-3);
        if base == table() {
            for _ in 0..50 {
                let wobbled = stand(Quat::from_scaled_axis(random_point(&mut random) * 2e-4));
                let mut pairs = wobbled.points().iter().zip(&places);
                assert!(pairs.all(|(new, &old)| new.position.truncate().abs_diff_eq(old, 1e-3)));
            }
        }
    }
}

#[test]
fn a_face_with_many_corners_rests_on_four_far_apart() {
    let rim = |k: u32| Vec2::from_angle(TAU * (k / 2) as f32 / 100.0).extend((k % 2) as f32);
    let drum = hull(&(0..200).map(rim).collect::<Vec<_>>());
    for base in [Shape::Plane, box_hull(Vec3::new(3.0, 3.0, 1e-3))] {
        let manifold = only(collide(&base, &drum, Vec3::ZERO, UNTURNED, 0.01));
        let places: Vec<_> = manifold.points().iter().map(|point| point.position).collect();
        assert_eq!(places.len(), 4);
        assert!((0..4).all(|a| (0..a).all(|b| places[a].distance(places[b]) > 1.0)));
    }
}

#[test]
fn a_plane_meets_a_solids_lowest_point() {
    let mut random = Rng::with_seed(2);
    for shape in (0..20).flat_map(|_| solids(&mut Rng::with_seed(3))) {
        let turn = random_turn(&mut random);
        let found = collide(&Shape::Plane, &shape, Vec3::Z * 0.3, turn, 1.0);
        assert_near(least_distance(&found), 0.3 - reach(&shape, turn, -Vec3::Z), 1e-5);
    }
}

#[test]
fn a_small_ball_passes_a_corner_untouched() {
    let at = Vec3::new(1.0, 1.0, 0.5) + 0.006;
    assert_eq!(collide(&table(), &Shape::sphere(0.01), at, UNTURNED, 0.0), []);
}

#[test]
fn coincident_solids_have_a_normal_and_their_depth() {
    let mut shapes = solids(&mut Rng::with_seed(4)).to_vec();
    shapes.extend([Shape::capsule(0.3, 0.0), Shape::ellipsoid(Vec3::splat(0.4))]);
    for (first, second) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))) {
        let manifold = only(collide(first, second, Vec3::ZERO, UNTURNED, 0.0));
        let normal = manifold.normal();
        assert!(normal.is_normalized());
        let depth = reach(first, UNTURNED, normal) + reach(second, UNTURNED, -normal);
        assert_near(least_distance(&[manifold]), -depth, 1e-4);
    }
}

/// The signed distance of convex solids is their greatest gap along any direction.
#[test]
fn no_direction_has_a_greater_gap_than_the_normal() {
    let mut random = Rng::with_seed(5);
    for trial in 0..200 {
        let (firsts, seconds) = (solids(&mut random), solids(&mut random));
        // Each pair has a shape that only the general path takes.
        for (first, second) in firsts[4..].iter().chain(&firsts[2..3]).zip(&seconds[trial % 4..]) {
            let rotations = [(); 2].map(|()| random_turn(&mut random));
            let offset = random_point(&mut random);
            let pair = ShapePair { shapes: [first, second], rotations, offset, margin: 5.0 };
            let gap = |way: Vec3| {
                offset.dot(way)
                    - reach(first, rotations[0], way)
                    - reach(second, rotations[1], -way)
            };
            let manifold = only(manifolds(pair));
            let (normal, distance) = (manifold.normal(), least_distance(&[manifold]));
            assert_near(distance, gap(normal), 1e-5);
            for spread in [0.001, 0.03, 1.0, 30.0].repeat(30) {
                let way = (normal + spread * random_point(&mut random)).normalize();
                assert!(gap(way) < distance + 1e-4, "{pair:?}");
            }
            for point in manifold.points() {
                let half_gap = normal * point.distance / 2.0;
                for way in [(); 20].map(|()| random_point(&mut random).normalize()) {
                    let [on_first, on_second] =
                        [point.position - half_gap, point.position + half_gap - offset];
                    assert!(on_first.dot(way) < reach(first, rotations[0], way) + 0.03, "{pair:?}");
                    assert!(
                        on_second.dot(way) < reach(second, rotations[1], way) + 0.03,
                        "{pair:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_pebble_on_a_vast_slab_has_its_true_depth() {
    let slab = box_hull(Vec3::new(1000.0, 1000.0, 1.0));
    let mut random = Rng::with_seed(6);
    for pebble in [Shape::cylinder(0.01, 0.02), Shape::ellipsoid(Vec3::new(0.01, 0.02, 0.03))] {
        for gap in [-1e-3, -1e-6, 0.0, 1e-6].repeat(25) {
            let turn = random_turn(&mut random);
            let height = 1.0 + gap + reach(&pebble, turn, -Vec3::Z);
            let at = (900.0 * random_point(&mut random)).with_z(height);
            let manifold = only(collide(&slab, &pebble, at, turn, 0.01));
            assert!(manifold.normal().abs_diff_eq(Vec3::Z, 1e-4));
            assert_near(least_distance(&[manifold]), gap, 1e-6);
        }
    }
}

#[test]
fn a_pose_that_is_not_finite_touches_nothing() {
    let egg = Shape::ellipsoid(Vec3::ONE);
    for base in grounds(1.0, |_| 0.0).into_iter().chain([Shape::Plane, table()]) {
        assert_eq!(collide(&base, &egg, Vec3::NAN, UNTURNED, 1.0), []);
        assert_eq!(collide(&base, &egg, Vec3::ZERO, Quat::NAN, 1.0), []);
    }
}
