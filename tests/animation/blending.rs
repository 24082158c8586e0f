//! Cross-fades, means, masks and additive layers.

use phalanx::animation::{BoneMask, BoneMatrix, BonePose, Layer, Poses};
use phalanx::glam::{Quat, Vec3};

use crate::support::assert_close;
use crate::{assert_turned, chain, pose_of};

const BONES: usize = 11;

/// Every bone of every character is moved along x, turned about z and scaled by these.
fn uniform(count: usize, x: f32, rotation: Quat, scale: f32) -> Poses {
    let mut poses = Poses::new(&chain(BONES), count).unwrap();
    let pose = [BonePose::new(Vec3::X * x, rotation, Vec3::splat(scale)); BONES];
    (0..count).for_each(|character| poses.set(character, &pose).unwrap());
    poses
}

fn about_z(angle: f32) -> Quat {
    Quat::from_rotation_z(angle)
}

#[track_caller]
fn assert_pose(pose: BonePose, x: f32, rotation: Quat, scale: f32) {
    assert_close(pose.translation, Vec3::X * x, 1e-6);
    assert_turned(pose.rotation, rotation, 2e-6);
    assert_close(pose.scale, Vec3::splat(scale), 1e-6);
}

#[test]
fn matrix_lerp_shrinks_where_pose_slerp_turns() {
    let turned = BonePose::new(Vec3::Z * 2.0, about_z(2.0), Vec3::ONE);
    let halfway = Vec3::new(1_f32.cos(), 1_f32.sin(), 0.0);
    let lerped = BoneMatrix::IDENTITY.lerp(turned.into(), 0.5);
    assert_close(lerped.transform_point(Vec3::X), halfway * 1_f32.cos() + Vec3::Z, 1e-6);
    let slerped = BoneMatrix::from(BonePose::IDENTITY.slerp(turned, 0.5));
    assert_close(slerped.transform_point(Vec3::X), halfway + Vec3::Z, 1e-6);
}

#[test]
fn each_character_fades_by_its_own_weight_on_the_masked_branch() {
    let (mut poses, other) =
        (uniform(3, 0.0, about_z(0.0), 1.0), uniform(1, 4.0, about_z(2.0), 3.0));
    let mask = BoneMask::branch(poses.skeleton(), 9).unwrap();
    poses.blend(Layer::each(&other, &[0.0, 0.25, 1.0]).masked(&mask)).unwrap();
    for (character, share) in [0.0, 0.25, 1.0].into_iter().enumerate() {
        let pose = pose_of(&poses, character);
        assert_eq!(pose[..9], [BonePose::IDENTITY; 9]);
        assert_pose(pose[10], 4.0 * share, about_z(2.0 * share), 1.0 + 2.0 * share);
    }
    poses.reset();
    assert_eq!(pose_of(&poses, 2), chain(BONES).rest_pose());
}

#[test]
fn a_crowd_keeps_its_characters_as_it_grows_shrinks_and_is_cloned() {
    let mut poses = uniform(3, 4.0, about_z(2.0), 3.0);
    poses.place(1, BonePose::at(Vec3::Z)).unwrap();
    poses.resize(2).unwrap();
    poses.resize(4).unwrap();
    let copy = poses.clone();
    assert_pose(pose_of(&copy, 1)[10], 4.0, about_z(2.0), 3.0);
    assert_eq!(copy.placement(1).unwrap().translation(), Vec3::Z);
    assert_eq!((pose_of(&copy, 2), copy.character_count()), (chain(BONES).rest_pose(), 4));
}

#[test]
fn a_mean_weighs_its_layers_in_any_order_and_with_either_sign() {
    let layers = [(1.0, about_z(0.2), 1.0), (2.0, -about_z(0.6), 2.0), (5.0, about_z(1.0), 3.0)];
    let layers = layers.map(|(x, rotation, scale)| uniform(2, x, rotation, scale));
    for order in [[0, 1, 2], [1, 2, 0]] {
        let mut poses = uniform(2, 9.0, -about_z(3.0), 9.0);
        poses.mix(&order.map(|at| Layer::new(&layers[at], [0.1, 0.2, 0.1][at]))).unwrap();
        assert_pose(pose_of(&poses, 1)[8], 2.5, about_z(0.6), 2.0);
    }
}

#[test]
fn a_mean_leaves_the_bones_that_no_layer_weighs() {
    let (mut poses, layer) =
        (uniform(1, 9.0, about_z(3.0), 9.0), uniform(1, 1.0, about_z(1.0), 2.0));
    let mask = BoneMask::branch(poses.skeleton(), 4).unwrap().inverted();
    poses.mix(&[Layer::new(&layer, 0.0), Layer::new(&layer, 0.3).masked(&mask)]).unwrap();
    assert_pose(pose_of(&poses, 0)[3], 1.0, about_z(1.0), 2.0);
    assert_pose(pose_of(&poses, 0)[4], 9.0, about_z(3.0), 9.0);
}

#[test]
fn an_additive_layer_adds_its_difference_in_the_bones_own_axes() {
    let (base, tilt) = (Quat::from_rotation_x(1.0), Quat::from_rotation_y(0.7));
    let (reference, layer) =
        (uniform(1, 1.0, tilt, 2.0), uniform(2, 3.0, tilt * about_z(0.8), 3.0));
    let mut poses = uniform(2, 5.0, base, 4.0);
    poses.add(Layer::each(&layer, &[0.5, 1.0]), &reference).unwrap();
    assert_pose(pose_of(&poses, 0)[10], 6.0, base * about_z(0.4), 5.0);
    assert_pose(pose_of(&poses, 1)[10], 7.0, base * about_z(0.8), 6.0);
}
