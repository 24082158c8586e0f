"""The character's parts, and how each follows the joints."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from . import rig
from .rig import INDEX, Array, X, Y, Z, rest, smoothstep, unit
from .surface import Colour, Surface, Tube

SHELL, JOINT, ACCENT, VISOR = Colour


@dataclass(frozen=True)
class Mesh:
    surface: Surface
    joints: NDArray[np.int64]
    weights: Array
    """Four to a vertex, the largest first."""


@dataclass(frozen=True)
class Part:
    tube: Tube
    chain: list[str]
    """The joints that it follows, from its start to its end."""
    blend: float = 0.06
    """How far to either side of a joint the weight passes from one bone to the next."""
    neighbours: tuple[str, ...] = ()
    """Limbs that drag the nearest skin along."""

    def weights(self, positions: Array) -> Array:
        """(vertices, joints), with rows that sum to 1."""
        weights = np.zeros((len(positions), len(INDEX)))
        weights[:, INDEX[self.chain[0]]] = 1
        axis = unit(self.tube.end - self.tube.start)
        for before, joint in pairwise(self.chain):
            beyond = smoothstep((positions - rest(joint)) @ axis, -self.blend, self.blend)
            weights[:, INDEX[joint]] = weights[:, INDEX[before]] * beyond
            weights[:, INDEX[before]] *= 1 - beyond
        for joint in self.neighbours:
            distance = np.linalg.norm(positions - rest(joint), axis=1)
            weights[:, INDEX[joint]] = 0.25 * smoothstep(distance, 0.17, 0.03)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _trunk() -> Iterator[Part]:
    torso = Tube(
        0.95 * Y,
        1.38 * Y,
        widths=[0.158, 0.135, 0.122, 0.15, 0.176, 0.18],
        depths=[0.108, 0.097, 0.09, 0.108, 0.122, 0.112],
        stripes={-1: JOINT, 0.08: ACCENT, 0.17: JOINT, 0.47: SHELL},
        sides=20,
        segments=11,
        dome_segments=4,
        dome_heights=(0.11, 0.095),
    )
    limbs = tuple(f"{side}_{limb}" for side in rig.SIDES for limb in ("thigh", "upper_arm"))
    yield Part(torso, ["hips", "spine", "chest"], 0.13, limbs)
    badge = 1.325 * Y + 0.112 * Z
    lamp = Tube(
        badge,
        badge + 0.005 * Z,
        widths=[0.04],
        depths=[0.04],
        stripes={-1: JOINT, 4 / 3: VISOR},
        sides=14,
        dome_heights=(0.01, 0.016),
    )
    yield Part(lamp, ["chest"])
    neck = Tube(1.45 * Y, 1.56 * Y, [0.055, 0.045], [0.055, 0.045], {-1: JOINT}, 10, 3, 1)
    yield Part(neck, ["chest", "neck", "head"], 0.05)


def _head() -> Iterator[Part]:
    centre = 1.635 * Y + 0.01 * Z
    skull = Tube(
        centre - 0.015 * Y,
        centre + 0.015 * Y,
        widths=[0.1, 0.102],
        depths=[0.11, 0.112],
        stripes={-1: SHELL},
        sides=20,
        dome_segments=5,
        dome_heights=(0.105, 0.1),
    )
    yield Part(skull, ["head"])
    eyes = centre + 0.042 * Z
    visor = Tube(
        eyes - 0.012 * Y,
        eyes + 0.012 * Y,
        widths=[0.092],
        depths=[0.088],
        stripes={-1: JOINT, -0.25: VISOR, 1.25: JOINT},
        sides=20,
        dome_segments=4,
        dome_heights=(0.036, 0.036),
    )
    yield Part(visor, ["head"])
    for sign in rig.SIDES.values():
        at = centre + 0.098 * sign * X - 0.008 * Z
        ear = Tube(at - 0.003 * Y, at + 0.003 * Y, [0.022], [0.038], {-1: ACCENT}, 10)
        yield Part(ear, ["head"])


def _arm(side: str) -> Iterator[Part]:
    chain = [f"{side}_{joint}" for joint in ("upper_arm", "forearm", "hand")]
    shoulder, _, wrist = map(rest, chain)
    along = unit(wrist - shoulder)
    radii = [0.064, 0.054, 0.05, 0.041, 0.047, 0.041, 0.031]
    stripes = {-1: ACCENT, 0.12: SHELL, 0.45: JOINT, 0.6: SHELL, 0.93: JOINT}
    yield Part(Tube(shoulder, wrist, radii, radii, stripes, segments=12), chain)
    palm, fingers = wrist + 0.045 * along, wrist + 0.115 * along
    mitten = Tube(palm, fingers, [0.026, 0.019], [0.044, 0.04], {-1: JOINT}, 10)
    yield Part(mitten, chain[2:])
    tip = palm + 0.035 * along + 0.058 * Z
    thumb = Tube(palm + 0.02 * Z, tip, [0.017, 0.014], [0.017, 0.014], {-1: JOINT}, 6, 1, 2)
    yield Part(thumb, chain[2:])


def _leg(side: str) -> Iterator[Part]:
    chain = [f"{side}_{joint}" for joint in ("thigh", "shin", "foot")]
    hip, _, ankle = map(rest, chain)
    widths = [0.078, 0.079, 0.068, 0.054, 0.062, 0.05, 0.04]
    depths = [0.085, 0.087, 0.073, 0.057, 0.067, 0.053, 0.042]
    stripes = {-1: JOINT, 0.07: SHELL, 0.44: JOINT, 0.56: SHELL, 0.9: JOINT}
    yield Part(Tube(hip, ankle, widths, depths, stripes, sides=14, segments=16), chain, 0.07)
    boot = Tube(
        ankle + rig.HEEL,
        ankle + rig.TOE,
        widths=[0.05, 0.056],
        depths=[rig.HEEL_RADIUS, rig.TOE_RADIUS],
        stripes={-1: ACCENT, 2 / 3: SHELL},
        segments=3,
    )
    yield Part(boot, chain[2:])


def mesh() -> Mesh:
    parts = [*_trunk(), *_head()]
    parts += [part for side in rig.SIDES for limb in (_arm, _leg) for part in limb(side)]
    surfaces = [part.tube.surface() for part in parts]
    firsts = np.cumsum([0, *(len(surface.positions) for surface in surfaces)])
    whole = Surface(
        np.vstack([surface.positions for surface in surfaces]),
        np.vstack([surface.normals for surface in surfaces]),
        np.vstack([surface.tangents for surface in surfaces]),
        np.vstack([surface.texture_coordinates for surface in surfaces]),
        np.vstack([surface.triangles + first for surface, first in zip(surfaces, firsts)]),
    )
    dense = np.vstack([part.weights(surface.positions) for part, surface in zip(parts, surfaces)])
    # Rounded, so that the last bit of a sine cannot reorder two equal weights.
    joints = np.argsort(-dense.round(9), axis=1, kind="stable")[:, :4]
    weights = np.take_along_axis(dense, joints, axis=1)
    return Mesh(whole, joints, weights / weights.sum(axis=1, keepdims=True))
