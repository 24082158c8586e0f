//! Convex polyhedra.

mod climb;
mod faces;
mod quickhull;

use std::fmt;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::error::{require_at_most, require_finite};
use super::lists::Lists;
use super::{Aabb, MassProperties, ShapeError};
use climb::Climb;
pub(crate) use faces::Face;

/// The smallest convex solid that holds some points.
///
/// ```
/// use phalanx::glam::Vec3;
/// use phalanx::{ConvexHull, Shape};
///
/// let hull = ConvexHull::new(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(0.1)])?;
/// assert_eq!(hull.vertices().len(), 4);
/// let tetrahedron = Shape::Hull(hull);
/// # Ok::<(), phalanx::ShapeError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct ConvexHull(Arc<Polyhedron>);

#[derive(PartialEq)]
struct Polyhedron {
    /// Each is a corner of some face.
    vertices: Vec<Vec3>,
    faces: Vec<Face>,
    /// The faces that each vertex is a corner of.
    faces_at: Lists,
    /// `None` where it is faster to look at every vertex.
    climb: Option<Climb>,
    /// At a density of 1 kg/m³.
    mass: MassProperties,
    bounds: Aabb,
    bounding_radius: f32,
    inner_radius: f32,
    source: Source,
}

/// What a hull was made from, for snapshots. Its own vertices would give one that rounds another way.
struct Source {
    points: Box<[Vec3]>,
    most_vertices: usize,
}

impl PartialEq for Source {
    /// It is no part of the shape.
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl ConvexHull {
    pub(crate) const MOST_POINTS: usize = 1 << 22;
    const MOST_VERTICES: usize = 1 << 16;
    const FEW_VERTICES: usize = 24;

    /// The hull of `points`, which keep their place in the shape's frame.
    ///
    /// # Errors
    ///
    /// If a point is not finite, if the points enclose no volume, or if there are more than 2²² of
    /// them or more than 65,536 on the hull.
    pub fn new(points: &[Vec3]) -> Result<Self, ShapeError> {
        Self::coarse(points, usize::MAX)
    }

    /// The hull of only the `most_vertices` points that stand out most.
    pub(crate) fn coarse(points: &[Vec3], most_vertices: usize) -> Result<Self, ShapeError> {
        require_at_most(Self::MOST_POINTS, "points for a convex hull", points.len())?;
        require_finite("point", points)?;
        let bounds = Aabb::around(points.iter().copied());
        let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
        // Rounding to `f32` has already bent each face, and by more if it is far from the origin.
        let tolerance = 1e-5 * min.distance(max) + 2e-7 * min.abs().max(max.abs()).length();

        let triangles = quickhull::triangles(points, most_vertices)?;
        let corners = |triangle: &quickhull::Triangle| {
            triangle.corners.map(|corner| points[corner].as_dvec3())
        };
        let mass = MassProperties::within(triangles.iter().map(corners), min.midpoint(max));
        let (vertices, faces) = faces::merge(points, triangles, tolerance);

        let depths = faces.iter().map(|face| -face.height_of(mass.center));
        let inner_radius = depths.reduce(f64::min).filter(|&depth| depth > tolerance);
        let inner_radius = inner_radius.ok_or(ShapeError::Flat)? as f32;
        let bounding_radius = vertices.iter().map(|vertex| vertex.length()).fold(0.0, f32::max);
        let corners = (0..)
            .zip(&faces)
            .flat_map(|(at, face)| face.corners.iter().map(move |&corner| (corner, at)));
        let faces_at = Lists::new(vertices.len(), corners);
        let climb = (vertices.len() > Self::FEW_VERTICES).then(|| Climb::new(&vertices)).flatten();
        Ok(Self(Arc::new(Polyhedron {
            vertices,
            faces,
            faces_at,
            climb,
            mass,
            bounds,
            bounding_radius,
            inner_radius,
            source: Source { points: points.into(), most_vertices },
        })))
    }

    /// What [`coarse`](Self::coarse) was given.
    pub(crate) fn source(&self) -> (&[Vec3], usize) {
        (&self.0.source.points, self.0.source.most_vertices)
    }

    /// The points that are corners of the hull.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.vertices
    }

    /// Each face's corners, as indices of vertices, anticlockwise as seen from outside.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.0.faces.iter().map(|face| &*face.corners)
    }

    pub(crate) fn polygons(&self) -> &[Face] {
        &self.0.faces
    }

    pub(crate) fn vertex(&self, index: u32) -> DVec3 {
        self.0.vertices[index as usize].as_dvec3()
    }

    /// The vertex that lies furthest along `direction`.
    pub(crate) fn furthest_vertex(&self, direction: DVec3) -> u32 {
        let Polyhedron { vertices, climb, .. } = &*self.0;
        match climb {
            Some(climb) => climb.furthest(vertices, direction),
            None => climb::highest(vertices, direction, 0..vertices.len() as u32, (0, f64::MIN)).0,
        }
    }

    /// The faces that have a vertex as a corner.
    pub(crate) fn polygons_at(&self, vertex: u32) -> impl Iterator<Item = &Face> {
        self.0.faces_at.of(vertex).iter().map(|&face| &self.0.faces[face as usize])
    }

    /// Its faces, cut into triangles.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.faces().flat_map(|face| face[1..].windows(2).map(|side| [face[0], side[0], side[1]]))
    }

    pub(crate) fn mass_properties(&self) -> MassProperties {
        self.0.mass
    }

    pub(super) fn bounds(&self) -> Aabb {
        self.0.bounds
    }

    pub(super) fn bounding_radius(&self) -> f32 {
        self.0.bounding_radius
    }

    pub(super) fn inner_radius(&self) -> f32 {
        self.0.inner_radius
    }
}

impl fmt::Debug for ConvexHull {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "ConvexHull({:?})", self.0.vertices)
    }
}
