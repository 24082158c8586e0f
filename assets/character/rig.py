"""The joints, and the little geometry that the mesh and the clips share.

No joint is rotated at rest, so every joint's axes are the model's.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

X, Y, Z = np.eye(3)
SIDES = {"left": 1.0, "right": -1.0}
"""The sign of X on each side."""

ARM_SPREAD = 20.0
"""Degrees between a resting arm and the vertical."""

# The sole is the hull of two balls, so that the clips can roll it on the ground without slipping.
# Their centres are relative to the ankle.
ANKLE_HEIGHT = 0.09
HEEL_RADIUS, TOE_RADIUS = 0.05, 0.034
HEEL = np.array([0, HEEL_RADIUS - ANKLE_HEIGHT, -0.02])
TOE = np.array([0, TOE_RADIUS - ANKLE_HEIGHT, 0.14])


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def smoothstep(value: ArrayLike, low: float, high: float) -> Array:
    fraction = np.clip((np.asarray(value, float) - low) / (high - low), 0, 1)
    return np.asarray(fraction**2 * (3 - 2 * fraction))


def turn(axis: Array, degrees: float) -> Array:
    """The matrix of a right-handed rotation about a unit axis."""
    angle, cross = np.radians(degrees), np.cross(np.eye(3), axis)
    return np.asarray(np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross)


def quaternion(matrix: Array) -> Array:
    """The (x, y, z, w) of a rotation by less than half a turn."""
    skew = matrix - matrix.T
    return unit(np.array([skew[2, 1], skew[0, 2], skew[1, 0], 1 + np.trace(matrix)]))


@dataclass(frozen=True)
class Joint:
    parent: str | None
    position: Array
    """At rest, in the model's frame."""


def _joints() -> dict[str, Joint]:
    joints = {
        "hips": Joint(None, 0.96 * Y),
        "spine": Joint("hips", 1.08 * Y),
        "chest": Joint("spine", 1.24 * Y),
        "neck": Joint("chest", 1.46 * Y),
        "head": Joint("neck", 1.54 * Y),
    }
    for side, sign in SIDES.items():
        shoulder, along = 0.2 * sign * X + 1.39 * Y, turn(Z, sign * ARM_SPREAD) @ -Y
        joints[f"{side}_upper_arm"] = Joint("chest", shoulder)
        joints[f"{side}_forearm"] = Joint(f"{side}_upper_arm", shoulder + 0.28 * along)
        joints[f"{side}_hand"] = Joint(f"{side}_forearm", shoulder + 0.53 * along)
    for side, sign in SIDES.items():
        below_hip = 0.095 * sign * X
        joints[f"{side}_thigh"] = Joint("hips", below_hip + 0.91 * Y)
        joints[f"{side}_shin"] = Joint(f"{side}_thigh", below_hip + 0.5 * Y)
        joints[f"{side}_foot"] = Joint(f"{side}_shin", below_hip + ANKLE_HEIGHT * Y)
    return joints


JOINTS = _joints()
"""Parents come before their children. A joint's place here is its node and its skin index."""

INDEX = {name: index for index, name in enumerate(JOINTS)}


def rest(name: str) -> Array:
    return JOINTS[name].position


def offset(name: str) -> Array:
    """A joint's translation in its parent's frame."""
    parent = JOINTS[name].parent
    return rest(name) - rest(parent) if parent else rest(name)
