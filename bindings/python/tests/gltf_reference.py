"""glTF 2.0's animation and skinning in plain f64, written from the specification alone."""

import base64
import json
import struct
from functools import cache
from itertools import count
from pathlib import Path
from urllib.parse import unquote

import numpy as np

COMPONENT_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
# MAT2 and MAT3 are absent because nothing in animation or skinning has those types.
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class File:
    """The JSON of a .gltf or .glb file, and the numbers behind its accessors."""

    def __init__(self, path):
        self.path = Path(path)
        data = self.path.read_bytes()
        self.chunks = _chunks(data) if data[:4] == b"glTF" else {b"JSON": data}
        self.json = json.loads(self.chunks[b"JSON"].decode("utf-8-sig"))
        self.buffers = [self._buffer(buffer.get("uri")) for buffer in self.all("buffers")]

    def all(self, kind):
        return self.json.get(kind, [])

    def accessor(self, index):
        """(count, components) in f64."""
        accessor = self.json["accessors"][index]
        dtype = np.dtype(COMPONENT_TYPES[accessor["componentType"]])
        shape = accessor["count"], WIDTHS[accessor["type"]]
        values = self._read(accessor, dtype, shape) if "bufferView" in accessor else np.zeros(shape)
        if sparse := accessor.get("sparse"):
            index_type = np.dtype(COMPONENT_TYPES[sparse["indices"]["componentType"]])
            rows = self._read(sparse["indices"], index_type, (sparse["count"], 1))
            replacements = self._read(sparse["values"], dtype, (sparse["count"], shape[1]))
            values[rows[:, 0].astype(int)] = replacements
        if accessor.get("normalized"):
            values = np.maximum(values / np.iinfo(dtype).max, -1)
        return values

    def _read(self, source, dtype, shape):
        view = self.json["bufferViews"][source["bufferView"]]
        start = view.get("byteOffset", 0)
        data = self.buffers[view["buffer"]][start : start + view["byteLength"]]
        strides = view.get("byteStride", shape[1] * dtype.itemsize), dtype.itemsize
        return np.ndarray(shape, dtype, data, source.get("byteOffset", 0), strides).astype(float)

    def _buffer(self, uri):
        if uri is None:
            return self.chunks[b"BIN\0"]
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        return (self.path.parent / unquote(uri)).read_bytes()


load = cache(File)


def _chunks(data):
    chunks, at = {}, 12
    while at < struct.unpack_from("<I", data, 8)[0]:
        length, kind = struct.unpack_from("<I4s", data, at)
        chunks.setdefault(kind, data[at + 8 : at + 8 + length])
        at += 8 + length
    return chunks


def _unit(vectors):
    with np.errstate(invalid="ignore"):
        return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _slerp(start, end, t):
    start, end = _unit(start), _unit(end)
    if start @ end < 0:
        end = -end
    angle = np.arccos(min(start @ end, 1))
    if angle < 1e-7:
        return start
    return (np.sin((1 - t) * angle) * start + np.sin(t * angle) * end) / np.sin(angle)


def _sample(file, sampler, time, is_rotation):
    times = file.accessor(sampler["input"])[:, 0]
    mode = sampler.get("interpolation", "LINEAR")
    keys = file.accessor(sampler["output"]).reshape(len(times), -1)
    if mode == "CUBICSPLINE":
        arriving, keys, leaving = np.split(keys, 3, axis=1)
    if time <= times[0]:
        return keys[0]
    if time >= times[-1]:
        return keys[-1]
    k = np.searchsorted(times, time, side="right") - 1
    span = times[k + 1] - times[k]
    t = (time - times[k]) / span
    if mode == "STEP":
        return keys[k]
    if mode == "CUBICSPLINE":
        return (
            (2 * t**3 - 3 * t**2 + 1) * keys[k]
            + span * (t**3 - 2 * t**2 + t) * leaving[k]
            + (-2 * t**3 + 3 * t**2) * keys[k + 1]
            + span * (t**3 - t**2) * arriving[k + 1]
        )
    return _slerp(keys[k], keys[k + 1], t) if is_rotation else (1 - t) * keys[k] + t * keys[k + 1]


def _channels(file, clip):
    """The node, path and sampler of each channel. One without a node is to be ignored."""
    if clip is not None:
        animation = file.json["animations"][clip]
        for channel in animation["channels"]:
            if "node" in (target := channel["target"]):
                yield target["node"], target["path"], animation["samplers"][channel["sampler"]]


def _animated_nodes(file, clip, time):
    nodes = [dict(node) for node in file.all("nodes")]
    for node, path, sampler in _channels(file, clip):
        nodes[node][path] = _sample(file, sampler, time, path == "rotation")
    return nodes


def _local_matrix(node):
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    x, y, z, w = _unit(np.array(node.get("rotation", [0, 0, 0, 1]), float))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    rotation = np.eye(3) + 2 * w * cross + 2 * cross @ cross
    matrix = np.eye(4)
    matrix[:3, :3] = rotation @ np.diag(node.get("scale", [1, 1, 1]))
    matrix[:3, 3] = node.get("translation", [0, 0, 0])
    return matrix


def _global_matrices(nodes):
    parents = {child: at for at, node in enumerate(nodes) for child in node.get("children", [])}

    @cache
    def matrix(index):
        local = _local_matrix(nodes[index])
        return matrix(parents[index]) @ local if index in parents else local

    return np.array([matrix(index) for index in range(len(nodes))]).reshape(-1, 4, 4)


def _joint_matrices(file, skin, global_matrices):
    matrices = global_matrices[skin["joints"]]
    if "inverseBindMatrices" not in skin:
        return matrices
    columns = file.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4)
    return matrices @ columns[: len(matrices)].transpose(0, 2, 1)


def _normal_matrix(matrix):
    """The inverse transpose, scaled so that it is `matrix` itself if that scales uniformly.

    glTF leaves the scale open. This one stays finite as the matrix flattens.
    """
    if (determinant := np.linalg.det(matrix)) == 0:
        return np.full((3, 3), np.nan)
    return np.linalg.inv(matrix).T * abs(determinant) / np.sqrt(np.sum(matrix**2) / 3)


def _morphed(file, primitive, name, weights):
    values = file.accessor(primitive["attributes"][name])
    for weight, target in zip(weights, primitive.get("targets", [])):
        if name in target:
            values += weight * file.accessor(target[name])
    return values


def _influences(file, attributes):
    sets = range(next(n for n in count() if f"JOINTS_{n}" not in attributes))
    joints = np.hstack([file.accessor(attributes[f"JOINTS_{n}"]) for n in sets]).astype(int)
    weights = np.hstack([file.accessor(attributes[f"WEIGHTS_{n}"]) for n in sets])
    weights[weights.sum(axis=1) == 0, 0] = 1
    return joints, weights / weights.sum(axis=1, keepdims=True)


def _blend(matrices, joints, weights, vectors):
    """Each vector times its weighted sum of matrices. A joint with no weight adds not even NaN."""
    weights = weights[:, :, None, None]
    blended = np.where(weights != 0, weights * matrices[joints], 0).sum(axis=1)
    return np.einsum("vij,vj->vi", blended, vectors)


def _skin_primitive(file, primitive, matrices, morph_weights):
    influences = _influences(file, primitive["attributes"])
    points = _morphed(file, primitive, "POSITION", morph_weights)
    positions = _blend(matrices, *influences, np.c_[points, np.ones(len(points))])[:, :3]
    if "NORMAL" not in primitive["attributes"]:
        return positions, np.full_like(positions, np.nan)
    normal_matrices = np.array([_normal_matrix(matrix[:3, :3]) for matrix in matrices])
    normals = _morphed(file, primitive, "NORMAL", morph_weights)
    return positions, _unit(_blend(normal_matrices, *influences, normals))


def key_times(path, clip):
    """Every time at which a clip has a key for a node, in order."""
    file = load(path)
    inputs = [file.accessor(sampler["input"])[:, 0] for *_, sampler in _channels(file, clip)]
    return np.unique(np.concatenate([[], *inputs]))


def node_matrices(path, clip=None, time=0.0):
    """(nodes, 4, 4), from each node's frame to the file's. No clip gives the rest pose."""
    return _global_matrices(_animated_nodes(load(path), clip, time))


def skin(path, clip=None, time=0.0):
    """The positions and normals of all skinned primitives, in node order.

    A normal is NaN where the file has none, or where a joint is scaled to nothing.
    """
    file = load(path)
    nodes = _animated_nodes(file, clip, time)
    global_matrices = _global_matrices(nodes)
    parts = [(np.empty((0, 3)), np.empty((0, 3)))]
    for node in nodes:
        if "skin" in node and "mesh" in node:
            mesh = file.json["meshes"][node["mesh"]]
            matrices = _joint_matrices(file, file.json["skins"][node["skin"]], global_matrices)
            morph_weights = node.get("weights", mesh.get("weights", []))
            parts += [
                _skin_primitive(file, primitive, matrices, morph_weights)
                for primitive in mesh["primitives"]
                if {"POSITION", "JOINTS_0"} <= primitive["attributes"].keys()
            ]
    positions, normals = zip(*parts)
    return np.vstack(positions), np.vstack(normals)
