//! Which soft bodies and fluids can meet in a step.

use super::Crowd;
use crate::shape::Aabb;
use crate::world::fluid::Fluid;
use crate::world::slots::Slots;
use crate::world::soft::Soft;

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
