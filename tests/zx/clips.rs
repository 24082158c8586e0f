//! Sampling clips into the bones.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use phalanx::animation::zx::{ClipHandle, Context, Playback, read_clip};
use phalanx::animation::{BoneMatrix, BonePose, Layer, Poses};
use phalanx::glam::{Quat, Vec3};

use crate::encode;
use crate::support::*;

/// One bone, at these heights.
fn climb(heights: &[f32]) -> Vec<u8> {
    encode::clip(&Vec::from_iter(heights.iter().map(|&y| [BonePose::at(Vec3::Y * y)])))
}

fn heights(frames: &[f32], playback: Playback, times: &[f64]) -> Vec<f32> {
    let mut zx = Context::new().unwrap();
    let clip = zx.clip_from_bytes(&climb(frames), 10.).unwrap();
    assert_eq!(zx.frame_count(clip), Ok(frames.len()));
    let height = |&seconds: &f64| {
        zx.sample_clip(clip, seconds, playback).unwrap();
        zx.palette()[0].translation().y
    };
    times.iter().map(height).collect()
}

#[test]
fn a_clamped_clip_holds_its_first_and_last_frames() {
    let found = heights(&[2., 4., 8.], Playback::Clamped, &[-1., 0.05, 0.1, 0.2, 0.25, 1e9]);
    assert_near(&found, &[2., 3., 4., 8., 8., 8.], 1e-5);
}

#[test]
fn a_looped_clip_takes_a_frame_to_go_from_its_last_to_its_first() {
    let found = heights(&[2., 4., 8.], Playback::Looped, &[0.2, 0.25, 0.3, 0.35, -0.05, 3.1]);
    assert_near(&found, &[8., 5., 2., 3., 5., 4.], 1e-4);
}

#[test]
fn a_single_frame_is_a_pose() {
    for playback in [Playback::Clamped, Playback::Looped] {
        assert_eq!(heights(&[3.], playback, &[-1., 0., 0.07, 5.]), [3.; 4]);
    }
}

#[test]
fn frames_are_in_the_models_frame_and_meet_the_inverse_binds() {
    let turned =
        BonePose::new(Vec3::Z * 4., Quat::from_rotation_z(FRAC_PI_2), Vec3::new(3., 1., 1.));
    let root = BonePose::at(Vec3::X * 64.);
    let mut zx = Context::new().unwrap();
    let clip = zx.clip_from_bytes(&encode::clip(&[[root, BonePose::IDENTITY], [root, turned]]), 1.);
    let skeleton = zx.load_skeleton(&[at_height(0.), at_height(-1.)]).unwrap();
    let (clip, mesh) = (clip.unwrap(), load(&mut zx, &[on_bone(1, [1., 1., 0.])], 8));
    zx.skeleton_bind(skeleton).unwrap();
    zx.sample_clip(clip, 1., Playback::Clamped).unwrap();
    assert_near(&draw(&mut zx, mesh), &[0., 3., 4.], 1e-2);
    // Half way, the arm is 2 long and has made an eighth of a turn.
    zx.sample_clip(clip, 0.5, Playback::Clamped).unwrap();
    assert_near(&draw(&mut zx, mesh), &[2. * FRAC_1_SQRT_2, 2. * FRAC_1_SQRT_2, 2.], 1e-2);
}

#[test]
fn a_turn_takes_the_shorter_arc_where_the_file_flips_a_sign() {
    // The dropped component is w in the first and z in the second, so their signs are opposed.
    let turn = |degrees: f32| {
        [BonePose::new(Vec3::ZERO, Quat::from_rotation_z(degrees.to_radians()), Vec3::ONE)]
    };
    let mut zx = Context::new().unwrap();
    let clip = zx.clip_from_bytes(&encode::clip(&[turn(-80.), turn(-100.)]), 1.).unwrap();
    zx.sample_clip(clip, 0.5, Playback::Clamped).unwrap();
    assert_near(&zx.palette()[0].0[..3], &[0., -1., 0.], 5e-3);
}

#[test]
fn clips_are_ordinary_ones_that_blend() {
    let looped = read_clip(&climb(&[2., 4.]), 4., Playback::Looped).unwrap();
    let clamped = read_clip(&climb(&[8., 16.]), 4., Playback::Clamped).unwrap();
    assert_eq!((looped.duration(), clamped.duration()), (0.5, 0.25));
    let [mut one, mut other] = [(); 2].map(|()| Poses::new(looped.skeleton(), 1).unwrap());
    one.sample(&[looped.looped(0.375)]).unwrap();
    other.sample(&[clamped.at(9.)]).unwrap();
    one.blend(Layer::new(&other, 0.5)).unwrap();
    let mut matrices = [BoneMatrix::IDENTITY];
    one.model_matrices(&mut matrices).unwrap();
    assert_eq!(matrices[0].translation().y, 9.5);
}

#[test]
fn a_bad_rate_time_or_handle_changes_nothing() {
    let mut zx = Context::new().unwrap();
    for rate in [0., -30., f32::NAN, f32::INFINITY, 1e-40] {
        assert_refused(zx.clip_from_bytes(&climb(&[1.]), rate), "the frame rate");
    }
    let clip = zx.clip_from_bytes(&climb(&[1.]), 30.).unwrap();
    zx.set_bones(&[TURN]).unwrap();
    for playback in [Playback::Clamped, Playback::Looped] {
        assert_refused(zx.sample_clip(clip, f64::NAN, playback), "finite, not NaN");
        assert_refused(zx.sample_clip(clip, f64::INFINITY, playback), "finite, not inf");
        assert_refused(zx.sample_clip(ClipHandle::from_bits(2), 0., playback), "no clip");
    }
    assert_eq!(zx.palette(), [TURN]);
}
