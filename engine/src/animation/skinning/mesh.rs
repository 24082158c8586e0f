//! A mesh that has been checked, and baked for the kernels.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec4};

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
    morphed: Mesh,
}

struct Baked {
    mesh: Mesh,
    /// Where each vertex's influences begin, and then where the last one's end.
    starts: Vec<u32>,
    influences: Vec<Influence>,
    /// One more than the highest joint that has any.
    joints_used: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Influence {
    pub joint: u32,
    pub weight: f32,
}

/// A run of a mesh's vertices.
#[derive(Clone, Copy)]
pub(super) struct Vertices<'a> {
    pub positions: &'a [Vec3],
    pub normals: &'a [Vec3],
    /// Empty if the mesh has none.
    pub tangents: &'a [Vec4],
    starts: &'a [u32],
    influences: &'a [Influence],
}

impl Vertices<'_> {
    /// There is at least one.
    #[inline(always)]
    pub fn influences(&self, vertex: usize) -> &[Influence] {
        &self.influences[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }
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
        in_range(
            "the number of sets of joints",
            mesh.joints.len().max(mesh.positions.len()),
            1 << 30,
        )?;
        mesh.complete(joint_count)?;
        let (mut starts, mut influences) = (vec![0], Vec::new());
        for own in mesh.influences() {
            influences.extend(own.map(|(joint, weight)| Influence { joint: joint.into(), weight }));
            starts.push(influences.len() as u32);
        }
        let joints_used = influences.iter().map(|own| own.joint as usize + 1).max().unwrap_or(1);
        let morph_weights = vec![0.0; mesh.morph_targets.len()];
        let baked = Arc::new(Baked { mesh, starts, influences, joints_used });
        Ok(Self { baked, joint_count, morph_weights, morphed: Mesh::default() })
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
        if weights == self.morph_weights {
            return Ok(());
        }
        self.morph_weights.copy_from_slice(weights);
        let (mesh, Mesh { positions, normals, tangents, .. }) =
            (&self.baked.mesh, &mut self.morphed);
        positions.clone_from(&mesh.positions);
        normals.clone_from(&mesh.normals);
        tangents.clone_from(&mesh.tangents);
        for (target, &weight) in mesh.morph_targets.iter().zip(weights).filter(|(_, w)| **w != 0.0)
        {
            positions.iter_mut().zip(&target.positions).for_each(|(sum, &by)| *sum += by * weight);
            normals.iter_mut().zip(&target.normals).for_each(|(sum, &by)| *sum += by * weight);
            let tangents = tangents.iter_mut().zip(&target.tangents);
            tangents.for_each(|(sum, &by)| *sum += (by * weight).extend(0.0));
        }
        Ok(())
    }

    pub(in crate::animation) fn joints_used(&self) -> usize {
        self.baked.joints_used
    }

    pub(super) fn vertices(&self, run: Range<usize>) -> Vertices<'_> {
        let shape = if self.morphed.positions.is_empty() { self.mesh() } else { &self.morphed };
        Vertices {
            positions: &shape.positions[run.clone()],
            normals: &shape.normals[run.clone()],
            tangents: shape.tangents.get(run.clone()).unwrap_or_default(),
            starts: &self.baked.starts[run.start..=run.end],
            influences: &self.baked.influences,
        }
    }
}

impl fmt::Debug for SkinnedMesh {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (vertices, joints) = (self.vertex_count(), self.joint_count);
        write!(formatter, "SkinnedMesh of {vertices} vertices on {joints} joints")
    }
}
