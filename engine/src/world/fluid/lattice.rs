//! Sites for new particles, and which of them have room.

use glam::{IVec3, Mat3, UVec3, Vec3};
use phalanx_simd::{Lanes, Pack, Vec3 as Wide, vectorize};

use crate::shape::Aabb;
use crate::world::particles::{Obstacles, Search};

/// This share of a new particle's cell, about its middle, must be clear of solids.
const CLEAR: f32 = 0.97;

/// They are a spacing apart.
pub(super) struct Lattice {
    /// The first site.
    corner: Vec3,
    axes: Mat3,
    counts: UVec3,
    spacing: f32,
    is_free: Vec<bool>,
}

impl Lattice {
    pub fn new(corner: Vec3, axes: Mat3, counts: UVec3, spacing: f32) -> Self {
        Self {
            corner,
            axes,
            counts,
            spacing,
            is_free: vec![true; counts.element_product() as usize],
        }
    }

    pub fn free_sites(&self) -> impl Iterator<Item = Vec3> + Clone {
        (0..self.is_free.len()).filter(|&index| self.is_free[index]).map(|index| self.site(index))
    }

    fn site(&self, index: usize) -> Vec3 {
        let (index, UVec3 { x: row, y: rows, .. }) = (index as u32, self.counts);
        self.at(UVec3::new(index % row, index / row % rows, index / row / rows).as_vec3())
    }

    fn at(&self, steps: Vec3) -> Vec3 {
        self.corner + self.axes * steps * self.spacing
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(
            corners().map(|corner| self.at(corner.as_vec3() * (self.counts - 1).as_vec3())),
        )
    }

    pub fn strike_out(&mut self, is_taken: impl Fn(Vec3) -> bool) {
        for index in 0..self.is_free.len() {
            self.is_free[index] &= !is_taken(self.site(index));
        }
    }

    /// Strikes out the sites within `room` spacings of a point.
    pub fn make_room(&mut self, point: Vec3, room: f32) {
        let (steps, counts) =
            (self.axes.transpose() * (point - self.corner) / self.spacing, self.counts.as_ivec3());
        let first = (steps - room).ceil().as_ivec3().max(IVec3::ZERO);
        let last = (steps + room).floor().as_ivec3().min(counts - 1);
        for z in first.z..=last.z {
            for y in first.y..=last.y {
                for x in first.x..=last.x {
                    let is_clear = IVec3::new(x, y, z).as_vec3().distance(steps) >= room;
                    self.is_free[((z * counts.y + y) * counts.x + x) as usize] &= is_clear;
                }
            }
        }
    }

    pub fn avoid<L: Lanes>(&mut self, obstacles: &Obstacles) {
        let mut search = Search::default();
        obstacles.aim(&mut search, (&self.bounds(), self.spacing, 0.0), |_| true);
        for first in (0..self.is_free.len()).step_by(Pack::WIDTH) {
            let (mut points, last) = (Wide::default(), self.is_free.len() - 1);
            let index = |lane: usize| last.min(first + lane);
            (0..Pack::WIDTH).for_each(|lane| points.set_lane(lane, self.site(index(lane))));
            vectorize!(L, obstacles.meet::<L>(&mut search, 0, &points));
            for meeting in search.meetings.drain(..) {
                for (lane, normal, distance) in meeting.surface.lanes() {
                    let extent =
                        (self.axes.transpose() * normal).abs().element_sum() * self.spacing / 2.0;
                    self.is_free[index(lane)] &= distance >= CLEAR * extent;
                }
            }
        }
        for mesh in obstacles.list.iter().filter(|obstacle| !obstacle.shape.is_solid()) {
            self.strike_out(|site| mesh.encloses(site));
        }
    }
}

/// Of the unit cube.
fn corners() -> impl Iterator<Item = IVec3> {
    (0..8).map(|bits| IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2))
}
