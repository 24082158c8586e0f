//! Pairs and their contacts in a snapshot.

use super::pairs::{Pair, Stance, key};
use super::record::{Anchor, ContactLink, ContactRecord};
use crate::archive::{Checked, ensure};
use crate::world::World;
use crate::world::body::BodyKind;
use crate::world::colors::claim_color;
use crate::world::records::{ManifoldRecord, PairRecord, PointRecord, SlotsRecord, WorldRecord};
use crate::world::slots::{NONE, enlist};

impl World {
    pub(in crate::world) fn stored_pairs(&self) -> SlotsRecord<PairRecord> {
        let mut record = self.pairs.pairs.stored(|index, pair| {
            let (seen, contacts) = (pair.seen, self.contacts.chain(pair.first_contact));
            let contacts = contacts.map(|contact| {
                let contact = contact as usize;
                manifold(&self.contacts.records[contact], self.contacts.links[contact].color)
            });
            PairRecord {
                colliders: pair.colliders,
                seen: seen
                    .offset
                    .is_finite()
                    .then(|| (seen.offset, [0, 1].map(|at| seen.rotation(at)))),
                reaches: pair.reaches,
                speculation: pair.speculation,
                is_touching: pair.is_touching,
                is_stirred: self.pairs.stirred.contains(&index),
                contacts: contacts.collect(),
            }
        });
        // Pairs have no handles.
        record.generations.fill(0);
        record
    }

    pub(in crate::world) fn restore_pairs(&mut self, record: &WorldRecord) -> Checked<()> {
        self.pairs.pairs = record.pairs.restored(|pair| self.restored_pair(pair))?;
        for (body, record) in self.bodies.beside(&record.bodies) {
            for &index in &record.pairs {
                let side = self.pairs.pairs.get(index).and_then(|pair| {
                    (0..2).find(|&side| pair.bodies[side] == body && pair.places[side] == NONE)
                });
                ensure(side.is_some(), LISTED)?;
                self.pairs[index].places[side.unwrap_or(0)] =
                    enlist(&mut self.bodies[body].pairs, index);
            }
        }
        for &index in &record.active_pairs {
            ensure(self.pairs.pairs.get(index).is_some_and(|it| it.active_place == NONE), ACTIVE)?;
            self.pairs.set_active(index, true);
        }
        for (index, record) in self.pairs.pairs.beside(&record.pairs) {
            let pair = &self.pairs[index];
            ensure(!pair.places.contains(&NONE), LISTED)?;
            let is_active = pair.bodies.iter().any(|&body| self.bodies[body].is_awake);
            ensure(is_active == (pair.active_place != NONE), ACTIVE)?;
            self.pairs.stirred.extend(record.is_stirred.then_some(index));
        }
        self.pairs.changed = true;
        Ok(())
    }

    /// With its contacts, but on no list.
    fn restored_pair(&mut self, record: &PairRecord) -> Checked<Pair> {
        let colliders = record.colliders;
        let are_here = colliders.iter().all(|&collider| self.colliders.get(collider).is_some());
        ensure(are_here && self.pairs.keys.insert(key(colliders)), "a pair must be there once")?;
        let mut pair = self.new_pair(colliders);
        let can_meet = pair.is_trigger || pair.kinds.contains(&BodyKind::Dynamic);
        ensure(
            can_meet && pair.bodies[0] != pair.bodies[1],
            "a pair's bodies must be able to meet",
        )?;
        let suits = if pair.is_trigger { record.contacts.is_empty() } else { !record.is_stirred };
        ensure(
            suits && (pair.is_watched || !record.is_touching),
            "a pair must suit its colliders",
        )?;

        pair.seen = record.seen.map_or(Stance::UNKNOWN, |(offset, rotations)| Stance {
            offset,
            rotations: rotations.map(|rotation| rotation.to_array()),
        });
        (pair.reaches, pair.speculation) = (record.reaches, record.speculation);
        pair.is_touching = record.is_touching;
        for manifold in record.contacts.iter().rev() {
            pair.first_contact = self.restore_contact(&pair, manifold)?;
        }
        self.pairs.watched_count += usize::from(pair.is_watched);
        Ok(pair)
    }

    /// Puts it in front of the pair's others.
    fn restore_contact(&mut self, pair: &Pair, manifold: &ManifoldRecord) -> Checked<u32> {
        let [first, second] = pair.bodies.map(|body| &self.bodies[body]);
        let is_joined = match (first.is_dynamic(), second.is_dynamic()) {
            (true, true) => first.island == second.island,
            (true, false) => first.is_awake || !second.is_awake,
            (false, _) => second.is_awake || !first.is_awake,
        };
        ensure(is_joined, "bodies in contact must sleep together")?;
        for body in pair.bodies {
            let info = &mut self.bodies[body];
            let is_dynamic = info.is_dynamic();
            claim_color(is_dynamic.then_some(&mut info.contact_colors), manifold.color)?;
        }
        let record = contact(manifold)?;
        let (next, point_count) = (pair.first_contact, record.point_count() as u8);
        let index = self.contacts.insert(ContactLink { next, color: manifold.color, point_count });
        self.contacts.records[index as usize] = record;
        Ok(index)
    }
}

const LISTED: &str = "each pair must be listed once by each of its bodies";
const ACTIVE: &str = "the active pairs must be those with a body that is awake";

fn manifold(record: &ContactRecord, color: u8) -> ManifoldRecord {
    let ContactRecord { points, warm, total, .. } = record;
    let points = (0..record.point_count()).map(|at| PointRecord {
        arm: points[at].arm,
        distance: points[at].distance,
        impulses: [warm.normal[at], total.normal[at]],
    });
    ManifoldRecord {
        color,
        normal: record.normal,
        friction: record.friction,
        restitution: record.restitution,
        stance: (record.offset, record.rotations),
        points: points.collect(),
        friction_impulses: [warm.friction, total.friction],
        twist_impulse: warm.twist,
        least_distance: total.twist,
    }
}

/// Its geometry and impulses can be anything: a step quarantines the bodies that they overflow.
fn contact(manifold: &ManifoldRecord) -> Checked<ContactRecord> {
    let &ManifoldRecord { normal, friction, restitution, stance: (offset, rotations), .. } =
        manifold;

    let mut record = ContactRecord {
        normal,
        friction,
        restitution,
        offset,
        rotations,
        ..ContactRecord::vacant()
    };
    for (at, point) in manifold.points.iter().enumerate().take(record.points.len()) {
        record.points[at] = Anchor { arm: point.arm, distance: point.distance };
        [record.warm.normal[at], record.total.normal[at]] = point.impulses;
    }
    [record.warm.friction, record.total.friction] = manifold.friction_impulses;
    (record.warm.twist, record.total.twist) = (manifold.twist_impulse, manifold.least_distance);
    ensure(record.point_count() == manifold.points.len(), "a contact has up to four points")?;
    let is_material = friction >= 0.0 && (0.0..=1.0).contains(&restitution);
    ensure(is_material, "a contact's friction and restitution must be a material's")?;
    Ok(record)
}
