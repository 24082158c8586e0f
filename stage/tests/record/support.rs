//! Making a file, and playing it.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use phalanx::animation::{BoneMatrix, Character, Mesh, Skinner, VertexLayout, Y_UP};
use phalanx::glam::{Affine3A, Vec3};
use phalanx::{Material, Pose};
use phalanx_stage::{Figure, Origin, Palette, Piece, Prop, Recording, Skinned, Stage};
use serde_json::Value;

/// A file whose frames are a second apart.
pub struct File {
    pub json: Value,
    binary: Vec<u8>,
    character: Arc<Character>,
}

impl File {
    /// `fill` is given each frame's number and an empty stage. The file is also left in
    /// `target/tmp/record`, for a validator to check.
    pub fn record(name: &str, frames: u16, mut fill: impl FnMut(u16, &mut Stage)) -> Self {
        let (mut stage, mut recording, mut bytes) = (Stage::new(), Recording::new(), Vec::new());
        for frame in 0..frames {
            stage.clear();
            fill(frame, &mut stage);
            recording.capture(frame.into(), &stage).unwrap();
        }
        recording.write_glb(&mut bytes).unwrap();
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("record");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("{name}.glb")), &bytes).unwrap();

        let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap());
        let (json, rest) = bytes[20..].split_at(length as usize);
        Self {
            json: serde_json::from_slice(json).unwrap(),
            binary: rest.get(8..).unwrap_or_default().to_vec(),
            character: Arc::new(Character::from_bytes(&bytes).unwrap()),
        }
    }

    /// How many items a list of the root has.
    pub fn count(&self, list: &str) -> usize {
        self.json[list].as_array().map_or(0, Vec::len)
    }

    pub fn view(&self, index: &Value) -> &[u8] {
        let view = &self.json["bufferViews"][number(index)];
        &self.binary[number(&view["byteOffset"])..][..number(&view["byteLength"])]
    }

    pub fn floats(&self, accessor: &Value) -> Vec<f32> {
        let bytes = self.view(&self.json["accessors"][number(accessor)]["bufferView"]);
        bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    }

    /// Each channel's path and sampler.
    pub fn channels_of(&self, name: &str) -> Vec<(&str, &Value)> {
        let (animation, node) = (&self.json["animations"][0], self.node(name));
        let all = animation["channels"].as_array().into_iter().flatten();
        let own = all.filter(|channel| channel["target"]["node"] == node).map(|channel| {
            let sampler = &animation["samplers"][number(&channel["sampler"])];
            (channel["target"]["path"].as_str().unwrap(), sampler)
        });
        own.collect()
    }

    pub fn node(&self, name: &str) -> usize {
        self.character.skeleton().bone_named(name).unwrap()
    }

    pub fn child(&self, parent: &str, name: &str) -> usize {
        let (bones, parent) = (self.character.skeleton().bones(), Some(self.node(parent)));
        bones.iter().position(|bone| bone.parent == parent && bone.name == name).unwrap()
    }

    /// A node's frame, with z up.
    pub fn frame_at(&self, node: usize, seconds: f64) -> Affine3A {
        self.at(seconds).bone_matrices().nth(node).unwrap().into()
    }

    /// Those of all its meshes, with z up.
    pub fn vertices_at(&self, seconds: f64) -> Vec<Vec3> {
        self.at(seconds).skinned().flat_map(|part| vertices(&part)).collect()
    }

    /// The whole file, as one character.
    pub fn at(&self, seconds: f64) -> Figure {
        let (origin, all, upright) =
            (Origin::Other(0), &self.character, Pose::new(Vec3::ZERO, Y_UP));
        match all.clips().first() {
            Some(clip) => Figure::playing(origin, all, upright, clip.at(seconds)).unwrap(),
            None => Figure::new(origin, all, upright, all.skeleton().rest_pose()).unwrap(),
        }
    }
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

pub fn palette(skinned: &Skinned) -> Vec<BoneMatrix> {
    match skinned.palette() {
        Palette::Raw(matrices) => matrices.clone(),
        Palette::Bound { joints, inverse_binds } => {
            joints.iter().zip(inverse_binds).map(|(&joint, &bind)| joint * bind).collect()
        }
    }
}

/// As the CPU's kernel skins them.
pub fn vertices(skinned: &Skinned) -> Vec<Vec3> {
    let mut out = vec![Vec3::ZERO; skinned.mesh().vertex_count()];
    let mut skinner = Skinner::new(VertexLayout::POSITIONS).unwrap();
    skinner.skin(skinned.mesh(), &palette(skinned), bytemuck::cast_slice_mut(&mut out)).unwrap();
    out
}

pub fn triangle() -> Mesh {
    let mut mesh = Mesh::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]]);
    mesh.normals = vec![Vec3::Z; 3];
    mesh
}

/// A triangle at a place, made afresh.
pub fn prop(id: u64, name: &str, position: Vec3, material: impl Into<Arc<Material>>) -> Prop {
    let piece = Piece::new(Arc::new(triangle()), material.into());
    let mut prop = Prop::new(Origin::Other(id), Pose { position, ..Pose::IDENTITY }, [piece]);
    prop.name = name.into();
    prop
}

/// To a hundred-thousandth of the furthest one's distance, or of a metre.
#[track_caller]
pub fn assert_near(ours: &[Vec3], due: &[Vec3]) {
    assert_eq!(ours.len(), due.len());
    let tolerance = 1e-5 * due.iter().map(|point| point.length()).fold(1.0, f32::max);
    for (index, (ours, due)) in ours.iter().zip(due).enumerate() {
        assert!(ours.abs_diff_eq(*due, tolerance), "vertex {index} is at {ours}, not {due}");
    }
}
