"""The commands through the real `elasticsearch` client, with no more rights than our roles give.

`make test ENGINE=elasticsearch` sends the rest of the suite the same way.
"""

import json

import pytest

from enricher.engine import indices
from enricher.engine.cluster import connect
from enricher.engine.errors import EngineError
from enricher.local.server import free_port
from enricher.settings import Settings
from tests.connections.services import ENGLISH, articles, json_log, metric, probe
from tests.support.cluster import engine as engine_under_test
from tests.support.elasticsearch_face import CLIENT
from tests.support.gateway import Reply
from tests.support.product import wait_until
from tests.support.roles import with_roles


@pytest.fixture
def engine():
    """The other engine than the rest of the suite's, so that each run has both."""
    return "elasticsearch" if engine_under_test() == "opensearch" else "opensearch"


@pytest.mark.long
def test_the_life_of_an_index(site, engine, front):
    gate = front(inner=[with_roles([engine], site.prefix)])
    site.environment["ENRICHER_URL"] = gate.url
    alias, copy = site.name("live"), site.name("copy")
    index = site.create(shards=2, aliases={alias: {}})
    site.put(index, articles(range(4)))
    assert json.loads(site.enricher("init", alias, *ENGLISH, "--json").stdout)["stale"] == 4
    site.enricher("backfill", alias, "--workers", 1)
    site.tagged(index, 4)

    port = free_port()
    options = ("--workers", 1, "--metrics-port", port, "--log-format", "json")
    with site.service("run", alias, *options) as run:
        site.put(index, articles(range(4, 7)))
        site.tagged(index, 7)
        # Counted by a worker's child, and served by the watcher's process.
        wait_until(lambda: metric(port, "enricher_writes_total", outcome="written") == 3)
        assert metric(port, "enricher_extracted_documents_total", status="ok") == 1  # One text.
        assert metric(port, "enricher_repeated_documents_total") == 2
        assert [probe(port, path) for path in ("/healthz", "/readyz", "/")] == [200, 200, 404]
        assert run.stop() == 0
        assert {line["level"] for line in json_log(run)} == {"info"}  # so no sweep
    (row,) = json.loads(site.enricher("status", "--json").stdout)["indices"]
    assert (row["fresh"], row["stale"], row["problem"]) == (7, 0, None)

    copier = front(inner=[with_roles([engine, f"{engine}-copy"], site.prefix)])
    site.enricher(
        "backfill", alias, "--to", copy, "--swap-alias", "--workers", 1, ENRICHER_URL=copier.url
    )
    assert list(site.ask("GET", f"/_alias/{alias}")) == [copy]
    assert all("heat pump" in each["keyphrases"] for each in site.tagged(copy, 7).values())
    site.enricher("remove", alias, "--yes")
    assert site.sources(copy) == articles(range(7))

    greetings = ("GET /", "GET _settings")
    clients = {call.client for call in gate.calls + copier.calls if call.route not in greetings}
    assert clients == {f"{engine}-py"}


@pytest.mark.parametrize("engine", ["elasticsearch"])
@pytest.mark.parametrize(
    ("path", "params", "body"),
    [
        ("_search", {"preference": "_shards:0|_primary"}, {}),
        ("_search", {"cancel_after_time_interval": "1m"}, {}),
        ("_search", {}, {"include_named_queries_score": True}),
        ("_flush", {}, None),
    ],
)
def test_the_gateway_refuses_what_only_opensearch_takes(site, front, path, params, body):
    index, gate = site.create(), front()
    site.ask("POST", f"/{index}/{path}", body, **params)
    with pytest.raises(EngineError, match="HTTP 400"):
        connect(Settings(url=gate.url)).request("POST", index, path, params=params, body=body)
    assert gate.calls[-1].client == CLIENT


@pytest.mark.parametrize("engine", ["elasticsearch"])
def test_a_data_streams_alias_keeps_its_filter(front):
    """OpenSearch has no such aliases, so the answers are made up, in Elasticsearch's shape."""
    backing, only = ".ds-news-2025.01.31-000001", {"term": {"desk": "energy"}}
    answers = {
        "GET _settings": {backing: {"settings": {"index.uuid": "u"}}},
        "GET _alias": {"news": {"aliases": {"energy": {"filter": only}}}},
    }

    def canned(call, onward):
        found = answers.get(call.route)
        return Reply(200, json.dumps(found).encode()) if found else onward(call)

    cluster = connect(Settings(url=front(inner=[canned]).url))
    assert indices.resolve(cluster, "energy")[0].filter["bool"]["should"] == [only]
    assert indices.resolve(cluster, "news")[0].filter is None
