//! Terrain over a regular grid.

use std::fmt;
use std::sync::Arc;

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3};

use super::error::{require_at_most, require_positive};
use super::{Aabb, ShapeError};

/// Ground whose height along z is given on a grid. Columns run along x and rows along y, and the
/// middle of the grid is over the origin.
///
/// It is solid from its surface down to its [thickness](Self::with_thickness) below its lowest
/// height, and a body that is in there is pushed up.
///
/// ```
/// use phalanx::glam::Vec2;
/// use phalanx::{Heightfield, HeightInterpolation};
///
/// let heights = vec![0.0, 0.0, 0.0, 1.0];
/// let corner_up = Heightfield::new(2, 2, Vec2::splat(4.0), heights, HeightInterpolation::Bilinear)?;
/// assert_eq!(corner_up.height(Vec2::ZERO), Some(0.25));
/// # Ok::<(), phalanx::ShapeError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Heightfield(Arc<Samples>);

/// How a [`Heightfield`]'s surface runs between its samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HeightInterpolation {
    /// Bilinear heights. Normals are blended from central differences, so they never jump.
    Bilinear,
    /// Two flat triangles to a cell, which meet from (row, column) to (row + 1, column + 1).
    Triangles,
}

#[derive(Clone, PartialEq)]
struct Samples {
    /// Row after row.
    heights: Vec<f32>,
    /// Along x and y, each is one fewer than the samples.
    cells: UVec2,
    spacing: DVec2,
    interpolation: HeightInterpolation,
    lowest: f32,
    highest: f32,
    thickness: f32,
}

/// The heights at a cell's corners, named by their steps along x and y.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub h00: f64,
    pub h10: f64,
    pub h01: f64,
    pub h11: f64,
}

impl Heightfield {
    const MOST_PER_SIDE: usize = 1 << 20;

    /// A field that is 1 m thick. `heights` go row after row, from the least x and y, and `spacing`
    /// is the size of a cell.
    ///
    /// # Errors
    ///
    /// If there are fewer than 2 or more than 2²⁰ rows or columns, if the heights do not fill them
    /// or are not finite, or if the spacing is not positive.
    pub fn new(
        rows: usize,
        columns: usize,
        spacing: Vec2,
        heights: Vec<f32>,
        interpolation: HeightInterpolation,
    ) -> Result<Self, ShapeError> {
        require_at_most(Self::MOST_PER_SIDE, "rows or columns", rows.max(columns))?;
        if rows.min(columns) < 2 || rows.checked_mul(columns) != Some(heights.len()) {
            return Err(ShapeError::Grid { rows, columns, heights: heights.len() });
        }
        if let Some(index) = heights.iter().position(|height| !height.is_finite()) {
            return Err(ShapeError::NotFinite { what: "height", index });
        }
        let cells = UVec2::new(columns as u32 - 1, rows as u32 - 1);
        for axis in 0..2 {
            require_positive("heightfield", "spacing", spacing[axis])?;
            require_positive("heightfield", "width", spacing[axis] * cells[axis] as f32)?;
        }
        Ok(Self(Arc::new(Samples {
            lowest: heights.iter().copied().fold(f32::INFINITY, f32::min),
            highest: heights.iter().copied().fold(f32::NEG_INFINITY, f32::max),
            heights,
            cells,
            spacing: spacing.as_dvec2(),
            interpolation,
            thickness: 1.0,
        })))
    }

    /// Sets how far the ground goes on below the lowest height.
    ///
    /// # Errors
    ///
    /// If the thickness is not positive and finite.
    pub fn with_thickness(mut self, thickness: f32) -> Result<Self, ShapeError> {
        require_positive("heightfield", "thickness", thickness)?;
        Arc::make_mut(&mut self.0).thickness = thickness;
        Ok(self)
    }

    /// The surface's height over a place, or `None` beyond the grid.
    pub fn height(&self, place: Vec2) -> Option<f32> {
        let place = place.as_dvec2();
        self.covers(place).then(|| self.height_at(self.to_grid(place)) as f32)
    }

    /// The surface's upward unit normal over a place, or `None` beyond the grid.
    pub fn normal(&self, place: Vec2) -> Option<Vec3> {
        let place = place.as_dvec2();
        self.covers(place).then(|| self.normal_at(self.to_grid(place)).as_vec3())
    }

    /// How many columns and rows of samples it has.
    pub fn size(&self) -> UVec2 {
        self.0.cells + 1
    }

    /// The point of its surface at a column and a row, each of which stops at the last.
    pub fn point(&self, sample: UVec2) -> Vec3 {
        self.point_at(sample.min(self.0.cells).as_dvec2()).as_vec3()
    }

    /// How its surface runs between the samples.
    pub fn interpolation(&self) -> HeightInterpolation {
        self.0.interpolation
    }

    pub(crate) fn heights(&self) -> &[f32] {
        &self.0.heights
    }

    pub(crate) fn thickness(&self) -> f32 {
        self.0.thickness
    }

    pub(crate) fn cells(&self) -> UVec2 {
        self.0.cells
    }

    pub(crate) fn spacing(&self) -> DVec2 {
        self.0.spacing
    }

    pub(crate) fn bounds(&self) -> Aabb {
        let half_size = self.half_size().as_vec2();
        let bottom = self.0.lowest - self.0.thickness;
        Aabb::new((-half_size).extend(bottom), half_size.extend(self.0.highest))
    }

    pub(crate) fn covers(&self, place: DVec2) -> bool {
        place.abs().cmple(self.half_size()).all()
    }

    /// From metres to grid coordinates, in which a sample is at its column and row.
    pub(crate) fn to_grid(&self, place: DVec2) -> DVec2 {
        (place + self.half_size()) / self.0.spacing
    }

    /// The point of the surface at some grid coordinates.
    pub(crate) fn point_at(&self, at: DVec2) -> DVec3 {
        (at * self.0.spacing - self.half_size()).extend(self.height_at(at))
    }

    /// The cell that is nearest to some grid coordinates.
    pub(crate) fn cell_at(&self, at: DVec2) -> UVec2 {
        at.as_uvec2().min(self.0.cells - 1)
    }

    pub(crate) fn cell(&self, cell: UVec2) -> Cell {
        let [h00, h10, h01, h11] = corners_of(cell).map(|corner| self.sample(corner));
        Cell { h00, h10, h01, h11 }
    }

    pub(crate) fn height_at(&self, at: DVec2) -> f64 {
        let (cell, within) = self.locate(at);
        let cell = self.cell(cell);
        // Both surfaces are the plane through three corners, plus a share of the twist.
        let share = match self.0.interpolation {
            HeightInterpolation::Bilinear => within.x * within.y,
            HeightInterpolation::Triangles => within.min_element(),
        };
        cell.h00 + cell.rise().dot(within) + cell.twist() * share
    }

    pub(crate) fn normal_at(&self, at: DVec2) -> DVec3 {
        let (cell, within) = self.locate(at);
        let rise = match self.0.interpolation {
            HeightInterpolation::Bilinear => {
                let [a, b, c, d] = corners_of(cell).map(|corner| self.central_difference(corner));
                a.lerp(b, within.x).lerp(c.lerp(d, within.x), within.y)
            }
            HeightInterpolation::Triangles => {
                let cell = self.cell(cell);
                cell.rise() + cell.twist() * if within.x < within.y { DVec2::X } else { DVec2::Y }
            }
        };
        (-rise / self.0.spacing).extend(1.0).normalize()
    }

    /// The nearest cell, and the nearest place in it, from 0 to 1.
    fn locate(&self, at: DVec2) -> (UVec2, DVec2) {
        let cell = self.cell_at(at);
        (cell, (at - cell.as_dvec2()).clamp(DVec2::ZERO, DVec2::ONE))
    }

    /// The rise per cell at a sample. On the border, the difference is one-sided.
    fn central_difference(&self, sample: UVec2) -> DVec2 {
        DVec2::from_array(UVec2::AXES.map(|step| {
            let (before, after) = (sample.saturating_sub(step), (sample + step).min(self.0.cells));
            (self.sample(after) - self.sample(before)) / f64::from((after - before).element_sum())
        }))
    }

    fn sample(&self, at: UVec2) -> f64 {
        let columns = self.0.cells.x as usize + 1;
        f64::from(self.0.heights[at.y as usize * columns + at.x as usize])
    }

    fn half_size(&self) -> DVec2 {
        self.0.cells.as_dvec2() * self.0.spacing / 2.0
    }
}

impl Cell {
    /// Along the two edges that leave the first corner.
    pub fn rise(&self) -> DVec2 {
        DVec2::new(self.h10, self.h01) - self.h00
    }

    /// How far the last corner is above the plane of the other three.
    pub fn twist(&self) -> f64 {
        self.h00 - self.h10 - self.h01 + self.h11
    }
}

fn corners_of(cell: UVec2) -> [UVec2; 4] {
    [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| cell + step)
}

impl fmt::Debug for Heightfield {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Samples { cells, interpolation, .. } = *self.0;
        write!(out, "Heightfield({} rows, {} columns, {interpolation:?})", cells.y + 1, cells.x + 1)
    }
}
