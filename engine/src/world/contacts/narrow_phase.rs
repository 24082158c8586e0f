//! Keeping the active pairs' contacts up to date.
//!
//! Tasks only read the world, and write down what they find. The changes are then made in the
//! pairs' own order, so they do not depend on the threads.

use glam::{Vec3, Vec4};

use super::Tolerances;
use super::pairs::{LOOKAHEAD, Pair, Stance};
use super::record::{Anchor, ContactRecord};
use super::sweep::Sweep;
use crate::narrow::{Manifold, NarrowPhase};
use crate::world::body::tables::Motions;
use crate::world::parallel::for_each;
use crate::world::{ContactMaterial, World};

const PAIRS_A_TASK: usize = 512;

/// Manifolds are kept until their bodies have used up this share of the pair's speculation.
const RECYCLING: f32 = 0.75;

/// An old manifold's impulses go to a new one whose normal has at least this cosine with its own.
const SIMILAR_NORMALS: f32 = 0.8;

/// What one task has found. Its lists are kept from step to step, or their pages would be mapped again in each.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Findings {
    /// Pairs whose loose boxes have parted.
    parted: Vec<u32>,
    refreshed: Vec<Refreshed>,
    /// The new contacts of each refreshed pair in turn.
    records: Vec<ContactRecord>,
}

struct Refreshed {
    pair: u32,
    /// The first that it had.
    old_contact: u32,
    seen: Stance,
    reaches: [f32; 2],
    speculation: f32,
    contact_count: usize,
}

impl World {
    pub(in crate::world) fn narrow_phase(&mut self) {
        let tolerances = Tolerances::new(&self.settings);
        let mut findings = std::mem::take(&mut self.findings);
        findings.resize_with(self.pairs.active.len().div_ceil(PAIRS_A_TASK), Findings::default);
        self.tables.with_motions(|motions| {
            for_each(
                self.pairs.active.chunks(PAIRS_A_TASK).zip(&mut findings),
                |(pairs, findings)| {
                    self.examine(pairs, motions, &tolerances, findings);
                },
            );
        });
        findings.iter_mut().for_each(|findings| self.adopt(findings));
        self.findings = findings;
    }

    /// Makes the changes that a task has found, and leaves its lists empty.
    fn adopt(&mut self, Findings { parted, refreshed, records }: &mut Findings) {
        let mut left = &records[..];
        for (place, found) in refreshed.iter().enumerate() {
            if let Some(later) = refreshed.get(place + LOOKAHEAD) {
                self.pairs.pairs.prefetch(later.pair);
                self.contacts.prefetch(later.old_contact);
            }
            let entry = &mut self.pairs[found.pair];
            (entry.seen, entry.reaches, entry.speculation) =
                (found.seen, found.reaches, found.speculation);
            let own;
            (own, left) = left.split_at(found.contact_count);
            if entry.has_contact() || !own.is_empty() {
                self.set_contacts(found.pair, own);
            }
        }
        parted.drain(..).for_each(|pair| self.unpair(pair));
        refreshed.clear();
        records.clear();
    }

    /// Whether a pair's loose boxes no longer overlap.
    pub(super) fn has_parted(&self, pair: u32) -> bool {
        let boxes = self.pairs[pair].colliders.map(|one| self.broad_phase.grid.bounds(one));
        !matches!(boxes, [Some(first), Some(second)] if first.overlaps(second))
    }

    fn examine(
        &self,
        pairs: &[u32],
        motions: Motions,
        tolerances: &Tolerances,
        findings: &mut Findings,
    ) {
        let mut stale = Vec::with_capacity(pairs.len());
        for (index, pair) in self.pairs.each(pairs) {
            if !is_recyclable(pair, motions, tolerances.horizon) {
                pair.colliders.into_iter().for_each(|collider| self.colliders.prefetch(collider));
                stale.push((index, pair));
            }
        }
        let mut sweeps = Vec::with_capacity(stale.len());
        for (index, pair) in stale {
            if self.has_parted(index) {
                findings.parted.push(index);
            } else if !pair.is_trigger {
                let attached = pair.colliders.map(|collider| &self.colliders[collider]);
                self.contacts.prefetch(pair.first_contact);
                sweeps.push(Sweep::new(index, attached, motions, tolerances));
            }
        }
        Sweep::run(sweeps, &mut NarrowPhase::new(self.backend), |sweep, manifolds| {
            self.refresh(sweep, manifolds, findings);
        });
    }

    /// Turns a pair's manifolds into records, which start from the impulses of its old ones.
    fn refresh(&self, sweep: &Sweep, manifolds: &[(u32, Manifold)], findings: &mut Findings) {
        let old_contact = self.pairs[sweep.pair].first_contact;
        let old = self.contacts.chain(old_contact);
        let old = old.map(|contact| &self.contacts.records[contact as usize]);
        let bears_load = old.clone().any(|old| old.warm.normal != [0.0; 4]);
        let (first, mut is_steady) = (findings.records.len(), sweep.is_steady());
        let material = self.material_between(sweep.attached).unwrap_or_default();
        for (_, manifold) in manifolds {
            let clearance = sweep.clearance(manifold, bears_load);
            is_steady &= clearance == 0.0;
            findings.records.extend(record_of(sweep, manifold, material, clearance));
        }
        let fresh = &mut findings.records[first..];
        for old in old {
            let likeness = |record: &ContactRecord| record.normal.dot(old.normal);
            let heir = fresh.iter_mut().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            if let Some(heir) = heir.filter(|heir| likeness(heir) > SIMILAR_NORMALS) {
                heir.inherit(old);
            }
        }
        findings.refreshed.push(Refreshed {
            pair: sweep.pair,
            old_contact,
            seen: if is_steady { sweep.stance } else { Stance::UNKNOWN },
            reaches: sweep.attached.map(|attached| attached.reach),
            speculation: sweep.speculation,
            contact_count: fresh.len(),
        });
    }
}

/// Whether the bodies will still be near where they were last seen at the end of this step.
#[inline]
fn is_recyclable(pair: &Pair, motions: Motions, horizon: f32) -> bool {
    let [first, second] = pair.bodies.map(|body| &motions.velocities[body as usize]);
    let mut drift = motions.offset(pair.bodies).distance(pair.seen.offset)
        + first.linear.distance(second.linear) * horizon;
    for (side, velocity) in [first, second].into_iter().enumerate() {
        let rotation = motions.placements[pair.bodies[side] as usize].rotation;
        let turned = 2.0 * Vec4::from(rotation).distance(Vec4::from(pair.seen.rotations[side]));
        drift += (turned + velocity.angular.length() * horizon) * pair.reaches[side];
    }
    drift < RECYCLING * pair.speculation
}

/// The record of a manifold's points that could touch in this step, if there are any.
fn record_of(
    sweep: &Sweep,
    manifold: &Manifold,
    material: ContactMaterial,
    clearance: f32,
) -> Option<ContactRecord> {
    let (normal, stance) = (manifold.normal(), &sweep.stance);
    let reach = sweep.reach_along(normal);
    let mut points = manifold.points().iter().filter(|point| point.distance < reach).peekable();
    points.peek()?;

    let mut record = ContactRecord {
        normal,
        friction: material.friction,
        offset: stance.offset,
        restitution: material.restitution,
        rotations: [stance.rotation(0), stance.rotation(1)],
        ..ContactRecord::vacant()
    };
    let from_second: Vec3 = sweep.first_arm - stance.offset;
    for (anchor, point) in record.points.iter_mut().zip(points) {
        *anchor =
            Anchor { arm: point.position + from_second, distance: point.distance + clearance };
    }
    Some(record)
}
