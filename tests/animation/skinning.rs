//! Layouts, normals, morphs and sizes.

use phalanx::animation::{
    BoneMatrix, BonePose, Mesh, MorphTarget, Poses, Skeleton, Skin, SkinnedMesh, Skinner,
    VertexLayout,
};
use phalanx::glam::{Quat, Vec3, Vec4};

use crate::support::assert_close;
use crate::{chain, skinned};

/// It faces (1, 1, 1).
fn triangle() -> Mesh {
    let mut mesh = Mesh::new(Vec3::AXES.to_vec(), vec![[0, 1, 2]]);
    mesh.tangents = vec![Vec4::new(1.0, -1.0, 0.0, 1.0); 3];
    mesh
}

fn scaling(scale: [f32; 3]) -> BoneMatrix {
    BonePose::new(Vec3::ZERO, Quat::IDENTITY, scale.into()).into()
}

#[test]
fn a_layout_writes_only_its_own_values() {
    let mesh = SkinnedMesh::new(triangle(), 1).unwrap();
    let palettes = Vec::from_iter((0..9).map(|at| BonePose::at(Vec3::X * at as f32).into()));
    let whole = skinned(VertexLayout::TANGENTS, &mesh, &palettes);
    let mut out = vec![7.0; 9 * 3 * 13 + 5];
    let layout = VertexLayout::new(13, 9).normal(0).tangent(4);
    Skinner::new(layout).unwrap().skin(&mesh, &palettes, &mut out).unwrap();
    for (out, whole) in out.chunks(13).zip(whole.chunks(10)) {
        assert_eq!(out, [&whole[3..6], &[7.0], &whole[6..], &[7.0], &whole[..3], &[7.0]].concat());
    }
    assert_eq!(out[9 * 3 * 13..], [7.0; 5]);
    assert_eq!(skinned(VertexLayout::POSITIONS, &mesh, &palettes)[72..75], [9.0, 0.0, 0.0]);
}

#[test]
fn normals_stay_square_to_a_surface_that_is_stretched_mirrored_or_flattened() {
    let mesh = SkinnedMesh::new(triangle(), 1).unwrap();
    let cases = [
        ([1.0, 2.0, 4.0], [4.0, 2.0, 1.0], 1.0),
        ([-1.0, 2.0, 4.0], [-4.0, 2.0, 1.0], -1.0),
        ([-1e-3, 1e-3, 1e-3], [-1.0, 1.0, 1.0], -1.0),
        ([1.0, 1.0, 0.0], [0.0, 0.0, 1.0], 1.0),
        ([0.0; 3], [0.0; 3], 1.0),
    ];
    for (scale, normal, sign) in cases {
        for out in skinned(VertexLayout::TANGENTS, &mesh, &[scaling(scale); 9]).chunks(10) {
            assert_close(Vec3::from_slice(&out[3..]), Vec3::from(normal).normalize_or_zero(), 1e-6);
            assert_eq!(out[9], sign);
        }
    }
}

#[test]
fn a_matrix_that_is_not_finite_spoils_only_the_vertices_that_follow_it() {
    let mut mesh = triangle();
    (mesh.joints, mesh.weights) = (vec![[0; 4], [1; 4], [1; 4]], vec![[1.0, 0.0, 0.0, 0.0]; 3]);
    let mesh = SkinnedMesh::new(mesh, 2).unwrap();
    let mut palettes = [BoneMatrix::IDENTITY; 16];
    let sound = skinned(VertexLayout::NORMALS, &mesh, &palettes);
    palettes[0].0.fill(f32::NAN);
    assert_eq!(skinned(VertexLayout::NORMALS, &mesh, &palettes)[6..], sound[6..]);
}

#[test]
fn morphs_are_added_before_skinning_and_can_be_taken_off() {
    let (mut mesh, mut target) = (triangle(), MorphTarget::default());
    target.positions = vec![Vec3::Z; 3];
    mesh.morph_targets = vec![MorphTarget::default(), target];
    let mut mesh = SkinnedMesh::new(mesh, 1).unwrap();
    for weight in [0.5, -1.0, 0.0] {
        mesh.set_morph_weights(&[0.3, weight]).unwrap();
        let out = skinned(VertexLayout::POSITIONS, &mesh, &[scaling([2.0; 3])]);
        assert_eq!(out[..3], [2.0, 0.0, 2.0 * weight]);
    }
}

#[test]
fn the_last_of_the_most_bones_moves_its_vertices() {
    let most = Skeleton::MOST_BONES;
    let (skin, mut mesh) = (Skin::at_rest(&chain(most)).unwrap(), triangle());
    (mesh.joints, mesh.weights) = (vec![[65_534; 4]; 3], vec![[1.0; 4]; 3]);
    let (mut poses, mut pose) =
        (Poses::new(skin.skeleton(), 1).unwrap(), skin.skeleton().rest_pose());
    pose[most - 1].translation.x = 5.0;
    poses.set(0, &pose).unwrap();
    poses.place(0, BonePose::at(Vec3::Z)).unwrap();
    let mut palette = vec![BoneMatrix::IDENTITY; most];
    poses.palettes(&skin, &mut palette).unwrap();
    let out = skinned(VertexLayout::POSITIONS, &SkinnedMesh::new(mesh, most).unwrap(), &palette);
    assert_eq!(out[..3], [6.0, 0.0, 1.0]);
    assert_eq!(BoneMatrix::as_bytes(&palette)[most * 48 - 12..][..4], 5_f32.to_ne_bytes());
}
