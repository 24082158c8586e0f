"""A pose for each phase of a movement. Phases repeat every 1; angles are in degrees."""

from dataclasses import dataclass
from math import cos, radians, sin, tau

import numpy as np

from . import rig
from .rig import SIDES, Array, X, Y, Z, offset, rest, smoothstep, turn, unit


class Pose:
    """Where the hips are, and the rotations of some joints relative to their parents."""

    def __init__(self, hips: Array | None = None) -> None:
        self.hips = hips
        self.rotations: dict[str, Array] = {}

    def bend_back(self, lean: float, twist: float, tilt: float) -> None:
        """The shoulders turn against the pelvis, and the head keeps facing ahead."""
        self.rotations |= {
            "hips": turn(Y, twist) @ turn(Z, tilt) @ turn(X, lean / 2),
            "spine": turn(Y, -twist) @ turn(Z, -tilt) @ turn(X, lean / 2),
            "chest": turn(Y, -twist),
            "neck": turn(Y, twist / 2) @ turn(X, -lean / 3),
            "head": turn(Y, twist / 2) @ turn(X, -lean / 3),
        }

    def hold_arm(
        self, side: str, spread: float, swing: float, elbow: float, roll: float = 0, wag: float = 0
    ) -> None:
        """With every angle 0 the arm hangs straight down. They go outwards or forwards."""
        sign = SIDES[side]
        resting = turn(Z, sign * rig.ARM_SPREAD)
        shoulder = turn(X, -swing) @ turn(Z, sign * spread) @ turn(Y, sign * roll)
        self.rotations |= {
            f"{side}_upper_arm": shoulder @ resting.T,
            f"{side}_forearm": turn(resting @ X, -elbow),
            f"{side}_hand": turn(resting @ X, -wag),
        }

    def place_foot(self, side: str, ankle: Array, pitch: float) -> None:
        """Inverse kinematics, with the knee forwards. A positive pitch lowers the toes."""
        assert self.hips is not None
        pelvis = self.rotations["hips"]
        reach = ankle - self.hips - pelvis @ offset(f"{side}_thigh")
        # The thigh and the shin are equally long, so they make an isosceles triangle.
        extension = np.linalg.norm(reach) / (2 * np.linalg.norm(offset(f"{side}_shin")))
        assert extension < 1, "the foot is out of reach"
        bend = float(np.degrees(np.arccos(extension)))
        up = -unit(reach)
        hinge = unit(X - (X @ up) * up)
        straight = np.column_stack([hinge, up, np.cross(hinge, up)])
        self.rotations |= {
            f"{side}_thigh": pelvis.T @ straight @ turn(X, -bend),
            f"{side}_shin": turn(X, 2 * bend),
            f"{side}_foot": (straight @ turn(X, bend)).T @ turn(X, pitch),
        }


@dataclass(frozen=True)
class Gait:
    """The left heel lands at phase 0 and the right at 1/2."""

    speed: float
    period: float
    stance: float
    """The part of the period for which a foot is on the ground."""
    landing: float
    """How far ahead of the hips a foot lands."""
    landing_pitch: float
    leaving_pitch: float
    lift: float
    crouch: float
    bob: float
    """Positive if the hips are highest over the standing foot, as in a walk."""
    lean: float
    arm_swing: float
    elbow: float

    def pose(self, phase: float) -> Pose:
        over_left_foot = tau * (phase - 0.45 * self.stance)
        height = self.bob * cos(2 * over_left_foot) - self.crouch
        sway = 0.03 * self.stance * cos(over_left_foot)
        pose = Pose(rest("hips") + sway * X + height * Y + phase * self.stride * Z)
        left_ahead = cos(tau * (phase + (0.6 - self.stance) / 2))
        pose.bend_back(self.lean, twist=-6 * left_ahead, tilt=2 * cos(over_left_foot))
        for side, sign in SIDES.items():
            forward = -sign * left_ahead
            swing = self.arm_swing * forward - self.elbow / 5
            pose.hold_arm(side, spread=9, swing=swing, elbow=self.elbow + 11 * forward, roll=-8)
            delay = (1 - sign) / 4
            cycle, within = divmod(phase - delay, 1)
            ankle, pitch = self._planted(within) if within < self.stance else self._swung(within)
            ahead = self.landing + (cycle + delay) * self.stride
            pose.place_foot(side, ankle + 0.08 * sign * X + ahead * Z, pitch)
        return pose

    @property
    def stride(self) -> float:
        return self.speed * self.period

    def _planted(self, phase: float) -> tuple[Array, float]:
        """The ankle and pitch of a foot that rolls on its heel, lies flat and rolls on its toes."""
        progress = phase / self.stance
        pitch = self.landing_pitch * float(smoothstep(progress, 0.25, -0.1))
        pitch += self.leaving_pitch * (max(progress - 0.45, 0) / 0.55) ** 2
        ball, radius = (rig.HEEL, rig.HEEL_RADIUS) if pitch < 0 else (rig.TOE, rig.TOE_RADIUS)
        centre = rig.ANKLE_HEIGHT * Y + ball + radius * radians(pitch) * Z
        return centre - turn(X, pitch) @ ball, pitch

    def _swung(self, phase: float) -> tuple[Array, float]:
        """An arc from one footprint to the next, highest early on."""
        t = (phase - self.stance) / (1 - self.stance)
        (start, start_pitch), (end, end_pitch) = self._planted(self.stance), self._planted(0)
        # Some steady motion keeps the foot from trailing and overshooting further than a leg can.
        steady = 0.75 - self.stance
        ease = steady * t + (1 - steady) * float(smoothstep(t, 0, 1))
        ankle = start + ease * (end + self.stride * Z - start)
        ankle += self.lift * 27 / 4 * t * (1 - t) ** 2 * Y + 0.02 * sin(tau / 2 * t**2) * Y
        pitch = start_pitch + float(smoothstep(t, 0.05, 0.95)) * (end_pitch - start_pitch)
        return ankle, pitch + 150 * self.lift * sin(tau / 2 * t) * (1 - t)


WALK = Gait(
    speed=1.3,
    period=1.0,
    stance=0.6,
    landing=0.29,
    landing_pitch=-20,
    leaving_pitch=52,
    lift=0.04,
    crouch=0.026,
    bob=0.018,
    lean=3,
    arm_swing=22,
    elbow=22,
)
RUN = Gait(
    speed=3.2,
    period=0.7,
    stance=1 / 3,
    landing=0.25,
    landing_pitch=-10,
    leaving_pitch=52,
    lift=0.2,
    crouch=0.048,
    bob=-0.028,
    lean=11,
    arm_swing=36,
    elbow=88,
)


def idle(phase: float) -> Pose:
    """Breathes twice while it shifts its weight and looks from side to side."""
    shift, breath = sin(tau * phase), sin(2 * tau * phase)
    pose = Pose(rest("hips") + 0.02 * shift * X + (0.002 * breath - 0.012) * Y)
    pose.bend_back(lean=1 - breath, twist=2 * shift, tilt=1.5 * shift)
    pose.rotations["head"] = turn(Y, 16 * sin(tau * (phase + 0.1)))
    for side in SIDES:
        pose.hold_arm(side, spread=10 + breath, swing=-2, elbow=14 + 2 * breath)
        pose.place_foot(side, rest(f"{side}_foot"), 0)
    return pose


def wave(phase: float) -> Pose:
    """Moves the right arm alone, so that it can be laid over another clip."""
    beat, trailing = sin(tau * phase), sin(tau * (phase - 0.12))
    pose = Pose()
    pose.hold_arm("right", 88 + 4 * beat, swing=0, elbow=72 + 24 * beat, roll=75, wag=14 * trailing)
    return pose
