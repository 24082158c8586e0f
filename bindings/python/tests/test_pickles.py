import copy
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from numpy.testing import assert_allclose, assert_array_equal

import phalanx
from phalanx import Y_UP, Collider, JointDrive, Poses, RigidJoint, Shape, SoftBody, _pickles

CHARACTER = phalanx.Character.bundled()
KEPT = Path(__file__).with_name("kept")
SLIDER = """<mujoco><option timestep="0.1"/><worldbody><body><joint name="x" type="slide" axis="1 0 0"/>
<geom size="0.1" mass="2"/></body></worldbody><actuator><motor joint="x"/></actuator></mujoco>"""


def scene():
    world = phalanx.World("game", substeps=2, threads=1)
    world.add_bodies(Shape.plane(), kind="static")
    world.add_bodies(Collider(Shape.sphere(0.1), report_contacts=True), (2, 0, 0.12))
    sheet = SoftBody.cloth(size=(0.3, 0.3), resolution=(3, 3), mass=0.1, stiffness=1e3, pins=[0])
    cloth = world.add_soft_body(sheet, (4, 0, 1))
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


class Slide(phalanx.Task):
    model = phalanx.Model.from_xml(SLIDER)

    def evaluate(self, before, action, after):
        return phalanx.Outcome(after.qvel[:, 0])


def one_of_each():
    """What a file in `kept/` holds. A new format adds its own, and the older ones stay."""
    batch = phalanx.Batch(Slide.model, 2)
    batch.qvel = [[1], [2]]
    world = phalanx.World("game", gravity=(0, 0, -10))
    rope = SoftBody.rope([(0, 5, 0), (0, 6, 0)], mass=1, stiffness=100)
    water = world.add_fluid(spacing=0.1)
    water.fill([(5, 0, 0), (5.1, 0.1, 0.1)])
    rod = phalanx.Limb(0, [(0, 0, 0), (0, 0, 1)], 0.1)
    drive = JointDrive.velocity(kv=1e4)
    return {
        "model": Slide.model,
        "batch": batch,
        "world": world,
        "soft_body": rope,
        "rope": world.add_soft_body(rope),
        "water": water,
        "slider": world.spawn(Slide.model),
        "ragdoll": world.add_ragdoll(
            phalanx.RagdollSpec(phalanx.Skeleton([None]), [rod]), (-5, 0, 0)
        ),
        "drive": drive,
        "joint": RigidJoint.prismatic(drive=drive),
        "renderer": phalanx.Renderer(8, 6),
        "env": phalanx.Env(Slide()),
        "collector": phalanx.Collector(phalanx.VectorEnv(Slide(), 2), seed=0),
    }


@pytest.mark.parametrize("version", range(1, _pickles.FORMAT + 1))
def test_a_kept_pickle_goes_on(version):
    kept = pickle.loads((KEPT / f"format-{version}.pickle").read_bytes())
    batch, world = kept["batch"], kept["world"]
    batch.step(10)
    assert_allclose(batch.qpos, [[1], [2]], rtol=1e-5)

    (ball,) = world.add_bodies(Shape.sphere(0.1), (0, -5, 0))
    world.set_control(world.add_joint(None, ball, kept["joint"]), 2)
    added = world.add_soft_body(kept["soft_body"], (0, 5, 0))
    world.step(6)
    assert world.states(ball)[9] == pytest.approx(2, abs=0.01)
    for falling in kept["rope"], kept["water"], added:
        assert_allclose(falling.velocities()[:, 2], -1, rtol=0.01)
    assert world.states(kept["ragdoll"].bodies[0])[9] == pytest.approx(-1, rel=0.01)
    assert world.instances == [kept["slider"]] and kept["slider"].model is kept["model"]

    assert (kept["renderer"].width, kept["renderer"].height) == (8, 6)
    assert kept["env"].step([1])[1] == pytest.approx(0.05, rel=1e-5)
    assert_allclose(
        kept["collector"].rollout(lambda *_: [[1], [-1]], 1).rewards, [[0.05, -0.05]], rtol=1e-5
    )


def test_a_later_releases_pickle_is_refused_by_name(monkeypatch):
    for thing in one_of_each().values():
        with monkeypatch.context() as later:
            later.setattr(_pickles, "FORMAT", 99)
            saved = pickle.dumps(thing)
        with pytest.raises(ValueError, match=f"{type(thing).__name__} .* its format is 99"):
            pickle.loads(saved)
