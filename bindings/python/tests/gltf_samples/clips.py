"""Samples of animations and morph targets."""

import numpy as np

from .sample import RECIPES, TIMES, VERTEX_COUNT, recipe, unit
from .writer import VERTICES


@recipe
def every_interpolation(sample):
    bones = sample.model()
    modes, paths = ["STEP", "LINEAR", "CUBICSPLINE"], ["translation", "rotation", "scale"]
    for mode in modes:
        sample.clip(bones, paths, mode=mode)
    sample.clip()
    for bone in bones:
        for path, mode in zip(paths, modes[bone:] + modes[:bone]):
            sample.channel(bone, path, mode=mode)


@recipe
def quantised_rotations(sample):
    bones = sample.model()
    for dtype in ["i1", "i2"]:
        for mode in ["LINEAR", "STEP", "CUBICSPLINE"]:
            sample.clip(bones, ["rotation"], dtype=dtype, mode=mode)
    for dtype in ["u1", "u2"]:
        sample.clip([1], ["rotation"], keys=abs(sample.rotations(len(TIMES))), dtype=dtype)


@recipe
def rotations_that_flip_sign(sample):
    bones = sample.model()
    signs = np.array([[1], [-1], [-1], [1]])
    sample.clip()
    sample.channel(bones[0], "rotation", signs * sample.rotations(4))
    sample.channel(bones[1], "rotation", signs * sample.rotations(1))
    sample.channel(bones[2], "rotation", unit(signs * (sample.rotations(4) / 1e3 + [1, 0, 0, 1])))
    # A spline takes its keys as they are, the long way round.
    sample.clip([1], ["rotation"], keys=signs * sample.rotations(4), mode="CUBICSPLINE")


@recipe
def wide_rotations(sample):
    """Only a true slerp keeps a steady pace over nearly half a turn."""
    sample.model()
    half_angles = np.radians([0, 179, 299, 480]) / 2
    keys = np.c_[np.sin(half_angles)[:, None] * unit(sample.vectors(1)), np.cos(half_angles)]
    sample.clip([0, 2], ["rotation"], keys=keys)


@recipe
def different_key_times(sample):
    bones = sample.model()
    for mode in ["LINEAR", "STEP", "CUBICSPLINE"]:
        sample.clip()
        for bone in bones:
            for path in ["translation", "rotation", "scale"]:
                gaps = sample.random.uniform(0.1, 0.8, sample.random.integers(2, 6))
                sample.channel(bone, path, times=np.cumsum(gaps), mode=mode)


@recipe
def single_keys(sample):
    bones = sample.model()
    sample.channel(bones[1], "scale", times=[0.7])
    sample.clip(bones, times=[0])
    sample.clip(bones, times=[2], mode="STEP")


@recipe
def shared_sampler(sample):
    sample.model()
    sample.clip([0], ["rotation"])
    second = {"sampler": 0, "target": {"node": 2, "path": "rotation"}}
    sample.json["animations"][-1]["channels"].append(second)


@recipe
def channel_without_a_node(sample):
    sample.model()
    del sample.channel(0, "scale")["node"]


@recipe
def optional_animation_pointer(sample):
    sample.model()
    sample.use("KHR_animation_pointer")
    material = sample.add("materials", pbrMetallicRoughness={"roughnessFactor": 0.5})
    sample.first_primitive["material"] = material
    target = sample.channel(0, "pointer", [[0], [1], [0.5], [0]])
    del target["node"]
    pointer = "/materials/0/pbrMetallicRoughness/roughnessFactor"
    target["extensions"] = {"KHR_animation_pointer": {"pointer": pointer}}


# Morph targets


def add_morph_targets(sample):
    """Returns the mesh's node."""
    sample.model()
    dense = [sample.accessor(0.3 * sample.vectors(), "f4", VERTICES) for _ in range(3)]
    few = np.zeros((VERTEX_COUNT, 3))
    few[[2, 9]] = sample.vectors(2)
    sample.first_primitive["targets"] = [
        {"POSITION": dense[0], "NORMAL": dense[1]},
        {"POSITION": sample.sparse(few, [2, 9], "u1")},
        {"POSITION": sample.describe(np.zeros((VERTEX_COUNT, 3), "<f4")), "NORMAL": dense[2]},
    ]
    return len(sample.nodes) - 1


RECIPES["morphs_without_weights"] = add_morph_targets


@recipe
def default_morph_weights(sample):
    add_morph_targets(sample)
    sample.json["meshes"][0]["weights"] = [0.5, -0.25, 1]
    sample.add("nodes", mesh=0, skin=0, weights=[0, 1.5, 0.3])


@recipe
def animated_morph_weights(sample):
    body = add_morph_targets(sample)
    sample.nodes[body]["weights"] = [0.2, 0.4, 0.6]
    sample.add("nodes", mesh=0, skin=0)
    for mode, dtype in [("LINEAR", "f4"), ("STEP", "u1"), ("CUBICSPLINE", "f4"), ("LINEAR", "i2")]:
        sample.clip([1] if mode == "LINEAR" else [])
        sample.channel(body, "weights", abs(sample.vectors(3)), [0.2, 1, 2], mode, dtype)
