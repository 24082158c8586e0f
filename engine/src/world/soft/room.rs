//! The room that a soft body takes up, among other particles.

use glam::Vec3;

use super::build::RADIUS_SHARES;
use super::crowd::contact_distance;
use super::tables::{Rows, flat};
use super::{Particle, Soft};
use crate::shape::{Aabb, TriangleMesh};
use crate::world::CollisionGroups;
use crate::world::particles::Room;

/// A particle's ball grows to at most so many times its size at rest.
const MOST_SWELLING: f32 = 3.0;

impl Soft {
    /// Sizes the particles' balls to the surface as it is now, so that stretching opens no holes.
    pub(super) fn swell(&mut self) {
        let rows = self.columns.get::<Rows>();
        self.particles.iter_mut().for_each(|particle| particle.radius = particle.rest_radius);
        for face in &self.faces {
            let [a, b, c] = face.map(|row| flat(&rows)[row as usize].vector());
            let longest =
                a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
            for &row in face {
                let Particle { radius, rest_radius, .. } = &mut self.particles[row as usize];
                *radius = radius
                    .max((longest.sqrt() * RADIUS_SHARES[1]).min(*rest_radius * MOST_SWELLING));
            }
        }
        self.largest_radius =
            self.particles.iter().map(|particle| particle.radius).fold(0.0, f32::max);
    }

    /// For particles of this radius and these groups in `region`, whose frame has this origin.
    pub fn room(
        &self,
        (origin, region): (Vec3, &Aabb),
        radius: f32,
        groups: CollisionGroups,
    ) -> Option<Room> {
        let (rows, shift) = (self.columns.get::<Rows>(), self.obstacles.origin - origin);
        let points: Vec<_> =
            flat(&rows)[..self.count].iter().map(|row| row.vector() + shift).collect();
        let bounds =
            Aabb::around(points.iter().copied()).grown(2.0 * self.largest_radius.max(radius));
        if !(groups.meets(self.traits.groups) && bounds.overlaps(region)) {
            return None;
        }
        let outside =
            points.iter().zip(&self.particles).filter(|(_, particle)| particle.radius > 0.0);
        Some(Room {
            balls: outside
                .map(|(&point, particle)| (point, contact_distance(particle.radius, radius)))
                .collect(),
            // One that is crushed too flat to make a mesh holds nothing.
            surface: self.is_solid.then(|| TriangleMesh::new(&points, &self.faces).ok()).flatten(),
        })
    }
}
