//! Random shapes and pairs.

use std::array::from_fn;

use fastrand::Rng;
use phalanx::bench::ShapePair;
use phalanx::glam::{Quat, Vec3};
use phalanx::{ConvexHull, Shape};

/// A vector whose components are at most `reach` in magnitude.
pub fn vector(random: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from_array(from_fn(|_| reach * (2.0 * random.f32() - 1.0)))
}

pub fn rotation(random: &mut Rng) -> Quat {
    Quat::from_array(from_fn(|_| random.f32() - 0.5)).normalize()
}

/// A plane, and one of each solid, with sizes from 0.1 to 0.6.
pub fn convex_shapes(random: &mut Rng) -> Vec<Shape> {
    let size = vector(random, 0.25) + 0.35;
    let points: [_; 12] = from_fn(|_| vector(random, 1.0) * size);
    vec![
        Shape::Plane,
        Shape::sphere(size.x),
        Shape::capsule(size.y, size.z),
        Shape::cuboid(size),
        Shape::cylinder(size.z, size.x),
        Shape::ellipsoid(size),
        Shape::Hull(ConvexHull::new(&points).expect("random points enclose a volume")),
    ]
}

/// Any two of the shapes, placed so that they overlap about as often as not.
pub fn any_pair<'a>(random: &mut Rng, shapes: &'a [Shape]) -> ShapePair<'a> {
    ShapePair {
        shapes: from_fn(|_| &shapes[random.usize(..shapes.len())]),
        rotations: from_fn(|_| rotation(random)),
        offset: vector(random, 0.9),
        margin: 0.3 * random.f32(),
    }
}
