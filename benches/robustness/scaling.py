"""Models that grow in one way each."""

from .files import BALL, GHOST, Family, gltf, mjcf, numbered, world, write

TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def hinges(count: int) -> str:
    return numbered(count, f'<body name="b@"><joint name="j@"/><site name="s@"/>{GHOST}</body>')


def on_hinges(section: str, element: str) -> Family:
    return lambda n: world(hinges(n), f"<{section}>{numbered(n, element)}</{section}>")


def defaults(count: int) -> str:
    classes = numbered(count, '<default class="c@"><geom size="1"/></default>')
    return world(numbered(count, '<geom class="c@"/>'), f"<default>{classes}</default>")


def meshes(count: int) -> str:
    for index in range(count):
        write(f"m{index}.obj", TETRAHEDRON)
    assets = numbered(count, '<mesh file="m@.obj"/>')
    return world(numbered(count, '<geom type="mesh" mesh="m@"/>'), f"<asset>{assets}</asset>")


def includes(count: int) -> str:
    for index in range(count):
        mjcf(f"<worldbody>{BALL}</worldbody>", f"{index}.xml")
    return mjcf(numbered(count, '<include file="@.xml"/>'))


def nodes(count: int) -> str:
    return gltf(nodes=[{"children": [index + 1]} for index in range(count - 1)] + [{}])


def parts(count: int) -> str:
    accessors = [{"count": 3, "componentType": 5126, "type": "VEC3"}] * count
    meshes = [{"primitives": [{"attributes": {"POSITION": index}}]} for index in range(count)]
    return gltf(
        nodes=[{"mesh": index} for index in range(count)], meshes=meshes, accessors=accessors
    )


# Each has its usual count, and what makes it.
MODELS: dict[str, tuple[int, Family]] = {
    "Jointed bodies": (100, lambda n: world(hinges(n))),
    "Mocap bodies": (100, lambda n: world(f'<body mocap="true">{BALL}</body>' * n)),
    "Geoms of one body": (500, lambda n: world(f"<body><joint/>{BALL * n}</body>")),
    "Contact pairs": (
        5000,
        lambda n: world(f"{BALL * 100}<body><joint/>{BALL * (n // 100)}</body>"),
    ),
    "Bodies that touch only the floor": (
        90,
        lambda n: world(BALL + '<body><joint/><geom size="1" conaffinity="0"/></body>' * n),
    ),
    "Default classes": (90, defaults),
    "Names": (500, lambda n: world(numbered(n, f'<site name="{"n" * 100}@"/>'))),
    "Actuators": (100, on_hinges("actuator", '<position name="a@" joint="j@" dampratio="1"/>')),
    "Tendons": (100, on_hinges("tendon", '<fixed name="t@"><joint joint="j@" coef="1"/></fixed>')),
    "Sensors": (100, on_hinges("sensor", '<gyro name="g@" site="s@"/>')),
    "Equalities": (100, on_hinges("equality", '<connect body1="b@" anchor="0 0 0"/>')),
    "Mesh files": (100, meshes),
    "Includes": (40, includes),
    "glTF nodes": (600, nodes),
    "glTF meshes": (100, parts),
}
