//! Bodies on heightfields and meshes.

use phalanx::glam::{Quat, Vec2, Vec3};
use phalanx::{ConvexHull, HeightInterpolation, Heightfield, Shape, TriangleMesh};

use crate::support::*;

const SAMPLES: usize = 41;

/// Level ground 20 m across, in half-metre cells, in each of its forms.
fn level_grounds() -> [Shape; 3] {
    let field = |interpolation| {
        let heights = vec![0.0; SAMPLES * SAMPLES];
        let field = Heightfield::new(SAMPLES, SAMPLES, Vec2::splat(0.5), heights, interpolation);
        Shape::Heightfield(field.unwrap())
    };
    let corner = |i: usize| Vec3::new((i % SAMPLES) as f32, (i / SAMPLES) as f32, 0.0) * 0.5;
    let vertices: Vec<_> =
        (0..SAMPLES * SAMPLES).map(|i| corner(i) - Vec3::new(10.0, 10.0, 0.0)).collect();
    let side = SAMPLES as u32;
    let cells = (0..side * (side - 1)).filter(|i| i % side != side - 1);
    let triangles: Vec<_> =
        cells.flat_map(|i| [[i, i + 1, i + side + 1], [i, i + side + 1, i + side]]).collect();
    let mesh = Shape::Mesh(TriangleMesh::new(&vertices, &triangles).unwrap());
    [field(HeightInterpolation::Bilinear), field(HeightInterpolation::Triangles), mesh]
}

#[test]
fn a_ball_rolls_and_a_box_slides_over_seams_without_a_hop() {
    let start = Vec3::new(4.0, 1.5, 0.0);
    for ground in level_grounds() {
        for (shape, spin) in [
            (Shape::sphere(0.2), Vec3::Z.cross(start) / 0.2),
            (Shape::cuboid(Vec3::new(0.4, 0.4, 0.2)), Vec3::ZERO),
        ] {
            let mut world = world_with(|_| {});
            add_fixed(&mut world, Vec3::ZERO, ground.clone());
            let moving = body_at([-3.0, -1.0, 0.2], shape.clone())
                .linear_velocity(start)
                .angular_velocity(spin);
            let body = world.add_body(moving).unwrap();
            let hop = peak(&mut world, 0.5, |world| position(world, body).z) - 0.2;
            assert!(hop < 5e-4, "{shape:?} hopped {hop} m");
            let friction = if spin == Vec3::ZERO { 0.5 * GRAVITY * 0.5 } else { 0.0 };
            assert_close(velocity(&world, body), start - start.normalize() * friction, 0.03);
        }
    }
}

#[test]
fn every_solid_is_stopped_from_a_fast_fall_and_rests_on_every_ground() {
    let corners: Vec<_> = (0..8)
        .map(|i| {
            Vec3::new(0.3, 0.3, 0.1)
                * Vec3::from([1, 2, 4].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 }))
        })
        .collect();
    let solids = [
        (Shape::sphere(0.1), Quat::IDENTITY),
        (Shape::capsule(0.1, 0.3), Quat::from_rotation_y(std::f32::consts::FRAC_PI_2)),
        (Shape::cylinder(0.3, 0.1), Quat::IDENTITY),
        (Shape::ellipsoid(Vec3::new(0.3, 0.25, 0.1)), Quat::IDENTITY),
        (Shape::Hull(ConvexHull::new(&corners).unwrap()), Quat::IDENTITY),
    ];
    for ground in level_grounds().into_iter().chain([Shape::Plane]) {
        let mut world = world_with(|settings| settings.sleeping = true);
        add_fixed(&mut world, Vec3::ZERO, ground.clone());
        for (place, (shape, rotation)) in (0..).zip(solids.clone()) {
            let falling = body_at([place as f32 * 1.7 - 4.0, 0.13, 2.0], shape).rotation(rotation);
            world.add_body(falling.linear_velocity(Vec3::Z * -40.0)).unwrap();
        }
        run_for(&mut world, 1.5);
        for body in world.bodies().skip(1) {
            assert_near(body.pose().position.z, 0.1, 2e-3);
            assert!(body.is_sleeping(), "at {} on {ground:?}", body.pose().position);
        }
    }
}
