//! The console's calls, and the state that they share.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::bones::{Bones, check_inverse_binds};
use super::clip::Player;
use super::handles::Table;
use super::pack::{self, Pack};
use super::{
    ClipHandle, Drawable, Format, MeshHandle, Playback, SkeletonHandle, read_clip, read_mesh,
    read_skeleton,
};
use crate::animation::error::{Result, require, room};
use crate::animation::{BoneMatrix, Clip, Skinner};

/// The assets that have been loaded, the skeleton that is bound, and the bones that are set.
///
/// Assets last as long as it does. Once each mesh has been drawn and each clip sampled, only
/// loading allocates.
pub struct Context {
    pack: Pack,
    skeletons: Table<Arc<[BoneMatrix]>>,
    meshes: Table<Drawable>,
    clips: Table<Player>,
    bones: Bones,
    /// By the bits of a drawn format.
    skinners: Vec<Skinner>,
}

impl Context {
    /// One in raw mode, with no assets and no bones set.
    ///
    /// # Errors
    ///
    /// If `PHALANX_SIMD` names a back end that cannot be used.
    pub fn new() -> Result<Self> {
        let skinner = |bits| Skinner::new(Format::from_bits(bits)?.layout());
        Ok(Self {
            pack: Pack::default(),
            skeletons: Table::new("skeleton with the handle"),
            meshes: Table::new("mesh with the handle"),
            clips: Table::new("clip with the handle"),
            bones: Bones::new(),
            skinners: (0..Format::SKINNED.to_bits()).map(skinner).collect::<Result<_>>()?,
        })
    }

    /// Loads a skeleton, which is only each bone's inverse bind matrix.
    ///
    /// # Errors
    ///
    /// If there are none or over 256, or one is not finite.
    pub fn load_skeleton(&mut self, inverse_binds: &[BoneMatrix]) -> Result<SkeletonHandle> {
        check_inverse_binds(inverse_binds)?;
        self.skeletons.add(inverse_binds.into()).map(SkeletonHandle::from_bits)
    }

    /// Loads interleaved vertices, each three of which in turn are a triangle.
    ///
    /// A vertex's weights are scaled to sum to 1. If all are zero, it follows its first bone.
    ///
    /// # Errors
    ///
    /// If the values are not a whole number of vertices, there are none or too many, one is not
    /// finite, or a weight is negative.
    pub fn load_mesh(&mut self, vertices: &[f32], format: Format) -> Result<MeshHandle> {
        self.add_mesh(Drawable::unpacked(vertices, &[], format)?)
    }

    /// The same, with three indices for each triangle.
    ///
    /// # Errors
    ///
    /// As [`load_mesh`](Self::load_mesh), or if the indices are none, too many, not whole triangles
    /// or out of range.
    pub fn load_mesh_indexed(
        &mut self,
        vertices: &[f32],
        indices: &[u16],
        format: Format,
    ) -> Result<MeshHandle> {
        require(!indices.is_empty(), "the number of indices", "positive", 0)?;
        self.add_mesh(Drawable::unpacked(vertices, indices, format)?)
    }

    /// Loads the contents of a `.nczxskel` file.
    ///
    /// # Errors
    ///
    /// As [`read_skeleton`].
    pub fn skeleton_from_bytes(&mut self, bytes: &[u8]) -> Result<SkeletonHandle> {
        self.load_skeleton(&read_skeleton(bytes)?)
    }

    /// Loads the contents of a `.nczxmesh` file.
    ///
    /// # Errors
    ///
    /// As [`read_mesh`].
    pub fn mesh_from_bytes(&mut self, bytes: &[u8]) -> Result<MeshHandle> {
        self.add_mesh(read_mesh(bytes)?)
    }

    /// Loads the contents of a `.nczxanim` file, to play at so many frames a second.
    ///
    /// # Errors
    ///
    /// As [`read_clip`].
    pub fn clip_from_bytes(&mut self, bytes: &[u8], frame_rate: f32) -> Result<ClipHandle> {
        self.add_clip(read_clip(bytes, frame_rate, Playback::Looped)?)
    }

    /// Chooses the folder that ids are looked up in. What was loaded from another stays.
    ///
    /// # Errors
    ///
    /// If it is not a folder.
    pub fn open_pack(&mut self, folder: impl AsRef<Path>) -> Result<()> {
        self.pack = Pack::open(folder.as_ref())?;
        Ok(())
    }

    /// Loads the pack's `id.nczxskel`. Each call reads the file, and gives a new handle.
    ///
    /// # Errors
    ///
    /// If no pack is open, the id is not a plain name or is not in the pack, or its file cannot be
    /// read or is not valid.
    pub fn rom_skeleton(&mut self, id: &str) -> Result<SkeletonHandle> {
        self.load_skeleton(&self.pack.read(pack::SKELETON, id, read_skeleton)?)
    }

    /// Loads the pack's `id.nczxmesh`.
    ///
    /// # Errors
    ///
    /// As [`rom_skeleton`](Self::rom_skeleton).
    pub fn rom_mesh(&mut self, id: &str) -> Result<MeshHandle> {
        self.add_mesh(self.pack.read(pack::MESH, id, read_mesh)?)
    }

    /// Loads the pack's `id.nczxanim`, to play at so many frames a second: 30 is usual.
    ///
    /// # Errors
    ///
    /// As [`rom_skeleton`](Self::rom_skeleton), or if the frame rate is not from 0.001 to 100,000.
    pub fn rom_clip(&mut self, id: &str, frame_rate: f32) -> Result<ClipHandle> {
        let read = |bytes: &[u8]| read_clip(bytes, frame_rate, Playback::Looped);
        self.add_clip(self.pack.read(pack::CLIP, id, read)?)
    }

    /// Binds a skeleton, or [`SkeletonHandle::RAW`], until another is bound.
    ///
    /// The bones that are set stay, and the new binding applies to them. So this and
    /// [`set_bones`](Self::set_bones) may come in either order.
    ///
    /// # Errors
    ///
    /// If there is no such skeleton.
    pub fn skeleton_bind(&mut self, skeleton: SkeletonHandle) -> Result<()> {
        let bound = match skeleton {
            SkeletonHandle::RAW => None,
            _ => Some(self.skeletons.get(skeleton.to_bits())?.clone()),
        };
        self.bones.bind(bound);
        Ok(())
    }

    /// Replaces all the bones. With a skeleton bound they are in the model's frame, and in raw mode
    /// they are the palette itself. With none, as at the start, meshes are drawn as they were bound.
    ///
    /// # Errors
    ///
    /// If there are over 256, or one is not finite.
    pub fn set_bones(&mut self, matrices: &[BoneMatrix]) -> Result<()> {
        self.bones.set(matrices)
    }

    /// Replaces all the bones by a clip's, blended between the two frames around a time.
    ///
    /// # Errors
    ///
    /// If there is no such clip, or the time is not finite.
    pub fn sample_clip(
        &mut self,
        clip: ClipHandle,
        seconds: f64,
        playback: Playback,
    ) -> Result<()> {
        self.bones.set(self.clips.get_mut(clip.to_bits())?.sample(seconds, playback)?)
    }

    /// Writes a mesh's vertices as the palette moves them, in [`Format::drawn`] of its format. The
    /// palette does not move a mesh that is not skinned.
    ///
    /// # Errors
    ///
    /// If there is no such mesh, the buffer is shorter than [`Drawable::drawn_length`], or the mesh
    /// gives weight to a bone that is past those that are set, or past the bound skeleton's.
    pub fn draw_mesh(&mut self, mesh: MeshHandle, out: &mut [f32]) -> Result<()> {
        let mesh = self.meshes.get(mesh.to_bits())?;
        let out = room("the vertex buffer", out, mesh.drawn_length())?;
        let (format, palette) = (mesh.format(), self.bones.first(mesh.bone_count())?);
        let is_skinned = format.contains(Format::SKINNED);
        // Skinning writes only positions and normals.
        if !is_skinned || format.contains(Format::UV) || format.contains(Format::COLOR) {
            out.copy_from_slice(mesh.bound_vertices());
        }
        if is_skinned {
            let skinner = &mut self.skinners[format.drawn().to_bits() as usize];
            skinner.skin(mesh.skinned_mesh(), palette, out)?;
        }
        Ok(())
    }

    /// The matrices that move vertices: each bone that is set times its inverse bind matrix, as far
    /// as both go, or in raw mode the bones themselves.
    ///
    /// With no bones set it is identities, one for each of the skeleton's bones, or in raw mode 256.
    pub fn palette(&self) -> &[BoneMatrix] {
        self.bones.palette()
    }

    /// A skeleton's inverse bind matrices.
    ///
    /// # Errors
    ///
    /// If there is no such skeleton.
    pub fn inverse_binds(&self, skeleton: SkeletonHandle) -> Result<&[BoneMatrix]> {
        Ok(self.skeletons.get(skeleton.to_bits())?)
    }

    /// A mesh's format, counts and indices.
    ///
    /// # Errors
    ///
    /// If there is no such mesh.
    pub fn mesh(&self, mesh: MeshHandle) -> Result<&Drawable> {
        self.meshes.get(mesh.to_bits())
    }

    /// A clip as [`read_clip`] makes it for [`Playback::Looped`], to blend or to play in a crowd.
    ///
    /// # Errors
    ///
    /// If there is no such clip.
    pub fn clip(&self, clip: ClipHandle) -> Result<&Clip> {
        self.clips.get(clip.to_bits()).map(Player::clip)
    }

    /// How many frames a clip's file has.
    ///
    /// # Errors
    ///
    /// If there is no such clip.
    pub fn frame_count(&self, clip: ClipHandle) -> Result<usize> {
        self.clips.get(clip.to_bits()).map(|player| player.times().len())
    }

    fn add_mesh(&mut self, mesh: Drawable) -> Result<MeshHandle> {
        self.meshes.add(mesh).map(MeshHandle::from_bits)
    }

    fn add_clip(&mut self, clip: Clip) -> Result<ClipHandle> {
        self.clips.add(Player::new(clip)?).map(ClipHandle::from_bits)
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Context").finish_non_exhaustive()
    }
}
