//! The console's asset files.
//!
//! They are little-endian and have no magic number. The only sign that one is of another kind or
//! version is its length, so that must be exactly what its header says.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Quat, Vec2, Vec3, Vec4};
use half::f16;

use super::bones::{check_bone_count, check_inverse_binds};
use super::clip::{Playback, flat_clip};
use super::mesh::{check_counts, take};
use super::{Drawable, Format, MOST_BYTES};
use crate::animation::error::{Result, require};
use crate::animation::{BoneMatrix, BonePose, Clip, Mesh};

/// The bytes of one bone in one frame.
const POSE_SIZE: usize = 16;

/// Reads the contents of a `.nczxskel` file: each bone's inverse bind matrix.
///
/// # Errors
///
/// If it has no bones or over 256, is not as long as its header says, or has a value that is not
/// finite.
pub fn read_skeleton(bytes: &[u8]) -> Result<Vec<BoneMatrix>> {
    let (mut header, body) = split(bytes, 8)?;
    let bones = count(&mut header);
    check_bone_count(bones)?;
    check_length(bytes, body, bones * size_of::<BoneMatrix>())?;
    let matrix = |mut bytes| BoneMatrix([(); 12].map(|()| f32::from_le_bytes(take(&mut bytes))));
    let matrices: Vec<_> = body.chunks(size_of::<BoneMatrix>()).map(matrix).collect();
    check_inverse_binds(&matrices)?;
    Ok(matrices)
}

/// Reads the contents of a `.nczxmesh` file.
///
/// # Errors
///
/// If its format is over 15, its counts are past the limits, it is not as long as its header says,
/// a position is not finite, or its indices are not whole triangles of its vertices.
pub fn read_mesh(bytes: &[u8]) -> Result<Drawable> {
    let (mut header, body) = split(bytes, 12)?;
    let (vertex_count, index_count) = (count(&mut header), count(&mut header));
    let format = Format::from_bits(header[0].into())?;
    check_counts(vertex_count, index_count)?;
    check_length(bytes, body, vertex_count * format.packed_size() + 2 * index_count)?;
    let (vertices, indices) = body.split_at(vertex_count * format.packed_size());

    let mut lists = Mesh::default();
    for mut vertex in vertices.chunks(format.packed_size()) {
        lists.positions.push(Vec4::from(halves(&mut vertex)).truncate());
        if format.contains(Format::UV) {
            let uv = [(); 2].map(|()| f32::from(u16::from_le_bytes(take(&mut vertex))));
            lists.uvs.push(Vec2::from(uv) / f32::from(u16::MAX));
        }
        if format.contains(Format::COLOR) {
            lists.colors.push(shares(&mut vertex).into());
        }
        if format.contains(Format::NORMAL) {
            lists.normals.push(normal([(); 2].map(|()| i16::from_le_bytes(take(&mut vertex)))));
        }
        if format.contains(Format::SKINNED) {
            lists.joints.push(take(&mut vertex).map(u16::from));
            lists.weights.push(shares(&mut vertex));
        }
    }
    let indices = indices.as_chunks().0.iter().map(|&index| u16::from_le_bytes(index));
    Drawable::new(lists, indices.collect(), format)
}

/// Reads the contents of a `.nczxanim` file, which does not say how many frames make a second: 30
/// is usual.
///
/// Its frames are in the model's frame, so the clip's skeleton is of bones that have no parents.
/// For [`Playback::Looped`], the clip ends with its first frame again, and suits [`Clip::looped`].
///
/// # Errors
///
/// If it has no bones or no frames, has flags, is not as long as its header says, or has a value
/// that is not finite; or if the frame rate is not from 0.001 to 100,000.
pub fn read_clip(bytes: &[u8], frame_rate: f32, playback: Playback) -> Result<Clip> {
    let (mut header, body) = split(bytes, 4)?;
    let [bones, flags] = take(&mut header).map(usize::from);
    let frames = usize::from(u16::from_le_bytes(take(&mut header)));
    require(bones > 0, "the number of bones", "from 1 to 255", bones)?;
    require(flags == 0, "a clip's flags", "0", flags)?;
    require(frames > 0, "the number of frames", "positive", frames)?;
    check_length(bytes, body, frames * bones * POSE_SIZE)?;

    let pose = |(index, mut bytes): (usize, &[u8])| {
        let rotation = rotation(u32::from_le_bytes(take(&mut bytes)));
        let (position, scale) = (halves(&mut bytes).into(), halves(&mut bytes).into());
        let (bone, frame) = (index % bones, index / bones);
        let pose = BonePose::new(position, rotation, scale);
        pose.check(format_args!("bone {bone} in frame {frame}")).map(|()| pose.normalized())
    };
    let poses: Vec<_> = body.chunks(POSE_SIZE).enumerate().map(pose).collect::<Result<_>>()?;
    flat_clip(&poses, bones, frame_rate, playback)
}

/// The header, and the rest.
fn split(bytes: &[u8], header: usize) -> Result<(&[u8], &[u8])> {
    let (length, rule) = (bytes.len(), format_args!("from {header} to {MOST_BYTES} bytes"));
    require((header..=MOST_BYTES).contains(&length), "the file's length", rule, length)?;
    Ok(bytes.split_at(header))
}

fn check_length(bytes: &[u8], body: &[u8], needed: usize) -> Result<()> {
    let whole = bytes.len() - body.len() + needed;
    let rule = format_args!("{whole} bytes, as its header says");
    require(bytes.len() == whole, "the file's length", rule, bytes.len())
}

fn count(header: &mut &[u8]) -> usize {
    u32::from_le_bytes(take(header)) as usize
}

fn halves<const N: usize>(record: &mut &[u8]) -> [f32; N] {
    [(); N].map(|()| f16::from_le_bytes(take(record)).to_f32())
}

/// Four bytes, in each of which 255 stands for 1.
fn shares(record: &mut &[u8]) -> [f32; 4] {
    take(record).map(|byte| f32::from(byte) / f32::from(u8::MAX))
}

/// A direction is a point of the octahedron `|x| + |y| + |z| = 1`, seen along z. The lower half is
/// folded out over the edges of the upper, to fill the corners of a square.
fn normal(coordinates: [i16; 2]) -> Vec3 {
    let point = (Vec2::from(coordinates.map(f32::from)) / f32::from(i16::MAX)).max(Vec2::NEG_ONE);
    let height = 1.0 - point.abs().element_sum();
    (point + point.signum() * height.min(0.0)).extend(height).normalize()
}

/// The lowest two bits name a component that is left out and is positive. Each of the others has
/// ten, from the top down, which hold `(v √2 + 1) · 511.5`.
fn rotation(word: u32) -> Quat {
    let codes = Vec3::from([22, 12, 2].map(|shift| (word >> shift & 0x3ff) as f32));
    let kept = (codes / 511.5 - 1.0) * FRAC_1_SQRT_2;
    let mut components = kept.extend((1.0 - kept.length_squared()).max(0.0).sqrt()).to_array();
    components[(word & 3) as usize..].rotate_right(1);
    Quat::from_array(components)
}
