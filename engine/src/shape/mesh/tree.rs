//! A tree of boxes over a mesh's triangles.

use glam::Vec3;

use crate::shape::Aabb;

const MOST_IN_LEAF: usize = 4;

/// Nodes stand depth first, so a search needs no stack: it steps on, or skips a subtree.
pub(super) struct Tree {
    nodes: Vec<Node>,
}

struct Node {
    bounds: Aabb,
    /// The first node after this one's subtree.
    next: u32,
    /// The range of a leaf's triangles, which is empty for a branch.
    triangles: [u32; 2],
}

impl Tree {
    /// Puts the triangles, of which there must be some, in the order of the leaves.
    pub fn new(vertices: &[Vec3], triangles: &mut [[u32; 3]]) -> Self {
        let mut tree = Self { nodes: Vec::new() };
        tree.add(vertices, triangles, 0);
        tree
    }

    /// Visits the index of each triangle in the leaves that are wanted.
    pub fn search(&self, is_wanted: impl Fn(&Aabb) -> bool, mut visit: impl FnMut(usize)) {
        let mut index = 0;
        while let Some(Node { bounds, next, triangles: [start, end] }) = self.nodes.get(index) {
            if is_wanted(bounds) {
                (*start as usize..*end as usize).for_each(&mut visit);
                index += 1;
            } else {
                index = *next as usize;
            }
        }
    }

    /// Adds the subtree of the triangles that start at `first`. Halving bounds the recursion.
    fn add(&mut self, vertices: &[Vec3], triangles: &mut [[u32; 3]], first: u32) {
        let corners = |triangle: &[u32; 3]| triangle.map(|corner| vertices[corner as usize]);
        let index = self.nodes.len();
        let bounds = Aabb::around(triangles.iter().flat_map(corners));
        self.nodes.push(Node { bounds, next: 0, triangles: [0; 2] });

        if triangles.len() <= MOST_IN_LEAF {
            self.nodes[index].triangles = [first, first + triangles.len() as u32];
        } else {
            let center = |triangle: &[u32; 3]| corners(triangle).iter().sum::<Vec3>() / 3.0;
            let centers = Aabb::around(triangles.iter().map(center));
            let axis = (centers.max - centers.min).max_position();
            // A stable sort has one result, so contacts come in one order under any compiler.
            triangles.sort_by(|a, b| center(a)[axis].total_cmp(&center(b)[axis]));
            let (lower, upper) = triangles.split_at_mut(triangles.len() / 2);
            self.add(vertices, lower, first);
            self.add(vertices, upper, first + lower.len() as u32);
        }
        self.nodes[index].next = self.nodes.len() as u32;
    }
}
