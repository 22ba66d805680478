"""Counts by period, and what is taken for a rise or a fall."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from enricher import UsageError
from enricher.search.changes import changes
from enricher.search.contents import contents
from enricher.search.view import load_view
from tests.search.library import MAPPINGS, document, fill, opened

DATE = {"type": "date"}


def dated(rig, documents, shards=1, **dates):
    properties = MAPPINGS["properties"] | (dates or {"day": DATE})
    rig.name = rig.site.create(mappings={"properties": properties}, shards=shards)
    fill(rig, rig.init(rig.name), rig.name, {str(n): each for n, each in enumerate(documents)})
    return opened(rig)


def on(day, keys, count=1, **more):
    return [document(f"About {keys}.", keys, **more) | {"day": day}] * count


def growing():
    """Half a year in which the collection grows sixfold, pumps replace boilers, and bees stay."""
    for month in range(1, 7):
        day = f"2020-{month:02}-15"
        yield from on(day, "bee", 10 * month, team="blue")
        yield from on(day, "pump" if month > 4 else "boiler", 5 * month)


def keys(listed):
    return [each["key"] for each in listed]


@pytest.mark.parametrize("shards", [1, 3])
def test_values_are_counted_by_period_and_growth_alone_is_no_rise(rig, shards):
    report = dated(rig, growing(), shards).trends(period="month")
    assert (report["date_field"], report["period"]) == ("day", "month")
    assert report["periods"] == [
        {"start": f"2020-{n:02}-01", "finished": True, "documents": 15 * n, "total": 15 * n}
        for n in range(1, 7)
    ]
    assert {each["key"]: each["counts"] for each in report["values"]} == {
        "bee": [10, 20, 30, 40, 50, 60],
        "pump": [0, 0, 0, 0, 25, 30],
        "boiler": [5, 10, 15, 20, 0, 0],
    }
    assert (keys(report["rose"]), keys(report["fell"])) == (["pump"], ["boiler"])
    rise = report["rose"][0]
    assert (rise["since"], rise["before"], rise["after"]) == ("2020-05-01", 0, 0.333333)


def test_a_search_its_filters_and_an_alias_hold(rig):
    index, alias = dated(rig, growing()), rig.site.name("blue")
    assert index.trends()["period"] == "week"
    report = index.trends("pump", period="month")
    assert keys(report["values"]) == keys(report["rose"]) == ["pump"]
    assert [each["total"] for each in report["periods"]] == [0, 0, 0, 0, 25, 30]
    early = index.trends(query={"range": {"day": {"lt": "2020-05-01"}}}, period="month")
    assert (len(early["periods"]), early["rose"], early["fell"]) == (4, [], [])
    rig.site.ask("PUT", f"/{rig.name}/_alias/{alias}", {"filter": {"term": {"team": "blue"}}})
    report = opened(rig, alias).trends(period="year")
    assert keys(report["values"]) == ["bee"] and report["periods"][0]["documents"] == 210
    assert index.trends("zebra")["values"] == []
    printed = rig.site.enricher("trends", rig.name, "--period", "month").stdout
    assert "315 documents by month of day" in printed and "····▇█" in printed


def test_an_unfinished_period_is_no_fall(rig):
    days = [(datetime.now(UTC) - timedelta(days=n)).isoformat() for n in (3, 2, 1)]
    documents = [each for day in days for key in ("bee", "pump") for each in on(day, key, 40)]
    # Today's bees come later in the day.
    report = dated(rig, documents + on(datetime.now(UTC).isoformat(), "pump", 40)).trends()
    assert [each["finished"] for each in report["periods"]] == [True, True, True, False]
    assert report["fell"] == []


def test_a_date_that_stands_for_unknown_is_left_out(rig):
    odd = [*on("1970-01-01", "bee"), *on("9999-12-31", "bee"), *on(None, "bee")]
    report = dated(rig, [*growing(), *odd], day=DATE).trends(period="month")
    assert [each["documents"] for each in report["periods"]] == [15, 30, 45, 60, 75, 90]


def test_it_finds_the_one_date_field_in_use_and_asks_among_several(rig):
    index = dated(rig, on("2020-01-01", "bee"), day={"type": "date_nanos"}, seen=DATE)
    assert index.trends()["values"][0]["counts"] == [1]
    rig.site.put(rig.name, {"new": {"seen": "2021-01-01"}})
    with pytest.raises(UsageError, match=r"several date fields.*day, seen"):
        index.trends()
    with pytest.raises(UsageError, match=r"no dates in 'team'.*day, seen"):
        index.trends(date_field="team")
    assert index.trends(date_field="day")["date_field"] == "day"
    with pytest.raises(UsageError, match="quarter"):
        index.trends(date_field="day", period="fortnight")


def test_an_index_with_no_dates_is_told_so(library):
    with pytest.raises(UsageError, match="has a date"):
        opened(library).trends()


def test_chance_seldom_gives_a_change_and_a_planted_rise_is_found():
    chance, sizes = random.Random(0), [20 + 5 * period for period in range(24)]

    def drawn(count, first=0):
        periods = chance.choices(range(first, 24), sizes[first:], k=count)
        return [periods.count(period) for period in range(24)]

    def changed(table):
        claims = [sum(row) / sum(map(sum, table)) for row in table]
        return [each.series for each in changes(table, sizes, 24, claims)]

    tables = [[drawn(4 + 400 // rank) for rank in range(1, 300)] for _ in range(40)]
    assert sum(bool(changed(table)) for table in tables) <= 4
    assert all(changed([drawn(15, 20), *table])[:1] == [0] for table in tables[:10])


def test_the_overview_gets_the_commonest_date_field_first_and_no_unused_one(rig):
    rare = document("About bee.", "bee") | {"archived": "2020-02-01", "day": "2020-01-01"}
    dated(rig, [rare, *on("2020-01-15", "bee", 2)], archived=DATE, begun=DATE, day=DATE)
    assert contents(load_view(rig.cluster, rig.name))["date_fields"] == ["day", "archived"]
