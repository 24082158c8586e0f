//! Static surfaces of triangles.

mod tree;

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::error::{require_at_most, require_finite};
use super::lists::Lists;
use super::{Aabb, ShapeError};
use tree::Tree;

/// A surface of triangles, which need not be closed or convex.
///
/// Bodies collide with a triangle's front, from which its corners run anticlockwise, and pass
/// through from behind. Queries see both sides.
///
/// ```
/// use phalanx::glam::Vec3;
/// use phalanx::{Shape, TriangleMesh};
///
/// let corners = [Vec3::ZERO, Vec3::X, Vec3::new(1.0, 1.0, 0.5), Vec3::new(0.0, 1.0, 0.5)];
/// let ramp = Shape::Mesh(TriangleMesh::new(&corners, &[[0, 1, 2], [0, 2, 3]])?);
/// # Ok::<(), phalanx::ShapeError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct TriangleMesh(Arc<Surface>);

struct Surface {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    bounds: Aabb,
    /// Made when it is first needed, which for a mesh that is only drawn is never.
    index: OnceLock<Index>,
}

struct Index {
    tree: Tree,
    /// In the order of the tree's leaves.
    triangles: Vec<[u32; 3]>,
    /// Those around each vertex.
    fans: Lists,
}

impl PartialEq for Surface {
    fn eq(&self, other: &Self) -> bool {
        self.vertices == other.vertices && self.triangles == other.triangles
    }
}

impl TriangleMesh {
    pub(crate) const MOST_TRIANGLES: usize = 1 << 26;

    /// A mesh of `triangles`, each of which is three indices of `vertices`.
    ///
    /// Vertices at the same position are joined, so that bodies slide over the seam. Triangles
    /// with no area are left out.
    ///
    /// # Errors
    ///
    /// If a vertex is not finite, if an index is out of range, if no triangle has an area, or if
    /// there are more than 2²⁶ triangles.
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, ShapeError> {
        require_at_most(Self::MOST_TRIANGLES, "triangles in a mesh", triangles.len())?;
        require_finite("vertex", vertices)?;
        let (vertices, triangles) = weld(vertices, triangles)?;
        Self::already_welded(vertices, triangles)
    }

    /// Like [`new`](Self::new), but the vertices keep their numbers.
    pub(crate) fn already_welded(
        vertices: Vec<Vec3>,
        mut triangles: Vec<[u32; 3]>,
    ) -> Result<Self, ShapeError> {
        require_at_most(Self::MOST_TRIANGLES, "triangles in a mesh", triangles.len())?;
        require_finite("vertex", &vertices)?;
        let corners = triangles.as_flattened();
        if let Some(at) = corners.iter().position(|&corner| corner as usize >= vertices.len()) {
            return Err(ShapeError::MissingVertex { triangle: at / 3, vertex: corners[at] });
        }
        triangles.retain(|&triangle| Self::keeps(&vertices, triangle));
        if triangles.is_empty() {
            return Err(ShapeError::NoTriangles);
        }
        Ok(Self::of_welded(vertices, triangles))
    }

    /// Whether a triangle has an area, and so is among those of a mesh, which stay in their order.
    pub(crate) fn keeps(vertices: &[Vec3], triangle: [u32; 3]) -> bool {
        let [a, b, c] = triangle.map(|corner| vertices[corner as usize].as_dvec3());
        (b - a).cross(c - a) != DVec3::ZERO
    }

    /// The same surface in another place.
    pub(crate) fn moved(&self, place: impl Fn(Vec3) -> Vec3) -> Self {
        Self::of_welded(
            self.vertices().iter().copied().map(place).collect(),
            self.triangles().to_vec(),
        )
    }

    fn of_welded(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        let bounds = Aabb::around(triangles.as_flattened().iter().map(|&at| vertices[at as usize]));
        Self(Arc::new(Surface { vertices, triangles, bounds, index: OnceLock::new() }))
    }

    /// The vertices, after those at the same position were joined.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.vertices
    }

    /// The triangles that have an area.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.triangles
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.0.bounds
    }

    /// Visits at least the triangles whose bounds are wanted. If a box is wanted, then so must be
    /// each box around it.
    pub(crate) fn search(
        &self,
        is_wanted: impl Fn(&Aabb) -> bool,
        mut visit: impl FnMut([u32; 3]),
    ) {
        let Index { tree, triangles, .. } = self.index();
        tree.search(is_wanted, |index| visit(triangles[index]));
    }

    /// The triangles that have a vertex as a corner.
    pub(crate) fn fan(&self, vertex: u32) -> impl Iterator<Item = [u32; 3]> {
        let Index { triangles, fans, .. } = self.index();
        fans.of(vertex).iter().map(|&triangle| triangles[triangle as usize])
    }

    fn index(&self) -> &Index {
        self.0.index.get_or_init(|| {
            let mut triangles = self.0.triangles.clone();
            let tree = Tree::new(&self.0.vertices, &mut triangles);
            let corners =
                (0..).zip(&triangles).flat_map(|(at, all)| all.map(|corner| (corner, at)));
            Index { tree, fans: Lists::new(self.0.vertices.len(), corners), triangles }
        })
    }
}

/// The same triangles, over one vertex for each position that they use.
fn weld(
    vertices: &[Vec3],
    triangles: &[[u32; 3]],
) -> Result<(Vec<Vec3>, Vec<[u32; 3]>), ShapeError> {
    let (mut distinct, mut index_of) = (Vec::new(), FxHashMap::default());
    let mut triangles = triangles.to_vec();
    for (triangle, corners) in triangles.iter_mut().enumerate() {
        for corner in corners {
            let missing = ShapeError::MissingVertex { triangle, vertex: *corner };
            // Adding zero turns −0 into 0.
            let position = *vertices.get(*corner as usize).ok_or(missing)? + 0.0;
            *corner = *index_of.entry(position.to_array().map(f32::to_bits)).or_insert_with(|| {
                distinct.push(position);
                distinct.len() as u32 - 1
            });
        }
    }
    Ok((distinct, triangles))
}

impl fmt::Debug for TriangleMesh {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "TriangleMesh({} triangles)", self.0.triangles.len())
    }
}
