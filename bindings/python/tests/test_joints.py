import numpy as np
import pytest
from numpy.testing import assert_allclose

from phalanx import Collider, JointDrive, RigidJoint, Shape, World

G = 9.81
CUBE = Collider(Shape.box([0.5] * 3), density=12)
"""It has a mass of 12 kg, and moments of 2 kg·m²."""


def joined(joint, gravity=0, **body):
    world = World("game", gravity=[0, 0, -gravity], sleeping=False)
    (cube,) = world.add_bodies(CUBE, **body)
    return world, cube, world.add_joint(None, cube, joint)


def test_a_geared_servo_turns_a_hinge_to_its_share_of_the_control():
    drive = JointDrive.position(kp=200, kv=20, gear=2)
    world, cube, hinge = joined(RigidJoint.revolute(drive=drive))
    world.set_control(hinge, 2)
    world.step(90)
    state = world.joint_state(hinge)
    assert (state.position, state.velocity) == pytest.approx((1, 0), abs=0.01)
    assert_allclose(state.quaternion, [np.cos(0.5), 0, 0, np.sin(0.5)], atol=0.01)
    assert state.bodies == (None, cube) and world.joints.tolist() == [hinge]


@pytest.mark.parametrize(
    ("drive", "velocity"),
    [
        (JointDrive.motor(gear=3), 3 * 8 / 12),
        (JointDrive.motor(control_range=(-1, 6)), 6 / 12),
        (JointDrive.velocity(kv=1e4), 8),
        (JointDrive.velocity(kv=1e4, force_range=(-1, 6), gear=2), 2 * 6 / 12),
    ],
)
def test_a_drive_pushes_a_slider_for_a_second(drive, velocity):
    world, _, slider = joined(RigidJoint.prismatic(axis=[1, 0, 0], drive=drive))
    world.set_control(slider, 8)
    world.step(60)
    assert world.joint_state(slider).velocity == pytest.approx(velocity, rel=0.01)


def test_a_limit_bears_the_weight():
    world, _, slider = joined(RigidJoint.prismatic(limits=(-0.1, np.inf)), G)
    world.step(40)
    state = world.joint_state(slider)
    assert state.position == pytest.approx(-0.1, abs=1e-3)
    assert_allclose(state.reaction_force, [0, 0, 12 * G], atol=0.5)


def test_a_compliant_joint_sags_by_hookes_law():
    world, _, weld = joined(RigidJoint.fixed(compliance=1e-3, damping=200), G)
    world.step(90)
    assert world.joint_state(weld).gap == pytest.approx(12 * G * 1e-3, rel=0.01)


def test_a_weld_bears_the_moment_of_an_arm_between_its_frames():
    frames = [[0, 0, 0, 1, 0, 0, 0], [-2, 0, 0, 1, 0, 0, 0]]
    world, _, weld = joined(RigidJoint.fixed(local_frames=frames), G, positions=[2, 0, 0])
    world.step(20)
    assert_allclose(world.joint_state(weld).reaction_torque, [0, -2 * 12 * G, 0], atol=1)


def test_a_rope_bears_the_weight_once_it_is_taut():
    world, _, rope = joined(RigidJoint.distance([0, 0, 1], [0, 0, 0.5], limits=(0, 1)), G)
    world.step(40)
    state = world.joint_state(rope)
    assert state.limits == (0, 1) and state.position == pytest.approx(1, abs=1e-3)
    assert_allclose(state.reaction_force, [0, 0, 12 * G], atol=0.5)


def test_a_cone_stops_a_swing_at_its_angle():
    ball = RigidJoint.ball(cone=([0, 0, 1], 0.3))
    world, cube, _ = joined(ball, angular_velocities=[2, 0, 0])
    world.step(30)
    assert 2 * np.arcsin(world.states(cube)[4]) == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize(("axis", "kept"), [(0, 0), (1, 1), (2, 1)])
def test_a_universal_joint_turns_only_about_its_two_axes(axis, kept):
    joint = RigidJoint.universal(first_axis=[0, 1, 0], second_axis=[0, 0, 1])
    world, cube, _ = joined(joint, angular_velocities=np.eye(3)[axis])
    world.step(5)
    assert_allclose(world.states(cube)[10:], kept * np.eye(3)[axis], atol=0.01)


@pytest.mark.parametrize(("collides", "shared"), [(False, [2, 0]), (True, [1, 1])])
def test_a_free_joint_only_decides_whether_its_bodies_collide(collides, shared):
    world = World("game", gravity=[0, 0, 0])
    velocities = [[2, 0, 0], [0, 0, 0]]
    cubes = world.add_bodies(CUBE, [[0, 0, 0], [1.1, 0, 0]], linear_velocities=velocities)
    world.add_joint(*cubes, RigidJoint.free(collides=collides))
    world.step(20)
    assert_allclose(world.states(cubes)[:, 7], shared, atol=0.02)


def test_a_socket_is_driven_to_a_rotation_but_not_past_its_limits():
    limits = [[-1, -1, -0.2], [1, 1, 0.3]]
    world, cube, socket = joined(RigidJoint.socket(axis=[1, 0, 0], across=[0, 1, 0], limits=limits))
    world.set_drive(socket, JointDrive.position(kp=500, kv=60))
    world.set_target(socket, [np.cos(0.4), np.sin(0.4), 0, 0])
    world.step(90)
    assert_allclose(world.joint_state(socket).angles, [0.8, 0, 0], atol=0.01)
    assert_allclose(world.states(cube)[3:7], [np.cos(0.4), 0, np.sin(0.4), 0], atol=0.01)
    world.set_controls(socket, [0, -0.5, 0.6])
    world.step(90)
    assert_allclose(world.joint_state(socket).angles, [0, -0.5, 0.3], atol=0.03)


def test_sensors_on_a_turntable_read_its_circular_motion():
    world, cube, hinge = joined(RigidJoint.revolute(), G, angular_velocities=[0, 0, 2])
    expected = {
        "accelerometer": [-0.5 * 2**2, 0, G],
        "gyro": [0, 0, 2],
        "framepos": [0.5 * np.cos(1), 0.5 * np.sin(1), 0],
        "framequat": [np.cos(0.5), 0, 0, np.sin(0.5)],
        "framelinvel": [-np.sin(1), np.cos(1), 0],
        "frameangvel": [0, 0, 2],
    }
    sensors = {kind: world.add_sensor(kind, cube, [0.5, 0, 0]) for kind in expected}
    sensors |= {kind: world.add_sensor(kind, hinge) for kind in ("jointpos", "jointvel")}
    world.step(30)
    for kind, values in (expected | {"jointpos": [1], "jointvel": [2]}).items():
        assert_allclose(world.sensor(sensors[kind]), values, atol=0.05, err_msg=kind)
    world.remove_sensor(sensors["gyro"])
    with pytest.raises(ValueError, match="sensor has been removed"):
        world.sensor(sensors["gyro"])


def test_a_bad_joint_drive_or_sensor_is_named():
    motor = JointDrive.motor()
    world, cube, hinge = joined(RigidJoint.revolute(drive=motor))
    socket = world.add_joint(None, cube, RigidJoint.socket(limits=[[-1] * 3, [1] * 3], drive=motor))
    askew = RigidJoint.universal(second_axis=[1, 1, 0])
    for call, error, cause in [
        (lambda: RigidJoint.socket(limits=(-1, 1)), ValueError, r"must have \(2, 3\)"),
        (lambda: RigidJoint.ball(drive=motor), TypeError, "ball joint has no option 'drive'"),
        (lambda: RigidJoint.ball(cone=0.3), TypeError, "an axis and an angle"),
        (lambda: RigidJoint.revolute(drive=(1, 1)), TypeError, "JointDrive, not tuple"),
        (lambda: JointDrive.motor(kp=1), TypeError, "no option 'kp'"),
        (lambda: world.add_joint(None, cube, "ball"), TypeError, "RigidJoint, not str"),
        (lambda: world.add_joint(None, cube, askew), ValueError, "square to its first"),
        (lambda: world.set_drive(hinge, JointDrive.motor(gear=0)), ValueError, "gear"),
        (lambda: world.set_control(socket, 1), ValueError, "not a socket"),
        (lambda: world.set_controls(hinge, [0, 0, 1]), ValueError, "must be a socket"),
        (lambda: world.set_target(socket, [0] * 4), ValueError, "target"),
        (lambda: world.add_sensor("touch", cube), ValueError, "one of jointpos"),
        (lambda: world.add_sensor("gyro", hinge), ValueError, "body"),
        (lambda: world.add_sensor("jointpos", hinge, [1, 0, 0]), ValueError, "no position"),
    ]:
        with pytest.raises(error, match=cause):
            call()
    assert len(world.joints) == 2
