"""The character as binary glTF 2.0."""

import json
import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import rig
from .body import Mesh
from .clips import Clip
from .surface import Colour

Json = dict[str, Any]

COMPONENT_TYPES = {"u1": 5121, "<u2": 5123, "<f4": 5126}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, INDICES = 34962, 34963
NEAREST = 9728


class Buffer:
    """The binary chunk, with the views and accessors that describe it."""

    def __init__(self) -> None:
        self.data = b""
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def view(self, data: bytes, target: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.views.append(view | ({"target": target} if target else {}))
        self.data += _padded(data, b"\0")
        return len(self.views) - 1

    def accessor(
        self, values: NDArray[Any], dtype: str = "<f4", target: int | None = None, **more: Any
    ) -> int:
        rows = _tidy(values).astype(dtype).reshape(len(values), -1)
        accessor = {
            "bufferView": self.view(rows.tobytes(), target),
            "componentType": COMPONENT_TYPES[dtype],
            "count": len(rows),
            "type": ELEMENT_TYPES[rows.shape[1]],
        }
        self.accessors.append(accessor | more)
        return len(self.accessors) - 1

    def bounded_accessor(self, values: rig.Array, target: int | None = None) -> int:
        """Positions and key times must state their range."""
        rows = _tidy(values).reshape(len(values), -1)
        return self.accessor(rows, "<f4", target, min=[*rows.min(0)], max=[*rows.max(0)])


def _tidy(values: NDArray[Any]) -> rig.Array:
    """Drops the last bits and the sign of zero, which differ between maths libraries."""
    return np.asarray(values.round(7) + 0.0)


def _padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % 4)


def _palette_png() -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        checksum = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)

    size = 4
    rows = b"".join((b"\0" + bytes(colour.value) * size) * size for colour in Colour)
    header = struct.pack(">IIBBBBB", size, size * len(Colour), 8, 2, 0, 0, 0)
    # Stored, because versions of zlib compress differently.
    pixels = zlib.compress(rows, level=0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


def _primitive(buffer: Buffer, mesh: Mesh) -> Json:
    surface = mesh.surface
    # Quantised weights must sum to exactly 1, so the largest takes up the rounding.
    weights = np.round(mesh.weights * 0xFFFF)
    weights[:, 0] += 0xFFFF - weights.sum(axis=1)
    attributes = {
        "POSITION": buffer.bounded_accessor(surface.positions, VERTICES),
        "NORMAL": buffer.accessor(surface.normals, "<f4", VERTICES),
        "TANGENT": buffer.accessor(surface.tangents, "<f4", VERTICES),
        "TEXCOORD_0": buffer.accessor(surface.texture_coordinates, "<f4", VERTICES),
        "JOINTS_0": buffer.accessor(np.where(weights > 0, mesh.joints, 0), "u1", VERTICES),
        "WEIGHTS_0": buffer.accessor(weights, "<u2", VERTICES, normalized=True),
    }
    indices = buffer.accessor(surface.triangles.ravel(), "<u2", INDICES)
    return {"attributes": attributes, "indices": indices, "material": 0}


def _joint_node(name: str) -> Json:
    children = [rig.INDEX[child] for child, joint in rig.JOINTS.items() if joint.parent == name]
    node = {"name": name, "translation": _tidy(rig.offset(name)).tolist()}
    return node | ({"children": children} if children else {})


def _skin(buffer: Buffer) -> Json:
    columns = np.tile(np.eye(4), (len(rig.JOINTS), 1, 1))
    columns[:, 3, :3] = [-rig.rest(name) for name in rig.JOINTS]
    return {
        "name": "character",
        "skeleton": 0,
        "joints": list(rig.INDEX.values()),
        "inverseBindMatrices": buffer.accessor(columns),
    }


def _animation(buffer: Buffer, clip: Clip) -> Json:
    timing = {"input": buffer.bounded_accessor(clip.times), "interpolation": clip.interpolation}
    return {
        "name": clip.name,
        "samplers": [timing | {"output": buffer.accessor(keys)} for keys in clip.channels.values()],
        "channels": [
            {"sampler": sampler, "target": {"node": rig.INDEX[joint], "path": path}}
            for sampler, (joint, path) in enumerate(clip.channels)
        ],
    }


def encode(mesh: Mesh, clips: list[Clip]) -> bytes:
    buffer = Buffer()
    finish = {"baseColorTexture": {"index": 0}, "metallicFactor": 0.1, "roughnessFactor": 0.45}
    document = {
        "asset": {"version": "2.0", "generator": "Phalanx, assets/character"},
        "scene": 0,
        "scenes": [{"nodes": [0, len(rig.JOINTS)]}],
        "nodes": [*map(_joint_node, rig.JOINTS), {"name": "character", "mesh": 0, "skin": 0}],
        "meshes": [{"name": "character", "primitives": [_primitive(buffer, mesh)]}],
        "skins": [_skin(buffer)],
        "animations": [_animation(buffer, clip) for clip in clips],
        "materials": [{"name": "suit", "pbrMetallicRoughness": finish}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"magFilter": NEAREST, "minFilter": NEAREST}],
        "images": [{"mimeType": "image/png", "bufferView": buffer.view(_palette_png())}],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = _padded(json.dumps(document, separators=(",", ":")).encode(), b" ")
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(buffer.data), b"BIN\0") + buffer.data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
