//! Quickhull, in integers.
//!
//! The points are moved to a lattice that is finer than `f32`. There, which side of a triangle a
//! point lies on has an exact answer, so repeated, collinear and coplanar points need no care.

use std::collections::BTreeSet;

use glam::{DVec3, I64Vec3, Vec3};

use super::ConvexHull;
use crate::shape::ShapeError;
use crate::shape::error::require_at_most;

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

/// The hull of points that fit a cube of this `width` about `center`.
pub(super) fn triangles(
    points: &[Vec3],
    center: DVec3,
    width: f64,
) -> Result<Vec<Triangle>, ShapeError> {
    let snap = |point: &Vec3| ((point.as_dvec3() - center) / width * LATTICE_STEPS).as_i64vec3();
    let lattice = Lattice(points.iter().map(snap).collect());
    let [a, b, c, d] = lattice.tetrahedron().ok_or(ShapeError::Flat)?;
    let sides = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]];
    let mut hull = Vec::from(sides.map(|corners| lattice.triangle(corners)));
    lattice.share_out(0..points.len(), &mut hull);

    while let Some(apex) = hull.iter().find_map(|triangle| lattice.highest_over(triangle)) {
        let is_lit = |triangle: &mut Triangle| lattice.height(triangle, apex) > 0;
        let lit: Vec<_> = hull.extract_if(.., is_lit).collect();
        let edges: BTreeSet<_> = (lit.iter())
            .flat_map(|&Triangle { corners: [a, b, c], .. }| [(a, b), (b, c), (c, a)])
            .collect();
        let horizon = edges.iter().filter(|&&(start, end)| !edges.contains(&(end, start)));

        let kept = hull.len();
        hull.extend(horizon.map(|&(start, end)| lattice.triangle([start, end, apex])));
        lattice.share_out(lit.into_iter().flat_map(|triangle| triangle.outside), &mut hull[kept..]);
        // Euler's formula gives the vertices from the triangles.
        require_at_most(ConvexHull::MOST_VERTICES, "vertices of a hull", hull.len() / 2 + 2)?;
    }
    Ok(hull)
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

    fn highest_over(&self, triangle: &Triangle) -> Option<usize> {
        triangle.outside.iter().copied().max_by_key(|&point| self.height(triangle, point))
    }

    /// Gives each point to a triangle that it is above. The others are inside for good.
    fn share_out(&self, points: impl Iterator<Item = usize>, triangles: &mut [Triangle]) {
        for point in points {
            if let Some(below) = triangles.iter_mut().find(|below| self.height(below, point) > 0) {
                below.outside.push(point);
            }
        }
    }
}
