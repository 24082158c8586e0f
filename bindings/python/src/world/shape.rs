//! Shapes, which are checked as they are made.

use phalanx::{ConvexHull, HeightInterpolation, Heightfield, TriangleMesh};
use pyo3::prelude::*;

use crate::refused;
use crate::values::{chosen, vectors};

/// A shape in its own frame, in metres. Round shapes lie along z, and a plane faces that way.
#[pyclass(frozen, module = "phalanx")]
pub struct Shape(pub phalanx::Shape);

#[pymethods]
impl Shape {
    #[staticmethod]
    fn plane() -> Self {
        Self(phalanx::Shape::Plane)
    }

    #[staticmethod]
    fn sphere(radius: f32) -> PyResult<Self> {
        Self::checked(phalanx::Shape::sphere(radius))
    }

    #[staticmethod]
    fn capsule(radius: f32, half_length: f32) -> PyResult<Self> {
        Self::checked(phalanx::Shape::capsule(radius, half_length))
    }

    #[staticmethod]
    fn cylinder(radius: f32, half_length: f32) -> PyResult<Self> {
        Self::checked(phalanx::Shape::cylinder(radius, half_length))
    }

    #[staticmethod]
    #[pyo3(name = "box")]
    fn cuboid(half_extents: [f32; 3]) -> PyResult<Self> {
        Self::checked(phalanx::Shape::cuboid(half_extents.into()))
    }

    #[staticmethod]
    fn ellipsoid(radii: [f32; 3]) -> PyResult<Self> {
        Self::checked(phalanx::Shape::ellipsoid(radii.into()))
    }

    #[staticmethod]
    fn hull(points: Vec<[f32; 3]>) -> PyResult<Self> {
        Ok(Self(phalanx::Shape::Hull(ConvexHull::new(&vectors(&points)).map_err(refused)?)))
    }

    #[staticmethod]
    fn mesh(vertices: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> PyResult<Self> {
        Ok(Self(phalanx::Shape::Mesh(
            TriangleMesh::new(&vectors(&vertices), &triangles).map_err(refused)?,
        )))
    }

    /// Rows run along y and columns along x, about the origin. `interpolation` is "triangles" or
    /// "bilinear". The ground goes on for `thickness`, by default 1 m, below its lowest height.
    #[staticmethod]
    #[pyo3(signature = (heights, spacing, *, interpolation = "triangles", thickness = None))]
    fn heightfield(
        heights: Vec<Vec<f32>>,
        spacing: [f32; 2],
        interpolation: &str,
        thickness: Option<f32>,
    ) -> PyResult<Self> {
        let (rows, columns) = (heights.len(), heights.first().map_or(0, Vec::len));
        if heights.iter().any(|row| row.len() != columns) {
            return Err(refused("each row of heights must have the same length"));
        }
        let ways = [
            ("triangles", HeightInterpolation::Triangles),
            ("bilinear", HeightInterpolation::Bilinear),
        ];
        let interpolation = chosen("the interpolation", interpolation, &ways)?;
        let mut field =
            Heightfield::new(rows, columns, spacing.into(), heights.concat(), interpolation);
        if let Some(thickness) = thickness {
            field = field.and_then(|field| field.with_thickness(thickness));
        }
        Ok(Self(phalanx::Shape::Heightfield(field.map_err(refused)?)))
    }
}

impl Shape {
    fn checked(shape: phalanx::Shape) -> PyResult<Self> {
        shape.validate().map_err(refused)?;
        Ok(Self(shape))
    }
}
