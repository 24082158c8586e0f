//! Quickhull, in integers.
//!
//! The points are moved to a lattice that is finer than `f32`. There, which side of a triangle a
//! point lies on has an exact answer, so repeated, collinear and coplanar points need no care.

use std::collections::BinaryHeap;

use glam::{I64Vec3, Vec3};
use rustc_hash::FxHashMap;

use super::ConvexHull;
use crate::shape::error::require_at_most;
use crate::shape::lists::Lists;
use crate::shape::{Aabb, ShapeError};

/// Steps across the points' bounds. Cross products of such lengths fit an `i64`.
const LATTICE_STEPS: f64 = (1 << 30) as f64;

/// A piece of the hull's surface.
pub(super) struct Triangle {
    /// Indices of points, anticlockwise as seen from outside.
    pub corners: [usize; 3],
    /// Outwards, and as long as twice the area, in lattice steps.
    pub normal: I64Vec3,
    /// Points above this triangle. Each one that is still outside the hull is in one such list.
    outside: Vec<usize>,
}

impl Triangle {
    fn edges(&self) -> [[usize; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}

/// The hull of some points. The furthest out are taken first, until there are `most_vertices`.
pub(super) fn triangles(
    points: &[Vec3],
    most_vertices: usize,
) -> Result<Vec<Triangle>, ShapeError> {
    let bounds = Aabb::around(points.iter().copied());
    let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
    let (center, width) = (min.midpoint(max), (max - min).max_element());
    let snap = |point: &Vec3| ((point.as_dvec3() - center) / width * LATTICE_STEPS).as_i64vec3();
    let lattice = Lattice(points.iter().map(snap).collect());
    let [a, b, c, d] = lattice.tetrahedron().ok_or(ShapeError::Flat)?;

    let mut hull = Surface::default();
    hull.extend(&lattice, &[[a, b, c], [b, a, d], [c, b, d], [a, c, d]], 0..points.len());
    while hull.vertex_count() < most_vertices
        && let Some((_, below, apex)) = hull.candidates.pop()
    {
        hull.grow(&lattice, below, apex);
        require_at_most(ConvexHull::MOST_VERTICES, "vertices of a hull", hull.vertex_count())?;
    }
    Ok(hull.triangles.into_iter().flatten().collect())
}

/// The points that an edge of `triangles` joins each point to.
pub(super) fn neighbours(point_count: usize, triangles: &[Triangle]) -> Lists {
    let edges = triangles.iter().flat_map(Triangle::edges);
    Lists::new(point_count, edges.map(|[start, end]| (start as u32, end as u32)))
}

/// The hull so far.
#[derive(Default)]
struct Surface {
    /// Those that have been covered over are `None`.
    triangles: Vec<Option<Triangle>>,
    /// The triangle to the left of each edge.
    left_of: FxHashMap<[usize; 2], usize>,
    /// For triangles that have points above them: a height's bits, the triangle, and that point.
    candidates: BinaryHeap<(u64, usize, usize)>,
}

impl Surface {
    /// By Euler's formula.
    fn vertex_count(&self) -> usize {
        self.left_of.len() / 6 + 2
    }

    /// Replaces the triangles that `apex` is above, of which `first` is one, with a cone.
    fn grow(&mut self, lattice: &Lattice, first: usize, apex: usize) {
        let mut lit = Vec::from_iter(self.triangles[first].take());
        let (mut cone, mut done) = (Vec::new(), 0);
        while let Some(triangle) = lit.get(done) {
            for [start, end] in triangle.edges() {
                let across = &mut self.triangles[self.left_of[&[end, start]]];
                lit.extend(across.take_if(|across| lattice.height(across, apex) > 0));
                cone.extend(across.is_some().then_some([start, end, apex]));
            }
            done += 1;
        }
        for edge in lit.iter().flat_map(Triangle::edges) {
            self.left_of.remove(&edge);
        }
        self.extend(lattice, &cone, lit.into_iter().flat_map(|triangle| triangle.outside));
    }

    /// Adds triangles, and gives each point to one that it is above. The others are inside for good.
    fn extend(
        &mut self,
        lattice: &Lattice,
        new: &[[usize; 3]],
        points: impl Iterator<Item = usize>,
    ) {
        let mut new = Vec::from_iter(new.iter().map(|&corners| lattice.triangle(corners)));
        for point in points {
            if let Some(below) = new.iter_mut().find(|below| lattice.height(below, point) > 0) {
                below.outside.push(point);
            }
        }
        for triangle in new {
            let index = self.triangles.len();
            let heights = triangle.outside.iter().map(|&at| (lattice.height(&triangle, at), at));
            if let Some((height, point)) = heights.max() {
                let height = height as f64 / triangle.normal.as_dvec3().length();
                self.candidates.push((height.to_bits(), index, point));
            }
            self.left_of.extend(triangle.edges().map(|edge| (edge, index)));
            self.triangles.push(Some(triangle));
        }
    }
}

struct Lattice(Vec<I64Vec3>);

impl Lattice {
    /// Four points far apart, of which the last is below the others' triangle.
    fn tetrahedron(&self) -> Option<[usize; 4]> {
        let indices = || 0..self.0.len();
        let a = indices().min_by_key(|&a| self.0[a].to_array())?;
        let b = indices().max_by_key(|&b| self.0[b].distance_squared(self.0[a]))?;
        let c = indices().max_by_key(|&c| self.triangle([a, b, c]).normal.abs().max_element())?;
        let base = self.triangle([a, b, c]);
        let d = indices().max_by_key(|&d| self.height(&base, d).abs())?;
        match self.height(&base, d) {
            ..0 => Some([a, b, c, d]),
            0 => None,
            1.. => Some([b, a, c, d]),
        }
    }

    fn triangle(&self, corners: [usize; 3]) -> Triangle {
        let [a, b, c] = corners.map(|corner| self.0[corner]);
        Triangle { corners, normal: (b - a).cross(c - a), outside: Vec::new() }
    }

    /// How far a point is above a triangle's plane, times the length of its normal.
    fn height(&self, triangle: &Triangle, point: usize) -> i128 {
        let offset = self.0[point] - self.0[triangle.corners[0]];
        (0..3).map(|axis| i128::from(triangle.normal[axis]) * i128::from(offset[axis])).sum()
    }
}
