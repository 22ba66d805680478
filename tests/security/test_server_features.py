"""What only these nodes have: a small limit on requests, and Elasticsearch's vectors and modes."""

import pytest

from tests.connections.services import ENGLISH, articles
from tests.pipeline.rig import put_raw
from tests.security.cases import WRITTEN_WHOLE
from tests.security.nodes import LARGEST_REQUEST
from tests.security.roles import released

on_elasticsearch = pytest.mark.parametrize("engine", ["elasticsearch"])


@pytest.fixture(autouse=True)
def signed_in(site, quickly):
    site.sign_in(site.role(), site.role("copy"))


def copy_and_remove(site, index):
    """Tags, copies and untags. Both indices must end as the first began."""
    before, copy = site.sources(index), site.name("copy")
    site.enricher("backfill", index, "--fields", "title", *ENGLISH)
    site.enricher("backfill", index, "--to", copy)
    for name in (index, copy):
        assert all("heat pump" in each["keyphrases"] for each in site.sources(name).values())
        site.enricher("remove", name, "--yes")
        assert site.sources(name) == before
    return copy


def test_requests_over_the_limit_are_halved(site):
    index = site.create(mappings={"dynamic": False, "properties": {"title": {"type": "text"}}})
    for id, source in articles(range(8)).items():
        site.put(index, {id: source | {"blob": "x" * (LARGEST_REQUEST // 3)}})
    assert site.http.post(f"/{index}/_search", json="x" * LARGEST_REQUEST).status_code == 413
    copy_and_remove(site, index)


@on_elasticsearch
def test_vectors_survive(site):
    index = site.create(mappings={"properties": {"v": {"type": "dense_vector", "dims": 2}}})
    site.put(index, {id: each | {"v": [0.6, 0.8]} for id, each in articles([1]).items()})
    put_raw(site, index, 2, WRITTEN_WHOLE.replace("}", ', "v": [1.00, 0.10]}'))
    for name in (index, copy_and_remove(site, index)):
        nearest = {"knn": {"field": "v", "query_vector": [1, 0], "k": 2, "num_candidates": 2}}
        hits = site.ask("POST", f"/{name}/_search", nearest)["hits"]["hits"]
        assert [each["_id"] for each in hits] == ["2", "1"]


@on_elasticsearch
@pytest.mark.parametrize(
    "settings", [{"mode": "lookup"}, {"mode": "logsdb", "mapping.source.mode": "stored"}], ids=str
)
def test_modes_that_keep_the_source(site, settings):
    index = site.create(settings=settings)
    site.put(index, {"1": articles([1])["1"] | {"@timestamp": "2025-01-31"}})
    copy_and_remove(site, index)


@on_elasticsearch
@pytest.mark.parametrize(
    "settings",
    [
        {"mode": "logsdb"},
        {"mode": "time_series", "routing_path": "host"},
        {"mapping.source.mode": "synthetic"},
    ],
    ids=str,
)
def test_modes_that_rebuild_the_source_are_refused(site, settings):
    fields = {"host": {"type": "keyword", "time_series_dimension": True}}
    index = site.create(settings=settings, mappings={"properties": fields})
    before = site.everything()
    assert "docs/guides/ingest.md" in site.enricher("init", index, *ENGLISH, code=1).stderr
    assert site.everything() == before


@on_elasticsearch
def test_a_copy_keeps_its_age(site):
    """The one lifecycle setting that a server without the lifecycle module takes."""
    origin = {"index.lifecycle.origination_date": "1700000000000"}
    index = site.create(settings=origin)
    site.put(index, articles([1]))
    copy = copy_and_remove(site, index)
    stated = site.ask("GET", f"/{copy}/_settings", flat_settings="true")[copy]["settings"]
    assert origin.items() <= stated.items()
    site.sign_in(site.role(), released("elasticsearch-copy"))
    said = site.enricher("backfill", index, "--to", site.name("again"), *ENGLISH).stderr
    assert "indices:admin/settings/update" in said and "1700000000000" in said
