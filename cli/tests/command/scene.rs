use serde_json::Value;

use crate::support::{BALL, Folder, quiet_success};

#[test]
fn each_scene_has_its_stated_bodies_and_starts_flawless() {
    let folder = Folder::with_model(BALL);
    let scenes = [
        ("pyramid", 50 * 51 / 2),
        ("many_pyramids", 100 * 55),
        ("pile", 20 * 20 * 20),
        ("chains", 200 * 20),
        ("tower", 20),
        ("heavy", 2),
    ];
    for (name, bodies) in scenes {
        let report = folder.json(&format!("scene {name} --seconds 0 --json"));
        assert_eq!(report["bodies"], bodies, "{name}");
        assert_eq!(report["quality"], 0.0, "{name}");
    }
}

/// The figures are the best of Rapier's, Box3D's and Jolt's, from `benches/versus rigid`.
#[test]
fn walls_and_chains_give_way_less_than_in_other_engines() {
    let folder = Folder::with_model(BALL);
    for (name, best) in [
        ("pyramid", 0.172),
        ("many_pyramids", 0.0071),
        ("chains", 0.047),
        ("tower", 0.106),
        ("heavy", 0.035),
    ] {
        let quality = folder.json(&format!("scene {name} --json"))["quality"].as_f64().unwrap();
        assert!(quality < best, "{name} gave way by {quality} m");
    }
}

#[test]
fn each_scene_of_particles_writes_them_all() {
    let folder = Folder::with_model(BALL);
    let scenes = [
        ("cloth_drape", 0, 128 * 128),
        ("soft_cubes", 0, 100 * 125),
        ("dam_break", 0, 31 * 31 * 31),
        ("floating_boxes", 9, 40 * 40 * 12),
        ("flood", 1, 32 * 32 + 125 + 15 * 50 * 18),
    ];
    for (name, bodies, particles) in scenes {
        let report = folder.json(&format!("scene {name} --seconds 0.02 --json --output out.npz"));
        assert_eq!([&report["particles"], &report["diverged"]], [particles, 0], "{name}");
        assert!(report["quality"].as_f64().unwrap() < 0.01, "{name}");
        let output = folder.output();
        assert_eq!(output["positions"].shape, [bodies, 3], "{name}");
        assert_eq!(output["particles"].shape, [particles, 3], "{name}");
        assert!(output["particles"].values.chunks(3).all(|point| (0.0..2.1).contains(&point[2])));
    }
}

#[test]
fn each_scene_of_figures_writes_their_skins() {
    let folder = Folder::with_model(BALL);
    for (name, figures, has_bodies, top) in
        [("crowd", 1000, false, 2.2), ("ragdolls", 100, true, 7.0)]
    {
        let report = folder.json(&format!("scene {name} --seconds 0.02 --json --output out.npz"));
        assert_eq!(report["figures"], figures, "{name}");
        assert!(report["quality"].as_f64().unwrap() < 0.01, "{name}");
        let output = folder.output();
        assert_eq!(output["positions"].shape[0] > 10 * figures, has_bodies, "{name}");
        assert_eq!(output["vertices"].shape, [figures * 2976, 3], "{name}");
        assert!(output["vertices"].values.chunks(3).all(|point| (-0.01..top).contains(&point[2])));
    }
}

#[test]
fn the_report_gives_the_speed_the_back_end_and_the_hash() {
    let folder = Folder::with_model(BALL);
    let (report, text) = (folder.json("scene heavy --json"), folder.text("scene heavy"));
    assert_eq!(report["steps"], 600);
    assert!(report["steps_per_second"].is_f64());
    for key in ["backend", "measure", "state_hash"] {
        assert!(text.contains(report[key].as_str().unwrap()), "no {key} in:\n{text}");
    }
}

#[test]
fn the_output_holds_the_dynamic_bodies_and_agrees_with_the_quality_figure() {
    let folder = Folder::with_model(BALL);
    let report = folder.json("scene heavy --seconds 1 --json --output out.npz");
    let positions = &folder.output()["positions"];
    assert_eq!(positions.shape, [2, 3]);
    let [x, y, z] = positions.values[3..] else { panic!("a position has three values") };
    let travel = x.hypot(y).hypot(z - 1.5);
    assert!(travel < 0.1, "the upper cube moved {travel} m");
    assert!((report["quality"].as_f64().unwrap() - f64::from(travel)).abs() < 1e-6);
}

#[test]
fn the_chains_hang_from_their_hooks_while_their_far_ends_fall_freely() {
    let folder = Folder::with_model(BALL);
    let report = folder.json("scene chains --seconds 0.2 --json --output out.npz");
    let positions = &folder.output()["positions"];
    let drop = |link: usize| 20.0 - positions.values[3 * link + 2];
    let free_fall = 9.81 * 0.2 * 0.2 / 2.0;
    assert!(drop(0) < 0.75 * free_fall, "the first link fell {} m", drop(0));
    assert!((drop(19) - free_fall).abs() < 0.01, "the last link fell {} m", drop(19));
    assert!(report["quality"].as_f64().unwrap() < 0.01);
}

#[test]
fn the_hash_is_the_same_for_any_threads_and_back_end() {
    let (folder, words) = (Folder::with_model(BALL), "scene pyramid --seconds 0.05 --json");
    let one = folder.json(&format!("{words} --threads 1"));
    let mut command = folder.command(&format!("{words} --threads 3"));
    let text = quiet_success(command.env("PHALANX_SIMD", "portable"));
    let three: Value = serde_json::from_str(&text).unwrap();
    assert_eq!([&one["steps"], &three["threads"]], [3, 3]);
    assert_eq!(three["backend"], "portable");
    assert_eq!(one["state_hash"], three["state_hash"]);
}

#[test]
fn bad_arguments_are_refused_by_name() {
    let folder = Folder::with_model(BALL);
    folder.assert_refused("scene castle", &["castle", "many_pyramids"]);
    for seconds in ["-1", "nan", "inf", "soon"] {
        folder.assert_refused(&format!("scene heavy --seconds {seconds}"), &["--seconds", seconds]);
    }
    folder.assert_refused("scene heavy --output missing/out.npz", &["missing"]);
}
