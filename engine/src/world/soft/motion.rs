//! The stages that treat each particle by itself: ending one substep, and beginning the next.

use phalanx_simd::{Lanes, Pack, Row, Vec3 as Wide};

use super::contact::stop;
use super::spec::Traits;
use super::tables::{Motions, Rows, Sails};
use crate::world::particles::{Meeting, Obstacles, Search, Substep};

/// Whether a sweep ends a substep, and whether it begins one.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub ends: bool,
    pub begins: bool,
}

impl Turn {
    /// The one that follows so many of `count` substeps.
    pub fn after(done: u32, count: u32) -> Self {
        Self { ends: done > 0, begins: done < count }
    }
}

/// One pass over a tile's particles.
pub(super) struct Sweep<'a> {
    pub substep: &'a Substep,
    pub traits: &'a Traits,
    pub obstacles: &'a Obstacles,
    pub thickness: f32,
}

impl Sweep<'_> {
    #[inline(always)]
    pub fn run<L: Lanes>(
        &self,
        turn: Turn,
        (rows, motions, sails): (&mut [Rows], &mut [Motions], &[Sails]),
        search: &mut Search,
    ) {
        if turn.ends {
            meet_all::<L>(self.obstacles, search, 0, motions);
        }
        let mut meetings = &search.meetings[..];
        let kept = L::splat((1.0 + self.traits.linear_damping * self.substep.span).recip());
        for (pack, ((Rows(rows), motions), sails)) in
            rows.iter_mut().zip(motions).zip(sails).enumerate()
        {
            let own = Meeting::take_front(&mut meetings, pack);
            for part in 0..L::PARTS {
                let (mut row, mut velocity) =
                    (Row::<L>::load(rows, part), Wide::load(&motions.velocity, part));
                if turn.ends {
                    let start = Wide::load(&motions.start, part);
                    (row.vector, velocity) = self.end(start, row.vector, velocity, (own, part));
                    row.vector.store(&mut motions.start, part);
                }
                if turn.begins {
                    velocity = self.forces(velocity, [row.extra, kept], (sails, part));
                    row.vector += velocity * L::splat(self.substep.span);
                }
                velocity.store(&mut motions.velocity, part);
                row.store(rows, part);
            }
        }
        search.meetings.clear();
    }

    /// Gravity, the air, and damping, which leaves the share `kept`. A pinned particle keeps its velocity.
    #[inline(always)]
    fn forces<L: Lanes>(
        &self,
        velocity: Wide<L>,
        [inverse_mass, kept]: [L; 2],
        (sails, part): (&Sails, usize),
    ) -> Wide<L> {
        let span = self.substep.span;
        let mut next = velocity * kept + Wide::splat((self.substep.gravity * span).into());
        if let Some(wind) = self.traits.wind {
            next += sails.push(part, Wide::splat(wind.into()) - next, inverse_mass * span);
        }
        Wide::select(inverse_mass.greater(L::zero()), next, velocity)
    }

    /// The position and velocity that the constraints, and then the colliders that do not yield, leave.
    ///
    /// Only the correction is turned into velocity, so free flight suffers no round-off from positions.
    #[inline(always)]
    fn end<L: Lanes>(
        &self,
        start: Wide<L>,
        mut position: Wide<L>,
        mut velocity: Wide<L>,
        (meetings, part): (&[Meeting], usize),
    ) -> (Wide<L>, Wide<L>) {
        let span = L::splat(self.substep.span);
        velocity += (position - (start + velocity * span)) * L::splat(self.substep.rate);
        for meeting in meetings {
            let obstacle = &self.obstacles.list[meeting.obstacle as usize];
            let (normal, distance) = meeting.surface.load::<L>(part);
            let (least, lift) = self.substep.clearance(distance - L::splat(self.thickness));
            let change =
                stop(velocity - obstacle.velocity_at(start), normal, least, obstacle.friction);
            velocity += change;
            position += change * span + normal * lift;
        }
        (position, velocity)
    }
}

/// Adds the meetings of some packs, which are numbered from `first`, to those of the search.
#[inline(always)]
pub(super) fn meet_all<L: Lanes>(
    obstacles: &Obstacles,
    search: &mut Search,
    first: usize,
    motions: &[Motions],
) {
    if !search.is_idle() {
        for (pack, motions) in (first..).zip(motions) {
            obstacles.meet::<L>(search, pack, &exposed::<L>(motions));
        }
    }
}

/// Where the particles that collide began the substep. The others are NaN.
#[inline(always)]
pub(super) fn exposed<L: Lanes>(motions: &Motions) -> Wide<Pack> {
    let mut points = motions.start;
    for part in 0..L::PARTS {
        (L::load(&motions.start.x, part) + L::load(&motions.exemption, part))
            .store(&mut points.x, part);
    }
    points
}
