"""A dam break, against SPlisHSPlasH and Salva. They take minutes, so they run on one thread only."""

import sys
from collections.abc import Iterator

from peers import harness, splishsplash
from peers.engines import (
    OURS,
    Commands,
    Setup,
    build,
    for_each_engine,
    milliseconds_a_step,
    result,
    speedup,
    started,
)
from peers.report import Figure, Result

SCENE = "dam_break"
MILLISECONDS_A_STEP = 1e3 / 60

MILLION_SCALE = 34
MILLION_STEPS = 20


def compare(quick: bool) -> Iterator[Result]:
    splishsplash.load_opengl()
    harness.install("pysplishsplash==2.19.0")
    commands = build("salva")
    ours = {OURS: commands[OURS]}
    in_python = [sys.executable, "-m", splishsplash.__name__, *ours[OURS]]
    commands |= dict.fromkeys(splishsplash.METHODS, in_python)
    scale = 0.05 if quick else 1.0
    yield dam_break(commands, ours, scale)
    yield million(ours, scale)


def dam_break(everyone: Commands, ours: Commands, scale: float) -> Result:
    with (
        started(everyone, Setup(SCENE, scale)) as single,
        started(ours, Setup(SCENE, scale, harness.core_count())) as threaded,
    ):
        threaded.ask("unmeasured")
        on_one, on_all = milliseconds_a_step([single, threaded], int(threaded.ask("length")[OURS]))
        compression, escaped = single.ask("quality"), single.ask("escaped")
    costs = {engine: time / MILLISECONDS_A_STEP for engine, time in on_one.items()}
    figures = [
        speedup(on_one, on_all),
        *for_each_engine("cpu_seconds_a_second", "CPU s/s", "{:.2f}", costs),
        *for_each_engine("compression", "compression", "{:.3%}", compression),
        *for_each_engine("escaped", "escaped", "{:.0f}", escaped),
    ]
    return result(SCENE, on_one, figures)


def million(ours: Commands, scale: float) -> Result:
    with (
        started(ours, Setup(SCENE, scale)) as small,
        started(ours, Setup(SCENE, scale * MILLION_SCALE)) as large,
    ):
        small.ask("unmeasured")
        large.ask("unmeasured")
        short, long = (time[OURS] for time in milliseconds_a_step([small, large], MILLION_STEPS))
        few, many = small.ask("pieces")[OURS], large.ask("pieces")[OURS]
        memory = large.ask("bytes")[OURS]
    figures = [
        Figure("particles", "Particles", "{:,.0f}", many),
        Figure("ms", "ms a step", "{:.1f}", long),
        Figure("growth", "Growth in time a particle", "{:.2f}x", (long / many) / (short / few)),
        Figure("bytes_a_particle", "Bytes a particle", "{:.0f}", memory),
    ]
    return Result("million", None, None, figures)
