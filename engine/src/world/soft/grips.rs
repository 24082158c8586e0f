//! A soft body's particles against the rigid bodies that yield to them: contacts and attachments.
//!
//! Each impulse changes the body that the next particle meets, so these go one by one.

use glam::Vec3;

use super::Soft;
use super::state::seat;
use super::tables::{Motions, Rows, flat_mut};
use crate::world::particles::{Mover, Movers, Substep};
use crate::world::slots::Key;
use phalanx_simd::Pack;

/// Grips are gone over until none changes a velocity by more than this, in m/s, or so many times.
/// Only a body that is light beside the particles that press on it needs more than two.
const SETTLED: f32 = 1e-3;
const MOST_SWEEPS: usize = 8;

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

/// A particle and a body that touch or are attached, for one substep.
pub(super) struct Grip {
    row: usize,
    mover: usize,
    arm: Vec3,
    inverse_mass: f32,
    /// The particle's, before any grip.
    velocity: Vec3,
    /// On the particle, so far.
    impulse: Vec3,
    law: Law,
}

enum Law {
    /// They part no slower than `least` along the normal.
    Contact { normal: Vec3, least: f32, friction: f32 },
    /// The particle's velocity exceeds the body's by this.
    Attachment { closing: Vec3 },
}

impl Grip {
    /// The impulse that it should have given, if the particle is moving so against the body.
    fn impulse(&self, relative: Vec3, mover: &Mover) -> Vec3 {
        let mobility =
            |direction| self.inverse_mass + mover.inverse_mass_along(self.arm, direction);
        let cancelling = |excess: Vec3| -excess / mobility(excess.normalize_or_zero());
        match self.law {
            Law::Attachment { closing } => self.impulse + cancelling(relative - closing),
            Law::Contact { normal, least, friction } => {
                let (parting, pushed) = (relative.dot(normal), self.impulse.dot(normal));
                let push = (pushed + (least - parting) / mobility(normal)).max(0.0);
                if push == 0.0 {
                    return Vec3::ZERO;
                }
                let rub = self.impulse - normal * pushed + cancelling(relative - normal * parting);
                normal * push + rub.clamp_length_max(friction * push)
            }
        }
    }
}

impl Soft {
    /// Lists this substep's grips, and lifts the particles that are too deep.
    pub(super) fn find_grips(&mut self, movers: &Movers, substep: &Substep) {
        let (mut rows, mut motions) =
            (self.columns.get_mut::<Rows>(), self.columns.get_mut::<Motions>());
        let (rows, origin) = (flat_mut(&mut rows), self.obstacles.origin);
        let mut add = |row: usize, mover, arm, (start, place): (Vec3, phalanx_simd::Quad), law| {
            let (velocity, inverse_mass) = ((place.vector() - start) * substep.rate, place.extra());
            self.grips.push(Grip {
                row,
                mover,
                arm,
                inverse_mass,
                velocity,
                impulse: Vec3::ZERO,
                law,
            });
        };
        for meeting in self.tiles.iter_mut().flat_map(|tile| tile.search.meetings.drain(..)) {
            let (obstacle, pack) =
                (&self.obstacles.list[meeting.obstacle as usize], meeting.pack as usize);
            let center = movers.list[obstacle.mover].center(origin);
            for (lane, normal, distance) in meeting.surface.lanes() {
                let (row, start) = (pack * Pack::WIDTH + lane, motions[pack].start.lane(lane));
                let (least, lift) = substep.clearance(distance - self.thickness);
                let law = Law::Contact { normal, least, friction: obstacle.friction };
                add(row, obstacle.mover, start - center, (start, rows[row]), law);
                rows[row].set_vector(rows[row].vector() + normal * lift);
                motions[pack].start.set_lane(lane, start + normal * lift);
            }
        }
        for &Attachment { row, mover: index, arm, .. } in &self.attachments {
            let ((pack, lane), mover) = (seat(row), &movers.list[index]);
            let (start, arm) = (motions[pack].start.lane(lane), mover.rotation * arm);
            let error = mover.center(origin) + arm - start;
            let closing =
                (error * (CLOSING * substep.rate)).clamp_length_max(substep.push_out_speed);
            add(row, index, arm, (start, rows[row]), Law::Attachment { closing });
        }
    }

    /// Corrects where those particles are heading, and pushes the bodies back.
    pub(super) fn push_movers(&mut self, movers: &mut Movers, substep: &Substep) {
        if self.grips.is_empty() {
            return;
        }
        // What all of a particle's grips have added to its velocity. Between calls it is zero.
        self.changes.resize(self.count, Vec3::ZERO);
        for _ in 0..MOST_SWEEPS {
            let mut is_settled = true;
            for grip in &mut self.grips {
                let (mover, change) = (&mut movers.list[grip.mover], &mut self.changes[grip.row]);
                let impulse =
                    grip.impulse(grip.velocity + *change - mover.velocity.at(grip.arm), mover);
                let added = impulse - std::mem::replace(&mut grip.impulse, impulse);
                if added != Vec3::ZERO {
                    *change += added * grip.inverse_mass;
                    mover.push(grip.arm, -added);
                    is_settled &= (added * grip.inverse_mass).length_squared() < SETTLED * SETTLED;
                }
            }
            if is_settled {
                break;
            }
            // Turning back cancels most of the bias that the order would give.
            self.grips.reverse();
        }
        let mut rows = self.columns.get_mut::<Rows>();
        for Grip { row, .. } in self.grips.drain(..) {
            let (place, change) =
                (&mut flat_mut(&mut rows)[row], std::mem::take(&mut self.changes[row]));
            place.set_vector(place.vector() + change * substep.span);
        }
    }
}
