"""What a worker writes, and what it must never write."""

import json

import pytest

from enricher import Extractor
from enricher.engine.clients import Response
from enricher.pipeline.batch import Batch
from tests.pipeline.rig import PUMP, WALL, is_write_to, many, once


@pytest.fixture
def queued(rig, site):
    """An index whose document `a` is waiting in the queue."""
    index = site.create()
    site.put(index, {"a": PUMP})
    profile = rig.init(index)
    watcher = rig.watcher(profile)
    rig.until(watcher, lambda: rig.queue.sent, work=False)
    return index, profile, watcher


def before_the_write(rig, index, action):
    rig.intercept = once(lambda request: is_write_to(request, index), lambda: action() and None)


def test_the_stored_fields(rig, site, queued):
    index, profile, _ = queued
    rig.work()
    source = site.sources(index)["a"]
    meta = source.pop("keyphrases_meta")
    assert source == PUMP | {"keyphrases": ["heat pump"]}
    assert (meta["status"], meta["language"], meta["format"]) == ("ok", "en", 1)
    assert len(meta["scores"]) == 1
    assert meta["fingerprint"] == profile.fingerprint(profile.text(PUMP))


def test_a_write_that_comes_between_wins_and_comes_round(rig, site, queued):
    index, profile, watcher = queued
    before_the_write(rig, index, lambda: site.put(index, {"a": WALL}))
    rig.work()
    assert site.sources(index) == {"a": WALL}
    rig.settle(watcher, profile)
    assert site.sources(index)["a"]["keyphrases"] == ["sea wall"]


def test_a_deleted_document_stays_deleted(rig, site, queued):
    index, profile, watcher = queued
    before_the_write(rig, index, lambda: site.ask("DELETE", f"/{index}/_doc/a"))
    rig.settle(watcher, profile)
    assert site.sources(index) == {}


@pytest.mark.parametrize("recreated", [False, True])
def test_an_index_deleted_during_extraction_is_not_written_to(rig, site, queued, recreated):
    index, _, _ = queued

    def delete():
        site.ask("DELETE", f"/{index}")
        if recreated:
            site.put(site.create(), {"a": WALL})

    rig.intercept = once(lambda request: request.path.endswith("index.uuid"), delete)
    rig.work()
    if recreated:
        assert site.sources(index) == {"a": WALL}
    else:
        assert site.http.get(f"/{index}").status_code == 404


def test_a_batch_sent_twice_is_written_once(rig, site, queued):
    index, _, _ = queued
    rig.queue.send(Batch.from_json(json.loads(json.dumps(rig.queue.sent[0].to_json()))), "live")
    rig.work()
    assert site.writes(index) == 2


@pytest.mark.parametrize("whole_request", [False, True])
def test_overload_is_retried(rig, site, queued, whole_request):
    index, _, _ = queued
    error = {"status": 429, "error": {"type": "rejected_execution_exception", "reason": "full"}}
    answer = (429, error) if whole_request else (200, {"items": [{"update": error}]})
    busy = Response(answer[0], {}, json.dumps(answer[1]).encode())
    rig.intercept = once(lambda request: is_write_to(request, index), lambda: busy)
    rig.work()
    assert site.sources(index)["a"]["keyphrases"] == ["heat pump"]


@pytest.mark.parametrize("block", ["index.blocks.write", "index.blocks.read_only"])
def test_a_block_fails_no_document_and_is_waited_out(rig, site, queued, block):
    index, profile, watcher = queued
    site.ask("PUT", f"/{index}/_settings", {block: True})
    try:
        rig.work()
        rig.step(watcher, 10, seconds=3)
        assert site.get(index, "a")["_source"] == PUMP
    finally:
        site.ask("PUT", f"/{index}/_settings", {block: None})
    rig.settle(watcher, profile)
    assert site.sources(index)["a"]["keyphrases_meta"]["status"] == "ok"


def test_a_users_own_value_is_kept_and_pins_no_cursor(rig, site, queued):
    index, profile, watcher = queued
    own = PUMP | {"keyphrases": ["mine"]}
    site.put(index, {"b": own})
    rig.settle(watcher, profile)
    assert site.sources(index)["b"] == own
    found = rig.status(index)
    assert (found.fresh, found.stale, found.failed) == (1, 0, 1)
    assert (found.failures[0].example, "own value" in found.failures[0].reason) == ("b", True)

    site.put(index, {"b": PUMP})
    rig.settle(watcher, profile)
    assert rig.status(index).failed == 0


def test_a_document_that_refuses_even_the_failed_mark_pins_no_cursor(rig, site):
    lenient = {"properties": {"n": {"type": "integer", "ignore_malformed": True}}}
    index = site.create(mappings=lenient)
    site.put(index, {"bad": PUMP | {"n": "many"}, "good": PUMP})
    strict = {"properties": {"n": {"type": "integer", "ignore_malformed": False}}}
    site.ask("PUT", f"/{index}/_mapping", strict)
    profile = rig.init(index)
    rig.settle(rig.watcher(profile), profile)
    assert site.sources(index)["bad"] == PUMP | {"n": "many"}
    found = rig.status(index)
    assert (found.fresh, found.failed, found.lag) == (1, 1, 0)
    assert "failed to parse field [n]" in found.failures[0].reason


def test_an_error_in_extraction_fails_that_document_alone(rig, site, monkeypatch):
    real = Extractor.extract_many

    def faulty(self, texts, languages=None):
        if [WALL["text"]] in texts:
            raise ZeroDivisionError("oops")
        return real(self, texts, languages)

    index = site.create()
    site.put(index, many(3) | {"bad": WALL})
    rig.init(index)
    with monkeypatch.context() as patch:
        patch.setattr(Extractor, "extract_many", faulty)
        rig.backfill(index)
    found = rig.status(index)
    assert (found.fresh, found.failed) == (3, 1)
    assert "oops" in found.failures[0].reason

    assert rig.backfill(index).processed == 0
    assert rig.backfill(index, redo="failed").processed == 1
    meta = site.sources(index)["bad"]["keyphrases_meta"]
    assert (meta["status"], meta["reason"]) == ("ok", None)


def test_awkward_ids_and_sources(rig, site):
    deep = {"leaf": 1}
    for _ in range(400):
        deep = {"a": deep}
    sources = {
        "a/b?c=d #é": PUMP,
        "..": {"text": ["Heat pumps.", None, 7]},
        "none": {"other": 1},
        "deep": PUMP | {"other": deep},
        "surrogate": {"text": "The heat pump failed. \ud83d"},
    }
    index = site.create(mappings={"dynamic": False})
    rig.init(index)
    site.put(index, sources)
    rig.backfill(index)
    found = site.sources(index)
    assert found.pop("none")["keyphrases_meta"]["status"] == "empty"
    for id, source in found.items():
        assert source["keyphrases"] == ["heat pump"], id
        assert source.items() >= sources[id].items(), id
    assert rig.backfill(index).processed == 0
