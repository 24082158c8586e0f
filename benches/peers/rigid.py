"""Scenes of rigid bodies, against Rapier, Box3D and Jolt. The engines run in benches/rigid.

Each engine is a process of its own, and they take turns of a few steps through the same scene.
"""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from peers import harness
from peers.report import Figure, Result

OURS = "phalanx"
PEERS = {"rapier": "Rapier 0.36", "box3d": "Box3D", "jolt": "Jolt 5.6"}
SCENES = ["pyramid", "many_pyramids", "pile", "chains", "tower", "heavy"]

TIMED_STEPS = 300
STEPS_A_TURN = 10

# A pyramid has fallen asleep in every engine after this many steps.
SETTLING_STEPS = 180

Binaries = dict[str, Path]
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
        """Put the request to each engine in turn. benches/rigid lists the requests."""
        answers = {}
        for engine, process in self.processes.items():
            assert process.stdin and process.stdout
            print(request, file=process.stdin, flush=True)
            answer = process.stdout.readline()
            if not answer:
                raise subprocess.CalledProcessError(process.wait(), process.args)
            answers[engine] = float(answer)
        return answers


def compare(quick: bool) -> Iterator[Result]:
    binaries = build()
    size = 0.1 if quick else 1.0
    for scene in SCENES:
        # The tower is small already, and a shorter one would prove nothing.
        yield race(binaries, scene, 1.0 if scene == "tower" else size)
    yield ten_times_the_bodies(binaries, size)
    yield asleep(binaries, size)


def build() -> Binaries:
    place = ["--manifest-path=benches/rigid/Cargo.toml", "--target-dir=target"]
    ours = harness.build("phalanx-rigid", f"--features={OURS}", *place)
    peers = harness.build("phalanx-rigid", f"--features={','.join(PEERS)}", *place, as_peer=True)
    return {OURS: ours} | dict.fromkeys(PEERS, peers)


@contextmanager
def started(binaries: Binaries, setup: Setup) -> Iterator[Engines]:
    words = [setup.scene, str(setup.scale), str(setup.threads), str(setup.sleeping).lower()]
    with ExitStack() as stack:
        processes = {}
        for engine, binary in binaries.items():
            command, pipe = [str(binary), engine, *words], subprocess.PIPE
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


def race(binaries: Binaries, scene: str, scale: float) -> Result:
    with (
        started(binaries, Setup(scene, scale)) as single,
        started(binaries, Setup(scene, scale, harness.core_count())) as threaded,
    ):
        on_one, on_all = milliseconds_a_step([single, threaded], TIMED_STEPS)
        single.ask(int(single.ask("length")[OURS]) - TIMED_STEPS)
        quality = {engine: metres * 1e3 for engine, metres in single.ask("quality").items()}
    ratio_on_all = min(on_all[peer] for peer in PEERS) / on_all[OURS]
    figures = [
        Figure("ratio_all_threads", "On all", "{:.1f}x", ratio_on_all),
        Figure("speedup", "Our speedup", "{:.2f}x", on_one[OURS] / on_all[OURS]),
        *for_each_engine("ms_all_threads", "ms on all", "{:.3f}", on_all),
        *for_each_engine("quality_mm", "mm", "{:.1f}", quality),
    ]
    return result(scene, on_one, figures)


def ten_times_the_bodies(binaries: Binaries, scale: float) -> Result:
    with (
        started(binaries, Setup("many_pyramids", scale)) as small,
        started(binaries, Setup("many_pyramids", scale * 10)) as large,
    ):
        few, many = milliseconds_a_step([small, large], TIMED_STEPS // 3)
        memory = large.ask("bytes")
    figures = [
        *for_each_engine("growth", "growth", "{:.1f}x", quotients(many, few)),
        *for_each_engine("bytes_a_body", "bytes a body", "{:.0f}", memory),
    ]
    return result("ten_times", many, figures)


def asleep(binaries: Binaries, scale: float) -> Result:
    with (
        started(binaries, Setup("many_pyramids", scale)) as waking,
        started(binaries, Setup("many_pyramids", scale, sleeping=True)) as sleeping,
    ):
        milliseconds_a_step([waking, sleeping], SETTLING_STEPS)
        awake, at_rest = milliseconds_a_step([waking, sleeping], TIMED_STEPS // 3)
    shares = for_each_engine("share_of_waking", "share", "{:.3%}", quotients(at_rest, awake))
    return result("asleep", at_rest, shares)


def result(case: str, times: ByEngine, figures: list[Figure]) -> Result:
    fastest = min(PEERS, key=lambda peer: times[peer])
    figures = [*for_each_engine("ms", "ms", "{:.3f}", times), *figures]
    return Result(case, PEERS[fastest], times[fastest] / times[OURS], figures)


def for_each_engine(key: str, heading: str, style: str, values: ByEngine) -> list[Figure]:
    return [
        Figure(f"{engine}_{key}", f"{engine.title()} {heading}", style, value)
        for engine, value in values.items()
    ]


def quotients(above: ByEngine, below: ByEngine) -> ByEngine:
    return {engine: above[engine] / below[engine] for engine in above}
