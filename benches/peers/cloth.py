"""Cloth and soft solids, against Rapier and Jolt."""

from collections.abc import Iterator

from peers.engines import build, for_each_engine, race, result
from peers.report import Result

SCENES = ["cloth_drape", "soft_cubes"]


def compare(quick: bool) -> Iterator[Result]:
    commands = build("rapier", "jolt")
    for scene in SCENES:
        times, figures, stretch = race(commands, scene, 0.04 if quick else 1.0)
        figures += for_each_engine("stretch", "stretch", "{:.2%}", stretch)
        yield result(scene, times, figures)
