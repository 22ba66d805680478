"""A first backfill under the defaults, beside one with no learning, and the last release's."""

import gzip
import json
import os
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.cluster_bench import bench_site, filled, metered
from benchmarks.figures import Figure
from benchmarks.release import COMMIT, released_source

_BESIDE_RELEASE, _BESIDE_NO_LEARNING = 1.2, 0.6


def run(data: Path, quick: bool) -> Iterator[Figure]:
    lines = gzip.decompress((data / "clusters/bbc.jsonl.gz").read_bytes()).splitlines()
    sources = [{name: each[name] for name in ("title", "text")} for each in map(json.loads, lines)]
    count = 40 if quick else len(sources)
    with bench_site() as site, released_source() as release:
        contenders: dict[str, tuple[list[str], dict[str, str]]] = {
            "default": ([], {}),
            "plain": (["--no-learn"], {}),
            "released": ([], {"PYTHONPATH": os.fspath(release), "PYTHONSAFEPATH": "1"}),
        }
        seconds: dict[str, list[float]] = {name: [] for name in contenders}
        # The first turn only warms the node, and compiles the release.
        for turn in range(1 if quick else 4):
            for name, (flags, environment) in contenders.items():
                # The release cannot read today's profiles, so each has a state index of its own.
                state = {"ENRICHER_STATE_INDEX": f"{site.prefix}.state-{name}"}
                index = filled(site, f"{name}-{turn}", sources, count)
                took = metered(site, ["backfill", index, *flags], **state, **environment)
                seconds[name].append(took.seconds)
    ours, plain, released = (median(each[-3:]) for each in seconds.values())
    for what, theirs, target in (
        (f"{COMMIT}'s, which learns no subjects or themes", released, _BESIDE_RELEASE),
        ("`--no-learn`", plain, _BESIDE_NO_LEARNING),
    ):
        yield Figure(
            f"the speed of a first backfill of {count:,} stories, beside {what}",
            f"≥ {target}×",
            f"{theirs / ours:.2f}× ({ours:.1f} and {theirs:.1f} s)",
            theirs >= target * ours,
        )
