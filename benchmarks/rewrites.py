"""Tagging again after a job has written every document whole, with its text unchanged."""

import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.cluster_bench import abstracts, bench_site
from benchmarks.figures import Figure
from tests.support.product import wait_until

_BULK = 1000


def run(data: Path, quick: bool) -> Iterator[Figure]:
    sources = list(enumerate(abstracts(data)[: 1000 if quick else 8000]))
    untagged = {"query": {"bool": {"must_not": {"exists": {"field": "keyphrases_meta.status"}}}}}
    with bench_site() as site:
        index = site.create()

        def written_and_tagged() -> float:
            started = time.monotonic()
            for start in range(0, len(sources), _BULK):
                site.put(index, dict(sources[start : start + _BULK]))
            wait_until(lambda: not site.ask("POST", f"/{index}/_count", untagged)["count"])
            return time.monotonic() - started

        with site.service("run", index, "--workers", 2, "--languages", "en") as running:
            running.wait_for("workers are ready")
            first, again = written_and_tagged(), written_and_tagged()
    yield Figure(
        f"{len(sources):,} abstracts written whole again and tagged, beside the first time",
        "",
        f"{first / again:.1f}× as fast ({again:.1f} s and {first:.1f} s)",
        None,
    )
