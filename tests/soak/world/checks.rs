//! What must hold after every step.

use phalanx::{Event, Field};

use super::Churn;

impl Churn {
    /// Every end follows its beginning, and nothing is reported to have diverged.
    pub(super) fn follow_events(&mut self) {
        let time = self.world.time();
        for event in self.world.drain_events() {
            let is_sound = match event {
                Event::ContactBegan(pair) => self.open.insert(pair),
                Event::ContactEnded(pair) => self.open.remove(&pair),
                Event::TriggerEntered { trigger, other, .. } => self.open.insert([trigger, other]),
                Event::TriggerLeft { trigger, other, .. } => self.open.remove(&[trigger, other]),
                _ => false,
            };
            assert!(is_sound, "{event:?} at {time} s");
            self.events += 1;
        }
    }

    pub(super) fn assert_finite(&self) {
        let world = &self.world;
        let check = |what: &str, is_finite: bool| {
            assert!(is_finite, "{what} is not finite at {} s", world.time());
        };
        for body in world.bodies() {
            let (pose, velocity) = (body.pose(), body.linear_velocity() + body.angular_velocity());
            check("a body", (pose.position + velocity).is_finite() && pose.rotation.is_finite());
            check("a contact", body.contacts().all(|contact| contact.force.is_finite()));
        }
        for joint in world.joints() {
            check("a joint", (joint.reaction_force() + joint.reaction_torque()).is_finite());
        }
        for values in self.sensors.live().filter_map(|sensor| world.sensor(sensor).ok()) {
            check("a sensor", values.iter().all(|value| value.is_finite()));
        }
        for instance in world.instances() {
            let values = [Field::Qpos, Field::Qvel].map(|field| instance.get(field)).concat();
            check("a model", values.iter().all(|value| value.is_finite()));
        }
        for body in world.soft_bodies() {
            let vectors = [body.positions(), body.velocities()].concat();
            check("a soft body", vectors.iter().all(|vector| vector.is_finite()));
        }
        for particle in world.fluids().flat_map(|fluid| fluid.particles()) {
            let sum = particle.position + particle.velocity + particle.pressure;
            check("a fluid", sum.is_finite());
        }
    }
}
