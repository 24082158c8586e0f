"""Samples of the ways to store a file and its buffers."""

from functools import partial

from .sample import RECIPES, Sample, recipe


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
