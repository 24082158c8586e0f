//! The forms that an input file may take, and those that it may not.

use std::fs;

use zip::CompressionMethod;

use crate::support::{FORWARD, Folder, PUCK, ROLLOUT, floats, npy};

const VALUES: [f32; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];

#[track_caller]
fn assert_array_refused(name: &str, bytes: Vec<u8>, cause: &str) {
    let folder = Folder::with_model(PUCK);
    folder.give(&[(name, bytes)]);
    folder.assert_refused(ROLLOUT, &["in.npz", &format!("`{name}`"), cause]);
}

#[test]
fn both_widths_and_byte_orders_are_read_compressed_or_not() {
    let folder = Folder::with_model(PUCK);
    let doubles = VALUES.map(f64::from);
    let encodings = [
        ("<f4", VALUES.map(f32::to_le_bytes).concat()),
        (">f4", VALUES.map(f32::to_be_bytes).concat()),
        ("<f8", doubles.map(f64::to_le_bytes).concat()),
        (">f8", doubles.map(f64::to_be_bytes).concat()),
    ];
    for (dtype, data) in encodings {
        for method in [CompressionMethod::Stored, CompressionMethod::Deflated] {
            let array = npy(dtype, "False", "(3, 2)", data.clone());
            folder.give_compressed(&[("qvel", array)], method);
            let out = folder.arrays(&format!("{FORWARD} --fields qvel"));
            out["qvel"].assert_near(&[3, 2], &VALUES);
        }
    }
}

#[test]
fn fortran_order_is_read_as_the_same_array() {
    let folder = Folder::with_model(PUCK);
    let stored: [f32; 12] = [0., 6., 2., 8., 4., 10., 1., 7., 3., 9., 5., 11.];
    folder
        .give(&[("ctrl", npy("<f4", "True", "(2, 3, 2)", stored.map(f32::to_le_bytes).concat()))]);
    let counting: Vec<f32> = (0..12).map(|value| value as f32).collect();
    folder.arrays(&format!("{ROLLOUT} --fields ctrl"))["ctrl"].assert_near(&[2, 3, 2], &counting);
}

#[test]
fn an_array_of_several_blocks_arrives_whole() {
    let folder = Folder::with_model(PUCK);
    let values: Vec<f32> = (0..40_002).map(|value| value as f32).collect();
    folder.give(&[("qvel", floats("(20001, 2)", &values))]);
    assert!(folder.arrays(&format!("{FORWARD} --fields qvel"))["qvel"].values == values);
}

#[test]
fn activations_and_mocap_poses_that_the_model_lacks_may_be_empty() {
    let folder = Folder::with_model(PUCK);
    folder.give(&[
        ("qpos", floats("(3, 2)", &VALUES)),
        ("act", floats("(3, 0)", &[])),
        ("mocap_pos", floats("(3, 0, 3)", &[])),
        ("mocap_quat", floats("(3, 0, 4)", &[])),
    ]);
    folder.arrays(ROLLOUT);
    assert_array_refused("act", floats("(3, 2)", &VALUES), "needs (N, 0");
    assert_array_refused("mocap_pos", floats("(2, 1, 3)", &VALUES), "needs (N, 0");
}

#[test]
fn an_unknown_array_is_refused_by_name() {
    assert_array_refused("q_pos", floats("(3, 2)", &VALUES), "unknown");
}

#[test]
fn a_wrong_shape_is_refused_with_the_right_one() {
    assert_array_refused("qpos", floats("(2, 3)", &VALUES), "(2, 3), but the model needs (N, 2)");
    assert_array_refused("qvel", floats("(2,)", &VALUES[..2]), "(2,), but");
    assert_array_refused("qvel", floats("()", &VALUES[..1]), "(), but");
    assert_array_refused("ctrl", floats("(3, 2)", &VALUES), "needs (N, T, 2)");
    assert_array_refused("qpos", floats("(0, 2)", &[]), "no worlds");
}

#[test]
fn arrays_must_agree_on_the_number_of_worlds() {
    let folder = Folder::with_model(PUCK);
    folder.give(&[("qpos", floats("(3, 2)", &VALUES)), ("qvel", floats("(2, 2)", &VALUES[..4]))]);
    folder.assert_refused(ROLLOUT, &["`qvel`", "2 worlds", "3"]);
}

#[test]
fn a_value_that_is_not_finite_is_refused_with_its_world() {
    assert_array_refused("qpos", floats("(2, 2)", &[0.0, 0.0, f32::NAN, 0.0]), "world 1");
    assert_array_refused("ctrl", floats("(1, 2, 2)", &[0.0, 0.0, 0.0, f32::INFINITY]), "world 0");
    let too_large = [0.0, 1e300].map(f64::to_le_bytes).concat();
    assert_array_refused("qvel", npy("<f8", "False", "(1, 2)", too_large), "world 0");
}

#[test]
fn other_element_types_are_refused_by_name() {
    assert_array_refused("qpos", npy("<i4", "False", "(1, 2)", [0; 8]), "<i4");
    assert_array_refused("qpos", npy("|O", "False", "(1, 2)", [0; 8]), "|O");
}

#[test]
fn a_header_that_disagrees_with_the_data_is_refused() {
    for shape in ["(4, 2)", "(2, 2)", "(1000000000000, 2)", "(9223372036854775808, 2)"] {
        assert_array_refused("qpos", floats(shape, &VALUES), "does not match the 24 bytes");
    }
}

#[test]
fn every_header_is_checked_before_any_values_are_inflated() {
    let folder = Folder::with_model(PUCK);
    // Its values would be refused too, if they were read.
    let unread = ("qpos", floats("(1, 2)", &[f32::NAN; 2]));
    folder.give(&[unread.clone(), ("qvel", floats("(3, 2)", &VALUES))]);
    folder.assert_refused(ROLLOUT, &["`qvel`", "3 worlds"]);
    folder.give(&[unread, ("qvel", floats("(1, 1)", &[f32::NAN]))]);
    folder.assert_refused(ROLLOUT, &["`qvel`", "needs (N, 2)"]);
}

#[test]
fn an_empty_array_cannot_ask_for_too_many_worlds() {
    assert_array_refused("ctrl", floats("(536870913, 0, 2)", &[]), "limit of 536870912");
    let folder = Folder::with_model(PUCK);
    folder.give(&[("ctrl", floats("(65537, 0, 2)", &[]))]);
    folder.assert_refused(&format!("{ROLLOUT} --solver maximal"), &["up to 65536 worlds"]);
}

#[test]
fn a_malformed_header_is_refused() {
    assert_array_refused("qpos", b"1.0, 2.0, 3.0, 4.0".to_vec(), "not a NumPy array");
    assert_array_refused("qpos", floats("(3, 2)", &VALUES)[..30].to_vec(), "header");
    assert_array_refused("qpos", floats("(3 2)", &VALUES), "header");
    assert_array_refused("qpos", floats(&"[".repeat(200), &VALUES), "header");
    assert_array_refused("qpos", b"\x93NUMPY\x02\x00\xff\xff\xff\xff".to_vec(), "header");
}

#[test]
fn a_damaged_archive_is_refused() {
    let folder = Folder::with_model(PUCK);
    folder.give(&[("qpos", floats("(3, 2)", &VALUES))]);
    let mut bytes = fs::read(folder.path("in.npz")).unwrap();

    fs::write(folder.path("in.npz"), &bytes[..bytes.len() / 2]).unwrap();
    folder.assert_refused(ROLLOUT, &["in.npz", "not an .npz"]);

    let value = bytes.windows(4).position(|window| window == 5_f32.to_le_bytes()).unwrap();
    bytes[value] ^= 1;
    fs::write(folder.path("in.npz"), bytes).unwrap();
    folder.assert_refused(ROLLOUT, &["in.npz", "`qpos`", "checksum"]);
}

#[test]
fn an_archive_with_no_arrays_is_refused() {
    let folder = Folder::with_model(PUCK);
    folder.give(&[]);
    folder.assert_refused(ROLLOUT, &["in.npz", "no arrays"]);
}
