"""Aliases, data streams, routing, and indices that are deleted, shrunk, restored or half down."""

import json

import pytest

from enricher import EnricherError
from enricher.engine.clients import Response
from tests.pipeline.rig import PUMP, WALL, many
from tests.support.modules import need_modules
from tests.support.product import wait_until


def tags(site, index):
    return {id: each.get("keyphrases") for id, each in site.sources(index).items()}


def test_an_aliass_filter_is_kept(rig, site):
    alias = site.name("public")
    properties = {"open": {"type": "boolean"}}
    filtered = {alias: {"filter": {"term": {"open": True}}}}
    index = site.create(mappings={"properties": properties}, aliases=filtered)
    site.put(index, {id: PUMP | {"open": id != "out"} for id in ("in", "out", "leaving")})
    profile = rig.init(alias)
    watcher = rig.watcher(profile)
    rig.until(watcher, lambda: rig.queue.sent, work=False)
    site.put(index, {"leaving": PUMP | {"open": False}})
    rig.settle(watcher, profile)
    assert tags(site, index) == {"in": ["heat pump"], "out": None, "leaving": None}
    assert rig.backfill(index).processed == 0


def test_rollover_under_new_only_with_a_strict_template(rig, site):
    alias, first, second = site.name("log"), site.name("log-000001"), site.name("log-000002")
    site.create("log-000001", aliases={alias: {"is_write_index": True}})
    profile = rig.init(alias)
    watcher = rig.watcher(profile, new_only=True)
    rig.settle(watcher, profile, first)
    site.put(alias, {"before": PUMP})
    strict = {"dynamic": "strict", "properties": {"text": {"type": "text"}}}
    site.ask(
        "POST", f"/{alias}/_rollover", {"mappings": strict, "settings": {"number_of_replicas": 0}}
    )
    site.put(alias, {"after": WALL})
    rig.settle(watcher, profile, first, second)
    assert tags(site, alias) == {"before": ["heat pump"], "after": ["sea wall"]}


def test_a_data_stream(rig, site):
    stream = site.name("stream")
    template = {"index_patterns": [stream], "data_stream": {}, "priority": 900}
    site.ask("PUT", f"/_index_template/{stream}", template)
    try:
        site.put(stream, {"a": PUMP | {"@timestamp": 1}}, action="create")
        watcher = rig.watcher(rig.init(stream))
        site.ask("POST", f"/{stream}/_rollover")
        site.put(stream, {"b": WALL | {"@timestamp": 2}}, action="create")
        rig.until(watcher, lambda: tags(site, stream) == {"a": ["heat pump"], "b": ["sea wall"]})
        site.enricher("remove", stream, "--yes")
        assert tags(site, stream) == {"a": None, "b": None}
    finally:
        # Without the data-streams module, Elasticsearch makes streams but cannot delete them.
        site.http.delete(f"/_data_stream/{stream}")
        site.http.delete(f"/_index_template/{stream}")


def test_required_routing_and_nested_documents(rig, site):
    mappings = {"_routing": {"required": True}, "properties": {"parts": {"type": "nested"}}}
    index = site.create(shards=3, mappings=mappings)
    for n in range(4):
        site.put(index, {str(n): {"parts": [PUMP, {"text": None}]}}, routing=f"é{n}")
    profile = rig.init(index, fields=("parts.text",))
    rig.settle(rig.watcher(profile), profile)
    assert list(tags(site, index).values()) == [["heat pump"]] * 4


def test_parents_and_children(rig, site):
    need_modules(site, "parent-join")
    family = {"type": "join", "relations": {"post": "reply"}}
    index = site.create(shards=3, mappings={"properties": {"family": family}})
    reply = {"family": {"name": "reply", "parent": "p"}}
    site.put(index, {"p": PUMP | {"family": "post"}, "r": WALL | reply}, routing="p")
    rig.init(index, fields=("text",))
    rig.backfill(index)
    assert tags(site, index) == {"p": ["heat pump"], "r": ["sea wall"]}


@pytest.mark.parametrize("kinds", [["default"], ["default", "final"]])
def test_ingest_pipelines_do_not_run_again(rig, site, kinds):
    need_modules(site, "ingest-common")
    pipeline = site.name("append")
    append = {"set": {"field": "trail", "value": "{{trail}}x"}}
    site.ask("PUT", f"/_ingest/pipeline/{pipeline}", {"processors": [append]})
    try:
        index = site.create(settings={f"{kind}_pipeline": pipeline for kind in kinds})
        site.put(index, {"a": PUMP})
        rig.init(index, ignore_versions="final" in kinds)
        rig.backfill(index)
        source = site.sources(index)["a"]
        assert (source["trail"], source["keyphrases"]) == ("x" * len(kinds), ["heat pump"])
    finally:
        site.http.delete(f"/{site.name()}")
        site.ask("DELETE", f"/_ingest/pipeline/{pipeline}")


def test_a_recreated_index_is_checked_and_mapped_again(rig, site, caplog):
    index = site.create()
    site.put(index, many(10))
    profile = rig.init(index)
    watcher = rig.watcher(profile)
    rig.settle(watcher, profile)
    site.ask("DELETE", f"/{index}")
    rig.step(watcher, 6)
    assert site.http.get(f"/{index}").status_code == 404

    site.put(site.create(mappings={"_source": {"excludes": ["vector"]}}), {"a": WALL})
    rig.step(watcher, 10)
    assert (site.writes(index), caplog.text.count("would erase it")) == (1, 1)
    assert not rig.queue.depth("live") + rig.queue.depth("backlog")

    site.ask("DELETE", f"/{index}")
    site.put(site.create(), {"a": WALL})
    rig.settle(watcher, profile)
    assert tags(site, index) == {"a": ["sea wall"]}
    mapped = site.ask("GET", f"/{index}/_mapping")[index]["mappings"]["properties"]
    assert mapped["keyphrases"]["type"] == "keyword"


def test_an_overlap_that_arises_later_starts_no_fight(rig, site, caplog):
    alias = site.name("alias")
    site.create("first", aliases={alias: {}})
    taken = site.create("taken")
    site.put(taken, {"a": PUMP})
    by_alias, by_name = rig.init(alias, options={"top": 3}), rig.init(taken)
    site.ask("PUT", f"/{taken}/_alias/{alias}")
    watcher = rig.watcher(by_alias, by_name)
    rig.settle(watcher, by_name)
    assert site.writes(taken) == 2
    assert site.sources(taken)["a"]["keyphrases_meta"]["profile"] == by_name.digest
    assert "already has the profile" in caplog.text


def test_a_closed_index_holds_up_no_other_behind_the_alias(rig, site):
    alias = site.name("alias")
    closed, still_open = (site.create(name, aliases={alias: {}}) for name in ("closed", "open"))
    site.put(closed, {"a": PUMP})
    profile = rig.init(alias)
    site.ask("POST", f"/{closed}/_close")
    watcher = rig.watcher(profile)
    site.put(still_open, {"b": WALL})
    rig.settle(watcher, profile, still_open)
    site.ask("POST", f"/{closed}/_open")
    rig.settle(watcher, profile, closed)
    assert tags(site, alias) == {"a": ["heat pump"], "b": ["sea wall"]}


def test_a_shrunk_index_has_equal_sequence_numbers(rig, site):
    index, shrunk = site.create(shards=4), site.name("shrunk")
    site.put(index, many(150))
    node = site.ask("GET", f"/_cat/shards/{index}", format="json")[0]["node"]
    gathered = {"index.blocks.write": True, "index.routing.allocation.require._name": node}
    site.ask("PUT", f"/{index}/_settings", gathered)
    site.ask("GET", f"/_cluster/health/{index}", wait_for_no_relocating_shards="true")
    settings = {
        "index.number_of_shards": 1,
        "index.blocks.write": None,
        "index.max_result_window": 10,
    }
    site.ask("POST", f"/{index}/_shrink/{shrunk}", {"settings": settings})
    site.ask("GET", f"/_cluster/health/{shrunk}", wait_for_status="yellow")
    profile = rig.init(shrunk)
    rig.settle(rig.watcher(profile), profile)
    assert rig.status(shrunk).fresh == 150


def test_a_restore_keeps_the_uuid_and_reuses_sequence_numbers(rig, site):
    repository = f"/_snapshot/{site.prefix}"
    made = site.http.put(repository, json={"type": "fs", "settings": {"location": site.prefix}})
    if not made.is_success:
        pytest.skip("this cluster has no path.repo for a snapshot repository")
    index = site.create()
    site.put(index, many(3))
    site.ask("PUT", f"{repository}/one", {"indices": index}, wait_for_completion="true")
    profile = rig.init(index)
    watcher = rig.watcher(profile)
    rig.settle(watcher, profile)
    site.ask("POST", f"/{index}/_close")
    site.ask("POST", f"{repository}/one/_restore", {"indices": index}, wait_for_completion="true")
    site.ask("DELETE", repository)
    site.put(index, many(10, start=3))  # The checkpoint passes the old cursor again.
    rig.settle(watcher, profile)
    assert rig.status(index).fresh == 13


def test_a_shard_that_is_down_holds_up_no_other_and_is_done_later(rig, site):
    nodes = len(site.ask("GET", "/_cat/nodes", format="json"))
    limit = "index.routing.allocation.total_shards_per_node"
    index = site.name()
    settings = {"number_of_shards": nodes + 1, "number_of_replicas": 0, limit: 1}
    site.ask("PUT", f"/{index}", {"settings": settings}, wait_for_active_shards="0")

    def accepted(routing):
        params = {"routing": routing, "timeout": "50ms"}
        return site.http.put(f"/{index}/_doc/{routing}", json=PUMP, params=params).is_success

    routings = iter(range(1000))
    wait_until(lambda: accepted(next(routings)))

    def searched(query):
        hits = site.ask("POST", f"/{index}/_search", {"query": query})["hits"]["hits"]
        return [hit["_source"].get("keyphrases") for hit in hits]

    wait_until(lambda: searched({"match_all": {}}))
    watcher = rig.watcher(rig.init(index))
    rig.until(watcher, lambda: searched({"match_all": {}}) == [["heat pump"]])
    assert not [each for each in rig.requests if each.path == f"/{index}/_refresh"]

    site.ask("PUT", f"/{index}/_settings", {limit: None})
    site.ask("GET", f"/_cluster/health/{index}", wait_for_status="green")
    site.put(index, many(12))
    rig.until(watcher, lambda: all(tags(site, index).values()))


def test_segment_replication_is_read_from_the_primary(rig, site):
    if rig.cluster.product != "OpenSearch":
        pytest.skip("segment replication is OpenSearch's")
    index = site.create(settings={"replication.type": "SEGMENT"})
    site.put(index, {"a": PUMP})
    rig.init(index)
    rig.backfill(index)
    assert {each.params.get("preference") for each in rig.requests} == {None, "_shards:0|_primary"}
    assert tags(site, index) == {"a": ["heat pump"]}


@pytest.mark.parametrize(
    ("endpoint", "status"), [("/_stats/docs", 403), ("/_refresh", 403), ("/_stats/docs", 410)]
)
def test_a_cluster_that_refuses_stats_or_refresh_is_swept(rig, site, caplog, endpoint, status):
    index = site.create(shards=3)
    site.put(index, many(80))
    profile = rig.init(index)
    refusal = Response(status, {}, json.dumps({"error": {"type": "security_exception"}}))
    rig.intercept = lambda request: request.path.endswith(endpoint) and refusal
    rig.tune(sweep_interval=2)
    with pytest.raises(EnricherError, match="--new-only needs"):
        rig.step(rig.watcher(profile, new_only=True))
    watcher = rig.watcher(profile)
    rig.until(watcher, lambda: all(tags(site, index).values()))
    assert "is swept every 2 s" in caplog.text
    site.ask("POST", f"/{index}/_update/7", {"doc": WALL})
    rig.until(watcher, lambda: tags(site, index)["7"] == ["sea wall"])

    site.put(index, many(40, start=80))
    rig.backfill(index)
    assert all(tags(site, index).values())
