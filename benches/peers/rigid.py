"""Scenes of rigid bodies, against Rapier, Box3D and Jolt."""

from collections.abc import Iterator

from peers.engines import (
    TIMED_STEPS,
    ByEngine,
    Commands,
    Setup,
    build,
    for_each_engine,
    milliseconds_a_step,
    race,
    result,
    started,
)
from peers.report import Result

SCENES = ["pyramid", "many_pyramids", "pile", "chains", "tower", "heavy"]

# A pyramid has fallen asleep in every engine after this many steps.
SETTLING_STEPS = 180


def compare(quick: bool) -> Iterator[Result]:
    commands = build("rapier", "box3d", "jolt")
    size = 0.1 if quick else 1.0
    for scene in SCENES:
        # The tower is small already, and a shorter one would prove nothing.
        yield awake_throughout(commands, scene, 1.0 if scene == "tower" else size)
    yield ten_times_the_bodies(commands, size)
    yield asleep(commands, size)


def awake_throughout(commands: Commands, scene: str, scale: float) -> Result:
    times, figures, metres = race(commands, scene, scale)
    quality = {engine: length * 1e3 for engine, length in metres.items()}
    return result(scene, times, figures + for_each_engine("quality_mm", "mm", "{:.1f}", quality))


def ten_times_the_bodies(commands: Commands, scale: float) -> Result:
    with (
        started(commands, Setup("many_pyramids", scale)) as small,
        started(commands, Setup("many_pyramids", scale * 10)) as large,
    ):
        few, many = milliseconds_a_step([small, large], TIMED_STEPS // 3)
        memory = large.ask("bytes")
    figures = [
        *for_each_engine("growth", "growth", "{:.1f}x", quotients(many, few)),
        *for_each_engine("bytes_a_body", "bytes a body", "{:.0f}", memory),
    ]
    return result("ten_times", many, figures)


def asleep(commands: Commands, scale: float) -> Result:
    with (
        started(commands, Setup("many_pyramids", scale)) as waking,
        started(commands, Setup("many_pyramids", scale, sleeping=True)) as sleeping,
    ):
        milliseconds_a_step([waking, sleeping], SETTLING_STEPS)
        awake, at_rest = milliseconds_a_step([waking, sleeping], TIMED_STEPS // 3)
    shares = for_each_engine("share_of_waking", "share", "{:.3%}", quotients(at_rest, awake))
    return result("asleep", at_rest, shares)


def quotients(above: ByEngine, below: ByEngine) -> ByEngine:
    return {engine: above[engine] / below[engine] for engine in above}
