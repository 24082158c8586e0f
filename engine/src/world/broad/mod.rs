//! The broad phase: which colliders are near enough to be paired.
//!
//! Each collider has a loose box in a spatial hash, which holds wherever it can reach in the next
//! step and then some. Only a collider that outgrows its box is moved, and only those look for pairs.

mod grid;
mod path;

use glam::Vec3;
pub(super) use grid::Grid;
pub(super) use path::Path;

use super::World;
use super::body::Attached;
use super::body::tables::Motions;
use super::contacts::Tolerances;
use super::parallel::map_chunks;
use crate::shape::Aabb;

/// A loose box has room for this many more steps at the present velocity.
const STEPS_AHEAD: f32 = 2.0;

/// And for this share of the shape's inner radius on every side.
const SLACK: f32 = 0.1;

/// A collider that touches nothing gets this many times the room, which costs it no pairs.
const ROOM_APART: f32 = 4.0;

/// How many bodies, and how many moved colliders, make a task.
const BODIES_A_TASK: usize = 256;
const SEARCHES_A_TASK: usize = 64;

#[derive(Default)]
pub(super) struct BroadPhase {
    pub grid: Grid,
    /// Colliders whose boxes have changed since pairs were last sought. Some may be gone.
    moved: Vec<u32>,
}

impl BroadPhase {
    pub fn remove(&mut self, collider: u32) {
        self.grid.remove(collider);
    }

    pub fn moved_in_order(&self) -> Vec<u32> {
        let mut moved = self.moved.clone();
        moved.sort_unstable();
        moved
    }

    pub fn set(&mut self, collider: u32, bounds: Aabb) {
        self.grid.set(collider, bounds);
        self.moved.push(collider);
    }
}

impl World {
    /// Pairs each moved collider with those that its box now overlaps.
    pub(super) fn broad_phase(&mut self) {
        let mut moved = std::mem::take(&mut self.broad_phase.moved);
        moved.sort_unstable();
        moved.dedup();
        let found = map_chunks(&moved, SEARCHES_A_TASK, |colliders| {
            let mut pairs = Vec::new();
            for &collider in colliders {
                let Some(bounds) = self.broad_phase.grid.bounds(collider) else { continue };
                if !self.colliders[collider].can_collide() {
                    // It has a box only so that queries find it.
                    continue;
                }
                let first = pairs.len();
                self.broad_phase.grid.visit(bounds, |other| {
                    if !self.pairs.contains([collider, other]) && self.may_pair([collider, other]) {
                        pairs.push([collider, other]);
                    }
                });
                // The order of the pairs decides their colours, and must not depend on the grid's history.
                // With reversed bits, two neighbours take turns to be first along any regular row. In plain
                // order each brick is solved against the same side first, and a wall of them leans. Either
                // direction cures that; a gripped cube creeps least in this one.
                pairs[first..].sort_unstable_by_key(|[_, other]| !other.reverse_bits());
            }
            pairs
        });
        for colliders in found.into_iter().flatten() {
            self.pair(colliders);
        }
        moved.clear();
        self.broad_phase.moved = moved;
    }

    /// Has a body's colliders look for pairs again, after a filter between them and others is lifted.
    pub(super) fn seek_pairs_again(&mut self, body: u32) {
        self.broad_phase.moved.extend(&self.bodies[body].colliders);
    }

    /// Gives new boxes to those colliders of `bodies` that need them.
    pub(super) fn refit(&mut self, bodies: &[u32]) {
        let tolerances = Tolerances::new(&self.settings);
        let outgrown = self.tables.with_motions(|motions| {
            map_chunks(bodies, BODIES_A_TASK, |bodies| {
                let colliders = bodies.iter().flat_map(|&body| &self.bodies[body].colliders);
                let refitted = colliders.filter_map(|&collider| {
                    let (attached, old) =
                        (&self.colliders[collider], self.broad_phase.grid.bounds(collider));
                    Some((collider, loose_box(attached, motions, &tolerances, old)?))
                });
                refitted.collect::<Vec<_>>()
            })
        });
        for (collider, bounds) in outgrown.into_iter().flatten() {
            self.broad_phase.set(collider, bounds);
        }
    }
}

/// A new box for the collider, unless the `old` one holds all of its next step and is not far too big.
fn loose_box(
    attached: &Attached,
    motions: Motions,
    tolerances: &Tolerances,
    old: Option<&Aabb>,
) -> Option<Aabb> {
    let (placement, velocity) =
        (&motions.placements[attached.body as usize], &motions.velocities[attached.body as usize]);
    let origin = placement.position + placement.rotation * attached.arm;
    let travel = velocity.linear * tolerances.horizon;
    let margin =
        tolerances.speculation(attached.inner_radius) + tolerances.swing(attached, velocity);
    let shape =
        attached.collider.shape.bounds(placement.rotation * attached.collider.pose.rotation);
    let now = shape.grown(margin).translated(origin);

    let slack = if attached.inner_radius.is_finite() { attached.inner_radius * SLACK } else { 0.0 };
    let room = if attached.can_collide() { 1.0 } else { ROOM_APART };
    let loose = now.union(&now.translated(travel * (1.0 + STEPS_AHEAD * room))).grown(slack * room);
    let size = |bounds: &Aabb| bounds.max - bounds.min;
    let still_fits = |old: &Aabb| {
        old.contains(&now.union(&now.translated(travel)))
            && size(old).cmple(size(&loose) + Vec3::splat(size(&loose).max_element())).all()
    };
    (!old.is_some_and(still_fits)).then_some(loose)
}
