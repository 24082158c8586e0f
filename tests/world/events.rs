//! Contact events and triggers.

use phalanx::glam::{Quat, Vec3};
use phalanx::{
    BodyHandle, BodyKind, Collider, ColliderHandle, ContactMaterial, Event, Pose, RigidBody, Shape,
    World,
};

use crate::support::*;

fn collider_of(world: &World, body: BodyHandle) -> ColliderHandle {
    world.body(body).unwrap().colliders().next().unwrap()
}

fn events_in(world: &mut World, seconds: f32) -> Vec<Event> {
    run_for(world, seconds);
    world.drain_events().collect()
}

/// Each event's name, with its trigger and what has entered or left that.
fn crossings_in(world: &mut World, seconds: f32) -> Vec<(&'static str, [ColliderHandle; 2])> {
    let crossings = events_in(world, seconds).into_iter().map(|event| match event {
        Event::TriggerEntered { trigger, other, .. }
        | Event::TriggerLeft { trigger, other, .. } => (event.name(), [trigger, other]),
        _ => panic!("{event:?} is not of a trigger"),
    });
    crossings.collect()
}

#[test]
fn a_contact_begins_once_on_landing_and_ends_on_lift_off_or_removal() {
    let mut world = world_with(|settings| settings.sleeping = true);
    let floor = add_fixed(&mut world, Vec3::ZERO, Shape::Plane);
    add(&mut world, [5.0, 0.0, 1.0], cube());
    let body = add(&mut world, [0.0, 0.0, 1.0], Collider::new(cube()).report_contacts());
    let pair = [floor, body].map(|body| collider_of(&world, body));
    assert_eq!(events_in(&mut world, 0.25), []);
    assert_eq!(events_in(&mut world, 2.0), [Event::ContactBegan(pair)]);

    launch(&mut world, body, Vec3::Z * 3.0);
    assert_eq!(events_in(&mut world, 0.1), [Event::ContactEnded(pair)]);
    assert_eq!(events_in(&mut world, 1.0), [Event::ContactBegan(pair)]);
    world.remove_body(body).unwrap();
    assert_eq!(events_in(&mut world, 0.0), [Event::ContactEnded(pair)]);
}

#[test]
fn a_bounce_within_one_step_is_reported() {
    let mut world = weightless();
    let floor = add_fixed(&mut world, Vec3::ZERO, Shape::Plane);
    let bouncy = Collider::new(Shape::sphere(0.1)).material(ContactMaterial::new(0.0, 1.0));
    let ball = add(&mut world, Vec3::Z, bouncy.report_contacts());
    launch(&mut world, ball, Vec3::Z * -40.0);
    let pair = [floor, ball].map(|body| collider_of(&world, body));
    assert_eq!(events_in(&mut world, 0.5), [Event::ContactBegan(pair), Event::ContactEnded(pair)]);
}

#[test]
fn a_trigger_reports_what_passes_through_and_does_not_slow_it() {
    let mut world = weightless();
    let zone = add_fixed(&mut world, Vec3::ZERO, Collider::new(cube()).trigger());
    let ball = add(&mut world, Vec3::X * -2.0, Shape::sphere(0.1));
    launch(&mut world, ball, Vec3::X * 2.0);
    let (trigger, other) = (collider_of(&world, zone), collider_of(&world, ball));
    assert_eq!(events_in(&mut world, 0.65), []);
    assert_eq!(crossings_in(&mut world, 0.6), [("trigger_entered", [trigger, other])]);
    assert_eq!(crossings_in(&mut world, 0.1), [("trigger_left", [trigger, other])]);
    assert_eq!(velocity(&world, ball), Vec3::X * 2.0);
}

#[test]
fn a_body_that_overflows_is_frozen_and_reported_and_harms_no_other() {
    let run = |force: f32| {
        let mut world = on_floor();
        let feather = add(&mut world, [0.0, 0.0, 0.5], Collider::new(cube()).density(1e-6));
        let bystander = add(&mut world, [5.0, 0.0, 2.0], cube());
        world.body_mut(feather).unwrap().apply_force(Vec3::X * force).unwrap();
        let events = events_in(&mut world, 1.0);
        assert_close(position(&world, feather), [0.0, 0.0, 0.5], 1e-3);
        (events == [Event::Diverged(feather)], world.body(bystander).unwrap().pose())
    };
    let ((reported, disturbed), (false_alarm, calm)) = (run(f32::MAX), run(0.0));
    assert!(reported && !false_alarm);
    assert_eq!(disturbed, calm);
}

#[test]
fn a_trigger_sees_bodies_that_are_put_in_and_out_of_it_with_no_velocity() {
    use BodyKind::{Kinematic, Static};
    for (kinds, mover) in [[Static, Kinematic], [Kinematic, Static], [Kinematic, Kinematic]]
        .into_iter()
        .flat_map(|kinds| [(kinds, 0), (kinds, 1)])
    {
        let mut world = weightless();
        let colliders = [Collider::new(cube()).trigger(), Shape::sphere(0.1).into()];
        let bodies = [0, 1].map(|side| {
            world.add_body(RigidBody::new(kinds[side]).collider(colliders[side].clone())).unwrap()
        });
        let [trigger, other] = bodies.map(|body| collider_of(&world, body));
        let (entered, left) =
            (("trigger_entered", [trigger, other]), ("trigger_left", [trigger, other]));
        assert_eq!(crossings_in(&mut world, 0.1), [entered]);
        for (x, event) in [(0.61, left), (0.59, entered), (9.0, left), (0.0, entered)] {
            let pose = Pose::new(Vec3::X * x, Quat::IDENTITY);
            world.body_mut(bodies[mover]).unwrap().set_pose(pose).unwrap();
            assert_eq!(crossings_in(&mut world, 1.0 / 60.0), [event], "{kinds:?} at {x}");
        }
    }
}

#[test]
fn an_absurd_velocity_is_refused_or_leaves_everything_finite() {
    for kind in [BodyKind::Kinematic, BodyKind::Dynamic] {
        for size in [1e6, 1e12, 1e19, 1e30, f32::MAX] {
            for (linear, angular) in [(Vec3::X, Vec3::ZERO), (Vec3::ZERO, Vec3::Y)] {
                let mut world = on_floor();
                let wild = RigidBody::new(kind).position(Vec3::Z * 0.5).collider(cube());
                let wild = world.add_body(wild).unwrap();
                add(&mut world, [1.0, 0.0, 0.5], cube());
                let bystander = add(&mut world, [0.0, 9.0, 0.5], cube());
                world.body_mut(wild).unwrap().set_velocity(linear * size, angular * size).ok();
                run_for(&mut world, 1.5);
                for Pose { position, rotation } in world.bodies().map(|body| body.pose()) {
                    assert!(position.is_finite() && rotation.is_normalized(), "{kind:?} {size}");
                }
                assert_close(position(&world, bystander), [0.0, 9.0, 0.5], 1e-3);
            }
        }
    }
}
