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
    while let Some(&face) = polytope.faces.iter().min_by(|a, b| a.offset.total_cmp(&b.offset)) {
        let vertex = search.probe(face.normal);
        let has_converged = -search.gap - face.offset <= search.tolerance;
        if has_converged || polytope.grow(vertex, search.tolerance / 2.0).is_none() {
            break;
        }
    }
    polytope.on_first_at(search.normal * -search.gap).unwrap_or(touching_point)
}

struct Polytope {
    vertices: ArrayVec<Vertex, MOST_VERTICES>,
    faces: ArrayVec<Face, MOST_FACES>,
}

#[derive(Clone, Copy)]
struct Face {
    /// Anticlockwise as seen from outside.
    corners: [u8; 3],
    normal: DVec3,
    /// The plane's distance from the origin.
    offset: f64,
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
        let mut polytope = Self { vertices, faces: ArrayVec::new() };
        for corners in [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]] {
            polytope.add_face(corners)?;
        }
        Some(polytope)
    }

    /// Replaces the faces that a vertex is `clear` of with a cone. `None` if it cannot go on.
    fn grow(&mut self, vertex: Vertex, clear: f64) -> Option<()> {
        let apex = self.vertices.len() as u8;
        self.vertices.try_push(vertex).ok()?;
        let mut horizon = ArrayVec::<[u8; 2], { 3 * MOST_FACES }>::new();
        self.faces.retain(|&mut Face { corners: [a, b, c], normal, offset }| {
            let is_lit = normal.dot(vertex.point) - offset > clear;
            if is_lit {
                for [start, end] in [[a, b], [b, c], [c, a]] {
                    match horizon.iter().position(|&edge| edge == [end, start]) {
                        Some(shared) => _ = horizon.swap_remove(shared),
                        None => horizon.push([start, end]),
                    }
                }
            }
            !is_lit
        });
        horizon.first()?;
        horizon.into_iter().try_for_each(|[start, end]| self.add_face([start, end, apex]))
    }

    fn add_face(&mut self, corners: [u8; 3]) -> Option<()> {
        let [a, b, c] = corners.map(|corner| self.vertices[usize::from(corner)].point);
        let normal = (b - a).cross(c - a).try_normalize()?;
        self.faces.try_push(Face { corners, normal, offset: normal.dot(a) }).ok()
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
