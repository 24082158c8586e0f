//! A pair's manifolds do not depend on the other pairs of a call.

use fastrand::Rng;
use phalanx::bench::{NarrowPhase, ShapePair};
use phalanx::glam::{Quat, Vec3};
use phalanx::{Backend, Shape};
use scenes::pairs::{check_convex, manifolds};

use crate::support::{any_pair, convex_shapes};

#[track_caller]
fn assert_same_as_alone(narrow_phase: &mut NarrowPhase, pairs: &[ShapePair]) {
    let alone = |(index, pair)| manifolds(pair).into_iter().map(move |found| (index, found));
    let expected: Vec<_> = (0..).zip(pairs).flat_map(alone).collect();
    assert_eq!(narrow_phase.collide(pairs), expected);
}

#[test]
fn mixed_pairs_come_back_in_order_and_as_they_do_alone() {
    let mut random = Rng::with_seed(1);
    let shapes = convex_shapes(&mut random);
    for backend in Backend::available() {
        let mut narrow_phase = NarrowPhase::new(backend);
        for count in [700, 0, 1, 9, 200] {
            let pairs: Vec<_> = (0..count).map(|_| any_pair(&mut random, &shapes)).collect();
            assert_same_as_alone(&mut narrow_phase, &pairs);
        }
    }
}

#[test]
fn runs_of_like_pairs_come_back_as_they_do_alone() {
    let mut random = Rng::with_seed(2);
    let shapes = convex_shapes(&mut random);
    let mut pairs = Vec::new();
    for _ in 0..40 {
        let [a, b] = any_pair(&mut random, &shapes).shapes;
        for _ in 0..random.usize(1..30) {
            let shapes_in_order = if random.bool() { [a, b] } else { [b, a] };
            pairs.push(ShapePair { shapes: shapes_in_order, ..any_pair(&mut random, &shapes) });
        }
    }
    assert_same_as_alone(&mut NarrowPhase::new(Backend::fastest()), &pairs);
}

#[test]
fn a_pair_that_is_not_finite_leaves_its_neighbours_alone() {
    let mut random = Rng::with_seed(3);
    let shapes = convex_shapes(&mut random);
    let mut pairs: Vec<_> = (0..600).map(|_| any_pair(&mut random, &shapes)).collect();
    let mut narrow_phase = NarrowPhase::new(Backend::fastest());
    let mut of_odd_pairs = |pairs: &[ShapePair]| -> Vec<_> {
        narrow_phase.collide(pairs).iter().filter(|(index, _)| index % 2 == 1).copied().collect()
    };
    let before = of_odd_pairs(&pairs);
    for pair in pairs.iter_mut().step_by(2) {
        match random.u8(..3) {
            0 => pair.offset = Vec3::NAN,
            1 => pair.offset.x = f32::INFINITY,
            _ => pair.rotations[0] = Quat::NAN,
        }
    }
    assert_eq!(of_odd_pairs(&pairs), before);
}

#[test]
fn moving_by_the_depth_separates_any_pair_in_either_order() {
    let mut random = Rng::with_seed(4);
    for _ in 0..3000 {
        let shapes = convex_shapes(&mut random);
        check_convex(&any_pair(&mut random, &shapes), 2e-3);
    }
}

#[test]
fn a_sphere_on_a_capsules_axis_leaves_sideways() {
    let (sphere, capsule) = (Shape::sphere(0.1), Shape::capsule(0.2, 1.0));
    let mut random = Rng::with_seed(5);
    for _ in 0..100 {
        let rotation = crate::support::rotation(&mut random);
        let offset = rotation * Vec3::Z * random.f32();
        let pair = ShapePair {
            shapes: [&sphere, &capsule],
            rotations: [rotation; 2],
            offset,
            margin: 0.0,
        };
        check_convex(&pair, 1e-4);
    }
}
