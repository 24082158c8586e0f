import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import phalanx
from phalanx import Clip, Layer, Poses, Skeleton, Skin, Track


def turn(degrees):
    """About z."""
    return [np.cos(np.radians(degrees) / 2), 0, 0, np.sin(np.radians(degrees) / 2)]


def pose(x=0, degrees=0):
    return [x, 0, 0, *turn(degrees), 1, 1, 1]


# Along x, with the child first.
ARM = Skeleton([2, None, 1], [pose(1), pose(), pose(1)], ["hand", "shoulder", "elbow"])
RAISE = Clip(ARM, [Track("shoulder", "rotation", [0, 2], [turn(0), turn(90)])], name="raise")
BEND = Clip(ARM, [Track("elbow", "rotation", [0, 1], [turn(0), turn(90)])])


def posed(clip, time, count=1):
    poses = Poses(ARM, count)
    poses.sample(clip, time)
    return poses


def assert_angles(poses, *pairs):
    """Each character's hand is where a shoulder's and an elbow's angle put it."""
    along = np.radians(np.cumsum(pairs, axis=1))
    hands = np.stack([np.cos(along), np.sin(along), 0 * along], axis=-1).sum(axis=1)
    assert_allclose(poses.model_matrices()[:, 0, 3], hands, atol=1e-5)


def test_a_skeleton_describes_its_bones():
    assert (ARM.parents, ARM.index("elbow"), ARM.bone_count) == ((2, None, 1), 2, 3)
    assert_array_equal(ARM.rest_pose, [pose(1), pose(), pose(1)])
    assert_array_equal(ARM.rest_matrices[:, 3, 0], [2, 0, 1])
    assert_array_equal(ARM.branch("elbow"), [1, 0, 1])
    assert Skeleton(np.array([-1, 0])).parents == (None, 0)


def test_each_character_may_have_its_own_clip_time_and_looping():
    poses = Poses(ARM, 3)
    poses.sample(RAISE, 1)
    assert_angles(poses, *[(45, 0)] * 3)
    poses.sample([RAISE, BEND, BEND], [0.5, 1.5, 1.5], loop=[False, False, True])
    assert_angles(poses, (22.5, 0), (0, 90), (0, 45))
    poses.reset()
    assert_angles(poses, *[(0, 0)] * 3)


def test_tracks_step_and_curve_and_are_given_back():
    # From rest at 0, to 8 at a rate of 12 after two seconds: x is the cube of the time.
    cube = np.multiply.outer([[0, 0, 0], [12, 8, 0]], [1, 0, 0])
    tracks = [
        Track(1, "translation", [0, 2], cube, "cubic"),
        Track(2, "rotation", [0, 1.6], [turn(30), turn(60)], "step"),
    ]
    clip = Clip(ARM, tracks)
    assert (clip.name, clip.duration) == ("", 2)
    assert_allclose(posed(clip, 1.5).get(0)[1:], [pose(1.5**3), pose(1, 30)], atol=1e-6)
    for actual, given in zip(clip.tracks, tracks, strict=True):
        assert (actual[:2], actual.interpolation) == (given[:2], given.interpolation)
        assert_allclose(actual.values, given.values, atol=1e-7)


def test_a_clip_moves_to_another_skeleton_by_names():
    other = Skeleton([None, 0], names=["elbow", "tip"])
    poses = Poses(other)
    with pytest.raises(ValueError, match="another skeleton"):
        poses.sample(BEND)
    poses.sample(BEND.for_skeleton(other), 1)
    assert_allclose(poses.get(0), [pose(0, 90), pose()], atol=1e-6)
    with pytest.raises(ValueError, match="shoulder"):
        RAISE.for_skeleton(other)


def test_a_blend_has_weights_by_character_and_by_bone():
    poses = posed(RAISE, 2, 3)
    poses.blend(posed(BEND, 1), [0, 1 / 3, 1])
    assert_angles(poses, (90, 0), (60, 30), (0, 90))
    poses.sample(RAISE, 2)
    poses.blend(posed(BEND, 1, 3), 0.5, mask=ARM.branch("elbow"))
    assert_angles(poses, *[(90, 45)] * 3)


def test_a_mix_is_a_weighted_mean():
    poses = posed(BEND, 0.5, 2)
    poses.mix([Layer(posed(RAISE, 2), [0.2, 0]), (posed(BEND, 1), [0.2, 0])])
    assert_angles(poses, (45, 45), (0, 45))


def test_an_additive_layer_adds_its_difference_from_a_reference():
    poses = posed(RAISE, 1, 2)
    poses.add(posed(RAISE, 2), [1, 0.5], reference=posed(RAISE, 2 / 3))
    assert_angles(poses, (105, 0), (75, 0))


def test_local_poses_are_set_for_some_or_all():
    poses = Poses(ARM, 3)
    poses.set([pose(1), pose(0, 10), pose(1, 20)])
    poses.set(posed(RAISE, [1, 2], 2).get(), [2, 0])
    assert_angles(poses, (90, 0), (10, 20), (45, 0))
    assert poses.get().shape == (3, 3, 10) and poses.get([1]).shape == (1, 3, 10)


def test_placements_are_in_the_matrices_and_palettes():
    poses, skin = Poses(ARM, 2), Skin(ARM, ["hand"])
    poses.place([[0, 0, 5], [0, 0, 7]], 3 * np.array(turn(90)), scales=[1, 2])
    poses.move([1, 0, 0], characters=1)
    assert_allclose(poses.model_matrices()[:, 0, 3], [[0, 2, 5], [0, 6, 7]], atol=1e-5)
    out = np.zeros((2, 1, 4, 3), np.float32)
    assert poses.palettes(skin, out=out) is out
    assert_allclose(out[:, 0], poses.placements(), atol=1e-5)
    poses.set_placements(np.eye(4, 3))
    assert_angles(poses, (0, 0), (0, 0))


def test_root_motion_moves_the_character_as_the_clip_moved_its_hips():
    character = phalanx.Character.bundled()
    walk, times = character.clip("walk"), np.array([0.2, 0.7])
    on_the_spot = walk.with_root_motion("hips")
    positions, quaternions = on_the_spot.travel(0, 10 * walk.duration)
    assert_allclose([*positions, *quaternions], [0, 0, 13 * walk.duration, 1, 0, 0, 0], atol=1e-4)
    moved, plain = Poses(character.skeleton, 2), Poses(character.skeleton, 2)
    moved.sample(on_the_spot, times)
    moved.move(*on_the_spot.travel(0, times))
    plain.sample(walk, times)
    (skin,) = character.skins
    assert_allclose(moved.palettes(skin), plain.palettes(skin), atol=1e-5)


def test_a_crowd_may_be_empty():
    poses = Poses(ARM, 0)
    poses.sample(RAISE, 1)
    poses.blend(posed(BEND, 1), 0.5)
    poses.set(poses.get())
    assert poses.palettes(Skin(ARM)).shape == (0, 3, 4, 3)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda p: p.sample("raise"), TypeError, "phalanx.Clip, not str"),
        (lambda p: p.sample([RAISE] * 3), ValueError, "3 clips for 2 characters"),
        (lambda p: p.sample(RAISE, [0, 1, 2]), ValueError, "time has shape"),
        (lambda p: p.sample(RAISE, [0, np.inf]), ValueError, "finite"),
        (lambda p: p.blend(p, 0.5), ValueError, "other than"),
        (lambda p: p.blend(Poses(ARM), [0.5, 2]), ValueError, "weight of character 1"),
        (lambda p: p.blend(Poses(ARM, 3), 1), ValueError, "1 or 2, not 3"),
        (lambda p: p.blend(Poses(ARM), 1, mask=[1, 1]), ValueError, "mask has shape"),
        (lambda p: p.mix([Poses(ARM), Poses(Skeleton([None]))]), ValueError, "another skeleton"),
        (lambda p: p.set([ARM.rest_pose, np.zeros((3, 10))]), ValueError, "pose of bone 0"),
        (lambda p: p.set(ARM.rest_pose, [0, 2]), ValueError, "character 2 is out of range"),
        (lambda p: p.place([[1, 0, 0], [np.nan, 0, 0]]), ValueError, "character 1's placement"),
        (lambda p: p.move([1, 0, 0], [turn(5), [0] * 4]), ValueError, "character 1's quaternion"),
        (lambda p: p.palettes(Skin(Skeleton([None]))), ValueError, "another skeleton"),
    ],
)
def test_a_bad_call_is_named_and_changes_nothing(call, error, cause):
    poses = posed(BEND, [0.3, 0.6], 2)
    before = poses.model_matrices()
    with pytest.raises(error, match=cause):
        call(poses)
    assert_array_equal(poses.model_matrices(), before)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Skeleton([1, 0]), "its own ancestor"),
        (lambda: Skeleton([5]), "out of range"),
        (lambda: Skeleton([]), "number of bones"),
        (lambda: Skeleton([None], names=["a", "b"]), "2 names for 1"),
        (lambda: Skin(ARM, ["elbwo"]), "did you mean 'elbow'"),
        (lambda: Skin(ARM, [0], np.eye(4)), "inverse_binds has shape"),
        (lambda: Clip(ARM, [Track(0, "rotation", [0], [[0, 0, 0]])]), r"must have \(1, 4\)"),
        (lambda: Clip(ARM, [Track(0, "scale", [1, 0], np.ones((2, 3)))]), "time of key 1"),
        (lambda: Clip(ARM, [Track(0, "colour", [0], [[1]])]), "translation, rotation"),
        (lambda: Clip(ARM, [Track(0, "scale", [0], [[1] * 3], "smooth")]), "step, linear"),
        (lambda: RAISE.with_root_motion(0, up=(0, 0, 0)), "up"),
        (lambda: Poses(ARM, 2**31), "at most"),
    ],
)
def test_a_bad_skeleton_skin_or_clip_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
