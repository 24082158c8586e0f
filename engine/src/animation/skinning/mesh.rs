//! A mesh that has been checked, and baked for the kernels.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::packs::{Influences, VertexPack, Vertices, shape};
use crate::animation::Mesh;
use crate::animation::error::{Result, all_finite, has_length, in_range};
use crate::animation::skin::check_joint_count;

/// A mesh whose vertices follow the joints of a palette. Clones share all but their morph weights.
#[derive(Clone)]
pub struct SkinnedMesh {
    baked: Arc<Baked>,
    joint_count: usize,
    morph_weights: Vec<f32>,
    /// With those applied. It is empty until one has been other than zero.
    morphed: Vec<VertexPack>,
}

struct Baked {
    mesh: Mesh,
    packs: Vec<VertexPack>,
    influences: Influences,
    joints_used: usize,
}

impl SkinnedMesh {
    /// Checks a mesh for palettes of `joint_count` matrices.
    ///
    /// # Errors
    ///
    /// If it has no vertices, a list has the wrong length, a value is not finite, a weight is
    /// negative, or a triangle's vertex or a joint that has weight is out of range.
    pub fn new(mut mesh: Mesh, joint_count: usize) -> Result<Self> {
        check_joint_count(joint_count)?;
        mesh.complete(joint_count)?;
        let (influences, mut packs) = (Influences::new(&mesh), Vec::new());
        shape(&mesh, &[], &mut packs);
        let joints_used = influences.joints_used();
        let morph_weights = vec![0.0; mesh.morph_targets.len()];
        let baked = Arc::new(Baked { mesh, packs, influences, joints_used });
        Ok(Self { baked, joint_count, morph_weights, morphed: Vec::new() })
    }

    /// The same mesh, for palettes of another length.
    ///
    /// # Errors
    ///
    /// If a joint that has weight would be out of range.
    pub fn with_joint_count(&self, joint_count: usize) -> Result<Self> {
        check_joint_count(joint_count)?;
        in_range("the mesh's highest joint", self.joints_used() - 1, joint_count)?;
        Ok(Self { joint_count, ..self.clone() })
    }

    /// Its lists, with normals filled in, and weights that sum to 1.
    pub fn mesh(&self) -> &Mesh {
        &self.baked.mesh
    }

    /// How many vertices it has.
    pub fn vertex_count(&self) -> usize {
        self.mesh().positions.len()
    }

    /// The length of a palette.
    pub fn joint_count(&self) -> usize {
        self.joint_count
    }

    /// One for each morph target.
    pub fn morph_weights(&self) -> &[f32] {
        &self.morph_weights
    }

    /// Reshapes it, for every instance that is skinned from it.
    ///
    /// # Errors
    ///
    /// If there is not one finite weight for each morph target.
    pub fn set_morph_weights(&mut self, weights: &[f32]) -> Result<()> {
        has_length("the morph weights", weights.len(), self.morph_weights.len())?;
        all_finite("morph weight", weights, 1)?;
        if weights != self.morph_weights {
            self.morph_weights.copy_from_slice(weights);
            shape(&self.baked.mesh, weights, &mut self.morphed);
        }
        Ok(())
    }

    /// One more than the highest joint that has weight.
    pub(in crate::animation) fn joints_used(&self) -> usize {
        self.baked.joints_used
    }

    pub(super) fn vertices(&self, run: Range<usize>) -> Vertices<'_> {
        let packs = if self.morphed.is_empty() { &self.baked.packs } else { &self.morphed };
        Vertices { run, count: self.vertex_count(), packs, influences: &self.baked.influences }
    }
}

impl fmt::Debug for SkinnedMesh {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (vertices, joints) = (self.vertex_count(), self.joint_count);
        write!(formatter, "SkinnedMesh of {vertices} vertices on {joints} joints")
    }
}
