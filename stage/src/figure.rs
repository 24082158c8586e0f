//! Characters, and skinned meshes with their palettes.

use std::sync::Arc;

use phalanx::animation::zx::{Context, Format, MeshHandle};
use phalanx::animation::{
    AnimationError, BoneMatrix, BonePose, Character, Playhead, Poses, SkinnedMesh,
};
use phalanx::glam::Vec3;
use phalanx::{Aabb, Material};

use crate::Origin;

type Result<T> = std::result::Result<T, AnimationError>;

/// A character in one pose.
#[derive(Clone, Debug)]
pub struct Figure {
    /// What it stands for.
    pub origin: Origin,
    /// Takes its file's axes to the stage. [`Y_UP`](phalanx::animation::Y_UP) stands a glTF upright.
    pub placement: BoneMatrix,
    character: Arc<Character>,
    pose: Vec<BonePose>,
    /// Each bone's, in the character's own frame.
    matrices: Vec<BoneMatrix>,
    meshes: Vec<SkinnedMesh>,
}

impl Figure {
    /// A character with each of its bones in a pose relative to its parent.
    ///
    /// # Errors
    ///
    /// If there is not one valid pose for each bone.
    pub fn new(
        origin: Origin,
        character: &Arc<Character>,
        placement: impl Into<BoneMatrix>,
        pose: Vec<BonePose>,
    ) -> Result<Self> {
        let mut matrices = vec![BoneMatrix::IDENTITY; character.skeleton().bones().len()];
        character.skeleton().compose(&pose, &mut matrices)?;
        let meshes = character.parts().iter().map(|part| part.mesh.clone()).collect();
        let (placement, character) = (placement.into(), Arc::clone(character));
        Ok(Self { origin, placement, character, pose, matrices, meshes })
    }

    /// A character at a time in one of its clips, morphs included.
    ///
    /// # Errors
    ///
    /// If the clip is of another skeleton, or the time is not finite.
    pub fn playing(
        origin: Origin,
        character: &Arc<Character>,
        placement: impl Into<BoneMatrix>,
        playhead: Playhead,
    ) -> Result<Self> {
        let (mut poses, mut pose) =
            (Poses::new(character.skeleton(), 1)?, character.skeleton().rest_pose());
        poses.sample(&[playhead])?;
        poses.get(0, &mut pose)?;
        let meshes = character.parts().iter().map(|part| part.mesh_at(playhead));
        Ok(Self {
            meshes: meshes.collect::<Result<_>>()?,
            ..Self::new(origin, character, placement, pose)?
        })
    }

    /// What it is.
    pub fn character(&self) -> &Arc<Character> {
        &self.character
    }

    /// Each bone's, relative to its parent.
    pub fn pose(&self) -> &[BonePose] {
        &self.pose
    }

    /// Each bone's frame on the stage.
    pub fn bone_matrices(&self) -> impl Iterator<Item = BoneMatrix> {
        self.matrices.iter().map(|&matrix| self.placement * matrix)
    }

    /// Each part's mesh, with its morph weights.
    pub fn meshes(&self) -> &[SkinnedMesh] {
        &self.meshes
    }

    /// Each part, with a bound palette.
    pub fn skinned(&self) -> impl Iterator<Item = Skinned> {
        self.character.parts().iter().zip(&self.meshes).map(|(part, mesh)| {
            let joints = part.skin.bones().iter().map(|&bone| self.placement * self.matrices[bone]);
            let inverse_binds = part.skin.inverse_binds().to_vec();
            let palette = Palette::Bound { joints: joints.collect(), inverse_binds };
            Skinned { mesh: mesh.clone(), material: Arc::clone(&part.material), palette }
        })
    }
}

/// The matrices that move a skinned mesh to the stage. A renderer must handle each form, so there will
/// be no others.
#[derive(Clone, Debug, PartialEq)]
pub enum Palette {
    /// Each takes a vertex from the bind pose to the stage.
    Raw(Vec<BoneMatrix>),
    /// The GPU multiplies each joint by its inverse bind.
    Bound {
        /// Each joint's frame on the stage.
        joints: Vec<BoneMatrix>,
        /// Each takes a vertex from the bind pose to its joint's frame.
        inverse_binds: Vec<BoneMatrix>,
    },
}

impl Palette {
    /// What takes a vertex that follows one joint from the bind pose to the stage.
    fn matrix(&self, joint: usize) -> BoneMatrix {
        match self {
            Self::Raw(matrices) => matrices[joint],
            Self::Bound { joints, inverse_binds } => joints[joint] * inverse_binds[joint],
        }
    }
}

/// A skinned mesh in one pose.
#[derive(Clone, Debug)]
pub struct Skinned {
    /// How it looks.
    pub material: Arc<Material>,
    mesh: SkinnedMesh,
    palette: Palette,
}

impl Skinned {
    /// Pairs a mesh with its palette, which may be longer than it needs, as a ZX console's is.
    ///
    /// # Panics
    ///
    /// If a list of the palette is shorter than the mesh's [joint count](SkinnedMesh::joint_count).
    pub fn new(mesh: SkinnedMesh, mut palette: Palette, material: Arc<Material>) -> Self {
        let fit = |list: &mut Vec<BoneMatrix>| {
            assert!(list.len() >= mesh.joint_count(), "a palette needs a matrix for each joint");
            list.truncate(mesh.joint_count());
        };
        match &mut palette {
            Palette::Raw(matrices) => fit(matrices),
            Palette::Bound { joints, inverse_binds } => {
                [joints, inverse_binds].into_iter().for_each(fit)
            }
        }
        Self { material, mesh, palette }
    }

    /// A ZX mesh as [`Context::draw_mesh`] would draw it now. `placement` takes its axes to the stage.
    ///
    /// ```
    /// # use std::sync::Arc;
    /// # use phalanx::animation::zx::{Context, MeshHandle};
    /// # use phalanx::animation::{AnimationError, Y_UP};
    /// # use phalanx::{Material, Pose, glam::Vec3};
    /// # use phalanx_stage::{Skinned, Stage};
    /// # fn show(stage: &mut Stage, zx: &Context, mesh: MeshHandle, skin: Arc<Material>) -> Result<(), AnimationError> {
    /// stage.skinned.push(Skinned::from_zx(zx, mesh, Pose::new(Vec3::ZERO, Y_UP), skin)?);
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such mesh, or it gives weight to a bone that is past the context's palette.
    pub fn from_zx(
        context: &Context,
        mesh: MeshHandle,
        placement: impl Into<BoneMatrix>,
        material: Arc<Material>,
    ) -> Result<Self> {
        let (drawable, placement) = (context.mesh(mesh)?, placement.into());
        let is_skinned = drawable.format().contains(Format::SKINNED);
        let palette = if is_skinned { context.palette() } else { &[BoneMatrix::IDENTITY] };
        let count = drawable.skinned_mesh().joint_count().min(palette.len());
        let mesh = drawable.skinned_mesh().with_joint_count(count)?;
        let placed = palette[..count].iter().map(|&matrix| placement * matrix);
        Ok(Self::new(mesh, Palette::Raw(placed.collect()), material))
    }

    /// With its morph weights.
    pub fn mesh(&self) -> &SkinnedMesh {
        &self.mesh
    }

    /// What moves it.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// Nearly a box around it. A large mesh is judged by a sample of its vertices, and morphs are left out.
    pub(crate) fn bounds(&self) -> Aabb {
        const SAMPLES: usize = 400;

        let mesh = self.mesh.mesh();
        let matrices =
            Vec::from_iter((0..self.mesh.joint_count()).map(|at| self.palette.matrix(at)));
        let (count, sets) = (mesh.positions.len(), mesh.joint_sets());
        Aabb::around((0..count).step_by(count.div_ceil(SAMPLES)).map(|vertex| -> Vec3 {
            let own = vertex * sets..(vertex + 1) * sets;
            let joints = mesh.joints[own.clone()].as_flattened().iter();
            let moved =
                joints.map(|&at| matrices[usize::from(at)].transform_point(mesh.positions[vertex]));
            moved.zip(mesh.weights[own].as_flattened()).map(|(at, &weight)| at * weight).sum()
        }))
    }
}
