"""Tabulate what SIMD gains over one lane, after `cargo bench -p phalanx-benches --bench time`."""

import json
from collections import defaultdict
from pathlib import Path

RESULTS = Path(__file__).resolve().parents[1] / "target" / "criterion"

BACKENDS = ["portable", "avx2", "avx512"]


def read_times() -> dict[str, dict[str, float]]:
    """The median nanoseconds of each kernel on each back end."""
    times: dict[str, dict[str, float]] = defaultdict(dict)
    for file in sorted(RESULTS.glob("**/new/benchmark.json")):
        kernel, _, backend = json.loads(file.read_text())["full_id"].rpartition("/")
        estimates = json.loads(file.with_name("estimates.json").read_text())
        times[kernel][backend] = estimates["median"]["point_estimate"]
    return times


def main() -> None:
    print(f"| Kernel | {' | '.join(BACKENDS)} |\n|{'---|' * (1 + len(BACKENDS))}")
    for kernel, times in read_times().items():
        if "scalar" in times:
            gains = [f"{times['scalar'] / times[on]:.1f}" if on in times else "" for on in BACKENDS]
            print(f"| `{kernel}` | {' | '.join(gains)} |")


if __name__ == "__main__":
    main()
