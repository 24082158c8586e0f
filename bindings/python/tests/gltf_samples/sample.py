"""The parts that samples are made of, and the list of their recipes."""

import numpy as np

from .writer import INDICES, VERTICES, Writer

TIMES = [0, 0.4, 0.5, 1.25]
VERTEX_COUNT = 12


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def quantised(values, dtype):
    """Values as normalised integers, or as they are for f4."""
    return values if dtype == "f4" else np.round(values * np.iinfo(dtype).max)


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
