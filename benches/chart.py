"""Draw the ratios in docs/performance.md as its chart: python benches/chart.py"""

import re
from collections.abc import Iterator
from pathlib import Path

from matplotlib import pyplot

DOCS = Path(__file__).resolve().parents[1] / "docs"

ROW = re.compile(r"^\| ([^|]+) \| ([\d.]+)× \|", re.MULTILINE)


def comparisons(page: str) -> Iterator[tuple[str, dict[str, float]]]:
    """Each section against a peer, with the ratios in the second column of its tables."""
    for section in page.split("\n## "):
        title = section.partition("\n")[0]
        ratios = {name.replace("`", ""): float(ratio) for name, ratio in ROW.findall(section)}
        if " against " in title and ratios:
            yield title, ratios


def main() -> None:
    figure, axes = pyplot.subplots(figsize=(8, 8), layout="constrained")
    names: list[str] = []
    for title, ratios in comparisons((DOCS / "performance.md").read_text(encoding="utf-8")):
        places = range(len(names), len(names) + len(ratios))
        bars = axes.barh(places, list(ratios.values()), label=title)
        axes.bar_label(bars, fmt="%g×", padding=3, fontsize=8)
        names += ratios
    axes.set_yticks(range(len(names)), names, fontsize=9)
    axes.set_ylim(len(names), -1)
    axes.set_xlabel("Times the peer's speed, on one thread")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", fontsize=9, frameon=False)
    figure.savefig(DOCS / "pictures" / "speed.png", dpi=110, metadata={"Software": None})


if __name__ == "__main__":
    main()
