"""Each benchmark runs to its end on a tiny input. No figure is judged, as none means anything."""

import gzip
import shutil
from contextlib import nullcontext
from importlib import import_module
from itertools import islice
from multiprocessing import get_context

import pytest

from benchmarks import contenders, paper_tables, processes, release
from benchmarks.__main__ import NAMES
from enricher.errors import EnricherError

WITH_A_CLUSTER = (
    *("pipeline", "first_backfill", "backfill_scale", "many_indices", "rewrites"),
    *("search_quality", "results_page", "finding", "search_scale", "large_profile"),
)
# Even a quick run of these takes long, so each is run through its `figures`, on less.
SMALLER_RUNS = {
    "speed": lambda figures, data: figures(data, "en", quick=True),
    "tags": lambda figures, data: figures(data, "en", quick=True),
    "http_load": lambda figures, data: figures(data, seconds=1, quick=True),
    "large_vocabulary": lambda figures, data: figures("merges that share a word", (20, 40)),
    "pipeline": lambda figures, data, site: figures(site, data, count=40, live_seconds=1),
    "backfill_scale": lambda figures, data, site: figures(site, data, count=2),
}
# What a benchmark cannot run without. Each raises EnricherError, which says what is missing.
NEEDS = {
    "speed": [contenders.require_peers, release.require_commit],
    "grammar": [release.require_commit],
    "forms": [release.require_commit],
    "first_backfill": [release.require_commit],
    "pipeline": [contenders.require_peers],
}
# How many lines are kept of each file of the data sets, by the first pattern that it matches.
# None keeps them all.
KEPT_LINES = {
    "keyphrases/semeval2010-*": 3,
    "keyphrases/*": 24,
    "subjects/inspec*": 100,
    "sites/*": 5,
    "tickets/*": 10,
    "tags/robotics.*": 200,
    "clusters/bbc.*": None,
    "clusters/banking.*": None,
    "retrieval/cranfield/corpus.*": 60,
    "retrieval/cranfield/q*": None,
    "treebanks/*": None,
}


@pytest.fixture(scope="session")
def tiny_data(shared, tmp_path_factory):
    """A folder like that of the data sets, with only the first lines of each."""
    folder = tmp_path_factory.mktemp("data")
    for pattern, lines in KEPT_LINES.items():
        for file in (shared / "data").glob(pattern):
            copy = folder / file.relative_to(shared / "data")
            copy.parent.mkdir(parents=True, exist_ok=True)
            if copy.exists():
                continue
            if lines is None:
                shutil.copyfile(file, copy)
                continue
            opened = gzip.open if file.suffix == ".gz" else open
            with opened(file, "rb") as source, opened(copy, "wb") as target:
                target.writelines(islice(source, lines))
    return folder


@pytest.fixture(autouse=True)
def cheap_processes(monkeypatch):
    """Makes each fresh process a fork of one that has imported the libraries already."""
    context = get_context("forkserver")
    context.set_forkserver_preload(["spacy", "enricher.extractor"])
    monkeypatch.setattr(processes, "get_context", lambda _: context)


def benchmark(name):
    """Returns a benchmark's module, or skips the test if something that it needs is absent."""
    try:
        for require in NEEDS.get(name, ()):
            require()
    except EnricherError as error:
        pytest.skip(str(error))
    return import_module(f"benchmarks.{name}")


def check(figures):
    figures = list(figures)
    assert figures and all(figure.what and figure.measured for figure in figures)


@pytest.mark.long
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.server] if name == "http_load" else [])
        for name in NAMES
        if name not in (*WITH_A_CLUSTER, "ingest_pipeline")  # tests/connect runs that one.
    ],
)
def test_a_benchmark_runs(name, tiny_data):
    module = benchmark(name)
    if name in SMALLER_RUNS:
        check(SMALLER_RUNS[name](module.figures, tiny_data))
    else:
        check(module.run(tiny_data, quick=True))


@pytest.mark.long
@pytest.mark.parametrize("name", WITH_A_CLUSTER)
def test_a_benchmark_runs_on_a_cluster(name, tiny_data, site, monkeypatch):
    module = benchmark(name)
    # It would else start a node of its own.
    monkeypatch.setattr(module, "bench_site", lambda: nullcontext(site))
    if name in SMALLER_RUNS:
        check(SMALLER_RUNS[name](module.figures, tiny_data, site))
    else:
        check(module.run(tiny_data, quick=True))


def test_the_papers_tables_get_a_figure_for_every_row(tiny_data):
    column = paper_tables.measure(tiny_data, "inspec-test")
    assert column.keys() >= {row for rows in paper_tables.TABLES.values() for row in rows}
