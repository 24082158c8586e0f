//! Putting islands to sleep, and waking them.

use glam::Vec3;

use super::World;
use super::body::BodyKind;
use super::body::tables::{Placement, Previous, Velocity};

impl World {
    /// Wakes a dynamic body's island, and has the body wait afresh before it sleeps.
    pub(super) fn wake(&mut self, body: u32) {
        let info = &self.bodies[body];
        if info.is_dynamic() {
            if !info.is_awake {
                self.set_island_awake(info.island, true);
            }
            self.tables.get_mut::<Placement>(body).rest_time = 0.0;
        }
    }

    /// Wakes a body only if it is asleep.
    pub(super) fn rouse(&mut self, body: u32) {
        if !self.bodies[body].is_awake {
            self.wake(body);
        }
    }

    /// Takes account of a change to a body's place or velocity that no step has made.
    pub(super) fn disturb(&mut self, body: u32) {
        if self.bodies[body].kind == BodyKind::Kinematic {
            let Velocity { linear, angular, .. } = self.tables.get(body);
            let is_moving = (linear, angular) != (Vec3::ZERO, Vec3::ZERO);
            if !self.bodies[body].is_awake {
                *self.tables.get_mut(body) = Previous(self.tables.get(body));
            }
            self.islands.set_moving(body, is_moving, &mut self.bodies);
            self.pairs.review(body, &self.bodies);
        }
        if self.bodies[body].is_dynamic() {
            self.wake(body);
        } else {
            // It is in no island, so nothing else would tell the bodies around it.
            let pairs = self.bodies[body].pairs.iter().map(|&pair| &self.pairs[pair]);
            let pairs = pairs.filter(|pair| !pair.is_trigger);
            let jointed = self.joints.neighbours(body, &self.bodies[body].joints);
            let near: Vec<u32> = pairs.map(|pair| pair.other(body)).chain(jointed).collect();
            near.into_iter().for_each(|other| self.wake(other));
            self.pairs.stir(body, &self.bodies);
        }
        self.refit(&[body]);
    }

    /// Splits islands that may have come apart, and puts those that are at rest to sleep.
    pub(super) fn sleeping(&mut self) {
        let (mut tired, mut frayed) = (Vec::new(), Vec::new());
        let placements = self.tables.column::<Placement>();
        let is_rested =
            |&body: &u32| placements[body as usize].rest_time > self.settings.sleep_delay;
        for (index, island) in self.islands.awake() {
            // Waiting for this many cuts keeps the search's cost for each one constant.
            let is_due = island.cuts > 2 * island.bodies.len()
                || self.steps.is_multiple_of(STEPS_BETWEEN_SPLITS);
            if self.settings.sleeping && island.bodies.iter().all(is_rested) {
                if island.cuts == 0 { tired.push(index) } else { frayed.push(index) }
            } else if island.cuts > 0 && is_due {
                frayed.push(index);
            }
        }
        drop(placements);

        for island in frayed {
            let (pairs, joints) = (&self.pairs, &self.joints);
            self.islands.split(island, &mut self.bodies, |body, info, found| {
                let touching =
                    info.pairs.iter().map(|&pair| &pairs[pair]).filter(|pair| pair.has_contact());
                found.extend(touching.map(|pair| pair.other(body)));
                found.extend(joints.neighbours(body, &info.joints));
            });
        }
        for island in tired {
            if self.islands.bodies(island).iter().all(|&body| self.may_sleep(body)) {
                self.set_island_awake(island, false);
            }
        }
    }

    /// However still it is, a body stays awake while a motor runs on it, or a moving kinematic body
    /// touches it or is joined to it.
    fn may_sleep(&self, body: u32) -> bool {
        let is_driven =
            |other: u32| !self.bodies[other].is_dynamic() && self.bodies[other].is_awake;
        let mut pairs = self.bodies[body].pairs.iter().map(|&pair| &self.pairs[pair]);
        self.bodies[body].can_sleep
            && !self.bodies[body].joints.iter().any(|&joint| self.joints.is_running(joint))
            && !self.joints.neighbours(body, &self.bodies[body].joints).any(is_driven)
            && !pairs.any(|pair| pair.has_contact() && is_driven(pair.other(body)))
    }

    fn set_island_awake(&mut self, island: u32, is_awake: bool) {
        self.islands.set_awake(island, is_awake, &mut self.bodies);
        for &body in self.islands.bodies(island) {
            self.pairs.review(body, &self.bodies);
            if !is_awake {
                *self.tables.get_mut(body) = Velocity::default();
            }
            let placement = self.tables.get_mut::<Placement>(body);
            placement.rest_time = 0.0;
            *self.tables.get_mut(body) = Previous(*placement);
        }
    }
}

/// A part that has come loose and stopped can sleep only once it is an island of its own, so an
/// island with any cuts is searched at least this often.
const STEPS_BETWEEN_SPLITS: u64 = 64;
