//! Cloth and soft solids, and the particles and constraints that they stand for.

use glam::{UVec3, Vec2, Vec3};

use crate::lattice::Lattice;

/// Particles of equal mass, held together by edges. It has no damping, and passes through itself.
#[derive(Clone, Copy, Debug)]
pub struct SoftBody {
    /// Its shape at rest, which is also where it starts.
    pub form: Form,
    /// Of all its particles together, in kg.
    pub mass: f32,
    /// How far each particle keeps from what it touches.
    pub thickness: f32,
    /// Of the structural edges, in m/N. These are all the edges of a cube.
    pub compliance: f32,
}

/// How a soft body's particles are laid out. They are numbered along x, then y, then z.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// A level rectangle of cloth.
    Sheet {
        /// The one with the least x and y.
        corner: Vec3,
        /// Along x and y.
        size: Vec2,
        /// The particles along x and y.
        resolution: [u32; 2],
        /// Of both diagonals of each quad, in m/N.
        shear_compliance: f32,
        /// Of the edges that skip a particle along x or y, in m/N.
        bend_compliance: f32,
        /// Whether its four corners are fixed. Only Phalanx builds such a sheet.
        is_pinned: bool,
    },
    /// An incompressible solid, along the world's axes.
    Cube {
        /// Its middle.
        center: Vec3,
        /// The length of a side.
        size: f32,
        /// The particles along a side.
        resolution: u32,
    },
}

/// Holds two particles as far apart as they start.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Indices into [`SoftBody::particles`].
    pub ends: [u32; 2],
    /// In m/N.
    pub compliance: f32,
}

impl SoftBody {
    /// Where each one starts.
    pub fn particles(&self) -> Vec<Vec3> {
        let (corner, size) = match self.form {
            Form::Sheet { corner, size, .. } => (corner, size.extend(0.0)),
            Form::Cube { center, size, .. } => (center - size / 2.0, Vec3::splat(size)),
        };
        let spacing = size / (self.lattice().counts - 1).max(UVec3::ONE).as_vec3();
        self.lattice().nodes().map(|node| corner + node.as_vec3() * spacing).collect()
    }

    /// How many there are.
    pub fn particle_count(&self) -> usize {
        self.lattice().len()
    }

    /// The mass of each, in kg.
    pub fn particle_mass(&self) -> f32 {
        self.mass / self.particle_count() as f32
    }

    /// The structural edges, and then a sheet's shear and bend edges.
    pub fn edges(&self) -> Vec<Edge> {
        let mut families = vec![(self.structural_edges(), self.compliance)];
        if let Form::Sheet { shear_compliance, bend_compliance, .. } = self.form {
            let diagonals = [[UVec3::ZERO, UVec3::X + UVec3::Y], [UVec3::X, UVec3::Y]];
            families.push((self.lattice().tile(&diagonals), shear_compliance));
            families.push((self.edges_along_axes(2), bend_compliance));
        }
        let edges = families.into_iter().flat_map(|(family, compliance)| {
            family.into_iter().map(move |ends| Edge { ends, compliance })
        });
        edges.collect()
    }

    /// Two for each quad of a sheet, facing up. A cube has none: its surface is its tetrahedra's.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let (near, far) = (UVec3::ZERO, UVec3::X + UVec3::Y);
        match self.form {
            Form::Sheet { .. } => {
                self.lattice().tile(&[[near, UVec3::X, far], [near, far, UVec3::Y]])
            }
            Form::Cube { .. } => Vec::new(),
        }
    }

    /// Five for each cell of a cube, each of which keeps its volume. They are right-handed.
    ///
    /// The middle one is on the corners whose x + y + z is even, so that neighbouring cells cut
    /// their shared face alike. Each odd corner makes another with the three next to it.
    pub fn tetrahedra(&self) -> Vec<[u32; 4]> {
        let lattice = self.lattice();
        let in_cell = |cell: UVec3| {
            let index = move |corner: UVec3| lattice.index(cell + corner);
            let even = UVec3::X * (cell.element_sum() % 2);
            let evens =
                [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]].map(|to| even ^ UVec3::from(to));
            let tips = evens.map(|opposite| {
                let odd = opposite ^ UVec3::ONE;
                [odd, odd ^ UVec3::X, odd ^ UVec3::Y, odd ^ UVec3::Z]
            });
            [evens].into_iter().chain(tips).map(move |corners| right_handed(corners).map(index))
        };
        Lattice { counts: lattice.counts - 1 }.nodes().flat_map(in_cell).collect()
    }

    pub(crate) fn structural_edges(&self) -> Vec<[u32; 2]> {
        if matches!(self.form, Form::Sheet { .. }) {
            return self.edges_along_axes(1);
        }
        let sides = |[a, b, c, d]: [u32; 4]| [[a, b], [a, c], [a, d], [b, c], [b, d], [c, d]];
        let with_repeats = self.tetrahedra().into_iter().flat_map(sides);
        let mut edges: Vec<_> = with_repeats.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        edges.sort_unstable();
        edges.dedup();
        edges
    }

    fn edges_along_axes(&self, span: u32) -> Vec<[u32; 2]> {
        self.lattice().tile(&[UVec3::X, UVec3::Y].map(|axis| [UVec3::ZERO, axis * span]))
    }

    fn lattice(&self) -> Lattice {
        let counts = match self.form {
            Form::Sheet { resolution: [x, y], .. } => UVec3::new(x, y, 1),
            Form::Cube { resolution, .. } => UVec3::splat(resolution),
        };
        Lattice { counts }
    }
}

fn right_handed(mut corners: [UVec3; 4]) -> [UVec3; 4] {
    let [a, b, c, d] = corners.map(|corner| corner.as_ivec3());
    if (b - a).cross(c - a).dot(d - a) < 0 {
        corners.swap(2, 3);
    }
    corners
}

#[cfg(test)]
mod tests {
    use super::*;

    fn body(form: Form) -> SoftBody {
        SoftBody { form, mass: 1.0, thickness: 0.01, compliance: 0.0 }
    }

    #[test]
    fn a_sheet_has_structural_shear_and_bend_edges() {
        let sheet = body(Form::Sheet {
            corner: Vec3::Z,
            size: Vec2::new(9.0, 8.0),
            resolution: [4, 3],
            shear_compliance: 1.0,
            bend_compliance: 2.0,
            is_pinned: false,
        });
        let (particles, edges) = (sheet.particles(), sheet.edges());
        assert_eq!(particles[2 * 4 + 1], Vec3::new(3.0, 8.0, 1.0));
        let families = [(0.0, 3.0, 9), (0.0, 4.0, 8), (1.0, 5.0, 12), (2.0, 6.0, 6), (2.0, 8.0, 4)];
        for (compliance, length, count) in families {
            let found = edges.iter().filter(|edge| {
                let [start, end] = edge.ends.map(|index| particles[index as usize]);
                edge.compliance == compliance && start.distance(end) == length
            });
            assert_eq!(found.count(), count, "edges of length {length}");
        }
        assert_eq!([edges.len(), sheet.triangles().len(), sheet.tetrahedra().len()], [39, 12, 0]);
    }

    #[test]
    fn tetrahedra_fill_a_cube_and_cut_each_face_once() {
        let cube = body(Form::Cube { center: Vec3::ONE, size: 2.0, resolution: 3 });
        let particles = cube.particles();
        let volumes = cube.tetrahedra().into_iter().map(|corners| {
            let [a, b, c, d] = corners.map(|index| particles[index as usize]);
            (b - a).cross(c - a).dot(d - a) / 6.0
        });
        assert!((volumes.sum::<f32>() - 8.0).abs() < 1e-5);
        let (sides, faces) = (3 * 2 * 3 * 3, 3 * 2 * 2 * 3);
        assert_eq!(cube.edges().len(), sides + faces);
        assert_eq!(cube.tetrahedra()[0], [0, 12, 10, 4]);
    }
}
