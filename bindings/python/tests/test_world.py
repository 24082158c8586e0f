import numpy as np
import pytest

import phalanx
from phalanx import Shape


@pytest.mark.parametrize(
    "ground",
    [
        Shape.plane(),
        Shape.heightfield(np.zeros((3, 3)), (9, 9)),
        Shape.mesh([[-9, -9, 0], [9, -9, 0], [0, 9, 0]], [[0, 1, 2]]),
    ],
)
def test_balls_come_to_rest_where_rays_find_them(ground):
    world = phalanx.World()
    (floor,) = world.add_bodies(ground, kind="static")
    balls = world.add_bodies(Shape.sphere(0.5), [[0, 0, 1], [2, 0, 2]], report_contacts=True)
    world.step(120)
    np.testing.assert_allclose(world.states(balls)[:, :3], [[0, 0, 0.5], [2, 0, 0.5]], atol=5e-3)
    assert {(kind, max(pair)) for kind, *pair in world.drain_events()} >= {
        ("contact_began", ball) for ball in balls
    }

    hits = world.cast_rays([[2, 0, 5], [1, 0, 5], [1, 0, 5]], [[0, 0, -1], [0, 0, -1], [0, 0, 1]])
    assert hits.bodies.tolist() == [balls[1], floor, 0]
    np.testing.assert_allclose(hits.distances, [4, 5, np.nan], atol=5e-3)


def test_impulses_and_servos_move_a_body():
    world = phalanx.World(gravity=[0, 0, 0])
    (cube,) = world.add_bodies([(Shape.box([0.5] * 3), [0, 0, 0], [1, 0, 0, 0])], density=10)
    world.apply_impulse(cube, [20, 0, 0])
    assert world.states(cube)[7] == pytest.approx(2)
    hinge = world.add_joint("revolute", None, cube, drive=(500, 60))
    world.set_control(hinge, 1)
    world.step(120)
    assert world.joint_state(hinge)[0] == pytest.approx(1, abs=0.01)
    np.testing.assert_allclose(world.states(cube)[3:7], [np.cos(0.5), 0, 0, np.sin(0.5)], atol=0.01)


def test_a_socket_is_driven_to_a_rotation_but_not_past_its_limits():
    world = phalanx.World(gravity=[0, 0, 0])
    (cube,) = world.add_bodies(Shape.box([0.5] * 3), density=10)
    limits = [[-1, -1, -0.2], [1, 1, 0.3]]
    socket = world.add_joint("socket", None, cube, axis=[1, 0, 0], across=[0, 1, 0], limits=limits)
    world.set_drive(socket, (500, 60))
    world.set_target(socket, [np.cos(0.4), np.sin(0.4), 0, 0])
    world.step(90)
    np.testing.assert_allclose(world.joint_angles(socket), [0.8, 0, 0], atol=0.01)
    np.testing.assert_allclose(world.states(cube)[3:7], [np.cos(0.4), 0, np.sin(0.4), 0], atol=0.01)
    world.set_control(socket, [0, -0.5, 0.6])
    world.step(90)
    np.testing.assert_allclose(world.joint_angles(socket), [0, -0.5, 0.3], atol=0.03)


def test_a_sockets_arguments_are_not_mixed_up_with_a_hinges():
    world = phalanx.World()
    (ball,) = world.add_bodies(Shape.sphere(1))
    hinge = world.add_joint("revolute", None, ball, limits=(-1, np.inf), drive=(1, 1))
    socket = world.add_joint("socket", None, ball, limits=[[-1] * 3, [1] * 3], drive=(1, 1))
    for call, cause in [
        (lambda: world.add_joint("socket", None, ball), "needs limits"),
        (lambda: world.add_joint("socket", None, ball, limits=(-1, 1)), r"must have \(2, 3\)"),
        (lambda: world.set_control(socket, 1), "not a socket"),
        (lambda: world.set_control(hinge, [0, 0, 1]), "must be a socket"),
        (lambda: world.set_target(socket, [0] * 4), "target"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_a_spawned_model_swings_as_it_does_in_a_batch():
    model = phalanx.Model.bundled("pendulum")
    world, batch = phalanx.World(timestep=model.timestep, substeps=10), phalanx.Batch(model, 1)
    pendulum = world.spawn(model)
    for each, stepper in (pendulum, world), (batch, batch):
        each.set("qvel", [2])
        stepper.step(50)
    np.testing.assert_allclose(pendulum.get("qpos"), batch.qpos[0], atol=0.02)


def test_bad_bodies_and_stale_handles_change_nothing():
    world = phalanx.World()
    (gone,) = world.add_bodies(Shape.sphere(1))
    world.remove_body(gone)
    with pytest.raises(ValueError, match="finite"):
        world.add_bodies(Shape.sphere(1), [[0, 0, 0], [0, 0, np.nan]])
    with pytest.raises(ValueError, match="body"):
        world.states([gone])
    assert len(world.bodies) == 0


def test_a_handle_is_one_whole_number_of_the_right_kind():
    world = phalanx.World()
    body = world.add_bodies([(Shape.sphere(1), [0, 0, 1])])
    joint = world.add_joint("ball", None, body)
    for wrong, error, cause in (
        (joint, ValueError, "body"),
        (-1, ValueError, "not a handle"),
        (1.5, TypeError, "whole number"),
    ):
        for call in world.remove_body, world.states:
            with pytest.raises(error, match=cause):
                call(wrong)
    world.remove_body(body)
    assert len(world.bodies) == 0


def test_a_bad_shape_or_model_is_refused_at_once():
    with pytest.raises(ValueError, match="positive"):
        Shape.sphere(-1)
    with pytest.raises(TypeError, match="phalanx.Model, not str"):
        phalanx.World().spawn("robot.xml")
