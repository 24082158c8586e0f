import numpy as np
import pytest
from numpy.testing import assert_allclose

import phalanx

G = 9.81
BLOCK = [[0, 0, 0], [0.3, 0.3, 0.3]]


def test_a_block_holds_its_volume_of_the_liquid():
    oil = phalanx.World("game").add_fluid(spacing=0.05, rest_density=800)
    assert oil.positions().shape == (0, 3)
    assert oil.fill(np.array(BLOCK), velocity=[1, 0, 0]) == oil.particle_count == 6**3
    assert oil.spacing == pytest.approx(0.05)
    assert 6**3 * oil.settings()["particle_mass"] == pytest.approx(800 * 0.3**3, rel=0.02)
    assert_allclose(oil.positions()[:2], [[0.025] * 3, [0.075, 0.025, 0.025]], atol=1e-6)
    assert_allclose(oil.velocities(), [[1, 0, 0]] * 6**3)


def test_pressure_in_a_tank_is_the_weight_above():
    world = phalanx.World("game")
    tank = [[0, 0, 0], [0.3, 0.3, 1]]
    water = world.add_fluid(spacing=0.05, tank=tank, gas_constant=400, viscosity=50)
    water.fill([[0, 0, 0], [0.3, 0.3, 0.5]])
    world.step(60)
    heights, pressures = water.positions()[:, 2], water.pressures()
    assert np.polyfit(heights, pressures, 1)[0] == pytest.approx(-1000 * G, rel=0.15)
    assert_allclose(pressures, 400 * np.maximum(water.densities() - 1000, 0), atol=1)


def test_its_own_gravity_takes_the_place_of_the_worlds():
    world = phalanx.World("game")
    water = world.add_fluid(spacing=0.1, gravity=[2, 0, 0])
    water.fill(BLOCK)
    world.step(30)
    water.set_settings(gravity=None)
    world.step(30)
    assert_allclose(water.velocities().mean(0), [1, 0, -G / 2], atol=0.01)


def test_jets_give_their_flow_and_a_drain_takes_it():
    world = phalanx.World("game", gravity=[0, 0, 0])
    water = world.add_fluid(spacing=0.02, gas_constant=50)
    water.set_emitters([[0, 0, 0], [0, 1, 0]], [1, 0, 0], [0.07, 0.05])
    world.step(30)
    count = water.particle_count
    assert count * 0.02**3 == pytest.approx(np.pi * (0.07**2 + 0.05**2) * 0.5, rel=0.1)
    water.clear_emitters()
    water.set_drains([[[-9, 0.5, -9], [9, 9, 9]]])
    world.step(3)
    assert water.particle_count / count == pytest.approx(0.07**2 / (0.07**2 + 0.05**2), rel=0.1)
    water.set_drains([])
    assert water.fill([[0, 2, 0], [0.02, 2.02, 0.02]]) == 1
    world.step()
    assert water.positions()[-1, 1] == pytest.approx(2.01)


def test_every_setting_is_kept_and_can_be_given_to_another_fluid():
    settings = {
        "rest_density": 512.0,
        "gas_constant": 100.0,
        "exponent": 7,
        "viscosity": 2.0,
        "artificial_viscosity": 0.0625,
        "smoothing_radius": 0.125,
        "particle_mass": 0.09375,
        "gravity": (1.0, 2.0, 3.0),
        "tank": ((0.0, 0.0, 0.0), (4.0, 5.0, 6.0)),
        "wall_stiffness": 1e4,
        "wall_damping": 30.0,
        "friction": 0.25,
        "groups": (1, 2**32 - 2),
        "courant_number": 0.75,
        "most_particles": 99,
    }
    assert settings.keys() | {"spacing"} == phalanx.FluidSettings.__optional_keys__
    world = phalanx.World("game")
    first, second = world.add_fluid(**settings), world.add_fluid()
    second.set_settings(**first.settings())
    second.set_settings(tank=None)
    assert second.settings() == settings | {"tank": None}


def test_particles_that_overflow_are_reported_and_removed():
    world = phalanx.World("game")
    water = world.add_fluid(spacing=0.1, gravity=[3e38, 0, 0])
    water.fill(BLOCK)
    world.step()
    assert world.drain_events() == [phalanx.Event(kind="fluid_diverged", fluid=water)]
    assert water.particle_count == 0


def test_a_removed_fluid_is_stale():
    world = phalanx.World("game")
    gone, kept = world.add_fluid(), world.add_fluid()
    gone.remove()
    assert world.fluids == [kept]
    for call in gone.densities, gone.settings, gone.remove, lambda: gone.fill(BLOCK):
        with pytest.raises(ValueError, match="fluid has been removed"):
            call()


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda water: water.set_settings(viscocity=1), TypeError, "no setting 'viscocity'"),
        (lambda water: water.set_settings(viscosity=1, spacing=-1), ValueError, "spacing"),
        (lambda water: water.set_settings(spacing=1, particle_mass=1), ValueError, "either"),
        (lambda water: water.set_settings(friction=None), TypeError, "friction"),
        (lambda water: water.set_settings(exponent=1.5), TypeError, "exponent must be a whole"),
        (lambda water: water.set_settings(most_particles=-1), ValueError, "most_particles"),
        (lambda water: water.set_settings(tank=[1, 1, 1]), ValueError, "tank has shape"),
        (lambda water: water.fill(BLOCK[::-1]), ValueError, "max is above its min"),
        (lambda water: water.fill([[0] * 3, [1e6] * 3]), ValueError, "most_particles"),
        (lambda water: water.set_emitters([0] * 3, [0] * 3, 1), ValueError, "speed"),
        (lambda water: water.set_emitters(BLOCK, [1] * 3, [1] * 3), ValueError, "radii has shape"),
        (lambda water: water.set_drains(BLOCK), ValueError, r"drains .* \(n, 2, 3\)"),
    ],
)
def test_a_refused_change_leaves_the_fluid_as_it_was(call, error, cause):
    world = phalanx.World("game")
    water = world.add_fluid(spacing=0.1)
    before = water.settings()
    with pytest.raises(error, match=cause):
        call(water)
    world.step(10)
    assert (water.settings(), water.particle_count) == (before, 0)
