"""Skinning, and sampling with composing, against plain glam. The work is in benches/rivals."""

from collections.abc import Iterator

from peers import harness
from peers.report import Figure, Result


def compare(quick: bool) -> Iterator[Result]:
    for case in harness.run_rivals("skin", quick):
        ours, theirs = case["nanoseconds"], case["peer_nanoseconds"]
        scaling = ours / case["nanoseconds_on_two_threads"]
        figures = [
            Figure("nanoseconds", "Our ns", "{:.2f}", ours),
            Figure("peer_nanoseconds", "Peer ns", "{:.2f}", theirs),
            Figure("copy_nanoseconds", "Copy ns", "{:.2f}", case["copy_nanoseconds"]),
            Figure("two_threads", "Two threads", "{:.2f}x", scaling),
            Figure("difference", "Largest difference", "{:.1e}", case["difference"]),
        ]
        yield Result(case["case"], "glam", theirs / ours, figures)
