//! A mesh in one of the console's formats, checked and ready to be drawn.

use std::fmt;

use glam::{Vec2, Vec3};

use super::{Format, MOST_BONES, MOST_INDICES, MOST_VERTICES};
use crate::animation::error::{Result, require};
use crate::animation::{Mesh, SkinnedMesh};

/// A mesh with its format and its indices.
#[derive(Clone)]
pub struct Drawable {
    format: Format,
    indices: Vec<u16>,
    skinned: SkinnedMesh,
    /// In the drawn format, as it was bound.
    vertices: Vec<f32>,
}

impl Drawable {
    /// The format that it was loaded in. It is drawn in [`Format::drawn`] of this.
    pub fn format(&self) -> Format {
        self.format
    }

    /// How many vertices it has.
    pub fn vertex_count(&self) -> usize {
        self.skinned.vertex_count()
    }

    /// How many `f32`s it is drawn as.
    pub fn drawn_length(&self) -> usize {
        self.vertices.len()
    }

    /// Three for each triangle. With none, each three vertices in turn are a triangle.
    pub fn indices(&self) -> &[u16] {
        &self.indices
    }

    /// One more than the highest bone that has any weight, or zero if it is not skinned.
    pub fn bone_count(&self) -> usize {
        if self.format.contains(Format::SKINNED) { self.skinned.joint_count() } else { 0 }
    }

    /// The mesh for a [`Skinner`](crate::animation::Skinner), with palettes of
    /// [`bone_count`](Self::bone_count) matrices. If it is not skinned, it follows a single joint.
    ///
    /// Like any such mesh, this has normals even if the format has none.
    pub fn skinned_mesh(&self) -> &SkinnedMesh {
        &self.skinned
    }

    pub(super) fn bound_vertices(&self) -> &[f32] {
        &self.vertices
    }

    /// From interleaved `f32`s.
    pub(super) fn unpacked(values: &[f32], indices: &[u16], format: Format) -> Result<Self> {
        let (length, stride) = (values.len(), format.stride());
        let rule = format_args!("a multiple of {stride} in format {}", format.to_bits());
        require(length % stride == 0, "the number of values of the vertices", rule, length)?;
        check_counts(length / stride, indices.len())?;

        // Bone indices may have the bits of a signalling NaN, which a move as a float can change.
        let words: &[u32] = bytemuck::cast_slice(values);
        let mut lists = Mesh::default();
        for mut vertex in words.chunks(stride) {
            lists.positions.push(Vec3::from(floats(&mut vertex)));
            if format.contains(Format::UV) {
                lists.uvs.push(Vec2::from(floats(&mut vertex)));
            }
            if format.contains(Format::COLOR) {
                lists.colors.push(Vec3::from(floats(&mut vertex)).extend(1.0));
            }
            if format.contains(Format::NORMAL) {
                lists.normals.push(Vec3::from(floats(&mut vertex)));
            }
            if format.contains(Format::SKINNED) {
                let [bones] = take(&mut vertex);
                lists.joints.push(bones.to_le_bytes().map(u16::from));
                lists.weights.push(floats(&mut vertex));
            }
        }
        Self::new(lists, indices.to_vec(), format)
    }

    /// From lists that have the format's fields and no triangles, and have passed [`check_counts`].
    pub(super) fn new(mut lists: Mesh, indices: Vec<u16>, format: Format) -> Result<Self> {
        lists.triangles = if indices.is_empty() {
            let count = lists.positions.len() as u32 / 3;
            (0..count).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect()
        } else {
            indices.as_chunks().0.iter().map(|triangle| triangle.map(u32::from)).collect()
        };
        let vertices = interleave(&lists, format.drawn());
        let skinned = SkinnedMesh::new(lists, MOST_BONES)?;
        let skinned = skinned.with_joint_count(skinned.joints_used())?;
        Ok(Self { format, indices, skinned, vertices })
    }
}

impl fmt::Debug for Drawable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (vertices, format) = (self.vertex_count(), self.format.to_bits());
        write!(formatter, "Drawable of {vertices} vertices in format {format}")
    }
}

pub(super) fn check_counts(vertices: usize, indices: usize) -> Result<()> {
    let rule = format_args!("from 1 to {MOST_VERTICES}");
    require((1..=MOST_VERTICES).contains(&vertices), "the number of vertices", rule, vertices)?;
    let holds = indices.is_multiple_of(3) && indices <= MOST_INDICES;
    let rule = format_args!("a multiple of 3, and at most {MOST_INDICES}");
    require(holds, "the number of indices", rule, indices)
}

/// Takes the next field of a record whose length has been checked.
pub(super) fn take<T: Copy, const N: usize>(record: &mut &[T]) -> [T; N] {
    let (field, rest) = record.split_first_chunk().expect("a record holds its fields");
    *record = rest;
    *field
}

fn floats<const N: usize>(vertex: &mut &[u32]) -> [f32; N] {
    take(vertex).map(f32::from_bits)
}

fn interleave(lists: &Mesh, format: Format) -> Vec<f32> {
    let mut values = Vec::with_capacity(lists.positions.len() * format.stride());
    for (vertex, position) in lists.positions.iter().enumerate() {
        values.extend(position.to_array());
        values.extend(lists.uvs.get(vertex).into_iter().flat_map(Vec2::to_array));
        values.extend(lists.colors.get(vertex).into_iter().flat_map(|c| c.truncate().to_array()));
        values.extend(lists.normals.get(vertex).into_iter().flat_map(Vec3::to_array));
    }
    values
}
