from collections import Counter

import pytest

from enricher import UsageError
from enricher.search.feedback import agreement, suggested
from enricher.search.tags import Tags
from tests.search.library import DOCUMENTS, MAPPINGS, document, fill, ids, opened

PUMP = {"match": {"text": "pump"}}
RED, BLUE = ({"term": {"team": team}} for team in ("red", "blue"))
RECENT = {"range": {"year": {"gte": 2000}}}
PUMPS = {"pump", "both", "radiator"}


def test_expansion_finds_documents_without_the_querys_words(library):
    index = opened(library)
    assert ids(index.search("pump")) == PUMPS
    answer = index.search("pump", expand=True)
    assert ids(answer) == PUMPS | {"boiler", "blue", "old"}
    assert {hit["id"] for hit in answer["hits"][:3]} == PUMPS
    assert {hit["id"] for hit in answer["hits"] if not hit["added"]} == PUMPS
    assert "pump" not in {each["term"] for each in answer["expansion"]}
    assert sum(each["weight"] for each in answer["expansion"]) == pytest.approx(1, abs=0.01)
    expanded = index.expand("pump")
    assert expanded["terms"] == answer["expansion"]
    sent = library.site.ask("POST", f"/{library.name}/_search", {"query": expanded["query"]})
    assert [hit["_id"] for hit in sent["hits"]["hits"]] == [hit["id"] for hit in answer["hits"]]


@pytest.mark.parametrize(
    ("query", "gained"),
    [
        (PUMP, "boiler blue old"),
        ({"multi_match": {"query": "pump", "fields": ["t*^2"]}}, "boiler blue old"),
        ({"simple_query_string": {"query": "pump"}}, "boiler blue old"),
        ({"bool": {"must": PUMP, "filter": RED}}, "boiler old"),
        ({"bool": {"must": [PUMP, RED, RECENT]}}, "boiler"),
        ({"bool": {"must": [PUMP, {"match": {"team": "red"}}]}}, "boiler old"),
        ({"bool": {"should": PUMP, "must_not": BLUE}}, "boiler old"),
        ({"bool": {"must": PUMP, "should": BLUE}}, "boiler blue old"),
        ({"bool": {"must": PUMP, "should": [RED], "minimum_should_match": 1}}, "boiler old"),
        ({"bool": {"should": [PUMP, RED, RECENT], "minimum_should_match": 3}}, "boiler"),
        ({"bool": {"should": [{"bool": {"must": PUMP, "filter": RECENT}}]}}, "boiler blue"),
        ({"dis_max": {"queries": [{"bool": {"must": [PUMP, RED]}}]}}, "boiler old"),
        ({"function_score": {"query": {"bool": {"must": [PUMP, RED]}}}}, "boiler old"),
        ({"bool": {"must": PUMP, "filter": {"match": {"text": "heat"}}}}, ""),
        ({"bool": {"must": PUMP, "must_not": {"match": {"text": "gas"}}}}, ""),
        ({"query_string": {"query": "pump AND team:red"}}, ""),
    ],
)
def test_a_callers_filters_hold(library, query, gained):
    index = opened(library)
    plain = ids(index.search(query=query))
    wide, unbounded = (
        index.search(query=query, expand=True, reach=r) for r in ("widen", "unbounded")
    )
    assert wide["expansion"]
    assert plain <= ids(wide) <= ids(unbounded) == plain | set(gained.split())


def test_keyphrase_filters_hold(library):
    assert ids(opened(library).search("pump", keyphrases=["heat pump"], expand=True)) == PUMPS


@pytest.mark.parametrize("asked", [{"q": "zebra"}, {"q": ""}, {"q": "?!"}, {"query": BLUE}])
def test_with_no_hits_or_no_text_the_plain_query_runs(library, asked):
    index = opened(library)
    assert index.search(**asked, expand=True) == index.search(**asked)


def test_with_no_tags_or_odd_ones_the_search_still_runs(rig):
    rig.name = rig.site.create(mappings=MAPPINGS)
    rig.init(rig.name)
    meta = {"fingerprint": "x", "format": 1, "scores": "none", "further": [None, 3]}
    odd = {"text": "A tide.", "keyphrases": "moon", "keyphrases_meta": meta}
    rig.site.put(rig.name, {"bare": {"text": "A pump."}, "odd": odd})
    index = opened(rig)
    assert index.search("pump", expand=True) == index.search("pump")
    assert index.expand("tide")["terms"] == [{"term": "moon", "weight": 1}]


@pytest.mark.parametrize("length", [440, 500])
def test_a_long_query_takes_fewer_terms_to_stay_within_the_clause_limit(library, length):
    q = " ".join(["pump", *(f"w{n}" for n in range(length))])
    answer = opened(library).search(q, expand=True)
    assert ids(answer) >= PUMPS
    assert bool(answer["expansion"]) == (length == 440)


def test_a_better_hit_weighs_more_and_a_stem_counts_once():
    best = Tags(["pump", "pumping of water"], [0.3, 0.1], language="en")
    weaker = Tags(["boiler"], [0.9], language="en")
    # The best hit gives 0.8 and 0.2; the other (1/2)^4.
    weights = {each.text: each.weight for each in suggested([(2, best), (1, weaker)], set())}
    assert weights == pytest.approx({"pump": 0.8, "water": 0.2, "boiler": 0.0625})


@pytest.fixture
def news(rig):
    """Six stories name the manager, ten others his club, and sixty only share a word with them."""
    club, told = "arsenal, highbury, striker, report", "report: Arsenal striker at Highbury."
    stories = {}
    for n in range(6):
        stories[f"named {n}"] = document(f"Wenger {told}", f"wenger, {club}, team {n % 2}")
    for n in range(10):
        stories[f"close {n}"] = document(told, f"{club}, team {n % 3}")
    for n in range(60):
        text = f"Report: a {'striker' if n < 4 else 'thing'} w{n} soars."
        stories[f"far {n}"] = document(text, f"w{n}, report {n}")
    rig.name = rig.site.create(mappings=MAPPINGS, shards=1)
    fill(rig, rig.init(rig.name), rig.name, stories)
    return opened(rig)


def kinds(answer):
    return Counter(id.split()[0] for id in ids(answer))


def test_the_caller_chooses_the_reach_and_the_words(news):
    def found(**how):
        return news.search("wenger", size=100, expand=True, **how)

    assert kinds(found(reach="reorder")) == {"named": 6}
    assert kinds(found()) == {"named": 6, "close": 6}
    assert kinds(found(reach="unbounded")) == {"named": 6, "close": 10, "far": 4}
    assert "report" not in {each["term"] for each in found()["expansion"]}
    assert len(found(terms=2)["expansion"]) == 2
    assert found(terms=0) == found(weight=0) == news.search("wenger", size=100)
    light, heavy = (found(weight=each)["hits"][0]["score"] for each in (0.1, 0.9))
    assert light < heavy
    for wrong in ({"reach": "far"}, {"terms": -1}, {"terms": True}, {"weight": 1}, {"weight": "1"}):
        with pytest.raises(UsageError, match=next(iter(wrong))):
            found(**wrong)


@pytest.mark.parametrize("reach", ["reorder", "widen", "unbounded"])
def test_a_facets_count_is_what_choosing_it_gives(news, reach):
    asked = {"q": "wenger", "expand": True, "reach": reach}
    facets = news.search(**asked)["facets"] + news.facets(**asked, distinctive=True)
    assert len(facets) > 7
    for each in facets:
        assert news.search(**asked, keyphrases=[each["key"]])["total"] == each["count"]


def test_hits_that_disagree_add_nothing(news):
    apart = [(1, Tags([key], [1], language="en")) for key in ("moon", "honey", "boiler")]
    alike = [(1, Tags([key, "tide"], [1, 1], language="en")) for key in ("moon", "honey", "boiler")]
    assert [agreement(suggested(each, set()), 3) for each in (apart, alike)] == [0, 0.5]
    assert news.expand("thing soars")["terms"] == []


def test_one_id_in_two_indices_admits_only_the_close_document(rig):
    first, second = (rig.site.create(f"d-{n}", mappings=MAPPINGS) for n in (1, 2))
    profile = rig.init(rig.site.name("d-*"))
    fill(rig, profile, first, DOCUMENTS)
    fill(rig, profile, second, {"boiler": DOCUMENTS["tide"]})
    hits = opened(rig, rig.site.name("d-*")).search("pump", expand=True)["hits"]
    assert {hit["index"] for hit in hits if hit["id"] == "boiler"} == {first}
