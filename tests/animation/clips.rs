//! Time in clips, and root motion.

use std::f32::consts::FRAC_PI_2;

use phalanx::animation::{
    Bone, BoneMatrix, BonePose, Clip, Interpolation, RootMotion, Skeleton, Track,
};
use phalanx::glam::{Mat4, Quat, Vec3};

use crate::support::{assert_close, assert_near};
use crate::{assert_says, assert_turned, chain, character, composed, sampled};

fn slide(times: &[f32], places: &[f32]) -> Clip {
    let places: Vec<Vec3> = places.iter().map(|&x| Vec3::X * x).collect();
    Clip::new("", &chain(2), [Track::translation(0, times, &places)]).unwrap()
}

#[test]
fn a_clip_holds_its_ends_or_repeats_in_both_directions() {
    let clip = slide(&[0.0, 2.0], &[0.0, 4.0]);
    let times = [-0.5, 0.5, 2.5, 1e9 + 0.25];
    assert_eq!(times.map(|time| sampled(clip.at(time))[0].translation.x), [0.0, 1.0, 4.0, 4.0]);
    assert_eq!(times.map(|time| sampled(clip.looped(time))[0].translation.x), [3.0, 1.0, 1.0, 0.5]);
    assert_eq!(sampled(clip.at(1.0))[1], BonePose::at(Vec3::Y));
}

#[test]
fn a_clip_of_one_key_or_none_has_no_length_and_still_loops() {
    let (still, empty) = (slide(&[0.0], &[3.0]), Clip::new("", &chain(2), []).unwrap());
    assert_eq!(sampled(still.looped(1.7))[0].translation.x, 3.0);
    assert_eq!(sampled(empty.looped(-1.7)), chain(2).rest_pose());
    let on_the_spot = still.with_root_motion(RootMotion::new(0, Vec3::Y)).unwrap();
    assert_eq!(on_the_spot.travel(0.0, 100.0).unwrap().position, Vec3::ZERO);
}

#[test]
fn two_keys_at_one_time_make_a_jump() {
    let clip = slide(&[0.0, 1.0, 1.0, 2.0], &[0.0, 1.0, 5.0, 7.0]);
    for (time, expected) in [(0.5, 0.5), (0.999, 0.999), (1.0, 5.0), (1.5, 6.0)] {
        assert_near(sampled(clip.at(time))[0].translation.x, expected, 1e-5);
    }
}

#[test]
fn a_cubic_track_of_equal_values_still_follows_its_rates() {
    let values = [0.0, 0.0, 1.0, -1.0, 0.0, 0.0].map(|x| Vec3::X * x);
    let track = Track::translation(0, &[0.0, 2.0], &values).interpolation(Interpolation::Cubic);
    // The parabola t (1 − t / 2).
    assert_near(
        sampled(Clip::new("", &chain(1), [track]).unwrap().at(1.0))[0].translation.x,
        0.5,
        1e-6,
    );
}

#[test]
fn a_clip_moves_to_another_skeleton_by_name() {
    let rest = BonePose::IDENTITY;
    let other = Skeleton::new([Bone::new("hat", Some(1), rest), Bone::new("bone 0", None, rest)]);
    let clip = slide(&[0.0], &[3.0]);
    assert_eq!(sampled(clip.for_skeleton(&other.unwrap()).unwrap().at(0.0))[1].translation.x, 3.0);
    assert_says(clip.for_skeleton(character().skeleton()), &["no bone", "bone 0"]);
}

#[test]
fn bones_that_share_a_name_are_matched_in_order() {
    let twins =
        Skeleton::new([(); 2].map(|()| Bone::new("toe", None, BonePose::IDENTITY))).unwrap();
    let tracks =
        [(0, Vec3::X), (1, Vec3::Y)].map(|(bone, to)| Track::translation(bone, &[0.0], &[to]));
    let clip = Clip::new("", &twins, tracks).unwrap();
    assert_eq!(clip.for_skeleton(&twins).unwrap().tracks(), clip.tracks());
}

#[test]
fn the_walk_travels_at_its_speed_and_plays_on_the_spot() {
    let walk = character().clips()[0].with_root_motion(RootMotion::new(0, Vec3::Y)).unwrap();
    assert_close(walk.travel(0.3, 10.3).unwrap().position, Vec3::Z * 13.0, 1e-4);
    assert_close(walk.travel(0.3, -1.7).unwrap().position, Vec3::Z * -2.6, 1e-4);
    let [early, late] = [0.0, 0.7].map(|time| sampled(walk.at(time))[0].translation);
    assert_close(late.with_y(0.0), early.with_y(0.0), 1e-6);
    assert!((late.y - early.y).abs() > 1e-3);
}

/// Hips that go a metre and turn a quarter, under an armature in centimetres with another up.
fn corner(scale: Vec3) -> Clip {
    let armature = BonePose::new(Vec3::X, Quat::from_rotation_x(-FRAC_PI_2), scale);
    let bones = [Bone::new("", None, armature), Bone::new("", Some(0), BonePose::IDENTITY)];
    let places = [Vec3::new(10.0, 0.0, 90.0), Vec3::new(110.0, 0.0, 90.0)];
    let turns =
        [0.0, FRAC_PI_2].map(|angle| Quat::from_rotation_z(angle) * Quat::from_rotation_x(0.3));
    let tracks =
        [Track::translation(1, &[0.0, 1.0], &places), Track::rotation(1, &[0.0, 1.0], &turns)];
    Clip::new("", &Skeleton::new(bones).unwrap(), tracks).unwrap()
}

#[test]
fn root_motion_and_the_pose_on_the_spot_make_up_the_clip() {
    for (mirror, turns) in [(1.0, false), (1.0, true), (-1.0, true)] {
        let clip = corner(Vec3::new(mirror, 1.0, 1.0) * 0.01);
        let split = clip.with_root_motion(RootMotion::new(1, Vec3::Y).turns(turns)).unwrap();
        let hips = |clip: &Clip| composed(clip.skeleton(), &sampled(clip.at(0.6)))[1];
        let rejoined = BoneMatrix::from(split.travel(0.0, 0.6).unwrap()) * hips(&split);
        assert!(Mat4::from(rejoined).abs_diff_eq(hips(&clip).into(), 1e-6));
        assert_close(hips(&split).translation(), [1.0 + 0.1 * mirror, 0.9, 0.0], 1e-6);
    }
}

#[test]
fn four_quarter_turns_come_back_to_the_start_in_any_steps() {
    let clip = corner(Vec3::splat(0.01));
    let clip = clip.with_root_motion(RootMotion::new(1, Vec3::Y).turns(true)).unwrap();
    assert_turned(clip.travel(0.0, 1.0).unwrap().rotation, Quat::from_rotation_y(FRAC_PI_2), 1e-6);
    for steps in [1, 13] {
        let time = |step: u32| 0.2 + 4.0 * f64::from(step) / f64::from(steps);
        let step = |step| BoneMatrix::from(clip.travel(time(step), time(step + 1)).unwrap());
        let placement = (0..steps).map(step).fold(BoneMatrix::IDENTITY, |sum, step| sum * step);
        assert!(Mat4::from(placement).abs_diff_eq(Mat4::IDENTITY, 1e-5));
    }
}
