//! A skeleton with its meshes and clips, as a file has them.

use std::sync::Arc;

use glam::Vec3;

use super::error::{AnimationError, Result};
use super::{
    BoneMatrix, Clip, Playhead, Poses, Skeleton, Skin, SkinnedMesh, Skinner, VertexLayout,
};
use crate::material::Material;

/// All that a glTF file animates. Each node is the bone of the same index.
#[derive(Clone, Debug)]
pub struct Character {
    pub(super) skeleton: Skeleton,
    pub(super) skins: Vec<Skin>,
    pub(super) parts: Vec<Part>,
    pub(super) clips: Vec<Clip>,
    pub(super) warnings: Vec<String>,
}

/// One primitive of the mesh on a node.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// The node. It moves the part only if that is not skinned.
    pub bone: usize,
    /// With the node's morph weights.
    pub mesh: SkinnedMesh,
    /// Its skin. A part that is not skinned has one whose only joint is its node.
    pub skin: Skin,
    /// Whether the file gives it a skin.
    pub is_skinned: bool,
    /// How it looks. The mesh's own colours multiply this one's.
    pub material: Arc<Material>,
}

/// Skinned vertices.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Surface {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

impl Character {
    /// All its nodes.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// In the file's order.
    pub fn skins(&self) -> &[Skin] {
        &self.skins
    }

    /// In the order of their nodes, and then of their primitives.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// In the file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The first clip with this name.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn clip_named(&self, name: &str) -> Result<&Clip> {
        let found = self.clips.iter().find(|clip| clip.name() == name);
        found.ok_or_else(|| AnimationError::Unknown { what: "clip", id: name.to_owned() })
    }

    /// What in the file was left out or approximated.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The vertices of all its skinned parts in turn, at a time in a clip or at rest, morphs included.
    ///
    /// This is for one pose. For each frame, keep a [`Poses`] and a [`Skinner`].
    ///
    /// # Errors
    ///
    /// If the clip is of another skeleton, or its time is not finite.
    pub fn surface(&self, playhead: Option<Playhead>) -> Result<Surface> {
        let mut poses = Poses::new(&self.skeleton, 1)?;
        playhead.map(|playhead| poses.sample(&[playhead])).transpose()?;
        let mut models = vec![BoneMatrix::IDENTITY; self.skeleton.bones().len()];
        poses.model_matrices(&mut models)?;

        let (mut skinner, mut surface) = (Skinner::new(VertexLayout::NORMALS)?, Surface::default());
        for part in self.parts.iter().filter(|part| part.is_skinned) {
            let mesh = playhead.map_or_else(|| Ok(part.mesh.clone()), |at| part.mesh_at(at))?;
            let joints = part.skin.bones().iter().zip(part.skin.inverse_binds());
            let palette: Vec<_> = joints.map(|(&bone, &bind)| models[bone] * bind).collect();
            let mut vertices = vec![[Vec3::ZERO; 2]; mesh.vertex_count()];
            skinner.skin(&mesh, &palette, bytemuck::cast_slice_mut(&mut vertices))?;
            surface.positions.extend(vertices.iter().map(|[position, _]| position));
            surface.normals.extend(vertices.iter().map(|[_, normal]| normal));
        }
        Ok(surface)
    }
}

impl Part {
    /// Its mesh, with the morph weights that a clip gives it.
    ///
    /// # Errors
    ///
    /// If the clip has another number of them, or its time is not finite.
    pub fn mesh_at(&self, playhead: Playhead) -> Result<SkinnedMesh> {
        let (mut mesh, mut weights) = (self.mesh.clone(), self.mesh.morph_weights().to_vec());
        if !weights.is_empty() && playhead.morph_weights(self.bone, &mut weights)? {
            mesh.set_morph_weights(&weights)?;
        }
        Ok(mesh)
    }
}
