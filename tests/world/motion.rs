//! Free motion and impacts against closed forms.

use phalanx::glam::{Quat, Vec3};
use phalanx::{Collider, ContactMaterial, RigidBody, Shape, World, WorldSettings};

use crate::support::*;

#[test]
fn a_body_falls_along_any_axis_with_every_preset() {
    let gravity = Vec3::new(3.0, -4.0, 1.0);
    for mut settings in [
        WorldSettings::default(),
        WorldSettings::fast(),
        WorldSettings::accurate(),
        WorldSettings::game(),
    ] {
        settings.gravity = gravity;
        let mut world = World::new(settings).unwrap();
        let ball = add(&mut world, Vec3::ZERO, Shape::sphere(0.1));
        run_for(&mut world, 1.0);
        // Semi-implicit Euler is ahead of the parabola by half a substep.
        let lead = settings.timestep / settings.substeps as f32;
        assert_close(velocity(&world, ball), gravity, 1e-3);
        assert_close(position(&world, ball), gravity * (1.0 + lead) / 2.0, 1e-3);
    }
}

#[test]
fn a_force_lasts_one_step_and_an_impulse_acts_at_once() {
    let mut world = weightless();
    let body = add(&mut world, Vec3::ZERO, Collider::new(cube()).density(2.0));
    world.body_mut(body).unwrap().apply_force(Vec3::X * 120.0).unwrap();
    run_for(&mut world, 0.5);
    assert_close(velocity(&world, body), Vec3::X, 1e-5);

    let corner = position(&world, body) + Vec3::new(0.5, 0.0, 0.0);
    world.body_mut(body).unwrap().apply_impulse_at(Vec3::Y * 2.0, corner).unwrap();
    assert_close(velocity(&world, body), [1.0, 1.0, 0.0], 1e-5);
    // A cube's moment of inertia is m a² / 6.
    assert_close(world.body(body).unwrap().angular_velocity(), [0.0, 0.0, 3.0], 1e-5);
}

#[test]
fn damping_is_an_exponential_decay() {
    let mut world = weightless();
    let moving = body_at(Vec3::ZERO, cube()).linear_velocity(Vec3::X).angular_velocity(Vec3::Z);
    let body = world.add_body(moving.damping(1.0, 2.0)).unwrap();
    run_for(&mut world, 1.0);
    assert_near(velocity(&world, body).x, (-1.0_f32).exp(), 2e-3);
    assert_near(world.body(body).unwrap().angular_velocity().z, (-2.0_f32).exp(), 2e-3);
}

/// The linear momentum, and the angular momentum about the origin.
fn momentum(world: &World) -> (Vec3, Vec3) {
    world.bodies().fold((Vec3::ZERO, Vec3::ZERO), |(linear, angular), body| {
        let own = body.linear_velocity() * body.mass();
        (
            linear + own,
            angular + body.center_of_mass().cross(own) + body.inertia() * body.angular_velocity(),
        )
    })
}

#[test]
fn a_glancing_collision_keeps_both_momenta() {
    let mut world = weightless();
    let struck = add(
        &mut world,
        Vec3::ZERO,
        Collider::new(Shape::cuboid(Vec3::new(0.5, 1.0, 0.3))).density(3.0),
    );
    let bullet = body_at([-3.0, 0.7, 0.1], Collider::new(cube()).density(1.0));
    world.add_body(bullet.linear_velocity(Vec3::X * 4.0).angular_velocity(Vec3::Y)).unwrap();
    let (linear, angular) = momentum(&world);
    run_for(&mut world, 2.0);
    assert!(velocity(&world, struck).x > 0.3, "they should have met");
    assert_close(momentum(&world).0, linear, 1e-5 * linear.length());
    assert_close(momentum(&world).1, angular, 0.02 * angular.length());
}

#[test]
fn equal_elastic_balls_swap_velocities() {
    let mut world = weightless();
    let ball = Collider::new(Shape::sphere(0.5)).material(ContactMaterial::new(0.0, 1.0));
    let [first, second] = [-3.0, 0.0].map(|x| add(&mut world, [x, 0.0, 0.0], ball.clone()));
    launch(&mut world, first, Vec3::X * 5.0);
    run_for(&mut world, 1.0);
    assert_close(velocity(&world, first), Vec3::ZERO, 1e-3);
    assert_close(velocity(&world, second), Vec3::X * 5.0, 1e-3);
}

#[test]
fn a_rebound_reaches_the_square_of_restitution() {
    for (shape, restitution) in
        [(Shape::sphere(0.5), 0.5), (Shape::sphere(0.5), 0.9), (cube(), 0.7)]
    {
        let mut world =
            floored(World::new(WorldSettings::default()).unwrap(), ContactMaterial::default());
        let bouncy = Collider::new(shape).material(ContactMaterial::new(0.5, restitution));
        let body = add(&mut world, [0.0, 0.0, 2.5], bouncy);
        run_for(&mut world, 0.7);
        let height = peak(&mut world, 0.7, |world| position(world, body).z) - 0.5;
        assert_near(height, 2.0 * restitution * restitution, 0.02);
        assert_close(world.body(body).unwrap().angular_velocity(), Vec3::ZERO, 0.05);
    }
}

/// Spins a brick about one of its axes, slightly off. Returns how far that axis ever leans from the
/// angular momentum, as a cosine, and checks what must be conserved.
fn least_alignment(axis: Vec3) -> f32 {
    let mut world = weightless();
    let brick = RigidBody::dynamic().collider(Shape::cuboid(Vec3::new(0.1, 0.3, 0.6)));
    let brick = world.add_body(brick.angular_velocity(axis * 8.0 + Vec3::splat(0.05))).unwrap();
    let energy =
        |world: &World| momentum(world).1.dot(world.body(brick).unwrap().angular_velocity());
    let (angular, initial_energy) = (momentum(&world).1, energy(&world));
    let leaning = |world: &World| {
        -(world.body(brick).unwrap().pose().rotation * axis).dot(angular.normalize())
    };
    let alignment = -peak(&mut world, 5.0, leaning);
    assert_near(energy(&world), initial_energy, 1e-3 * initial_energy);
    assert_close(momentum(&world).1, angular, 0.03 * angular.length());
    alignment
}

#[test]
fn a_spinning_box_tumbles_only_about_its_middle_axis() {
    assert!(least_alignment(Vec3::X) > 0.99);
    assert!(least_alignment(Vec3::Y) < -0.99);
    assert!(least_alignment(Vec3::Z) > 0.99);
}

#[test]
fn leftover_time_is_kept_and_shows_in_the_interpolated_pose() {
    let mut world = weightless();
    let ball = add(&mut world, Vec3::ZERO, Shape::sphere(0.1));
    launch(&mut world, ball, Vec3::X * 60.0);
    assert_eq!(world.advance(2.25 / 60.0), Ok(2));
    assert_close(world.body(ball).unwrap().interpolated_pose().position, Vec3::X * 1.25, 1e-4);
    assert_eq!(world.advance(0.8 / 60.0), Ok(1));
    assert_eq!(world.advance(1e9), Ok(15));
}

#[test]
fn a_body_that_starts_again_is_drawn_where_it_stopped_and_has_no_old_force() {
    use phalanx::BodyKind::{Dynamic, Kinematic, Static};
    for (stopped, started) in [(Static, Dynamic), (Kinematic, Kinematic)] {
        let mut world = weightless();
        let handle = add(&mut world, Vec3::ZERO, cube());
        launch(&mut world, handle, Vec3::X * 6.0);
        world.step();
        let mut body = world.body_mut(handle).unwrap();
        body.apply_force(Vec3::Z * 1e4).unwrap();
        body.set_kind(stopped).unwrap();
        body.set_velocity(Vec3::ZERO, Vec3::ZERO).unwrap();
        world.step();
        let mut body = world.body_mut(handle).unwrap();
        body.set_kind(started).unwrap();
        body.set_velocity(Vec3::Y, Vec3::ZERO).unwrap();
        assert_close(body.get().interpolated_pose().position, [0.1, 0.0, 0.0], 1e-6);
        body.set_kind(Dynamic).unwrap();
        world.step();
        assert_eq!(velocity(&world, handle), Vec3::Y);
    }
}

#[test]
fn a_body_that_rocks_on_a_curved_side_gains_no_energy() {
    let egg = body_at([0.0, 0.0, 0.42], Shape::Ellipsoid { radii: Vec3::new(1.0, 0.8, 0.4) });
    let ballast =
        Collider::new(Shape::Sphere { radius: 0.1 }).position(Vec3::NEG_Z * 0.3).density(1e5);
    let toy = body_at([0.0, 0.0, 0.5], Shape::Sphere { radius: 0.5 }).collider(ballast);
    for body in [egg, toy] {
        let mut world = floored(
            world_with(|settings| settings.sleeping = false),
            ContactMaterial::new(1.0, 0.0),
        );
        let body = world.add_body(body.rotation(Quat::from_rotation_y(0.15))).unwrap();
        let spin = |world: &World| world.body(body).unwrap().angular_velocity().length();
        let at_first = peak(&mut world, 3.0, spin);
        run_for(&mut world, 20.0);
        let later = peak(&mut world, 3.0, spin);
        assert!(at_first > 0.1 && later <= at_first, "from {at_first} to {later} rad/s");
    }
}
