//! A solid that moves along a line, by conservative advancement.

use glam::{DVec3, Vec3};

use super::{Hit, Nearest, Ray};
use crate::narrow::convex::{Convex, Separation};
use crate::narrow::terrain::{self, Grid, Surface};
use crate::shape::{Heightfield, TriangleMesh};

/// Only a graze takes more than a few, and each of its steps at least quarters the gap.
const MOST_STEPS: usize = 32;

/// A gap that counts as touching, as a share of the smaller solid.
const TOUCHING: f64 = 1e-6;

pub(super) struct Sweep<'a> {
    solid: Convex<'a>,
    /// The path of the middle of the solid's bounds.
    path: Ray,
    /// Of those bounds.
    half_extents: DVec3,
}

impl<'a> Sweep<'a> {
    pub fn new(solid: Convex<'a>, direction: Vec3) -> Option<Self> {
        let bounds = solid.bounds(0.0);
        let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
        let path = Ray::new(min.midpoint(max), direction)?;
        Some(Self { solid, path, half_extents: (max - min) / 2.0 })
    }

    pub fn on_plane(&self) -> Option<Hit> {
        let lowest = Ray { origin: self.solid.extreme(DVec3::NEG_Z), ..self.path };
        let (height, descent) = (lowest.origin.z, -lowest.direction.z);
        let distance =
            if height <= 0.0 { 0.0 } else { (descent > 0.0).then(|| height / descent)? };
        Some(Hit { distance, point: lowest.at(distance).with_z(0.0), normal: DVec3::Z })
    }

    /// The solid cannot touch before it has closed the gap along the normal, so it moves that far
    /// and looks again.
    pub fn on_convex(&self, target: &Convex, most: f64) -> Option<Hit> {
        let touching = TOUCHING * self.solid.size.min(target.size);
        let mut distance = 0.0;
        for step in 1.. {
            let reach = most - distance + touching;
            let Separation { normal, distance: gap, point } =
                Separation::between(target, &self.after(distance), reach)?;
            let closing = -normal.dot(self.path.direction);
            let is_closing = closing > 1e-9;
            if gap <= 0.0 || (is_closing && gap <= touching) || step == MOST_STEPS {
                return Some(Hit { distance, point, normal });
            }
            // Stopping short leaves a gap, whose direction is the normal.
            distance += (gap - touching / 2.0) / closing;
            if !is_closing || distance > most {
                break;
            }
        }
        None
    }

    pub fn on_mesh(&self, mesh: &TriangleMesh, most: f64) -> Option<Hit> {
        let nearest = Nearest::new(most);
        mesh.search(
            |bounds| {
                let span = self.path.through_box(bounds, self.half_extents);
                span.is_some_and(|span| span.is_within(nearest.limit()))
            },
            |triangle| self.on_triangle(mesh.corners(triangle), &nearest),
        );
        nearest.hit.get()
    }

    /// Goes in stretches about as long as the solid or a cell, so as to meet few triangles in vain.
    pub fn on_heightfield(&self, field: &Heightfield, most: f64) -> Option<Hit> {
        if let Some(patch) = terrain::buried(field, &self.solid) {
            return Some(Hit { distance: 0.0, point: self.solid.center(), normal: patch.normal });
        }
        let span = self.path.through_box(&field.bounds(), self.half_extents);
        let span = span.filter(|span| span.is_within(most))?;
        let (first, last) = (span.enter.max(0.0), span.exit.min(most));
        let cells_crossed = self.path.direction.truncate().abs() * (last - first)
            / field.spacing().max(2.0 * self.half_extents.truncate());
        let stretches = (cells_crossed.max_element() as u32).min(field.cells().max_element()) + 1;
        let end_of =
            |stretch: u32| first + (last - first) * f64::from(stretch) / f64::from(stretches);

        let nearest = Nearest::new(most);
        for stretch in (0..stretches).take_while(|&stretch| end_of(stretch) <= nearest.limit()) {
            let [start, end] = [stretch, stretch + 1].map(|at| self.after(end_of(at)).bounds(0.0));
            let region = start.union(&end);
            let grid = Grid::new(field, &region, self.solid.size);
            grid.triangles_in(&region, |triangle| {
                self.on_triangle(grid.corners(triangle), &nearest)
            });
        }
        nearest.hit.get()
    }

    fn on_triangle(&self, corners: [DVec3; 3], nearest: &Nearest) {
        nearest.offer(self.on_convex(&Convex::triangle(corners), nearest.limit()));
    }

    fn after(&self, distance: f64) -> Convex<'a> {
        self.solid.translated(self.path.direction * distance)
    }
}
