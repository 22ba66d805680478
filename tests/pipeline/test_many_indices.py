"""`status` and `backfill` over many indices, and `status` where some cannot be read."""

import json

import pytest

from enricher.app import coverage, status
from enricher.engine import indices
from enricher.engine.errors import UnreachableError
from enricher.engine.indices import Index
from enricher.pipeline.state import profiles
from tests.pipeline.rig import PUMP, WALL, many

COUNT = 8


@pytest.fixture
def names(rig, site):
    made = [site.create(f"i{n}") for n in range(COUNT)]
    for n, name in enumerate(made):
        site.put(name, many(n + 1))
    rig.init(site.name("*"))
    return made


def rows(rig, site):
    return status.rows(rig.cluster, status.scopes(rig.cluster, [site.name("*")]))


def test_each_index_is_counted_apart_in_as_few_requests_as_one(rig, site, names):
    assert sum(r.method == "PUT" and "_mapping" in r.path for r in rig.requests) == 1
    rig.backfill(site.name("*"))
    assert rig.clock.time <= 4 * 0.25  # They waited for the workers together, not each in turn.
    site.bulk(names[2], [{"update": {"_id": "0"}}, {"doc": WALL}], refresh="true")
    site.put(names[3], {"new": PUMP})
    rig.requests.clear()
    found = rows(rig, site)
    assert len(rig.requests) <= 15
    assert [(row["fresh"], row["stale"], row["exact"]) for row in found] == [
        (n + 1 - (n == 2), n in (2, 3), True) for n in range(COUNT)
    ]


def test_an_index_that_is_blocked_meanwhile_holds_no_other_up(rig, site, names):
    def block(done, total):
        site.ask("PUT", f"/{names[0]}/_settings", {"index.blocks.write": True})

    report = rig.backfill(site.name("*"), block)
    assert list(report.skipped) == names[:1]
    assert [row["stale"] for row in rows(rig, site)] == [1] + [0] * (COUNT - 1)


def test_an_index_with_a_shard_down_is_unknown_and_the_others_are_counted(rig, site, names):
    nowhere = {"index.routing.allocation.require._name": "nowhere", "number_of_replicas": 0}
    site.ask("PUT", f"/{site.name('down')}", {"settings": nowhere}, wait_for_active_shards=0)
    down, *others = json.loads(site.enricher("status", "--json").stdout)["indices"]
    assert [down[name] for name in ("documents", "fresh", "stale", "failed", "coverage")] == [
        None
    ] * 5
    assert down["problem"] and not down["exact"]
    assert [row["documents"] for row in others] == list(range(1, COUNT + 1))
    assert "unknown" in site.enricher("status").stdout.splitlines()[1]


def test_a_cluster_that_goes_away_is_not_asked_again_for_each_index(rig, site, names):
    def unreachable(request):
        raise UnreachableError("Cannot reach it.")

    scope = profiles.scope(rig.cluster, site.name("*"))
    rig.intercept, rig.requests[:] = unreachable, []
    assert {each.documents for each in coverage.status(rig.cluster, scope)} == {None}
    assert len(rig.requests) == 1


def test_an_unfit_index_is_still_counted(rig, site):
    site.create("fit")
    rig.init(site.name("*"))
    site.put(site.create("lossy", mappings={"_source": {"excludes": ["vector"]}}), many(2))
    lossy = rows(rig, site)[1]
    assert (lossy["documents"], lossy["stale"]) == (2, 2) and "excludes" in lossy["problem"]


@pytest.mark.parametrize("stem", ["a", "é" * 100])
def test_a_group_s_names_fit_in_a_request_line(stem):
    found = [Index(f"{stem}{n}", str(n)) for n in range(250)]
    groups = list(indices.groups(found))
    assert [index for group in groups for index in group] == found
    assert all(len(g) <= 100 and 3 * len(indices.names(g).encode()) < 4000 for g in groups)


def test_an_index_with_no_mapping_yet_is_empty_and_not_unknown(rig, site):
    site.create("first")
    rig.init(site.name("*"))
    site.create("later")
    assert [(row["documents"], row["problem"]) for row in rows(rig, site)] == [(0, None)] * 2
