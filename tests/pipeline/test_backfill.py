"""Backfill in place, and `status`."""

import pytest

from enricher import EnricherError
from enricher.pipeline.backfill import in_place
from enricher.pipeline.state import profiles
from tests.pipeline.rig import PUMP, WALL, is_write_to, many, once


@pytest.fixture
def index(rig, site):
    name = site.create(shards=2)
    site.put(name, many(60))
    rig.init(name)
    rig.tune(batch_documents=5, batches_in_flight=2)
    return name


def interrupt_at(count):
    def progress(done, total):
        if done >= count:
            raise KeyboardInterrupt

    return progress


def test_it_tags_what_is_stale_and_a_second_one_writes_nothing(rig, site, index):
    shown = []
    report = rig.backfill(index, lambda done, total: shown.append((done, total)))
    assert (report.documents, report.processed, site.writes(index)) == (60, 60, 120)
    assert shown == sorted(shown)
    assert shown[0][0] < 60 == shown[-1][0]
    assert rig.backfill(index).processed == 0
    assert site.writes(index) == 120


@pytest.mark.parametrize("redo", ["none", "all"])
def test_interrupted_it_resumes_without_redoing_work(rig, site, index, redo):
    if redo == "all":
        rig.backfill(index)
    before = site.writes(index)
    with pytest.raises(KeyboardInterrupt):
        rig.backfill(index, interrupt_at(25), redo=redo)
    rig.queue.wipe()
    first = site.writes(index) - before
    assert 25 <= first < 60
    assert rig.backfill(index, redo=redo).processed == 60 - first
    assert site.writes(index) - before == 60


def test_a_finished_force_can_be_forced_again(rig, index):
    assert [rig.backfill(index, redo="all").processed for _ in range(2)] == [60, 60]


def test_a_query_narrows_it_and_a_wrong_one_fails_first(rig, site, index):
    with pytest.raises(EnricherError, match="unknown query"):
        rig.backfill(index, query={"nonsense": {}})
    rig.backfill(index, query={"range": {"n": {"lt": 4}}})
    assert sorted(i for i, each in site.sources(index).items() if "keyphrases" in each) == list(
        "0123"
    )


def test_the_rate_limit(rig, index):
    rig.backfill(index, rate=4)
    assert 13 <= rig.clock.time <= 20


def test_a_document_edited_meanwhile_is_not_missed(rig, site, index):
    def edit_all():
        site.bulk(
            index, [x for n in range(60) for x in ({"update": {"_id": str(n)}}, {"doc": WALL})]
        )

    rig.intercept = once(lambda request: is_write_to(request, index), edit_all)
    rig.backfill(index)
    assert [each["keyphrases"] for each in site.sources(index).values()] == [["sea wall"]] * 60


def test_it_stops_when_the_profile_changes_under_it(rig, index):
    with pytest.raises(EnricherError, match="changed or removed meanwhile"):
        rig.backfill(index, lambda *_: rig.init(index, options={"top": 1}))


def test_a_blocked_index_is_skipped_with_the_reason_and_the_rest_done(rig, site):
    blocked, free = site.create("a"), site.create("b")
    for each in (blocked, free):
        site.put(each, {"x": PUMP})
    site.ask("PUT", f"/{blocked}/_settings", {"index.blocks.write": True})
    rig.init(site.name("*"))
    report = rig.backfill(site.name("*"))
    assert report.processed == 1
    assert "index.blocks.write" in report.skipped[blocked]


def test_recorded_failures_are_tried_again_only_on_request(rig, site, index):
    site.put(index, {"own": PUMP | {"keyphrases": "mine"}})
    assert [rig.backfill(index).processed for _ in range(2)] == [61, 0]
    assert rig.backfill(index, redo="failed").processed == 1
    assert site.sources(index)["own"]["keyphrases"] == "mine"


@pytest.mark.french
def test_a_language_added_later_is_picked_up(rig, site):
    index = site.create()
    french = "Les énergies renouvelables progressent dans toute la région depuis des années."
    site.put(index, {"fr": {"text": french}})
    rig.init(index, options={"language": "auto", "languages": ("en",)})
    rig.backfill(index)
    assert rig.status(index).statuses == {"unsupported_language": 1}
    rig.init(index, options={"language": "auto", "languages": ("en", "fr")})
    rig.backfill(index)
    assert "énergie renouvelable" in site.sources(index)["fr"]["keyphrases"]


def test_a_preview_counts_and_writes_nothing(rig, site, index):
    rig.backfill(index, query={"range": {"n": {"lt": 10}}})
    site.put(index, {"0": WALL, "own": PUMP | {"keyphrases": "mine"}})
    before = site.writes(index), site.writes(rig.settings.state_index)
    scope = profiles.scope(rig.cluster, index)
    found = in_place.preview(rig.cluster, rig.clock, scope, in_place.Request(), 3)
    assert (found.documents, found.stale, found.own_value, len(found.samples)) == (61, 51, 1, 3)
    forced = in_place.preview(rig.cluster, rig.clock, scope, in_place.Request(redo="all"), 0)
    assert forced.stale == 60
    assert (site.writes(index), site.writes(rig.settings.state_index)) == before


def test_status_sees_an_edit_that_the_watcher_has_not_reached(rig, site, index):
    assert (rig.status(index).stale, rig.status(index).lag) == (60, None)
    profile = profiles.load(rig.cluster, index)
    rig.settle(rig.watcher(profile), profile)
    site.ask("POST", f"/{index}/_update/1", {"doc": WALL})
    site.ask("POST", f"/{index}/_update/2", {"doc": {"n": -1}})
    found = rig.status(index)
    assert (found.documents, found.fresh, found.stale, found.lag, found.exact) == (
        60,
        59,
        1,
        2,
        True,
    )
