//! Shapes to test with, and ways to collide and measure them.

use fastrand::Rng;
use phalanx::bench::{Manifold, NarrowPhase, ShapePair};
use phalanx::glam::{Quat, Vec2, Vec3};
use phalanx::{Backend, ConvexHull, HeightInterpolation, Heightfield, Shape, TriangleMesh};

pub const UNTURNED: Quat = Quat::IDENTITY;

/// The manifolds between `base`, unturned at the origin, and a placed shape.
pub fn collide(base: &Shape, shape: &Shape, at: Vec3, turn: Quat, margin: f32) -> Vec<Manifold> {
    manifolds(ShapePair { shapes: [base, shape], rotations: [UNTURNED, turn], offset: at, margin })
}

pub fn manifolds(pair: ShapePair) -> Vec<Manifold> {
    let mut narrow_phase = NarrowPhase::new(Backend::fastest());
    narrow_phase.collide(&[pair]).iter().map(|&(_, manifold)| manifold).collect()
}

#[track_caller]
pub fn only(manifolds: Vec<Manifold>) -> Manifold {
    assert_eq!(manifolds.len(), 1, "{manifolds:?}");
    manifolds[0]
}

pub fn least_distance(manifolds: &[Manifold]) -> f32 {
    let points = manifolds.iter().flat_map(Manifold::points);
    points.map(|point| point.distance).fold(f32::INFINITY, f32::min)
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected}");
}

/// Checks a manifold's normal, its least distance, and that it has points over just these places.
#[track_caller]
pub fn assert_contact(manifold: Manifold, normal: Vec3, distance: f32, places: &[[f32; 2]]) {
    assert!(manifold.normal().abs_diff_eq(normal, 1e-3), "{manifold:?}");
    assert_near(least_distance(&[manifold]), distance, 1e-5);
    assert_eq!(manifold.points().len(), places.len(), "{manifold:?}");
    for &place in places {
        let mut found = manifold.points().iter().map(|point| point.position.truncate());
        assert!(found.any(|at| at.abs_diff_eq(place.into(), 5e-3)), "{place:?}: {manifold:?}");
    }
}

pub fn rectangle([left, right]: [f32; 2], [near, far]: [f32; 2]) -> [[f32; 2]; 4] {
    [[left, near], [right, near], [right, far], [left, far]]
}

pub fn box_corners(half_extents: Vec3) -> Vec<Vec3> {
    let sign = |bit: u32| if bit == 0 { -1.0 } else { 1.0 };
    (0..8).map(|k| Vec3::new(sign(k & 1), sign(k & 2), sign(k & 4)) * half_extents).collect()
}

pub fn hull(points: &[Vec3]) -> Shape {
    Shape::Hull(ConvexHull::new(points).unwrap())
}

pub fn box_hull(half_extents: Vec3) -> Shape {
    hull(&box_corners(half_extents))
}

/// One of each kind, all about a metre across.
pub fn solids(random: &mut Rng) -> [Shape; 6] {
    let mut size = || 0.15 + 0.5 * random.f32();
    [
        Shape::sphere(size()),
        Shape::capsule(size() / 2.0, size()),
        Shape::cylinder(size(), size()),
        Shape::cuboid(Vec3::new(size(), size(), size())),
        Shape::ellipsoid(Vec3::new(size(), size(), size())),
        hull(&[(); 24].map(|()| 0.5 * random_point(random))),
    ]
}

/// In the cube from −1 to 1.
pub fn random_point(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0
}

pub fn random_turn(random: &mut Rng) -> Quat {
    Quat::from_scaled_axis(3.0 * random_point(random))
}

/// How far a turned solid reaches from its origin along a unit `direction`.
pub fn reach(shape: &Shape, turn: Quat, direction: Vec3) -> f32 {
    let along = turn.inverse() * direction;
    match *shape {
        Shape::Sphere { radius } => radius,
        Shape::Capsule { radius, half_length } => radius + half_length * along.z.abs(),
        Shape::Cylinder { radius, half_length } => {
            radius * along.truncate().length() + half_length * along.z.abs()
        }
        Shape::Box { half_extents } => half_extents.dot(along.abs()),
        Shape::Ellipsoid { radii } => (radii * along).length(),
        Shape::Hull(ref hull) => {
            hull.vertices().iter().map(|vertex| vertex.dot(along)).fold(f32::MIN, f32::max)
        }
        _ => unreachable!("{shape:?} is not a solid"),
    }
}

/// The same ground from −4 to 4 m as a triangle heightfield, a mesh and a bilinear heightfield.
pub fn grounds(spacing: f32, height: impl Fn(Vec2) -> f32) -> [Shape; 3] {
    let count = (8.0 / spacing) as usize + 1;
    let place = |index: usize| Vec2::new((index % count) as f32, (index / count) as f32);
    let places = (0..count * count).map(|index| place(index) * spacing - 4.0);
    let vertices: Vec<_> = places.map(|place| place.extend(height(place))).collect();
    let field = |interpolation| {
        let heights = vertices.iter().map(|vertex| vertex.z).collect();
        let field = Heightfield::new(count, count, Vec2::splat(spacing), heights, interpolation);
        Shape::Heightfield(field.unwrap())
    };
    let row = count as u32;
    let cells = (0..row * (row - 1)).filter(|index| index % row < row - 1);
    let triangles: Vec<_> =
        cells.flat_map(|k| [[k, k + 1, k + row + 1], [k, k + row + 1, k + row]]).collect();
    let mesh = Shape::Mesh(TriangleMesh::new(&vertices, &triangles).unwrap());
    [field(HeightInterpolation::Triangles), mesh, field(HeightInterpolation::Bilinear)]
}

/// A box's surface, in which no two triangles share the index of a vertex.
pub fn box_mesh(half_extents: Vec3) -> Shape {
    let hull = ConvexHull::new(&box_corners(half_extents)).unwrap();
    let corners = hull.faces().flat_map(|face| [0, 1, 2, 0, 2, 3].map(|at| face[at]));
    let vertices: Vec<_> = corners.map(|corner| hull.vertices()[corner as usize]).collect();
    let triangles: Vec<_> = (0..12).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]).collect();
    Shape::Mesh(TriangleMesh::new(&vertices, &triangles).unwrap())
}
