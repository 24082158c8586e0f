"""glTF files against the specification. GLTF_SAMPLES may name a folder of further files to try."""

import os
from pathlib import Path

import gltf_reference as reference
import gltf_samples
import numpy as np
import pytest
from numpy.testing import assert_allclose

import phalanx

FILES = {"character": Path(__file__).parents[3] / "assets" / "character.glb"}
if folder := os.environ.get("GLTF_SAMPLES"):
    found = [path for path in Path(folder).rglob("*") if path.suffix.lower() in (".gltf", ".glb")]
    assert found, f"GLTF_SAMPLES is {folder}, which holds no .gltf or .glb file"
    FILES |= {str(path.relative_to(folder)): path for path in sorted(found)}

MOST_SPANS = 24


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    return gltf_samples.write_all(tmp_path_factory.mktemp("gltf")) | FILES


@pytest.fixture(params=[*gltf_samples.RECIPES, *FILES])
def path(request, paths):
    return paths[request.param]


def moments(path):
    """Each clip with times before, on, between and after its keys."""
    for clip in range(len(reference.load(path).all("animations"))):
        keys = np.union1d(0, reference.key_times(path, clip))
        spans = np.c_[keys[:-1], keys[1:]][:: len(keys) // MOST_SPANS + 1]
        # Not the middle of a span, where a normalised lerp agrees with a slerp.
        within = spans @ [[1, 0.77, 0.19], [0, 0.23, 0.81]]
        # In f32, so that both sides agree on which side of a step a time lies.
        for time in np.float32([-0.5, *within.ravel(), keys[-1], keys[-1] + 0.7]):
            yield clip, float(time)


def size(points):
    """The diagonal of the box around some points, or 1 if they have no extent."""
    return (len(points) and np.linalg.norm(np.ptp(points, axis=0))) or 1


def test_clips_have_the_files_names_and_last_until_their_last_key(path):
    clips = phalanx.Character.from_file(path).clips
    animations = reference.load(path).all("animations")
    assert len(clips) == len(animations)
    for index, (clip, animation) in enumerate(zip(clips, animations)):
        assert clip.duration == pytest.approx(reference.key_times(path, index).max(initial=0))
        if "name" in animation:
            assert clip.name == animation["name"]


def test_nodes_move_as_specified(path):
    character = phalanx.Character.from_file(path)
    # One for all clips, so that what a clip leaves alone must go back to rest.
    poses = phalanx.Poses(character.skeleton, 1)
    for clip, time in moments(path):
        poses.sample(character.clips[clip], time)
        expected = reference.node_matrices(path, clip, time)[:, :3].transpose(0, 2, 1)
        (actual,) = poses.model_matrices()
        where = f"clip {clip} at {time} s"
        assert actual.shape == expected.shape
        tolerance = 1e-4 * size(expected[:, 3])
        assert_allclose(actual[:, 3], expected[:, 3], rtol=0, atol=tolerance, err_msg=where)
        scale = abs(expected[:, :3]).max(axis=(1, 2), keepdims=True).clip(min=1e-3)
        axes = actual[:, :3] / scale, expected[:, :3] / scale
        assert_allclose(*axes, rtol=0, atol=1e-4, err_msg=where)


def test_vertices_are_skinned_as_specified(path):
    character = phalanx.Character.from_file(path)
    tolerance = 1e-4 * size(reference.skin(path)[0])
    for clip, time in [(None, 0.0), *moments(path)]:
        positions, normals = character.skin(clip=clip, time=time)
        expected_positions, expected_normals = reference.skin(path, clip, time)
        where = f"clip {clip} at {time} s"
        assert positions.shape == normals.shape == expected_positions.shape
        assert positions.dtype == normals.dtype == np.float32
        assert_allclose(positions, expected_positions, rtol=0, atol=tolerance, err_msg=where)
        assert np.isfinite(normals).all(), where
        known = np.isfinite(expected_normals).all(axis=1)
        assert_allclose(normals[known], expected_normals[known], rtol=0, atol=2e-3, err_msg=where)


@pytest.mark.parametrize(("clip", "speed"), [(0, 1.3), (1, 3.2), (2, 0), (3, 0)])
def test_the_characters_clips_end_as_they_begin_but_further_on(clip, speed):
    character = phalanx.Character.from_file(FILES["character"])
    duration = character.clips[clip].duration
    first, last = (character.skin(clip=clip, time=time)[0] for time in (0, duration))
    assert_allclose(last, first + [0, 0, speed * duration], atol=1e-5)
