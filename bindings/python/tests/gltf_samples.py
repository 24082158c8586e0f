"""Small glTF files, each of which uses one of the format's freedoms.

All are valid, except for two faults that real files have and that readers are expected to forgive:
`byte_order_mark` and `careless_weights`.
"""

import base64
import json
import struct
from functools import partial
from pathlib import Path
from urllib.parse import quote

import numpy as np

COMPONENT_TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, INDICES = 34962, 34963
POINTS, LINES, TRIANGLES, STRIP, FAN = 0, 1, 4, 5, 6
TIMES = [0, 0.4, 0.5, 1.25]
VERTEX_COUNT = 12


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def quantised(values, dtype):
    """Values as normalised integers, or as they are for f4."""
    return values if dtype == "f4" else np.round(values * np.iinfo(dtype).max)


def padded(data, filler=b"\0"):
    return data + filler * (-len(data) % 4)


class Writer:
    """A glTF document and its buffers, as they are put together."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.buffers = [b""]
        self.uris = {}
        """By buffer: a file's name or the start of a data URI. The first has none in a .glb."""
        self.suffix = ".glb"
        self.prefix = b""

    def add(self, kind, **item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data, **more):
        place = {"buffer": len(self.buffers) - 1, "byteLength": len(data)}
        if self.buffers[-1]:
            place["byteOffset"] = len(self.buffers[-1])
        self.buffers[-1] += padded(data)
        return self.add("bufferViews", **place, **more)

    def accessor(self, values, dtype="f4", target=None, **more):
        rows = np.asarray(values).astype("<" + dtype).reshape(len(values), -1)
        if target == VERTICES and rows[0].nbytes % 4:
            elements = [padded(row.tobytes()) for row in rows]
            view = self.view(b"".join(elements), target=target, byteStride=len(elements[0]))
        else:
            view = self.view(rows.tobytes(), **({"target": target} if target else {}))
        return self.describe(rows, bufferView=view, **more)

    def fractions(self, values, dtype, target=None):
        """An accessor that is normalised if it is of integers."""
        return self.accessor(values, dtype, target, **{"normalized": True} if dtype != "f4" else {})

    def describe(self, rows, **more):
        return self.add(
            "accessors",
            componentType=COMPONENT_TYPES[rows.dtype.str[1:]],
            type=ELEMENT_TYPES[rows.shape[1]],
            count=len(rows),
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
            **more,
        )

    def sparse(self, values, changed, index_type, dtype="f4", base=None, target=None, **more):
        """Stores the `changed` rows apart. Without a base, the others must be zero."""
        rows = np.asarray(values).astype("<" + dtype).reshape(len(values), -1)
        indices = self.view(bytes(4) + np.array(changed, "<" + index_type).tobytes())
        index_type = COMPONENT_TYPES[index_type]
        more["sparse"] = {
            "count": len(changed),
            "indices": {"bufferView": indices, "byteOffset": 4, "componentType": index_type},
            "values": {
                "bufferView": self.view(bytes(8) + rows[changed].tobytes()),
                "byteOffset": 8,
            },
        }
        if base is not None:
            stale = rows.copy()
            stale[changed] = base
            more["bufferView"] = self.view(stale.tobytes(), **{"target": target} if target else {})
        return self.describe(rows, **more)

    def use(self, extension, required=False):
        for key in ["extensionsUsed", "extensionsRequired"][: 1 + required]:
            self.json[key] = [extension]

    def write(self, stem):
        buffers = []
        for index, data in enumerate(self.buffers):
            buffers.append({"byteLength": len(data)})
            uri = self.uris.get(index, "")
            if uri.startswith("data:"):
                buffers[-1]["uri"] = uri + base64.b64encode(data).decode()
            elif uri:
                # The second of several files keeps its accents, as an IRI may.
                buffers[-1]["uri"] = uri.replace(" ", "%20") if index == 1 else quote(uri)
                (stem.parent / uri).parent.mkdir(exist_ok=True)
                (stem.parent / uri).write_bytes(data)
        document = self.json | ({"buffers": buffers} if self.buffers[0] else {})
        data = json.dumps(document, ensure_ascii=self.suffix == ".glb").encode()
        if self.suffix == ".glb":
            chunks = [(b"JSON", padded(data, b" ")), (b"BIN\0", self.buffers[0])]
            data = b"".join(
                struct.pack("<I4s", len(part), kind) + part for kind, part in chunks if part
            )
            data = struct.pack("<4sII", b"glTF", 2, 12 + len(data)) + data
        path = stem.with_suffix(self.suffix)
        path.write_bytes(self.prefix + data)
        return path


class Sample(Writer):
    """Makes the parts of a skinned model from arbitrary numbers, so that no symmetry hides a slip."""

    def __init__(self):
        super().__init__()
        self.random = np.random.default_rng(0)
        self.has_scene = True

    @property
    def nodes(self):
        return self.json["nodes"]

    def vectors(self, count=VERTEX_COUNT):
        return self.random.uniform(-1, 1, (count, 3))

    def rotations(self, count):
        return unit(np.c_[0.5 * self.vectors(count), np.ones(count)])

    def keys(self, path, count):
        if path == "rotation":
            return self.rotations(count)
        return self.vectors(count) if path == "translation" else 1 + 0.3 * self.vectors(count)

    def matrix(self, scale=1):
        """A rotation, a scale and a translation, in column-major order."""
        rotation, _ = np.linalg.qr(self.vectors(3))
        matrix = np.eye(4)
        matrix[:3, :3] = rotation * np.sign(np.linalg.det(rotation)) * scale
        matrix[:3, 3] = self.vectors(1)
        return matrix.T.ravel().tolist()

    def bones(self, parents=(None, 0, 1)):
        """Adds a node for each parent, which is a place in this same list."""
        place = zip(self.vectors(len(parents)).tolist(), self.rotations(len(parents)).tolist())
        bones = [self.add("nodes", translation=at, rotation=turn) for at, turn in place]
        for bone, parent in zip(bones, parents):
            if parent is not None:
                self.nodes[bones[parent]].setdefault("children", []).append(bone)
        return bones

    def skin(self, joints, scale=1, spare=0):
        # Inverse binds need not undo the rest pose, and these do not.
        binds = [self.matrix(scale) for _ in range(len(joints) + spare)]
        return self.add("skins", joints=joints, inverseBindMatrices=self.accessor(binds))

    def influences(self, joint_count, sets=1, weight_type="f4"):
        """Joints and weights, in no order of size, with unused places among them."""
        joints, weights = np.zeros((2, VERTEX_COUNT, 4 * sets))
        for vertex in range(VERTEX_COUNT):
            used = 1 + vertex % min(joint_count, 4 * sets)
            places = self.random.permutation(4 * sets)[:used]
            joints[vertex, places] = self.random.permutation(joint_count)[:used]
            shares = self.random.uniform(0.2, 1, used)
            weights[vertex, places] = quantised(shares / shares.sum(), weight_type)
            weights[vertex, places[0]] += quantised(1, weight_type) - weights[vertex].sum()
        return joints, weights

    def primitive(self, joint_count=3, sets=1, joint_type="u1", weight_type="f4", index_type="u2"):
        attributes = {
            "POSITION": self.accessor(self.vectors(), "f4", VERTICES),
            "NORMAL": self.accessor(unit(self.vectors()), "f4", VERTICES),
        }
        joints, weights = self.influences(joint_count, sets, weight_type)
        for n in range(sets):
            places = slice(4 * n, 4 * n + 4)
            attributes[f"JOINTS_{n}"] = self.accessor(joints[:, places], joint_type, VERTICES)
            attributes[f"WEIGHTS_{n}"] = self.fractions(weights[:, places], weight_type, VERTICES)
        if index_type is None:
            return {"attributes": attributes}
        # Some vertices are left out of every triangle; they are skinned all the same.
        indices = self.accessor(self.random.permutation(VERTEX_COUNT)[:9], index_type, INDICES)
        return {"attributes": attributes, "indices": indices}

    def channel(self, node, path, keys=None, times=TIMES, mode="LINEAR", dtype="f4"):
        """Adds to the last clip. A cubic sampler gets tangents that differ on each side of a key."""
        keys = self.keys(path, len(times)) if keys is None else np.asarray(keys, float)
        if mode == "CUBICSPLINE":
            arriving, leaving = self.random.uniform(-1, 1, (2, *keys.shape))
            keys = np.hstack([arriving, keys, leaving]).reshape(-1, keys.shape[1])
        keys = quantised(keys.ravel() if path == "weights" else keys, dtype)
        sampler = {"input": self.accessor(times), "output": self.fractions(keys, dtype)}
        clip = self.json["animations"][-1]
        # In opposite orders, so that a channel's index is not its sampler's.
        clip["samplers"].append(sampler | ({"interpolation": mode} if mode != "LINEAR" else {}))
        channel = {"sampler": len(clip["channels"]), "target": {"node": node, "path": path}}
        clip["channels"].insert(0, channel)
        return channel["target"]

    def clip(self, bones=(), paths=("translation", "rotation"), **options):
        self.add("animations", samplers=[], channels=[])
        for bone in bones:
            for path in paths:
                self.channel(bone, path, **options)

    def model(self, parents=(None, 0, 1), primitives=None, **options):
        """Bones, a clip that moves them and, as the last node, a mesh skinned to them."""
        bones = self.bones(parents)
        mesh = self.add("meshes", primitives=primitives or [self.primitive(len(bones), **options)])
        self.add("nodes", mesh=mesh, skin=self.skin(bones))
        self.clip(bones[:8])
        return bones

    @property
    def first_primitive(self):
        return self.json["meshes"][0]["primitives"][0]

    def add_scene(self):
        children = {child for node in self.nodes for child in node.get("children", [])}
        roots = [node for node in range(len(self.nodes)) if node not in children]
        self.json["scene"] = self.add("scenes", nodes=roots)


RECIPES = {}


def recipe(function):
    RECIPES[function.__name__] = function
    return function


# Containers


def text(sample, uri="data:application/octet-stream;base64,"):
    sample.model()
    sample.suffix, sample.uris[0] = ".gltf", uri


RECIPES["binary"] = Sample.model
RECIPES["data_uri"] = text
RECIPES["gltf_buffer_data_uri"] = partial(text, uri="data:application/gltf-buffer;base64,")
RECIPES["awkward_buffer_name"] = partial(text, uri="données 100% a+b/pièce jointe.bin")


@recipe
def byte_order_mark(sample):
    text(sample)
    sample.prefix = b"\xef\xbb\xbf"


@recipe
def several_buffers(sample):
    bones = sample.model()
    for uri in ["clé animée.bin", "data:application/octet-stream;base64,"]:
        sample.uris[len(sample.buffers)] = uri
        sample.buffers.append(b"")
        sample.clip(bones)


@recipe
def awkward_names(sample):
    text(sample)
    for node, name in zip(sample.nodes, ['the "hip"', "mixamorig:Épaule\\骨 🦴", "", 'the "hip"']):
        node["name"] = name
    for name in ['Armature|it\'s a "walk"\n'] * 2:
        sample.clip([1])
        sample.json["animations"][-1]["name"] = name


@recipe
def no_scenes(sample):
    sample.model()
    sample.has_scene = False


@recipe
def scene_without_nodes(sample):
    sample.model()
    sample.add("scenes", name="empty")


# Vertices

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


# Nodes and skins


@recipe
def children_before_parents(sample):
    bones = sample.model(parents=[3, 4, None, 1, 2, 4])
    sample.json["skins"][0]["joints"] = [bones[place] for place in (4, 0, 5, 2, 1, 3)]


@recipe
def other_nodes_among_joints(sample):
    bones = sample.bones([None, 0, 1, 2, 3, 4])
    for fixed, scale in [(0, [1, 2, 0.5]), (3, 1.5), (4, 1)]:
        sample.nodes[fixed] = {"matrix": sample.matrix(scale), "children": [fixed + 1]}
    mesh = sample.add("meshes", primitives=[sample.primitive()])
    sample.add("nodes", mesh=mesh, skin=sample.skin([2, 4, 5]))
    sample.clip([bones[1], bones[2], bones[5]])


@recipe
def mirroring_matrix(sample):
    sample.model()
    sample.add("nodes", matrix=sample.matrix([1, -2, 1]), children=[0])


@recipe
def centimetre_armature(sample):
    bones = sample.bones()
    sample.clip(bones, ["rotation"])
    sample.channel(bones[0], "translation", 100 * sample.vectors(len(TIMES)))
    for bone in bones:
        sample.nodes[bone]["translation"] = (50 * sample.vectors(1)[0]).tolist()
    mesh = sample.add("meshes", primitives=[sample.primitive()])
    body = sample.add("nodes", mesh=mesh, skin=sample.skin(bones, scale=100))
    upright = [0.7071068, 0, 0, 0.7071068]
    sample.add("nodes", name="Armature", rotation=upright, scale=[0.01] * 3, children=[body, 0])


@recipe
def non_uniform_scale(sample):
    bones = sample.model()
    for bone, scale in zip(bones, [[2, 1, 0.5], [1, 3, 1], [0.4, 0.4, 1]]):
        sample.nodes[bone]["scale"] = scale
    sample.clip(bones, ["scale", "rotation"])


@recipe
def negative_scale(sample):
    bones = sample.model()
    sample.nodes[bones[0]]["scale"] = [-1, 1, 1]
    sample.nodes[bones[2]]["scale"] = [-1, -1, -1]
    sample.clip()
    sample.channel(bones[1], "scale", [1, -1, 1] * sample.keys("scale", len(TIMES)))


@recipe
def bone_hidden_by_zero_scale(sample):
    bones = sample.model()
    sample.channel(bones[2], "scale", [[1] * 3, [0] * 3, [0] * 3, [1] * 3], mode="STEP")


@recipe
def moved_mesh_node(sample):
    sample.model()
    body = len(sample.nodes) - 1
    sample.nodes[body] |= {"translation": [5, 6, 7], "scale": [2, 3, 4]}
    sample.channel(body, "rotation")
    sample.nodes[1]["children"].append(body)


@recipe
def no_inverse_binds(sample):
    sample.model()
    del sample.json["skins"][0]["inverseBindMatrices"]


@recipe
def spare_inverse_binds(sample):
    bones = sample.model()
    sample.nodes[-1]["skin"] = sample.skin(bones, spare=2)


@recipe
def one_mesh_with_several_skins(sample):
    first, second = sample.bones(), sample.bones()
    # The last has the first's joints, but inverse binds of its own.
    skins = [sample.skin(joints) for joints in (first, second[::-1], first)]
    meshes = [sample.add("meshes", primitives=[sample.primitive()]) for _ in range(2)]
    for mesh, skin in [(1, 1), (0, 0), (1, 0), (1, 2)]:
        sample.add("nodes", mesh=meshes[mesh], skin=skins[skin])
    sample.clip(first + second)


@recipe
def rigid_mesh_beside_skinned(sample):
    rigid = {"attributes": {"POSITION": sample.accessor(sample.vectors(3), "f4", VERTICES)}}
    sample.add("nodes", mesh=sample.add("meshes", primitives=[rigid]))
    sample.model()


@recipe
def nothing_skinned(sample):
    sample.clip(sample.bones())


@recipe
def no_clips(sample):
    sample.model()
    del sample.json["animations"]


# Clips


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


def write_all(folder):
    """Writes every sample into a folder, and returns their paths by name."""
    paths = {}
    for name, build in RECIPES.items():
        sample = Sample()
        build(sample)
        if sample.has_scene:
            sample.add_scene()
        paths[name] = sample.write(Path(folder) / name)
    return paths
