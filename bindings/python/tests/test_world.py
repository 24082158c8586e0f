import tomllib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import phalanx
from phalanx import Collider, Event, Inertial, RigidJoint, Shape, World

G = 9.81
CUBE = Collider(Shape.box([0.5] * 3), density=12)
"""It has a mass of 12 kg, and moments of 2 kg·m²."""


def weightless():
    return World("game", gravity=[0, 0, 0])


def test_the_version_is_the_workspaces():
    manifest = tomllib.loads((Path(__file__).parents[3] / "Cargo.toml").read_text("utf-8"))
    assert phalanx.__version__ == manifest["workspace"]["package"]["version"]


def test_the_default_preset_is_the_engines():
    settings = World().settings()
    assert settings.keys() == phalanx.WorldSettings.__optional_keys__
    names = "timestep", "contact_iterations", "substeps", "baumgarte"
    assert [settings[name] for name in names] == pytest.approx([0.002, 4, 1, 0.2])
    assert World("game", **settings).settings() == settings


@pytest.mark.parametrize(
    ("settings", "left"),
    [({"baumgarte": 0.5}, 0.005), ({"baumgarte": 0.5, "push_out_speed": 0.1}, 0.009)],
)
def test_a_step_removes_its_share_of_an_overlap(settings, left):
    world = World(timestep=0.01, gravity=[0, 0, 0], backend="scalar")
    world.set_settings(**settings)
    world.add_bodies(Shape.plane(), kind="static")
    (ball,) = world.add_bodies(Shape.sphere(0.5), [0, 0, 0.49])
    world.step()
    assert 0.5 - world.states(ball)[2] == pytest.approx(left, abs=3e-4)


def test_a_bad_setting_is_named_and_changes_nothing():
    world = World()
    for settings, error, cause in [
        ({"iterations": 3}, TypeError, "no setting 'iterations'.*contact_iterations"),
        ({"contact_iterations": 0}, ValueError, "contact_iterations must be from 1"),
        ({"substeps": 1.5}, TypeError, "substeps must be a whole number"),
        ({"timestep": 1, "baumgarte": 2}, ValueError, "baumgarte must be from 0 to 1"),
        ({"backend": "gpu"}, ValueError, "back end must be one of"),
    ]:
        with pytest.raises(error, match=cause):
            world.set_settings(**settings)
    assert world.settings() == World().settings()
    with pytest.raises(ValueError, match="preset must be one of"):
        World("quick")


def test_advance_keeps_the_time_that_is_left_for_drawing():
    world = World(timestep=0.1, gravity=[0, 0, 0])
    (cube,) = world.add_bodies(CUBE, linear_velocities=[1, 0, 0])
    rope = phalanx.SoftBody.rope([[0, 5, 0], [0, 6, 0]], mass=1, stiffness=1, velocity=[1, 0, 0])
    rope = world.add_soft_body(rope)
    assert world.advance(0.225) == 2
    assert world.states(cube)[0] == pytest.approx(0.2)
    assert world.states(cube, interpolated=True)[0] == pytest.approx(0.125)
    assert_allclose(rope.interpolated_positions()[:, 0], 0.125, rtol=1e-3)


def test_loads_change_momentum_by_newtons_laws():
    world = weightless()
    (cube,) = world.add_bodies(CUBE)
    world.apply_impulse(cube, [12, 0, 0], at=[0, -0.5, 0])
    world.apply_angular_impulse(cube, [0, 0, 2])
    world.apply_force(cube, [0, 12 * 60, 0])
    world.apply_torque(cube, [0, 0, 2 * 60])
    world.step()
    assert_allclose(world.states(cube)[7:], [1, 1, 0, 0, 0, 3 + 1 + 1], atol=1e-3)


def test_a_bodys_mass_follows_its_colliders_unless_it_is_given():
    world = World()
    (cube,) = world.add_bodies(CUBE)
    added = world.add_collider(cube, Collider(CUBE.shape, [2, 0, 0], density=12))
    state = world.body_state(cube)
    assert (state.kind, state.colliders[1], world.collider_body(added)) == ("dynamic", added, cube)
    assert_allclose(state.center_of_mass, [1, 0, 0], atol=1e-6)
    assert_allclose(state.inertia, np.diag([4, 28, 28]), atol=1e-4)
    world.remove_collider(added)
    assert world.body_state(cube).mass == pytest.approx(12)

    inertial = Inertial(mass=3, moments=[2, 3, 4], position=[0, 0, 1])
    state = world.body_state(world.add_bodies(CUBE, inertial=inertial))
    assert_allclose([state.mass, *state.center_of_mass], [3, 0, 0, 1])
    assert_allclose(state.inertia, np.diag([2, 3, 4]), atol=1e-6)


def test_damping_and_a_scale_on_gravity_act_on_one_body():
    world = World("game")
    moving = {"linear_velocities": [1, 0, 0], "angular_velocities": [0, 0, 1]}
    (damped,) = world.add_bodies(
        CUBE, linear_damping=1, angular_damping=2, gravity_scale=0, **moving
    )
    (held,) = world.add_bodies(CUBE, [0, 5, 0], gravity_scale=0.5)
    world.step(30)
    world.set_kind(held, "kinematic")
    world.step(30)
    assert_allclose(world.states(damped)[7:], [np.exp(-1), 0, 0, 0, 0, np.exp(-2)], atol=0.01)
    assert_allclose(world.body_state(held).linear_velocity, [0, 0, -G / 4], atol=1e-3)


def test_a_body_at_rest_sleeps_if_it_may_until_it_is_woken():
    world = World("game", gravity=[0, 0, 0], sleep_delay=0.1)
    sleeper, other = world.add_bodies(CUBE), world.add_bodies(CUBE, [5, 0, 0], can_sleep=False)
    world.step(10)
    assert world.body_state(sleeper).is_sleeping and not world.body_state(other).is_sleeping
    world.wake(sleeper)
    assert not world.body_state(sleeper).is_sleeping


def test_a_resting_cubes_contact_bears_its_weight():
    world = World("game")
    floor = world.add_bodies(Collider(Shape.plane(), report_contacts=True), kind="static")
    (cube,) = world.add_bodies(CUBE, [0, 0, 0.5])
    world.step(20)
    (contact,) = world.contacts(cube)
    assert world.collider_body(contact.other) == floor
    assert_allclose([contact.normal, contact.force / (12 * G)], [[0, 0, 1]] * 2, atol=0.01)
    assert_allclose(abs(contact.point_positions), [[0.5, 0.5, 0]] * 4, atol=0.02)
    assert contact.point_normal_forces.sum() == pytest.approx(12 * G, rel=0.01)
    (event,) = world.drain_events()
    assert (event.kind, {*event.colliders}) == ("contact_began", {contact.collider, contact.other})


def test_a_trigger_reports_what_passes_and_groups_let_it_through_a_wall():
    world = weightless()
    (gate,) = world.add_bodies(Collider(CUBE.shape, trigger=True), kind="static")
    world.add_bodies(Collider(CUBE.shape, groups=(2, 2)), kind="static")
    shot = Collider(Shape.sphere(0.1), groups=(1, 1))
    (ball,) = world.add_bodies(shot, [-1, 0, 0], linear_velocities=[6, 0, 0])
    colliders = tuple(world.body_state(body).colliders[0] for body in (gate, ball))
    for kind in "trigger_entered", "trigger_left":
        world.step(10)
        assert world.drain_events() == [Event(kind=kind, colliders=colliders, bodies=(gate, ball))]


def test_a_spawned_model_swings_as_it_does_in_a_batch():
    model = phalanx.Model.bundled("pendulum")
    world, batch = World.for_model(model), phalanx.Batch(model, 1)
    pendulum = world.spawn(model)
    for each, stepper in (pendulum, world), (batch, batch):
        each.set("qvel", [2])
        stepper.step(50)
    assert_allclose(pendulum.get("qpos"), batch.qpos[0], atol=0.02)
    assert world.instances == [pendulum] and world.instances[0].model is model


def test_a_spawned_models_welded_bodies_are_pushed_as_one():
    model = phalanx.Model.from_xml("""<mujoco><worldbody><body><freejoint/><geom size="1" mass="1"/>
    <body name="tip" pos="2 0 0"><geom size="1" mass="3"/></body></body></worldbody></mujoco>""")
    world = World.for_model(model, gravity=[0, 0, 0])
    dumbbell = world.spawn(model)
    tip = dumbbell.body("tip")
    assert_allclose(world.states(tip.handle)[:3] + tip.position, [2, 0, 0], atol=1e-6)
    world.apply_impulse(tip.handle, [8, 0, 0])
    world.step()
    assert_allclose(dumbbell.get("qvel"), [2, 0, 0, 0, 0, 0], atol=1e-4)


def test_bad_bodies_and_stale_handles_change_nothing():
    world = World()
    (gone,) = world.add_bodies(Shape.sphere(1))
    world.remove_body(gone)
    with pytest.raises(ValueError, match="finite"):
        world.add_bodies(Shape.sphere(1), [[0, 0, 0], [0, 0, np.nan]])
    with pytest.raises(ValueError, match="body"):
        world.states([gone])
    assert len(world.bodies) == 0


def test_a_handle_is_one_whole_number_of_the_right_kind():
    world = World()
    body = world.add_bodies([Collider(Shape.sphere(1), [0, 0, 1])])
    joint = world.add_joint(None, body, RigidJoint.ball())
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
    with pytest.raises(TypeError, match="phalanx.Collider, not str"):
        World().add_bodies("ball")
    with pytest.raises(TypeError, match="phalanx.Model, not str"):
        World().spawn("robot.xml")
