//! Stopping a body that has gone where no contact was made for it.
//!
//! Contacts are made along the velocities that a step starts with. A body that is struck or pushed
//! within the step strays from that course, and could pass a thin wall unseen. So its real path is
//! looked at afterwards, and it is put back to where it met something. It keeps its velocity, and
//! the next step's contacts stop it.

use glam::{Quat, Vec3};

use crate::narrow::cast::cast_shape;
use crate::pose::Pose;
use crate::shape::Shape;
use crate::world::World;
use crate::world::body::tables::{Placement, Previous};

/// What is cast is a ball in the smaller shape, with this share of its inner radius. The shape itself
/// would meet the floor that it slides on. A body that strays by less than this cannot get through.
pub(in crate::world) const CORE: f32 = 0.75;

impl World {
    pub(in crate::world) fn stop_strays(&mut self, bodies: &[u32]) {
        for &body in bodies {
            if let Some(overshoot) = self.overshoot(body) {
                self.tables.get_mut::<Placement>(body).position -= overshoot;
                self.refit(&[body]);
            }
        }
    }

    /// How far a body has gone beyond the first thing that it met.
    fn overshoot(&self, body: u32) -> Option<Vec3> {
        let (travel, mut hits) = (self.travel(body), Vec::new());
        for &collider in &self.bodies[body].colliders {
            let Some(bounds) = self.broad_phase.grid.bounds(collider) else { continue };
            self.broad_phase.grid.visit(&bounds.union(&bounds.translated(-travel)), |other| {
                let pair = [collider, other];
                let is_solid = pair.iter().all(|&one| !self.colliders[one].collider.is_trigger);
                if is_solid && self.may_pair(pair) {
                    let travel = travel - self.travel(self.colliders[other].body);
                    hits.extend(self.meeting(pair, travel).map(|share| (share, pair, travel)));
                }
            });
        }
        let first = hits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        first.map(|(share, _, travel)| travel * (1.0 - share))
    }

    /// At what share of `travel`, which the first collider has just made against the second, they met.
    fn meeting(&self, colliders: [u32; 2], travel: Vec3) -> Option<f32> {
        let [first, second] = colliders.map(|collider| self.collider_at(collider));
        let is_smaller = first.shape().bounding_radius() <= second.shape().bounding_radius();
        let (small, large, travel) =
            if is_smaller && first.shape().is_solid() || !second.shape().is_solid() {
                (first, second, travel)
            } else {
                (second, first, -travel)
            };
        let (frame, center) = (small.pose().precise(), small.shape().mass_properties(1.0)?.center);
        let into_large = large.pose().precise().inverse();
        let start = frame.position + frame.rotation * center - travel.as_dvec3();
        let start = (into_large.position + into_large.rotation * start).as_vec3();
        let (direction, length) = (into_large.rotation.as_quat() * travel).normalize_and_length();
        let core = Shape::sphere(CORE * small.shape().inner_radius());
        let start = Pose::new(start, Quat::IDENTITY);
        let impact = cast_shape(large.shape(), &core, start, direction, length)?;
        (impact.distance > 0.0).then_some(impact.distance / length)
    }

    /// How far a body's centre of mass has moved in this step.
    fn travel(&self, body: u32) -> Vec3 {
        let (now, Previous(before)) = (self.tables.get::<Placement>(body), self.tables.get(body));
        if self.bodies[body].is_awake { now.position - before.position } else { Vec3::ZERO }
    }
}
