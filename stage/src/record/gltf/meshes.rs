//! Meshes, with their values brought within what glTF allows.

use phalanx::Material;
use phalanx::animation::{Mesh, MorphTarget};
use phalanx::glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::Writer;
use super::buffer::{Buffer, Element};
use super::document::{Document, List};
use crate::record::subject::address;

/// Each of the file's meshes has one primitive. Meshes and materials are known by their addresses.
#[derive(Default)]
pub struct Meshes {
    list: List,
    /// By mesh, material and whether it is skinned.
    painted: FxHashMap<(usize, usize, bool), usize>,
    /// Primitives with no material, by mesh and whether it is skinned.
    bare: FxHashMap<(usize, bool), Value>,
    /// Accessors of texture coordinates that are all zero, by their count.
    blank_uvs: FxHashMap<usize, usize>,
}

impl Meshes {
    /// Returns its index.
    pub fn add(&mut self, primitive: Value) -> usize {
        self.list.push(json!({"primitives": [primitive]}))
    }

    pub fn describe(&self, document: &mut Document) {
        document.set_list("meshes", &self.list);
    }
}

impl<'a> Writer<'a> {
    /// The index of a mesh that is stored once. `None` if it has no triangles.
    pub(super) fn shared_mesh(
        &mut self,
        mesh: &'a Mesh,
        material: &'a Material,
        is_skinned: bool,
    ) -> Option<usize> {
        let key = (address(mesh), address(material), is_skinned);
        if !mesh.triangles.is_empty() && !self.meshes.painted.contains_key(&key) {
            let bare = self.meshes.bare.entry((address(mesh), is_skinned)).or_insert_with(|| {
                let mut primitive = geometry(&mut self.buffer, mesh);
                add_targets(&mut self.buffer, mesh, &mut primitive);
                if is_skinned {
                    add_joints(&mut self.buffer, mesh, &mut primitive["attributes"]);
                }
                primitive
            });
            let bare = bare.clone();
            let primitive = self.painted(bare, mesh.positions.len(), material);
            let index = self.meshes.add(primitive);
            self.meshes.painted.insert(key, index);
        }
        self.meshes.painted.get(&key).copied()
    }

    /// A primitive of its own, with no joints or morph targets. The mesh must have triangles.
    pub(super) fn primitive(&mut self, mesh: &Mesh, material: &'a Material) -> Value {
        let bare = geometry(&mut self.buffer, mesh);
        self.painted(bare, mesh.positions.len(), material)
    }

    /// glTF demands texture coordinates of whatever has a texture.
    fn painted(&mut self, mut primitive: Value, vertices: usize, material: &'a Material) -> Value {
        let is_textured = material.textures().iter().any(Option::is_some);
        if is_textured && primitive["attributes"].get("TEXCOORD_0").is_none() {
            let blank = self.meshes.blank_uvs.entry(vertices).or_insert_with(|| {
                self.buffer.attribute(Element::VEC2, &vec![Vec2::ZERO; vertices])
            });
            primitive["attributes"]["TEXCOORD_0"] = (*blank).into();
        }
        primitive["material"] = self.materials.index_of(material, &mut self.buffer).into();
        primitive
    }
}

/// A list that has not a value for each vertex is left out.
fn geometry(buffer: &mut Buffer, mesh: &Mesh) -> Value {
    let count = mesh.positions.len();
    let normals = mapped(&mesh.normals, |normal| normal.normalize_or(Vec3::Z));
    let mut attributes = json!({
        "POSITION": buffer.positions(&mapped(&mesh.positions, finite)),
        "NORMAL": buffer.attribute(Element::VEC3, &normals),
    });
    if mesh.tangents.len() == count {
        let unit = |own: Vec4| own.truncate().normalize_or(Vec3::X).extend(1_f32.copysign(own.w));
        attributes["TANGENT"] =
            buffer.attribute(Element::VEC4, &mapped(&mesh.tangents, unit)).into();
    }
    if mesh.uvs.len() == count {
        let uvs = mapped(&mesh.uvs, |uv| if uv.is_finite() { uv } else { Vec2::ZERO });
        attributes["TEXCOORD_0"] = buffer.attribute(Element::VEC2, &uvs).into();
    }
    if mesh.colors.len() == count {
        let colors = mapped(&mesh.colors, |color| color.map(share));
        attributes["COLOR_0"] = buffer.attribute(Element::VEC4, &colors).into();
    }
    json!({"attributes": attributes, "indices": buffer.triangles(&mesh.triangles)})
}

fn add_targets(buffer: &mut Buffer, mesh: &Mesh, primitive: &mut Value) {
    let count = mesh.positions.len();
    let targets =
        mesh.morph_targets.iter().map(|MorphTarget { positions, normals, tangents, .. }| {
            // A target may not be empty, so it always has positions.
            let mut offsets = mapped(positions, finite);
            offsets.resize(count, Vec3::ZERO);
            let mut target = json!({"POSITION": buffer.positions(&offsets)});
            for (name, list) in [("NORMAL", normals), ("TANGENT", tangents)] {
                if list.len() == count && primitive["attributes"].get(name).is_some() {
                    target[name] = buffer.attribute(Element::VEC3, &mapped(list, finite)).into();
                }
            }
            target
        });
    let targets = Vec::from_iter(targets);
    if !targets.is_empty() {
        primitive["targets"] = targets.into();
    }
}

fn add_joints(buffer: &mut Buffer, mesh: &Mesh, attributes: &mut Value) {
    let (sets, mut joints, mut weights) =
        (mesh.joint_sets(), mesh.joints.clone(), mesh.weights.clone());
    for (joints, weights) in joints.chunks_mut(sets).zip(weights.chunks_mut(sets)) {
        merge_repeats(joints.as_flattened_mut(), weights.as_flattened_mut());
    }
    for set in 0..sets {
        let joints = Vec::from_iter(joints[set..].iter().copied().step_by(sets));
        let weights = Vec::from_iter(weights[set..].iter().copied().step_by(sets));
        attributes[format!("JOINTS_{set}")] = buffer.attribute(Element::JOINTS, &joints).into();
        attributes[format!("WEIGHTS_{set}")] = buffer.attribute(Element::VEC4, &weights).into();
    }
}

/// In glTF, a joint may have only one of a vertex's weights.
fn merge_repeats(joints: &mut [u16], weights: &mut [f32]) {
    for place in 0..joints.len() {
        let is_same = |&other: &usize| joints[other] == joints[place] && weights[other] > 0.0;
        if let Some(first) = (0..place).find(is_same) {
            weights[first] += std::mem::take(&mut weights[place]);
            joints[place] = 0;
        }
    }
}

fn mapped<T: Copy>(list: &[T], mend: impl Fn(T) -> T) -> Vec<T> {
    list.iter().copied().map(mend).collect()
}

fn finite(vector: Vec3) -> Vec3 {
    if vector.is_finite() { vector } else { Vec3::ZERO }
}

/// From 0 to 1. NaN gives 0.
pub fn share(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}
