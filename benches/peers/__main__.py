"""Measure Phalanx against its peers, on one thread and on all."""

import argparse
import subprocess
import sys
from collections.abc import Callable, Iterator

from peers import cloth, envs, fluid, narrow, report, rigid, robots, skin

# A group yields each case as it finishes. Its argument asks for a quick, rough run.
GROUPS: dict[str, Callable[[bool], Iterator[report.Result]]] = {
    "robots": robots.compare,
    "envs": envs.compare,
    "rigid": rigid.compare,
    "narrow": narrow.compare,
    "cloth": cloth.compare,
    "fluid": fluid.compare,
    "skin": skin.compare,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/versus", description=__doc__)
    parser.add_argument("group", choices=GROUPS)
    parser.add_argument("--json", action="store_true", help="print a JSON object for each case")
    parser.add_argument("--quick", action="store_true", help="one short round, too rough to quote")
    arguments = parser.parse_args()

    show = report.print_json if arguments.json else report.print_table
    try:
        show(GROUPS[arguments.group](arguments.quick))
    except (subprocess.CalledProcessError, OSError) as failure:
        sys.exit(f"error: {failure}")


if __name__ == "__main__":
    main()
