//! The skeletal animation calls of the Nethercore ZX console, with its counts and its handles.

mod assets;

use std::mem::MaybeUninit;

pub use assets::*;
use phalanx::animation::BoneMatrix;
use phalanx::animation::zx::{
    ClipHandle, Context, Format, MOST_BONES, MeshHandle, Playback, SkeletonHandle,
};
use rayon::ThreadPool;

use crate::boundary::{Outcome, PhalanxStatus, array, buffer, copy_out, given, guard, pool};

/// A flag of a vertex format: two values after the position's three.
pub const PHALANX_ZX_FORMAT_UV: u32 = 1;
/// Then three: red, green and blue.
pub const PHALANX_ZX_FORMAT_COLOR: u32 = 2;
/// Then three.
pub const PHALANX_ZX_FORMAT_NORMAL: u32 = 4;
/// Then five: a word whose bytes are four bone indices, lowest first, and their weights. Put the word in
/// place with memcpy.
pub const PHALANX_ZX_FORMAT_SKINNED: u32 = 8;
/// A format of positions and bones.
pub const PHALANX_ZX_FORMAT_POS_SKINNED: u32 = PHALANX_ZX_FORMAT_SKINNED;
/// The same with normals.
pub const PHALANX_ZX_FORMAT_POS_NORMAL_SKINNED: u32 =
    PHALANX_ZX_FORMAT_NORMAL | PHALANX_ZX_FORMAT_SKINNED;
/// The same with UVs and normals.
pub const PHALANX_ZX_FORMAT_POS_UV_NORMAL_SKINNED: u32 =
    PHALANX_ZX_FORMAT_UV | PHALANX_ZX_FORMAT_POS_NORMAL_SKINNED;
/// The most bones of a skeleton, or that can be set.
pub const PHALANX_ZX_MOST_BONES: u32 = 256;

/// What the ZX console keeps in globals: its assets, the skeleton that is bound and the bones that are
/// set. A matrix is 12 values: its X, Y and Z axes, and then its translation.
pub struct PhalanxZx {
    context: Context,
    pool: ThreadPool,
}

/// What a ZX mesh is made of.
#[repr(C)]
pub struct PhalanxZxMeshInfo {
    /// As it was loaded. It is drawn in this without PHALANX_ZX_FORMAT_SKINNED.
    pub format: u32,
    /// How many vertices it has.
    pub vertex_count: u32,
    /// With none, each three vertices in turn are a triangle.
    pub index_count: u32,
    /// One more than the highest bone that has any weight, or zero if it is not skinned.
    pub bone_count: u32,
    /// How many values it is drawn as.
    pub drawn_length: usize,
}

/// What a ZX clip is made of.
#[repr(C)]
pub struct PhalanxZxClipInfo {
    /// How many bones it sets.
    pub bone_count: u32,
    /// How many frames its file has.
    pub frame_count: u32,
}

fn look(zx: Option<&PhalanxZx>) -> Outcome<&Context> {
    Ok(&given(zx, "zx")?.context)
}

/// A count that is past its limit may well be past its array too, so no slice is made of it.
fn counted(count: u32, most: usize, name: &str) -> Outcome<usize> {
    if count as usize > most {
        return Err(format!("{name} must be at most {most}, not {count}").into());
    }
    Ok(count as usize)
}

/// # Safety
///
/// As for [`array`], with 12 values for each bone.
unsafe fn bone_matrices<'a>(
    start: *const f32,
    count: u32,
    name: &str,
) -> Outcome<&'a [BoneMatrix]> {
    let count = counted(count, MOST_BONES, "bone_count")?;
    // SAFETY: a `BoneMatrix` is a transparent `[f32; 12]`, and the caller vouches for the rest.
    unsafe { array(start.cast(), count, name) }
}

/// Makes a ZX context in raw mode, with no assets and no bones set. Zero `threads` is one for each core.
/// Only a mesh of over 16,000 vertices gains from more than one.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_zx_new(
    threads: usize,
    out: Option<&mut MaybeUninit<Box<PhalanxZx>>>,
) -> PhalanxStatus {
    guard(|| {
        let out = given(out, "out")?;
        out.write(Box::new(PhalanxZx { context: Context::new()?, pool: pool(threads)? }));
        Ok(())
    })
}

/// Frees a ZX context, which may be null, with all its assets.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_zx_free(zx: Option<Box<PhalanxZx>>) {
    drop(zx);
}

/// How many values a vertex has in a format from 0 to 15.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_zx_format_stride(
    format: u32,
    out: Option<&mut MaybeUninit<usize>>,
) -> PhalanxStatus {
    guard(|| {
        given(out, "out")?.write(Format::from_bits(format)?.stride());
        Ok(())
    })
}

/// Binds a skeleton, or with 0 chooses raw mode, until the next such call. The bones that are set stay,
/// and the new binding applies to them.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_zx_skeleton_bind(
    zx: Option<&mut PhalanxZx>,
    skeleton: u32,
) -> PhalanxStatus {
    guard(|| Ok(given(zx, "zx")?.context.skeleton_bind(SkeletonHandle::from_bits(skeleton))?))
}

/// Replaces all the bones by up to 256 matrices. With a skeleton bound they are in the model's frame, and
/// in raw mode they are the palette itself. With none, meshes are drawn as they were bound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_zx_set_bones(
    zx: Option<&mut PhalanxZx>,
    matrices: *const f32,
    bone_count: u32,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let matrices = unsafe { bone_matrices(matrices, bone_count, "matrices") }?;
        Ok(given(zx, "zx")?.context.set_bones(matrices)?)
    })
}

/// Replaces all the bones by a clip's, blended between the two frames around a time. If `looped` is zero,
/// the last frame is held. Otherwise the first follows it, one frame's time later.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_zx_sample_clip(
    zx: Option<&mut PhalanxZx>,
    clip: u32,
    seconds: f64,
    looped: u8,
) -> PhalanxStatus {
    guard(|| {
        let PhalanxZx { context, pool } = given(zx, "zx")?;
        let playback = if looped == 0 { Playback::Clamped } else { Playback::Looped };
        Ok(pool.install(|| context.sample_clip(ClipHandle::from_bits(clip), seconds, playback))?)
    })
}

/// Writes a mesh's `drawn_length` values: its vertices as the palette moves them, without bone indices and
/// weights. The palette must have the mesh's `bone_count`, and does not move a mesh that is not skinned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_zx_draw_mesh(
    zx: Option<&mut PhalanxZx>,
    mesh: u32,
    out: *mut f32,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let out = unsafe { buffer(out, length, "out") }?;
        let (PhalanxZx { context, pool }, mesh) = (given(zx, "zx")?, MeshHandle::from_bits(mesh));
        let needed = context.mesh(mesh)?.drawn_length();
        if length != needed {
            return Err(format!("out has {length} values, but the mesh has {needed}").into());
        }
        Ok(pool.install(|| context.draw_mesh(mesh, out))?)
    })
}

/// How many matrices the palette has: as many as both the bones that are set and the bound skeleton have.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_zx_get_palette_size(
    zx: Option<&PhalanxZx>,
    bone_count: Option<&mut MaybeUninit<u32>>,
) -> PhalanxStatus {
    guard(|| {
        given(bone_count, "bone_count")?.write(look(zx)?.palette().len() as u32);
        Ok(())
    })
}

/// Writes the matrices that move vertices: each bone times its inverse bind matrix, or in raw mode the bone
/// itself. With no bones set they are identities, one for each of the skeleton's bones, or in raw mode 256.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_zx_get_palette(
    zx: Option<&PhalanxZx>,
    out: *mut f32,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let out = unsafe { buffer(out, length, "out") }?;
        copy_out(out, bytemuck::cast_slice(look(zx)?.palette()), "the palette")
    })
}

/// How many bones a skeleton has.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_zx_get_skeleton_size(
    zx: Option<&PhalanxZx>,
    skeleton: u32,
    bone_count: Option<&mut MaybeUninit<u32>>,
) -> PhalanxStatus {
    guard(|| {
        let matrices = look(zx)?.inverse_binds(SkeletonHandle::from_bits(skeleton))?;
        given(bone_count, "bone_count")?.write(matrices.len() as u32);
        Ok(())
    })
}

/// A mesh's format and counts.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_zx_get_mesh(
    zx: Option<&PhalanxZx>,
    mesh: u32,
    out: Option<&mut MaybeUninit<PhalanxZxMeshInfo>>,
) -> PhalanxStatus {
    guard(|| {
        let mesh = look(zx)?.mesh(MeshHandle::from_bits(mesh))?;
        given(out, "out")?.write(PhalanxZxMeshInfo {
            format: mesh.format().to_bits(),
            vertex_count: mesh.vertex_count() as u32,
            index_count: mesh.indices().len() as u32,
            bone_count: mesh.bone_count() as u32,
            drawn_length: mesh.drawn_length(),
        });
        Ok(())
    })
}

/// Writes a mesh's indices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_zx_get_indices(
    zx: Option<&PhalanxZx>,
    mesh: u32,
    out: *mut u16,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let out = unsafe { buffer(out, length, "out") }?;
        copy_out(out, look(zx)?.mesh(MeshHandle::from_bits(mesh))?.indices(), "the list of indices")
    })
}

/// A clip's counts.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_zx_get_clip(
    zx: Option<&PhalanxZx>,
    clip: u32,
    out: Option<&mut MaybeUninit<PhalanxZxClipInfo>>,
) -> PhalanxStatus {
    guard(|| {
        let (context, clip) = (look(zx)?, ClipHandle::from_bits(clip));
        given(out, "out")?.write(PhalanxZxClipInfo {
            bone_count: context.clip(clip)?.skeleton().bones().len() as u32,
            frame_count: context.frame_count(clip)? as u32,
        });
        Ok(())
    })
}
