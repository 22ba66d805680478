"""After tagging, every other value of a document is stored and indexed as before."""

import json
import random

import pytest

from enricher.engine import exact
from tests.pipeline.rig import PUMP, is_write_to, once, put_raw

KEYWORD = {"type": "keyword"}
MAPPINGS = {
    "properties": {
        "ver": KEYWORD,
        "ts": {"type": "date", "format": "epoch_second"},
        "lax": {"type": "date", "format": "epoch_second", "ignore_malformed": True},
        "price": {"type": "double"},
        "both": {"type": "double", "fields": {"spelt": KEYWORD}},
        "deep": {"properties": {"list": {"properties": {"ver": KEYWORD}}}},
    }
}
RESPELT = [
    ('"ver":1.10', {"term": {"ver": "1.10"}}),
    ('"ver":1e400', {"term": {"ver": "1e400"}}),
    ('"ver":-0', {"term": {"ver": "-0"}}),
    ('"ver":10000000.0', {"term": {"ver": "10000000.0"}}),
    ('"ts":1700000000.123', {"range": {"ts": {"gte": 1700000000}}}),
    ('"lax":1700000000.123', {"range": {"lax": {"gte": 1700000000}}}),
    ('"both":2.50', {"term": {"both.spelt": "2.50"}}),
    ('"deep":{"list":[{"ver":"a"},{"ver":[0.0001]}]}', {"term": {"deep.list.ver": "0.0001"}}),
]


def source(members):
    return f'{{"text":"The heat pump failed.",{members}}}'


def stored(site, index, id):
    return site.http.get(f"/{index}/_source/{id}").text


@pytest.fixture(params=[False, True], ids=["versions kept", "versions ignored"])
def index(rig, site, request):
    name = site.create(mappings=MAPPINGS)
    for id, (members, _) in enumerate(RESPELT):
        put_raw(site, name, id, source(members))
    rig.init(name, ignore_versions=request.param)
    return name


def set_final_pipeline(site, index):
    """It need not exist: only the setting is read, and an update does not run it."""
    site.ask("PUT", f"/{index}/_settings", {"index.final_pipeline": "stamps"})


def test_queries_match_as_before_also_when_tagged_again(rig, site, index):
    for redo in ("none", "all"):
        rig.backfill(index, redo=redo)
        assert rig.status(index).fresh == len(RESPELT)
        for id, (members, query) in enumerate(RESPELT):
            assert stored(site, index, id).startswith(source(members)[:-1] + ',"keyphrases":["heat')
            hits = site.ask("POST", f"/{index}/_search", {"query": query})["hits"]["hits"]
            assert [hit["_id"] for hit in hits] == [str(id)]


def test_the_rule_for_what_an_update_respells_is_the_engines_own(site):
    draw = random.Random(1)
    spellings = ["0.0", "-0.0", "0.001", "9999999.5", "100.0", "1E2", "0.30000000000000004"]
    spellings += [repr(draw.uniform(-1, 1) * 10 ** draw.randint(-5, 9)) for _ in range(1500)]
    spellings += [f"{draw.uniform(0, 100):.{draw.randint(1, 17)}f}" for _ in range(1500)]
    index = site.create(mappings={"dynamic": False})
    put_raw(site, index, 1, f'{{"n":[{",".join(spellings)}]}}')
    site.ask("POST", f"/{index}/_update/1", {"doc": {"touched": True}})
    after = json.loads(stored(site, index, 1), parse_float=str)["n"]
    spared = [exact.Number(each).survives_update for each in spellings]
    assert sum(spared) > 1500
    assert all(a == b for a, b, kept in zip(spellings, after, spared, strict=True) if kept)


def test_every_other_value_stays_byte_for_byte_through_tagging_and_removal(rig, site):
    text = '{ "text" : "The heat pump failed.", "a":"caf\\u00E9 \\/ é",\t"n":[ 1e3 , {"b":-0} ] }'
    index = site.create(mappings={"dynamic": False})
    put_raw(site, index, 1, text)
    rig.init(index)
    rig.backfill(index)
    assert stored(site, index, 1).startswith(text[:-1] + ',"keyphrases":["heat pump"]')
    site.enricher("remove", index, "--yes")
    assert stored(site, index, 1) == text


def test_where_versions_are_ignored_a_plain_document_gets_a_partial_update(rig, site):
    index = site.create()
    put_raw(site, index, 1, source('"n":7,"share":0.25'))
    rig.init(index, ignore_versions=True)
    rig.requests.clear()
    rig.backfill(index)
    (write,) = [each for each in rig.requests if is_write_to(each, index)]
    assert write.body.startswith(b'{"update"')


@pytest.mark.parametrize("method", ["PUT", "DELETE"])
def test_a_whole_write_never_undoes_one_that_came_between(rig, site, index, method):
    def interfere():
        site.ask(method, f"/{index}/_doc/0", {"ver": "new"} if method == "PUT" else None)

    rig.intercept = once(lambda r: is_write_to(r, index) and b'{"index"' in r.body, interfere)
    rig.backfill(index)
    expected = "new" if method == "PUT" else None
    assert site.sources(index).get("0", {}).get("ver") == expected


def test_where_a_whole_write_is_unsafe_the_document_is_left_and_reported(rig, site, index):
    rig.init(index, ignore_versions=True)
    put_raw(site, index, "huge", source('"price":0.12345678901234567890123'))
    set_final_pipeline(site, index)
    writes = site.writes(index)
    rig.backfill(index)
    found = rig.status(index)
    assert (found.failed, found.stale, site.writes(index)) == (len(RESPELT) + 1, 0, writes)
    assert "respell a number in 'ver'" in found.failures[0].reason
    assert "final pipeline 'stamps'" in found.failures[0].reason


def test_a_number_too_large_for_a_double_in_a_source_field_does_not_stay_stale(rig, site):
    index = site.create(mappings={"properties": {"title": {"type": "text"}}})
    put_raw(site, index, 1, source('"title":[1e999,-1e999]'))
    rig.init(index)
    rig.backfill(index)
    assert rig.status(index).fresh == 1


def test_a_number_that_is_indexed_by_value_is_tagged_even_there(rig, site):
    index = site.create(mappings=MAPPINGS | {"dynamic": False})
    put_raw(site, index, 1, source('"price":2.50,"unmapped":[1e-5]'))
    rig.init(index, ignore_versions=True)
    set_final_pipeline(site, index)
    rig.backfill(index)
    assert rig.status(index).fresh == 1
    assert site.sources(index)["1"]["price"] == 2.5


@pytest.mark.parametrize(
    ("body", "other"),
    [
        (
            b'{"text":"The heat pump failed.", /* "x" */ "ver":1.10, // y\n"a":"/* b */"}',
            b"/* b */",
        ),
        (
            b'\xef\xbb\xbf{"text":"The heat pump failed.","ver":1.10,"a":"\xef\xbb\xbf"}',
            b"\xef\xbb\xbf",
        ),
        (
            b'{"text":"The heat pump failed.","ver":1.10,"a":"\xed\xa0\xbd\xed\xb8\x80\xc0\x80"}',
            b"\xed\xa0\xbd\xed\xb8\x80\\u0000",
        ),
    ],
    ids=["comments", "byte order mark", "Java's UTF-8"],
)
def test_a_source_that_is_not_strict_json_is_tagged_with_its_batch(rig, site, body, other):
    index = site.create(mappings=MAPPINGS)
    site.put(index, {"plain": PUMP})
    put_raw(site, index, 1, body)
    rig.init(index)
    rig.backfill(index)
    assert rig.status(index).fresh == 2
    assert '"ver":1.10' in stored(site, index, 1)
    assert b'"a":"%s"' % other in site.http.get(f"/{index}/_source/1").content


@pytest.mark.parametrize(
    "body",
    [b'{"text":"The heat pump failed.","a":"\xc0\xaf"}', b'{"text":"The heat pump failed."} // x'],
    ids=["overlong UTF-8", "closing comment"],
)
def test_a_source_that_cannot_be_read_whole_is_left_and_spares_its_batch(rig, site, body):
    index = site.create()
    put_raw(site, index, "odd", body)
    put_raw(site, index, "next", json.dumps(PUMP) + "\n")
    rig.init(index)
    rig.backfill(index)
    found = rig.status(index)
    assert (found.fresh, found.failed, site.writes(index)) == (1, 1, 3)
    assert "not valid JSON" in found.failures[0].reason


def test_large_sources_are_read_a_few_at_a_time(rig, site, monkeypatch):
    monkeypatch.setattr("enricher.pipeline.write.worker._READ_CHARACTERS", 50_000)
    index = site.create(mappings={"dynamic": False})
    site.put(index, {str(n): PUMP | {"attachment": "x" * 10_000} for n in range(40)})
    rig.init(index)
    rig.backfill(index)
    whole = [r for r in rig.requests if r.path == f"/{index}/_mget" and b"true" in r.body]
    first, *others = (len(json.loads(each.body)["docs"]) for each in whole)
    assert first <= 25 and max(others) == 4
    assert rig.status(index).fresh == 40
