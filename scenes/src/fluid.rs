//! A liquid in a tank, and the particles that it stands for.

use glam::Vec3;

use crate::lattice::Lattice;

/// Particles on a cubic lattice, at rest.
#[derive(Clone, Debug)]
pub struct Fluid {
    /// Between neighbouring particles.
    pub spacing: f32,
    /// At rest, in kg/m³.
    pub density: f32,
    /// Each is filled with cells as wide as the spacing, with a particle in the middle of each.
    pub blocks: Vec<Region>,
    /// The inside of a closed tank. Its walls are not among the scene's bodies.
    pub tank: Region,
}

/// A box along the world's axes.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The opposite one.
    pub max: Vec3,
}

impl Fluid {
    /// How far a particle's kernel reaches.
    pub fn support(&self) -> f32 {
        2.0 * self.spacing
    }

    /// Where each one starts, block by block.
    pub fn particles(&self) -> Vec<Vec3> {
        self.blocks.iter().flat_map(|block| block.cell_centers(self.spacing)).collect()
    }

    /// How many there are.
    pub fn particle_count(&self) -> usize {
        self.blocks.iter().map(|block| block.cells(self.spacing).len()).sum()
    }

    /// The layer of the lattice just outside the tank, for engines whose walls are particles.
    pub fn wall_particles(&self) -> Vec<Vec3> {
        let outside =
            Region { min: self.tank.min - self.spacing, max: self.tank.max + self.spacing };
        outside.cell_centers(self.spacing).filter(|&point| !self.tank.contains(point)).collect()
    }
}

impl Region {
    /// Whether the point is inside or on a face. One that is not finite is neither.
    pub fn contains(self, point: Vec3) -> bool {
        (point.cmpge(self.min) & point.cmple(self.max)).all()
    }

    fn cells(self, width: f32) -> Lattice {
        Lattice { counts: ((self.max - self.min) / width).round().as_uvec3() }
    }

    fn cell_centers(self, width: f32) -> impl Iterator<Item = Vec3> {
        self.cells(width).nodes().map(move |node| self.min + (node.as_vec3() + 0.5) * width)
    }
}
