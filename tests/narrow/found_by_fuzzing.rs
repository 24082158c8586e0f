//! Pairs on which the narrow phase once went wrong.

use fastrand::Rng;
use phalanx::bench::ShapePair;
use phalanx::glam::{Quat, Vec3};
use phalanx::{Shape, TriangleMesh};
use scenes::pairs::{check_convex, least_distance, manifolds, swapped};

use crate::support::{rotation, vector};

#[test]
fn a_box_in_the_middle_of_a_cylinder_leaves_by_the_shortest_way() {
    let mut random = Rng::with_seed(0);
    for _ in 0..400 {
        let (radius, half_width) = (0.1 + 0.4 * random.f32(), 0.01 + 0.4 * random.f32());
        let cylinder = Shape::cylinder(radius, 1.0);
        let cuboid =
            Shape::cuboid(Vec3::new(half_width, half_width, [0.5, 1.0][random.usize(..2)]));
        let first = rotation(&mut random);
        let noise = Quat::from_scaled_axis(vector(&mut random, 2e-7));
        let rotations = [first, (first * noise).normalize()];
        let pair =
            ShapePair { shapes: [&cylinder, &cuboid], rotations, offset: Vec3::ZERO, margin: 0.0 };
        for pair in [pair, swapped(&pair)] {
            let depth = -least_distance(&manifolds(&pair), 0.0);
            assert!((depth - (radius + half_width)).abs() < 1e-4, "{depth} for {pair:?}");
        }
    }
}

#[test]
fn a_needle_through_a_mesh_is_pushed_out_though_its_tip_is_under_another_triangle() {
    let corners = [Vec3::NEG_X, Vec3::NEG_Y, Vec3::X, Vec3::Y];
    let floor = Shape::Mesh(TriangleMesh::new(&corners, &[[0, 1, 3], [1, 2, 3]]).unwrap());
    let needle = Shape::cuboid(Vec3::new(0.005, 0.005, 0.5));
    let rotations = [Quat::IDENTITY, Quat::from_rotation_y(0.7)];
    let offset = Vec3::new(0.2, 0.0, 0.1);
    let pair = ShapePair { shapes: [&floor, &needle], rotations, offset, margin: 0.0 };
    assert!(least_distance(&manifolds(&pair), 0.0) < 0.0);
}

#[test]
fn a_ball_a_hair_from_the_axis_of_a_long_capsule_leaves_square_to_it() {
    let (rod, ball) = (Shape::capsule(0.15, 7.5), Shape::sphere(0.15));
    let mut random = Rng::with_seed(0);
    for _ in 0..200 {
        let rotations = [rotation(&mut random); 2];
        let offset = rotations[0] * (Vec3::Z * 5.0 + vector(&mut random, 5e-5));
        for other in [&ball, &rod] {
            check_convex(
                &ShapePair { shapes: [&rod, other], rotations, offset, margin: 0.0 },
                1e-4,
            );
        }
    }
}

#[test]
fn boxes_that_are_nearest_on_the_border_of_their_overlap_have_a_point_there() {
    let boxes = [Vec3::new(96.0, 128.0, 64.00088), Vec3::new(32.0, 64.0, 128.0)].map(Shape::cuboid);
    let rotations = [
        Quat::from_xyzw(-0.70710677, 0.70710677, 0.0, 0.0),
        Quat::from_xyzw(0.6324748, 0.6324748, -0.3158417, -0.31653658),
    ];
    let offset = Vec3::new(0.0, -127.99999, -193.99998);
    check_convex(&ShapePair { shapes: boxes.each_ref(), rotations, offset, margin: 2.56 }, 0.1);
}
