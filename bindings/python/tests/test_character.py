import json
from pathlib import Path

import gltf_samples
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import phalanx
from phalanx import Character, MorphTarget, SkinnedMesh

FILE = Path(__file__).parents[3] / "assets" / "character.glb"
IDENTITY = np.eye(4, 3)
QUARTER_TURN = [[0, 1, 0], [-1, 0, 0], [0, 0, 1], [0, 0, 0]]
CORNERS = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    return gltf_samples.write_all(tmp_path_factory.mktemp("gltf"))


def triangle(**changes):
    """Its corners follow the first joint, both equally, and the second."""
    lists = {"joints": [[0, 1]] * 3, "weights": [[1, 0], [3, 3], [0, 1]], "joint_count": 2}
    return SkinnedMesh(**{"positions": CORNERS, "triangles": [[0, 1, 2]]} | lists | changes)


def test_a_file_its_bytes_and_the_bundled_copy_are_one_character():
    bundled = Character.bundled()
    assert [clip.name for clip in bundled.clips] == ["walk", "run", "idle", "wave"]
    assert bundled.warnings == ()
    for other in Character.from_file(FILE), Character.from_bytes(bytearray(FILE.read_bytes())):
        assert other.skeleton.names == bundled.skeleton.names
        assert_array_equal(other.skin("run", 0.3), bundled.skin(1, 0.3))


def test_the_rest_pose_is_the_bind_pose():
    character = Character.bundled()
    (part,) = character.parts
    assert_allclose(character.skin(), [part.mesh.positions, part.mesh.normals], atol=1e-5)
    rebound = phalanx.Skin(character.skeleton, part.skin.bones)
    assert_allclose(rebound.inverse_binds, character.skins[0].inverse_binds, atol=1e-6)
    assert_allclose(part.mesh.weights.sum(axis=1), 1, atol=1e-6)
    with pytest.raises(ValueError, match="read-only"):
        part.mesh.positions[0] = 0


def test_a_time_is_clamped_or_wraps():
    character = Character.bundled()
    walk = character.clip("walk")
    later = 1e6 * walk.duration + 0.25
    assert_array_equal(character.skin(walk, later), character.skin(walk, walk.duration))
    assert_allclose(character.skin(walk, later, loop=True), character.skin(walk, 0.25), atol=1e-5)


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ((4,), ValueError, "clip 4 is out of range: there are 4"),
        ((-1,), ValueError, "out of range"),
        (("wakl",), ValueError, "did you mean 'walk'"),
        ((0.5,), TypeError, "an index or a name"),
        ((0, np.inf), ValueError, "finite"),
        ((0, [1, 2]), ValueError, "one number"),
        ((None, 1), ValueError, "needs a clip"),
    ],
)
def test_a_bad_clip_or_time_is_named(arguments, error, cause):
    with pytest.raises(error, match=cause):
        Character.bundled().skin(*arguments)


def test_a_bad_file_is_a_model_error_that_names_the_element(samples, tmp_path):
    with pytest.raises(phalanx.ModelError, match="absent.glb"):
        Character.from_file(tmp_path / "absent.glb")
    with pytest.raises(phalanx.ModelError, match="by its path"):
        Character.from_bytes(samples["awkward_buffer_name"].read_bytes())
    broken = json.loads(samples["data_uri"].read_bytes())
    broken["skins"][0]["joints"][1] = 99
    with pytest.raises(phalanx.ModelError, match="skin 0.*99"):
        Character.from_bytes(json.dumps(broken).encode())


def test_integers_may_be_written_as_decimals(samples):
    text = samples["data_uri"].read_bytes()
    rewritten = json.dumps(json.loads(text, parse_int=float)).encode()
    assert_array_equal(*(Character.from_bytes(each).skin(0, 0.7) for each in (text, rewritten)))
    with pytest.raises(phalanx.ModelError, match="count.*12.5"):
        Character.from_bytes(rewritten.replace(b'"count": 12.0', b'"count": 12.5'))


def test_a_misspelt_word_is_refused_with_those_that_are_allowed(samples):
    text = samples["data_uri"].read_bytes()
    for word in "VEC3", "rotation":
        misspelt = text.replace(f': "{word}"'.encode(), f': "{word.swapcase()}"'.encode())
        with pytest.raises(phalanx.ModelError, match=f'must be one of .*"{word}"'):
            Character.from_bytes(misspelt)


def test_what_is_left_out_is_a_warning_at_the_callers_line(samples):
    with pytest.warns(UserWarning, match="animation 0") as caught:
        character = Character.from_file(samples["channel_without_a_node"])
    assert [(str(w.message), w.filename) for w in caught] == [(*character.warnings, __file__)]


def test_a_crowd_with_morphs_is_skinned_as_each_character_is_alone(samples):
    character = Character.from_file(samples["animated_morph_weights"])
    clip, poses = character.clips[1], phalanx.Poses(character.skeleton, 11)
    poses.sample(clip, 0.7)
    parts = [part.mesh_at(clip, 0.7).skin(poses.palettes(part.skin)) for part in character.parts]
    alone = np.hstack(character.skin(clip, 0.7))
    assert_allclose(np.concatenate(parts, axis=1), [alone] * 11, atol=1e-5)


def test_a_part_that_is_not_skinned_follows_its_node(samples):
    character = Character.from_file(samples["rigid_mesh_beside_skinned"])
    assert [part.is_skinned for part in character.parts] == [False, True]
    assert character.parts[0].skin.bones.tolist() == [character.parts[0].bone]


def test_vertices_follow_their_weighted_joints():
    mesh = triangle(tangents=[[1, 0, 0, -1]] * 3)
    palettes = [[IDENTITY, IDENTITY], [IDENTITY, QUARTER_TURN]]
    turned = [[0, 0, 0], [0.5, 0.5, 0], [-1, 0, 0]]
    assert_allclose(mesh.skin(palettes, "positions"), [CORNERS, turned], atol=1e-6)
    assert_allclose(mesh.skin(palettes[1]), np.c_[turned, [[0, 0, 1]] * 3], atol=1e-6)
    tangents = [[1, 0, 0, -1], [0.5**0.5, 0.5**0.5, 0, -1], [0, 1, 0, -1]]
    assert_allclose(mesh.skin(palettes[1], "tangents")[:, 6:], tangents, atol=1e-6)


def test_a_mesh_gives_back_its_lists():
    uvs, colors = np.arange(6).reshape(3, 2), np.arange(12).reshape(3, 4)
    mesh = triangle(joints=[[1] * 5] * 3, weights=np.ones((3, 5)), uvs=uvs, colors=colors)
    assert_array_equal(mesh.joints, [[1] * 5 + [0] * 3] * 3)
    assert_allclose(mesh.weights, [[0.2] * 5 + [0] * 3] * 3)
    for actual, given in (mesh.uvs, uvs), (mesh.colors, colors), (mesh.triangles, [[0, 1, 2]]):
        assert_array_equal(actual, given)
    assert mesh.tangents is None and mesh.morph_weights.shape == (0,)


def test_morphs_make_a_new_mesh_and_come_before_skinning():
    mesh = triangle(morph_targets=[MorphTarget(positions=[[2, 0, 0]] * 3)])
    assert_allclose(mesh.morphed([0.5]).skin([QUARTER_TURN] * 2)[0, :3], [0, 1, 0])
    assert_array_equal(mesh.skin([IDENTITY] * 2, "positions"), CORNERS)


def test_instances_go_into_the_callers_array_on_any_number_of_threads():
    palettes = np.random.default_rng(0).normal(size=(5, 7, 2, 4, 3))
    out = np.zeros((5, 7, 3, 6), np.float32)
    assert triangle().skin(palettes, out=out, threads=1) is out
    assert_array_equal(out, triangle().skin(np.asfortranarray(palettes), threads=3))
    assert triangle().skin(palettes[:0]).shape == (0, 7, 3, 6)


def test_the_palettes_and_the_vertices_may_share_an_allocation():
    room = np.tile(IDENTITY, (2, 1)).astype(np.float32)
    assert_array_equal(triangle().skin(room.reshape(2, 4, 3), "positions", out=room[:3]), CORNERS)


@pytest.mark.parametrize(
    ("out", "error", "cause"),
    [
        (np.zeros((3, 6)), TypeError, "float32, not float64"),
        ([0] * 18, TypeError, "not list"),
        (np.zeros((3, 3), np.float32), ValueError, r"must have \(3, 6\)"),
        (np.zeros((3, 12), np.float32)[:, ::2], ValueError, "contiguous"),
        (np.frombuffer(bytes(72), np.float32).reshape(3, 6), ValueError, "writeable"),
    ],
)
def test_an_array_that_cannot_be_written_in_place_is_refused(out, error, cause):
    with pytest.raises(error, match=cause):
        triangle().skin([IDENTITY] * 2, out=out)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: triangle(joint_count=1), "joint of vertex 1 is 1"),
        (lambda: triangle(joints=[[0, 65536]] * 3), "at most 65535"),
        (lambda: triangle(joints=[0, 0, 0]), r"must have \(3, n\)"),
        (lambda: triangle(weights=[[1, -1]] * 3), "not negative"),
        (lambda: triangle(triangles=[[0, 1, 3]]), "triangle 0"),
        (lambda: triangle(normals=[[0, 0, np.nan]] * 3), "normal of vertex 0"),
        (lambda: triangle().morphed([1]), "weights has shape"),
        (lambda: triangle().skin([IDENTITY] * 4), "palettes has shape"),
        (lambda: triangle().skin([IDENTITY] * 2, "tangents"), "tangents"),
        (lambda: triangle().skin([IDENTITY] * 2, "uvs"), "positions, normals, tangents"),
    ],
)
def test_a_bad_mesh_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
