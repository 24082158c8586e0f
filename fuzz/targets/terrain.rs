//! Every solid against heightfields in both modes, and against meshes: tidy ones and heaps.

#![no_main]

use std::array::from_fn;

use phalanx::bench::{Manifold, ShapePair};
use phalanx::glam::{DVec3, Quat, Vec2, Vec3};
use phalanx::{HeightInterpolation, Heightfield, Shape, TriangleMesh};
use phalanx_fuzz::Draw;
use scenes::pairs::{least_distance, manifolds, reach, swapped};

/// Samples along each side of the ground, which reaches twice the scale from its origin.
const SIDE: usize = 5;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut draw = Draw(bytes);
    let (scale, style) = (draw.scale(), draw.below(4));
    let solid = draw.solid(scale / 2.0);
    let place = draw.pair([&solid, &solid], scale / 2.0);
    let relief = [0.25, 0.0, 0.01, 1.0][draw.below(4)] * scale;
    let samples = samples(&mut draw, scale, relief);
    let ground = match style {
        0 => heightfield(&samples, scale, HeightInterpolation::Triangles),
        1 => heightfield(&samples, scale, HeightInterpolation::Bilinear),
        2 => sheet(&samples),
        _ => return check_heap(&mut draw, place, scale),
    };

    let pair = ShapePair { shapes: [&ground, &solid], ..place };
    let tolerance = 4e-3 * scale;
    let found = check_either_order(&pair, tolerance);
    let distance = least_distance(&found, pair.margin);

    // How far the solid's lowest point is above the ground's origin.
    let [up, down] = [
        pair.rotations[0] * Vec3::Z,
        pair.rotations[1].inverse() * pair.rotations[0] * Vec3::NEG_Z,
    ];
    let lowest = pair.offset.dot(up) - reach(&solid, DVec3::from(down)) as f32;
    let require =
        |holds: bool, what: &str| assert!(holds, "{what}: {found:?} for {pair:?} on {samples:?}");
    require(lowest < relief + tolerance || distance >= 0.0, "it touches from above the peaks");

    // A mesh lets a solid through from behind, and a hull's origin need not be inside it.
    let is_in_front = lowest > relief
        || (pair.offset.dot(up) > relief + tolerance && !matches!(solid, Shape::Hull(_)));
    if is_in_front && style != 1 {
        let nearest = samples.iter().map(|&sample| distance_from(&pair, sample, scale));
        let nearest = nearest.fold(pair.margin, f32::min).max(0.0);
        require(distance <= nearest + tolerance, &format!("a sample is {nearest} away"));
    }
    // Once a solid pierces the ground, its deepest point can be under a triangle that it misses.
    let is_shallow = lowest > -scale / 128.0;
    if is_in_front && relief == 0.0 && !is_shallow {
        require((lowest - tolerance..0.0).contains(&distance), "it is not pushed out");
    }
    if is_in_front && relief == 0.0 && is_shallow {
        require((distance - lowest.min(pair.margin)).abs() < tolerance, "it is not as on a plane");
        let offset = pair.offset - found.first().map_or(up, Manifold::normal) * distance.min(0.0);
        let left = least_distance(&manifolds(&ShapePair { offset, ..pair }), 0.0);
        require(left > -tolerance, "moving by the depth does not separate them");
    }
});

fn samples(draw: &mut Draw, scale: f32, relief: f32) -> [Vec3; SIDE * SIDE] {
    from_fn(|index| {
        let place = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) - (SIDE / 2) as f32;
        (place * scale).extend(draw.signed() * relief)
    })
}

fn heightfield(samples: &[Vec3], scale: f32, interpolation: HeightInterpolation) -> Shape {
    let heights = samples.iter().map(|sample| sample.z).collect();
    let field = Heightfield::new(SIDE, SIDE, Vec2::splat(scale), heights, interpolation);
    Shape::Heightfield(field.expect("the heights fill the grid"))
}

fn sheet(samples: &[Vec3]) -> Shape {
    let side = SIDE as u32;
    let corners = (0..side * (side - 1)).filter(|corner| corner % side < side - 1);
    let halves = |at| [[at, at + 1, at + side + 1], [at, at + side + 1, at + side]];
    let triangles: Vec<_> = corners.flat_map(halves).collect();
    Shape::Mesh(TriangleMesh::new(samples, &triangles).expect("the triangles have areas"))
}

/// Triangles that may cross, repeat, be slivers or share an edge with many others.
fn check_heap(draw: &mut Draw, place: ShapePair, scale: f32) {
    let vertices: [_; 8] = from_fn(|_| draw.vector() * scale);
    let triangles: [_; 10] = from_fn(|_| from_fn(|_| draw.below(vertices.len()) as u32));
    if let Ok(heap) = TriangleMesh::new(&vertices, &triangles) {
        let pair = ShapePair { shapes: [&Shape::Mesh(heap), place.shapes[1]], ..place };
        let found = manifolds(&pair).len().max(manifolds(&swapped(&pair)).len());
        assert!(found <= 8, "{found} manifolds for {pair:?}");
    }
}

/// The pair's manifolds, whose least distance must survive swapping the shapes.
fn check_either_order(pair: &ShapePair, tolerance: f32) -> Vec<Manifold> {
    let [found, reversed] = [*pair, swapped(pair)].map(|pair| manifolds(&pair));
    assert!(found.len() <= 8, "{found:?} for {pair:?}");
    let difference = least_distance(&found, pair.margin) - least_distance(&reversed, pair.margin);
    assert!(difference.abs() <= tolerance, "{found:?} becomes {reversed:?} for {pair:?}");
    found
}

/// How far the solid is from a point in the ground's frame, or the margin if that is less.
fn distance_from(pair: &ShapePair, point: Vec3, scale: f32) -> f32 {
    let speck = ShapePair {
        shapes: [&Shape::sphere(1e-4 * scale), pair.shapes[1]],
        rotations: [Quat::IDENTITY, pair.rotations[1]],
        offset: pair.offset - pair.rotations[0] * point,
        margin: pair.margin,
    };
    least_distance(&manifolds(&speck), pair.margin)
}
