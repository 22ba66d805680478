"""Runs benchmarks and prints their figures as a Markdown table, then the hardware.

A benchmark is a module with `run(data: Path, quick: bool) -> Iterator[Figure]`, listed in `NAMES`.
"""

import argparse
import os
import platform
import re
import sys
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from benchmarks.corpora import DEFAULT_DATA
from benchmarks.figures import markdown_head, markdown_row
from enricher.errors import EnricherError

NAMES = (
    *("speed", "grammar", "forms", "learning", "tags", "ranking", "long_text", "memory"),
    "startup",
    *("pipeline", "first_backfill", "backfill_scale", "many_indices", "rewrites", "http_load"),
    "ingest_pipeline",
    *(
        "search_quality",
        "results_page",
        "finding",
        "search_scale",
        "subjects",
        "large_profile",
        "large_vocabulary",
    ),
    *("tickets", "themes", "learnt_subjects"),
)
_PACKAGES = ("numpy", "spacy", "yake", "pytextrank")
_VERDICTS = {True: "yes", False: "**no**", None: ""}


def main() -> int:
    """1 if a target is missed in a full run, or if a benchmark cannot run."""
    parser = argparse.ArgumentParser("python -m benchmarks", description="Measure the targets.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(NAMES)}; all")
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA, help="the data sets' folder")
    parser.add_argument("--quick", action="store_true", help="small sizes, to see that all runs")
    asked = parser.parse_args()
    if unknown := sorted(set(asked.names) - set(NAMES)):
        parser.error(f"no benchmark is called {unknown[0]!r}. Use some of: {', '.join(NAMES)}.")
    failed = False
    print(markdown_head(["what", "target", "measured", "met"]), flush=True)
    for name in asked.names or NAMES:
        try:
            for figure in import_module(f"benchmarks.{name}").run(asked.data, asked.quick):
                cells = [figure.what, figure.target, figure.measured, _VERDICTS[figure.met]]
                print(markdown_row(cells), flush=True)
                failed |= figure.met is False and not asked.quick
        except EnricherError as error:
            print(f"error: {name}: {error}", file=sys.stderr)
            failed = True
    print(f"\n{_hardware()}")
    if asked.quick:
        print("A quick run: its sizes are too small for the figures to be quoted.")
    return int(failed)


def _hardware() -> str:
    named = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{named[1] if named else 'An unnamed processor'} ({platform.machine()}), "
        f"{len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB, {platform.system()}; "
        f"Python {platform.python_version()}, {', '.join(map(_versioned, _PACKAGES))}."
    )


def _versioned(package: str) -> str:
    try:
        return f"{package} {version(package)}"
    except PackageNotFoundError:
        return f"no {package}"


if __name__ == "__main__":
    sys.exit(main())
