//! `--record`: the file plays back the run, and changes nothing else.

use std::fs;
use std::sync::Arc;

use phalanx::Pose;
use phalanx::animation::{Character, Y_UP};
use phalanx::glam::{Affine3A, Quat, Vec3};
use phalanx_stage::{Figure, Origin};

use crate::support::{BALL, Folder, PUCK, ROLLOUT, assert_one_line, floats};

const ARM: &str = r#"
<mujoco>
  <option timestep="0.01"/>
  <worldbody>
    <body name="l'épaule &quot;gauche&quot;" pos="0 0 1">
      <joint name="a" axis="0 1 0"/><geom type="capsule" fromto="0 0 0 .4 0 0" size=".03"/>
      <body name="C:\main 🦾" pos=".4 0 0">
        <joint name="b" axis="0 0 1"/><geom type="capsule" fromto="0 0 0 .3 0 0" size=".03"/>
      </body>
    </body>
  </worldbody>
  <actuator><motor joint="a"/><motor joint="b" gear="0.2"/></actuator>
</mujoco>"#;

const LIMBS: [&str; 2] = ["l'épaule \"gauche\"", "C:\\main 🦾"];

/// `out.glb`, as the engine reads it.
struct Played(Arc<Character>);

impl Played {
    fn from(folder: &Folder) -> Self {
        Self(Arc::new(Character::from_file(folder.path("out.glb")).unwrap()))
    }

    fn duration(&self) -> f32 {
        self.0.clips()[0].duration()
    }

    /// The frames of the nodes that have a name, with z up.
    fn frames(&self, name: &str, seconds: f64) -> Vec<Affine3A> {
        let (upright, playhead) = (Pose::new(Vec3::ZERO, Y_UP), self.0.clips()[0].at(seconds));
        let all = Figure::playing(Origin::Other(0), &self.0, upright, playhead).unwrap();
        let nodes = self.0.skeleton().bones().iter().zip(all.bone_matrices());
        nodes.filter(|(bone, _)| bone.name == name).map(|(_, frame)| frame.into()).collect()
    }
}

/// Three arms, each from its own angles and under its own ten controls.
fn arms() -> Folder {
    let folder = Folder::with_model(ARM);
    let controls = Vec::from_iter((0..60_u8).map(|index| f32::from(index).sin()));
    let angles = floats("(3, 2)", &[0.0, 0.0, 0.5, -1.0, 1.0, 2.0]);
    folder.give(&[("qpos", angles), ("ctrl", floats("(3, 10, 2)", &controls))]);
    folder
}

#[test]
fn a_rollout_plays_back_with_its_own_poses_and_names() {
    for solver in ["joint-space", "maximal"] {
        let folder = arms();
        let words = format!("{ROLLOUT} --hold 4 --fields xpos,xquat --solver {solver}");
        let arrays = folder.arrays(&words);
        // Most frames fall inside a tick.
        let recorded =
            folder.arrays(&format!("{words} --record out.glb --record-worlds 2 --fps 100"));
        assert_eq!(recorded, arrays);

        let played = Played::from(&folder);
        assert!((played.duration() - 0.4).abs() < 1e-6);
        let shoulders = played.frames(LIMBS[0], 0.0);
        assert_eq!(shoulders.len(), 2);
        assert!(Quat::from_affine3a(&shoulders[1]).abs_diff_eq(Quat::from_rotation_y(0.5), 1e-6));
        for (world, shoulder) in shoulders.iter().enumerate() {
            let plot = Vec3::from(shoulder.translation) - Vec3::Z;
            for (tick, limb) in (0..10).flat_map(|tick| [(tick, 0), (tick, 1)]) {
                let row = (world * 10 + tick) * 3 + 1 + limb;
                let [w, x, y, z] = arrays["xquat"].values.as_chunks().0[row];
                let position = Vec3::from(arrays["xpos"].values.as_chunks().0[row]) + plot;
                let due =
                    Affine3A::from_rotation_translation(Quat::from_xyzw(x, y, z, w), position);
                let ours = played.frames(LIMBS[limb], 0.04 * (tick + 1) as f64)[world];
                assert!(ours.abs_diff_eq(due, 1e-5), "{solver}, world {world}, tick {tick}");
            }
        }
    }
}

#[test]
fn a_rollout_that_is_recorded_needs_no_other_output() {
    let folder = Folder::with_model(BALL);
    folder.give(&[("qvel", floats("(1, 6)", &[0.0; 6]))]);
    folder.text("rollout model.xml --input in.npz --hold 25 --record out.glb");
    // Semi-implicit Euler falls g h² n (n + 1) / 2 in n steps.
    let height = |seconds| Played::from(&folder).frames("body 1", seconds)[0].translation.z;
    assert!((height(0.0) - 5.0).abs() < 1e-5 && (height(9.0) - (5.0 - 0.325)).abs() < 1e-5);
    assert!(!folder.path("out.npz").exists());
}

#[test]
fn a_world_that_diverges_vanishes_and_is_named_once() {
    let folder = Folder::with_model(PUCK);
    folder.give(&[("ctrl", floats("(2, 1, 2)", &[1.0, 0.0, 3e38, 0.0]))]);
    for words in [ROLLOUT, "rollout model.xml --input in.npz"] {
        let output =
            folder.command(&format!("{words} --hold 9 --record out.glb")).output().unwrap();
        assert_one_line(&output, "warning: ", &["1 of 2 worlds diverged"]);
        let pucks = Played::from(&folder).frames("puck", 1.0);
        assert_eq!(Vec::from_iter(pucks.iter().map(|puck| puck.matrix3.x_axis.x)), [1.0, 0.0]);
    }
}

#[test]
fn a_run_keeps_its_hash_and_ends_alike_at_any_frame_rate() {
    let (folder, words) = (Folder::with_model(ARM), "run model.xml --worlds 20 --steps 23 --json");
    let hash = &folder.json(words)["state_hash"];
    let ends = [1, 30, 100].map(|fps| {
        assert_eq!(
            &folder.json(&format!("{words} --record out.glb --fps {fps}"))["state_hash"],
            hash
        );
        let played = Played::from(&folder);
        assert!((played.duration() - 0.23).abs() < 1e-6);
        played.frames(LIMBS[1], 1.0)
    });
    assert_eq!(ends[0].len(), 16);
    assert_ne!(ends[0][0].matrix3, ends[0][1].matrix3);
    for (ours, due) in ends[1..].iter().flat_map(|end| end.iter().zip(&ends[0])) {
        assert!(ours.abs_diff_eq(*due, 1e-6));
    }
}

#[test]
fn a_scene_keeps_its_results_and_ends_where_they_say() {
    let (folder, words) =
        (Folder::with_model(BALL), "scene heavy --seconds 0.25 --json --output out.npz");
    let (hash, arrays) = (folder.json(words)["state_hash"].take(), folder.output());
    assert_eq!(folder.json(&format!("{words} --record out.glb"))["state_hash"], hash);
    assert_eq!(folder.output(), arrays);
    let played = Played::from(&folder);
    assert!((played.duration() - 0.25).abs() < 1e-6);
    for (body, &due) in arrays["positions"].values.as_chunks::<3>().0.iter().enumerate() {
        let ours = played.frames(&format!("body {body}"), 0.25)[0].translation;
        assert!(ours.abs_diff_eq(due.into(), 1e-6), "{ours} is not {due:?}");
    }
}

#[test]
fn a_bad_request_is_refused_before_the_run() {
    let (folder, endless) = (arms(), "run model.xml --steps 1000000000000");
    fs::write(folder.path("out.glb"), "an earlier recording").unwrap();
    folder.assert_refused(&format!("{endless} --record out.gltf"), &["out.gltf", ".glb"]);
    folder.assert_refused(&format!("{endless} --record absent/out.glb"), &["absent/out.glb"]);
    folder.assert_refused("scene tower --seconds 86400 --record absent/out.glb", &["absent"]);
    folder.assert_refused(&format!("{ROLLOUT} --record absent/out.glb"), &["absent/out.glb"]);
    folder.assert_refused("scene tower --record out.glb --output out.glb", &["--output"]);
    folder.assert_refused(&format!("{endless} --fps 10"), &["--record"]);
    for (flag, value) in
        [("--fps", "0"), ("--fps", "-1"), ("--fps", "nan"), ("--record-worlds", "0")]
    {
        folder.assert_refused(&format!("{endless} --record out.glb {flag} {value}"), &[flag]);
    }
}
