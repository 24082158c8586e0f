//! A mesh as plain lists, and the checks that it goes through.

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::error::{Result, all_finite, has_length, in_range, require};

/// The vertices and triangles that [`SkinnedMesh::new`](super::SkinnedMesh::new) takes.
///
/// Any list but `positions` may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// In the bind pose.
    pub positions: Vec<Vec3>,
    /// If there are none, each vertex gets the mean of its triangles', weighted by area.
    pub normals: Vec<Vec3>,
    /// With the bitangent's sign in w.
    pub tangents: Vec<Vec4>,
    /// Texture coordinates.
    pub uvs: Vec<Vec2>,
    /// Linear red, green, blue and alpha.
    pub colors: Vec<Vec4>,
    /// Anticlockwise, seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// Four joints for each vertex, or several such sets in a row. With none, all follow joint 0.
    pub joints: Vec<[u16; 4]>,
    /// One for each of those. A vertex's are scaled to sum to 1, and if all are zero it follows its
    /// first joint.
    pub weights: Vec<[f32; 4]>,
    /// Shapes that are added before skinning.
    pub morph_targets: Vec<MorphTarget>,
}

/// What a weight of 1 adds to each vertex. Any list may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct MorphTarget {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec3>,
}

impl Mesh {
    /// A mesh of these vertices and triangles, whose other lists are still to be filled.
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, ..Self::default() }
    }

    /// How many sets of four joints each vertex has.
    pub fn joint_sets(&self) -> usize {
        self.joints.len() / self.positions.len().max(1)
    }

    /// Checks it, fills in normals and weights, and points each joint that has no weight at joint 0.
    pub(super) fn complete(&mut self, joint_count: usize) -> Result<()> {
        let count = self.positions.len();
        require(count > 0, "the number of vertices", "positive", count)?;
        check_list("position", &self.positions, count)?;
        check_list("normal", &self.normals, count)?;
        check_list("tangent", &self.tangents, count)?;
        check_list("UV", &self.uvs, count)?;
        check_list("colour", &self.colors, count)?;
        for (index, target) in self.morph_targets.iter().enumerate() {
            let MorphTarget { positions, normals, tangents } = target;
            for (name, list) in
                [("position", positions), ("normal", normals), ("tangent", tangents)]
            {
                check_list(&format!("morph target {index}'s {name}"), list, count)?;
            }
        }
        for (index, &vertex) in self.triangles.as_flattened().iter().enumerate() {
            in_range(format_args!("a vertex of triangle {}", index / 3), vertex as usize, count)?;
        }
        if self.normals.is_empty() {
            self.normals = self.normals_by_area();
        }
        if self.joints.is_empty() && self.weights.is_empty() {
            (self.joints, self.weights) = (vec![[0; 4]; count], vec![[0.0; 4]; count]);
        }
        self.settle_weights(joint_count)
    }

    fn settle_weights(&mut self, joint_count: usize) -> Result<()> {
        let sets = self.joint_sets().max(1);
        has_length("the joints", self.joints.len(), sets * self.positions.len())?;
        has_length("the weights", self.weights.len(), self.joints.len())?;
        let vertices = self.joints.chunks_mut(sets).zip(self.weights.chunks_mut(sets));
        for (vertex, (joints, weights)) in vertices.enumerate() {
            let (joints, weights) = (joints.as_flattened_mut(), weights.as_flattened_mut());
            for &weight in &*weights {
                let what = format_args!("a weight of vertex {vertex}");
                require(
                    weight >= 0.0 && weight.is_finite(),
                    what,
                    "finite and not negative",
                    weight,
                )?;
            }
            if weights.iter().all(|&weight| weight == 0.0) {
                weights[0] = 1.0;
            }
            let total: f64 = weights.iter().map(|&weight| f64::from(weight)).sum();
            for (joint, weight) in joints.iter_mut().zip(weights) {
                *weight = (f64::from(*weight) / total) as f32;
                // Exporters leave all sorts in the places that they do not use.
                *joint = if *weight == 0.0 { 0 } else { *joint };
                in_range(format_args!("a joint of vertex {vertex}"), (*joint).into(), joint_count)?;
            }
        }
        Ok(())
    }

    /// A vertex's joints that have weight, with their weights.
    pub(super) fn influences(&self, vertex: usize) -> impl Iterator<Item = (u16, f32)> + Clone {
        let own = vertex * self.joint_sets()..(vertex + 1) * self.joint_sets();
        let pairs =
            self.joints[own.clone()].as_flattened().iter().zip(self.weights[own].as_flattened());
        pairs.map(|(&joint, &weight)| (joint, weight)).filter(|&(_, weight)| weight > 0.0)
    }

    fn normals_by_area(&self) -> Vec<Vec3> {
        let mut sums = vec![DVec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize].as_dvec3());
            triangle.iter().for_each(|&vertex| sums[vertex as usize] += (b - a).cross(c - a));
        }
        sums.into_iter().map(|sum| sum.normalize_or(DVec3::Y).as_vec3()).collect()
    }
}

fn check_list<T: bytemuck::Pod>(name: &str, list: &[T], count: usize) -> Result<()> {
    if !list.is_empty() {
        has_length(format_args!("the {name}s"), list.len(), count)?;
    }
    let width = size_of::<T>() / size_of::<f32>();
    all_finite(format_args!("the {name} of vertex"), bytemuck::cast_slice(list), width)
}
