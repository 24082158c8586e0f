//! Shapes as they are stored: what each was made from, so that reading makes and checks it again.

use glam::{UVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Checked;
use crate::shape::{ConvexHull, HeightInterpolation, Heightfield, Shape, TriangleMesh};

#[derive(Serialize, Deserialize)]
pub(crate) enum ShapeRecord {
    Plane,
    Sphere(f32),
    /// A radius and a half-length.
    Capsule(f32, f32),
    Ellipsoid(Vec3),
    Cylinder(f32, f32),
    Box(Vec3),
    Hull {
        points: Vec<Vec3>,
        most_vertices: u32,
    },
    Heightfield {
        size: UVec2,
        spacing: Vec2,
        heights: Vec<f32>,
        is_bilinear: bool,
        thickness: f32,
    },
    Mesh {
        vertices: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
    },
}

impl ShapeRecord {
    pub fn of(shape: &Shape) -> Self {
        match *shape {
            Shape::Plane => Self::Plane,
            Shape::Sphere { radius } => Self::Sphere(radius),
            Shape::Capsule { radius, half_length } => Self::Capsule(radius, half_length),
            Shape::Ellipsoid { radii } => Self::Ellipsoid(radii),
            Shape::Cylinder { radius, half_length } => Self::Cylinder(radius, half_length),
            Shape::Box { half_extents } => Self::Box(half_extents),
            Shape::Hull(ref hull) => {
                let (points, most) = hull.source();
                let most_vertices = most.try_into().unwrap_or(u32::MAX);
                Self::Hull { points: points.to_vec(), most_vertices }
            }
            Shape::Heightfield(ref field) => Self::Heightfield {
                size: field.size(),
                spacing: field.spacing().as_vec2(),
                heights: field.heights().to_vec(),
                is_bilinear: field.interpolation() == HeightInterpolation::Bilinear,
                thickness: field.thickness(),
            },
            Shape::Mesh(ref mesh) => Self::Mesh {
                vertices: mesh.vertices().to_vec(),
                triangles: mesh.triangles().to_vec(),
            },
        }
    }

    /// A primitive's sizes are checked with its collider.
    pub fn restored(self) -> Checked<Shape> {
        Ok(match self {
            Self::Plane => Shape::Plane,
            Self::Sphere(radius) => Shape::sphere(radius),
            Self::Capsule(radius, half_length) => Shape::capsule(radius, half_length),
            Self::Ellipsoid(radii) => Shape::ellipsoid(radii),
            Self::Cylinder(radius, half_length) => Shape::cylinder(radius, half_length),
            Self::Box(half_extents) => Shape::cuboid(half_extents),
            Self::Hull { points, most_vertices } => {
                Shape::Hull(ConvexHull::coarse(&points, most_vertices as usize)?)
            }
            Self::Heightfield { size, spacing, heights, is_bilinear, thickness } => {
                let (rows, columns) = (size.y as usize, size.x as usize);
                let mode = if is_bilinear {
                    HeightInterpolation::Bilinear
                } else {
                    HeightInterpolation::Triangles
                };
                let field = Heightfield::new(rows, columns, spacing, heights, mode)?;
                Shape::Heightfield(field.with_thickness(thickness)?)
            }
            Self::Mesh { vertices, triangles } => {
                Shape::Mesh(TriangleMesh::already_welded(vertices, triangles)?)
            }
        })
    }
}

/// Numbers shapes, so that equal primitives, and the clones of any other shape, are stored once.
#[derive(Default)]
pub(crate) struct ShapeTable {
    pub shapes: Vec<Shape>,
    numbers: FxHashMap<(usize, [usize; 3]), u32>,
}

impl ShapeTable {
    pub fn number(&mut self, shape: &Shape) -> u32 {
        let bits = |sizes: [f32; 3]| sizes.map(|size| size.to_bits() as usize);
        let identity = match *shape {
            Shape::Plane => [0; 3],
            Shape::Sphere { radius } => bits([radius; 3]),
            Shape::Capsule { radius, half_length } | Shape::Cylinder { radius, half_length } => {
                bits([radius, radius, half_length])
            }
            Shape::Ellipsoid { radii: sizes } | Shape::Box { half_extents: sizes } => {
                bits(sizes.into())
            }
            Shape::Hull(ref hull) => [hull.vertices().as_ptr().addr(); 3],
            Shape::Heightfield(ref field) => [field.heights().as_ptr().addr(); 3],
            Shape::Mesh(ref mesh) => [mesh.vertices().as_ptr().addr(); 3],
        };
        *self.numbers.entry((shape.rank(), identity)).or_insert_with(|| {
            self.shapes.push(shape.clone());
            self.shapes.len() as u32 - 1
        })
    }
}
