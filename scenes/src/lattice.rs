//! The numbering of particles on a grid.

use glam::UVec3;

/// Nodes at whole coordinates from zero, numbered along x, then y, then z.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub counts: UVec3,
}

impl Lattice {
    pub fn len(self) -> usize {
        self.counts.element_product() as usize
    }

    pub fn nodes(self) -> impl Iterator<Item = UVec3> {
        let UVec3 { x, y, z } = self.counts;
        (0..x * y * z).map(move |index| UVec3::new(index % x, index / x % y, index / (x * y)))
    }

    pub fn index(self, node: UVec3) -> u32 {
        (node.z * self.counts.y + node.y) * self.counts.x + node.x
    }

    /// The indices of each pattern of offsets, at every node where it fits.
    pub fn tile<const N: usize>(self, patterns: &[[UVec3; N]]) -> Vec<[u32; N]> {
        let placed = self.nodes().flat_map(|node| {
            patterns.iter().map(move |pattern| pattern.map(|offset| node + offset))
        });
        let inside = placed.filter(|nodes| nodes.iter().all(|node| node.cmplt(self.counts).all()));
        inside.map(|nodes| nodes.map(|node| self.index(node))).collect()
    }
}
