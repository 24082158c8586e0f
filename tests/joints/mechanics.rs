//! What joints, drives and sensors do.

use std::f32::consts::TAU;

use phalanx::glam::{Quat, Vec3};
use phalanx::{JointDrive, Pose, RigidJoint, RigidSensor, WorldSettings};

use super::{GRAVITY, assert_near, bob, chain, largest_gap, restless, run};

#[test]
fn a_pendulum_keeps_its_period_and_its_swing_even_far_from_the_origin() {
    for pivot in [Vec3::ZERO, Vec3::Y * 1e4] {
        for joint in [
            RigidJoint::revolute(pivot, Vec3::Y),
            RigidJoint::ball(pivot),
            RigidJoint::universal(pivot, Vec3::X, Vec3::Y),
        ] {
            let mut world = restless(WorldSettings::default());
            let body = bob(&mut world, pivot + Quat::from_rotation_y(0.1) * Vec3::NEG_Z);
            world.add_joint(None, body, joint).unwrap();
            let period = TAU * (1.001 / GRAVITY).sqrt() * (1.0 + 0.01 / 16.0);
            run(&mut world, 2.25 * period);
            let body = world.body(body).unwrap();
            assert_near(body.pose().position.x, 0.0, 1e-3);
            assert_near(body.linear_velocity().x, 0.1 * GRAVITY.sqrt(), 2e-3);
        }
    }
}

#[test]
fn a_cantilever_reacts_with_its_weight_and_its_moment() {
    for joint in [
        RigidJoint::revolute(Vec3::ZERO, Vec3::Z),
        RigidJoint::revolute(Vec3::ZERO, Vec3::Y).limits(-1.0, 0.0),
        RigidJoint::fixed().local_frames(Pose::IDENTITY, Pose::new(Vec3::NEG_X, Quat::IDENTITY)),
    ] {
        let mut world = restless(WorldSettings::game());
        let body = bob(&mut world, Vec3::X);
        let joint = world.add_joint(None, body, joint).unwrap();
        run(&mut world, 1.0);
        let joint = world.joint(joint).unwrap();
        assert_near(world.body(body).unwrap().pose().position.z, 0.0, 1e-4);
        assert_near(joint.reaction_force().z, 2.0 * GRAVITY, 0.02);
        assert_near(joint.reaction_torque().y, -2.0 * GRAVITY, 0.02);
    }
}

#[test]
fn a_compliant_joint_is_as_stiff_at_any_substep_count() {
    for (compliance, substeps) in [1e-3, 1e-5].into_iter().flat_map(|c| [(c, 1), (c, 4), (c, 16)]) {
        let mut settings = WorldSettings::game();
        settings.substeps = substeps;
        let mut world = restless(settings);
        let body = bob(&mut world, Vec3::ZERO);
        let spring = RigidJoint::fixed().compliance(compliance).damping(60.0);
        let joint = world.add_joint(None, body, spring).unwrap();
        run(&mut world, 2.0);
        assert_near(world.joint(joint).unwrap().gap() / compliance, 2.0 * GRAVITY, 0.05);
    }
}

#[test]
fn a_slider_runs_down_its_slope_and_stops_at_its_limit() {
    let mut world = restless(WorldSettings::default());
    let body = bob(&mut world, Vec3::ZERO);
    let slider = RigidJoint::prismatic(Vec3::new(0.8, 0.0, -0.6)).limits(-1.0, 2.0);
    let joint = world.add_joint(None, body, slider).unwrap();
    run(&mut world, 0.5);
    assert_near(world.joint(joint).unwrap().velocity(), 0.6 * GRAVITY * 0.5, 1e-2);
    run(&mut world, 1.0);
    assert_near(world.joint(joint).unwrap().position(), 2.0, 1e-4);
}

#[test]
fn a_cone_stops_a_falling_pole() {
    let mut world = restless(WorldSettings::game());
    let body = bob(&mut world, Vec3::new(0.0, 0.01, 1.0));
    world.add_joint(None, body, RigidJoint::ball(Vec3::ZERO).cone(Vec3::Z, 0.5)).unwrap();
    run(&mut world, 3.0);
    assert_near(world.body(body).unwrap().pose().position.z, 0.51_f32.cos(), 2e-3);
}

#[test]
fn limits_and_targets_beyond_half_a_turn_are_reached_the_long_way_round() {
    let hinge = RigidJoint::revolute(Vec3::ZERO, Vec3::Z);
    for (joint, control, end) in [
        (hinge.drive(JointDrive::motor()).limits(-1.0, 4.5), 5.0, 4.5),
        (hinge.drive(JointDrive::position(200.0, 40.0)), -8.0, -8.0),
        (hinge.drive(JointDrive::position(1e7, 1e6).gear(2.0)), 8.0, 4.0),
    ] {
        let mut world = restless(WorldSettings::game());
        let body = bob(&mut world, Vec3::X);
        let joint = world.add_joint(None, body, joint).unwrap();
        world.joint_mut(joint).unwrap().set_control(control).unwrap();
        run(&mut world, 4.0);
        assert_near(world.joint(joint).unwrap().position(), end, 2e-3);
    }
}

#[test]
fn a_drives_bounds_apply_before_its_gear() {
    for drive in [
        JointDrive::motor().control_range(-1.0, 1.0),
        JointDrive::velocity(100.0).force_range(-1.0, 1.0),
    ] {
        let mut world = restless(WorldSettings::game());
        let body = bob(&mut world, Vec3::ZERO);
        let slider = RigidJoint::prismatic(Vec3::X).drive(drive.gear(3.0));
        let joint = world.add_joint(None, body, slider).unwrap();
        world.joint_mut(joint).unwrap().set_control(50.0).unwrap();
        run(&mut world, 1.0);
        assert_near(world.joint(joint).unwrap().velocity(), 3.0 / 2.0, 1e-3);
    }
}

#[test]
fn sensors_on_a_turntable_read_its_motion() {
    let mut world = restless(WorldSettings::default());
    let body = bob(&mut world, Vec3::ZERO);
    let table = RigidJoint::revolute(Vec3::ZERO, Vec3::Z).drive(JointDrive::velocity(1e3));
    let joint = world.add_joint(None, body, table).unwrap();
    world.joint_mut(joint).unwrap().set_control(2.0).unwrap();
    // The site's y points up.
    let site = Pose::new(Vec3::X, Quat::from_rotation_x(TAU / 4.0));
    let (sine, cosine) = 2.0_f32.sin_cos();
    let turn = Quat::from_rotation_z(2.0) * site.rotation;
    let expectations: [(_, &[f32]); 8] = [
        (RigidSensor::JointPosition(joint), &[2.0]),
        (RigidSensor::JointVelocity(joint), &[2.0]),
        (RigidSensor::Accelerometer(body, site), &[-4.0, GRAVITY, 0.0]),
        (RigidSensor::Gyro(body, site), &[0.0, 2.0, 0.0]),
        (RigidSensor::FramePosition(body, site), &[cosine, sine, 0.0]),
        (RigidSensor::FrameRotation(body, site), &[turn.w, turn.x, turn.y, turn.z]),
        (RigidSensor::FrameLinearVelocity(body, site), &[-2.0 * sine, 2.0 * cosine, 0.0]),
        (RigidSensor::FrameAngularVelocity(body, site), &[0.0, 0.0, 2.0]),
    ];
    let sensors = expectations.map(|(sensor, values)| (world.add_sensor(sensor).unwrap(), values));
    run(&mut world, 1.0);
    for (sensor, expected) in sensors {
        let values = world.sensor(sensor).unwrap();
        assert_eq!(values.len(), expected.len());
        values.iter().zip(expected).for_each(|(&value, &wanted)| assert_near(value, wanted, 5e-3));
    }
}

#[test]
fn a_long_chain_holds_together_as_it_whips() {
    for iterations in [1, 8] {
        let mut settings = WorldSettings::game();
        settings.contact_iterations = iterations;
        let mut world = restless(settings);
        chain(&mut world, Vec3::ZERO, 20);
        let mut gap = 0.0_f32;
        for _ in 0..1200 {
            world.step();
            gap = gap.max(largest_gap(&world));
        }
        println!("{iterations} iterations: largest gap {gap} m");
        assert!(gap < 0.073);
    }
}

#[test]
fn a_swinging_hinges_frames_stay_on_its_anchor() {
    let (mut world, anchor) = (restless(WorldSettings::default()), Vec3::new(1.0, 2.0, 3.0));
    let body = bob(&mut world, anchor + Vec3::X);
    let hinge = world.add_joint(None, body, RigidJoint::revolute(anchor, Vec3::Y)).unwrap();
    run(&mut world, 0.3);
    let hinge = world.joint(hinge).unwrap();
    assert!(hinge.frames().iter().all(|frame| frame.position.abs_diff_eq(anchor, 1e-3)));
    assert!(hinge.axis().unwrap().abs_diff_eq(Vec3::Y, 1e-5) && hinge.position() > 0.3);
}

#[test]
fn joints_that_cannot_all_be_met_do_not_gain_energy_without_bound() {
    use phalanx::glam::Quat;
    use phalanx::{Pose, RigidBody, Shape};

    for seed in 0..27 {
        let (mut world, mut random) =
            (restless(WorldSettings::game()), fastrand::Rng::with_seed(seed));
        let mut draw = || Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
        let [one, other] = [(); 2].map(|()| {
            let body =
                RigidBody::dynamic().position(draw()).collider(Shape::cuboid(draw() * 0.1 + 0.2));
            world.add_body(body).unwrap()
        });
        // A loop through the world, whose joints each start about a metre and a radian open.
        for (digit, first, second) in [(1, None, one), (3, Some(one), other), (9, None, other)] {
            let joint = match seed / digit % 3 {
                0 => RigidJoint::fixed(),
                1 => RigidJoint::ball(draw()),
                _ => RigidJoint::revolute(draw(), draw()),
            };
            let [on_first, on_second] =
                [(); 2].map(|()| Pose::new(draw(), Quat::from_scaled_axis(draw() * 2.0)));
            world.add_joint(first, second, joint.local_frames(on_first, on_second)).unwrap();
        }
        run(&mut world, 2.0);
        assert_eq!(world.drain_events().count(), 0, "seed {seed}");
        assert!(world.bodies().all(|body| body.pose().position.length() < 20.0), "seed {seed}");
    }
}
