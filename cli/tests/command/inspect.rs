use serde_json::{Value, json};

use crate::support::{BALL, Folder, PUCK, assert_one_line};

#[test]
fn json_has_mujocos_names_and_layout() {
    let model = Folder::with_model(PUCK).json("inspect model.xml --json");
    let expected = json!({
        "nq": 2, "nv": 2, "nu": 2, "nbody": 2, "njnt": 2, "ngeom": 1,
        "qpos0": [0.25, 0.0],
        "body_mass": [0.0, 2.0],
        "body_ipos": [[0.0, 0.0, 0.0], [0.0, 0.0, 0.0]],
        "jnt_range": [[0.0, 0.0], [0.0, 0.0]],
        "jnt_names": ["x", "y"],
        "actuator_names": [null, null],
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&model[key], value, "{key}");
    }
}

#[test]
fn a_joints_damping_is_listed_for_each_of_its_degrees_of_freedom() {
    let damped = BALL.replace("<freejoint/>", r#"<joint type="free" damping="0.1"/>"#);
    let model = Folder::with_model(&damped).json("inspect model.xml --json");
    assert_eq!(model["dof_damping"], json!(vec![0.1; 6]));
}

#[test]
fn text_says_what_each_entry_of_the_arrays_belongs_to() {
    let text = Folder::with_asset("cartpole").text("inspect model.xml");
    let rows: Vec<String> =
        text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for row in ["mass 1.45 kg", "1 1 lean hinge pole", "0 push joint travel -1 to 1"] {
        assert!(rows.iter().any(|found| found == row), "no `{row}` in:\n{text}");
    }
}

#[test]
fn a_models_warnings_go_to_standard_error_and_leave_the_json_whole() {
    let backwards = PUCK.replace(r#"ref="0.25""#, r#"range="1 -1""#);
    let output = Folder::with_model(&backwards).command("inspect model.xml --json").output();
    let output = output.unwrap();
    assert_one_line(&output, "warning: ", &["model.xml:6", "range"]);
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["nq"], 2);
}
