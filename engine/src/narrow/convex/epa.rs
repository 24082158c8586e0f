//! The least overlap of two cores, by the expanding polytope algorithm.
//!
//! A polytope grows inside the Minkowski difference, always through its face nearest to the origin,
//! until that face is on the difference's surface.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::gjk::Search;
use super::simplex::{Simplex, Vertex};

/// Only curved solids that are nearly concentric use them all, and then any normal is about as good.
const MOST_VERTICES: usize = 128;
const MOST_FACES: usize = 2 * MOST_VERTICES - 4;

/// Improves the search from a simplex that holds the origin, if only on its border. Returns the
/// deepest point of the first core.
pub(super) fn expand(search: &mut Search, simplex: Simplex) -> DVec3 {
    let touching_point = simplex.nearest.on_first;
    let Some(mut polytope) = Polytope::around(search, simplex) else { return touching_point };
    while let Some((index, face)) = polytope.nearest_face() {
        let vertex = search.probe(face.normal);
        let has_converged = -search.gap - face.offset <= search.tolerance;
        if has_converged || polytope.grow(index, vertex, search.tolerance / 2.0).is_none() {
            break;
        }
    }
    polytope.on_first_at(search.normal * -search.gap).unwrap_or(touching_point)
}

struct Polytope {
    vertices: ArrayVec<Vertex, MOST_VERTICES>,
    faces: ArrayVec<Face, MOST_FACES>,
    /// A point that is behind every face.
    inside: DVec3,
}

#[derive(Clone, Copy)]
struct Face {
    /// Anticlockwise as seen from outside.
    corners: [u8; 3],
    normal: DVec3,
    /// The plane's distance from the origin.
    offset: f64,
}

impl Face {
    fn edges(&self) -> [[u8; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }

    /// Whether it is on the other side of this edge of another face.
    fn is_across(&self, [start, end]: [u8; 2]) -> bool {
        self.edges().contains(&[end, start])
    }
}

impl Polytope {
    /// Fills a simplex out to a tetrahedron. If there is no room for that, the cores only touch.
    fn around(search: &mut Search, simplex: Simplex) -> Option<Self> {
        let mut vertices: ArrayVec<_, MOST_VERTICES> = simplex.vertices.into_iter().collect();
        while vertices.len() < 4 {
            let edge = |to: usize| vertices[to].point - vertices[0].point;
            let sideways = match vertices.len() {
                1 => search.normal,
                2 => edge(1).try_normalize()?.any_orthonormal_vector(),
                _ => edge(1).cross(edge(2)).try_normalize()?,
            };
            let vertex = search.probe(sideways);
            if search.gap >= -2.0 * search.tolerance {
                return None;
            }
            vertices.push(vertex);
        }
        let [a, b, c, d] = [0, 1, 2, 3].map(|index| vertices[index].point);
        if (b - a).cross(c - a).dot(d - a) > 0.0 {
            vertices.swap(0, 1);
        }
        let mut polytope = Self { vertices, faces: ArrayVec::new(), inside: (a + b + c + d) / 4.0 };
        for corners in [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]] {
            polytope.faces.push(polytope.face(corners)?);
        }
        Some(polytope)
    }

    fn nearest_face(&self) -> Option<(usize, Face)> {
        self.faces.iter().copied().enumerate().min_by(|a, b| a.1.offset.total_cmp(&b.1.offset))
    }

    /// Replaces a face, and those around it that the vertex is `clear` of, with a cone. `None` if
    /// it cannot go on.
    ///
    /// On a flat side, round-off decides which faces the vertex is clear of. So the hole also takes
    /// in any face against which the cone would fold over.
    fn grow(&mut self, first: usize, vertex: Vertex, clear: f64) -> Option<()> {
        let apex = self.vertices.len() as u8;
        self.vertices.try_push(vertex).ok()?;
        let mut cone = ArrayVec::<Face, MOST_FACES>::new();
        let mut rim = ArrayVec::<[u8; 2], { 3 * MOST_FACES }>::new();
        rim.extend(self.faces.swap_remove(first).edges());
        while let Some(edge @ [start, end]) = rim.pop() {
            let Some(index) = self.faces.iter().position(|face| face.is_across(edge)) else {
                continue;
            };
            let neighbour = self.faces[index];
            let is_lit = neighbour.normal.dot(vertex.point) - neighbour.offset > clear;
            if !is_lit && let Some(face) = self.face([start, end, apex]) {
                cone.try_push(face).ok()?;
            } else {
                cone.retain(|face| !neighbour.is_across(face.edges()[0]));
                rim.extend(self.faces.swap_remove(index).edges());
            }
        }
        self.faces.try_extend_from_slice(&cone).ok()
    }

    /// `None` if it has no area, or faces inwards.
    fn face(&self, corners: [u8; 3]) -> Option<Face> {
        let [a, b, c] = corners.map(|corner| self.vertices[usize::from(corner)].point);
        let normal = (b - a).cross(c - a).try_normalize()?;
        (normal.dot(a - self.inside) > 0.0).then_some(Face {
            corners,
            normal,
            offset: normal.dot(a),
        })
    }

    /// The first core's share in the point of the surface that is nearest to `target`. A flat side
    /// is several faces, so the one that the search ended on need not hold that point.
    fn on_first_at(&self, target: DVec3) -> Option<DVec3> {
        let faces = self.faces.iter().map(|face| {
            let [a, b, c] = face.corners.map(|corner| {
                let vertex = self.vertices[usize::from(corner)];
                Vertex { point: vertex.point - target, ..vertex }
            });
            Simplex::triangle(a, b, c)
        });
        Simplex::nearest_of(faces).map(|simplex| simplex.nearest.on_first)
    }
}
