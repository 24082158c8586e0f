//! A glTF file small enough to skin in one's head, and what each subcommand makes of such files.

use std::f32::consts::FRAC_1_SQRT_2;
use std::fs;

use serde_json::{Value, json};

use crate::support::{FORWARD, Folder, PUCK, ROLLOUT, assert_one_line};

/// A triangle with a corner on each axis and normals along x, on one joint that rests at z = 5.
/// The clip `turn` takes two seconds over a quarter turn about z, and the second clip has no name.
pub fn triangle() -> Value {
    let accessor = |at: usize, count: usize, kind: &str, component: u32| {
        json!({"bufferView": 0, "byteOffset": 4 * at, "count": count, "type": kind,
               "componentType": component})
    };
    let clip = json!({
        "samplers": [{"input": 4, "output": 5}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}],
    });
    let mut named = clip.clone();
    named["name"] = json!("turn");
    json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "pivot", "translation": [0, 0, 5]}, {"name": "sail", "mesh": 0, "skin": 0}],
        "skins": [{"name": "rig", "joints": [0]}],
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0, "NORMAL": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}},
        ]}],
        "animations": [named, clip],
        "accessors": [
            accessor(0, 3, "VEC3", 5126), accessor(9, 3, "VEC3", 5126), accessor(18, 3, "VEC4", 5121),
            accessor(21, 3, "VEC4", 5126), accessor(33, 2, "SCALAR", 5126), accessor(35, 2, "VEC4", 5126),
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 172}],
        "buffers": [{"uri": "triangle.bin", "byteLength": 172}],
    })
}

/// A folder with `character.glb`, and with this as `triangle.gltf` beside [`triangle`]'s buffer.
pub fn folder_with(gltf: &Value) -> Folder {
    let folder = Folder::with_model(PUCK);
    let numbers: [&[f32]; 6] = [
        &[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        &[1.0, 0.0, 0.0].repeat(3),
        &[0.0; 3],
        &[1.0, 0.0, 0.0, 0.0].repeat(3),
        &[0.0, 2.0],
        &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2],
    ];
    let bytes = Vec::from_iter(numbers.concat().into_iter().flat_map(f32::to_le_bytes));
    fs::write(folder.path("triangle.bin"), bytes).unwrap();
    fs::write(folder.path("triangle.gltf"), gltf.to_string()).unwrap();
    let character = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/character.glb");
    fs::copy(character, folder.path("character.glb")).unwrap();
    folder
}

fn rows(text: &str) -> Vec<String> {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn json_lists_skins_skinned_meshes_and_clips() {
    let mut gltf = triangle();
    gltf["skins"].as_array_mut().unwrap().push(json!({"joints": [0]}));
    gltf["nodes"]
        .as_array_mut()
        .unwrap()
        .extend([json!({"mesh": 0}), json!({"mesh": 0, "skin": 1})]);
    gltf["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": 0}, {"POSITION": 1}]);
    let skin = |index, name: Option<&str>| {
        json!({"index": index, "name": name, "joints": 1, "joint_nodes": [0],
               "joint_names": ["pivot"]})
    };
    let mesh = |node, name: Option<&str>, skin, first| {
        json!({"node": node, "name": name, "skin": skin, "first_vertex": first, "vertices": 3,
               "triangles": 1, "morph_targets": 2})
    };
    let clip =
        |at, name: Option<&str>| json!({"index": at, "name": name, "duration": 2.0, "tracks": 1});
    let expected = json!({
        "nodes": 4,
        "vertices": 6,
        "skins": [skin(0, Some("rig")), skin(1, None)],
        "meshes": [mesh(1, Some("sail"), 0, 0), mesh(3, None, 1, 3)],
        "clips": [clip(0, Some("turn")), clip(1, None)],
    });
    assert_eq!(folder_with(&gltf).json("inspect triangle.gltf --json"), expected);
}

#[test]
fn text_has_a_row_for_each() {
    let text = folder_with(&triangle()).text("inspect triangle.gltf");
    for row in ["clips 2", "0 rig 1", "1 sail 0 3 1 0", "0 turn 2 s 1", "1 2 s 1"] {
        assert!(rows(&text).iter().any(|found| found == row), "no `{row}` in:\n{text}");
    }
}

#[test]
fn an_awkward_name_stays_text_on_its_own_row() {
    let (mut gltf, name) = (triangle(), "l'\"été\" 骨\n\u{1b}[2J");
    gltf["animations"][0]["name"] = json!(name);
    let folder = folder_with(&gltf);
    assert_eq!(folder.json("inspect triangle.gltf --json")["clips"][0]["name"], name);
    let text = folder.text("inspect triangle.gltf");
    assert!(rows(&text).contains(&r#"0 l'"été" 骨\n\u{1b}[2J 2 s 1"#.to_owned()), "{text}");
}

#[test]
fn a_file_is_known_by_its_contents_whatever_its_name() {
    let folder = folder_with(&triangle());
    fs::write(folder.path("marked"), format!("\u{feff}\r\n {}", triangle())).unwrap();
    assert_eq!(folder.text("inspect marked"), folder.text("inspect triangle.gltf"));
    for (file, other) in
        [("character.glb", "A.GLB"), ("character.glb", "avatar.vrm"), ("model.xml", "model.gltf")]
    {
        fs::copy(folder.path(file), folder.path(other)).unwrap();
        assert_eq!(
            folder.text(&format!("inspect {other}")),
            folder.text(&format!("inspect {file}"))
        );
    }
}

#[test]
fn a_broken_file_is_refused_as_gltf() {
    let folder = folder_with(&triangle());
    fs::write(folder.path("EMPTY.GLTF"), "").unwrap();
    folder.assert_refused("inspect EMPTY.GLTF", &["EMPTY.GLTF", "JSON"]);
    let whole = fs::read(folder.path("character.glb")).unwrap();
    fs::write(folder.path("cut.glb"), &whole[..1000]).unwrap();
    folder.assert_refused("inspect cut.glb", &["cut.glb", "length", "1000"]);
    fs::remove_file(folder.path("triangle.bin")).unwrap();
    folder.assert_refused("inspect triangle.gltf", &["triangle.gltf", "triangle.bin"]);
}

#[test]
fn a_subcommand_says_which_kind_of_file_it_needs() {
    let folder = folder_with(&triangle());
    for words in ["run model.xml", ROLLOUT, &format!("{FORWARD} --fields xpos")] {
        for file in ["character.glb", "triangle.gltf"] {
            folder.assert_refused(&words.replace("model.xml", file), &[file, "needs an MJCF"]);
        }
    }
    folder.assert_refused("skin model.xml --output out.npz", &["model.xml", "needs a glTF"]);
}

#[test]
fn warnings_go_to_standard_error() {
    let mut gltf = triangle();
    gltf["animations"][1]["channels"][0]["target"] = json!({"path": "rotation"});
    let folder = folder_with(&gltf);
    for words in ["inspect triangle.gltf --json", "skin triangle.gltf --output out.npz"] {
        let output = folder.command(words).output().unwrap();
        assert!(output.status.success() && !output.stdout.starts_with(b"warning"));
        assert_one_line(&output, "warning: ", &["triangle.gltf", "animation 1"]);
    }
}
