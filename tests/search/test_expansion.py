import pytest

from enricher.search.expansion import weigh_terms
from enricher.search.tags import Tags
from tests.search.library import MAPPINGS, ids, opened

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
    plain, expanded = (index.search(query=query, expand=each) for each in (False, True))
    assert expanded["expansion"]
    assert ids(expanded) == ids(plain) | set(gained.split())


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
    weights = weigh_terms([(2, best), (1, weaker)], 10)
    assert weights == {"pump": 0.7529, "water": 0.1882, "boiler": 0.0588}
