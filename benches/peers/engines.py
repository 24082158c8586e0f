"""Scenes in several engines at once. benches/engines builds and steps them.

Each engine is a process of its own, and they take turns of a few steps through the same scene.
"""

import math
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from peers import harness
from peers.report import Figure, Result

OURS = "phalanx"
PEER_NAMES = {
    "rapier": "Rapier 0.36",
    "box3d": "Box3D",
    "jolt": "Jolt 5.6",
    "salva": "Salva 0.11",
    "dfsph": "SPlisHSPlasH 2.19 DFSPH",
    "wcsph": "SPlisHSPlasH 2.19 WCSPH",
}

TIMED_STEPS = 300
STEPS_A_TURN = 10

Commands = dict[str, list[str]]
"""What starts each engine. Its name and a setup are added to the end."""

ByEngine = dict[str, float]


@dataclass(frozen=True)
class Setup:
    scene: str
    scale: float
    threads: int = 1
    sleeping: bool = False


class Engines:
    """One setup, built in every engine."""

    def __init__(self, processes: dict[str, subprocess.Popen[str]]) -> None:
        self.processes = processes

    def ask(self, request: str | int) -> ByEngine:
        """Put the request to each engine in turn. benches/engines lists the requests."""
        answers = {}
        for engine, process in self.processes.items():
            assert process.stdin and process.stdout
            print(request, file=process.stdin, flush=True)
            answer = process.stdout.readline()
            if not answer:
                raise subprocess.CalledProcessError(process.wait(), process.args)
            answers[engine] = math.nan if answer == "null\n" else float(answer)
        return answers


def build(*peers: str) -> Commands:
    package = "phalanx-engines"
    place = ["--manifest-path=benches/engines/Cargo.toml", "--target-dir=target"]
    ours = harness.build(package, f"--features={OURS}", *place)
    theirs = harness.build(package, f"--features={','.join(peers)}", *place, as_peer=True)
    return {OURS: [str(ours)]} | {peer: [str(theirs)] for peer in peers}


@contextmanager
def started(commands: Commands, setup: Setup) -> Iterator[Engines]:
    words = [setup.scene, str(setup.scale), str(setup.threads), str(setup.sleeping).lower()]
    with ExitStack() as stack:
        processes = {}
        for engine, start in commands.items():
            command, pipe = [*start, engine, *words], subprocess.PIPE
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
            processes[engine] = stack.enter_context(process)
        engines = Engines(processes)
        # None may be timed while another is still building its scene.
        engines.ask(0)
        yield engines


def milliseconds_a_step(setups: Sequence[Engines], steps: int) -> list[ByEngine]:
    times = [dict.fromkeys(engines.processes, 0.0) for engines in setups]
    for _ in range(steps // STEPS_A_TURN):
        for engines, time in zip(setups, times, strict=True):
            for engine, seconds in engines.ask(STEPS_A_TURN).items():
                time[engine] += seconds * 1e3 / steps
    return times


def race(commands: Commands, scene: str, scale: float) -> tuple[ByEngine, list[Figure], ByEngine]:
    """The milliseconds a step on one thread, the figures for all threads, and the quality."""
    with (
        started(commands, Setup(scene, scale)) as single,
        started(commands, Setup(scene, scale, harness.core_count())) as threaded,
    ):
        threaded.ask("unmeasured")
        on_one, on_all = milliseconds_a_step([single, threaded], TIMED_STEPS)
        single.ask(int(single.ask("length")[OURS]) - TIMED_STEPS)
        quality = single.ask("quality")
    figures = [
        Figure(
            "ratio_all_threads", "On all", "{:.1f}x", on_all[fastest_peer(on_all)] / on_all[OURS]
        ),
        speedup(on_one, on_all),
        *for_each_engine("ms_all_threads", "ms on all", "{:.3f}", on_all),
    ]
    return on_one, figures, quality


def speedup(on_one: ByEngine, on_all: ByEngine) -> Figure:
    return Figure("speedup", "Our speedup", "{:.2f}x", on_one[OURS] / on_all[OURS])


def result(case: str, times: ByEngine, figures: list[Figure]) -> Result:
    """A case that is ranked by these milliseconds a step."""
    fastest = fastest_peer(times)
    figures = [*for_each_engine("ms", "ms", "{:.3f}", times), *figures]
    return Result(case, PEER_NAMES[fastest], times[fastest] / times[OURS], figures)


def fastest_peer(times: ByEngine) -> str:
    return min(times.keys() - {OURS}, key=lambda peer: times[peer])


def for_each_engine(key: str, heading: str, style: str, values: ByEngine) -> list[Figure]:
    return [
        Figure(f"{engine}_{key}", f"{engine.title()} {heading}", style, value)
        for engine, value in values.items()
    ]
