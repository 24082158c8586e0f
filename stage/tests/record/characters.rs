//! Figures and skinned meshes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use phalanx::animation::{BoneMatrix, Character, MorphTarget, SkinnedMesh, Y_UP};
use phalanx::glam::{Quat, Vec3};
use phalanx::{Material, Pose};
use phalanx_stage::{Figure, Origin, Palette, Sheet, Skinned, Stage};

use crate::support::{File, assert_near, palette, triangle, vertices};

const CHARACTER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/character.glb");

fn walker(character: &Arc<Character>, id: u64, frame: u16) -> Figure {
    let time = 0.17 * f32::from(frame) + 0.05 * id as f32;
    let placement = Pose::new(Vec3::new(time, id as f32, 0.0), Quat::from_rotation_z(time) * Y_UP);
    let playhead = character.clips()[0].at(time.into());
    Figure::playing(Origin::Other(id), character, placement, playhead).unwrap()
}

/// Records five frames, and compares the file's vertices in each with the stage's.
#[track_caller]
fn assert_plays_back(name: &str, mut fill: impl FnMut(u16, &mut Stage)) -> File {
    let mut frames = Vec::new();
    let file = File::record(name, 5, |frame, stage| {
        fill(frame, stage);
        frames.push(Vec::from_iter(stage.all_skinned().flat_map(|part| vertices(&part))));
    });
    for (frame, due) in frames.iter().enumerate() {
        assert_near(&file.vertices_at(frame as f64), due);
    }
    file
}

#[test]
fn a_crowd_plays_back_as_it_was_skinned_and_shares_one_mesh() {
    let character = Arc::new(Character::from_file(CHARACTER).unwrap());
    let file = assert_plays_back("crowd", |frame, stage| {
        stage.figures.extend((0..3).map(|id| walker(&character, id, frame)));
    });
    assert_eq!([file.count("meshes"), file.count("skins")], [character.parts().len(), 3]);
    let binds = |skin: usize| &file.json["skins"][skin]["inverseBindMatrices"];
    assert_eq!(binds(0), binds(2));
    file.child("hips", "spine");
}

/// `GLTF_SAMPLES` may name a folder of other people's files.
#[test]
fn any_sample_plays_back_as_it_was_skinned() {
    let entries = env::var_os("GLTF_SAMPLES").map(|folder| fs::read_dir(folder).unwrap());
    let paths = entries.into_iter().flatten().map(|entry| entry.unwrap().path());
    let is_gltf =
        |path: &PathBuf| path.extension().is_some_and(|end| end == "glb" || end == "gltf");
    for path in paths.filter(is_gltf).chain([Path::new(CHARACTER).to_owned()]) {
        let character = Arc::new(Character::from_file(&path).unwrap());
        let name = format!("sample_{}", path.file_stem().unwrap().display());
        assert_plays_back(&name, |frame, stage| stage.figures.push(walker(&character, 0, frame)));
    }
}

#[test]
fn a_figure_keeps_its_morphs_and_its_parts_that_are_not_skinned() {
    let flag = File::record("flag", 2, |frame, stage| {
        let mut mesh = triangle();
        mesh.positions[2].z = frame.into();
        stage.sheets.push(Sheet::new(Origin::Other(0), mesh, Arc::default()));
    });
    let character = Arc::clone(flag.at(0.0).character());
    assert_plays_back("morphing_figure", |frame, stage| {
        stage.figures.push(walker(&character, 0, frame));
    });
}

#[test]
fn a_bare_skinned_mesh_plays_back_with_either_palette() {
    let character = Arc::new(Character::from_file(CHARACTER).unwrap());
    assert_plays_back("bare", |frame, stage| {
        let bound = walker(&character, 0, frame).skinned().next().unwrap();
        let raw = Palette::Raw(palette(&bound));
        stage.skinned.push(Skinned::new(bound.mesh().clone(), raw, Arc::clone(&bound.material)));
        stage.skinned.push(bound);
    });
}

#[test]
fn every_set_of_joints_and_every_morph_target_counts() {
    let mut mesh = triangle();
    // Joint 1 has two of each vertex's weights, which glTF forbids.
    (mesh.joints, mesh.weights) =
        ([[0, 1, 2, 3], [4, 5, 1, 0]].repeat(3), [[1.0; 4], [2.0, 3.0, 4.0, 0.0]].repeat(3));
    mesh.morph_targets = vec![MorphTarget::default(); 2];
    mesh.morph_targets[1].positions = vec![Vec3::Z, Vec3::X, Vec3::ZERO];
    let (mut mesh, material) = (SkinnedMesh::new(mesh, 6).unwrap(), Arc::new(Material::default()));
    assert_plays_back("joint_sets", |frame, stage| {
        let time = f32::from(frame);
        let joints = (0..6_u8).map(f32::from).map(|joint| {
            BoneMatrix::from(Pose::new(Vec3::X * joint, Quat::from_rotation_y(joint * time)))
        });
        mesh.set_morph_weights(&[0.5, 0.25 * time]).unwrap();
        let palette = Palette::Raw(joints.collect());
        stage.skinned.push(Skinned::new(mesh.clone(), palette, Arc::clone(&material)));
    });
}
