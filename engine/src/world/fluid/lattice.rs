//! Sites for new particles, and which of them have room.

use glam::{IVec3, Mat3, UVec3, Vec3};
use phalanx_simd::{Lanes, Pack, Vec3 as Wide, vectorize};

use crate::shape::Aabb;
use crate::world::particles::{Obstacle, Obstacles, Search};

/// This share of a new particle's cell, about its middle, must be clear of solids. A surface that is
/// aslant must keep further off, because the lattice's steps reach behind its tangent plane.
const CLEAR: f32 = 0.97;
const CLEAR_OF_SLANT: f32 = 1.25;

/// They are a spacing apart.
#[derive(Clone)]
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
        let (mut is_free, cells) =
            (std::mem::take(&mut self.is_free), (self.axes, self.spacing, &self.bounds()));
        find_cut_cells::<L>(obstacles, |_| true, cells, |index| self.site(index), &mut is_free);
        self.is_free = is_free;
    }

    /// Moves it a spacing along its third axis.
    pub fn advance(&mut self) {
        self.corner += self.axes.z_axis * self.spacing;
    }
}

/// Clears `is_free` for each site whose cell is cut by a wanted obstacle, or is inside one. The cells
/// have these axes and this width, and their sites these bounds.
pub(super) fn find_cut_cells<L: Lanes>(
    obstacles: &Obstacles,
    is_wanted: impl Fn(&Obstacle) -> bool,
    (axes, spacing, bounds): (Mat3, f32, &Aabb),
    site: impl Fn(usize) -> Vec3,
    is_free: &mut [bool],
) {
    let mut search = Search::default();
    obstacles.aim(&mut search, (bounds, spacing, 0.0), &is_wanted);
    for first in (0..is_free.len()).step_by(Pack::WIDTH) {
        let (mut points, last) = (Wide::default(), is_free.len() - 1);
        let index = |lane: usize| last.min(first + lane);
        (0..Pack::WIDTH).for_each(|lane| points.set_lane(lane, site(index(lane))));
        vectorize!(L, obstacles.meet::<L>(&mut search, 0, &points));
        for meeting in search.meetings.drain(..) {
            for (lane, normal, distance) in meeting.surface.lanes() {
                let slant = (axes.transpose() * normal).abs().element_sum() - 1.0;
                is_free[index(lane)] &=
                    distance >= (CLEAR + CLEAR_OF_SLANT * slant) * spacing / 2.0;
            }
        }
    }
    for mesh in obstacles.list.iter().filter(|it| is_wanted(it) && !it.shape.is_solid()) {
        (0..is_free.len()).for_each(|index| is_free[index] &= !mesh.encloses(site(index)));
    }
}

/// Of the unit cube.
fn corners() -> impl Iterator<Item = IVec3> {
    (0..8).map(|bits| IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2))
}
