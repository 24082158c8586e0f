//! Ball joints with a limit and a drive on each angle.

use phalanx::glam::{Quat, Vec3};
use phalanx::{
    BodyHandle, JointDrive, JointHandle, RigidBody, RigidJoint, Shape, World, WorldSettings,
};

use crate::{GRAVITY, assert_near, restless, run};

const LIMITS: [Vec3; 2] = [Vec3::new(-0.3, -1.0, -0.5), Vec3::new(2.2, 0.7, 1.5)];

/// A capsule that stands on a socket at the origin, whose axes are the world's.
fn arm(gravity: Vec3, drive: JointDrive) -> (World, BodyHandle, JointHandle) {
    let mut settings = WorldSettings::game();
    settings.gravity = gravity;
    let mut world = restless(settings);
    let arm = RigidBody::dynamic().position(Vec3::Z * 0.5).collider(Shape::capsule(0.05, 0.4));
    let arm = world.add_body(arm).unwrap();
    let socket = RigidJoint::socket(Vec3::ZERO, Vec3::Z, Vec3::X, LIMITS).drive(drive);
    let socket = world.add_joint(None, arm, socket).unwrap();
    (world, arm, socket)
}

fn rotation(angles: Vec3) -> Quat {
    Quat::from_scaled_axis(angles.with_z(0.0)) * Quat::from_rotation_z(angles.z)
}

#[test]
fn a_socket_reaches_its_target_or_stops_at_the_nearest_limits() {
    let (mut world, arm, socket) = arm(Vec3::ZERO, JointDrive::position(400.0, 60.0));
    for target in [[2.0, 0.5, 1.2], [0.0; 3], [-1.0, 1.5, -2.0], [2.6, -1.4, 0.3]].map(Vec3::from) {
        world.joint_mut(socket).unwrap().set_target(-rotation(target)).unwrap();
        run(&mut world, 2.0);
        let expected = target.clamp(LIMITS[0], LIMITS[1]);
        assert_near(world.joint(socket).unwrap().angles().distance(expected), 0.0, 2e-3);
        assert_near(
            world.body(arm).unwrap().pose().rotation.angle_between(rotation(expected)),
            0.0,
            3e-3,
        );
    }
}

#[test]
fn a_sockets_servo_sags_by_the_load_over_its_gain() {
    let (mut world, arm, socket) = arm(Vec3::X * GRAVITY, JointDrive::position(1000.0, 100.0));
    run(&mut world, 2.0);
    let torque = world.body(arm).unwrap().mass() * GRAVITY * 0.5;
    assert_near(world.joint(socket).unwrap().angles().y, torque / 1000.0, 1e-3);
    world.joint_mut(socket).unwrap().set_drive(JointDrive::velocity(20.0)).unwrap();
    run(&mut world, 2.0);
    assert_near(world.joint(socket).unwrap().angles().y, LIMITS[1].y, 1e-3);
}

/// A wrong gradient would do another amount of work for the same angles.
#[test]
fn a_sockets_motors_do_the_work_of_their_torques_times_its_angles() {
    let (mut world, arm, socket) = arm(Vec3::ZERO, JointDrive::motor());
    let mut settings = WorldSettings::accurate();
    (settings.gravity, settings.sleeping) = (Vec3::ZERO, false);
    world.set_settings(settings).unwrap();
    let torques = Vec3::new(2.0, -0.8, 0.002);
    world.joint_mut(socket).unwrap().set_controls(torques).unwrap();
    run(&mut world, 1.7);
    let (arm, angles) = (world.body(arm).unwrap(), world.joint(socket).unwrap().angles());
    assert!(
        angles.x > 1.0 && angles.cmpgt(LIMITS[0]).all() && angles.cmplt(LIMITS[1]).all(),
        "{angles}"
    );
    let (linear, angular) = (arm.linear_velocity(), arm.angular_velocity());
    let energy =
        (arm.mass() * linear.length_squared() + angular.dot(arm.inertia() * angular)) / 2.0;
    assert_near(energy / torques.dot(angles), 1.0, 0.01);
}

#[test]
fn a_socket_refuses_wrong_limits_and_controls() {
    let (mut world, arm, socket) = arm(Vec3::ZERO, JointDrive::motor());
    let cases = [
        (Vec3::X, [Vec3::ONE, Vec3::ZERO], "low to high"),
        (Vec3::X, [Vec3::ZERO, Vec3::splat(2.5)], "2.6 radians"),
        (Vec3::Z, LIMITS, "square"),
    ];
    for (across, limits, cause) in cases {
        let error =
            world.add_joint(None, arm, RigidJoint::socket(Vec3::ZERO, Vec3::Z, across, limits));
        assert!(error.unwrap_err().to_string().contains(cause));
    }
    assert!(world.joint_mut(socket).unwrap().set_control(1.0).is_err());
    assert!(world.joint_mut(socket).unwrap().set_controls(Vec3::NAN).is_err());
    let ball = world.add_joint(None, arm, RigidJoint::ball(Vec3::ZERO)).unwrap();
    assert!(world.joint_mut(ball).unwrap().set_drive(JointDrive::motor()).is_err());
}
