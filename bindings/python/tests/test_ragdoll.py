import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import phalanx
from phalanx import Y_UP, Limb, Poses, Puppet, RagdollSpec, Shape, Skeleton

CHARACTER = phalanx.Character.bundled()
(PART,) = CHARACTER.parts


def vertices(poses):
    return PART.mesh.skin(poses.palettes(PART.skin), "positions")


def upright(points):
    return points[..., [0, 2, 1]] * [1, -1, 1]


def posed(clip, time, count=1):
    poses = Poses(CHARACTER.skeleton, count)
    poses.sample(CHARACTER.clip(clip), time)
    return poses


def test_a_ragdoll_starts_in_its_pose_and_falls_with_its_skin_on():
    world, poses = phalanx.World("game"), posed("run", [0, 0.2], 2)
    world.add_bodies(Shape.plane(), kind="static")
    before = vertices(poses)
    ragdoll = world.add_ragdoll(CHARACTER, (3, 0, 0.5), Y_UP, poses=poses, character=1)
    assert CHARACTER.skeleton.names[ragdoll.bones[0]] == "hips"
    assert len(ragdoll.bodies) == len(ragdoll.joints) + 1 == len(world.bodies) - 1
    ragdoll.read(poses, 1)
    assert_allclose(vertices(poses), [before[0], upright(before[1]) + [3, 0, 0.5]], atol=1e-4)
    assert_array_equal(poses.placements(1), ragdoll.placement)

    world.step(180)
    ragdoll.read(poses, 1)
    heights = vertices(poses)[1, :, 2]
    assert -0.1 < heights.min() < 0.05 and heights.max() < 0.8


def test_a_blend_goes_part_of_the_way_to_the_bodies():
    world = phalanx.World("game", gravity=(0, 0, 0))
    ragdoll = world.add_ragdoll(CHARACTER)
    for body in ragdoll.bodies:
        world.set_velocity(body, (6, 0, 0))
    world.step(10)
    for blend in 0, 0.25, 1:
        poses = Poses(CHARACTER.skeleton)
        ragdoll.read(poses, blend=blend)
        assert_allclose(vertices(poses)[0], PART.mesh.positions + [blend, 0, 0], atol=1e-3)


def test_it_is_carried_and_follows_a_pose_until_it_is_released():
    world, goal, actual = phalanx.World("game"), posed("wave", 0.5), Poses(CHARACTER.skeleton)
    ragdoll = world.add_ragdoll(CHARACTER, quaternion=Y_UP)
    for step in range(90):
        ragdoll.follow(goal)
        ragdoll.carry(goal, position=(0, 0, min(step / 30, 1)), quaternion=Y_UP)
        world.step()
    ragdoll.read(actual)
    expected = upright(vertices(goal)) + [0, 0, 1]
    assert abs(upright(PART.mesh.positions) + [0, 0, 1] - expected).max() > 0.3
    assert_allclose(vertices(actual), expected, atol=0.06)
    ragdoll.release()
    world.step(30)
    assert world.states(ragdoll.bodies[0])[9] == pytest.approx(-9.81 / 2, abs=0.2)


def test_a_spec_gives_the_bodies_their_size_and_mass():
    world = phalanx.World("game", gravity=(0, 0, 0))
    spec = RagdollSpec(Skeleton([None], names=["rod"]), [Limb("rod", [(0, 0, 0), (0, 0, 100)], 10)])
    spec.scale, spec.density = 0.01, 500
    (rod,) = world.add_ragdoll(spec).bodies
    world.apply_impulse(rod, (1, 0, 0))
    mass = 500 * np.pi * 0.1**2 * (1 + 4 / 3 * 0.1)
    assert world.states(rod)[7] == pytest.approx(1 / mass, rel=1e-4)


def test_limits_widen_to_allow_a_clip():
    spec = RagdollSpec.from_skeleton(CHARACTER.skeleton, "hips")
    before = np.array([limb.limits for limb in spec.limbs])
    assert_allclose(before[0], Limb._field_defaults["limits"], atol=1e-6)
    spec.allow(CHARACTER.clip("run"))
    assert np.abs([limb.limits for limb in spec.limbs]).max() > 1 > abs(before).max()


def test_a_bad_call_or_a_removed_ragdoll_changes_nothing():
    world, poses = phalanx.World("game"), Poses(CHARACTER.skeleton)
    ragdoll = world.add_ragdoll(CHARACTER)
    count, spec = len(world.bodies), RagdollSpec.from_character(CHARACTER)
    spec.limbs[-1] = spec.limbs[-1]._replace(limits=[[-4] * 3, [4] * 3])
    stranger = Poses(Skeleton([None] * CHARACTER.skeleton.bone_count))
    for call, cause in [
        (lambda: world.add_ragdoll(spec), "2.6 radians"),
        (lambda: world.add_ragdoll(CHARACTER, poses=stranger), "another skeleton"),
        (lambda: ragdoll.read(stranger), "another skeleton"),
        (lambda: ragdoll.read(poses, 1), "out of range"),
        (lambda: ragdoll.read(poses, blend=2), "blend"),
        (lambda: ragdoll.follow(poses, strength=-1), "strength"),
        (lambda: ragdoll.carry(poses, position=(1, 0, 0), quaternion=Y_UP, seconds=0), "time"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    assert len(world.bodies) == count
    ragdoll.remove()
    assert len(world.bodies) == 0
    for call in ragdoll.remove, ragdoll.release, lambda: ragdoll.read(poses):
        with pytest.raises(ValueError, match="removed"):
            call()


def test_a_puppet_of_a_models_own_skeleton_has_its_bodies_frames():
    model = phalanx.Model.bundled("quadruped")
    batch, skeleton = phalanx.Batch(model, 3), Puppet.skeleton_of(model)
    batch.qpos = model.qpos0 + np.random.default_rng(0).uniform(-0.3, 0.3, (3, model.nq))
    poses = Poses(skeleton, 3)
    Puppet(skeleton, model).read(poses, batch.xpos, batch.xquat)
    matrices = poses.model_matrices()
    assert_allclose(matrices[:, :, 3], batch.xpos, atol=1e-5)
    assert_allclose(matrices[:, :, :3].swapaxes(2, 3).reshape(3, -1, 9), batch.xmat, atol=1e-5)


def test_a_puppet_dresses_a_robot_and_refuses_one_that_has_diverged():
    model, poses = phalanx.Model.bundled("cartpole"), Poses(CHARACTER.skeleton, 2)
    batch = phalanx.Batch(model, 2)
    batch.qpos = [[1, 0], [0.5, 0]]
    puppet = Puppet(CHARACTER.skeleton, model, {"hips": "cart"}, quaternion=Y_UP, scale=2)
    puppet.read(poses, batch.xpos[1], batch.xquat[1], characters=1)
    expected = [PART.mesh.positions, 2 * upright(PART.mesh.positions) + [0.5, 0, 0]]
    assert_allclose(vertices(poses), expected, atol=1e-5)
    with pytest.raises(ValueError, match="character 1: xpos"):
        puppet.read(poses, batch.xpos * [[[1]], [[np.nan]]], batch.xquat)
    assert_allclose(vertices(poses), expected, atol=1e-5)
    with pytest.raises(ValueError, match="bones with a body"):
        Puppet(CHARACTER.skeleton, model)
    with pytest.raises(ValueError, match="placement"):
        Puppet(CHARACTER.skeleton, model, {0: 1}, quaternion=[0] * 4)
