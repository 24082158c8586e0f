use phalanx::Field;

use crate::support::{FORWARD, Folder, PUCK, floats};

#[test]
fn fields_are_those_of_each_worlds_state_and_control() {
    let folder = Folder::with_model(PUCK);
    folder.give(&[
        ("qpos", floats("(2, 2)", &[1.25, 2.0, 0.25, -3.0])),
        ("ctrl", floats("(2, 2)", &[1.0, 0.0, -0.5, 3.0])),
    ]);
    let out = folder.arrays(&format!("{FORWARD} --fields xpos,qacc_smooth"));
    assert_eq!(out.len(), 2);
    out["xpos"].assert_near(&[2, 2, 3], &[0., 0., 0., 1., 2., 1., 0., 0., 0., 0., -3., 1.]);
    out["qacc_smooth"].assert_near(&[2, 2], &[2.0, 0.0, -1.0, 6.0]);
}

#[test]
fn absent_arrays_are_the_reference_pose_and_zeros() {
    let folder = Folder::with_model(PUCK);
    folder.give(&[("ctrl", floats("(1, 2)", &[1.0, 1.0]))]);
    let out = folder.arrays(&format!("{FORWARD} --fields qpos,qvel"));
    out["qpos"].assert_near(&[1, 2], &[0.25, 0.0]);
    out["qvel"].assert_near(&[1, 2], &[0.0, 0.0]);
}

#[test]
fn every_field_can_be_asked_for_and_more_than_once() {
    let folder = Folder::with_model(PUCK);
    folder.give(&[("qvel", floats("(1, 2)", &[1.0, 1.0]))]);
    let names = Field::ALL.iter().map(|field| field.name()).collect::<Vec<_>>().join(",");
    let out = folder.arrays(&format!("{FORWARD} --fields {names},{names}"));
    assert_eq!(out.len(), Field::ALL.len());
}

#[test]
fn a_field_with_no_elements_is_an_empty_array() {
    let folder = Folder::with_model(PUCK);
    folder.give(&[("qvel", floats("(1, 2)", &[1.0, 1.0]))]);
    let out = folder.arrays(&format!("{FORWARD} --fields site_xpos"));
    out["site_xpos"].assert_near(&[1, 0, 3], &[]);
}
