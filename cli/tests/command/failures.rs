//! Every failure is one line, a non-zero exit, and no change to any file.

use std::{fs, io};

use crate::support::{BALL, FORWARD, Folder, PUCK, ROLLOUT, assert_one_error, floats};

/// A folder in which a rollout would succeed, and would replace an earlier output.
fn ready() -> Folder {
    let folder = Folder::with_model(PUCK);
    folder.give(&[("qpos", floats("(1, 2)", &[0.0, 0.0]))]);
    fs::write(folder.path("out.npz"), "earlier results").unwrap();
    folder
}

#[test]
fn a_usage_error_names_the_argument() {
    let folder = ready();
    folder.assert_refused("", &["inspect", "rollout"]);
    folder.assert_refused("rolout", &["rolout", "rollout"]);
    folder.assert_refused("rollout model.xml", &["--input", "--output"]);
    folder.assert_refused(FORWARD, &["--fields"]);
    folder.assert_refused("run model.xml --steps many", &["--steps", "many"]);
    folder.assert_refused("run model.xml --worlds 0", &["--worlds"]);
    for flag in ["--hold", "--threads", "--iterations"] {
        folder.assert_refused(&format!("{ROLLOUT} {flag} 0"), &[flag]);
    }
}

#[test]
fn help_is_a_result_and_not_a_failure() {
    let folder = ready();
    for verb in ["inspect", "forward", "rollout", "run"] {
        assert!(folder.text("--help").contains(verb));
        assert!(folder.text(&format!("{verb} --help")).contains("MODEL"));
    }
}

#[test]
fn what_is_not_built_is_refused_by_name() {
    let folder = ready();
    folder.assert_refused(&format!("{ROLLOUT} --solver maximal --integrator rk4"), &["maximal"]);
    folder.assert_refused(&format!("{ROLLOUT} --integrator implicit"), &["implicit", "rk4"]);
    folder.assert_refused(&format!("{FORWARD} --fields xpos,colour"), &["colour"]);
}

#[test]
fn a_broken_model_is_refused_with_its_line() {
    let folder = Folder::with_model(&PUCK.replace("mass=", "mas="));
    folder.assert_refused("inspect model.xml", &["model.xml:8", "mas"]);
}

#[test]
fn a_missing_file_or_folder_is_named() {
    let folder = ready();
    folder.assert_refused("run absent.xml", &["absent.xml"]);
    folder.assert_refused(&ROLLOUT.replace("in.npz", "absent.npz"), &["absent.npz"]);
    folder.assert_refused(&ROLLOUT.replace("out.npz", "absent/out.npz"), &["absent/out.npz"]);
}

#[test]
fn only_a_regular_file_is_replaced() {
    let folder = ready();
    fs::create_dir(folder.path("results")).unwrap();
    folder.assert_refused(&ROLLOUT.replace("out.npz", "results"), &["results", "regular file"]);
}

#[test]
fn sizes_beyond_any_memory_are_refused_before_allocating() {
    let folder = Folder::with_model(BALL);
    folder.assert_refused("run model.xml --worlds 4000000000", &["worlds"]);
    folder.give(&[("ctrl", floats("(1000000000000, 1, 0)", &[]))]);
    folder.assert_refused(ROLLOUT, &["worlds"]);
    folder.give(&[("ctrl", floats("(1, 1000000000000, 0)", &[]))]);
    folder.assert_refused(ROLLOUT, &["out.npz", "limit"]);
}

#[test]
fn a_closed_pipe_is_an_error_and_not_a_panic() {
    let folder = ready();
    for words in ["inspect model.xml", "run model.xml --worlds 1 --steps 1 --json", "--help"] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let output = folder.command(words).stdout(writer).output().unwrap();
        assert_one_error(&output, &["standard output"]);
    }
}
