//! Static surfaces of triangles.

mod tree;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::error::{require_at_most, require_finite};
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

#[derive(PartialEq)]
struct Surface {
    vertices: Vec<Vec3>,
    /// In the order of the tree's leaves.
    triangles: Vec<[u32; 3]>,
    tree: Tree,
    /// The indices of the triangles around each vertex, vertex after vertex.
    fans: Vec<u32>,
    /// Where each vertex's fan starts, and where the last one ends.
    fan_starts: Vec<u32>,
}

impl TriangleMesh {
    const MOST_TRIANGLES: usize = 1 << 26;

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
        let (vertices, mut triangles) = weld(vertices, triangles)?;
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|corner| vertices[corner as usize].as_dvec3());
            (b - a).cross(c - a) != DVec3::ZERO
        });
        if triangles.is_empty() {
            return Err(ShapeError::NoTriangles);
        }
        let tree = Tree::new(&vertices, &mut triangles);
        let (fans, fan_starts) = fans(vertices.len(), &triangles);
        Ok(Self(Arc::new(Surface { vertices, triangles, tree, fans, fan_starts })))
    }

    /// The vertices, after those at the same position were joined.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.vertices
    }

    /// The triangles, in an order of the mesh's own.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.triangles
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.0.tree.bounds()
    }

    /// Visits at least the triangles whose bounds are wanted. If a box is wanted, then so must be
    /// each box around it.
    pub(crate) fn search(
        &self,
        is_wanted: impl Fn(&Aabb) -> bool,
        mut visit: impl FnMut([u32; 3]),
    ) {
        self.0.tree.search(is_wanted, |index| visit(self.0.triangles[index]));
    }

    /// The triangles that have a vertex as a corner.
    pub(crate) fn fan(&self, vertex: u32) -> impl Iterator<Item = [u32; 3]> {
        let Surface { triangles, fans, fan_starts, .. } = &*self.0;
        let [start, end] = [vertex, vertex + 1].map(|index| fan_starts[index as usize] as usize);
        fans[start..end].iter().map(|&triangle| triangles[triangle as usize])
    }
}

/// The same triangles, over one vertex for each position that they use.
fn weld(
    vertices: &[Vec3],
    triangles: &[[u32; 3]],
) -> Result<(Vec<Vec3>, Vec<[u32; 3]>), ShapeError> {
    let (mut distinct, mut index_of) = (Vec::new(), HashMap::new());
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

/// Every vertex's fan, and where each starts, by a counting sort.
fn fans(vertex_count: usize, triangles: &[[u32; 3]]) -> (Vec<u32>, Vec<u32>) {
    let mut starts = vec![0; vertex_count + 1];
    for &corner in triangles.as_flattened() {
        starts[corner as usize] += 1;
    }
    for vertex in 0..vertex_count {
        starts[vertex + 1] += starts[vertex];
    }
    let mut fans = vec![0; 3 * triangles.len()];
    for (triangle, corners) in (0..).zip(triangles) {
        for &corner in corners {
            starts[corner as usize] -= 1;
            fans[starts[corner as usize] as usize] = triangle;
        }
    }
    (fans, starts)
}

impl fmt::Debug for TriangleMesh {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "TriangleMesh({} triangles)", self.0.triangles.len())
    }
}
