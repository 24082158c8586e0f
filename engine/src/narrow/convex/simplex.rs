//! The point of a simplex that is nearest to the origin.

use arrayvec::ArrayVec;
use glam::DVec3;

/// A point of the Minkowski difference of two cores, which holds the origin if they overlap.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    /// A point of the first core, less one of the second.
    pub point: DVec3,
    pub on_first: DVec3,
}

/// The fewest vertices that span the point nearest to the origin.
pub(super) struct Simplex {
    pub vertices: ArrayVec<Vertex, 4>,
    pub nearest: Vertex,
}

impl Simplex {
    pub fn point(a: Vertex) -> Self {
        Self { vertices: [a].into_iter().collect(), nearest: a }
    }

    pub fn with(&self, new: Vertex) -> Self {
        match self.vertices[..] {
            [a] => Self::segment(a, new),
            [a, b] => Self::triangle(a, b, new),
            [a, b, c] => Self::tetrahedron(a, b, c, new),
            _ => Self::point(new),
        }
    }

    pub fn distance_squared(&self) -> f64 {
        self.nearest.point.length_squared()
    }

    /// The one that comes nearest to the origin.
    pub fn nearest_of(simplices: impl Iterator<Item = Self>) -> Option<Self> {
        simplices.min_by(|a, b| a.distance_squared().total_cmp(&b.distance_squared()))
    }

    fn segment(a: Vertex, b: Vertex) -> Self {
        let edge = b.point - a.point;
        match [b.point.dot(edge), -a.point.dot(edge)] {
            [_, ..=0.0] => Self::point(a),
            [..=0.0, _] => Self::point(b),
            weights => {
                // Unlike a blend of the ends, this is square to the edge however short it is.
                let point = edge.cross(a.point.cross(edge)) / edge.length_squared();
                Self::blend([a, b], weights, point)
            }
        }
    }

    pub fn triangle(a: Vertex, b: Vertex, c: Vertex) -> Self {
        let normal = (b.point - a.point).cross(c.point - a.point);
        let sides = [[b, c], [c, a], [a, b]];
        let weights = sides.map(|[p, q]| p.point.cross(q.point - p.point).dot(normal));
        let facing_origin = sides.into_iter().zip(weights).filter(|&(_, weight)| weight <= 0.0);
        Self::nearest_of(facing_origin.map(|([p, q], _)| Self::segment(p, q)))
            .unwrap_or_else(|| Self::blend([a, b, c], weights, a.point.project_onto(normal)))
    }

    fn tetrahedron(a: Vertex, b: Vertex, c: Vertex, d: Vertex) -> Self {
        let sides = [[b, c, d], [a, d, c], [a, b, d], [a, c, b]];
        let volumes = sides.map(|side| {
            let [p, q, r] = side.map(|vertex| vertex.point);
            p.dot((q - p).cross(r - p))
        });
        // A flat tetrahedron has no inside, and its volumes are noise, so each side is tried.
        let whole: f64 = volumes.iter().sum();
        let is_flat = whole.abs() <= 1e-9 * volumes.iter().map(|part| part.abs()).sum::<f64>();
        let facing_origin = sides.into_iter().zip(volumes);
        let facing_origin = facing_origin.filter(|&(_, part)| is_flat || part * whole <= 0.0);
        Self::nearest_of(facing_origin.map(|([p, q, r], _)| Self::triangle(p, q, r)))
            .unwrap_or_else(|| Self::blend([a, b, c, d], volumes, DVec3::ZERO))
    }

    /// The simplex whose nearest `point` has these barycentric weights, up to a factor.
    fn blend<const N: usize>(vertices: [Vertex; N], weights: [f64; N], point: DVec3) -> Self {
        let sum: DVec3 = vertices.iter().zip(weights).map(|(v, weight)| v.on_first * weight).sum();
        let on_first = sum / weights.iter().sum::<f64>();
        Self { vertices: vertices.into_iter().collect(), nearest: Vertex { point, on_first } }
    }
}
