import copy
import pickle
import subprocess
import sys

import pytest
from numpy.testing import assert_array_equal

import phalanx
from phalanx import Y_UP, Poses, Shape, SoftShape

CHARACTER = phalanx.Character.bundled()


def scene():
    world = phalanx.World(substeps=2, threads=1)
    world.add_bodies(Shape.plane(), kind="static")
    world.add_bodies(Shape.sphere(0.1), (2, 0, 0.12), report_contacts=True)
    sheet = SoftShape.cloth((4, 0, 1), (0.3, 0.3), (3, 3))
    cloth = world.add_soft_body(sheet, mass=0.1, stiffness=1e3, pins=[0])
    water = world.add_fluid(spacing=0.1, gas_constant=40)
    water.fill(((6, 0, 0), (6.2, 0.2, 0.2)))
    robot = world.spawn(phalanx.Model.bundled("pendulum"), (0, 3, 2))
    robot.set("ctrl", [0.5])
    ragdoll = world.add_ragdoll(CHARACTER, (0, -3, 0.1), Y_UP)
    world.step(2)
    return world, cloth, water, robot, ragdoll


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda all: pickle.loads(pickle.dumps(all))])
def test_a_world_and_what_is_in_it_are_copied_together(clone):
    def go_on(world, cloth, water, robot, ragdoll):
        assert world.soft_bodies == [cloth] and world.fluids == [water]
        poses = Poses(CHARACTER.skeleton, 1)
        ragdoll.follow(poses, strength=0.5)
        robot.set("ctrl", [-1])
        world.step(3)
        ragdoll.read(poses)
        added = world.add_bodies(Shape.sphere(1))
        arrays = cloth.positions(), water.positions(), robot.get("qpos"), ragdoll.bodies, added
        return world.state_hash(), world.drain_events(), [array.tolist() for array in arrays]

    originals = scene()
    copies = clone(clone(originals))
    assert go_on(*copies) == go_on(*originals)


def test_a_pickled_world_goes_on_in_another_process():
    world, *_ = scene()
    script = (
        "import pickle, sys; w = pickle.load(sys.stdin.buffer); w.step(2); print(w.state_hash())"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(world))
    world.step(2)
    assert int(printed) == world.state_hash()


def test_a_restore_brings_back_what_was_removed():
    world, cloth, _, robot, _ = scene()
    saved, positions = world.snapshot(), cloth.positions()
    world.step()
    cloth.remove()
    world.restore(saved)
    assert_array_equal(cloth.positions(), positions)

    robot.despawn()
    with pytest.raises(ValueError, match="another model"):
        world.restore(saved)
    with pytest.raises(ValueError, match="truncated"):
        world.restore(saved[:-1])
    world.restore(saved, [robot.model])
    assert robot.get("ctrl") == 0.5


def test_what_has_been_removed_stays_so_in_a_copy():
    _, cloth, _, _, ragdoll = scene()
    cloth.remove()
    ragdoll.remove()
    cloth, ragdoll = copy.deepcopy((cloth, ragdoll))
    for call in cloth.positions, ragdoll.release:
        with pytest.raises(ValueError, match="removed"):
            call()
