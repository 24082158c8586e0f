use std::fs;

use crate::support::{BALL, Folder, PUCK, ROLLOUT, assert_one_line, floats};

/// Two pucks, with two controls each.
fn pushed_pucks() -> Folder {
    let folder = Folder::with_model(PUCK);
    folder.give(&[("ctrl", floats("(2, 2, 2)", &[1.0, 0.0, 1.0, 2.0, -1.0, 0.5, 0.0, 0.0]))]);
    folder
}

#[test]
fn the_state_is_recorded_after_each_held_control() {
    let out = pushed_pucks().arrays(&format!("{ROLLOUT} --hold 5"));
    assert_eq!(out.keys().collect::<Vec<_>>(), ["qpos", "qvel"]);
    out["qvel"].assert_near(&[2, 2, 2], &[0.1, 0.0, 0.2, 0.2, -0.1, 0.05, -0.1, 0.05]);
}

#[test]
fn the_maximal_solver_pushes_the_pucks_alike() {
    let out = pushed_pucks().arrays(&format!("{ROLLOUT} --hold 5 --solver maximal"));
    out["qvel"].assert_near(&[2, 2, 2], &[0.1, 0.0, 0.2, 0.2, -0.1, 0.05, -0.1, 0.05]);
}

#[test]
fn json_reports_the_time_and_leaves_the_output_as_it_is() {
    let folder = pushed_pucks();
    let report = folder.json(&format!("{ROLLOUT} --hold 5 --last --json"));
    assert!(report["seconds"].is_f64());
    assert_eq!(report["diverged"], 0);
    assert_eq!(report["diverged_worlds"], serde_json::json!([]));
    folder.output()["qvel"].assert_near(&[2, 2], &[0.2, 0.2, -0.1, 0.05]);
}

#[test]
fn last_keeps_only_the_final_tick() {
    let out = pushed_pucks().arrays(&format!("{ROLLOUT} --hold 5 --last --fields qvel"));
    assert_eq!(out.len(), 1);
    out["qvel"].assert_near(&[2, 2], &[0.2, 0.2, -0.1, 0.05]);
}

#[test]
fn a_model_without_actuators_takes_its_length_from_empty_controls() {
    let folder = Folder::with_model(BALL);
    folder.give(&[("ctrl", floats("(1, 30, 0)", &[]))]);
    let out = folder.arrays(&format!("{ROLLOUT} --last"));
    out["qvel"].assert_near(&[1, 6], &[0.0, 0.0, -3.0, 0.0, 0.0, 0.0]);
}

#[test]
fn absent_controls_are_one_tick_of_zeros() {
    let folder = Folder::with_model(PUCK);
    folder.give(&[("qvel", floats("(1, 2)", &[1.0, -2.0]))]);
    folder.arrays(&format!("{ROLLOUT} --hold 10"))["qpos"].assert_near(&[1, 1, 2], &[0.35, -0.2]);
}

#[test]
fn no_ticks_leave_the_state_as_it_was_given() {
    let folder = Folder::with_model(PUCK);
    folder.give(&[("qvel", floats("(1, 2)", &[1.0, 2.0])), ("ctrl", floats("(1, 0, 2)", &[]))]);
    folder.arrays(ROLLOUT)["qvel"].assert_near(&[1, 0, 2], &[]);
    folder.arrays(&format!("{ROLLOUT} --last"))["qvel"].assert_near(&[1, 2], &[1.0, 2.0]);
}

#[test]
fn the_integrator_can_be_chosen_in_any_case() {
    let folder = Folder::with_model(BALL);
    folder.give(&[("ctrl", floats("(1, 10, 0)", &[]))]);
    // RK4 is exact for a fall, ½gt². Semi-implicit Euler falls ½gt(t + h).
    for (name, height) in [("rk4", 4.95), ("RK4", 4.95), ("Euler", 4.945)] {
        let out = folder.arrays(&format!("{ROLLOUT} --last --integrator {name}"));
        out["qpos"].assert_near(&[1, 7], &[0.0, 0.0, height, 1.0, 0.0, 0.0, 0.0]);
    }
}

#[test]
fn more_iterations_come_closer_to_the_converged_landing() {
    let folder = Folder::with_asset("quadruped");
    folder.give(&[("ctrl", floats("(1, 1, 12)", &[0.1; 12]))]);
    let land = |iterations: u32| {
        let words = format!("{ROLLOUT} --hold 15 --solver joint-space --iterations {iterations}");
        folder.arrays(&words).remove("qvel").unwrap().values
    };
    let converged = land(500);
    let error =
        |iterations| land(iterations).iter().zip(&converged).map(|(a, b)| (a - b).abs()).sum();
    let (rough, fine): (f32, f32) = (error(1), error(30));
    assert!(fine < rough, "{fine} against {rough}");
}

#[test]
fn the_output_has_the_same_bytes_for_any_number_of_threads() {
    let folder = Folder::with_asset("quadruped");
    let controls: Vec<f32> = (0..27 * 4 * 12).map(|index| (index as f32).sin()).collect();
    folder.give(&[("ctrl", floats("(27, 4, 12)", &controls))]);
    let [one, three] = [1, 3].map(|threads| {
        folder.text(&format!("{ROLLOUT} --hold 5 --threads {threads}"));
        fs::read(folder.path("out.npz")).unwrap()
    });
    assert!(one == three);
}

#[test]
fn worlds_that_diverge_read_nan_and_share_one_warning() {
    let folder = Folder::with_model(PUCK);
    folder.give(&[("ctrl", floats("(3, 1, 2)", &[f32::MAX, 0.0, 1.0, 0.0, 0.0, f32::MAX]))]);
    for flags in ["", "--last"] {
        let output = folder.command(&format!("{ROLLOUT} --hold 5 {flags}")).output().unwrap();
        assert!(output.status.success());
        assert_one_line(&output, "warning: ", &["2 of 3 worlds diverged: 0, 2"]);
        let velocities = &folder.output()["qvel"].values;
        let lost: Vec<bool> = velocities.iter().map(|value| value.is_nan()).collect();
        assert_eq!(lost, [true, true, false, false, true, true]);
    }
}

#[cfg(unix)]
#[test]
fn a_new_output_has_ordinary_permissions() {
    let folder = pushed_pucks();
    folder.text(ROLLOUT);
    let permissions = |name| fs::metadata(folder.path(name)).unwrap().permissions();
    assert_eq!(permissions("out.npz"), permissions("model.xml"));
}

#[cfg(unix)]
#[test]
fn an_output_that_is_a_link_stays_one() {
    let folder = pushed_pucks();
    fs::write(folder.path("real.npz"), "earlier results").unwrap();
    std::os::unix::fs::symlink("real.npz", folder.path("out.npz")).unwrap();
    assert_eq!(folder.arrays(ROLLOUT).len(), 2);
    assert!(folder.path("out.npz").is_symlink());
}

#[test]
fn each_world_takes_its_own_parameters() {
    let folder = Folder::with_model(BALL);
    folder.give(&[("gravity", floats("(2, 3)", &[1.0, 0.0, 0.0, 0.0, 2.0, 0.0]))]);
    let out = folder.arrays(&format!("{ROLLOUT} --hold 10 --last --integrator implicitfast"));
    out["qvel"].assert_near(&[2, 6], &[0.1, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.2, 0.0, 0.0, 0.0, 0.0]);
}
