"""Backfill on ten times the documents: linear time, flat memory, and nothing to do afterwards."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.cluster_bench import abstracts, bench_site, filled, metered
from benchmarks.figures import Figure
from tests.support.product import Site


def run(data: Path, quick: bool) -> Iterator[Figure]:
    with bench_site() as site:
        yield from figures(site, data, 1000 if quick else 20_000)


def figures(site: Site, data: Path, count: int) -> Iterator[Figure]:
    titles = [{"title": source["title"]} for source in abstracts(data)]
    # The first warms the node up, which would otherwise flatter the ratio.
    sizes = [count, count, 10 * count]
    names = [filled(site, f"n{n}", titles, size) for n, size in enumerate(sizes)]
    _, small, large = (
        metered(site, ["backfill", name, "--workers", 2, "--language", "en"]) for name in names
    )
    before = site.writes(names[-1])
    again = metered(site, ["backfill", names[-1]])
    written = site.writes(names[-1]) - before
    what = f"backfill of {10 * count:,} short documents beside {count:,}"
    time, memory = large.seconds / small.seconds, large.peak_bytes / small.peak_bytes
    seconds = f"{large.seconds:.0f} s and {small.seconds:.0f} s"
    yield Figure(f"{what}: time", "≤ 12×", f"{time:.1f}× ({seconds})", time <= 12)
    yield Figure(f"{what}: memory of all processes", "≤ 1.3×", f"{memory:.2f}×", memory <= 1.3)
    yield Figure(
        "a second backfill's writes", "0", f"{written} (in {again.seconds:.0f} s)", not written
    )
