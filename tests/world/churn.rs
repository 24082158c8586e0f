//! A world that is changed at random between its steps.

use phalanx::glam::{Quat, Vec3};
use phalanx::{BodyKind, Collider, ContactMaterial, Event, Pose, RigidBody, Shape, World};

use crate::support::*;

struct Churn(fastrand::Rng);

impl Churn {
    fn vector(&mut self, size: f32) -> Vec3 {
        (Vec3::new(self.0.f32(), self.0.f32(), self.0.f32()) * 2.0 - 1.0) * size
    }

    fn kind(&mut self) -> BodyKind {
        [BodyKind::Kinematic, BodyKind::Static]
            .get(self.0.usize(..8))
            .copied()
            .unwrap_or(BodyKind::Dynamic)
    }

    fn collider(&mut self) -> Collider {
        let shapes = [Shape::sphere(0.4), cube(), Shape::capsule(0.2, 0.4)];
        let collider = Collider::new(shapes[self.0.usize(..3)].clone()).position(self.vector(0.3));
        if self.0.u8(..8) == 0 { collider.trigger() } else { collider.report_contacts() }
    }

    /// One change, which the world may refuse.
    fn change(&mut self, world: &mut World) -> Result<(), phalanx::WorldError> {
        let place = self.vector(2.0) + Vec3::Z * 2.5;
        let count = world.body_count();
        if count < 25 {
            let body = RigidBody::new(self.kind()).position(place).collider(self.collider());
            return world.add_body(body).map(drop);
        }
        let body = world.bodies().nth(self.0.usize(1..count)).unwrap();
        let (handle, collider) = (body.handle(), body.colliders().last());
        match self.0.u8(..7) {
            0 => world.remove_body(handle),
            1 => world.add_collider(handle, self.collider()).map(drop),
            2 => collider.map_or(Ok(()), |collider| world.remove_collider(collider)),
            3 => world.body_mut(handle)?.set_kind(self.kind()),
            4 => world
                .body_mut(handle)?
                .set_pose(Pose::new(place, Quat::from_scaled_axis(self.vector(2.0)))),
            5 => world.body_mut(handle)?.set_velocity(self.vector(1.0), self.vector(1.0)),
            _ => world.body_mut(handle)?.set_velocity(Vec3::ZERO, Vec3::ZERO),
        }
    }
}

#[test]
fn random_changes_leave_it_finite_and_end_every_contact_that_began() {
    let eager = world_with(|settings| {
        (settings.sleeping, settings.sleep_delay, settings.sleep_speed) = (true, 0.05, 0.5)
    });
    let mut world = floored(eager, ContactMaterial::default());
    let mut churn = Churn(fastrand::Rng::with_seed(1));
    let mut accepted = 0;
    for _ in 0..600 {
        accepted += usize::from(churn.change(&mut world).is_ok());
        run_for(&mut world, 3.0 / 60.0);
    }
    assert!(accepted > 400);
    assert!(world.bodies().all(|body| body.pose().position.is_finite()));

    let handles: Vec<_> = world.bodies().map(|body| body.handle()).collect();
    handles.into_iter().for_each(|handle| world.remove_body(handle).unwrap());
    let mut open = std::collections::HashSet::new();
    for event in world.drain_events() {
        let is_consistent = match event {
            Event::ContactBegan(pair) => open.insert(pair),
            Event::ContactEnded(pair) => open.remove(&pair),
            Event::TriggerEntered { trigger, other } => open.insert([trigger, other]),
            Event::TriggerLeft { trigger, other } => open.remove(&[trigger, other]),
            _ => false,
        };
        assert!(is_consistent, "{event:?}");
    }
    assert!(open.is_empty());
}
