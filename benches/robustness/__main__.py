"""python -m benches.robustness limits|scaling [--command PATH] [--only TEXT], on Linux."""

import argparse
import multiprocessing
import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from . import limits, scaling
from .files import Case

# Of processor time and address space, so that a missing limit does not take the machine with it.
GUARDS = "ulimit -t 20; ulimit -v 6000000"


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    message: str


def write_input(make: Case, folder: str, results: "multiprocessing.SimpleQueue[str]") -> None:
    os.chdir(folder)
    results.put(make())


def prepare(make: Case, folder: str) -> str:
    """A child's peak memory starts from its parent's, so another process makes the files."""
    context = multiprocessing.get_context("fork")
    results: multiprocessing.SimpleQueue[str] = context.SimpleQueue()
    writer = context.Process(target=write_input, args=(make, folder, results))
    writer.start()
    writer.join()
    assert writer.exitcode == 0
    return results.get()


def run(command: Path, words: str, folder: str) -> Cost:
    line = ["sh", "-c", f'{GUARDS}; exec "$@"', "sh", str(command), *words.split()]
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(line, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        message = errors.readline(400).decode(errors="replace").strip()
    seconds = usage.ru_utime + usage.ru_stime
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6, child.returncode, message)


def measure(command: Path, make: Case, repeats: int = 1) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        words = prepare(make, folder)
        return min(run(command, words, folder) for _ in range(repeats))


def measure_limits(command: Path, only: str) -> None:
    for name, make in limits.cases():
        if only in name:
            seconds, megabytes, status, message = measure(command, make)
            is_refused = status in (1, 2) or status == 0 and message.startswith("warning")
            verdict = "ok" if is_refused and seconds < 1 and megabytes < 200 else "FAIL"
            print(f"{verdict:4} {name:44} {seconds:5.2f} s {megabytes:5.0f} MB  {message[:120]}")


def measure_scaling(command: Path, only: str) -> None:
    for name, (count, make) in scaling.MODELS.items():
        if only in name:
            sizes = [count, 10 * count, 100 * count]
            costs = [measure(command, partial(make, n), repeats=3) for n in sizes]
            times = " | ".join(f"{1000 * cost.seconds:.1f}" for cost in costs)
            print(f"| {name} | {count} | {times} |", *[c.message for c in costs if c.status])


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("what", choices=["limits", "scaling"])
parser.add_argument("--command", type=Path, default="target/release/phalanx")
parser.add_argument("--only", default="", help="only the cases with this in their name")
options = parser.parse_args()
report = measure_limits if options.what == "limits" else measure_scaling
report(options.command.resolve(), options.only)
