//! Unconstrained motion against the closed forms of mechanics.

use std::f32::consts::TAU;

use phalanx::glam::{Mat3, Quat, Vec3};
use phalanx::{Batch, BatchSettings, Field, Integrator};
use scenes::{Player, bundled, mid_episode};

use crate::support::{GRAVITY, assert_all_near, assert_within, model, run_for, vector, world};

const BALL: &str = r#"<body><freejoint/><geom size="0.1"/></body>"#;

/// The mean time between the first coordinate's upward crossings of zero, over five swings.
pub fn period(batch: &mut Batch) -> f32 {
    let mut crossings = Vec::new();
    let mut before = batch.get(Field::Qpos)[0];
    for step in 0..100_000 {
        batch.step(1);
        let after = batch.get(Field::Qpos)[0];
        if before < 0.0 && after >= 0.0 {
            crossings.push(step as f32 + before / (before - after));
        }
        if let [first, _, _, _, _, last] = crossings[..] {
            return (last - first) / 5.0 * batch.model().options().timestep;
        }
        before = after;
    }
    panic!("it does not swing");
}

#[test]
fn a_pendulum_has_the_period_of_the_elliptic_integral() {
    let (length, radius) = (0.8_f32, 0.1_f32);
    let bob =
        format!(r#"<body><joint axis="0 1 0"/><geom pos="0 0 -{length}" size="{radius}"/></body>"#);
    let small_period =
        TAU * ((length * length + 0.4 * radius * radius) / (GRAVITY * length)).sqrt();
    for integrator in ["Euler", "RK4"] {
        for amplitude in [0.05_f32, 1.0, 2.5] {
            let mut batch = world(&format!(r#"integrator="{integrator}""#), &bob);
            batch.set(Field::Qpos, &[amplitude]).unwrap();
            // Gauss's arithmetic-geometric mean gives the integral.
            let (mut a, mut b) = (1.0, (amplitude / 2.0).cos());
            for _ in 0..6 {
                (a, b) = ((a + b) / 2.0, (a * b).sqrt());
            }
            assert_within(period(&mut batch), small_period / a, 1e-4);
        }
    }
}

#[test]
fn a_thrown_ball_follows_a_parabola() {
    // Semi-implicit Euler moves with the speed at each step's end, which is half a step ahead.
    for (integrator, lead) in [("RK4", 0.0), ("Euler", 0.002)] {
        let mut batch = world(&format!(r#"timestep="0.002" integrator="{integrator}""#), BALL);
        batch.set(Field::Qvel, &[1.0, -2.0, 3.0, 4.0, 5.0, 6.0]).unwrap();
        run_for(&mut batch, 1.0);
        let position = [1.0, -2.0, 3.0 - 0.5 * GRAVITY * (1.0 + lead)];
        assert_all_near(&batch.get(Field::Qpos)[..3], &position, 1e-4, integrator);
        let velocity = [1.0, -2.0, 3.0 - GRAVITY, 4.0, 5.0, 6.0];
        assert_all_near(&batch.get(Field::Qvel), &velocity, 1e-4, integrator);
    }
}

/// The first world's linear momentum, and its angular momentum about the origin.
fn momentum(batch: &Batch) -> (Vec3, Vec3) {
    let model = batch.model();
    let [centers, axes, velocities, subtrees] =
        [Field::Xipos, Field::Ximat, Field::Cvel, Field::SubtreeCom].map(|field| batch.get(field));
    let (mut linear, mut angular, mut root) = (Vec3::ZERO, Vec3::ZERO, 0);
    for (index, body) in model.bodies().iter().enumerate().skip(1) {
        if body.parent.index() == 0 {
            root = index;
        }
        let (center, spin) = (vector(&centers, index), vector(&velocities, 2 * index));
        let sweep = spin.cross(center - vector(&subtrees, root));
        let own = (vector(&velocities, 2 * index + 1) + sweep) * body.inertial.mass;
        let into_body = Mat3::from_cols_slice(&axes[9 * index..]);
        linear += own;
        angular += center.cross(own);
        angular += into_body.transpose() * (body.inertial.moments * (into_body * spin));
    }
    (linear, angular)
}

#[track_caller]
fn assert_conserved(before: (Vec3, Vec3), after: (Vec3, Vec3), share: f32) {
    for (before, after) in [(before.0, after.0), (before.1, after.1)] {
        assert!(after.distance(before) <= share * before.length(), "{before} became {after}");
    }
}

#[test]
fn a_floating_robot_cannot_change_its_momentum() {
    let robot = r#"
        <body><freejoint/><geom type="box" size="0.2 0.1 0.05" contype="0" conaffinity="0"/>
          <body pos="0.2 0 0">
            <joint name="a" axis="0 1 1" pos="0 0.05 0" range="-0.4 0.4" damping="0.1"/>
            <geom type="capsule" fromto="0 0 0 0.3 0 0.1" size="0.04"/>
            <body pos="0.3 0 0.1"><joint name="b" type="slide" axis="1 0 0" stiffness="200"/>
              <geom pos="0.1 0.05 0" size="0.06"/></body></body>
          <body pos="-0.2 0 0"><joint name="c" type="ball" stiffness="3"/>
            <geom type="capsule" fromto="0 0 0 -0.25 0.1 0" size="0.04"/></body>
        </body>"#;
    let motors = r#"<motor joint="a" gear="3"/><motor joint="b" gear="9"/>
        <motor joint="c" gear="1 0.1 1"/>"#;
    let model = model(r#"gravity="0 0 0" integrator="RK4" timestep="0.001""#, robot, motors);
    let mut batch = Batch::new(&model, 1).unwrap();
    batch.set(Field::Qvel, &[0.3, -0.2, 0.1, 1.0, -2.0, 1.5, 2.0, 0.2, 1.0, 0.0, -1.0]).unwrap();
    let before = momentum(&batch);
    Player::new(&model, [0]).play(&mut batch, 400);
    assert_conserved(before, momentum(&batch), 1e-4);
}

#[test]
fn a_glancing_collision_conserves_momentum() {
    let bodies = r#"
        <body pos="-0.4 0.06 0.1"><freejoint/><geom size="0.1" mass="3"/></body>
        <body><freejoint/><geom type="capsule" size="0.05 0.2" mass="1"/></body>"#;
    let mut batch = world(r#"gravity="0 0 0" integrator="RK4" timestep="0.001""#, bodies);
    batch.set(Field::Qvel, &[2.0, 0.0, 0.0, 0.0, 3.0, 5.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]).unwrap();
    let before = momentum(&batch);
    run_for(&mut batch, 0.5);
    assert!(vector(&batch.get(Field::Qvel), 2).length() > 0.5, "they missed each other");
    assert_conserved(before, momentum(&batch), 1e-4);
}

/// How far a spinning top's orientation is from the exact one after two seconds.
fn top_error(integrator: &str, timestep: f32) -> f32 {
    let top = r#"<body><freejoint/><inertial pos="0 0 0" mass="1" diaginertia="2 2 1"/></body>"#;
    let options = format!(r#"gravity="0 0 0" integrator="{integrator}" timestep="{timestep}""#);
    let mut batch = world(&options, top);
    batch.set(Field::Qvel, &[0.0, 0.0, 0.0, 3.0, 0.0, 4.0]).unwrap();
    run_for(&mut batch, 2.0);

    // It precesses about its momentum L at L / I₁, and turns about its axis at ω₃ (1 − I₃ / I₁).
    let precession = Vec3::new(2.0 * 3.0, 0.0, 1.0 * 4.0) / 2.0;
    let exact = Quat::from_scaled_axis(precession * 2.0) * Quat::from_rotation_z(2.0 * 2.0);
    let [w, x, y, z] = batch.get(Field::Qpos)[3..] else { panic!("it has one free joint") };
    2.0 * (exact.conjugate() * Quat::from_xyzw(x, y, z, w)).xyz().length()
}

#[test]
fn runge_kutta_is_of_fourth_order_on_rotations() {
    let order = (top_error("RK4", 0.2) / top_error("RK4", 0.1)).log2();
    assert!((order - 4.0).abs() < 0.3, "{order}");
}

#[test]
fn euler_is_of_first_order_on_rotations() {
    let order = (top_error("Euler", 0.004) / top_error("Euler", 0.002)).log2();
    assert!((order - 1.0).abs() < 0.1, "{order}");
}

#[test]
fn runge_kutta_is_of_fourth_order_on_a_spring() {
    let spring = r#"<body><joint type="slide" axis="1 0 0" stiffness="25"/>
        <geom size="0.1" mass="1"/></body>"#;
    let error = |timestep: f32| {
        let model = model(&format!(r#"timestep="{timestep}""#), spring, "");
        let settings = BatchSettings::default().integrator(Integrator::Rk4);
        let mut batch = Batch::with_settings(&model, 1, settings).unwrap();
        batch.set(Field::Qpos, &[1.0]).unwrap();
        run_for(&mut batch, 2.0);
        let (sine, cosine) = 10.0_f32.sin_cos();
        (batch.get(Field::Qpos)[0] - cosine).hypot(batch.get(Field::Qvel)[0] / 5.0 + sine)
    };
    let order = (error(0.1) / error(0.05)).log2();
    assert!((order - 4.0).abs() < 0.1, "{order}");
}

#[test]
fn a_robot_moves_the_same_ten_kilometres_from_the_origin() {
    for model in [bundled("quadruped"), bundled("humanoid")] {
        let [mut near, mut far] = [(); 2].map(|()| mid_episode(Batch::new(&model, 1).unwrap()));
        let mut positions = far.get(Field::Qpos);
        positions[0] += 8000.0;
        positions[1] -= 6000.0;
        far.set(Field::Qpos, &positions).unwrap();
        let steps = 50;
        near.step(steps);
        far.step(steps);

        assert_all_near(&far.get(Field::Qvel), &near.get(Field::Qvel), 1e-4, model.name());
        let (near, far) = (near.get(Field::Qpos), far.get(Field::Qpos));
        assert_all_near(&far[2..], &near[2..], 1e-5, model.name());
        // Out there, each step rounds the place to half a millimetre.
        let rounding = steps as f32 * 0.25e-3;
        assert_all_near(&[far[0] - 8000.0, far[1] + 6000.0], &near[..2], rounding, model.name());
    }
}
