//! Finding which watched pairs have started or stopped touching.

use super::Tolerances;
use super::sweep::Sweep;
use crate::narrow::NarrowPhase;
use crate::world::World;
use crate::world::events::Event;
use crate::world::handles::ColliderHandle;

/// A contact ends once it carries no force and its gap is this share of the pair's speculation. So
/// a body that only jitters on another does not report it again and again.
const PARTING: f32 = 0.25;

impl World {
    /// Reports the watched pairs that have started or stopped touching in this step.
    pub(in crate::world) fn contact_events(&mut self) {
        if self.pairs.watched_count == 0 {
            return;
        }
        let watched = self.pairs.active.iter().copied().filter(|&pair| self.pairs[pair].is_watched);
        let (mut triggers, solid): (Vec<u32>, Vec<u32>) =
            watched.partition(|&pair| self.pairs[pair].is_trigger);
        triggers.extend(self.pairs.stirred.drain());
        triggers.sort_unstable();
        triggers.dedup();
        for pair in solid {
            self.set_touching(pair, self.is_pressed(pair));
        }
        for (&pair, is_inside) in triggers.iter().zip(self.overlapping(&triggers)) {
            self.set_touching(pair, is_inside);
            if !is_inside && self.has_parted(pair) {
                self.unpair(pair);
            }
        }
    }

    pub(super) fn set_touching(&mut self, pair: u32, is_touching: bool) {
        let pair = &mut self.pairs[pair];
        if std::mem::replace(&mut pair.is_touching, is_touching) == is_touching {
            return;
        }
        let handles = pair.colliders.map(|collider| ColliderHandle(self.colliders.key(collider)));
        let side = usize::from(self.colliders[pair.colliders[1]].collider.is_trigger);
        let (trigger, other) = (handles[side], handles[1 - side]);
        self.events.push_back(match (pair.is_trigger, is_touching) {
            (false, true) => Event::ContactBegan(handles),
            (false, false) => Event::ContactEnded(handles),
            (true, true) => Event::TriggerEntered { trigger, other },
            (true, false) => Event::TriggerLeft { trigger, other },
        });
    }

    fn is_pressed(&self, pair: u32) -> bool {
        let pair = &self.pairs[pair];
        let allowed_gap = if pair.is_touching { PARTING * pair.speculation } else { 0.0 };
        self.contacts.chain(pair.first_contact).any(|contact| {
            let total = &self.contacts.records[contact as usize].total;
            total.twist <= allowed_gap || total.normal.iter().any(|&impulse| impulse > 0.0)
        })
    }

    fn overlapping(&self, pairs: &[u32]) -> Vec<bool> {
        let tolerances = Tolerances::new(&self.settings);
        let tests: Vec<_> = self.tables.with_motions(|motions| {
            let attached =
                |pair: u32| self.pairs[pair].colliders.map(|collider| &self.colliders[collider]);
            let sweeps =
                pairs.iter().map(|&pair| Sweep::new(pair, attached(pair), motions, &tolerances));
            sweeps.map(|sweep| sweep.overlap_test()).collect()
        });
        let mut overlapping = vec![false; pairs.len()];
        for &(place, _) in NarrowPhase::new(self.backend).collide(&tests) {
            overlapping[place as usize] = true;
        }
        overlapping
    }
}
