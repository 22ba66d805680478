"""Our writes leave `_version` as it was, and lose no race with a document's owner."""

import json

import pytest

from enricher import EnricherError
from enricher.pipeline.write.worker import Worker
from tests.pipeline.rig import PUMP, WALL, Clock, answer, is_rewrite_of, is_write_to, many, once
from tests.pipeline.test_other_values import set_final_pipeline
from tests.pipeline.test_reindex import copy

GTE = {"version": 5, "version_type": "external_gte"}
FORGETFUL = {"gc_deletes": "0ms"}


def versions(site, index):
    return {id: site.get(index, id)["_version"] for id in site.hits(index)}


def forget_delete(site, index):
    """Returns once the shard no longer knows that `a` was deleted, as its clock is coarse."""
    site.ask("DELETE", f"/{index}/_doc/a", version=6, version_type="external")
    probe = {"version": 1, "version_type": "external"}
    while site.http.delete(f"/{index}/_doc/a", params=probe).status_code == 409:
        pass


@pytest.mark.parametrize("first", [0, 1, 1_700_000_000_000])
def test_the_owners_next_version_is_taken_after_any_number_of_our_writes(site, first):
    index = site.create(shards=2)
    site.put(index, many(60), version=first, version_type="external")
    site.enricher("backfill", index, "--language", "en", "--workers", 1)
    site.enricher("backfill", index, "--force", "--workers", 1)
    assert site.writes(index) == 3 * 60 and set(versions(site, index).values()) == {first}
    following = {"version": first + 1, "version_type": "external"}
    site.put(index, dict.fromkeys(many(30), WALL), **following)
    site.bulk(index, [{"delete": {"_id": id, **following}} for id in many(30, start=30)])
    assert site.sources(index) == dict.fromkeys(many(30), WALL)


def test_removal_and_a_copy_keep_versions_too(rig, site):
    index, new = site.create(), site.name("new")
    site.put(index, many(2), version=1000, version_type="external")
    site.put(index, {"a": PUMP}, version=0, version_type="external")
    before = versions(site, index)
    rig.init(index)
    rig.backfill(index)
    copy(rig, index, new)
    site.enricher("remove", index, "--yes")
    assert versions(site, index) == before == versions(site, new)
    assert site.sources(index) == many(2) | {"a": PUMP}


def test_a_copy_follows_a_version_that_rose_stayed_or_started_again(rig, site):
    index, new = site.create(settings=FORGETFUL), site.name("new")
    site.put(index, dict.fromkeys("abc", PUMP), **GTE)
    rig.init(index)
    copy(rig, index, new)
    forget_delete(site, index)
    site.put(index, {"a": WALL}, version=2, version_type="external")
    site.put(index, {"b": WALL}, **GTE)
    site.put(index, {"c": PUMP}, version=9, version_type="external")
    copy(rig, index, new)
    assert versions(site, new) == {"a": 2, "b": 5, "c": 9}
    assert [site.sources(new)[id]["text"] for id in "ab"] == [WALL["text"]] * 2


@pytest.fixture
def queued(rig, site):
    """A forgetful index whose document `a`, at version 5, is waiting in the queue."""
    index = site.create(settings=FORGETFUL)
    site.put(index, {"a": PUMP}, **GTE)
    profile = rig.init(index)
    watcher = rig.watcher(profile)
    rig.until(watcher, lambda: rig.queue.sent, work=False)
    return index, lambda: rig.settle(watcher, profile)


def rewrite(site, index):
    site.put(index, {"a": WALL}, **GTE)


def recreate(site, index):
    forget_delete(site, index)
    site.put(index, {"a": WALL})


@pytest.mark.parametrize("change", [rewrite, forget_delete, recreate])
def test_what_the_owner_did_during_extraction_is_not_written_over(rig, site, queued, change):
    index, _ = queued
    rig.intercept = once(lambda r: r.path == f"/{index}/_mapping", lambda: change(site, index))
    rig.work()
    assert not any(is_rewrite_of(each, index) for each in rig.requests)
    assert site.sources(index) == ({} if change is forget_delete else {"a": WALL})


@pytest.mark.parametrize("change", [rewrite, forget_delete, recreate])
def test_a_write_that_was_overtaken_after_its_check_is_undone(rig, site, queued, change):
    index, settle = queued
    rig.intercept = once(lambda r: is_rewrite_of(r, index), lambda: change(site, index))
    rig.work()
    assert site.sources(index) == ({} if change is forget_delete else {"a": WALL})
    settle()
    tags = [each["keyphrases"] for each in site.sources(index).values()]
    assert tags == ([] if change is forget_delete else [["sea wall"]])


def test_without_the_right_to_delete_no_text_comes_back(rig, site, queued, caplog):
    index, _ = queued
    denial = answer({"error": {"type": "security_exception"}}, 403)
    race = once(lambda r: is_rewrite_of(r, index), lambda: forget_delete(site, index))
    rig.intercept = lambda r: denial if (r.body or b"").startswith(b'{"delete"') else race(r)
    rig.work()
    assert site.sources(index) == {"a": {}} and "Delete it again" in caplog.text


def test_a_write_that_reaches_the_indexs_successor_is_undone(rig, site, queued):
    index, _ = queued

    def replace_index():
        site.ask("DELETE", f"/{index}")
        rewrite(site, site.create())

    rig.intercept = once(lambda request: is_write_to(request, index), replace_index)
    rig.work()
    assert site.sources(index) == {"a": WALL}


def test_the_undoing_outlasts_overload_and_yields_to_a_newer_write(rig, site, queued):
    index, _ = queued
    newer, refusals = {"text": "Newer."}, []

    def intercept(request):
        if is_rewrite_of(request, index) and not site.writes(index) > 1:
            rewrite(site, index)
        elif is_write_to(request, index) and site.writes(index) == 3:
            refusals.append(request)
            if len(refusals) < 10:
                return answer({"error": {"type": "rejected_execution_exception"}}, 429)
            site.put(index, {"a": newer}, **GTE)
        return None

    rig.intercept = intercept
    rig.work()
    assert (len(refusals), site.sources(index)) == (10, {"a": newer})


def test_a_write_whose_check_has_grown_old_is_checked_again(rig, site, queued):
    index, _ = queued
    clock = Clock()
    rig.worker = Worker(rig.cluster, clock)

    def pause(request):
        """The worker sleeps through a delete, just after its check has passed."""
        passed = rig.real.client(request)
        forget_delete(site, index)
        clock.time += 2
        return passed

    def is_check(request):
        return is_write_to(request, index) and b'"_id": "a"' in request.body

    rig.intercept = once(is_check, lambda: pause(rig.requests[-1]))
    rig.work()
    assert sum(map(is_check, rig.requests)) == 2
    assert not any(is_rewrite_of(each, index) for each in rig.requests)


@pytest.mark.parametrize("command", ["init", "backfill", "run"])
def test_under_a_final_pipeline_nothing_is_written_and_both_remedies_are_named(site, command):
    index = site.create()
    site.put(index, many(2))
    set_final_pipeline(site, index)
    said = site.enricher(command, index, code=1, own_process=command == "run").stderr
    assert "'stamps'" in said and "--ignore-versions" in said and "--ingest-only" in said
    assert site.writes(index) == 2 and "keyphrases" not in site.http.get(f"/{index}").text


def test_the_users_word_lets_tagging_go_on_under_a_final_pipeline(rig, site):
    index = site.create()
    site.put(index, many(2))
    set_final_pipeline(site, index)
    site.enricher("init", index, "--language", "en", "--ignore-versions")
    assert rig.backfill(index).processed == 2 and rig.status(index).fresh == 2
    assert "'stamps'" in site.enricher("init", index, "--no-ignore-versions", code=1).stderr


def test_a_running_worker_follows_the_users_word_either_way(rig, site):
    index = site.create()
    for id, ignored in enumerate([True, False, True]):
        rig.init(index, ignore_versions=ignored)
        site.put(index, {id: PUMP}, **GTE)
        rig.backfill(index)
        assert site.get(index, id)["_version"] == 5 + ignored


def test_the_flag_on_a_copy_or_a_removal_raises_no_version_that_can_be_kept(rig, site):
    index, new = site.create(), site.name("new")
    site.put(index, {"a": PUMP}, **GTE)
    site.enricher("backfill", index, "--to", new, "--ignore-versions", "--language", "en")
    for name in (index, new):
        rig.backfill(name, redo="all")
        site.enricher("remove", name, "--yes", "--ignore-versions")
        assert versions(site, name) == {"a": 5}


def test_a_final_pipeline_that_comes_later_stops_workers_and_the_backfill(rig, site):
    index = site.create()
    site.put(index, many(2))
    rig.init(index)

    def work():
        set_final_pipeline(site, index)
        while rig.queue.waiting["backlog"]:
            with pytest.raises(EnricherError, match="--ignore-versions"):
                rig.worker.enrich(rig.queue.waiting["backlog"].popleft())

    rig.work = work
    with pytest.raises(EnricherError, match="--ignore-versions"):
        rig.backfill(index)
    assert site.writes(index) == 2
    assert "--ignore-versions" in rig.status(index).problem


def test_external_versions_draw_a_warning_only_where_the_user_has_denied_them(site):
    index = site.create()
    site.put(index, many(5), version=1000, version_type="external")
    assert "external versions" not in site.enricher("init", index, "--language", "en").stderr
    assert "external versions" in site.enricher("init", index, "--ignore-versions").stderr
    checks = json.loads(site.enricher("doctor", "--json").stdout)["checks"]
    assert [each["check"] for each in checks if each["status"] != "ok"] == ["writers"]
    assert "--no-ignore-versions" in site.enricher("status").stdout


def test_the_engine_takes_no_guard_beside_an_external_version(site):
    """Why a whole write needs a check before it, and a way back."""
    index = site.create()
    site.put(index, {"a": PUMP}, **GTE)
    guarded = GTE | {"if_seq_no": 0, "if_primary_term": 1}
    assert site.http.put(f"/{index}/_doc/a", json=PUMP, params=guarded).status_code == 400
