//! Bad input is refused by name, and leaves the world as it was.

use phalanx::glam::{Quat, Vec3};
use phalanx::{
    BodyKind, Collider, ContactMaterial, Inertial, Pose, RigidBody, Shape, WorldSettings,
};

use crate::support::*;

const NAN: Vec3 = Vec3::new(0.0, f32::NAN, 0.0);

#[test]
fn a_bad_body_is_refused() {
    let good = || body_at(Vec3::ZERO, cube());
    let with = |collider: Collider| good().collider(collider);
    let weighing =
        |mass, moments| good().inertial(Inertial { mass, frame: Pose::IDENTITY, moments });
    let cases = [
        (good().position(NAN), "pose"),
        (good().rotation(Quat::from_array([0.0; 4])), "not zero"),
        (good().angular_velocity(NAN), "angular velocity"),
        (good().damping(-1.0, 0.0), "linear damping"),
        (good().gravity_scale(f32::INFINITY), "gravity scale"),
        (with(Shape::sphere(-1.0).into()), "radius"),
        (with(Shape::Plane.into()), "a plane cannot be on a dynamic body"),
        (with(Collider::new(cube()).density(-1.0)), "density"),
        (with(Collider::new(cube()).material(ContactMaterial::new(0.5, 1.5))), "restitution"),
        (weighing(-1.0, Vec3::ONE), "mass"),
        (weighing(1.0, Vec3::X), "moment of inertia"),
        (RigidBody::dynamic(), "needs mass"),
        (RigidBody::fixed().linear_velocity(Vec3::X), "a static body cannot be given a velocity"),
    ];
    let mut world = on_floor();
    for (body, cause) in cases {
        assert_refused(&mut world, cause, |world| world.add_body(body));
    }
}

#[test]
fn a_bad_change_to_a_body_is_refused() {
    let mut world = weightless();
    let (floor, body) =
        (add_fixed(&mut world, Vec3::ZERO, Shape::Plane), add(&mut world, Vec3::Z, cube()));
    let only_collider = world.body(body).unwrap().colliders().next().unwrap();
    assert_refused(&mut world, "force", |world| world.body_mut(body)?.apply_force(NAN));
    assert_refused(&mut world, "point", |world| {
        world.body_mut(body)?.apply_impulse_at(Vec3::X, NAN)
    });
    assert_refused(&mut world, "velocity", |world| {
        world.body_mut(body)?.set_velocity(NAN, Vec3::ZERO)
    });
    assert_refused(&mut world, "pose", |world| {
        world.body_mut(body)?.set_pose(Pose::new(NAN, Quat::IDENTITY))
    });
    assert_refused(&mut world, "needs mass", |world| world.remove_collider(only_collider));
    assert_refused(&mut world, "static body", |world| {
        world.body_mut(floor)?.apply_impulse(Vec3::X)
    });
    assert_refused(&mut world, "plane", |world| world.body_mut(floor)?.set_kind(BodyKind::Dynamic));
    world.step();
    assert_eq!(velocity(&world, body), Vec3::ZERO);
}

#[test]
fn a_handle_is_stale_even_once_its_place_is_taken_again() {
    let mut world = on_floor();
    let gone = add(&mut world, Vec3::Z, cube());
    let collider = world.body(gone).unwrap().colliders().next().unwrap();
    world.remove_body(gone).unwrap();
    add(&mut world, Vec3::Z, cube());
    assert_refused(&mut world, "the body has been removed", |world| world.body(gone).map(drop));
    assert_refused(&mut world, "the body has been removed", |world| world.remove_body(gone));
    assert_refused(&mut world, "the collider has been removed", |world| {
        world.remove_collider(collider)
    });
}

#[test]
fn bad_settings_and_times_are_refused() {
    type Spoil = fn(&mut WorldSettings);
    let cases: [(Spoil, &str); 4] = [
        (|settings| settings.timestep = 0.0, "timestep"),
        (|settings| settings.substeps = 0, "substeps"),
        (|settings| settings.baumgarte = 1.5, "baumgarte"),
        (|settings| settings.gravity = NAN, "gravity"),
    ];
    let mut world = on_floor();
    for (spoil, cause) in cases {
        let mut settings = WorldSettings::default();
        spoil(&mut settings);
        assert_refused(&mut world, cause, |world| world.set_settings(settings));
    }
    assert_refused(&mut world, "time", |world| world.advance(-1.0));
}
