//! Casts, held against closed forms and against each other.

use glam::{Quat, Vec2};

use super::*;
use crate::shape::{ConvexHull, HeightInterpolation, Heightfield, TriangleMesh};

/// Points that fill the cube from −1 to 1 evenly.
fn scattered() -> impl Iterator<Item = Vec3> {
    let steps = DVec3::new(0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9);
    (1..).map(move |k| ((steps * f64::from(k)).fract() * 2.0 - 1.0).as_vec3())
}

fn at(position: Vec3) -> Pose {
    Pose::new(position, Quat::IDENTITY)
}

/// Each is 0.5 from its origin to its top.
fn solids() -> [Shape; 6] {
    let octahedron = [Vec3::AXES, Vec3::AXES.map(|axis| -axis)].concat();
    let octahedron: Vec<_> = octahedron.iter().map(|corner| corner * 0.5).collect();
    [
        Shape::sphere(0.5),
        Shape::capsule(0.3, 0.2),
        Shape::cylinder(0.4, 0.5),
        Shape::cuboid(Vec3::new(0.3, 0.4, 0.5)),
        Shape::ellipsoid(Vec3::new(0.3, 0.7, 0.5)),
        Shape::Hull(ConvexHull::new(&octahedron).unwrap()),
    ]
}

/// From −4 to 4 m: a triangle heightfield, the same as a mesh, and a bilinear heightfield.
fn grounds(height: impl Fn(Vec2) -> f32) -> [Shape; 3] {
    let places = (0..81).map(|k| Vec2::new((k % 9) as f32, (k / 9) as f32) - 4.0);
    let vertices: Vec<_> = places.map(|place| place.extend(height(place))).collect();
    let field = |interpolation| {
        let heights = vertices.iter().map(|vertex| vertex.z).collect();
        Shape::Heightfield(Heightfield::new(9, 9, Vec2::ONE, heights, interpolation).unwrap())
    };
    let cells = (0..72).filter(|k| k % 9 < 8);
    let triangles: Vec<_> = cells.flat_map(|k| [[k, k + 1, k + 10], [k, k + 10, k + 9]]).collect();
    let mesh = Shape::Mesh(TriangleMesh::new(&vertices, &triangles).unwrap());
    [field(HeightInterpolation::Triangles), mesh, field(HeightInterpolation::Bilinear)]
}

fn rough(place: Vec2) -> f32 {
    (place.x * 0.37 + place.y * place.y * 0.61 + place.x * place.y * 0.23).rem_euclid(1.0)
}

#[test]
fn a_ray_from_above_meets_the_top_and_one_from_inside_meets_it_at_once() {
    for shape in solids() {
        let impact = cast_ray(&shape, Vec3::Z * 2.0, -Vec3::Z, 10.0).unwrap();
        assert!((impact.distance - 1.5).abs() < 1e-6 && impact.normal.z > 0.5, "{shape:?}");
        assert_eq!(cast_ray(&shape, Vec3::Z * 2.0, -Vec3::Z, 1.4), None);
        assert_eq!(cast_ray(&shape, Vec3::Z * 2.0, Vec3::Z, 10.0), None);
        assert_eq!(cast_ray(&shape, Vec3::Z * 0.1, Vec3::X, 10.0).unwrap().distance, 0.0);
    }
}

/// Rays are solved in closed form and solids by iteration, so each checks the other.
#[test]
fn a_speck_goes_as_far_as_a_ray() {
    let speck = Shape::sphere(1e-5);
    let [triangles, mesh, _] = grounds(rough);
    for target in solids().into_iter().chain([Shape::Plane, triangles, mesh]) {
        for (start, aim) in scattered().zip(scattered().step_by(7).skip(3)).take(150) {
            let origin = (start * 3.0).with_z(start.z + 2.1);
            let direction = (aim * 0.6 - origin).normalize();
            let ray = cast_ray(&target, origin, direction, f32::INFINITY);
            let swept = cast_shape(&target, &speck, at(origin), direction, f32::INFINITY);
            assert_eq!(ray.is_some(), swept.is_some(), "{target:?} {ray:?} {swept:?}");
            if let Some((ray, swept)) = ray.zip(swept) {
                assert!(ray.point.abs_diff_eq(swept.point, 1e-3), "{target:?} {ray:?} {swept:?}");
                assert!(ray.normal.abs_diff_eq(swept.normal, 1e-2), "{target:?} {ray:?} {swept:?}");
            }
        }
    }
}

#[test]
fn no_ray_slips_through_a_seam() {
    for ground in grounds(|_| 0.0) {
        for (origin, aim) in scattered().zip(scattered().step_by(5)).take(300) {
            let (origin, seam) =
                (origin.round().with_z(2.0), (aim * 6.0).round().with_z(0.0) / 2.0);
            let impact = cast_ray(&ground, origin, (seam - origin).normalize(), 20.0).unwrap();
            assert!(impact.point.abs_diff_eq(seam, 1e-5) && impact.normal == Vec3::Z);
        }
    }
}

#[test]
fn a_ray_meets_a_hump_within_one_bilinear_cell() {
    // Along x + y = 1, the height xy rises to 0.25 and falls again. It is 0.21 at x = 0.3.
    let [.., saddle] = grounds(|place| place.x * place.y);
    let direction = Vec3::new(1.0, -1.0, 0.0).normalize();
    let impact = cast_ray(&saddle, Vec3::new(-1.0, 2.0, 0.21), direction, 10.0).unwrap();
    assert!(impact.point.abs_diff_eq(Vec3::new(0.3, 0.7, 0.21), 1e-5));
    assert_eq!(cast_ray(&saddle, Vec3::new(-1.0, 2.0, 0.26), direction, 10.0), None);
}

#[test]
fn a_dropped_solid_stops_on_the_top_of_every_shape() {
    let floors = grounds(|_| 0.5).into_iter().chain(solids()).map(|shape| (shape, 0.5));
    for (target, top) in floors.chain([(Shape::Plane, 0.0)]) {
        for solid in solids() {
            let drop = |most| cast_shape(&target, &solid, at(Vec3::Z * 3.0), -Vec3::Z, most);
            let distance = drop(f32::INFINITY).unwrap().distance;
            assert!((distance - (2.5 - top)).abs() < 1e-4, "{solid:?} on {target:?}: {distance}");
            assert_eq!(drop(1.9), None);
            assert!(overlaps(&target, &solid, at(Vec3::Z * (top + 0.499))));
            assert!(!overlaps(&target, &solid, at(Vec3::Z * (top + 0.501))));
        }
    }
}

#[test]
fn a_solid_sweeps_across_rough_ground_until_it_first_overlaps() {
    for ground in grounds(rough) {
        for (solid, point) in solids().iter().cycle().zip(scattered()).take(24) {
            let (start, turn) =
                (point.with_z(2.0) - Vec3::X * 2.0, Quat::from_vec4(point.extend(0.5)));
            let direction = Vec3::new(1.0, point.z * 0.4, -0.5).normalize();
            let after = |distance| Pose::new(start + direction * distance, turn.normalize());
            let distance = cast_shape(&ground, solid, after(0.0), direction, 9.0).unwrap().distance;
            assert!(overlaps(&ground, solid, after(distance + 0.02)));
            let mut on_the_way = (0..10).map(|step| (distance - 0.02) * (1.0 - 0.1 * step as f32));
            assert!(on_the_way.all(|distance| !overlaps(&ground, solid, after(distance))));
        }
    }
}

#[test]
fn what_is_not_finite_meets_nothing() {
    let ball = Shape::sphere(1.0);
    for target in grounds(rough).into_iter().chain(solids()).chain([Shape::Plane]) {
        for (origin, direction, most) in [
            (Vec3::NAN, Vec3::Z, 1.0),
            (Vec3::ZERO, Vec3::NAN, 1.0),
            (Vec3::ZERO, Vec3::ZERO, 1.0),
            (Vec3::Z * 2.0, -Vec3::Z, f32::NAN),
        ] {
            assert_eq!(cast_ray(&target, origin, direction, most), None);
            assert_eq!(cast_shape(&target, &ball, at(origin), direction, most), None);
        }
    }
}
