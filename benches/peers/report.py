"""The result of one case, and the two ways to print it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One number, with its JSON key, and its heading and format in the table."""

    key: str
    heading: str
    style: str
    value: float


@dataclass(frozen=True)
class Result:
    """A case against its fastest peer, if it has any."""

    case: str
    peer: str | None
    ratio: float | None
    """The peer's time over ours, on one thread."""
    figures: list[Figure]


def print_json(results: Iterable[Result]) -> None:
    for result in results:
        common = {"case": result.case, "peer": result.peer, "ratio": result.ratio}
        figures = {figure.key: figure.value for figure in result.figures}
        print(json.dumps(common | figures), flush=True)


def print_table(results: Iterable[Result]) -> None:
    """Print Markdown, a row as each case finishes, so the headings have to set the widths."""
    last_headings: list[str] = []
    for result in results:
        headings = ["Case".ljust(18), "Peer".ljust(12), " Ratio"]
        headings += [figure.heading for figure in result.figures]
        ratio = "" if result.ratio is None else f"{result.ratio:.1f}x"
        cells = [result.case, result.peer or "", ratio]
        cells += [figure.style.format(figure.value) for figure in result.figures]
        widths = [len(heading) for heading in headings]
        if headings != last_headings:
            if last_headings:
                print()
            last_headings = headings
            print_row(headings, widths)
            print_row(["-" * width for width in widths], widths)
        print_row(cells, widths)


def print_row(cells: list[str], widths: list[int]) -> None:
    names = map(str.ljust, cells[:2], widths[:2])
    numbers = map(str.rjust, cells[2:], widths[2:])
    print("|", " | ".join([*names, *numbers]), "|", flush=True)
