"""Writes input into the working directory. A function that completes a case returns its arguments."""

import json
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

Case = Callable[[], str]
Family = Callable[[int], str]
"""Cases of any size."""

BALL = '<geom size="1"/>'
GHOST = '<geom size="1" contype="0" conaffinity="0"/>'


def numbered(count: int, template: str) -> str:
    return "".join(template.replace("@", str(index)) for index in range(count))


def write(name: str, contents: str | bytes, length: int | None = None) -> str:
    """Pads with a hole, which takes no room on disk."""
    with Path(name).open("wb") as file:
        file.write(contents.encode() if isinstance(contents, str) else contents)
        file.truncate(length)
    return f"inspect {name}"


def mjcf(sections: str, name: str = "model.xml") -> str:
    return write(name, f"<mujoco>{sections}</mujoco>")


def world(contents: str, rest: str = "") -> str:
    return mjcf(f"<worldbody>{contents}</worldbody>{rest}")


def gltf(**lists: object) -> str:
    return write("model.gltf", json.dumps({"asset": {"version": "2.0"}, "nodes": [{}], **lists}))


def png(width: int, height: int, rows: int = 1) -> bytes:
    """A grey image whose data stops after so many rows."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + zlib.crc32(kind + data).to_bytes(4, "big")
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    data = zlib.compress(bytes(min(width + 1, 1 << 16) * rows))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", data) + chunk(b"IEND", b"")


def jpeg(width: int, height: int) -> bytes:
    """The headers of a grey image."""
    frame = b"\xff\xc0" + struct.pack(">HBHHBBBB", 11, 8, height, width, 1, 1, 0x11, 0)
    table = b"\xff\xdb\x00\x43\x00" + bytes([1] * 64)
    return b"\xff\xd8" + table + frame + b"\xff\xda\x00\x08\x01\x01\x00\x00\x3f\x00\xff\xd9"
