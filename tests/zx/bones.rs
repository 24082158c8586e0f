//! Skeletons, the binding, and the palette.

use phalanx::animation::BoneMatrix;
use phalanx::animation::zx::{Context, MeshHandle, SkeletonHandle};

use crate::support::*;

/// Three bones a unit apart along y, with a vertex a unit along x from each.
fn chain() -> (Context, SkeletonHandle, MeshHandle) {
    let mut zx = Context::new().unwrap();
    let skeleton = zx.load_skeleton(&[0., -1., -2.].map(at_height)).unwrap();
    let mesh = load(&mut zx, &[0, 1, 2].map(|bone| on_bone(bone, [1., bone.into(), 0.])), 8);
    (zx, skeleton, mesh)
}

const AS_BOUND: [f32; 9] = [1., 0., 0., 1., 1., 0., 1., 2., 0.];

#[test]
fn the_bind_matrices_are_the_rest_pose() {
    let (mut zx, skeleton, mesh) = chain();
    zx.skeleton_bind(skeleton).unwrap();
    zx.set_bones(&[0., 1., 2.].map(at_height)).unwrap();
    assert_eq!(zx.palette(), [BoneMatrix::IDENTITY; 3]);
    assert_eq!(draw(&mut zx, mesh), AS_BOUND);
}

#[test]
fn the_inverse_bind_acts_before_the_bone() {
    let (mut zx, skeleton, mesh) = chain();
    zx.skeleton_bind(skeleton).unwrap();
    zx.set_bones(&[at_height(0.), at_height(1.), TURN]).unwrap();
    assert_eq!(zx.palette()[2].0[9..], [2., 0., 10.]);
    assert_eq!(draw(&mut zx, mesh)[6..], [0., 1., 10.]);
}

#[test]
fn a_new_binding_applies_to_the_bones_that_are_set() {
    let (mut zx, skeleton, mesh) = chain();
    zx.set_bones(&[TURN; 3]).unwrap();
    for _ in 0..2 {
        assert_eq!(zx.palette(), [TURN; 3]);
        assert_eq!(draw(&mut zx, mesh)[6..], [-2., 1., 10.]);
        zx.skeleton_bind(skeleton).unwrap();
        assert_eq!(draw(&mut zx, mesh)[6..], [0., 1., 10.]);
        zx.skeleton_bind(SkeletonHandle::from_bits(0)).unwrap();
    }
}

#[test]
fn with_no_bones_set_a_mesh_is_drawn_as_it_was_bound() {
    let (mut zx, skeleton, mesh) = chain();
    assert_eq!(zx.palette(), [BoneMatrix::IDENTITY; 256]);
    assert_eq!(draw(&mut zx, mesh), AS_BOUND);
    zx.skeleton_bind(skeleton).unwrap();
    assert_eq!(draw(&mut zx, mesh), AS_BOUND);
    zx.set_bones(&[TURN; 3]).unwrap();
    zx.set_bones(&[]).unwrap();
    assert_eq!(zx.palette(), [BoneMatrix::IDENTITY; 3]);
}

#[test]
fn only_the_bones_that_a_mesh_uses_must_be_set() {
    let (mut zx, skeleton, whole) = chain();
    let root = load(&mut zx, &[on_bone(0, [1., 0., 0.])], 8);
    zx.skeleton_bind(skeleton).unwrap();
    zx.set_bones(&[TURN; 3]).unwrap();
    zx.set_bones(&[TURN; 2]).unwrap();
    assert_eq!(draw(&mut zx, root), [0., 1., 10.]);
    let mut out = [7.; 9];
    assert_refused(
        zx.draw_mesh(whole, &mut out),
        "are set must be at least 3 for this mesh, not 2",
    );
    assert_eq!(out, [7.; 9]);
}

#[test]
fn the_palette_ends_with_the_bound_skeleton() {
    let (mut zx, _, mesh) = chain();
    let short = zx.load_skeleton(&[BoneMatrix::IDENTITY; 2]).unwrap();
    zx.skeleton_bind(short).unwrap();
    zx.set_bones(&[TURN; 5]).unwrap();
    assert_eq!(zx.palette(), [TURN; 2]);
    assert_refused(zx.draw_mesh(mesh, &mut [0.; 9]), "bound skeleton must be at least 3");
}

#[test]
fn all_256_bones_can_be_used() {
    let mut zx = Context::new().unwrap();
    let skeleton = zx.load_skeleton(&[at_height(-1.); 256]).unwrap();
    let mesh = load(&mut zx, &[on_bone(255, [0.; 3])], 8);
    zx.skeleton_bind(skeleton).unwrap();
    zx.set_bones(&Vec::from_iter((0..=255_u8).map(|bone| at_height(bone.into())))).unwrap();
    assert_eq!(draw(&mut zx, mesh), [0., 254., 0.]);
}

#[test]
fn a_refused_call_changes_nothing() {
    let (mut zx, skeleton, _) = chain();
    zx.skeleton_bind(skeleton).unwrap();
    zx.set_bones(&[TURN; 3]).unwrap();
    let (before, broken) = (zx.palette().to_vec(), [TURN, at_height(f32::NAN)]);
    assert_refused(zx.load_skeleton(&[]), "from 1 to 256, not 0");
    assert_refused(zx.load_skeleton(&[TURN; 257]), "from 1 to 256, not 257");
    assert_refused(zx.load_skeleton(&broken), "bone 1 must be finite");
    assert_refused(
        zx.skeleton_bind(SkeletonHandle::from_bits(2)),
        "no skeleton with the handle \"2\"",
    );
    assert_refused(zx.set_bones(&[TURN; 257]), "at most 256, not 257");
    assert_refused(zx.set_bones(&broken), "bone 1 must be finite");
    assert_eq!(zx.palette(), before);
    zx.set_bones(&[TURN; 3]).unwrap();
    assert_eq!(zx.palette(), before);
    assert_eq!(zx.load_skeleton(&[TURN]).unwrap().to_bits(), 2);
}

#[test]
fn contexts_share_nothing() {
    let (mut zx, skeleton, _) = chain();
    zx.set_bones(&[TURN]).unwrap();
    let mut other = Context::new().unwrap();
    assert_refused(other.skeleton_bind(skeleton), "no skeleton");
    assert_eq!(other.palette()[0], BoneMatrix::IDENTITY);
}
