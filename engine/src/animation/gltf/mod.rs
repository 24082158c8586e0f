//! Reading glTF 2.0: nodes, skins, meshes, materials and animations.

mod accessor;
mod census;
mod document;
mod fields;
mod materials;
mod meshes;

use std::path::Path;

use glam::{Mat4, Quat, Vec3};
use gltf::json::{self, Node, animation};
use phalanx_simd::Pack;

use self::document::{Document, MOST_BYTES, item, known, within};
use self::materials::MaterialReader;
use self::meshes::PartReader;
use super::error::{AnimationError, Result, has_length, in_range, require};
use super::{
    Bone, BoneMatrix, BonePose, Character, Clip, Interpolation, Part, Property, Skeleton, Skin,
    Track,
};
use crate::files;

/// How far a node's matrix may be from its translation, rotation and scale, as a share of its scale.
const MOST_SHEAR: f32 = 1e-3;

impl Character {
    /// Reads a `.gltf` or `.glb` file, and the buffers beside it that it names.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is not valid glTF 2.0, or needs an extension that is not supported.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        load(path.as_ref())
    }

    /// Reads the contents of a `.gltf` or `.glb` file that holds its own buffers.
    ///
    /// # Errors
    ///
    /// As [`from_file`](Self::from_file), or if it names another file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        parse(bytes, None)
    }
}

fn load(path: &Path) -> Result<Character> {
    let bytes =
        files::read_whole(path, MOST_BYTES).map_err(|why| AnimationError::in_file(path, why))?;
    let mut character = within(path.display(), || parse(&bytes, path.parent()))?;
    for warning in &mut character.warnings {
        *warning = format!("{}: {warning}", path.display());
    }
    Ok(character)
}

fn parse(bytes: &[u8], folder: Option<&Path>) -> Result<Character> {
    let mut warnings = Vec::new();
    let document = Document::parse(bytes, folder, &mut warnings)?;
    let root = &document.root;
    let skeleton = read_skeleton(&root.nodes, &mut warnings)?;
    let skins = each("skin", &root.skins, |_, skin| read_skin(&document, &skeleton, skin))?;

    let (mut parts, known) = (Vec::new(), Default::default());
    let mut reader = PartReader {
        document: &document,
        skeleton: &skeleton,
        skins: &skins,
        materials: MaterialReader::new(&document, folder),
        warnings: &mut warnings,
        known,
    };
    each("node", &root.nodes, |bone, node| reader.read(bone, node, &mut parts))?;

    let clips = each("animation", &root.animations, |index, animation| {
        let mut warn = |text: String| warnings.push(format!("animation {index}: {text}"));
        read_clip(&document, &skeleton, &parts, animation, &mut warn)
    })?;
    Ok(Character { skeleton, skins, parts, clips, warnings })
}

/// Reads each element of a list, and names the one that an error is in.
fn each<T, R>(
    name: &str,
    list: &[T],
    mut read: impl FnMut(usize, &T) -> Result<R>,
) -> Result<Vec<R>> {
    let read = |(index, item)| within(format_args!("{name} {index}"), || read(index, item));
    list.iter().enumerate().map(read).collect()
}

fn read_skeleton(nodes: &[Node], warnings: &mut Vec<String>) -> Result<Skeleton> {
    let mut parents = vec![None; nodes.len()];
    let poses = each("node", nodes, |index, node| {
        for child in node.children.iter().flatten() {
            let child = in_range("a child", child.value(), nodes.len())?;
            if let Some(other) = parents[child].replace(index).filter(|&other| other != index) {
                let value = format_args!("of node {other} too");
                require(false, format_args!("node {child}"), "the child of one node", value)?;
            }
        }
        let Some(matrix) = node.matrix else {
            let translation = node.translation.map_or(Vec3::ZERO, Vec3::from);
            let rotation = Quat::from_array(node.rotation.unwrap_or_default().0);
            return Ok(BonePose::new(
                translation,
                rotation,
                node.scale.map_or(Vec3::ONE, Vec3::from),
            ));
        };
        let matrix = BoneMatrix::from(Mat4::from_cols_array(&matrix));
        let pose = matrix.to_pose();
        let tolerance = MOST_SHEAR * pose.scale.abs().max_element();
        if !Mat4::from(matrix).abs_diff_eq(BoneMatrix::from(pose).into(), tolerance) {
            warnings
                .push(format!("node {index}: glTF forbids shear, and its matrix's is left out"));
        }
        Ok(pose)
    })?;
    let name = |node: &Node| node.name.clone().unwrap_or_default();
    let bones = nodes.iter().zip(parents).zip(poses);
    within("nodes", || {
        Skeleton::new(bones.map(|((node, up), pose)| Bone::new(name(node), up, pose)))
    })
}

fn read_skin(document: &Document, skeleton: &Skeleton, skin: &json::Skin) -> Result<Skin> {
    let count = skin.joints.len();
    let matrices: Vec<Mat4> = match skin.inverse_bind_matrices {
        Some(index) => document.elements("inverseBindMatrices", index)?,
        None => vec![Mat4::IDENTITY; count],
    };
    has_length("inverseBindMatrices", matrices.len().min(count), count)?;
    let joints = skin.joints.iter().zip(matrices).map(|(node, bind)| (node.value(), bind.into()));
    Skin::new(skin.name.as_deref().unwrap_or_default(), skeleton, joints)
}

/// An error names a track by its place among the channels that are kept.
fn read_clip(
    document: &Document,
    skeleton: &Skeleton,
    parts: &[Part],
    animation: &json::Animation,
    warn: &mut impl FnMut(String),
) -> Result<Clip> {
    let mut tracks = each("channel", &animation.channels, |_, channel| {
        read_track(document, parts, animation, channel)
    })?;
    // Of channels that move the same thing, players show the last.
    let mut moved = rustc_hash::FxHashSet::default();
    for index in (0..tracks.len()).rev() {
        if tracks[index].as_ref().is_some_and(|track| !moved.insert((track.bone, track.property))) {
            warn(format!("channel {index} is left out, since a later one has the same target"));
            tracks[index] = None;
        }
    }
    Clip::new(animation.name.as_deref().unwrap_or_default(), skeleton, tracks.into_iter().flatten())
}

fn read_track(
    document: &Document,
    parts: &[Part],
    animation: &json::Animation,
    channel: &animation::Channel,
) -> Result<Option<Track>> {
    let sampler = item("the sampler", &animation.samplers, channel.sampler)?;
    let bone = in_range("the node", channel.target.node.value(), document.root.nodes.len())?;
    let path = known("the path", animation::VALID_PROPERTIES, channel.target.path)?;
    let (property, width) = match path {
        animation::Property::Translation => (Property::Translation, 3),
        animation::Property::Rotation => (Property::Rotation, 4),
        animation::Property::Scale => (Property::Scale, 3),
        animation::Property::MorphTargetWeights => (Property::MorphWeights, 1),
    };
    let kind = known("the interpolation", animation::VALID_INTERPOLATIONS, sampler.interpolation)?;
    let (interpolation, values_of_a_key) = match kind {
        animation::Interpolation::Step => (Interpolation::Step, 1),
        animation::Interpolation::Linear => (Interpolation::Linear, 1),
        animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
    };
    let times = document.floats("input", sampler.input, 1)?;
    let values = document.floats("output", sampler.output, width)?;
    // Baking may give each key to all the lanes of a pack, with tangents.
    document.spend(times.len() * 3 * width * Pack::WIDTH)?;
    if property == Property::MorphWeights {
        let own = parts[parts.partition_point(|part| part.bone < bone)..].iter();
        let own = own.take_while(|part| part.bone == bone);
        let mut counts = own.map(|part| part.mesh.morph_weights().len()).filter(|&count| count > 0);
        let Some(count) = counts.next() else { return Ok(None) };
        counts.try_for_each(|other| has_length("a primitive's morph targets", other, count))?;
        has_length("the output", values.len(), times.len() * values_of_a_key * count)?;
    }
    Ok(Some(Track { bone, property, interpolation, times, values }))
}
