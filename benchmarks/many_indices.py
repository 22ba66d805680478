"""A few documents in each of many indices, as behind a daily pattern."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.cluster_bench import abstracts, bench_site, filled, metered
from benchmarks.figures import Figure
from tests.support.gateway import gateway

_OPTIONS = ("--workers", 2, "--language", "en")


def run(data: Path, quick: bool) -> Iterator[Figure]:
    sources = abstracts(data)
    count = 10 if quick else 150
    with bench_site() as site:
        for n in range(count):
            site.put(site.create(f"day-{n}"), {"a": sources[2 * n], "b": sources[2 * n + 1]})
        one = metered(site, ["backfill", filled(site, "one", sources, 2 * count), *_OPTIONS])
        many = metered(site, ["backfill", site.name("day-*"), *_OPTIONS])
        with gateway(site.url) as front:
            metered(site, ["status", site.name("day-*")], ENRICHER_URL=front.url)
    yield Figure(
        f"first backfill of {2 * count} abstracts in {count} indices, beside one index",
        "≤ 15 s",
        f"{many.seconds / one.seconds:.1f}× ({many.seconds:.1f} s and {one.seconds:.1f} s)",
        many.seconds <= 15,
    )
    yield Figure(
        "requests of their `status`", "≤ 50", str(len(front.calls)), len(front.calls) <= 50
    )
