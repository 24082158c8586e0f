use std::fs;

use serde_json::json;

use crate::gltf::{folder_with, triangle};
use crate::support::Folder;

const SKIN: &str = "skin triangle.gltf --output out.npz";

#[track_caller]
fn assert_turned(folder: &Folder, options: &str, degrees: f32) {
    let arrays = folder.arrays(&format!("{SKIN} {options}"));
    let (sin, cos) = degrees.to_radians().sin_cos();
    assert_eq!(Vec::from_iter(arrays.keys()), ["normals", "positions"]);
    arrays["positions"].assert_near(&[3, 3], &[cos, sin, 5.0, -sin, cos, 5.0, 0.0, 0.0, 6.0]);
    arrays["normals"].assert_near(&[3, 3], &[cos, sin, 0.0].repeat(3));
}

#[test]
fn a_clip_is_picked_by_index_or_name_and_starts_at_zero() {
    let folder = folder_with(&triangle());
    assert_turned(&folder, "--clip 0 --time 0.5", 22.5);
    assert_turned(&folder, "--clip turn --time 1.5", 67.5);
    assert_turned(&folder, "--clip 1", 0.0);
}

#[test]
fn with_no_clip_the_pose_is_the_nodes_own() {
    let mut gltf = triangle();
    gltf["nodes"][0]["rotation"] = json!([0, 0, 1, 0]);
    assert_turned(&folder_with(&gltf), "", 180.0);
}

#[test]
fn a_time_outside_the_clip_is_clamped_or_wraps() {
    let folder = folder_with(&triangle());
    assert_turned(&folder, "--clip 0 --time 4.5", 90.0);
    assert_turned(&folder, "--clip 0 --time -0.5", 0.0);
    assert_turned(&folder, "--clip 0 --time 4.5 --loop", 22.5);
    assert_turned(&folder, "--clip 0 --time -.5 --loop", 67.5);
}

#[test]
fn a_number_is_an_index_even_if_a_clip_has_it_as_a_name() {
    let mut gltf = triangle();
    gltf["animations"][1] = json!({"name": "0", "samplers": [], "channels": []});
    assert_turned(&folder_with(&gltf), "--clip 0 --time 2", 90.0);
}

#[test]
fn the_character_walks_a_stride_forward() {
    let folder = folder_with(&triangle());
    let description = folder.json("inspect character.glb --json");
    let [first, last] = [0, 100].map(|time| {
        let words = format!("skin character.glb --clip walk --time {time} --output out.npz");
        folder.arrays(&words).remove("positions").unwrap()
    });
    // It was made to walk along z at 1.3 m/s.
    let stride = [0.0, 0.0, 1.3 * description["clips"][0]["duration"].as_f64().unwrap() as f32];
    let moved = first.values.iter().zip(stride.iter().cycle()).map(|(start, by)| start + by);
    last.assert_near(&[description["vertices"].as_u64().unwrap(), 3], &Vec::from_iter(moved));
}

#[test]
fn a_bad_clip_or_time_is_refused_and_leaves_the_earlier_output() {
    let folder = folder_with(&triangle());
    fs::write(folder.path("out.npz"), "earlier results").unwrap();
    for clip in ["2", "-1", "trun", "99999999999999999999999"] {
        let mentions = ["triangle.gltf", clip, "2 clips", "turn"];
        folder.assert_refused(&format!("{SKIN} --clip {clip}"), &mentions);
    }
    for time in ["nan", "inf", "-inf", "1e999", "0,5"] {
        folder.assert_refused(&format!("{SKIN} --clip 0 --time {time}"), &["--time", "finite"]);
    }
    folder.assert_refused(&format!("{SKIN} --time 0"), &["--clip"]);
    folder.assert_refused(&format!("{SKIN} --loop"), &["--clip"]);
}

#[test]
fn a_file_that_lacks_what_is_asked_for_is_refused() {
    let mut gltf = triangle();
    gltf["animations"] = json!([]);
    folder_with(&gltf).assert_refused(&format!("{SKIN} --clip 0"), &["0 clips", "--clip"]);
    gltf["nodes"][1] = json!({"mesh": 0});
    folder_with(&gltf).assert_refused(SKIN, &["triangle.gltf", "no skinned primitive"]);
}

#[test]
fn a_pose_that_overflows_is_refused() {
    let mut gltf = triangle();
    gltf["nodes"][0] = json!({"translation": [3e38, 0, 0], "scale": [3e38, 1, 1]});
    folder_with(&gltf).assert_refused(SKIN, &["vertex 0", "not finite"]);
}
