"""Samples of the encodings of vertices, indices and weights."""

from functools import partial

import numpy as np

from .sample import RECIPES, TIMES, VERTEX_COUNT, Sample, quantised, recipe, unit
from .writer import FAN, INDICES, LINES, POINTS, STRIP, TRIANGLES, VERTICES

RECIPES["u8_weights_u8_indices"] = partial(Sample.model, weight_type="u1", index_type="u1")
RECIPES["u16_weights_u32_indices"] = partial(Sample.model, weight_type="u2", index_type="u4")
RECIPES["u16_joints_no_indices"] = partial(Sample.model, joint_type="u2", index_type=None)
RECIPES["joints_beyond_255"] = partial(Sample.model, parents=[None] + [0] * 599, joint_type="u2")
RECIPES["eight_influences"] = partial(Sample.model, parents=[None] + [0] * 7, sets=2)
RECIPES["twelve_u8_influences"] = partial(
    Sample.model, parents=[None] + [0] * 11, sets=3, weight_type="u1"
)


def topologies(sample, modes):
    kinds = [(mode, index_type) for mode in modes for index_type in ("u2", None)]
    primitives = [sample.primitive(index_type=kind) | {"mode": mode} for mode, kind in kinds]
    for primitive in primitives:
        if primitive["mode"] == LINES and "indices" in primitive:
            primitive["indices"] = sample.accessor([3, 1, 1, 7], "u2", INDICES)
    sample.model(primitives=primitives)


RECIPES["strips_and_fans"] = partial(topologies, modes=[STRIP, FAN, TRIANGLES])
RECIPES["points_and_lines"] = partial(topologies, modes=[POINTS, LINES])


@recipe
def some_normals_missing(sample):
    sample.model(primitives=[sample.primitive() for _ in range(3)])
    del sample.json["meshes"][0]["primitives"][1]["attributes"]["NORMAL"]


@recipe
def careless_weights(sample):
    sample.model()
    weights = [[0, 0, 0, 0], [0.2, 0.1, 0, 0], [1, 1, 1, 0], [0.1, 0.2, 0.3, 0.4]] * 3
    sample.first_primitive["attributes"] |= {
        "JOINTS_0": sample.accessor([[2, 0, 1, 2]] * VERTEX_COUNT, "u1", VERTICES),
        "WEIGHTS_0": sample.accessor(weights, "f4", VERTICES),
    }


@recipe
def interleaved(sample):
    joints, weights = sample.influences(3, weight_type="u2")
    columns = {
        "JOINTS_0": joints.astype("u1"),
        "NORMAL": unit(sample.vectors()).astype("<f4"),
        "WEIGHTS_0": weights.astype("<u2"),
        "POSITION": sample.vectors().astype("<f4"),
    }
    gap = np.full((VERTEX_COUNT, 4), 0xFF, "u1")
    table = np.hstack([*(rows.view("u1") for rows in columns.values()), gap])
    # The view ends with the last element, short of a whole stride.
    view = sample.view(table.tobytes()[:-4], target=VERTICES, byteStride=table.shape[1])
    attributes, at = {}, 0
    for name, rows in columns.items():
        normalized = name == "WEIGHTS_0"
        attributes[name] = sample.describe(
            rows, bufferView=view, byteOffset=at, normalized=normalized
        )
        at += rows[0].nbytes
    sample.model(primitives=[{"attributes": attributes}])


@recipe
def primitives_sharing_vertices(sample):
    first = sample.primitive()
    sample.model(primitives=[first, first | {"indices": sample.accessor([2, 1, 0], "u1", INDICES)}])


@recipe
def sparse_accessors(sample):
    sample.model()
    joints, weights = sample.influences(3, weight_type="u1")
    joints[1:], weights[1:] = 0, [255, 0, 0, 0]
    joints[7], weights[7] = [2, 1, 0, 0], [200, 55, 0, 0]
    patched = partial(sample.sparse, base=9, target=VERTICES)
    sample.first_primitive["attributes"] |= {
        "POSITION": patched(sample.vectors(), [0, 5, 11], "u2"),
        "NORMAL": sample.sparse(unit(sample.vectors()), list(range(VERTEX_COUNT)), "u4"),
        "JOINTS_0": sample.sparse(joints, [0, 7], "u1", "u1"),
        "WEIGHTS_0": patched(weights, [7], "u1", "u1", normalized=True),
    }
    binds = [sample.matrix() for _ in range(3)]
    sample.json["skins"][0]["inverseBindMatrices"] = sample.sparse(binds, [1], "u1", base=0)
    sample.json["animations"][0]["samplers"][0] |= {
        "input": sample.sparse(TIMES, [1, 2, 3], "u1"),
        "output": sample.sparse([[0, 0, 0], [1, 2, 3], [0, 0, 0], [0, 0, 0]], [1], "u2"),
    }


def mesh_quantization(sample, position_type, normalized=True, normal_type="i1"):
    sample.model()
    sample.use("KHR_mesh_quantization", required=True)
    limits = np.iinfo(position_type)
    positions = sample.random.integers(limits.min, limits.max, (VERTEX_COUNT, 3))
    positions[0] = limits.min, limits.max, 0
    normals = quantised(unit(sample.vectors()), normal_type)
    sample.first_primitive["attributes"] |= {
        "POSITION": sample.accessor(positions, position_type, VERTICES, normalized=normalized),
        "NORMAL": sample.fractions(normals, normal_type, VERTICES),
    }
    # A skinned mesh's own transform is ignored, so its inverse binds restore its size.
    sample.nodes[-1]["skin"] = sample.skin([0, 1, 2], 2 if normalized else 1 / limits.max)


RECIPES["u16_positions"] = partial(mesh_quantization, position_type="u2", normalized=False)
RECIPES["i8_positions"] = partial(mesh_quantization, position_type="i1", normalized=False)
RECIPES["normalised_u8_positions"] = partial(mesh_quantization, position_type="u1")
RECIPES["normalised_i8_positions"] = partial(mesh_quantization, position_type="i1")
RECIPES["normalised_i16_vertices"] = partial(
    mesh_quantization, position_type="i2", normal_type="i2"
)
