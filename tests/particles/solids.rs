//! Soft bodies of tetrahedra.

use phalanx::glam::Vec3;
use phalanx::{Elasticity, SoftBody, SoftConstraint};

use crate::measures::*;
use crate::support::*;

fn jelly(center: Vec3) -> SoftBody {
    SoftBody::cube(center, 0.5, 5, 20.0, 3000.0)
}

#[test]
fn a_squashed_cube_regains_its_volume_even_from_inside_out() {
    for factor in [0.5, 0.05, 0.0, -0.5, -1.0] {
        let mut world = weightless();
        let cube = world.add_soft_body(jelly(Vec3::ZERO).linear_damping(3.0)).unwrap();
        for (particle, point) in (0..).zip(points(&world, cube)) {
            let squashed = point * Vec3::new(1.0, 1.0, factor);
            world.soft_body_mut(cube).unwrap().set_position(particle, squashed).unwrap();
        }
        assert_near(world.soft_body(cube).unwrap().volume(), 0.125 * factor, 1e-5);
        run_for(&mut world, 4.0);
        assert_near(world.soft_body(cube).unwrap().volume(), 0.125, 0.01 * 0.125);
        let points = points(&world, cube);
        assert_near(points[0].distance(points[124]), 0.75_f32.sqrt(), 0.01);
    }
}

#[test]
fn a_cube_under_a_load_bulges_and_keeps_its_volume() {
    let mut world = on_floor();
    let cube = world.add_soft_body(jelly(Vec3::Z * 0.26).linear_damping(3.0)).unwrap();
    let slab = phalanx::Shape::cuboid(Vec3::new(0.5, 0.5, 0.05));
    let slab = add(&mut world, Vec3::Z * 0.58, phalanx::Collider::new(slab).density(2000.0));
    run_for(&mut world, 2.0);
    assert!((0.4..0.55).contains(&position(&world, slab).z), "{}", position(&world, slab));
    assert_near(world.soft_body(cube).unwrap().volume(), 0.125, 0.01 * 0.125);
}

#[test]
fn a_tetrahedron_is_compressed_as_its_bulk_modulus_says() {
    let mut world = world_with(|_| {});
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let body = SoftBody::from_tetrahedra(&corners, &[[1, 0, 2, 3]], 4.0, 1.0)
        .elasticity(SoftConstraint::Structural, Elasticity::SLACK)
        .elasticity(SoftConstraint::Volume, Elasticity::new(1e-3, 0.1));
    let body = world.add_soft_body(body.pin(0..3)).unwrap();
    run_for(&mut world, 3.0);
    // The tip's weight bears on a third of the base, which is how fast the volume changes.
    let strain = GRAVITY / (0.5 / 3.0) * 1e-3;
    assert_near(1.0 - 6.0 * world.soft_body(body).unwrap().volume(), strain, 0.02 * strain);
}

#[test]
fn a_cube_has_an_outward_surface_and_its_whole_mass() {
    let mut world = weightless();
    let cube = world.add_soft_body(jelly(Vec3::splat(7.0))).unwrap();
    let cube = world.soft_body(cube).unwrap();
    assert_eq!((cube.particle_count(), cube.triangles().len()), (125, 6 * 16 * 2));
    assert_near(cube.masses().iter().sum(), 20.0, 1e-4);
    let normals = cube.normals();
    assert_eq!([normals[12], normals[62], normals[64]], [Vec3::NEG_Z, Vec3::ZERO, Vec3::X]);
}

#[test]
fn cubes_stack_on_each_other() {
    let mut world = on_floor();
    let cubes = [Vec3::Z * 0.3, Vec3::new(0.03, 0.02, 1.2)];
    let [lower, upper] =
        cubes.map(|at| world.add_soft_body(jelly(at).linear_damping(1.0)).unwrap());
    run_for(&mut world, 3.0);
    let apart = middle(&world, upper) - middle(&world, lower);
    assert!((0.48..0.65).contains(&apart.z), "{apart}");
}

#[test]
fn a_cube_that_starts_in_the_floor_rises_gently() {
    let mut world = on_floor();
    let cube = world.add_soft_body(jelly(Vec3::ZERO)).unwrap();
    assert!(peak(&mut world, 2.0, |world| middle(world, cube).z) < 0.8);
    assert_near(middle(&world, cube).z, 0.25, 0.03);
}
