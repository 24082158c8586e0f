"""Samples of hierarchies, transforms and skins."""

from .sample import TIMES, recipe
from .writer import VERTICES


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
