//! Which soft bodies and fluids can meet in a step.

use super::Crowd;
use crate::shape::Aabb;
use crate::world::fluid::Fluid;
use crate::world::slots::Slots;
use crate::world::soft::Soft;

/// What a soft body or a fluid may meet.
#[derive(Clone, Copy)]
pub(in crate::world::soft) struct Company {
    /// Those that can meet, directly or through others, have the same one.
    pub circle: usize,
    /// The part of the world in which they can.
    pub region: Aabb,
    /// Of the fastest particle that it can meet.
    pub speed: f32,
}

impl Crowd {
    /// Finds which bodies and fluids can meet in this step, and where.
    pub fn invite(&mut self, bodies: &mut Slots<Soft>, fluids: &Slots<Fluid>) {
        let placed =
            bodies.values_mut().map(|body| (body.region.translated(body.obstacles.origin), body));
        let mut bodies: Vec<_> = placed.collect();
        bodies.sort_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
        for (region, body) in &mut bodies {
            body.company = None;
            if body.traits.has_self_collision {
                widen(&mut body.company, *region, 0.0);
            }
        }
        let mut circles = Circles((0..bodies.len() + fluids.len()).collect());
        let (mut rest, mut index) = (&mut bodies[..], 0);
        while let Some((region, body)) = rest.split_off_first_mut() {
            let near = rest.iter_mut().take_while(|other| other.0.min.x <= region.max.x);
            for (other_index, (other_region, other)) in (index + 1..).zip(near) {
                if region.overlaps(other_region) && body.traits.groups.meets(other.traits.groups) {
                    body.expect(other_region, other.burden.mass, other.survey.speed);
                    other.expect(region, body.burden.mass, body.survey.speed);
                    circles.join(index, other_index);
                }
            }
            index += 1;
        }
        self.shores.clear();
        self.longest_round = f32::INFINITY;
        for (fluid_index, (_, fluid)) in (bodies.len()..).zip(fluids.iter()) {
            let (laws, wet) = (&fluid.laws, fluid.region.translated(fluid.obstacles.origin));
            let mut shore = None;
            for (index, (region, body)) in bodies.iter_mut().enumerate() {
                if region.overlaps(&wet) && body.traits.groups.meets(laws.settings.groups) {
                    // A fluid presses on it as one layer of its particles would.
                    let layer = laws.settings.rest_density * laws.spacing * body.area;
                    body.expect(&wet, layer, fluid.speed());
                    widen(&mut shore, region.grown(laws.spacing + body.largest_radius), 0.0);
                    circles.join(index, fluid_index);
                    self.longest_round = self.longest_round.min(laws.longest_round());
                }
            }
            self.shores.push(shore);
        }
        let all = bodies.iter_mut().map(|(_, body)| &mut body.company).chain(&mut self.shores);
        for (index, company) in all.enumerate() {
            company.iter_mut().for_each(|company| company.circle = circles.of(index));
        }
    }
}

impl Soft {
    /// Notes that other particles of this mass and speed can be anywhere in `region` during this step.
    fn expect(&mut self, region: &Aabb, mass: f32, speed: f32) {
        self.burden.load += mass;
        let reach = self.survey.bounds.min.x - self.region.min.x + self.largest_radius;
        widen(&mut self.company, region.grown(reach), speed);
    }
}

fn widen(company: &mut Option<Company>, region: Aabb, speed: f32) {
    let company = company.get_or_insert(Company { circle: 0, region, speed });
    (company.region, company.speed) = (company.region.union(&region), company.speed.max(speed));
}

/// Disjoint sets, as each member's parent.
struct Circles(Vec<usize>);

impl Circles {
    fn of(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.of(one), self.of(other));
        self.0[one.max(other)] = one.min(other);
    }
}
