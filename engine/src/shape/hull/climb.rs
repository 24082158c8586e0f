//! Finding a large hull's furthest vertex by climbing along its edges.

use glam::{DVec3, Vec3};

use super::quickhull;
use crate::shape::lists::Lists;

#[derive(PartialEq)]
pub(super) struct Climb {
    neighbours: Lists,
    /// Each face of a cube of directions is cut into this many squares a side.
    squares: usize,
    /// For each square, the furthest vertex along its middle.
    starts: Vec<u32>,
}

impl Climb {
    /// The edges are those of an exact hull of the vertices, on which no climb can get stuck.
    pub fn new(vertices: &[Vec3]) -> Option<Self> {
        let triangles = quickhull::triangles(vertices, usize::MAX).ok()?;
        let neighbours = quickhull::neighbours(vertices.len(), &triangles);
        let squares = vertices.len().isqrt();
        let mut climb = Self { neighbours, squares, starts: Vec::new() };
        let mut last = triangles.first()?.corners[0] as u32;
        for square in 0..6 * squares * squares {
            // No face is likely to be square to these directions, so no plateau ends the climb.
            let middle =
                |place: usize| ((place % squares) as f64 + 0.501) * 2.0 / squares as f64 - 1.0;
            let (face, mut direction) = (square / (squares * squares), DVec3::ZERO);
            direction[face / 2] = if face % 2 == 0 { 1.0 } else { -1.0 };
            direction[(face / 2 + 1) % 3] = middle(square / squares);
            direction[(face / 2 + 2) % 3] = middle(square);
            last = climb.ascend(vertices, direction, last);
            climb.starts.push(last);
        }
        Some(climb)
    }

    pub fn furthest(&self, vertices: &[Vec3], direction: DVec3) -> u32 {
        let squares = self.squares;
        let axis = direction.abs().max_position();
        let scale = 0.5 * squares as f64 / direction[axis].abs();
        let place = |step: usize| {
            ((direction[(axis + step) % 3] * scale + 0.5 * squares as f64) as usize)
                .min(squares - 1)
        };
        let face = 2 * axis + usize::from(direction[axis] < 0.0);
        let start = self.starts[(face * squares + place(1)) * squares + place(2)];
        self.ascend(vertices, direction, start)
    }

    fn ascend(&self, vertices: &[Vec3], direction: DVec3, start: u32) -> u32 {
        let mut best = (start, vertices[start as usize].as_dvec3().dot(direction));
        loop {
            let here = best.0;
            best = highest(vertices, direction, self.neighbours.of(here).iter().copied(), best);
            if best.0 == here {
                return here;
            }
        }
    }
}

/// The candidate that reaches furthest, with its reach, or `best` if none passes that.
#[inline]
pub(super) fn highest(
    vertices: &[Vec3],
    direction: DVec3,
    candidates: impl Iterator<Item = u32>,
    best: (u32, f64),
) -> (u32, f64) {
    candidates.fold(best, |best, index| {
        let reach = vertices[index as usize].as_dvec3().dot(direction);
        if reach > best.1 { (index, reach) } else { best }
    })
}
