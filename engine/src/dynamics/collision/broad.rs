//! The broad phase: which pairs are near in some lane.
//!
//! The colliders are put in a tree by where they stand at the reference positions, and the boxes of
//! its moving nodes are refitted in every evaluation. The pairs are filed once under pairs of nodes,
//! depth first, so a search needs no stack: it steps on, or skips all that is under two boxes.

use std::ops::Range;

use phalanx_simd::{Mask, Vec3, Wide};

use super::collider::{Collider, Placed};
use super::{Colliders, Pair};
use crate::dynamics::kinematics::Kinematics;
use crate::dynamics::skeleton::{GROUND, Skeleton};
use crate::model::Model;
use crate::shape::{Aabb, Shape};

/// Testing this many pairs of spheres costs about as much as a search does to rule them out.
const FEW_PAIRS: usize = 24;

/// With no more pairs than this, a tree does not pay for its refitting.
const TOO_FEW_FOR_A_TREE: usize = 256;

#[derive(Default)]
pub(super) struct BroadPhase {
    /// The colliders that are in the tree, in the order of its leaves.
    leaves: Vec<usize>,
    /// Parents stand before their children, and nodes on the ground before those that move.
    nodes: Vec<Node>,
    first_moving: usize,
    branches: Vec<Branch>,
    /// The first pairs are outside the tree, and always tested.
    unfiled: usize,
    /// So are the last, which have planes.
    first_plane: usize,
}

struct Node {
    leaves: Range<usize>,
    /// The first child is the next node.
    second_child: Option<usize>,
    /// At the reference positions, in the world.
    bounds: Aabb,
    /// For a leaf, how far from its collider's centre a contact can be made.
    reach: f32,
}

/// Two nodes, and the pairs that are filed right under them.
struct Branch {
    nodes: [usize; 2],
    pairs: Range<usize>,
    /// The first branch that is not under this one.
    next: usize,
}

/// A node's box in the world.
#[derive(Clone, Copy)]
pub(super) struct Bounds<L> {
    min: Vec3<L>,
    max: Vec3<L>,
}

impl BroadPhase {
    /// Puts `pairs` in the order that it files them in.
    pub fn new(
        model: &Model,
        skeleton: &Skeleton,
        colliders: &[Collider],
        pairs: &mut [Pair],
    ) -> Self {
        pairs.sort_by_key(|pair| pair.has_plane);
        let first_plane = pairs.partition_point(|pair| !pair.has_plane);
        if pairs.len() <= TOO_FEW_FOR_A_TREE {
            return Self { unfiled: first_plane, first_plane, ..Self::default() };
        }
        let kinematics = Kinematics::at_reference(model, skeleton);
        let mut spheres = Vec::from_iter(colliders.iter().map(|collider| {
            let center = kinematics.in_world(collider.mount.place(&kinematics.frames).position);
            (glam::Vec3::from(center), collider.bound)
        }));
        for (pair, side) in pairs.iter().flat_map(|pair| [(pair, 0), (pair, 1)]) {
            let index = pair.colliders[side];
            spheres[index].1 = spheres[index].1.max(colliders[index].bound + pair.margin);
        }

        let solid = (0..colliders.len()).filter(|&index| colliders[index].shape != Shape::Plane);
        let (fixed, moving): (Vec<_>, Vec<_>) =
            solid.partition(|&at| colliders[at].mount.link == GROUND);
        let mut tree =
            Self { leaves: [&fixed[..], &moving].concat(), first_plane, ..Self::default() };
        tree.add_node(0..fixed.len(), &spheres);
        tree.first_moving = tree.nodes.len();
        tree.add_node(fixed.len()..tree.leaves.len(), &spheres);

        let mut leaf_of = vec![0; colliders.len()];
        tree.leaves.iter().enumerate().for_each(|(leaf, &collider)| leaf_of[collider] = leaf);
        let is_grounded = |pair: &Pair| pair.colliders.iter().any(|&at| leaf_of[at] < fixed.len());
        let pairs = &mut pairs[..first_plane];
        pairs.sort_by_key(is_grounded);
        let grounded = pairs.partition_point(|pair| !is_grounded(pair));
        let root = tree.first_moving;
        tree.file([root, root], 0..grounded, pairs, &leaf_of);
        tree.file([0, root], grounded..pairs.len(), pairs, &leaf_of);
        tree
    }

    /// Whether a collider is on the ground and in the tree, so that a search places it if it is near.
    pub fn places(&self, collider: &Collider) -> bool {
        !self.nodes.is_empty() && collider.mount.link == GROUND && collider.shape != Shape::Plane
    }

    pub fn bounds<L: Wide>(&self) -> Vec<Bounds<L>> {
        let widened = |node: &Node| {
            let [min, max] = [node.bounds.min, node.bounds.max].map(|at| Vec3::splat(at.into()));
            Bounds { min, max }
        };
        self.nodes.iter().map(widened).collect()
    }

    fn add_node(&mut self, leaves: Range<usize>, spheres: &[(glam::Vec3, f32)]) {
        let members = &mut self.leaves[leaves.clone()];
        let Some(&first) = members.first() else { return };
        // Far from the origin, positions are rounded by more than a collider's own slack.
        let reach = |at: usize| spheres[at].1 + 1e-3;
        let corners =
            members.iter().flat_map(|&at| [spheres[at].0 - reach(at), spheres[at].0 + reach(at)]);
        let (index, bounds) = (self.nodes.len(), Aabb::around(corners));
        self.nodes.push(Node {
            leaves: leaves.clone(),
            second_child: None,
            bounds,
            reach: reach(first),
        });
        if members.len() > 1 {
            let centers = Aabb::around(members.iter().map(|&at| spheres[at].0));
            let axis = (centers.max - centers.min).max_position();
            members.sort_by(|&a, &b| spheres[a].0[axis].total_cmp(&spheres[b].0[axis]));
            let middle = leaves.start.midpoint(leaves.end);
            self.add_node(leaves.start..middle, spheres);
            self.nodes[index].second_child = Some(self.nodes.len());
            self.add_node(middle..leaves.end, spheres);
        }
    }

    /// Files a run of the pairs, each of which has a collider in each of two nodes, the earlier first.
    fn file(
        &mut self,
        nodes: [usize; 2],
        run: Range<usize>,
        pairs: &mut [Pair],
        leaf_of: &[usize],
    ) {
        if run.is_empty() {
            return;
        }
        let (index, is_few) = (self.branches.len(), run.len() <= FEW_PAIRS);
        self.branches.push(Branch {
            nodes,
            pairs: if is_few { run.clone() } else { 0..0 },
            next: 0,
        });
        if !is_few {
            // A node is split on both sides at once against itself, and otherwise the larger is.
            let sizes = nodes.map(|node| self.nodes[node].leaves.len());
            let splits = [sizes[0] >= sizes[1], sizes[0] < sizes[1] || nodes[0] == nodes[1]];
            let child = |side: usize, leaf: usize| match self.nodes[nodes[side]].second_child {
                Some(second) if splits[side] && leaf >= self.nodes[second].leaves.start => second,
                Some(_) if splits[side] => nodes[side] + 1,
                _ => nodes[side],
            };
            let children = |pair: &Pair| {
                let [a, b] = pair.colliders.map(|collider| leaf_of[collider]);
                [child(0, a.min(b)), child(1, a.max(b))]
            };
            pairs[run.clone()].sort_by_key(children);
            let groups = pairs[run.clone()].chunk_by(|a, b| children(a) == children(b));
            let mut start = run.start;
            for (children, count) in
                Vec::from_iter(groups.map(|all| (children(&all[0]), all.len())))
            {
                if children == nodes {
                    // Only explicit pairs that repeat each other come to this.
                    self.branches[index].pairs = run.clone();
                } else {
                    self.file(children, start..start + count, pairs, leaf_of);
                }
                start += count;
            }
        }
        self.branches[index].next = self.branches.len();
    }

    /// Lists the pairs whose spheres overlap in some lane, and returns how many there are. `ground`
    /// is where the world's origin is.
    #[inline(always)]
    pub fn cull<L: Wide>(
        &self,
        Colliders { colliders, pairs, .. }: &Colliders,
        ground: Vec3<L>,
        (placed, bounds): (&mut [Placed<L>], &mut [Bounds<L>]),
        near: &mut [u32],
    ) -> usize {
        let mut count = overlapping::<L, false>(pairs, 0..self.unfiled, placed, near);
        self.refit(ground, placed, bounds);
        let mut index = 0;
        while let Some(Branch { nodes, pairs: run, next }) = self.branches.get(index) {
            if !bounds[nodes[0]].overlaps(&bounds[nodes[1]]).any() {
                index = *next;
                continue;
            }
            if nodes[0] < self.first_moving && !run.is_empty() {
                for &at in &self.leaves[self.nodes[nodes[0]].leaves.clone()] {
                    placed[at].center = ground + Vec3::splat(colliders[at].mount.frame.position);
                }
            }
            count += overlapping::<L, false>(pairs, run.clone(), placed, &mut near[count..]);
            index += 1;
        }
        count
            + overlapping::<L, true>(
                pairs,
                self.first_plane..pairs.len(),
                placed,
                &mut near[count..],
            )
    }

    #[inline(always)]
    fn refit<L: Wide>(&self, ground: Vec3<L>, placed: &[Placed<L>], bounds: &mut [Bounds<L>]) {
        for index in (self.first_moving..self.nodes.len()).rev() {
            let node = &self.nodes[index];
            bounds[index] = if let Some(second) = node.second_child {
                bounds[index + 1].union(&bounds[second])
            } else {
                let center = placed[self.leaves[node.leaves.start]].center - ground;
                let reach = Vec3::splat(Vec3::new(node.reach, node.reach, node.reach));
                Bounds { min: center - reach, max: center + reach }
            };
        }
    }
}

impl<L: Wide> Bounds<L> {
    #[inline(always)]
    fn overlaps(&self, other: &Self) -> L::Mask {
        let (above, below) = (self.min - other.max, other.min - self.max);
        let gap = above.x.max(above.y).max(above.z).max(below.x.max(below.y).max(below.z));
        gap.less(L::zero())
    }

    #[inline(always)]
    fn union(mut self, other: &Self) -> Self {
        for axis in 0..3 {
            self.min[axis] = self.min[axis].min(other.min[axis]);
            self.max[axis] = self.max[axis].max(other.max[axis]);
        }
        self
    }
}

/// Lists those of a run of pairs whose spheres overlap in some lane, and returns how many there are.
/// The outcome is hard to predict, so it moves a counter instead of taking a branch.
#[inline(always)]
fn overlapping<L: Wide, const HAS_PLANE: bool>(
    pairs: &[Pair],
    run: Range<usize>,
    placed: &[Placed<L>],
    near: &mut [u32],
) -> usize {
    let mut count = 0;
    for (index, pair) in (run.start as u32..).zip(&pairs[run]) {
        let [first, second] = pair.colliders.map(|collider| &placed[collider]);
        let offset = second.center - first.center;
        let measure = if HAS_PLANE { offset.dot(first.axes.z) } else { offset.length_squared() };
        near[count] = index;
        count += usize::from(measure.less(L::splat(pair.reach)).any());
    }
    count
}
