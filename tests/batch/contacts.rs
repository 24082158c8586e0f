//! Contacts and friction against closed forms.

use phalanx::{Batch, BatchSettings, Field, Solver};
use scenes::{awkward, bundled};

use crate::support::{GRAVITY, assert_all_near, assert_within, model, run_for, world};

/// With one impedance at every depth, a weight on one frictionless contact sinks by
/// (1 − impedance) · g · τ², whatever its mass.
pub const SOFTNESS: &str = r#"solref="0.03 1" solimp="0.8 0.8 0.001""#;
pub const RESTING_DEPTH: f32 = (1.0 - 0.8) * GRAVITY * 0.03 * 0.03;

/// A free geom at `height` over a floor. Both have the attributes of `surface`.
fn on_floor(options: &str, surface: &str, height: f32, geom: &str) -> Batch {
    let floor = format!(r#"<geom type="plane" size="1 1 1" {surface}/>"#);
    let body = format!(r#"<body pos="0 0 {height}"><freejoint/><geom {geom} {surface}/></body>"#);
    world(options, &(floor + &body))
}

fn stopping_distance(friction: f32, mass: f32) -> f32 {
    let geom = format!(r#"type="box" size="0.3 0.3 0.02" mass="{mass}""#);
    let mut batch = on_floor("", &format!(r#"friction="{friction}""#), 0.02, &geom);
    run_for(&mut batch, 0.3);
    batch.set(Field::Qvel, &[3.0, 0.0, 0.0, 0.0, 0.0, 0.0]).unwrap();
    run_for(&mut batch, 4.0);
    assert_all_near(&batch.get(Field::Qvel), &[0.0; 6], 1e-4, "qvel");
    batch.get(Field::Qpos)[0]
}

#[test]
fn a_sliding_box_stops_where_friction_has_taken_its_energy() {
    for friction in [0.1, 0.3, 0.6] {
        let expected = 3.0 * 3.0 / (2.0 * friction * GRAVITY);
        assert_within(stopping_distance(friction, 1.0), expected, 0.02);
    }
}

#[test]
fn boxes_that_differ_only_in_mass_stop_at_the_same_distance() {
    for mass in [0.001, 30.0, 10_000.0] {
        assert_within(stopping_distance(0.3, mass), stopping_distance(0.3, 1.0), 1e-3);
    }
}

#[test]
fn a_skidding_ball_ends_up_rolling_at_five_sevenths_of_its_speed() {
    let mut batch = on_floor("", r#"friction="0.4""#, 0.1, r#"size="0.1""#);
    batch.set(Field::Qvel, &[2.0, 0.0, 0.0, 0.0, 0.0, 0.0]).unwrap();
    run_for(&mut batch, 1.0);
    let velocity = batch.get(Field::Qvel);
    assert_within(velocity[0], 2.0 * 5.0 / 7.0, 2e-3);
    assert_within(velocity[4] * 0.1, velocity[0], 2e-3);
}

#[test]
fn things_roll_down_a_slope_as_their_inertia_allows() {
    let cylinder = r#"type="cylinder" size="0.2 0.1" zaxis="0 1 0""#;
    for (geom, share) in [(r#"size="0.2""#, 5.0 / 7.0), (cylinder, 2.0 / 3.0)] {
        let mut batch = on_floor(r#"gravity="2 0 -9""#, "", 0.2, geom);
        run_for(&mut batch, 1.0);
        let before = batch.get(Field::Qvel)[0];
        run_for(&mut batch, 1.0);
        assert_within(batch.get(Field::Qvel)[0] - before, 2.0 * share, 2e-3);
    }
}

#[test]
fn a_frictionless_contact_lets_a_ball_slide_without_turning() {
    let mut batch = on_floor(r#"gravity="2 0 -9""#, r#"condim="1""#, 0.1, r#"size="0.1""#);
    run_for(&mut batch, 1.0);
    assert_all_near(&batch.get(Field::Qvel), &[2.0, 0.0, 0.0, 0.0, 0.0, 0.0], 1e-4, "qvel");
}

#[test]
fn a_resting_body_sinks_by_its_weight_over_its_contacts() {
    let shapes = [
        (r#"size="0.1" mass="0.01""#, 1.0),
        (r#"size="0.1" mass="500""#, 1.0),
        (r#"type="capsule" size="0.1 0.2" zaxis="1 0 0""#, 2.0),
        (r#"type="cylinder" size="0.2 0.1""#, 3.0),
        (r#"type="box" size="0.3 0.2 0.1""#, 4.0),
    ];
    // A pyramid has four edges, each 2μ²(1 + μ²) times as soft as a frictionless row.
    for (friction, softer) in [(r#"condim="1""#, 1.0), (r#"friction="0.5""#, 0.625 / 4.0)] {
        for (geom, contacts) in shapes {
            let mut batch = on_floor("", &format!("{SOFTNESS} {friction}"), 0.1, geom);
            run_for(&mut batch, 2.0);
            let depth = 0.1 - batch.get(Field::Qpos)[2];
            assert_within(depth, RESTING_DEPTH * softer / contacts, 0.01);
        }
    }
}

#[test]
fn the_margins_of_two_geoms_add() {
    let surface = format!(r#"{SOFTNESS} condim="1" margin="0.01""#);
    let mut batch = on_floor("", &surface, 0.15, r#"size="0.1""#);
    run_for(&mut batch, 2.0);
    assert_within(0.12 - batch.get(Field::Qpos)[2], RESTING_DEPTH, 0.01);
}

#[test]
fn a_light_ball_bears_one_a_hundred_times_heavier() {
    let surface = format!(r#"{SOFTNESS} condim="1""#);
    let ball = |height: f32, mass: f32| {
        format!(
            r#"<body pos="0 0 {height}"><joint type="slide"/>
                <geom size="0.5" mass="{mass}" {surface}/></body>"#
        )
    };
    let floor = format!(r#"<geom type="plane" size="1 1 1" {surface}/>"#);
    let mut batch = world("", &(floor + &ball(0.5, 1.0) + &ball(1.5, 100.0)));
    run_for(&mut batch, 20.0);
    // A contact sinks in proportion to its load, times the sum of its bodies' inverse masses.
    let (lower, upper) = (RESTING_DEPTH * 101.0, RESTING_DEPTH * 100.0 * (1.0 + 0.01));
    let positions = batch.get(Field::Qpos);
    assert_within(-positions[0], lower, 0.01);
    assert_within(positions[0] - positions[1], upper, 0.01);
}

#[test]
fn a_resting_robot_does_not_creep() {
    for model in [bundled("quadruped"), awkward("stiff_sled")] {
        let mut batch = Batch::new(&model, 1).unwrap();
        run_for(&mut batch, 20.0);
        let before = batch.get(Field::Xpos);
        run_for(&mut batch, 60.0);
        assert_all_near(&batch.get(Field::Xpos), &before, 1e-4, model.name());
    }
}

#[test]
fn a_wheel_on_a_fixed_axle_is_braked_by_the_floor_that_it_presses() {
    let mut batch = world(
        "",
        r#"<geom type="plane" size="1 1 1"/>
        <body pos="0 0 0.099"><joint axis="0 1 0"/><geom size="0.1"/></body>"#,
    );
    batch.set(Field::Qvel, &[1.0]).unwrap();
    run_for(&mut batch, 0.5);
    // The floor cannot push it out, so its force is enormous, and friction is that force's round-off.
    assert_all_near(&batch.get(Field::Qvel), &[0.0], 1e-3, "qvel");
}

#[test]
fn capsules_whose_axes_cross_part_across_both() {
    let mut batch = world(
        r#"gravity="0 0 0""#,
        r#"<geom type="capsule" fromto="-1 0 0.3 1 0 0.3" size="0.05"/>
        <body pos="0.2 0 0.1"><freejoint/><geom type="capsule" fromto="-0.2 0 0 0.2 0 0.4" size="0.05"/></body>"#,
    );
    run_for(&mut batch, 0.2);
    let position = batch.get(Field::Qpos);
    assert!(position[1].abs() > 0.099, "{position:?}");
    assert_all_near(&[position[0], position[2]], &[0.2, 0.1], 1e-4, "x and z");
}

#[test]
fn a_heavy_load_on_a_light_ball_settles_as_if_fully_solved() {
    let stack = r#"<geom type="plane" size="1 1 1"/>
        <body pos="0 0 0.5"><freejoint/><geom size="0.5" mass="1"/></body>
        <body pos="0 0 1.5"><freejoint/><geom size="0.5" mass="100"/></body>"#;
    let model = model("", stack, "");
    let [default, solved] = [Solver::default(), Solver::exhaustive(500)].map(|solver| {
        let settings = BatchSettings::default().solver(solver);
        let mut batch = Batch::with_settings(&model, 1, settings).unwrap();
        batch.step(25);
        batch.get(Field::Qvel)[8]
    });
    assert_within(default, solved, 0.01);
}

#[test]
fn no_contact_is_dropped_when_everything_touches_everything() {
    let ball = |i| {
        format!(r#"<body pos="{i}e-3 0 0"><freejoint/><geom size="1" condim="1" mass="1"/></body>"#)
    };
    let batch = world(r#"gravity="0 0 0""#, &(0..60).map(ball).collect::<String>());
    // The row is symmetric, so a lost contact would show at one end.
    let pushes = Vec::from_iter(batch.get(Field::ContactForce)[3..].iter().step_by(3).copied());
    let mirrored = Vec::from_iter(pushes.iter().rev().map(|push| -push));
    assert!(pushes.is_sorted() && pushes[59] > 0.0, "{pushes:?}");
    assert_all_near(&pushes, &mirrored, 1e-3 * pushes[59], "the forces");
}

#[test]
fn each_worlds_listed_contacts_bear_its_weight_where_it_stands() {
    let bodies = r#"<geom type="plane" size="1 1 1"/><body name="ball"><freejoint/><geom size="0.1" mass="2"/></body>"#;
    let model = model("", bodies, "");
    for backend in [phalanx::Backend::Scalar, phalanx::Backend::Portable] {
        let mut batch =
            Batch::with_settings(&model, 11, BatchSettings::default().backend(backend)).unwrap();
        let height = |world| if world == 5 { 100.0 } else { 0.1 };
        let places =
            (0..11).flat_map(|world| [world as f32, 3.0, height(world), 1.0, 0.0, 0.0, 0.0]);
        batch.set(Field::Qpos, &Vec::from_iter(places)).unwrap();
        run_for(&mut batch, 1.0);
        for world in [0, 6, 10] {
            let [contact] = batch.contacts(world).unwrap()[..] else { panic!("not one contact") };
            assert_eq!(contact.bodies, [model.body_id("ball").unwrap(), phalanx::BodyId::WORLD]);
            assert_eq!(contact.geoms.map(|geom| geom.index()), [1, 0]);
            let gap = batch.get(Field::Qpos)[7 * world + 2] - 0.1;
            assert_all_near(&[contact.distance], &[gap], 1e-6, "the distance");
            assert_all_near(
                contact.position.as_ref(),
                &[world as f32, 3.0, 0.0],
                1e-3,
                "the point",
            );
            assert_all_near(contact.normal.as_ref(), &[0.0, 0.0, 1.0], 1e-6, "the normal");
            assert_all_near(contact.force.as_ref(), &[0.0, 0.0, 2.0 * GRAVITY], 0.01, "the force");
        }
        assert_eq!(batch.contacts(5).unwrap(), []);
        assert!(matches!(batch.contacts(11), Err(phalanx::BatchError::UnknownWorld(11))));
    }
}
