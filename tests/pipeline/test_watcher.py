"""The watcher's rules: every kind of write, the cursor, and the queue as a mere hint."""

import json
from contextlib import contextmanager

import pytest

from enricher.engine.clients import Response
from tests.pipeline.rig import PUMP, WALL, many
from tests.support.modules import need_modules


def started(rig, index, **options):
    profile = rig.init(index)
    watcher = rig.watcher(profile, **options)
    rig.settle(watcher, profile)
    return profile, watcher


@contextmanager
def caught(rig, site, *ids):
    """Gives an index of tagged documents, and checks that their change to WALL is followed."""
    index = site.create(shards=2)
    profile, watcher = started(rig, index)

    def assert_all(keyphrase):
        rig.settle(watcher, profile)
        found = {id: each["keyphrases"] for id, each in site.sources(index).items()}
        assert found == {id: [keyphrase] for id in ids}

    site.put(index, dict.fromkeys(ids, PUMP))
    assert_all("heat pump")
    yield index
    assert_all("sea wall")


def test_every_kind_of_write_is_caught(rig, site):
    with caught(rig, site, "index", "update", "bulk-update", "read-first") as index:
        site.put(index, {"index": WALL})
        site.ask("POST", f"/{index}/_update/update", {"doc": WALL})
        site.bulk(index, [{"update": {"_id": "bulk-update"}}, {"doc": WALL}])
        site.put(index, {"read-first": site.get(index, "read-first")["_source"] | WALL})


def test_the_engines_own_writes_are_caught(rig, site):
    need_modules(site, "reindex", "lang-painless")
    with caught(rig, site, "by-query", "reindex") as index:
        script = {"source": "ctx._source.text = params.text", "params": WALL}
        by_query = {"query": {"ids": {"values": ["by-query"]}}, "script": script}
        site.ask("POST", f"/{index}/_update_by_query", by_query)
        other = site.create("other")
        site.put(other, {"reindex": WALL})
        site.ask("POST", "/_reindex", {"source": {"index": other}, "dest": {"index": index}})


def test_another_fields_edit_causes_no_write_and_rest_causes_no_request_but_looks(rig, site):
    index = site.create()
    site.put(index, many(3))
    profile, watcher = started(rig, index)
    site.ask("POST", f"/{index}/_update/1", {"doc": {"n": 99}})
    writes = site.writes(index)
    rig.settle(watcher, profile)
    assert site.writes(index) == writes

    rig.requests.clear()
    rig.step(watcher, 20, seconds=5)
    assert {each.path.rsplit("/", 1)[1] for each in rig.requests if each.method != "GET"} == {
        "_mget"
    }


@pytest.mark.parametrize("dropped", [None, []])
def test_keyphrases_that_a_writer_dropped_come_back(rig, site, dropped):
    index = site.create()
    site.put(index, {"a": PUMP})
    profile, watcher = started(rig, index)
    site.ask("POST", f"/{index}/_update/a", {"doc": {"keyphrases": dropped}})
    rig.settle(watcher, profile)
    assert site.sources(index)["a"]["keyphrases"] == ["heat pump"]


def test_the_checkpoint_is_read_before_the_refresh(rig, site):
    index = site.create(settings={"refresh_interval": -1})
    rig.tune(slow_refresh_interval=0.1)
    profile, watcher = started(rig, index)
    written = []

    def write_before_each_checkpoint(request):
        if request.path.endswith("/_stats/docs") and len(written) < 5:
            written.append(site.ask("POST", f"/{index}/_doc", PUMP)["_id"])

    rig.intercept = write_before_each_checkpoint
    rig.until(watcher, lambda: len(written) == 5)
    rig.settle(watcher, profile)
    assert [each["keyphrases"] for each in site.sources(index).values()] == [["heat pump"]] * 5


def test_it_refreshes_no_more_often_than_the_index_does(rig, site):
    index = site.create(settings={"refresh_interval": "30s"})
    _, watcher = started(rig, index)
    rig.requests.clear()
    for _ in range(10):
        site.ask("POST", f"/{index}/_doc", PUMP)
        rig.step(watcher, seconds=7)
    assert sum(each.path == f"/{index}/_refresh" for each in rig.requests) == 2


def test_the_cursor_waits_for_the_work_and_a_lost_queue_loses_nothing(rig, site):
    index = site.create()
    profile, watcher = started(rig, index)
    site.put(index, many(5))
    rig.until(watcher, lambda: rig.queue.sent, work=False)
    rig.step(watcher, 10, seconds=4)
    assert len(rig.queue.sent) == 1, "what still waits in the queue is not sent again"
    assert rig.cursors(profile, index).shards[0].live == -1

    rig.queue.wipe()
    rig.settle(watcher, profile)
    assert len(site.tagged(index, 5)) == 5


def test_a_successor_resumes_at_the_cursor(rig, site):
    index = site.create()
    site.put(index, many(30))
    profile, _ = started(rig, index)
    site.put(index, {"late": WALL})
    rig.requests.clear()
    rig.settle(rig.watcher(profile), profile)
    assert site.sources(index)["late"]["keyphrases"] == ["sea wall"]
    searches = [json.loads(each.body) for each in rig.requests if "preference" in each.params]
    assert (
        min(each["query"]["bool"]["filter"][0]["range"]["_seq_no"]["gt"] for each in searches) == 59
    )


def test_a_second_watcher_stands_by_and_takes_over_from_a_dead_one(rig, site):
    index = site.create()
    profile, first = started(rig, index)
    second = rig.watcher(profile)
    site.put(index, many(5))
    rig.until(first, lambda: rig.queue.sent, work=False)
    for _ in range(20):
        rig.step(first)
        rig.step(second)
    assert len(rig.queue.sent) == 1

    rig.queue.wipe()
    rig.settle(second, profile)
    assert len(site.tagged(index, 5)) == 5
    site.put(index, {"late": WALL})
    rig.until(first, lambda: "keyphrases" in site.get(index, "late")["_source"])


def test_new_documents_do_not_wait_behind_the_backlog(rig, site):
    index = site.create()
    site.put(index, many(60))
    rig.tune(batch_documents=5, batches_in_flight=3)
    profile = rig.init(index)
    watcher = rig.watcher(profile)
    rig.step(watcher, 3)
    site.put(index, {"new": WALL})
    rig.until(watcher, lambda: rig.queue.depth("live"), work=False)
    assert rig.queue.depth("backlog") == 3
    rig.work("live")
    assert [id for id, each in site.sources(index).items() if "keyphrases" in each] == ["new"]
    rig.settle(watcher, profile)
    assert len(site.tagged(index, 61)) == 61


def test_batches_are_bounded_by_characters_too(rig, site):
    index = site.create()
    site.put(index, {str(n): {"text": "Heat pumps. " * 50} for n in range(6)})
    rig.tune(batch_characters=1300)
    started(rig, index)
    assert [len(each.refs) for each in rig.queue.sent] == [2, 2, 2]


def test_new_only_leaves_the_backlog_for_a_later_run(rig, site):
    index = site.create()
    site.put(index, {"old": PUMP})
    profile, watcher = started(rig, index, new_only=True)
    site.put(index, {"new": WALL})
    rig.settle(watcher, profile)
    assert [id for id, each in site.sources(index).items() if "keyphrases" in each] == ["new"]
    rig.until(rig.watcher(profile), lambda: "keyphrases" in site.get(index, "old")["_source"])


def test_a_changed_profile_serves_new_writes_and_leaves_old_documents(rig, site):
    index = site.create()
    text = {"text": "Heat pumps need a cylinder. Gas boilers need a flue."}
    site.put(index, {"old": text})
    profile, watcher = started(rig, index)
    rig.init(index, options={"top": 1})
    site.put(index, {"new": text})
    rig.settle(watcher, profile)
    sources = site.sources(index)
    assert len(sources["new"]["keyphrases"]) == 1 < len(sources["old"]["keyphrases"])


def test_an_outage_is_waited_out_with_back_off(rig, site, caplog):
    index = site.create()
    profile, watcher = started(rig, index)
    site.put(index, many(3))
    rig.intercept = lambda request: Response(503, {}, b"")
    rig.requests.clear()
    rig.step(watcher, 200, seconds=0.25)
    assert 5 < len(rig.requests) < 15
    assert caplog.text.count("Waiting to try again") == 1
    assert not watcher.healthy
    rig.intercept = lambda request: None
    rig.settle(watcher, profile)
    assert watcher.healthy
    assert len(site.tagged(index, 3)) == 3


def test_a_shard_that_does_not_answer_holds_its_cursor(rig, site):
    index = site.create()
    profile, watcher = started(rig, index)
    site.put(index, many(3))
    partial = json.dumps({"_shards": {"total": 1, "successful": 0}, "hits": {"hits": []}})
    rig.intercept = lambda request: request.path.endswith("_search") and Response(200, {}, partial)
    rig.step(watcher, 20)
    assert rig.cursors(profile, index).shards[0].live == -1
    rig.intercept = lambda request: None
    rig.settle(watcher, profile)
    assert len(site.tagged(index, 3)) == 3


def test_a_write_that_a_failover_undoes_leaves_no_document_behind(rig, site):
    index = site.create()
    profile, watcher = started(rig, index)
    site.put(index, {"a": PUMP})
    rig.until(watcher, lambda: rig.queue.sent, work=False)
    rig.queue.wipe()

    def pretend(term, highest):
        """The engine as it would answer while it held a write to `a` that no replica has."""

        def intercept(request):
            if request.path not in (f"/{index}/_stats/docs", f"/{index}/_mget"):
                return None
            answer = json.loads(rig.real.client(request).body)
            for document in answer.get("docs", []):
                document["_seq_no"] += highest
            for copy in answer.get("indices", {}).get(index, {}).get("shards", {}).get("0", []):
                copy["seq_no"]["max_seq_no"] += highest
                copy["retention_leases"]["primary_term"] = term
            return Response(200, {}, json.dumps(answer).encode())

        return intercept

    rig.intercept = pretend(term=1, highest=1)
    rig.step(watcher, 20)
    assert rig.cursors(profile, index).shards[0].live == -1
    rig.intercept = pretend(term=2, highest=0)
    rig.settle(watcher, profile)
    assert site.sources(index)["a"]["keyphrases"] == ["heat pump"]


def test_a_gateways_404_during_a_restart_is_an_outage_not_a_refusal(rig, site, caplog):
    index = site.create()
    site.put(index, {"old": PUMP})
    profile, watcher = started(rig, index)
    rig.intercept = lambda request: Response(404, {}, b"404 page not found")
    rig.step(watcher, 10)
    rig.intercept = lambda request: None
    site.put(index, {"new": WALL})
    rig.settle(watcher, profile)
    assert "swept" not in caplog.text


def test_slow_workers_cause_no_resending(rig, site):
    index = site.create()
    site.put(index, many(12))
    rig.tune(batch_documents=1, resend_after=10)
    watcher = rig.watcher(rig.init(index))
    rig.until(watcher, lambda: len(rig.queue.sent) == 12, work=False)
    while rig.queue.depth("backlog"):
        taken = rig.queue.waiting["backlog"].popleft()
        rig.step(watcher, 3, seconds=2)
        rig.worker.enrich(taken)
    assert len(rig.queue.sent) == 12
