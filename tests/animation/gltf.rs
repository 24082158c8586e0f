//! Faults that other glTF readers have shipped, and files that are not valid.

use std::f32::consts::FRAC_1_SQRT_2;

use phalanx::animation::{Character, Skin};
use phalanx::glam::{DMat4, Mat4, Vec3};
use serde_json::{Value, json};

use crate::files::File;
use crate::support::assert_close;
use crate::{assert_says, character, reference};

#[track_caller]
fn assert_positions(file: &File, time: f64, expected: [[f32; 3]; 3]) {
    let character = file.load().unwrap();
    let surface = character.surface(character.clips().first().map(|clip| clip.at(time))).unwrap();
    assert_eq!(surface.positions.len(), 3);
    surface
        .positions
        .iter()
        .zip(expected)
        .for_each(|(&own, expected)| assert_close(own, expected, 1e-5));
}

#[test]
fn weights_are_renormalised_and_a_vertex_with_none_follows_its_first_joint() {
    let mut file = File::new();
    file.json["nodes"][1]["translation"] = json!([0, 0, 4]);
    file.weigh([[0.3, 0.1], [0.0, 0.0], [3.0, 3.0]]);
    assert_positions(&file, 0.0, [[1.0, 0.0, 1.0], [0.0, 1.0, 4.0], [0.0, 0.0, 3.0]]);
}

#[test]
fn a_matrix_node_that_is_no_joint_moves_the_joints_below_it_and_the_meshs_own_node_does_not() {
    let mut file = File::new();
    file.json["nodes"][2]["translation"] = json!([100, 0, 0]);
    // It turns x to y, mirrors and doubles z, and lifts.
    let matrix = [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, -2, 0, 0, 0, 5, 1];
    file.json["nodes"].as_array_mut().unwrap().push(json!({"matrix": matrix, "children": [0]}));
    assert_positions(&file, 0.0, [[0.0, 1.0, 5.0], [-1.0, 0.0, 5.0], [0.0, 0.0, 3.0]]);
    assert_eq!(file.load().unwrap().warnings(), [""; 0]);
}

#[test]
fn a_cubic_rotation_is_normalised_after_it_is_interpolated() {
    let mut file = File::new();
    let keys = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]].map(|key| [[0.0; 4], key, [0.0; 4]]);
    let output = file.floats("VEC4", keys.as_flattened().as_flattened());
    file.animate(0, "rotation", "CUBICSPLINE", output);
    assert_positions(&file, 0.5, [[0.0, 1.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
}

#[test]
fn quantised_weights_and_rotations_are_scaled() {
    let mut file = File::new();
    let weights = file.accessor("VEC4", 5121, 3, &[0, 255, 0, 0, 255, 0, 0, 0, 127, 127, 0, 0]);
    file.primitive()["attributes"]["WEIGHTS_0"] = weights.into();
    let half = (FRAC_1_SQRT_2 * 32_767.0) as i16;
    let keys = [0, 0, 0, i16::MIN, 0, 0, -half, half].map(i16::to_le_bytes);
    let output = file.accessor("VEC4", 5122, 2, keys.as_flattened());
    [weights, output]
        .into_iter()
        .for_each(|at| file.json["accessors"][at]["normalized"] = true.into());
    file.animate(1, "rotation", "LINEAR", output);
    let (sine, cosine) = 30_f32.to_radians().sin_cos();
    assert_positions(
        &file,
        1.0 / 3.0,
        [[cosine, -sine, 0.0], [sine, cosine, 0.0], [0.0, 0.0, 1.0]],
    );
}

#[test]
fn what_is_left_out_is_a_warning() {
    let mut file = File::new();
    file.json["nodes"][1]["matrix"] = json!([1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    file.json["animations"] =
        json!([{"samplers": [], "channels": [{"sampler": 0, "target": {"path": "pointer"}}]}]);
    file.primitive()["attributes"].as_object_mut().unwrap().remove("JOINTS_0");
    file.primitive()["attributes"]["TEXCOORD_0"] = file.floats("VEC2", &[f32::NAN; 6]).into();
    file.primitive()["material"] = json!(-1);
    let character = file.load().unwrap();
    assert_eq!(character.warnings().len(), 5);
    for (warning, words) in
        character.warnings().iter().zip(["material", "no node", "shear", "no joints", "not finite"])
    {
        assert!(warning.contains(words), "{warning}");
    }
    assert_eq!(
        (character.parts()[0].is_skinned, character.parts()[0].skin.bones()),
        (false, &[2][..])
    );
}

#[test]
fn a_file_that_is_not_valid_names_the_element_and_the_cause() {
    let cases: &[(&str, Value, &[&str])] = &[
        ("/nodes/1", json!({"children": [0]}), &["bone 0", "its own ancestor"]),
        ("/nodes/1", json!({"children": [7]}), &["node 1", "child", "is 7"]),
        ("/nodes/1", json!({"children": [1]}), &["node 1", "child of one node"]),
        ("/nodes/1", json!({"scale": [1, 1]}), &["nodes[1].scale"]),
        ("/nodes/2/skin", json!(3), &["node 2", "skin", "is 3"]),
        ("/skins/0/joints", json!([0]), &["mesh 0, primitive 0", "joint of vertex 1", "is 1"]),
        ("/skins/0/joints", json!([0, 9]), &["skin 0", "joint 1", "is 9"]),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), &["POSITION", "accessor 9"]),
        ("/accessors/0/type", json!("VEC2"), &["POSITION", "3 numbers"]),
        ("/accessors/0/count", json!(4), &["accessor 0", "buffer view 0", "48 bytes"]),
        (
            "/accessors/0",
            json!({"type": "VEC3", "componentType": 5126, "count": u64::MAX}),
            &["expands"],
        ),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), &["buffer 0", "bytes"]),
        ("/buffers/0", json!({"uri": "legs.bin"}), &["buffer 0", "legs.bin"]),
        ("/asset/version", json!("1.0"), &["version", "1.0"]),
    ];
    for (pointer, value, words) in cases {
        let mut file = File::new();
        *file.json.pointer_mut(pointer).unwrap() = value.clone();
        assert_says(file.load(), words);
    }
    let mut file = File::new();
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert_says(file.load(), &["KHR_draco_mesh_compression", "not supported"]);
    assert_says(Character::from_file("missing.glb"), &["missing.glb"]);
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    let bytes = File::new().glb();
    assert!((0..bytes.len()).all(|length| Character::from_bytes(&bytes[..length]).is_err()));
}

#[test]
fn a_file_that_is_cut_short_is_refused_though_its_header_has_the_new_length() {
    let bytes = File::new().glb();
    for length in 12..bytes.len() {
        let mut cut = bytes[..length].to_vec();
        cut[8..12].copy_from_slice(&(length as u32).to_le_bytes());
        let refusal = Character::from_bytes(&cut).unwrap_err().to_string();
        assert_eq!(refusal.contains("the length in its header"), length < 20, "{refusal}");
    }
}

#[test]
fn the_bundled_character_matches_f64_in_each_clip() {
    let character = character();
    let (skeleton, part) = (character.skeleton(), &character.parts()[0]);
    let bound_at_rest = Skin::at_rest(skeleton).unwrap();
    assert_close(
        part.skin.inverse_binds()[4].translation(),
        bound_at_rest.inverse_binds()[4].translation(),
        1e-6,
    );
    assert_eq!(
        character.clips().iter().map(|clip| clip.name()).collect::<Vec<_>>(),
        ["walk", "run", "idle", "wave"]
    );
    for clip in character.clips() {
        let matrix = |(&bone, &bind)| {
            reference::model_matrix(skeleton, clip.tracks(), bone, 0.41)
                * Mat4::from(bind).as_dmat4()
        };
        let palette: Vec<DMat4> =
            part.skin.bones().iter().zip(part.skin.inverse_binds()).map(matrix).collect();
        let (mesh, surface) = (part.mesh.mesh(), character.surface(Some(clip.at(0.41))).unwrap());
        for (vertex, &position) in surface.positions.iter().enumerate() {
            let bound: Vec3 = mesh.positions[vertex];
            let expected =
                reference::blended(mesh, &palette, vertex).transform_point3(bound.as_dvec3());
            assert_close(position, expected.as_vec3(), 1e-5);
        }
    }
}
