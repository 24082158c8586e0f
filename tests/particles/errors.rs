//! Bad input is refused by name, and leaves the world as it was.

use phalanx::glam::{Vec2, Vec3};
use phalanx::{Aabb, Elasticity, Emitter, FluidSettings, SoftBody, SoftConstraint};

use crate::measures::*;
use crate::support::*;

#[test]
fn a_bad_soft_body_is_refused() {
    let good = || sheet(1.0, 3, 0.0);
    let cloth = |size, side, mass, stiffness| {
        SoftBody::cloth(Vec3::ZERO, Vec2::splat(size), [side; 2], mass, stiffness)
    };
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::X * 2.0];
    let triangles = |list: &[[u32; 3]]| SoftBody::from_triangles(&corners, list, 1.0, 1.0);
    let tetrahedra = |list: &[[u32; 4]]| SoftBody::from_tetrahedra(&corners, list, 1.0, 1.0);
    let cases = [
        (cloth(0.0, 3, 1.0, 1.0), "width"),
        (cloth(1.0, 1, 1.0, 1.0), "resolution"),
        (cloth(1.0, u32::MAX, 1.0, 1.0), "particles"),
        (cloth(1.0, 3, 0.0, 1.0), "mass"),
        (cloth(1.0, 3, 1e-30, 1.0), "mass"),
        (cloth(1.0, 3, 1.0, f32::NAN), "stiffness"),
        (SoftBody::cube(Vec3::NAN, 1.0, 3, 1.0, 1.0), "centre"),
        (SoftBody::cube(Vec3::ZERO, -1.0, 3, 1.0, 1.0), "size"),
        (SoftBody::rope(&[Vec3::X], 1.0, 1.0), "two or more"),
        (SoftBody::rope(&[Vec3::X, Vec3::Y, Vec3::Y], 1.0, 1.0), "edge 1 has no length"),
        (SoftBody::rope(&[Vec3::X, Vec3::NAN], 1.0, 1.0), "vertex 1 is not finite"),
        (triangles(&[]), "elements"),
        (triangles(&[[0, 1, 2], [0, 1, 5]]), "triangle 1 names vertex 5, but there are 5"),
        (triangles(&[[0, 1, 4]]), "triangle 0 has no area"),
        (triangles(&[[0, 1, 1]]), "triangle 0 has no area"),
        (tetrahedra(&[[0, 1, 2, 3], [0, 1, 2, 4]]), "tetrahedron 1 has no volume"),
        (tetrahedra(&[[0, 1, 2, 9]]), "tetrahedron 0 names vertex 9"),
        (good().pin([9]), "particle 9 is out of range"),
        (good().elasticity(SoftConstraint::Bend, Elasticity::new(-1.0, 0.0)), "compliance"),
        (good().elasticity(SoftConstraint::Bend, Elasticity::new(1.0, -1.0)), "damping"),
        (good().thickness(0.0), "thickness"),
        (good().friction(-1.0), "friction"),
        (good().wind(Vec3::NAN), "wind"),
        (good().velocity(Vec3::INFINITY), "velocity"),
        (good().position(Vec3::NAN), "pose"),
    ];
    let mut world = on_floor();
    for (body, cause) in cases {
        assert_refused(&mut world, cause, |world| world.add_soft_body(body));
    }
}

#[test]
fn a_bad_change_to_a_soft_body_is_refused() {
    let world = &mut weightless();
    let (cloth, gone) =
        (world.add_soft_body(sheet(1.0, 3, 0.0)).unwrap(), add(world, Vec3::Z, cube()));
    world.remove_body(gone).unwrap();
    assert_refused(world, "particle 9", |world| world.soft_body_mut(cloth)?.pin(9));
    assert_refused(world, "particle 9", |world| world.soft_body_mut(cloth)?.release(9));
    assert_refused(world, "body", |world| world.soft_body_mut(cloth)?.attach(0, gone));
    assert_refused(world, "position", |world| {
        world.soft_body_mut(cloth)?.set_position(0, Vec3::NAN)
    });
    assert_refused(world, "velocity", |world| {
        world.soft_body_mut(cloth)?.set_velocity(0, Vec3::NAN)
    });
    world.remove_soft_body(cloth).unwrap();
    world.add_soft_body(sheet(1.0, 3, 0.0)).unwrap();
    assert_refused(world, "soft body", |world| world.remove_soft_body(cloth));
}

#[test]
fn impossible_fluid_settings_are_refused() {
    type Change = fn(&mut FluidSettings);
    let cases: [(Change, &str); 13] = [
        (|it| *it = FluidSettings::with_spacing(0.0), "spacing"),
        (|it| it.rest_density = -1.0, "rest_density"),
        (|it| it.particle_mass = f32::NAN, "particle_mass"),
        (|it| it.particle_mass = 5.0, "times the spacing"),
        (|it| it.smoothing_radius = 1.0, "times the spacing"),
        (|it| it.gas_constant = 0.0, "gas_constant"),
        (|it| it.gas_constant = 1e20, "substeps"),
        (|it| it.viscosity = 1e12, "substeps"),
        (|it| it.viscosity = -1.0, "viscosity"),
        (|it| it.exponent = 0, "exponent"),
        (|it| it.courant_number = 2.0, "courant_number"),
        (|it| it.wall_stiffness = f32::INFINITY, "wall_stiffness"),
        (|it| it.tank = Some(Aabb::new(Vec3::ONE, Vec3::ZERO)), "tank"),
    ];
    let mut world = weightless();
    let water = pour(&mut world, FluidSettings::default(), up_to([0.1; 3]));
    for (change, cause) in cases {
        let mut settings = FluidSettings::default();
        change(&mut settings);
        assert_refused(&mut world, cause, |world| world.add_fluid(settings));
        assert_refused(&mut world, cause, |world| world.fluid_mut(water)?.set_settings(settings));
    }
}

#[test]
fn bad_blocks_emitters_and_drains_are_refused() {
    let world = &mut weightless();
    let water = world.add_fluid(FluidSettings::with_spacing(SPACING)).unwrap();
    for (corner, cause) in
        [(f32::NAN, "block"), (-1.0, "block"), (0.01, "a spacing"), (1e4, "most_particles")]
    {
        assert_refused(world, cause, |world| {
            world.fluid_mut(water)?.fill(up_to([corner; 3]), Vec3::ZERO)
        });
    }
    for (velocity, radius, cause) in
        [(Vec3::ZERO, 1.0, "speed"), (Vec3::X, 0.01, "radius"), (Vec3::X, 1e6, "radius")]
    {
        let jet = Emitter::new(Vec3::ZERO, velocity, radius);
        assert_refused(world, cause, |world| world.fluid_mut(water)?.set_emitters(&[jet]));
    }
    assert_refused(world, "drain", |world| world.fluid_mut(water)?.set_drains(&[up_to([-1.0; 3])]));
    world.remove_fluid(water).unwrap();
    assert_refused(world, "fluid", |world| world.remove_fluid(water));
}
