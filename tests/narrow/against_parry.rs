//! Distances and depths of every convex pair, against parry3d in `f64`.

use fastrand::Rng;
use parry3d_f64::math::{Pose, Rotation, Vector};
use parry3d_f64::query::details::{contact_halfspace_support_map, contact_support_map_support_map};
use parry3d_f64::shape::{Ball, Capsule, Cuboid, Cylinder, HalfSpace, SupportMap};
use phalanx::Shape;
use phalanx::bench::ShapePair;
use phalanx::glam::{DQuat, DVec3, Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use scenes::pairs::{gap_along, least_distance, manifolds, swapped};

use crate::support::{any_pair, convex_shapes, vector};

/// In metres, for shapes of about one. It is the bias of boxes towards their faces.
const TOLERANCE: f64 = 1e-3;

/// parry3d has no ellipsoid, but takes any support function.
struct Ellipsoid(Vector);

impl SupportMap for Ellipsoid {
    fn local_support_point(&self, direction: Vector) -> Vector {
        self.0 * (self.0 * direction).normalize()
    }
}

struct Cloud(Vec<Vector>);

impl SupportMap for Cloud {
    fn local_support_point(&self, direction: Vector) -> Vector {
        parry3d_f64::utils::point_cloud_support_point(direction, &self.0)
    }
}

fn precise(vector: Vec3) -> Vector {
    Vector::from_array(vector.as_dvec3().to_array())
}

/// The same solid for parry3d, and its rotation.
fn solid(shape: &Shape, rotation: Quat) -> (Box<dyn SupportMap>, Rotation) {
    let mut rotation = rotation.as_dquat().normalize();
    let solid: Box<dyn SupportMap> = match *shape {
        Shape::Sphere { radius } => Box::new(Ball::new(radius.into())),
        Shape::Capsule { radius, half_length } => {
            Box::new(Capsule::new_z(half_length.into(), radius.into()))
        }
        Shape::Cylinder { radius, half_length } => {
            rotation *= DQuat::from_rotation_arc(DVec3::Y, DVec3::Z);
            Box::new(Cylinder::new(half_length.into(), radius.into()))
        }
        Shape::Box { half_extents } => Box::new(Cuboid::new(precise(half_extents))),
        Shape::Ellipsoid { radii } => Box::new(Ellipsoid(precise(radii))),
        Shape::Hull(ref hull) => {
            Box::new(Cloud(hull.vertices().iter().copied().map(precise).collect()))
        }
        _ => unreachable!("{shape:?} is not solid"),
    };
    (solid, Rotation::from_array(rotation.to_array()))
}

/// parry3d's distance and normal, unless it gives up. Only the first shape may be a plane.
fn nearest(pair: &ShapePair) -> Option<(f64, DVec3)> {
    let (second, rotation) = solid(pair.shapes[1], pair.rotations[1]);
    let pose = Pose::from_parts(precise(pair.offset), rotation);
    let (contact, frame) = if let Shape::Plane = pair.shapes[0] {
        let plane = HalfSpace::new(precise(pair.rotations[0] * Vec3::Z).normalize());
        (contact_halfspace_support_map(&pose, &plane, &*second, f64::MAX)?, Rotation::IDENTITY)
    } else {
        let (first, frame) = solid(pair.shapes[0], pair.rotations[0]);
        let pose = Pose::from_rotation(frame).inv_mul(&pose);
        (contact_support_map_support_map(&pose, &*first, &*second, f64::MAX)?, frame)
    };
    Some((contact.dist, DVec3::from_array((frame * contact.normal1).to_array())))
}

/// parry3d's distance and normal, where they bear each other out. Its search can stop early on
/// curved shapes.
fn trusted(pair: &ShapePair) -> Option<(f64, DVec3)> {
    nearest(pair).filter(|&(distance, normal)| (gap_along(pair, normal) - distance).abs() < 1e-4)
}

/// Calls `check` with every pair of kinds, at random sizes and places.
fn for_each_kind(seed: u64, mut check: impl FnMut(ShapePair, &mut Rng)) {
    let mut random = Rng::with_seed(seed);
    let (firsts, seconds) = (convex_shapes(&mut random), convex_shapes(&mut random));
    for (index, first) in firsts.iter().enumerate() {
        for second in seconds[index..].iter().filter(|&shape| *shape != Shape::Plane) {
            let place = any_pair(&mut random, &firsts);
            check(ShapePair { shapes: [first, second], margin: 10.0, ..place }, &mut random);
        }
    }
}

#[track_caller]
fn assert_agrees(pair: &ShapePair) {
    let Some((expected, _)) = trusted(pair) else { return };
    for pair in [*pair, swapped(pair)] {
        let found = manifolds(&pair);
        let distance = f64::from(least_distance(&found, pair.margin));
        assert!(
            (distance - expected).abs() < TOLERANCE,
            "{found:?} is not at {expected}: {pair:?}"
        );
        let gap = gap_along(&pair, found[0].normal().as_dvec3());
        assert!(
            gap > expected - 2.0 * TOLERANCE,
            "{found:?} parts by {gap}, not {expected}: {pair:?}"
        );
    }
}

/// The pair, moved along its normal until its distance is about `gap`.
fn brought_to<'a>(pair: ShapePair<'a>, gap: f64) -> ShapePair<'a> {
    let Some((distance, normal)) = nearest(&pair) else { return pair };
    ShapePair { offset: pair.offset + (normal * (gap - distance)).as_vec3(), ..pair }
}

#[test]
fn parry3d_answers_for_nearly_every_pair() {
    let (mut asked, mut answered) = (0, 0);
    for seed in 0..40 {
        for_each_kind(seed, |pair, _| {
            asked += 1;
            answered += usize::from(trusted(&pair).is_some());
        });
    }
    assert!(answered * 10 > asked * 9, "only {answered} of {asked} are compared");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..ProptestConfig::default() })]

    #[test]
    fn distances_and_depths_agree_in_general_position(seed: u64) {
        for_each_kind(seed, |pair, _| assert_agrees(&pair));
    }

    #[test]
    fn distances_and_depths_agree_when_shapes_barely_touch(seed: u64, gap in -0.01..0.01) {
        for_each_kind(seed, |pair, _| assert_agrees(&brought_to(pair, gap)));
    }

    #[test]
    fn distances_and_depths_agree_when_shapes_are_nearly_aligned(
        seed: u64, gap in -0.05..0.05, power in -8.0..-1.0_f32,
    ) {
        for_each_kind(seed, |mut pair, random| {
            let quarter_turn = Quat::from_rotation_arc(Vec3::Z, Vec3::AXES[random.usize(..3)]);
            let tilt = Quat::from_scaled_axis(vector(random, 10.0_f32.powf(power)));
            pair.rotations[1] = (pair.rotations[0] * quarter_turn * tilt).normalize();
            assert_agrees(&brought_to(pair, gap));
        });
    }
}
