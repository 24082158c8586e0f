//! A soft body's particles against rigid bodies: the law of a contact, and attachments.

use glam::Vec3;
use phalanx_simd::{Lanes, Vec3 as Wide};

use super::Soft;
use super::motion::Substep;
use super::state::seat;
use super::tables::{Motions, Rows};
use crate::world::particles::Movers;
use crate::world::slots::Key;

/// The share of an attachment's error that a substep removes.
const CLOSING: f32 = 0.5;

/// Holds a particle to a point of a body.
pub(super) struct Attachment {
    pub row: usize,
    pub body: Key,
    /// In the body's frame.
    pub anchor: Vec3,
    /// In this step: the body's mover, and the anchor from its centre of mass.
    pub mover: usize,
    pub arm: Vec3,
}

/// The change in a relative velocity that leaves it parting no slower than `least` along the normal,
/// with Coulomb's friction.
#[inline(always)]
pub(super) fn stop<L: Lanes>(
    velocity: Wide<L>,
    normal: Wide<L>,
    least: L,
    friction: f32,
) -> Wide<L> {
    let parting = velocity.dot(normal);
    let (push, sliding) = ((least - parting).max(L::zero()), velocity - normal * parting);
    let grip = push * friction;
    normal * push - sliding * (grip / sliding.length().max(grip).max(L::splat(f32::MIN_POSITIVE)))
}

impl Substep {
    /// The least speed of parting that keeps a gap from closing in this substep, and how far a particle
    /// that overlaps is to be moved out. That move gives it no velocity, so it cannot bounce.
    #[inline(always)]
    pub fn clearance<L: Lanes>(&self, gap: L) -> (L, L) {
        let lift = (-gap).clamp(L::zero(), L::splat(self.push_out_speed * self.span));
        (-gap.max(L::zero()) * self.rate, lift)
    }
}

impl Soft {
    /// Each impulse changes the body that the next particle meets, so these go one by one.
    pub(super) fn push_movers(&mut self, movers: &mut Movers, substep: &Substep) {
        let (mut rows, mut motions) =
            (self.columns.get_mut::<Rows>(), self.columns.get_mut::<Motions>());
        let origin = self.obstacles.origin;
        for meeting in self.tiles.iter_mut().flat_map(|tile| tile.search.meetings.drain(..)) {
            let (obstacle, pack) =
                (&self.obstacles.list[meeting.obstacle as usize], meeting.pack as usize);
            let mover = &mut movers.list[obstacle.mover];
            for (lane, normal, distance) in meeting.surface.lanes() {
                let (row, start) = (&mut rows[pack].0[lane], motions[pack].start.lane(lane));
                let arm = start - mover.center(origin);
                let velocity = (row.vector() - start) * substep.rate - mover.velocity.at(arm);
                let (least, lift) = substep.clearance(distance - self.thickness);
                if velocity.dot(normal) < least || lift > 0.0 {
                    let change = stop(velocity.into(), normal.into(), least, obstacle.friction);
                    let own = mover.exchange(arm, row.extra(), change.into());
                    row.set_vector(row.vector() + own * substep.span + normal * lift);
                    motions[pack].start.set_lane(lane, start + normal * lift);
                }
            }
        }
        for attachment in &self.attachments {
            let ((pack, lane), mover) = (seat(attachment.row), &mut movers.list[attachment.mover]);
            let (row, start) = (&mut rows[pack].0[lane], motions[pack].start.lane(lane));
            let arm = mover.rotation * attachment.arm;
            let error = mover.center(origin) + arm - start;
            let closing =
                (error * (CLOSING * substep.rate)).clamp_length_max(substep.push_out_speed);
            let change = mover.velocity.at(arm) + closing - (row.vector() - start) * substep.rate;
            row.set_vector(row.vector() + mover.exchange(arm, row.extra(), change) * substep.span);
        }
    }
}
