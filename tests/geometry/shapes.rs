//! Making shapes, refusing bad ones, and bounding them.

use fastrand::Rng;
use phalanx::glam::{Vec2, Vec3};
use phalanx::{ConvexHull, HeightInterpolation, Heightfield, Shape, ShapeError, TriangleMesh};

use crate::support::*;

#[test]
fn a_turned_lattice_has_the_hull_of_a_box() {
    let mut random = Rng::with_seed(1);
    for trial in 0..20 {
        let turn = if trial == 0 { UNTURNED } else { random_turn(&mut random) };
        let place = |k: u32| Vec3::new((k % 5) as f32, (k / 5 % 5) as f32, (k / 25 % 5) as f32);
        let points: Vec<_> = (0..250).map(|k| turn * (place(k) * 0.1) + 3.0).collect();
        let hull = ConvexHull::new(&points).unwrap();
        assert_eq!(hull.vertices().len(), 8);
        assert_eq!(hull.faces().map(<[u32]>::len).collect::<Vec<_>>(), [4; 6]);
    }
}

#[test]
fn a_hull_is_closed_and_holds_its_points() {
    let mut random = Rng::with_seed(2);
    let points = [(); 500].map(|()| random_point(&mut random).clamp_length_max(0.8));
    let hull = ConvexHull::new(&points).unwrap();
    for face in hull.faces() {
        let [a, b, c] = [0, 1, 2].map(|at| hull.vertices()[face[at] as usize]);
        let outwards = (b - a).cross(c - a).normalize();
        assert!(points.iter().all(|point| (point - a).dot(outwards) < 1e-3));
    }
    let edges = hull.faces().map(<[u32]>::len).sum::<usize>() / 2;
    assert_eq!(hull.vertices().len() + hull.faces().len(), edges + 2);
}

#[test]
fn points_without_a_volume_have_no_hull() {
    let turn = random_turn(&mut Rng::with_seed(3));
    let sheet: Vec<_> = box_corners(Vec3::new(1.0, 2.0, 0.0)).iter().map(|&p| turn * p).collect();
    let line = box_corners(Vec3::X);
    for points in [&[][..], &[Vec3::ONE; 5], &line, &sheet] {
        assert_eq!(ConvexHull::new(points), Err(ShapeError::Flat));
    }
    let error = ConvexHull::new(&[Vec3::X, Vec3::NAN]).unwrap_err();
    assert_eq!(error.to_string(), "point 1 is not finite");
}

#[test]
fn bad_sizes_are_refused() {
    for size in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let sizes = Vec3::new(1.0, size, 1.0);
        let (rod, disc) = (Shape::capsule(size, 1.0), Shape::cylinder(1.0, size));
        for shape in [Shape::sphere(size), rod, disc, Shape::cuboid(sizes), Shape::ellipsoid(sizes)]
        {
            assert!(shape.validate().is_err(), "{shape:?}");
        }
    }
    assert_eq!(Shape::capsule(1.0, 0.0).validate(), Ok(()));
}

#[test]
fn bad_grids_and_meshes_are_refused() {
    let field = |rows, spacing, heights: &[f32]| {
        Heightfield::new(
            rows,
            2,
            Vec2::splat(spacing),
            heights.into(),
            HeightInterpolation::Triangles,
        )
    };
    assert!(matches!(field(1, 1.0, &[0.0; 2]), Err(ShapeError::Grid { .. })));
    assert!(matches!(field(2, 1.0, &[0.0; 5]), Err(ShapeError::Grid { .. })));
    assert!(matches!(field(2, 0.0, &[0.0; 4]), Err(ShapeError::Size { .. })));
    assert!(matches!(field(2, 1.0, &[f32::NAN; 4]), Err(ShapeError::NotFinite { .. })));
    assert!(matches!(field(usize::MAX, 1.0, &[]), Err(ShapeError::TooMany { .. })));

    let mesh = |triangle| TriangleMesh::new(&[Vec3::ZERO, Vec3::X, Vec3::X * 2.0], &[triangle]);
    assert_eq!(mesh([0, 1, 2]), Err(ShapeError::NoTriangles));
    assert!(matches!(
        mesh([0, 1, 3]),
        Err(ShapeError::MissingVertex { triangle: 0, vertex: 3, .. })
    ));
}

#[test]
fn bounds_hold_a_solid_and_fit_a_primitive() {
    let mut random = Rng::with_seed(4);
    for shape in solids(&mut random) {
        let turn = random_turn(&mut random);
        let bounds = shape.bounds(turn);
        let most_room = if matches!(shape, Shape::Hull(_)) { 1.0 } else { 1e-5 };
        for axis in Vec3::AXES {
            for (corner, way) in [(bounds.max, axis), (bounds.min, -axis)] {
                let room = corner.dot(way) - reach(&shape, turn, way);
                assert!((-1e-5..most_room).contains(&room), "{shape:?}");
            }
        }
    }
}

#[test]
fn a_cell_is_split_from_its_first_corner_to_its_last() {
    let heights = vec![0.0, 0.0, 0.0, 1.0];
    let field =
        Heightfield::new(2, 2, Vec2::splat(2.0), heights, HeightInterpolation::Triangles).unwrap();
    assert_eq!(field.height(Vec2::ZERO), Some(0.5));
    assert_eq!(field.height(Vec2::new(0.5, -0.5)), Some(0.25));
    assert_eq!(field.normal(Vec2::new(0.5, -0.5)), Some(Vec3::new(0.0, -0.5, 1.0).normalize()));
    assert_eq!(field.height(Vec2::new(1.1, 0.0)), None);
}

#[test]
fn bilinear_normals_are_exact_on_a_paraboloid() {
    // Central differences are exact for a quadratic, and its gradient is linear.
    let [.., Shape::Heightfield(bowl)] = grounds(0.5, |at| 0.1 * at.x * at.x + 0.2 * at.x * at.y)
    else {
        unreachable!()
    };
    let at = Vec2::new(1.3, -0.6);
    let expected = Vec3::new(-0.2 * (at.x + at.y), -0.2 * at.x, 1.0).normalize();
    assert!(bowl.normal(at).unwrap().abs_diff_eq(expected, 1e-6));
}
