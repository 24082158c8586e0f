//! What must hold of any pair's manifolds. The tests and the fuzz targets both check it.

use phalanx::bench::{Manifold, NarrowPhase, ShapePair};
use phalanx::glam::{DVec3, Vec3};
use phalanx::{Backend, Shape};

/// One pair's manifolds, which are checked to be well formed.
#[track_caller]
pub fn manifolds(pair: &ShapePair) -> Vec<Manifold> {
    manifolds_on(Backend::Scalar, pair)
}

#[track_caller]
fn manifolds_on(backend: Backend, pair: &ShapePair) -> Vec<Manifold> {
    let found = NarrowPhase::new(backend).collide(&[*pair]).to_vec();
    for (_, manifold) in &found {
        let points = manifold.points();
        let is_well_formed = (manifold.normal().length() - 1.0).abs() < 1e-4
            && !points.is_empty()
            && points.iter().all(|point| point.position.is_finite() && point.distance.is_finite())
            && points.iter().all(|point| point.distance < pair.margin);
        assert!(is_well_formed, "{manifold:?} is malformed for {pair:?}");
    }
    found.into_iter().map(|(_, manifold)| manifold).collect()
}

/// The least distance among the manifolds, or the margin if there are none.
pub fn least_distance(manifolds: &[Manifold], margin: f32) -> f32 {
    manifolds.iter().flat_map(Manifold::points).map(|point| point.distance).fold(margin, f32::min)
}

/// The same shapes in the same places, in the other order.
pub fn swapped<'a>(pair: &ShapePair<'a>) -> ShapePair<'a> {
    let ShapePair { shapes: [a, b], rotations: [p, q], offset, margin } = *pair;
    ShapePair { shapes: [b, a], rotations: [q, p], offset: -offset, margin }
}

/// How far a solid or a plane reaches from its origin along a unit `direction` in its own frame.
pub fn reach(shape: &Shape, direction: DVec3) -> f64 {
    let along = |length: f32| f64::from(length) * direction.z.abs();
    match *shape {
        Shape::Plane if direction.distance(DVec3::Z) < 1e-5 => 0.0,
        Shape::Sphere { radius } => radius.into(),
        Shape::Capsule { radius, half_length } => f64::from(radius) + along(half_length),
        Shape::Cylinder { radius, half_length } => {
            f64::from(radius) * direction.truncate().length() + along(half_length)
        }
        Shape::Ellipsoid { radii } => (radii.as_dvec3() * direction).length(),
        Shape::Box { half_extents } => half_extents.as_dvec3().dot(direction.abs()),
        Shape::Hull(ref hull) => hull
            .vertices()
            .iter()
            .map(|vertex| vertex.as_dvec3().dot(direction))
            .fold(f64::MIN, f64::max),
        _ => f64::INFINITY,
    }
}

/// The gap between two convex shapes' shadows on a `direction`. Its greatest value over all
/// directions is their distance, or minus their depth.
pub fn gap_along(pair: &ShapePair, direction: DVec3) -> f64 {
    let direction = direction.normalize();
    let [p, q] = pair.rotations.map(|rotation| rotation.as_dquat().normalize().inverse());
    let [first, second] = pair.shapes;
    pair.offset.as_dvec3().dot(direction)
        - reach(first, p * direction)
        - reach(second, q * -direction)
}

/// Checks a pair of solids, or a solid and a plane, to within `tolerance` metres.
#[track_caller]
pub fn check_convex(pair: &ShapePair, tolerance: f32) {
    let (found, reversed) = (manifolds(pair), manifolds(&swapped(pair)));
    let distance = least_distance(&found, pair.margin);
    let require = |holds: bool, what: &str| assert!(holds, "{what}: {found:?} for {pair:?}");

    for backend in Backend::available().filter(|&backend| backend != Backend::Scalar) {
        require(manifolds_on(backend, pair) == found, &format!("{backend:?} differs"));
    }
    require(found.len() <= 1, "there are several manifolds");
    let difference = least_distance(&reversed, pair.margin) - distance;
    require(difference.abs() <= tolerance, &format!("swapping adds {difference}"));
    let Some(manifold) = found.first() else { return };

    let gap = gap_along(pair, manifold.normal().as_dvec3()) as f32;
    require((gap - distance).abs() <= tolerance, &format!("the gap along the normal is {gap}"));
    for point in manifold.points() {
        for (side, origin) in [Vec3::ZERO, pair.offset].into_iter().enumerate() {
            let local = pair.rotations[side].inverse() * (point.position - origin);
            let outside = beyond_bounds(pair.shapes[side], local) - point.distance.abs();
            // A normal that is a little off moves a point sideways, the more so over a wide gap.
            let allowed = tolerance + 0.1 * point.distance.abs();
            require(outside <= allowed, &format!("a point is {outside} from shape {side}"));
        }
    }

    if distance < 0.0 {
        let offset = pair.offset - manifold.normal() * distance;
        let left = least_distance(&manifolds(&ShapePair { offset, margin: 0.0, ..*pair }), 0.0);
        require(left >= -2.0 * tolerance, &format!("moving by the depth leaves {left}"));
    }
}

/// How far a point in a convex shape's frame is outside the box around it.
fn beyond_bounds(shape: &Shape, point: Vec3) -> f32 {
    let directions = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let past =
        directions.map(|direction| point.as_dvec3().dot(direction) - reach(shape, direction));
    past.fold(f64::MIN, f64::max) as f32
}
