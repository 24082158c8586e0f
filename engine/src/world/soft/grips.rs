//! A soft body's particles against the rigid bodies that yield to them: contacts and attachments.
//!
//! Each impulse changes the body that the next particle meets, so these go one by one.

use glam::Vec3;

use super::Soft;
use super::state::seat;
use super::tables::{Motions, Rows, flat_mut};
use crate::world::particles::{Meeting, Mover, Movers, Obstacle, Substep};
use crate::world::slots::Key;
use phalanx_simd::{Pack, Quad};

/// Grips are gone over until none changes a velocity by more than this, in m/s, or so many times.
/// Only a body that is light beside the particles that press on it needs more than two.
const SETTLED: f32 = 1e-3;
const MOST_SWEEPS: usize = 8;

/// The share of an attachment's error that a substep removes.
const CLOSING: f32 = 0.5;

/// A particle is pressed on a fixed surface if it is within this share of its thickness of that, and the
/// cosine between the two normals is less than this. The body then meets that surface through it.
const PRESSED_GAP: f32 = 0.25;
const PRESSED_COSINE: f32 = -0.7;

/// The share of its overlap with such a particle that a body is pushed out by in a substep.
const PARTING: f32 = 0.1;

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
    /// If it is pressed on something fixed: that surface's normal, times its own inverse mass.
    backing: Option<Vec3>,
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

/// The particles within a substep.
struct Heading<'a> {
    rows: &'a mut [Quad],
    motions: &'a mut [Motions],
    rate: f32,
}

impl Heading<'_> {
    fn start(&self, row: usize) -> Vec3 {
        self.motions[seat(row).0].start.lane(seat(row).1)
    }

    /// Moves one, with no change to its velocity.
    fn lift(&mut self, row: usize, by: Vec3) {
        let (start, end) = (self.start(row), self.rows[row].vector());
        self.motions[seat(row).0].start.set_lane(seat(row).1, start + by);
        self.rows[row].set_vector(end + by);
    }

    fn grip(&self, row: usize, (mover, arm): (usize, Vec3), law: Law) -> Grip {
        let (velocity, inverse_mass) =
            ((self.rows[row].vector() - self.start(row)) * self.rate, self.rows[row].extra());
        Grip { row, mover, arm, inverse_mass, velocity, impulse: Vec3::ZERO, law, backing: None }
    }
}

impl Soft {
    /// Lists this substep's grips, and lifts the particles that are too deep.
    pub(super) fn find_grips(&mut self, movers: &Movers, substep: &Substep) {
        let (mut rows, mut motions) =
            (self.columns.get_mut::<Rows>(), self.columns.get_mut::<Motions>());
        let mut particles =
            Heading { rows: flat_mut(&mut rows), motions: &mut motions, rate: substep.rate };
        let (obstacles, origin, thickness) =
            (&self.obstacles.list, self.obstacles.origin, self.thickness);
        let obstacle = |meeting: &Meeting| &obstacles[meeting.obstacle as usize];
        for tile in &mut self.tiles {
            for pack in tile.search.meetings.chunk_by(|one, other| one.pack == other.pack) {
                for meeting in pack.iter().filter(|meeting| obstacle(meeting).place.yields) {
                    let Obstacle { mover, friction, .. } = *obstacle(meeting);
                    for (lane, normal, distance) in meeting.surface.lanes() {
                        let row = meeting.pack as usize * Pack::WIDTH + lane;
                        let (start, (least, lift)) =
                            (particles.start(row), substep.clearance(distance - thickness));
                        let arm = start - movers.list[mover].center(origin);
                        let mut grip = particles.grip(
                            row,
                            (mover, arm),
                            Law::Contact { normal, least, friction },
                        );
                        let backing = pack.iter().find(|other| {
                            !obstacle(other).place.yields
                                && other.surface.distance.0[lane] < (1.0 + PRESSED_GAP) * thickness
                                && other.surface.normal.lane(lane).dot(normal) < PRESSED_COSINE
                        });
                        if let Some(backing) = backing {
                            let parting = PARTING * (thickness - distance) * substep.rate;
                            let least = if parting > 0.0 {
                                parting.min(substep.push_out_speed)
                            } else {
                                least
                            };
                            grip.law = Law::Contact { normal, least, friction };
                            grip.velocity =
                                obstacle(backing).velocity_at::<f32>(start.into()).into();
                            grip.backing = Some(
                                backing.surface.normal.lane(lane)
                                    * std::mem::take(&mut grip.inverse_mass),
                            );
                        } else {
                            particles.lift(row, normal * lift);
                        }
                        self.grips.push(grip);
                    }
                }
            }
            tile.search.meetings.clear();
        }
        for &Attachment { row, mover: index, arm, .. } in &self.attachments {
            let mover = &movers.list[index];
            let arm = mover.rotation * arm;
            let mut error = mover.center(origin) + arm - particles.start(row);
            if !mover.yields() {
                // It may have been put there, at any speed.
                particles.lift(row, std::mem::take(&mut error));
            }
            let closing =
                (error * (CLOSING * substep.rate)).clamp_length_max(substep.push_out_speed);
            self.grips.push(particles.grip(row, (index, arm), Law::Attachment { closing }));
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
                    let mobility = if grip.backing.is_some() {
                        mover.mass().recip()
                    } else {
                        grip.inverse_mass
                    };
                    is_settled &= (added * mobility).length_squared() < SETTLED * SETTLED;
                }
            }
            if is_settled {
                break;
            }
            // Turning back cancels most of the bias that the order would give.
            self.grips.reverse();
        }
        let mut rows = self.columns.get_mut::<Rows>();
        for Grip { row, backing, impulse, .. } in self.grips.drain(..) {
            let (place, change) =
                (&mut flat_mut(&mut rows)[row], std::mem::take(&mut self.changes[row]));
            // The fixed surface will stop it, with the friction of that load.
            let pressed = backing
                .map_or(Vec3::ZERO, |backing| backing * impulse.dot(backing.normalize_or_zero()));
            place.set_vector(place.vector() + (change + pressed) * substep.span);
        }
    }
}
