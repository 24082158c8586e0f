//! Particles against particles: a soft body with itself, with others, and with fluids.
//!
//! Each is a ball. Those that could meet are sorted into a grid, and pairs are found by lanes. In every
//! substep, each pair is then stopped along the line on which it began that substep.

mod invitation;
mod pairs;

use glam::Vec3;
use phalanx_simd::{Lanes, Quad};

pub(super) use self::invitation::Company;
pub(super) use self::pairs::contact_distance;
use super::Soft;
use super::contact::stop;
use super::state::seat;
use super::tables::{Motions, Rows, flat};
use crate::shape::Aabb;
use crate::world::fluid::Fluid;
use crate::world::particles::{Grid, Skin, Substep};
use crate::world::slots::Slots;

/// The share of an overlap that a substep removes.
const PARTING: f32 = 0.2;

/// A fluid's particle is moved by at most this share of its radius in a round, beside what its
/// velocity does. That cannot put it through a wall.
const MOST_LIFT: f32 = 0.8;

#[derive(Clone, Copy)]
struct Member {
    /// In the crowd's frame, where it began the substep.
    position: Vec3,
    radius: f32,
    velocity: Vec3,
    inverse_mass: f32,
    /// Its place in its body at rest, or zero if that does not collide with itself.
    rest: Vec3,
    /// Among the parties, and there.
    party: u32,
    row: u32,
    /// What this substep's contacts have added to its velocity.
    change: Vec3,
    is_touched: bool,
    /// Where it was as the round began, and when the pairs were found.
    entered_at: Vec3,
    listed_at: Vec3,
}

/// A soft body or a fluid. The soft bodies come first, in the order in which they are lent.
struct Party {
    skin: Skin,
    members: std::ops::Range<usize>,
}

#[derive(Default)]
pub(crate) struct Crowd {
    /// For each fluid in turn, the soft bodies that it may meet in this step.
    shores: Vec<Option<Company>>,
    /// For how many seconds those fluids may go without seeing them. It is infinite if there are none.
    pub longest_round: f32,
    origin: Vec3,
    parties: Vec<Party>,
    members: Vec<Member>,
    grid: Grid,
    /// Sorted: position and radius, and rest position and party.
    sorted: Vec<[Quad; 2]>,
    /// The places there of the balls that are too large for the grid.
    giants: Vec<usize>,
    /// What each task has found.
    pairs: Vec<Vec<[u32; 2]>>,
    /// How near to touching those were, if they are of this round.
    margin: Option<f32>,
}

impl Crowd {
    /// Lists the particles of one circle for a round.
    pub(super) fn enter(&mut self, bodies: &[&mut Soft], fluids: &Slots<Fluid>) {
        self.parties.clear();
        self.members.clear();
        self.margin = None;
        let first =
            bodies.iter().find_map(|body| Some((body.obstacles.origin, body.company?.circle)));
        let circle;
        (self.origin, circle) = first.unwrap_or_default();
        for body in bodies {
            let (rows, shift) = (body.columns.get::<Rows>(), body.obstacles.origin - self.origin);
            let keeps_rest = f32::from(body.traits.has_self_collision);
            let members = body.particles.iter().zip(flat(&rows)).map(|(particle, row)| Member {
                radius: particle.radius,
                rest: particle.rest * keeps_rest,
                ..Member::new(row.vector() + shift, Vec3::ZERO, row.extra())
            });
            self.admit(
                Skin { groups: body.traits.groups, friction: body.traits.friction },
                body.company,
                members,
            );
        }
        for (index, (_, fluid)) in fluids.iter().enumerate() {
            let (laws, shift) = (&fluid.laws, fluid.obstacles.origin - self.origin);
            fluid.read(|places, flows| {
                let members = places.iter().zip(flows).map(|(place, flow)| Member {
                    radius: laws.spacing / 2.0,
                    ..Member::new(
                        place.vector() + shift,
                        flow.vector(),
                        laws.settings.particle_mass.recip(),
                    )
                });
                // Coulomb's friction would make a liquid grip like sand.
                self.admit(
                    Skin { friction: 0.0, ..laws.skin() },
                    self.shores[index].filter(|it| it.circle == circle),
                    members,
                );
            });
        }
    }

    fn admit(
        &mut self,
        skin: Skin,
        company: Option<Company>,
        members: impl Iterator<Item = Member>,
    ) {
        let (party, first) = (self.parties.len() as u32, self.members.len());
        if let Some(region) = company.map(|company| company.region.translated(-self.origin)) {
            let members = (0..).zip(members).map(|(row, member)| Member { party, row, ..member });
            self.members.extend(members.filter(|&Member { position, radius, .. }| {
                radius > 0.0 && region.contains(&Aabb::new(position, position))
            }));
        }
        self.parties.push(Party { skin, members: first..self.members.len() });
    }

    /// Corrects where the soft bodies' particles are heading, and the fluids' velocities. The
    /// round has so many substeps `left` after this one.
    pub(super) fn collide<L: Lanes>(&mut self, bodies: &[&mut Soft], substep: &Substep, left: u32) {
        if self.members.is_empty() {
            return;
        }
        for (body, party) in bodies.iter().zip(&self.parties) {
            let (rows, motions) = (body.columns.get::<Rows>(), body.columns.get::<Motions>());
            for member in &mut self.members[party.members.clone()] {
                let (pack, lane) = seat(member.row as usize);
                let start = motions[pack].start.lane(lane);
                member.position = start + (body.obstacles.origin - self.origin);
                member.velocity = (rows[pack].0[lane].vector() - start) * substep.rate;
            }
        }
        self.update_pairs::<L>(substep.span, substep.span * (left + 1) as f32);
        self.stop_pairs(substep, bodies.len() as u32);
        for (body, party) in bodies.iter().zip(&self.parties) {
            let mut rows = body.columns.get_mut::<Rows>();
            for member in &mut self.members[party.members.clone()] {
                let (pack, lane) = seat(member.row as usize);
                let row = &mut rows[pack].0[lane];
                row.set_vector(row.vector() + std::mem::take(&mut member.change) * substep.span);
            }
        }
        for member in &mut self.members[self.parties[bodies.len() - 1].members.end..] {
            member.position += member.velocity * substep.span;
        }
    }

    /// Hands the fluids' particles their new velocities, and puts each where that velocity will take
    /// it to the end of its course here, in the fluid's own round of `span` seconds.
    pub(super) fn leave(&self, fluids: &mut Slots<Fluid>, span: f32) {
        let parties = &self.parties[self.parties.len() - fluids.len()..];
        for (fluid, party) in fluids.values_mut().zip(parties) {
            let touched = self.members[party.members.clone()].iter().filter(|it| it.is_touched);
            fluid.nudge(touched.map(|member| {
                let lift = member.position - member.velocity * span - member.entered_at;
                (
                    member.row as usize,
                    lift.clamp_length_max(MOST_LIFT * member.radius),
                    member.velocity,
                )
            }));
        }
    }

    fn stop_pairs(&mut self, substep: &Substep, first_fluid: u32) {
        for &pair in self.pairs.iter().flatten() {
            let [one, other] = pair.map(|place| self.grid.order()[place as usize] as usize);
            // If either is a fluid's, it is the first.
            let pair = [one.max(other), one.min(other)];
            let Ok([first, second]) = self.members.get_disjoint_mut(pair) else { continue };
            let [own, other] =
                [first.party, second.party].map(|party| self.parties[party as usize].skin);
            let may_meet = first.party == second.party || own.groups.meets(other.groups);
            if !may_meet || second.party >= first_fluid {
                continue;
            }
            let (normal, distance) = (first.position - second.position).normalize_and_length();
            let mut gap = distance - contact_distance(first.radius, second.radius);
            if gap < 0.0 && first.party >= first_fluid {
                // Its pressure has driven it in since the last round, and would drive it through.
                first.position -= normal * std::mem::take(&mut gap);
                first.is_touched = true;
            }
            let least = (-gap * substep.rate)
                .min((-gap * substep.rate * PARTING).min(substep.push_out_speed));
            let (velocity, mobility) =
                (first.velocity - second.velocity, first.inverse_mass + second.inverse_mass);
            if velocity.dot(normal) < least && mobility > 0.0 {
                let friction = own.friction_against(other.friction);
                let impulse =
                    Vec3::from(stop(velocity.into(), normal.into(), least, friction)) / mobility;
                // What has diverged must not spread.
                if impulse.is_finite() {
                    first.take(impulse);
                    second.take(-impulse);
                }
            }
        }
    }
}

impl Member {
    fn new(position: Vec3, velocity: Vec3, inverse_mass: f32) -> Self {
        let (rest, change) = (Vec3::ZERO, Vec3::ZERO);
        Self {
            position,
            radius: 0.0,
            velocity,
            inverse_mass,
            rest,
            party: 0,
            row: 0,
            change,
            is_touched: false,
            entered_at: position,
            listed_at: position,
        }
    }

    fn take(&mut self, impulse: Vec3) {
        self.velocity += impulse * self.inverse_mass;
        self.change += impulse * self.inverse_mass;
        self.is_touched = true;
    }
}
