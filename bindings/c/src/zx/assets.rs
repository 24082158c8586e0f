//! The ZX calls that load assets. Each returns a handle, or 0, as the console's do.

use std::ffi::c_char;

use phalanx::animation::zx::{Context, Format, MOST_INDICES, MOST_VERTICES};

use super::{PhalanxZx, bone_matrices, counted};
use crate::boundary::{Outcome, PhalanxStatus, array, given, guard, text};

/// Runs a call that loads an asset, and gives its handle or zero.
fn load(zx: Option<&mut PhalanxZx>, body: impl FnOnce(&mut Context) -> Outcome<u32>) -> u32 {
    let mut handle = 0;
    guard(|| body(&mut given(zx, "zx")?.context).map(|loaded| handle = loaded));
    handle
}

/// # Safety
///
/// As for [`array`], with the format's stride for each vertex.
unsafe fn vertex_values<'a>(start: *const f32, count: u32, format: Format) -> Outcome<&'a [f32]> {
    let count = counted(count, MOST_VERTICES, "vertex_count")?;
    // SAFETY: the caller vouches for it.
    unsafe { array(start, count * format.stride(), "vertices") }
}

/// Loads a skeleton of 1 to 256 inverse bind matrices. Returns its handle, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_zx_load_skeleton(
    zx: Option<&mut PhalanxZx>,
    inverse_binds: *const f32,
    bone_count: u32,
) -> u32 {
    load(zx, |context| {
        // SAFETY: the header requires this of the caller.
        let matrices = unsafe { bone_matrices(inverse_binds, bone_count, "inverse_binds") }?;
        Ok(context.load_skeleton(matrices)?.to_bits())
    })
}

/// Loads interleaved vertices, each three of which in turn are a triangle. A vertex's weights are scaled
/// to sum to 1. Returns the mesh's handle, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_zx_load_mesh(
    zx: Option<&mut PhalanxZx>,
    vertices: *const f32,
    vertex_count: u32,
    format: u32,
) -> u32 {
    load(zx, |context| {
        let format = Format::from_bits(format)?;
        // SAFETY: the header requires this of the caller.
        let vertices = unsafe { vertex_values(vertices, vertex_count, format) }?;
        Ok(context.load_mesh(vertices, format)?.to_bits())
    })
}

/// The same, with three indices for each triangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_zx_load_mesh_indexed(
    zx: Option<&mut PhalanxZx>,
    vertices: *const f32,
    vertex_count: u32,
    indices: *const u16,
    index_count: u32,
    format: u32,
) -> u32 {
    load(zx, |context| {
        let format = Format::from_bits(format)?;
        let index_count = counted(index_count, MOST_INDICES, "index_count")?;
        // SAFETY: the header requires this of the caller.
        let (vertices, indices) = unsafe {
            (
                vertex_values(vertices, vertex_count, format)?,
                array(indices, index_count, "indices")?,
            )
        };
        Ok(context.load_mesh_indexed(vertices, indices, format)?.to_bits())
    })
}

/// Loads the contents of a .nczxskel file. Returns its handle, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_zx_skeleton_from_bytes(
    zx: Option<&mut PhalanxZx>,
    bytes: *const u8,
    length: usize,
) -> u32 {
    load(zx, |context| {
        // SAFETY: the header requires this of the caller.
        let bytes = unsafe { array(bytes, length, "bytes") }?;
        Ok(context.skeleton_from_bytes(bytes)?.to_bits())
    })
}

/// Loads the contents of a .nczxmesh file. Returns its handle, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_zx_mesh_from_bytes(
    zx: Option<&mut PhalanxZx>,
    bytes: *const u8,
    length: usize,
) -> u32 {
    load(zx, |context| {
        // SAFETY: the header requires this of the caller.
        let bytes = unsafe { array(bytes, length, "bytes") }?;
        Ok(context.mesh_from_bytes(bytes)?.to_bits())
    })
}

/// Loads the contents of a .nczxanim file, to play at so many frames a second: 30 is usual. Returns its
/// handle, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_zx_clip_from_bytes(
    zx: Option<&mut PhalanxZx>,
    bytes: *const u8,
    length: usize,
    frame_rate: f32,
) -> u32 {
    load(zx, |context| {
        // SAFETY: the header requires this of the caller.
        let bytes = unsafe { array(bytes, length, "bytes") }?;
        Ok(context.clip_from_bytes(bytes, frame_rate)?.to_bits())
    })
}

/// Chooses the folder that ids are looked up in. An id is a file's name without its extension.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_zx_open_pack(
    zx: Option<&mut PhalanxZx>,
    folder: *const c_char,
) -> PhalanxStatus {
    // SAFETY: the header requires this of the caller.
    guard(|| Ok(given(zx, "zx")?.context.open_pack(unsafe { text(folder, "folder") }?)?))
}

/// Loads a .nczxskel file of the pack. Returns its handle, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_zx_rom_skeleton(
    zx: Option<&mut PhalanxZx>,
    id: *const c_char,
) -> u32 {
    // SAFETY: the header requires this of the caller.
    load(zx, |context| Ok(context.rom_skeleton(unsafe { text(id, "id") }?)?.to_bits()))
}

/// Loads a .nczxmesh file of the pack. Returns its handle, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_zx_rom_mesh(zx: Option<&mut PhalanxZx>, id: *const c_char) -> u32 {
    // SAFETY: the header requires this of the caller.
    load(zx, |context| Ok(context.rom_mesh(unsafe { text(id, "id") }?)?.to_bits()))
}

/// Loads a .nczxanim file of the pack, to play at so many frames a second. Returns its handle, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_zx_rom_clip(
    zx: Option<&mut PhalanxZx>,
    id: *const c_char,
    frame_rate: f32,
) -> u32 {
    // SAFETY: the header requires this of the caller.
    load(zx, |context| Ok(context.rom_clip(unsafe { text(id, "id") }?, frame_rate)?.to_bits()))
}
