//! A glTF file's skins, skinned meshes and clips, for people and for programs.

use std::collections::HashMap;

use phalanx::animation::{Character, Skin};
use serde::Serialize;

use super::table::{align, number, table};

#[derive(Serialize)]
pub struct Description<'a> {
    nodes: usize,
    /// Of all the skinned meshes.
    vertices: usize,
    skins: Vec<SkinRow<'a>>,
    meshes: Vec<MeshRow<'a>>,
    clips: Vec<ClipRow<'a>>,
}

#[derive(Serialize)]
struct SkinRow<'a> {
    index: usize,
    name: Option<&'a str>,
    joints: usize,
    joint_nodes: &'a [usize],
    joint_names: Vec<Option<&'a str>>,
}

/// One skinned primitive, with its node's name.
#[derive(Serialize)]
struct MeshRow<'a> {
    node: usize,
    name: Option<&'a str>,
    skin: usize,
    /// Its first row in what `skin` writes.
    first_vertex: usize,
    vertices: usize,
    triangles: usize,
    morph_targets: usize,
}

#[derive(Serialize)]
struct ClipRow<'a> {
    index: usize,
    name: Option<&'a str>,
    duration: f32,
    tracks: usize,
}

impl<'a> Description<'a> {
    pub fn of(character: &'a Character) -> Self {
        let bones = character.skeleton().bones();
        let skins = character.skins().iter().enumerate().map(|(index, skin)| SkinRow {
            index,
            name: named(skin.name()),
            joints: skin.joint_count(),
            joint_nodes: skin.bones(),
            joint_names: skin.bones().iter().map(|&bone| named(&bones[bone].name)).collect(),
        });
        let clips = character.clips().iter().enumerate().map(|(index, clip)| ClipRow {
            index,
            name: named(clip.name()),
            duration: clip.duration(),
            tracks: clip.tracks().len(),
        });
        let meshes = meshes(character);
        Self {
            nodes: bones.len(),
            vertices: meshes.iter().map(|mesh| mesh.vertices).sum(),
            skins: skins.collect(),
            meshes,
            clips: clips.collect(),
        }
    }

    pub fn text(&self) -> String {
        let summary = [
            ("nodes", self.nodes.to_string()),
            ("skins", self.skins.len().to_string()),
            ("skinned meshes", self.meshes.len().to_string()),
            ("skinned vertices", self.vertices.to_string()),
            ("clips", self.clips.len().to_string()),
        ];
        let name = |name: Option<&str>| name.unwrap_or_default().to_owned();
        let skins = self.skins.iter();
        let skins =
            skins.map(|row| [row.index.to_string(), name(row.name), row.joints.to_string()]);
        let meshes = self.meshes.iter().map(|row| {
            let counts = [row.node, row.skin, row.vertices, row.triangles, row.morph_targets];
            let [node, skin, vertices, triangles, targets] = counts.map(|count| count.to_string());
            [node, name(row.name), skin, vertices, triangles, targets]
        });
        let clips = self.clips.iter().map(|row| {
            let duration = format!("{} s", number(row.duration));
            [row.index.to_string(), name(row.name), duration, row.tracks.to_string()]
        });
        let sections = [
            Some(align(&summary.map(|(label, value)| [label.to_owned(), value]))),
            table(["skin", "name", "joints"], skins),
            table(["node", "name", "skin", "vertices", "triangles", "morph targets"], meshes),
            table(["clip", "name", "duration", "tracks"], clips),
        ];
        sections.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
    }
}

fn meshes(character: &Character) -> Vec<MeshRow<'_>> {
    // A part's skin is a clone of one of the file's, and clones share their lists.
    let identity = |skin: &Skin| skin.bones().as_ptr();
    let skins: HashMap<_, _> = character.skins().iter().map(identity).zip(0..).collect();
    let (mut rows, mut first_vertex) = (Vec::new(), 0);
    for part in character.parts().iter().filter(|part| part.is_skinned) {
        rows.push(MeshRow {
            node: part.bone,
            name: named(&character.skeleton().bones()[part.bone].name),
            skin: skins[&identity(&part.skin)],
            first_vertex,
            vertices: part.mesh.vertex_count(),
            triangles: part.mesh.mesh().triangles.len(),
            morph_targets: part.mesh.morph_weights().len(),
        });
        first_vertex += part.mesh.vertex_count();
    }
    rows
}

fn named(name: &str) -> Option<&str> {
    Some(name).filter(|name| !name.is_empty())
}
