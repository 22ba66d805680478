"""Counts and scores, against those worked out from the documents, however the index holds them."""

import random
from collections import Counter

import pytest

from tests.search import library
from tests.search.library import MAPPINGS, counts, fill, opened

NESTED = {"properties": MAPPINGS["properties"] | {"notes": {"type": "nested"}}}
RED = {"term": {"team": "red"}}
RECENT = {"range": {"year": {"gte": 2020}}}


def made_up(number):
    """A document with common keys, keys of its own, and keys that go with its year."""
    draw = random.Random(number)
    year = 2020 if number % 4 == 0 else 2000 + number % 3
    keys = {f"common {int(draw.paretovariate(0.7))}" for _ in range(4)}
    keys |= {f"fad {year + draw.choice([0, 0, 0, 1])} {draw.randrange(12)}"}
    keys |= {f"alone {number} {n}" for n in range(6)} | {f"thin {number % 250}"}
    return {
        "text": "A report.",
        "team": "blue" if number % 5 == 0 else "red",
        "year": year,
        "notes": [{"page": n} for n in range(number % 4)],
        "keyphrases": sorted(keys),
    }


DOCUMENTS = {str(number): made_up(number) for number in range(1000)}


def held(sources):
    return Counter(key for each in sources for key in each["keyphrases"])


def expected_distinctive(matches, everything, without=None):
    inside, background = held(matches), held(everything)
    found = []
    for key, count in inside.items():
        share, usual = count / len(matches), background[key] / len(everything)
        if count > 1 and share > usual and key != without:
            found.append(((usual - share) * share / usual, key, count, background[key]))
    return [(key, count, all, round(-score, 4)) for score, key, count, all in sorted(found)[:20]]


def figures(facets):
    return [(each["key"], each["count"], each["background"], each["score"]) for each in facets]


@pytest.fixture(params=["one shard", "shards", "alias", "an index a period"])
def shown(request, rig):
    """An opened index that has deleted copies and nested documents, and the sources in it."""
    site, layout = rig.site, request.param
    body = {"mappings": NESTED, "shards": 1 if layout == "one shard" else 3}
    old = site.create("d-old", aliases={site.name("red"): {"filter": RED}}, **body)
    new = site.create("d-new", **body) if layout == "an index a period" else old
    profile = rig.init(site.name("d-*"))
    for ids in (DOCUMENTS, list(DOCUMENTS)[::7]):
        for name, is_new in ((old, False), (new, True)):
            part = {id: DOCUMENTS[id] for id in ids if (DOCUMENTS[id]["year"] == 2020) == is_new}
            fill(rig, profile, name, part)
    assert site.ask("GET", f"/{old}/_stats/docs")["_all"]["primaries"]["docs"]["deleted"]
    if layout == "alias":
        return opened(rig, site.name("red")), [e for e in DOCUMENTS.values() if e["team"] == "red"]
    return opened(rig, site.name("d-*")), list(DOCUMENTS.values())


def test_distinctive_related_and_trending_keys_are_those_of_the_live_documents(shown):
    index, sources = shown
    assert index.facets("report", distinctive=True) == []
    assert index.facets(query={"match_all": {}}, distinctive=True) == []
    assert index.facets("absent", distinctive=True) == []
    recent = [each for each in sources if each["year"] == 2020]
    trending = index.facets(query=RECENT, distinctive=True)
    assert figures(trending) == expected_distinctive(recent, sources)
    for key in ("common 2", "fad 2001 3"):
        holders = [each for each in sources if key in each["keyphrases"]]
        assert figures(index.related(key)) == expected_distinctive(holders, sources, key)


def test_a_rare_keys_count_is_exact_and_no_commoner_key_is_left_out(shown):
    """The keys "thin …" are in four documents each, and so among no shard's commonest."""
    index, sources = shown
    true = held(sources)
    for facets, size in [(index.search()["facets"], 20), (index.facets(size=250), 250)]:
        assert counts(facets) == {each["key"]: true[each["key"]] for each in facets}
        assert [each["count"] for each in facets] == sorted(true.values(), reverse=True)[:size]


def test_shards_change_no_score_and_no_expansion(rig):
    def searched(shards):
        name = rig.site.create(f"in-{shards}", shards=shards, mappings=NESTED)
        noted = {id: each | {"notes": [{"page": 1}]} for id, each in library.DOCUMENTS.items()}
        fill(rig, rig.init(name), name, noted)
        answer = opened(rig, name).search("pump radiators", expand=True)
        return answer["expansion"], {hit["id"]: round(hit["score"], 4) for hit in answer["hits"]}

    terms, scores = searched(1)
    assert terms and searched(5) == (terms, scores)
