//! Particles against particles: a soft body with itself, with others, and with fluids.
//!
//! Each is a ball. In every substep those that could meet are sorted into a grid, pairs are found by
//! lanes, and then each pair is stopped along the line on which it began the substep.

use glam::Vec3;
use phalanx_simd::{Lanes, Mask, Pack, Quad, Row, vectorize};

use super::Soft;
use super::contact::stop;
use super::state::seat;
use super::tables::{Motions, Rows};
use crate::shape::Aabb;
use crate::world::fluid::Fluid;
use crate::world::parallel::for_each;
use crate::world::particles::{Grid, Hash, Skin, Substep};
use crate::world::slots::Slots;

/// Two balls keep at least this many times the larger's radius apart, so that a small one cannot slip
/// through the holes between large ones.
const BARRIER: f32 = 1.6;

/// Particles of one body that are within this many contact distances at rest are neighbours in its
/// mesh, and do not collide.
const NEIGHBOURLY: f32 = 1.5;

/// The share of an overlap that a substep removes.
const PARTING: f32 = 0.2;

const PACKS_A_TASK: usize = 64;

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
}

/// A soft body or a fluid. The soft bodies come first, in the order in which they are lent.
struct Party {
    skin: Skin,
    members: std::ops::Range<usize>,
}

#[derive(Default)]
pub(crate) struct Crowd {
    /// For each fluid in turn, the part of the world in which it may meet a soft body in this step.
    shores: Vec<Option<Aabb>>,
    origin: Vec3,
    parties: Vec<Party>,
    members: Vec<Member>,
    grid: Grid,
    /// Sorted: position and radius, and rest position and party.
    sorted: Vec<[Quad; 2]>,
    /// What each task has found.
    pairs: Vec<Vec<[u32; 2]>>,
}

impl Crowd {
    /// Finds which bodies and fluids can meet in this step, and where.
    pub fn invite(&mut self, bodies: &mut Slots<Soft>, fluids: &Slots<Fluid>) {
        let mut bodies: Vec<_> = bodies
            .values_mut()
            .map(|body| (body.region.translated(body.obstacles.origin), body))
            .collect();
        bodies.sort_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
        for (region, body) in &mut bodies {
            body.company = body.traits.has_self_collision.then_some(*region);
        }
        let mut rest = &mut bodies[..];
        while let Some((region, body)) = rest.split_off_first_mut() {
            for (other_region, other) in
                rest.iter_mut().take_while(|other| other.0.min.x <= region.max.x)
            {
                if region.overlaps(other_region) && body.traits.groups.meets(other.traits.groups) {
                    body.expect(other_region, other.burden.mass);
                    other.expect(region, body.burden.mass);
                }
            }
        }
        self.shores.clear();
        for (_, fluid) in fluids.iter() {
            let (wet, mut shore) = (fluid.region.translated(fluid.obstacles.origin), None);
            for (region, body) in &mut bodies {
                if region.overlaps(&wet) && body.traits.groups.meets(fluid.laws.settings.groups) {
                    // A fluid presses on it as one layer of its particles would.
                    let layer = fluid.laws.settings.rest_density * fluid.laws.spacing * body.area;
                    body.expect(&wet, layer);
                    widen(&mut shore, region.grown(fluid.laws.spacing + body.largest_radius));
                }
            }
            self.shores.push(shore);
        }
    }

    pub fn has_fluid(&self) -> bool {
        self.shores.iter().any(Option::is_some)
    }

    /// Lists the particles that take part in a round.
    pub(super) fn enter(&mut self, bodies: &[&mut Soft], fluids: &Slots<Fluid>) {
        self.parties.clear();
        self.members.clear();
        let first = bodies.iter().find(|body| body.company.is_some());
        self.origin = first.map_or(Vec3::ZERO, |body| body.obstacles.origin);
        for body in bodies {
            let (rows, shift) = (body.columns.get::<Rows>(), body.obstacles.origin - self.origin);
            let keeps_rest = f32::from(body.traits.has_self_collision);
            let members =
                body.particles.iter().zip(super::tables::flat(&rows)).map(|(particle, row)| {
                    Member {
                        radius: particle.radius,
                        rest: particle.rest * keeps_rest,
                        ..Member::new(row.vector() + shift, Vec3::ZERO, row.extra())
                    }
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
                self.admit(Skin { friction: 0.0, ..laws.skin() }, self.shores[index], members);
            });
        }
    }

    fn admit(&mut self, skin: Skin, region: Option<Aabb>, members: impl Iterator<Item = Member>) {
        let (party, first) = (self.parties.len() as u32, self.members.len());
        if let Some(region) = region.map(|region| region.translated(-self.origin)) {
            let members = (0..).zip(members).map(|(row, member)| Member { party, row, ..member });
            self.members.extend(members.filter(|&Member { position, radius, .. }| {
                radius > 0.0 && region.contains(&Aabb::new(position, position))
            }));
        }
        self.parties.push(Party { skin, members: first..self.members.len() });
    }

    /// Corrects where the soft bodies' particles are heading, and the fluids' velocities.
    pub(super) fn collide<L: Lanes>(&mut self, bodies: &[&mut Soft], substep: &Substep) {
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
        self.find_pairs::<L>(substep.span);
        self.stop_pairs(substep);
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

    /// Hands the fluids' particles their new velocities.
    pub(super) fn leave(&self, fluids: &mut Slots<Fluid>) {
        let parties = &self.parties[self.parties.len() - fluids.len()..];
        for (fluid, party) in fluids.values_mut().zip(parties) {
            let members = self.members[party.members.clone()].iter();
            fluid.set_velocities(members.map(|member| (member.row as usize, member.velocity)));
        }
    }

    fn find_pairs<L: Lanes>(&mut self, span: f32) {
        let speeds = Aabb::around(self.members.iter().map(|member| member.velocity));
        let widest = 2.0 * self.members.iter().map(|member| member.radius).fold(0.0, f32::max);
        let margin = (speeds.min.distance(speeds.max) * span).min(2.0 * widest);
        let bounds = Aabb::around(self.members.iter().map(|member| member.position));
        let hash = Hash::new(&bounds, self.members.len(), widest + margin);
        self.grid.buckets.clear();
        self.grid.buckets.extend(self.members.iter().map(|member| hash.bucket(member.position)));
        self.grid.sort(hash);
        self.sorted.clear();
        self.sorted.extend(self.grid.order().iter().map(|&member| {
            let Member { position, radius, rest, party, .. } = self.members[member as usize];
            [Quad::new(position, radius), Quad::new(rest, party as f32)]
        }));
        let packs = self.members.len().div_ceil(Pack::WIDTH);
        self.sorted.resize(packs * Pack::WIDTH, [Quad([f32::NAN; 4]); 2]);
        self.pairs.resize_with(packs.div_ceil(PACKS_A_TASK), Vec::new);
        let (grid, sorted) = (&self.grid, &self.sorted[..]);
        for_each(self.pairs.iter_mut().enumerate(), |(task, pairs)| {
            pairs.clear();
            for pack in task * PACKS_A_TASK..packs.min((task + 1) * PACKS_A_TASK) {
                vectorize!(L, pairs_of::<L>(pack, (grid, sorted), margin, pairs));
            }
        });
    }

    fn stop_pairs(&mut self, substep: &Substep) {
        for &pair in self.pairs.iter().flatten() {
            let pair = pair.map(|place| self.grid.order()[place as usize] as usize);
            let Ok([first, second]) = self.members.get_disjoint_mut(pair) else { continue };
            let (normal, distance) = (first.position - second.position).normalize_and_length();
            let gap = distance - contact_distance(first.radius, second.radius);
            let least = (-gap * substep.rate)
                .min((-gap * substep.rate * PARTING).min(substep.push_out_speed));
            let (velocity, mobility) =
                (first.velocity - second.velocity, first.inverse_mass + second.inverse_mass);
            let [own, other] =
                [first.party, second.party].map(|party| self.parties[party as usize].skin);
            let may_meet = first.party == second.party || own.groups.meets(other.groups);
            if velocity.dot(normal) < least && mobility > 0.0 && may_meet {
                let change = stop(
                    velocity.into(),
                    normal.into(),
                    least,
                    own.friction_against(other.friction),
                );
                let impulse = Vec3::from(change) / mobility;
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
        Self { position, radius: 0.0, velocity, inverse_mass, rest, party: 0, row: 0, change }
    }

    fn take(&mut self, impulse: Vec3) {
        self.velocity += impulse * self.inverse_mass;
        self.change += impulse * self.inverse_mass;
    }
}

impl Soft {
    /// Notes that other particles of this mass can be anywhere in `region` during this step.
    fn expect(&mut self, region: &Aabb, mass: f32) {
        self.burden.load += mass;
        let reach = self.survey.bounds.min.x - self.region.min.x + self.largest_radius;
        widen(&mut self.company, region.grown(reach));
    }
}

fn widen(company: &mut Option<Aabb>, region: Aabb) {
    *company = Some(company.map_or(region, |old| old.union(&region)));
}

#[inline(always)]
fn contact_distance<L: Lanes>(first: L, second: L) -> L {
    (first + second).max(first.max(second) * BARRIER)
}

/// Adds each pair of a particle of the pack and an earlier one that are within `margin` of touching.
#[inline(always)]
fn pairs_of<L: Lanes>(
    pack: usize,
    (grid, sorted): (&Grid, &[[Quad; 2]]),
    margin: f32,
    pairs: &mut Vec<[u32; 2]>,
) {
    let first = pack * Pack::WIDTH;
    let (mut balls, mut homes) =
        ([Row::<L>::default(); Pack::WIDTH], [Row::<L>::default(); Pack::WIDTH]);
    for part in 0..L::PARTS {
        balls[part] = Row::read(part, |lane| sorted[first + lane][0]);
        homes[part] = Row::read(part, |lane| sorted[first + lane][1]);
    }
    for other in
        grid.near(pack).into_iter().flat_map(|run| run.start..run.end.min(first + Pack::WIDTH))
    {
        let (ball, home) = (Row::<L>::splat(&sorted[other][0]), Row::<L>::splat(&sorted[other][1]));
        for part in 0..L::PARTS {
            let contact = contact_distance(balls[part].extra, ball.extra);
            let (reach, kin) = (contact + L::splat(margin), contact * NEIGHBOURLY);
            let is_near = (balls[part].vector - ball.vector).length_squared().less(reach * reach);
            let is_kin = homes[part].extra.equal(home.extra)
                & (homes[part].vector - home.vector).length_squared().less(kin * kin);
            let own = (is_near & !is_kin).lanes().map(|lane| first + part * L::WIDTH + lane);
            pairs.extend(own.filter(|&own| own > other).map(|own| [own as u32, other as u32]));
        }
    }
}
