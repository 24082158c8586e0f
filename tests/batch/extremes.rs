//! Models with nothing of something, or with a great deal of it.

use phalanx::glam::Vec3;
use phalanx::{Backend, Batch, BatchSettings, BodyId, Field, Model, Rollout, Solver};
use scenes::{bundled, mid_episode};

use crate::contacts::{RESTING_DEPTH, SOFTNESS};
use crate::support::{
    GRAVITY, assert_all_near, assert_same_worlds, assert_within, load, model, run_for, snapshot,
};

#[test]
fn a_model_with_no_joints_stands_still() {
    let statue = r#"<geom type="plane" size="1 1 1"/><body pos="1 2 0"><geom size="0.1"/></body>"#;
    for (bodies, positions) in [("", &[0.0; 3][..]), (statue, &[0.0, 0.0, 0.0, 1.0, 2.0, 0.0])] {
        for options in ["", r#"integrator="RK4" density="1""#] {
            let mut batch = Batch::new(&model(options, bodies, ""), 19).unwrap();
            batch.set(Field::Qpos, &[]).unwrap();
            batch.step(3);
            batch.rollout(Rollout::new(2, &[]).record(&[Field::Qvel], &mut [])).unwrap();
            batch.jacobian(BodyId::WORLD, Vec3::X, &mut []).unwrap();
            batch.reset_where(&[true; 19]).unwrap();

            assert_eq!(batch.get(Field::Xpos), positions.repeat(19));
            assert!(snapshot(&batch).concat().iter().all(|value| value.is_finite()));
            assert_eq!(batch.diverged().count(), 0);
        }
    }
}

#[test]
fn a_model_with_no_actuators_rolls_out_with_no_controls() {
    let weight = r#"<body><joint type="slide"/><geom size="0.1"/></body>"#;
    let mut batch = Batch::new(&model(r#"timestep="0.01""#, weight, ""), 9).unwrap();
    batch.set(Field::Ctrl, &[]).unwrap();
    let mut speeds = [0.0; 9 * 3];
    batch.rollout(Rollout::new(3, &[]).hold(10).record(&[Field::Qvel], &mut speeds)).unwrap();
    let expected = [0.1, 0.2, 0.3].map(|seconds| -GRAVITY * seconds).repeat(9);
    assert_all_near(&speeds, &expected, 1e-5, "qvel");
}

#[test]
fn a_rollout_of_no_ticks_and_a_read_of_no_fields_do_nothing() {
    let mut batch = mid_episode(Batch::new(&bundled("quadruped"), 9).unwrap());
    let before = snapshot(&batch);
    batch.rollout(Rollout::new(0, &[]).record(&[Field::Qpos], &mut [])).unwrap();
    batch.read(&[], &mut []).unwrap();
    assert_same_worlds(&snapshot(&batch), &before, "afterwards");
}

/// One body on 100 feet. Buffers start with room for a few constraints to a degree of freedom.
fn centipede(condim: u32) -> Model {
    let surface = format!(r#"{SOFTNESS} condim="{condim}""#);
    let foot = |index: u32| {
        let (x, y) = (index / 10, index % 10);
        format!(r#"<geom pos="0.{x} 0.{y} 0" size="0.04" {surface}/>"#)
    };
    let feet: String = (0..100).map(foot).collect();
    let floor = format!(r#"<geom type="plane" size="1 1 1" {surface}/>"#);
    model("", &format!(r#"{floor}<body pos="0 0 0.04"><freejoint/>{feet}</body>"#), "")
}

#[test]
fn every_contact_bears_its_share_when_the_buffers_have_to_grow() {
    for condim in [1, 3] {
        let mut batch = Batch::new(&centipede(condim), 1).unwrap();
        run_for(&mut batch, 1.0);
        let heights: Vec<_> = batch.get(Field::GeomXpos).chunks(3).map(|foot| foot[2]).collect();
        let depth = RESTING_DEPTH / 100.0;
        assert_all_near(&heights[1..], &[0.04 - depth; 100], 0.02 * depth, "the feet's heights");
    }
}

#[test]
fn growing_buffers_keep_the_back_ends_equal() {
    for model in [centipede(1), centipede(3)] {
        let on = |backend| {
            let settings = BatchSettings::default().backend(backend);
            snapshot(&mid_episode(Batch::with_settings(&model, 9, settings).unwrap()))
        };
        let expected = on(Backend::Scalar);
        for backend in Backend::available() {
            assert_same_worlds(&on(backend), &expected, backend.name());
        }
    }
}

#[test]
fn contacts_hold_in_a_model_too_large_for_newton_steps() {
    let ball = |index: u32| {
        let geom = format!(r#"<geom size="0.1" conaffinity="0" {SOFTNESS}/>"#);
        format!(r#"<body pos="{index} 0 0.1"><freejoint/>{geom}</body>"#)
    };
    let floor = format!(r#"<geom type="plane" size="1 1 1" {SOFTNESS}/>"#);
    let model = model("", &(floor + &(0..90).map(ball).collect::<String>()), "");
    let mut batch = Batch::new(&model, 1).unwrap();
    run_for(&mut batch, 0.6);
    for ball in batch.get(Field::Qpos).chunks(7) {
        assert_within(0.1 - ball[2], RESTING_DEPTH, 0.01);
    }
}

#[test]
fn a_long_chain_on_a_light_root_falls_as_one() {
    let link = r#"<body pos="0.2 0 0"><joint axis="1 1 0"/>
        <geom type="capsule" fromto="0 0 0 0.2 0 0" size="0.03" contype="0"/>"#;
    let chain = link.repeat(12) + &"</body>".repeat(12);
    let root = format!(r#"<body euler="10 20 30"><freejoint/><geom size="0.01"/>{chain}</body>"#);
    let batch = Batch::new(&model("", &root, ""), 1).unwrap();
    let mut expected = [0.0; 18];
    expected[2] = -GRAVITY;
    assert_all_near(&batch.get(Field::QaccSmooth), &expected, 1e-3, "qacc_smooth");
}

/// A limited, damped limb of every kind of joint that falls on the floor. An equality, even one that is off,
/// has it solved with a matrix.
fn limb(integrator: &str, equality: &str) -> Batch {
    let model = load(&format!(
        r#"<option integrator="{integrator}"/>
           <default><geom type="capsule" size="0.04" conaffinity="0"/><joint damping="0.2" armature="0.01"/></default>
           <worldbody><geom type="plane" size="1 1 1" conaffinity="1"/>
             <body pos="0 0 0.1"><freejoint/><geom fromto="0 0 0 0.3 0.1 0"/>
               <body pos="0.3 0.1 0"><joint type="ball"/><geom fromto="0 0 0 0.2 0 0.1"/>
                 <body pos="0.2 0 0.1"><joint name="rod" type="slide" axis="1 1 0" range="0 0.01"/>
                   <joint axis="0 1 0" range="-0.1 0.1" frictionloss="0.05"/><geom fromto="0 0 0 0.2 0.1 0"/></body></body>
               <body><joint axis="1 0 0"/><geom fromto="0 0 0 0 -0.3 0.1"/></body></body></worldbody>
           <equality>{equality}</equality>"#
    ));
    let settings = BatchSettings::default().solver(Solver::exhaustive(50));
    let mut batch = Batch::with_settings(&model, 1, settings).unwrap();
    run_for(&mut batch, 0.3);
    batch
}

#[test]
fn a_tree_moves_alike_with_a_matrix_and_without() {
    for integrator in ["Euler", "RK4", "implicitfast"] {
        let [without, with] = ["", r#"<joint joint1="rod" active="false"/>"#]
            .map(|equality| limb(integrator, equality));
        assert!(!without.contacts(0).unwrap().is_empty());
        for (field, tolerance) in
            [(Field::Qpos, 1e-4), (Field::Qvel, 2e-3), (Field::QaccSmooth, 0.05)]
        {
            assert_all_near(&without.get(field), &with.get(field), tolerance, integrator);
        }
    }
}

#[test]
fn hinges_that_line_up_share_one_turn() {
    let hinges = r#"<joint axis="0 1 0"/>"#.repeat(4);
    let angle = |hinges: &str| {
        let body = format!(r#"<body>{hinges}<geom size="0.1" pos="0.5 0 0"/></body>"#);
        let mut batch = Batch::new(&model("", &body, ""), 1).unwrap();
        run_for(&mut batch, 0.2);
        batch.get(Field::Qpos).iter().sum::<f32>()
    };
    assert_within(angle(&hinges), angle(r#"<joint axis="0 1 0"/>"#), 0.01);
}
