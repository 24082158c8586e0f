//! A heightfield as triangles.

use glam::{DVec3, UVec2};

use super::Surface;
use crate::shape::{Aabb, Cell, HeightInterpolation, Heightfield};

/// How near triangles should come to a bilinear surface, as a share of the solid that meets them.
const ACCURACY: f64 = 0.005;
const MOST_DIVISIONS: u32 = 16;
/// Cells are not divided into more squares than this in all.
const MOST_SQUARES: u64 = 1024;

/// A heightfield's cells, each divided into squares of two triangles. A vertex is named by its
/// column and row in that finer grid.
pub(in crate::narrow) struct Grid<'a> {
    pub field: &'a Heightfield,
    /// Along each side of a cell.
    divisions: u32,
    /// The most by which the triangles' heights differ from the field's.
    pub error: f64,
}

impl<'a> Grid<'a> {
    /// A grid that is fine enough, within a region, for a solid of this size.
    pub fn new(field: &'a Heightfield, region: &Aabb, size: f64) -> Self {
        let mut grid = Self { field, divisions: 1, error: 0.0 };
        if field.interpolation() == HeightInterpolation::Bilinear {
            let mut squares = 0;
            // A cell's triangles miss its middle by a quarter of its twist.
            for cell in grid.squares_under(region) {
                grid.error = grid.error.max(field.cell(cell).twist().abs() / 4.0);
                squares += 1;
            }
            while grid.error > ACCURACY * size && grid.divisions < MOST_DIVISIONS {
                squares *= 4;
                if squares > MOST_SQUARES {
                    break;
                }
                grid.divisions *= 2;
                grid.error /= 4.0;
            }
        }
        grid
    }

    fn last_square(&self) -> UVec2 {
        self.field.cells() * self.divisions - 1
    }

    fn squares_under(&self, region: &Aabb) -> impl Iterator<Item = UVec2> + use<> {
        let [first, last] = [region.min, region.max].map(|corner| {
            let at = self.field.to_grid(corner.as_dvec3().truncate()) * f64::from(self.divisions);
            at.as_uvec2().min(self.last_square())
        });
        region.overlaps(&self.field.bounds()).then(|| squares(first, last)).into_iter().flatten()
    }
}

impl Surface for Grid<'_> {
    type Vertex = UVec2;

    fn position(&self, vertex: UVec2) -> DVec3 {
        self.field.point_at(vertex.as_dvec2() / f64::from(self.divisions))
    }

    fn triangles_in(&self, region: &Aabb, visit: impl FnMut([UVec2; 3])) {
        let reaches = |square: &UVec2| {
            let Cell { h00, h10, h01, h11 } = self.field.cell(*square / self.divisions);
            h00.max(h10).max(h01.max(h11)) >= f64::from(region.min.z)
        };
        self.squares_under(region).filter(reaches).flat_map(triangles_of).for_each(visit);
    }

    fn triangles_at(&self, vertex: UVec2) -> impl Iterator<Item = [UVec2; 3]> {
        let around = squares(vertex.saturating_sub(UVec2::ONE), vertex.min(self.last_square()));
        around.flat_map(triangles_of).filter(move |triangle| triangle.contains(&vertex))
    }
}

fn squares(first: UVec2, last: UVec2) -> impl Iterator<Item = UVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| UVec2::new(x, y)))
}

fn triangles_of(square: UVec2) -> [[UVec2; 3]; 2] {
    [[square, square + UVec2::X, square + 1], [square, square + 1, square + UVec2::Y]]
}
