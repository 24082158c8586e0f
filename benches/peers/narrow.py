"""Fresh contact manifolds, against parry3d. The work is in benches/rivals."""

from collections.abc import Iterator

from peers import harness
from peers.report import Figure, Result


def compare(quick: bool) -> Iterator[Result]:
    for case in harness.run_rivals("narrow", quick):
        ours, theirs = case["nanoseconds"], case["peer_nanoseconds"]
        in_one_call = case["nanoseconds_in_one_call"]
        figures = [
            Figure("nanoseconds", "Our ns", "{:.1f}", ours),
            Figure("peer_nanoseconds", "Peer ns", "{:.1f}", theirs),
            Figure("ratio_in_one_call", "Ratio in one call", "{:.1f}x", theirs / in_one_call),
            Figure("agreement", "Agrees with manifold", "{:.2%}", case["agreement"]),
            Figure("agreement_with_query", "With query", "{:.2%}", case["agreement_with_query"]),
        ]
        yield Result(case["case"], "parry3d 0.31", theirs / ours, figures)
