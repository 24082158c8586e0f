//! Refusals name their cause, and change nothing.

use phalanx::animation::{
    Bone, BoneMask, BoneMatrix, BonePose, Clip, Interpolation, Layer, Mesh, Poses, RootMotion,
    Skeleton, Skin, SkinnedMesh, Skinner, Track, VertexLayout,
};
use phalanx::glam::{Quat, Vec3};

use crate::{assert_says, chain, character, pose_of};

fn with_parents(parents: &[Option<usize>]) -> impl Iterator<Item = Bone> {
    let bone = |(index, &parent)| Bone::new(format!("b{index}"), parent, BonePose::IDENTITY);
    parents.iter().enumerate().map(bone)
}

#[test]
fn a_bad_skeleton_or_skin_is_refused() {
    assert_says(
        Skeleton::new(with_parents(&[Some(2), None, Some(3), Some(2)])),
        &["b2", "ancestor"],
    );
    assert_says(Skeleton::new(with_parents(&[Some(0)])), &["b0", "ancestor"]);
    assert_says(Skeleton::new(with_parents(&[None, Some(2)])), &["parent", "b1", "is 2"]);
    assert_says(Skeleton::new([]), &["bones", "not 0"]);
    assert_says(Skeleton::new(with_parents(&[None; 65_536])), &["65535", "65536"]);
    assert_says(
        Skeleton::new([Bone::new("arm", None, BonePose::at(Vec3::NAN))]),
        &["arm", "finite"],
    );
    assert_says(chain(2).bone_named("tail"), &["bone", "tail"]);
    assert_says(Skin::new("", &chain(2), [(2, BoneMatrix::IDENTITY)]), &["joint 0", "is 2"]);
    assert_says(
        Skin::new("", &chain(2), [(0, BoneMatrix([f32::NAN; 12]))]),
        &["joint 0", "finite"],
    );
}

#[test]
fn a_bad_track_is_refused() {
    let refuse = |track: Track, words: &[&str]| {
        let sound = Track::scale(0, &[0.0], &[Vec3::ONE]);
        assert_says(Clip::new("", &chain(2), [sound, track]), &[words, &["track 1"]].concat());
    };
    let slide = |times: &[f32]| Track::translation(0, times, &[Vec3::ZERO; 2]);
    refuse(slide(&[0.0, 1.0]).interpolation(Interpolation::Cubic), &["18", "not 6"]);
    refuse(Track::scale(2, &[0.0], &[Vec3::ONE]), &["bone", "is 2"]);
    refuse(Track::scale(0, &[0.0], &[Vec3::ONE]), &["same as track 0"]);
    refuse(slide(&[1.0, 0.5]), &["key 1", "0.5"]);
    refuse(slide(&[0.0, f32::NAN]), &["key 1", "finite"]);
    refuse(slide(&[]), &["keys"]);
    refuse(Track::translation(1, &[0.0, 1.0], &[Vec3::ZERO, Vec3::INFINITY]), &["key 1", "finite"]);
    refuse(Track::rotation(1, &[0.0], &[Quat::from_array([0.0; 4])]), &["key 0", "rotation"]);
    let walk = character().clips()[0].clone();
    assert_says(walk.with_root_motion(RootMotion::new(0, Vec3::ZERO)), &["up"]);
    assert_says(walk.travel(0.0, f64::NAN), &["finite"]);
    assert_says(character().clip_named("fly"), &["clip", "fly"]);
}

#[test]
fn a_bad_mesh_is_refused() {
    let refuse = |spoil: fn(&mut Mesh), words: &[&str]| {
        let mut mesh = Mesh::new(Vec3::AXES.to_vec(), vec![[0, 1, 2]]);
        (mesh.joints, mesh.weights) = (vec![[0, 1, 9, 9]; 3], vec![[0.5, 0.5, 0.0, 0.0]; 3]);
        assert!(SkinnedMesh::new(mesh.clone(), 2).is_ok());
        spoil(&mut mesh);
        assert_says(SkinnedMesh::new(mesh, 2), words);
    };
    refuse(|mesh| mesh.weights[2][3] = 0.1, &["joint of vertex 2", "is 9", "there are 2"]);
    refuse(|mesh| mesh.weights[1][0] = -0.1, &["weight of vertex 1", "negative"]);
    refuse(|mesh| mesh.triangles[0][1] = 3, &["triangle 0", "is 3"]);
    refuse(|mesh| mesh.positions[1].y = f32::NAN, &["position of vertex 1"]);
    refuse(|mesh| mesh.normals = vec![Vec3::Z], &["normals", "of 3, not 1"]);
    refuse(|mesh| mesh.weights.clear(), &["weights", "of 3, not 0"]);
    refuse(|mesh| *mesh = Mesh::default(), &["vertices"]);
}

#[test]
fn poses_are_untouched_by_a_call_that_is_refused() {
    let character = character();
    let (skeleton, walk) = (character.skeleton(), &character.clips()[0]);
    let (mut poses, mut other) =
        (Poses::new(skeleton, 2).unwrap(), Poses::new(skeleton, 2).unwrap());
    other.sample(&[walk.at(0.4); 2]).unwrap();
    let stranger = Clip::new("", &chain(18), []).unwrap();

    assert_says(poses.sample(&[walk.at(0.3)]), &["playheads", "of 2, not 1"]);
    assert_says(poses.sample(&[walk.at(0.3), stranger.at(0.0)]), &["clip", "another skeleton"]);
    assert_says(poses.sample(&[walk.at(0.3), walk.looped(f64::INFINITY)]), &["time", "finite"]);
    assert_says(poses.blend(Layer::each(&other, &[0.5, 1.5])), &["character 1", "1.5"]);
    assert_says(poses.mix(&[Layer::new(&other, 1.0), Layer::new(&other, f32::NAN)]), &["weight"]);
    assert_says(poses.add(Layer::new(&other, 1.0), &Poses::new(skeleton, 3).unwrap()), &["1 or 2"]);
    let mask = BoneMask::branch(&chain(18), 0).unwrap();
    assert_says(poses.blend(Layer::new(&other, 1.0).masked(&mask)), &["mask", "another skeleton"]);
    let mut pose = pose_of(&other, 0);
    assert_says(poses.set(2, &pose), &["character", "is 2"]);
    pose[17].scale = Vec3::NAN;
    assert_says(poses.set(0, &pose), &["bone 17"]);
    assert_says(skeleton.compose(&pose, &mut skeleton.rest_matrices()), &["bone 17"]);
    assert_says(poses.place(0, BoneMatrix([f32::NAN; 12])), &["placement"]);
    assert_says(Poses::new(skeleton, usize::MAX), &["characters"]);
    assert_eq!(pose_of(&poses, 0), skeleton.rest_pose());
    assert_eq!(poses.placement(0).unwrap(), BoneMatrix::IDENTITY);
}

#[test]
fn a_short_buffer_is_named_and_left_as_it_was() {
    let character = character();
    let part = &character.parts()[0];
    let mut palettes = vec![BoneMatrix([7.0; 12]); 33];
    let mut poses = Poses::new(character.skeleton(), 2).unwrap();
    assert_says(poses.palettes(&part.skin, &mut palettes), &["buffer", "of 34, not 33"]);
    assert_says(poses.get(0, &mut []), &["buffer", "of 18, not 0"]);
    assert_eq!(palettes, [BoneMatrix([7.0; 12]); 33]);

    let (mut skinner, mut out) = (Skinner::new(VertexLayout::NORMALS).unwrap(), [7.0; 60]);
    assert_says(skinner.skin(&part.mesh, &palettes[..17], &mut out), &["vertex buffer", "not 60"]);
    assert_says(skinner.skin(&part.mesh, &palettes, &mut out), &["17 joints", "not 33"]);
    let bare = SkinnedMesh::new(Mesh::new(vec![Vec3::X], vec![]), 1).unwrap();
    let mut skinner = Skinner::new(VertexLayout::TANGENTS).unwrap();
    assert_says(skinner.skin(&bare, &palettes[..1], &mut out), &["tangents"]);
    assert_eq!(out, [7.0; 60]);
    for layout in [
        VertexLayout::new(2, 0),
        VertexLayout::new(9, 1).normal(3),
        VertexLayout::new(9, usize::MAX),
    ] {
        assert_says(Skinner::new(layout), &["layout"]);
    }
}
