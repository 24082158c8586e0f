"""Putting a glTF document and its buffers together, and writing them as files."""

import base64
import json
import struct
from urllib.parse import quote

import numpy as np

COMPONENT_TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, INDICES = 34962, 34963
POINTS, LINES, TRIANGLES, STRIP, FAN = 0, 1, 4, 5, 6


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
