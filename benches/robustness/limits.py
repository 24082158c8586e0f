"""Input just past each limit, and far past it."""

import struct
import zipfile
from collections.abc import Iterator
from functools import partial
from math import isqrt

from .files import BALL, GHOST, Case, Family, gltf, jpeg, mjcf, numbered, png, world, write

GIB = 1 << 30
MOST_U32 = (1 << 32) - 1
PENDULUM = f'<body><joint name="j"/>{BALL}</body>'


def includes(count: int, is_nested: bool) -> str:
    for index in range(count):
        mjcf(f'<include file="{index + 1}.xml"/>' if is_nested else "", f"{index}.xml")
    return mjcf(numbered(1 if is_nested else count, '<include file="@.xml"/>'))


def entities(depth: int) -> str:
    doubled = "".join(f'<!ENTITY e{n + 1} "&e{n};&e{n};">' for n in range(depth))
    return write(
        "model.xml", f'<!DOCTYPE m [<!ENTITY e0 "a">{doubled}]><mujoco model="&e{depth};"/>'
    )


def mesh(name: str, contents: str | bytes, length: int | None = None) -> str:
    write(name, contents, length)
    return mjcf(f'<asset><mesh file="{name}"/></asset>')


def stl(triangles: int, is_whole: bool) -> str:
    length = 84 + 50 * triangles if is_whole else 200
    return mesh("a.stl", bytes(80) + struct.pack("<I", triangles), length)


def terrain(name: str, contents: str | bytes, length: int | None = None) -> str:
    write(name, contents, length)
    return mjcf(f'<asset><hfield file="{name}" size="1 1 1 1"/></asset>')


def flat_terrains(count: int, side: int) -> str:
    field = f'<hfield name="@" nrow="{side}" ncol="{side}" size="1 1 1 1"/>'
    return mjcf(f"<asset>{numbered(count, field)}</asset>")


def texture(name: str, contents: str | bytes, length: int | None = None) -> str:
    write(name, contents, length)
    assets = f'<texture name="t" type="2d" file="{name}"/><material name="m" texture="t"/>'
    return world('<geom size="1" material="m"/>', f"<asset>{assets}</asset>")


def accessor(count: int) -> str:
    accessors = [{"count": count, "componentType": 5126, "type": "VEC3"}]
    meshes = [{"primitives": [{"attributes": {"POSITION": 0}}]}]
    return gltf(nodes=[{"mesh": 0}], meshes=meshes, accessors=accessors)


def buffers(count: int, length: int) -> str:
    write("a.bin", "", length)
    return gltf(buffers=[{"uri": "a.bin", "byteLength": length}] * count)


def npz(arrays: list[tuple[str, tuple[int, ...], int]], flags: str = "") -> str:
    """Each array is a name, the shape that its header gives, and how many zero bytes follow."""
    with zipfile.ZipFile("in.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, shape, length in arrays:
            header = str({"descr": "<f4", "fortran_order": False, "shape": shape}).encode()
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                entry.write(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header)
                for start in range(0, length, 1 << 20):
                    entry.write(bytes(min(length - start, 1 << 20)))
    world(PENDULUM)
    return f"rollout model.xml --input in.npz --output out.npz {flags}"


def run(flags: str, bodies: str = PENDULUM) -> str:
    world(bodies)
    return f"run model.xml {flags}"


# Each makes input of some size, and has the sizes to try.
CASES: dict[str, tuple[Family, *tuple[int, ...]]] = {
    "XML bytes": (lambda n: write("model.xml", "<mujoco>", n), (32 << 20) + 1, 100 * GIB),
    "ampersands": (lambda n: mjcf("&" * n), 1_000_001, 33_000_000),
    "elements": (lambda n: mjcf("<size/>" * n), 200_000, 4_000_000),
    "nesting": (lambda n: world("<body>" * n + "</body>" * n), 511, 190_000),
    "include depth": (lambda n: includes(n, True), 34, 1000),
    "files": (lambda n: includes(n, False), 4096, 10_000),
    "entity doublings": (entities, 1, 60),
    "attributes": (lambda n: mjcf("<size a='' b='' c='' d='' e='' f=''/>" * n), 166_667, 800_000),
    "attributes of one": (lambda n: mjcf("<a " + numbered(n, "a@='' ") + "/>"), 101, 1_000_000),
    "namespaces": (lambda n: mjcf(numbered(n, "<a xmlns:a@='b'/>")), 17, 100_000),
    "name": (lambda n: world(f'<body name="{"n" * n}"/>'), 1025, 33_000_000),
    "classes": (
        lambda n: mjcf("<default>" + numbered(n, "<default class='@'/>") + "</default>"),
        10_000,
        190_000,
    ),
    "dofs": (lambda n: world(f"<body><joint/>{GHOST}</body>" * n), 10_001, 66_000),
    "batch dofs": (lambda n: run("", f"<body><joint/>{GHOST}</body>" * n), 4097, 10_000),
    "contact pairs": (lambda n: world(f"<body><joint/>{BALL}</body>" * n), 1415, 10_000),
    "pairs to filter": (lambda n: world(f"<body><joint/>{BALL * n}</body>" * 2), 7072, 99_000),
    "keyframes": (
        lambda n: world(
            f"<body><joint/>{GHOST}</body>" * 1000, f"<keyframe>{'<key/>' * n}</keyframe>"
        ),
        8389,
        190_000,
    ),
    "mesh bytes": (lambda n: mesh("a.stl", "", n), GIB + 1, 100 * GIB),
    "STL count": (lambda n: stl(n, False), 3, MOST_U32),
    "MSH counts": (lambda n: mesh("a.msh", struct.pack("<4I", n, n, n, n), 64), 2, MOST_U32),
    "OBJ index": (lambda n: mesh("a.obj", "v 0 0 0\n" * 3 + f"f 1 2 {n}\n"), 4, 1 << 62),
    "hull points": (
        lambda n: mesh("a.msh", struct.pack("<4I", n, 0, 0, 0), 16 + 12 * n),
        (1 << 22) + 1,
        80_000_000,
    ),
    "terrain side": (lambda n: flat_terrains(1, n), isqrt(1 << 25) + 1, MOST_U32),
    "terrains": (lambda n: flat_terrains(n, 4096), 3, 1000),
    "terrain header": (lambda n: terrain("a.bin", struct.pack("<II", n, n), 24), 5792, MOST_U32),
    "terrain file": (
        lambda n: terrain("a.bin", struct.pack("<II", n, n), 8 + 4 * n * n),
        5793,
        16_000,
    ),
    "terrain PNG": (lambda n: terrain("a.png", png(n, n)), 5792, 5793, MOST_U32 // 2),
    "texture PNG": (lambda n: texture("a.png", png(n, n)), 8192, 8193, MOST_U32 // 2),
    "texture JPEG": (lambda n: texture("a.jpg", jpeg(n, n)), 8192, 8193, 65_535),
    "texture bytes": (lambda n: texture("a.png", png(1, 1), n), GIB + 1, 100 * GIB),
    "glTF bytes": (lambda n: write("model.glb", "glTF", n), GIB + 1, 100 * GIB),
    "GLB length": (
        lambda n: write("model.glb", b"glTF" + struct.pack("<3I", 2, n, n), 64),
        65,
        MOST_U32,
    ),
    "glTF buffers": (lambda n: buffers(n, GIB // 2), 2, 1000),
    "glTF accessor": (accessor, 740_000, 5_500_000, 1 << 60),
    "glTF nodes": (lambda n: gltf(nodes=[{}] * n), 65_536, 5_000_000),
    "glTF values": (lambda n: gltf(extras=[0] * n), 1 << 23, 30_000_000),
    "glTF nesting": (lambda n: write("model.gltf", '{"a":' + "[" * n), 128, 10_000_000),
    "npz header": (lambda n: npz([("qpos", (n, 1), 4)]), 2, 1 << 62),
    "npz bomb, wrong width": (lambda n: npz([("qpos", (n, 2), 8 * n)]), 1 << 26),
    "npz bomb, other worlds": (
        lambda n: npz([("qpos", (n, 1), 4 * n), ("qvel", (1, 1), 4)]),
        1 << 27,
    ),
    "npz bomb, too many worlds": (lambda n: npz([("qpos", (n, 1), 4 * n)]), (1 << 29) + 1),
    "npz worlds": (lambda n: npz([("ctrl", (n, 1, 0), 0)]), 1 << 33, 1 << 62),
    "npz ticks": (lambda n: npz([("ctrl", (1, n, 0), 0)]), (1 << 31) + 1, 1 << 62),
    "npz maximal worlds": (
        lambda n: npz([("ctrl", (n, 1, 0), 0)], "--solver maximal"),
        65_537,
        1 << 29,
    ),
    "npz entries": (lambda n: npz([(str(index), (1,), 4) for index in range(n)]), 100_000),
    "--worlds": (lambda n: run(f"--worlds {n}"), MOST_U32, 1 << 32),
    "--threads": (lambda n: run(f"--steps 1 --threads {n}"), 100_000, MOST_U32),
    "--steps": (lambda n: run(f"--steps {n}"), 1 << 64),
    "--seconds": (lambda n: f"scene tower --seconds {n}", 10**30),
}


def cases() -> Iterator[tuple[str, Case]]:
    for name, (make, *sizes) in CASES.items():
        for size in sizes:
            yield f"{name}: {size}", partial(make, size)
