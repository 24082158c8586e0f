//! Contact events and triggers.

use phalanx::glam::Vec3;
use phalanx::{BodyHandle, Collider, ColliderHandle, ContactMaterial, Event, Shape, World};

use crate::support::*;

fn collider_of(world: &World, body: BodyHandle) -> ColliderHandle {
    world.body(body).unwrap().colliders().next().unwrap()
}

fn events_in(world: &mut World, seconds: f32) -> Vec<Event> {
    run_for(world, seconds);
    world.drain_events().collect()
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
    assert_eq!(events_in(&mut world, 0.6), [Event::TriggerEntered { trigger, other }]);
    assert_eq!(events_in(&mut world, 0.1), [Event::TriggerLeft { trigger, other }]);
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
