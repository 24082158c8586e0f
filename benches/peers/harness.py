"""What every group needs: a user's build of Phalanx, and fair timing."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]

Trial = Callable[[], float]
"""Does some work, and returns the seconds taken by the part that counts."""


def users_environment() -> dict[str, str]:
    """One in which Cargo builds with no flags."""
    # This variable outranks RUSTFLAGS and Cargo's configuration files, even when it is empty.
    return os.environ | {"CARGO_ENCODED_RUSTFLAGS": ""}


def install(*packages: str) -> None:
    """Install Python packages that only one group needs."""
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*command, *packages], env=users_environment(), stdout=sys.stderr, check=True)


def build(package: str, *options: str, as_peer: bool = False) -> Path:
    """Build a package's executable as a user would, or as a peer: tuned to this processor."""
    environment = users_environment()
    if as_peer:
        environment |= {"CARGO_ENCODED_RUSTFLAGS": "-Ctarget-cpu=native", "CFLAGS": "-march=native"}
    profile = "peers" if as_peer else "release"
    command = ["cargo", "build", "--profile", profile, "--package", package, *options]
    command += ["--message-format", "json-render-diagnostics"]
    done = subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, check=True)
    messages = map(json.loads, done.stdout.splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


def run_rivals(group: str, quick: bool) -> Iterator[dict[str, Any]]:
    """The measurements of each case of a group that is written in Rust, as it finishes."""
    place = ["--manifest-path=benches/rivals/Cargo.toml", "--target-dir=target"]
    binary = build("phalanx-rivals", f"--features={group}", *place)
    command = [str(binary), group, *(["--quick"] if quick else [])]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        yield from map(json.loads, process.stdout or [])
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)


def core_count() -> int:
    """The cores that this process may use, which can be fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def seconds_for(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_of(rounds: int, trials: Sequence[Trial]) -> list[float]:
    """The least time of each trial. They take turns, so that a busy spell slows them all."""
    times = [[trial() for trial in trials] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]
