//! Contacts that share a normal, and the choice of the four that best stand for them.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::feature::MOST_CORNERS;
use crate::narrow::Manifold;

#[derive(Clone, Copy)]
pub(in crate::narrow) struct Contact {
    /// On the first shape's surface.
    pub point: DVec3,
    /// From there to the second's, along the patch's normal.
    pub distance: f64,
}

pub(in crate::narrow) struct Patch {
    /// A unit vector from the first shape towards the second.
    pub normal: DVec3,
    /// There is room for a clipped face and its deepest point.
    pub contacts: ArrayVec<Contact, { MOST_CORNERS + 1 }>,
    /// Distances that differ by less than this count as equal.
    tolerance: f64,
}

impl Patch {
    /// An empty one, for a solid of this [size](super::Convex::size).
    pub fn new(normal: DVec3, size: f64) -> Self {
        Self { normal, contacts: ArrayVec::new(), tolerance: 1e-3 * size }
    }

    pub fn deepest(&self) -> Option<Contact> {
        self.contacts.iter().copied().min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The least distance, which is infinite if there are no contacts.
    pub fn distance(&self) -> f64 {
        self.deepest().map_or(f64::INFINITY, |contact| contact.distance)
    }

    pub fn keep_within(&mut self, margin: f64) {
        self.contacts.retain(|contact| contact.distance < margin);
    }

    /// Adds a contact, and makes room for it if need be.
    pub fn add(&mut self, contact: Contact) {
        if self.contacts.is_full() {
            self.reduce();
        }
        self.contacts.push(contact);
    }

    /// Makes the least distance that of `deepest`. Between flat faces the deepest point jumps about,
    /// so it is added only if no contact is nearly as deep. Returns whether it was.
    pub(super) fn reach_down_to(&mut self, deepest: Contact) -> bool {
        let least = self.contacts.iter_mut().min_by(|a, b| a.distance.total_cmp(&b.distance));
        let stand_in = least.filter(|least| least.distance <= deepest.distance + self.tolerance);
        let is_added = stand_in.is_none();
        match stand_in {
            Some(contact) => contact.distance = deepest.distance,
            None => self.contacts.push(deepest),
        }
        is_added
    }

    /// Keeps as many contacts as a manifold holds, spread wide, with the same least distance.
    pub fn reduce(&mut self) {
        let Some(deepest) = self.deepest().filter(|_| self.contacts.len() > 1) else { return };
        self.contacts =
            self.widest(deepest.distance.max(0.0) + self.resolution()).into_iter().collect();
        if self.reach_down_to(deepest) && self.contacts.len() > Manifold::MOST_POINTS {
            let distance = |index: &usize| self.contacts[*index].point.distance(deepest.point);
            let others = 0..Manifold::MOST_POINTS;
            let nearest = others.min_by(|a, b| distance(a).total_cmp(&distance(b)));
            self.contacts.swap_remove(nearest.unwrap_or(0));
        }
    }

    /// Points that are nearer than this are not worth telling apart.
    fn resolution(&self) -> f64 {
        10.0 * self.tolerance
    }

    /// Up to four distinct contacts, each as far as may be outside those before it. Contacts that
    /// are further apart than `touching` count for less, so a ledge wins over the floor below it.
    fn widest(&self, touching: f64) -> ArrayVec<Contact, { Manifold::MOST_POINTS }> {
        let points = || self.contacts.iter().map(|contact| contact.point);
        let across = |offset: DVec3| offset.reject_from_normalized(self.normal).length();
        let middle = points().sum::<DVec3>() / self.contacts.len() as f64;
        let radius = points().map(|point| across(point - middle)).fold(self.tolerance, f64::max);

        let furthest = |reach: &dyn Fn(DVec3) -> f64, least_reach: f64| {
            let mut best = (None, -1.0);
            for contact in self.contacts.iter().filter(|other| reach(other.point) >= least_reach) {
                let gap = (contact.distance - touching).max(0.0);
                let score = reach(contact.point) / (1.0 + gap / (0.05 * radius));
                // Near ties go to the earlier contact, so that tiny motions change no choice.
                if score > 1.001 * best.1 {
                    best = (Some(*contact), score);
                }
            }
            best.0
        };
        let left_of = |start: Contact, end: Contact, point: DVec3| {
            self.normal.cross(end.point - start.point).normalize_or_zero().dot(point - start.point)
        };

        let distinct = self.resolution();
        let mut chosen = ArrayVec::new();
        while !chosen.is_full() {
            let next = match chosen[..] {
                [] => furthest(&|point| across(point - middle), 0.0),
                [Contact { point: a, .. }] => furthest(&|point| across(point - a), distinct),
                [a, b] => furthest(&|point| left_of(a, b, point).abs(), distinct),
                [a, b, c, ..] => {
                    let outwards = -left_of(a, b, c.point).signum();
                    let outside = |point| {
                        let [ab, bc, ca] = [(a, b), (b, c), (c, a)]
                            .map(|(start, end)| outwards * left_of(start, end, point));
                        ab.max(bc).max(ca)
                    };
                    furthest(&outside, distinct)
                }
            };
            let Some(next) = next else { break };
            chosen.push(next);
        }
        chosen
    }
}
