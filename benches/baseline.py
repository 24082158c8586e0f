"""Hold iai-callgrind's instruction counts against the committed ones. benches/count runs this."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

BASELINE = Path(__file__).with_name("baseline.json")

MOST_RISE = 0.05


def compiler() -> str:
    """Its version and its target, on both of which a count depends."""
    lines = subprocess.check_output(["rustc", "-vV"], text=True).splitlines()
    return ", ".join(line for line in lines if line.startswith(("rustc", "host")))


def read_counts(report: Path) -> dict[str, int]:
    counts = {}
    for run in map(json.loads, report.read_text().splitlines()):
        metrics = run["profiles"][0]["summaries"]["total"]["summary"]["Callgrind"]["Ir"]["metrics"]
        # After a first run, the harness gives the last count too.
        count = metrics["Both"][0] if "Both" in metrics else metrics["Left"]
        counts[f"{run['function_name']}/{run['id']}"] = count["Int"]
    return counts


def faults(counts: dict[str, int], baseline: dict[str, int]) -> list[str]:
    """Print each change, and return what is wrong."""
    found = [
        f"{name} is in only one of the two" for name in sorted(counts.keys() ^ baseline.keys())
    ]
    for name in filter(baseline.__contains__, counts):
        rise = counts[name] / baseline[name] - 1
        print(f"{name:36}{counts[name]:>14,}{rise:>+9.1%}")
        if rise > MOST_RISE:
            found.append(f"{name} has risen by {rise:.1%}")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/count", description=__doc__)
    parser.add_argument("report", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--save", action="store_true", help="make these counts the baseline")
    arguments = parser.parse_args()

    counts = read_counts(arguments.report)
    if arguments.save:
        BASELINE.write_text(json.dumps({"compiler": compiler(), "counts": counts}, indent=2) + "\n")
        return
    baseline = json.loads(BASELINE.read_text())
    found = faults(counts, baseline["counts"])
    if baseline["compiler"] != compiler():
        print(
            f"Not judged: the baseline is from {baseline['compiler']}. Before a change, --save your own."
        )
    elif found:
        sys.exit(f"error: {'; '.join(found)}. If that is meant, run benches/count --save")


if __name__ == "__main__":
    main()
