use serde_json::Value;

use crate::support::{BALL, Folder, assert_one_error, quiet_success};

/// Long enough to land, and neither whole packs nor whole ticks.
const RUN: &str = "run model.xml --json --worlds 19 --steps 63";

fn hash(folder: &Folder, words: &str) -> String {
    folder.json(words)["state_hash"].as_str().unwrap().to_owned()
}

#[test]
fn the_report_gives_the_speed_the_back_end_and_the_hash() {
    let folder = Folder::with_asset("cartpole");
    let report = folder.json(RUN);
    assert!(report["steps_per_second"].is_f64());
    let text = folder.text(&RUN.replace("--json", ""));
    for key in ["backend", "state_hash"] {
        assert!(text.contains(report[key].as_str().unwrap()), "no {key} in:\n{text}");
    }
}

#[test]
fn the_hash_is_the_same_for_any_number_of_threads() {
    let folder = Folder::with_asset("humanoid");
    let [one, three] = [1, 3].map(|threads| folder.json(&format!("{RUN} --threads {threads}")));
    assert_eq!([&one["threads"], &three["threads"]], [1, 3]);
    assert_eq!(one["state_hash"], three["state_hash"]);
}

#[test]
fn the_hash_is_the_same_on_the_portable_back_end() {
    let folder = Folder::with_asset("humanoid");
    let text = quiet_success(folder.command(RUN).env("PHALANX_SIMD", "portable"));
    let portable: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(portable["backend"], "portable");
    assert_eq!(portable["state_hash"], hash(&folder, RUN));
}

#[test]
fn an_unknown_back_end_is_refused_by_name() {
    let output = Folder::with_model(BALL).command(RUN).env("PHALANX_SIMD", "mmx").output();
    assert_one_error(&output.unwrap(), &["PHALANX_SIMD", "mmx"]);
}

#[test]
fn the_seed_changes_the_controls() {
    let folder = Folder::with_asset("pendulum");
    assert_ne!(hash(&folder, RUN), hash(&folder, &format!("{RUN} --seed 1")));
}

#[test]
fn every_step_counts_even_without_actuators() {
    let folder = Folder::with_model(BALL);
    let mut hashes: Vec<String> = (0..8)
        .map(|steps| hash(&folder, &format!("run model.xml --json --worlds 1 --steps {steps}")))
        .collect();
    hashes.sort();
    hashes.dedup();
    assert_eq!(hashes.len(), 8);
}
