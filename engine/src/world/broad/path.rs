//! The straight path of a box, and where along it other boxes are met.

use glam::{DVec3, Vec3};

use crate::shape::Aabb;

/// It is in `f64`, so that a path from far away is still exact to the last bit of the boxes it meets.
pub(crate) struct Path {
    min: DVec3,
    max: DVec3,
    direction: DVec3,
}

impl Path {
    /// `bounds` are about `origin`. A ray's have no size.
    pub fn new(bounds: Aabb, origin: Vec3, unit_direction: Vec3) -> Self {
        let [min, max] = [bounds.min, bounds.max].map(|at| origin.as_dvec3() + at.as_dvec3());
        Self { min, max, direction: unit_direction.as_dvec3() }
    }

    /// The distances, no further than `length`, between which it overlaps `target`.
    pub(super) fn span(&self, target: &Aabb, length: f64) -> Option<(f64, f64)> {
        let (low, high) = (target.min.as_dvec3() - self.max, target.max.as_dvec3() - self.min);
        let (mut entry, mut exit) = (0.0_f64, length);
        for axis in 0..3 {
            if self.direction[axis] != 0.0 {
                let [a, b] = [low, high].map(|side| side[axis] / self.direction[axis]);
                (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
            } else if low[axis] > 0.0 || high[axis] < 0.0 {
                return None;
            }
        }
        (entry <= exit).then_some((entry, exit))
    }

    /// A box around the stretch between two distances.
    pub(super) fn bounds(&self, from: f64, to: f64) -> Aabb {
        let (start, end) = (self.direction * from, self.direction * to);
        Aabb::new((self.min + start.min(end)).as_vec3(), (self.max + start.max(end)).as_vec3())
    }
}
