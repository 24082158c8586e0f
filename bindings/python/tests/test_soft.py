from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import phalanx
from phalanx import Collider, Event, Shape, SoftBody

G = 9.81
CORNERS = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
PLUMB = partial(SoftBody.rope, [[0, 0, 0], [0, 0, -1]])
SHEET = partial(SoftBody.cloth, corner=[0, 0, 0], size=[1, 1], resolution=[4, 4])


def add(world, shape, *place, mass=2, stiffness=1e4, **options):
    return world.add_soft_body(shape(mass=mass, stiffness=stiffness, **options), *place)


def weightless():
    return phalanx.World("game", gravity=[0, 0, 0])


def test_a_cloth_is_turned_and_then_moved():
    upright = np.sqrt([0.5, 0.5, 0, 0])
    cloth = add(
        phalanx.World("game"),
        partial(SoftBody.cloth, corner=[1, 0, 0], size=[2, 1], resolution=[3, 2]),
        [0, 0, 5],
        upright,
    )
    expected = [[x, 0, z] for z in (5, 6) for x in (1, 2, 3)]
    assert_allclose(cloth.positions(), expected, atol=1e-5)
    assert_allclose(cloth.normals(), [[0, -1, 0]] * 6, atol=1e-5)
    assert_allclose(cloth.masses(), [1 / 3] * 6, rtol=1e-6)
    assert cloth.triangles().shape == (4, 3)


@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        (partial(SoftBody.cube, center=[5, 0, 0], size=2, resolution=np.int64(3)), 8),
        (partial(SoftBody.from_tetrahedra, CORNERS, [[1, 0, 2, 3]]), 1 / 6),
        (
            partial(
                SoftBody.from_tetrahedra,
                np.asfortranarray(CORNERS, float),
                np.arange(4)[None, ::-1],
            ),
            1 / 6,
        ),
    ],
)
def test_a_solids_surface_encloses_its_volume(shape, volume):
    solid = add(phalanx.World("game"), shape)
    assert solid.volume() == pytest.approx(volume)
    cones = np.linalg.det(solid.positions()[solid.triangles()]) / 6
    assert cones.sum() == pytest.approx(volume, rel=1e-4)


def test_triangles_share_out_their_mass_by_area():
    vertices = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [-2, 0, 0]], np.float32)
    triangles = np.array([[0, 1, 2], [0, 2, 3]], np.int16)
    body = SoftBody.from_triangles(vertices, triangles, mass=9, stiffness=1e4)
    vertices[:] = np.nan
    assert_allclose(phalanx.World().add_soft_body(body).masses(), [3, 1, 3, 2], rtol=1e-6)


@pytest.mark.parametrize(
    "spring", [{"stiffness": 100}, {"elasticity": {"structural": (0.01, 0.1)}}]
)
def test_a_hanging_mass_stretches_its_rope_by_hookes_law(spring):
    world = phalanx.World("game")
    rope = add(world, PLUMB, pins=0, linear_damping=5, **spring)
    world.step(240)
    assert_allclose(rope.positions()[:, 2], [0, -1 - G / 100], atol=2e-3)


def test_bending_stiffness_acts_as_a_spring_beside_the_edges():
    world = phalanx.World("game")
    shape = partial(SoftBody.rope, [[0, 0, -z] for z in range(3)])
    springs = {"structural": (np.inf, 0), "bend": (0.02, 0.2)}
    rope = add(world, shape, mass=3, elasticity=springs, pins=range(2))
    world.step(240)
    assert rope.positions()[2, 2] == pytest.approx(-2 - 0.02 * G, abs=2e-3)


@pytest.mark.parametrize("soft_timestep", [0.05, 0.001])
def test_the_error_of_a_fall_is_that_of_the_soft_timestep(soft_timestep):
    world = phalanx.World("game", timestep=0.1, substeps=1, soft_timestep=soft_timestep)
    rope = add(world, PLUMB, velocity=[1, 0, 0])
    world.step(10)
    assert_allclose(rope.positions()[0], [1, 0, -G * (1 + soft_timestep) / 2], atol=0.02)


def test_a_pinned_particle_keeps_its_velocity_until_it_is_released():
    world = phalanx.World("game")
    rope = add(world, PLUMB)
    rope.pin([0, 1])
    rope.set_positions([[0, 0, 9], [0, 0, 8]], particles=[1, 0])
    rope.set_velocities([2, 0, 0])
    world.step(60)
    assert_allclose(rope.positions(), [[2, 0, 8], [2, 0, 9]], atol=1e-3)
    rope.release(np.arange(2))
    world.step(60)
    assert_allclose(rope.velocities(), [[2, 0, -G]] * 2, atol=0.05)


def test_an_attached_body_adds_its_weight():
    world = phalanx.World("game", sleeping=False)
    rope = add(world, PLUMB, elasticity={"structural": (0.01, 0.2)}, pins=[0])
    weight = world.add_bodies(Collider(Shape.box([0.05] * 3), density=2000), [0, 0, -1])
    rope.attach(1, weight)
    world.step(240)
    assert world.states(weight)[0, 2] == pytest.approx(-1 - (1 + 2) * G / 100, abs=5e-3)


def test_wind_carries_a_sheet_along_and_a_vacuum_does_not_slow_it():
    world = weightless()
    sheet = add(world, SHEET, mass=0.01, wind=[0, 0, 3])
    world.step(60)
    assert_allclose(sheet.velocities(), [[0, 0, 3]] * 16, atol=0.1)
    sheet.set_wind(None)
    world.step(60)
    assert sheet.velocities()[:, 2].mean() == pytest.approx(3, abs=0.1)
    sheet.set_wind([0, 0, 0])
    world.step(60)
    assert_allclose(sheet.velocities(), 0, atol=0.1)


def test_a_sheet_slides_on_its_thickness_unless_its_groups_let_it_through():
    world = phalanx.World("game")
    world.add_bodies(Collider(Shape.plane(), friction=0.25), kind="static")
    options = {"thickness": 0.1, "friction": 0.25, "velocity": [2, 0, 0]}
    sheet = add(world, SHEET, [0, 0, 0.1], **options)
    ghost = add(world, SHEET, [0, 0, 0.1], groups=(1, 0), **options)
    world.step(60)
    assert_allclose(sheet.positions()[0], [2**2 / (2 * 0.25 * G), 0, 0.1], atol=0.02)
    assert ghost.positions()[0, 2] == pytest.approx(0.1 - G / 2, abs=0.05)


@pytest.mark.parametrize("self_collision", [False, True])
def test_one_layer_stops_another_only_with_self_collision(self_collision):
    world = phalanx.World("game")
    layers = [[x, y, z] for z in (0, 0.5) for x, y in ((0, 0), (0.2, 0), (0, 0.2))]
    shape = partial(SoftBody.from_triangles, layers, [[0, 1, 2], [3, 4, 5]])
    cloth = add(world, shape, pins=range(3), self_collision=self_collision)
    world.step(24)
    assert (cloth.positions()[3:, 2].mean() > 0) == self_collision


def test_a_soft_body_that_overflows_is_reported_and_stopped():
    world = weightless()
    rope = add(world, PLUMB)
    rope.set_velocities([3e38, 0, 0], 1)
    world.step(2)
    assert world.drain_events() == [Event(kind="soft_body_diverged", soft_body=rope)]
    assert_array_equal(rope.velocities(), 0)


def test_a_removed_soft_body_is_stale_even_when_another_takes_its_place():
    world = phalanx.World("game")
    gone, kept = add(world, PLUMB), add(world, SHEET)
    assert world.soft_bodies == [gone, kept]
    gone.remove()
    new = add(world, PLUMB)
    assert set(world.soft_bodies) == {kept, new}
    for call in gone.positions, gone.volume, gone.remove, lambda: gone.set_wind(None):
        with pytest.raises(ValueError, match="soft body has been removed"):
            call()


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (
            partial(SoftBody.cloth, corner=[0, 0], size=[1, 1], resolution=[2, 2]),
            ValueError,
            "corner has shape",
        ),
        (
            partial(SoftBody.cloth, corner=[0, 0, 0], size=[1, 1], resolution=2),
            ValueError,
            "resolution has shape",
        ),
        (
            partial(SoftBody.cube, center=[0, 0, 0], size=1, resolution=-2),
            ValueError,
            "resolution must be at least 0",
        ),
        (partial(SoftBody.rope, [0, 0, 0]), ValueError, r"points .* must have \(n, 3\)"),
        (
            partial(SoftBody.from_triangles, CORNERS, [[0, 1, -1]]),
            ValueError,
            "triangles .* not -1",
        ),
        (partial(SoftBody.from_triangles, CORNERS, [[0, 1, 2**32]]), ValueError, "at most"),
        (partial(SoftBody.from_triangles, CORNERS, [[0, 1, 2.5]]), TypeError, "whole numbers"),
        (partial(SoftBody.from_tetrahedra, CORNERS, [[0, 1, 2]]), ValueError, r"\(n, 4\)"),
    ],
)
def test_a_bad_array_is_named(call, error, cause):
    with pytest.raises(error, match=cause):
        call(mass=1, stiffness=1)


@pytest.mark.parametrize(
    ("shape", "options", "error", "cause"),
    [
        (lambda **_: Shape.sphere(1), {}, TypeError, "SoftBody, not Shape"),
        (PLUMB, {"pinned": [0]}, TypeError, "no option 'pinned'"),
        (partial(SoftBody.rope, []), {}, ValueError, "two or more"),
        (
            partial(SoftBody.cube, center=[0, 0, 0], size=1, resolution=10**6),
            {},
            ValueError,
            "particles",
        ),
        (
            partial(SoftBody.from_triangles, CORNERS, [[0, 1, 2], [0, 1, 9]]),
            {},
            ValueError,
            "triangle 1",
        ),
        (PLUMB, {"mass": "heavy"}, TypeError, "mass"),
        (PLUMB, {"stiffness": -1}, ValueError, "stiffness"),
        (PLUMB, {"pins": [2]}, ValueError, "particle 2 is out of range"),
        (PLUMB, {"pins": [True, False]}, TypeError, "pins must hold whole numbers"),
        (PLUMB, {"groups": (1, -1)}, ValueError, "groups"),
        (PLUMB, {"elasticity": {"twist": (0, 0)}}, ValueError, "twist"),
        (PLUMB, {"elasticity": {"bend": 0.1}}, ValueError, "bend elasticity has shape"),
    ],
)
def test_a_bad_soft_body_is_not_added(shape, options, error, cause):
    world = phalanx.World("game")
    with pytest.raises(error, match=cause):
        add(world, shape, **options)
    assert world.soft_bodies == []


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda rope: rope.pin([0, 2]), "particle 2 is out of range"),
        (lambda rope: rope.release([-1]), "particles must be at least 0"),
        (lambda rope: rope.pin([[0, 1]]), "particles has shape"),
        (lambda rope: rope.attach(0, rope.handle), "body has been removed"),
        (lambda rope: rope.set_positions(np.ones((3, 3))), "positions has shape"),
        (lambda rope: rope.set_velocities([[5, 5, 5], [0, 0, 1e99]]), "must be finite"),
        (lambda rope: rope.set_wind([0, np.nan, 0]), "wind must be finite"),
    ],
)
def test_a_refused_change_leaves_every_particle_as_it_was(call, cause):
    world = phalanx.World("game")
    rope = add(world, PLUMB, velocity=[1, 0, 0])
    before = world.state_hash()
    with pytest.raises(ValueError, match=cause):
        call(rope)
    assert world.state_hash() == before
