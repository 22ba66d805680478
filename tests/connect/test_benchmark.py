"""The benchmark of the ingest pipeline runs to its end. Its figure means nothing at this size."""

from contextlib import closing

from benchmarks import ingest_pipeline
from tests.pipeline.forum import posts
from tests.support.product import Site


def test_the_benchmark_runs(ml_url, monkeypatch):
    monkeypatch.setattr(ingest_pipeline, "_BULK", 10)
    monkeypatch.setattr(ingest_pipeline, "_LEARNT_FROM", 120)
    with closing(Site(ml_url)) as site:
        (figure,) = ingest_pipeline.figures(site, {"posts": list(posts(120).values())}, turns=1)
    assert "documents/s" in figure.measured
