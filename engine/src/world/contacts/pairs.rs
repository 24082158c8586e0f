//! Pairs of colliders whose loose boxes overlap.

use std::ops::{Index, IndexMut};

use glam::{Quat, Vec3};
use rustc_hash::FxHashSet;

use super::record::{ContactLink, ContactRecord};
use crate::world::World;
use crate::world::body::{BodyInfo, BodyKind};
use crate::world::colors::{color_bit, free_color};
use crate::world::slots::{NONE, Slots, enlist, unlist};

/// How many pairs early one is fetched from memory.
pub(super) const LOOKAHEAD: usize = 12;

pub(crate) struct Pair {
    /// The larger first, so that contacts are anchored to the smaller.
    pub colliders: [u32; 2],
    pub bodies: [u32; 2],
    /// Theirs. A body that changes kind leaves its pairs first.
    pub kinds: [BodyKind; 2],
    /// How the bodies stood when the narrow phase last ran on them.
    pub seen: Stance,
    /// How far each collider reaches from its body's centre of mass, and the pair's speculation.
    pub reaches: [f32; 2],
    pub speculation: f32,
    pub first_contact: u32,
    /// Whether one of the two is a trigger, so that they have no contacts.
    pub is_trigger: bool,
    /// Whether it reports events, and whether its last was a beginning.
    pub is_watched: bool,
    pub is_touching: bool,
    /// Where it stands among each body's pairs, and among the active ones.
    pub(super) places: [u32; 2],
    pub(super) active_place: u32,
}

/// From one body's centre of mass to another's, and their rotations.
#[derive(Clone, Copy)]
pub(crate) struct Stance {
    pub offset: Vec3,
    /// As arrays, which need no padding.
    pub rotations: [[f32; 4]; 2],
}

impl Stance {
    /// Far from every real one.
    pub const UNKNOWN: Self = Self { offset: Vec3::INFINITY, rotations: [[0.0; 4]; 2] };

    pub fn rotation(&self, side: usize) -> Quat {
        Quat::from_array(self.rotations[side])
    }
}

impl Pair {
    pub fn other(&self, body: u32) -> u32 {
        self.bodies[usize::from(self.bodies[0] == body)]
    }

    pub fn has_contact(&self) -> bool {
        self.first_contact != NONE
    }
}

#[derive(Default)]
pub(crate) struct Pairs {
    pub(super) pairs: Slots<Pair>,
    pub(super) keys: FxHashSet<[u32; 2]>,
    /// Those with an awake body. No others cost anything in a step.
    pub active: Vec<u32>,
    pub watched_count: usize,
    /// Triggers' pairs to look at even if they are not active, because a body has been put there.
    pub stirred: FxHashSet<u32>,
    /// Whether the active pairs' contacts have changed since the schedule last looked.
    pub changed: bool,
}

impl Pairs {
    pub fn contains(&self, colliders: [u32; 2]) -> bool {
        self.keys.contains(&key(colliders))
    }

    /// Each of some pairs, with its index. They lie anywhere in memory, so each is fetched well before its turn.
    #[inline]
    pub fn each<'a>(&'a self, indices: &'a [u32]) -> impl Iterator<Item = (u32, &'a Pair)> {
        indices.iter().enumerate().map(move |(place, &index)| {
            self.pairs.prefetch(indices.get(place + LOOKAHEAD).copied().unwrap_or(NONE));
            (index, &self[index])
        })
    }

    /// Brings the list of active pairs up to date, after a body has woken or stopped.
    pub(in crate::world) fn review(&mut self, body: u32, bodies: &Slots<BodyInfo>) {
        for &pair in &bodies[body].pairs {
            self.set_active(pair, self[pair].bodies.iter().any(|&body| bodies[body].is_awake));
        }
    }

    /// Has the next step look at the triggers around a body that has been moved.
    pub(in crate::world) fn stir(&mut self, body: u32, bodies: &Slots<BodyInfo>) {
        self.stirred.extend(bodies[body].pairs.iter().filter(|&&pair| self.pairs[pair].is_trigger));
    }

    pub(super) fn set_active(&mut self, pair: u32, is_active: bool) {
        let place = self[pair].active_place;
        if is_active == (place != NONE) {
            return;
        }
        self.changed |= self[pair].has_contact();
        if is_active {
            self.pairs[pair].active_place = enlist(&mut self.active, pair);
        } else {
            self[pair].active_place = NONE;
            if let Some(moved) = unlist(&mut self.active, place) {
                self[moved].active_place = place;
            }
        }
    }
}

pub(super) fn key([first, second]: [u32; 2]) -> [u32; 2] {
    [first.min(second), first.max(second)]
}

impl Index<u32> for Pairs {
    type Output = Pair;

    #[inline]
    fn index(&self, index: u32) -> &Pair {
        &self.pairs[index]
    }
}

impl IndexMut<u32> for Pairs {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut Pair {
        &mut self.pairs[index]
    }
}

impl World {
    /// Whether two colliders pass every filter.
    pub(in crate::world) fn may_pair(&self, colliders: [u32; 2]) -> bool {
        let [first, second] = colliders.map(|collider| &self.colliders[collider]);
        let kinds = [first, second].map(|attached| self.bodies[attached.body].kind);
        let can_meet = match (first.collider.is_trigger, second.collider.is_trigger) {
            (false, false) => kinds.contains(&BodyKind::Dynamic),
            (true, true) => false,
            _ => kinds != [BodyKind::Static; 2],
        };
        can_meet
            && first.body != second.body
            && !self.is_pair_jointed([first.body, second.body])
            && (first.geom.is_none() || self.material_between([first, second]).is_some())
            && first.collider.groups.meets(second.collider.groups)
    }

    /// Makes a pair, unless it is there already.
    pub(in crate::world) fn pair(&mut self, mut colliders: [u32; 2]) {
        if !self.pairs.keys.insert(key(colliders)) {
            return;
        }
        if self.colliders[colliders[0]].reach < self.colliders[colliders[1]].reach {
            colliders.reverse();
        }
        let pair @ Pair { bodies, is_trigger, is_watched, .. } = self.new_pair(colliders);
        let index = self.pairs.pairs.insert(pair);
        self.pairs.watched_count += usize::from(is_watched);
        self.pairs[index].places = bodies.map(|body| enlist(&mut self.bodies[body].pairs, index));

        // Neither is moving only if one has just been put there.
        if is_trigger {
            self.pairs.stirred.insert(index);
        } else if bodies.iter().all(|&body| !self.bodies[body].is_awake) {
            bodies.into_iter().for_each(|body| self.wake(body));
        }
        self.pairs.set_active(index, bodies.iter().any(|&body| self.bodies[body].is_awake));
    }

    /// It has no contacts, and is on no list.
    pub(super) fn new_pair(&self, colliders: [u32; 2]) -> Pair {
        let attached = colliders.map(|collider| &self.colliders[collider]);
        let bodies = attached.map(|attached| attached.body);
        let is_trigger = attached.iter().any(|attached| attached.collider.is_trigger);
        let is_watched =
            is_trigger || attached.iter().any(|attached| attached.collider.reports_contacts);
        Pair {
            colliders,
            bodies,
            kinds: bodies.map(|body| self.bodies[body].kind),
            seen: Stance::UNKNOWN,
            reaches: [0.0; 2],
            speculation: 0.0,
            first_contact: NONE,
            is_trigger,
            is_watched,
            is_touching: false,
            places: [NONE; 2],
            active_place: NONE,
        }
    }

    /// Ends a pair, and wakes its bodies if they were in contact.
    pub(in crate::world) fn unpair(&mut self, index: u32) {
        self.set_touching(index, false);
        if self.pairs[index].has_contact() {
            self.set_contacts(index, &[]);
        }
        self.pairs.set_active(index, false);
        let pair = self.pairs.pairs.remove(index);
        if pair.is_trigger {
            self.pairs.stirred.remove(&index);
        }
        self.pairs.keys.remove(&key(pair.colliders));
        self.pairs.watched_count -= usize::from(pair.is_watched);
        for (body, place) in pair.bodies.into_iter().zip(pair.places) {
            if let Some(moved) = unlist(&mut self.bodies[body].pairs, place) {
                let moved = &mut self.pairs[moved];
                moved.places[usize::from(moved.bodies[1] == body)] = place;
            }
        }
    }

    pub(in crate::world) fn unpair_where(&mut self, body: u32, condition: impl Fn(&Pair) -> bool) {
        for place in (0..self.bodies[body].pairs.len()).rev() {
            let pair = self.bodies[body].pairs[place];
            if condition(&self.pairs[pair]) {
                self.unpair(pair);
            }
        }
    }

    /// Has the narrow phase look at each of a body's pairs afresh.
    pub(in crate::world) fn forget_manifolds(&mut self, body: u32) {
        for &pair in &self.bodies[body].pairs {
            self.pairs[pair].seen = Stance::UNKNOWN;
        }
    }

    /// Replaces a pair's contacts, reusing their places and colours.
    pub(super) fn set_contacts(&mut self, pair: u32, records: &[ContactRecord]) {
        let (bodies, had_contact) = (self.pairs[pair].bodies, self.pairs[pair].has_contact());
        let mut count = self.contacts.chain(self.pairs[pair].first_contact).count();
        self.pairs.changed |= count != records.len();
        while count > records.len() {
            let link = self.contacts.remove(self.pairs[pair].first_contact);
            self.pairs[pair].first_contact = link.next;
            self.toggle_color(bodies, link.color);
            count -= 1;
        }
        for _ in count..records.len() {
            let used = bodies
                .map(|body| &self.bodies[body])
                .map(|body| body.is_dynamic().then_some(body.contact_colors));
            let link = ContactLink {
                next: self.pairs[pair].first_contact,
                color: free_color(used),
                point_count: 0,
            };
            self.pairs[pair].first_contact = self.contacts.insert(link);
            self.toggle_color(bodies, link.color);
        }

        let mut contact = self.pairs[pair].first_contact as usize;
        for record in records {
            self.contacts.records[contact] = *record;
            let (link, point_count) =
                (&mut self.contacts.links[contact], record.point_count() as u8);
            self.pairs.changed |=
                std::mem::replace(&mut link.point_count, point_count) != point_count;
            contact = link.next as usize;
        }

        if had_contact && records.is_empty() {
            // Or one that has lost its support could fall asleep before it has gathered speed.
            bodies.into_iter().for_each(|body| self.wake(body));
            self.islands.cut(bodies, &self.bodies);
        } else if !had_contact && !records.is_empty() {
            bodies.into_iter().for_each(|body| self.rouse(body));
            self.islands.link(bodies, &mut self.bodies);
        }
    }

    fn toggle_color(&mut self, bodies: [u32; 2], color: u8) {
        for body in bodies {
            if self.bodies[body].is_dynamic() {
                self.bodies[body].contact_colors ^= color_bit(color);
            }
        }
    }
}
