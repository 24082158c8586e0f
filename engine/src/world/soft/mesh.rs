//! A soft body's particles and elements, and how they follow from a user's triangles or tetrahedra.

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::SoftConstraint::{Bend, Structural};
use crate::shape::Aabb;
use crate::world::error::{Result, WorldError, require};

const MOST_PARTICLES: f64 = (1 << 22) as f64;
const MOST_ELEMENTS: usize = 1 << 25;

/// An element is flat if it is thinner than this share of its longest edge.
const FLAT: f32 = 1e-6;

/// The corners of a tetrahedron's faces, anticlockwise from outside if its volume is positive.
const FACES: [[usize; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

pub(super) struct Mesh {
    /// The points are measured from here.
    pub anchor: Vec3,
    /// One for each vertex.
    pub points: Vec<Vec3>,
    /// The first vertex at each one's position. Edges and tetrahedra name only such vertices.
    pub welds: Vec<u32>,
    /// How the mass is shared out.
    pub shares: Vec<f32>,
    /// By their kind of constraint.
    pub edges: [Vec<[u32; 2]>; 3],
    /// Each has a positive volume.
    pub tetrahedra: Vec<[u32; 4]>,
    /// The surface, as it is drawn.
    pub triangles: Vec<[u32; 3]>,
    /// After how many rows its constraints repeat, or one if they are not known to.
    pub period: u32,
}

impl Mesh {
    /// Particles of equal mass, with nothing between them.
    pub fn of_points(anchor: Vec3, points: Vec<Vec3>) -> Self {
        Self {
            anchor,
            welds: (0..points.len() as u32).collect(),
            shares: vec![1.0; points.len()],
            points,
            edges: Default::default(),
            tetrahedra: Vec::new(),
            triangles: Vec::new(),
            period: 1,
        }
    }

    pub fn of_vertices(vertices: &[Vec3]) -> Result<Self> {
        require_few_enough(vertices.len() as f64)?;
        if let Some(index) = vertices.iter().position(|vertex| !vertex.is_finite()) {
            return Err(fault("vertex", index, "is not finite"));
        }
        let bounds = Aabb::around(vertices.iter().copied());
        let anchor = bounds.min.midpoint(bounds.max).round();
        Ok(Self::of_points(anchor, vertices.iter().map(|&vertex| vertex - anchor).collect()))
    }

    pub fn welded(vertices: &[Vec3]) -> Result<Self> {
        let (mut mesh, mut first_at) = (Self::of_vertices(vertices)?, FxHashMap::default());
        for (weld, point) in mesh.welds.iter_mut().zip(&mesh.points) {
            // Adding zero turns −0 into 0.
            *weld = *first_at.entry((*point + 0.0).to_array().map(f32::to_bits)).or_insert(*weld);
        }
        Ok(mesh)
    }

    pub fn add_triangles(&mut self, triangles: &[[u32; 3]]) -> Result<()> {
        let mut opposite = FxHashMap::default();
        self.shares.fill(0.0);
        for corners @ [a, b, c] in self.distinct("triangle", triangles)? {
            self.share_out(corners, two_areas(self.corners(corners)).length());
            for (edge, far) in [([a, b], c), ([b, c], a), ([c, a], b)] {
                match opposite.insert(sorted(edge), far) {
                    Some(other) => self.edges[Bend as usize].push([other, far]),
                    None => self.edges[Structural as usize].push(edge),
                }
            }
        }
        // Around a vertex of three triangles, the way across a fold is already an edge.
        self.edges[Bend as usize].retain(|&edge| !opposite.contains_key(&sorted(edge)));
        self.triangles = triangles.to_vec();
        Ok(())
    }

    pub fn add_tetrahedra(&mut self, tetrahedra: &[[u32; 4]]) -> Result<()> {
        let (mut edges, mut uses) = (FxHashSet::default(), FxHashMap::default());
        for mut corners in self.distinct("tetrahedron", tetrahedra)? {
            if six_volumes(self.corners(corners)) < 0.0 {
                corners.swap(0, 1);
            }
            let pairs =
                (0..4).flat_map(|end| (0..end).map(move |start| [corners[start], corners[end]]));
            self.edges[Structural as usize]
                .extend(pairs.filter(|&edge| edges.insert(sorted(edge))));
            faces(corners).into_iter().for_each(|face| *uses.entry(sorted(face)).or_insert(0) += 1);
            self.tetrahedra.push(corners);
        }
        let faces = self.tetrahedra.iter().flat_map(|&corners| faces(corners));
        self.triangles = faces.filter(|&face| uses[&sorted(face)] == 1).collect();
        Ok(())
    }

    /// The elements over welded vertices, each once. They must be in range, and not flat.
    fn distinct<const N: usize>(
        &self,
        element: &'static str,
        elements: &[[u32; N]],
    ) -> Result<Vec<[u32; N]>> {
        let count = elements.len();
        require(
            (1..=MOST_ELEMENTS).contains(&count),
            "a soft body's elements",
            "from 1 to 2²⁵",
            count,
        )?;
        let (mut seen, mut distinct, vertices) =
            (FxHashSet::default(), Vec::new(), self.points.len());
        for (index, corners) in elements.iter().enumerate() {
            if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= vertices) {
                return Err(fault(
                    element,
                    index,
                    format!("names vertex {corner}, but there are {vertices}"),
                ));
            }
            if is_flat(&self.corners(*corners)) {
                return Err(fault(
                    element,
                    index,
                    if N == 3 { "has no area" } else { "has no volume" },
                ));
            }
            let corners = corners.map(|corner| self.welds[corner as usize]);
            distinct.extend(seen.insert(sorted(corners)).then_some(corners));
        }
        Ok(distinct)
    }

    /// A fold that is closed flat has no constraint. An edge of no length is an error.
    pub fn without_empty_edges(mut self) -> Result<Self> {
        let has_length = |&[a, b]: &[u32; 2]| {
            self.points[a as usize].distance_squared(self.points[b as usize]).is_normal()
        };
        if let Some(index) =
            self.edges[Structural as usize].iter().position(|edge| !has_length(edge))
        {
            return Err(fault("edge", index, "has no length, or one that overflows"));
        }
        self.edges.iter_mut().for_each(|edges| edges.retain(has_length));
        Ok(self)
    }

    pub fn corners<const N: usize>(&self, corners: [u32; N]) -> [Vec3; N] {
        corners.map(|corner| self.points[corner as usize])
    }

    pub fn share_out<const N: usize>(&mut self, corners: [u32; N], size: f32) {
        corners.into_iter().for_each(|corner| self.shares[corner as usize] += size);
    }
}

/// Twice a triangle's area, along its normal.
pub(super) fn two_areas([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// Six times a tetrahedron's signed volume.
pub(super) fn six_volumes([a, b, c, d]: [Vec3; 4]) -> f32 {
    two_areas([a, b, c]).dot(d - a)
}

pub(super) fn sorted<const N: usize>(mut corners: [u32; N]) -> [u32; N] {
    corners.sort_unstable();
    corners
}

pub(super) fn require_few_enough(particles: f64) -> Result<()> {
    require(particles <= MOST_PARTICLES, "a soft body's particles", "at most 2²²", particles)
}

fn faces(corners: [u32; 4]) -> [[u32; 3]; 4] {
    FACES.map(|face| face.map(|corner| corners[corner]))
}

fn is_flat(corners: &[Vec3]) -> bool {
    let longest = corners.iter().map(|corner| corner.distance(corners[0])).fold(0.0, f32::max);
    let size = match *corners {
        [a, b, c] => two_areas([a, b, c]).length(),
        [a, b, c, d] => six_volumes([a, b, c, d]).abs() / longest,
        _ => 0.0,
    };
    !(size.is_normal() && size > FLAT * longest * longest)
}

fn fault(element: &'static str, index: usize, fault: impl Into<String>) -> WorldError {
    WorldError::Mesh { element, index, fault: fault.into() }
}
