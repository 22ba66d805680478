"""Completion of every kind of tag, across words and typos, with no expensive query."""

import pytest

from enricher import UsageError
from enricher.search import common_keys
from tests.pipeline.forum import PLAIN, Forum, post, posts
from tests.pipeline.rig import Rig
from tests.search.library import DOCUMENTS, MAPPINGS, counts, document, fill, opened
from tests.support.cluster import own_node
from tests.support.product import Site

LONG = "european union constitution referendum"


@pytest.mark.parametrize("typed", ["bolier", "boler", "boiiler", "voiler", "oiler", "gas bioler"])
def test_one_typo_is_forgiven(library, typed):
    assert counts(opened(library).complete(typed)) == {"gas boiler": 5}


def test_two_typos_are_not_and_an_exact_start_wins(library):
    assert opened(library).complete("vioiler") == []
    assert counts(opened(library).complete("hive")) == {"hive": 2}


def test_each_word_may_be_cut_short_and_words_may_be_skipped(rig):
    rig.name = rig.site.create(mappings=MAPPINGS)
    fill(rig, rig.init(rig.name), rig.name, {"1": document("x", f"bank of england, {LONG}")})
    index = opened(rig)
    for typed in ("bank eng", "ban of e", "bnak of england", "bank "):
        assert counts(index.complete(typed)) == {"bank of england": 1}
    for typed in ("eu un con ref", "europaen union constitution", "european union constitutoin re"):
        assert counts(index.complete(typed)) == {LONG: 1}
    assert index.complete("a b c d e f g h") == index.complete("z " * 40) == []


def test_earlier_words_narrow_the_search_for_the_last_ones(library):
    (found,) = opened(library).complete("ancient gas b")
    assert (found["q"], found["key"], found["count"]) == ("ancient", "gas boiler", 1)
    assert opened(library).search(found["q"], keyphrases=[found["key"]])["total"] == 1
    assert opened(library).complete("zebra gas b") == []


def test_a_large_index_offers_its_common_keys_first_and_still_finds_rare_ones(rig, monkeypatch):
    monkeypatch.setattr(common_keys, "LARGE", 5)
    monkeypatch.setattr(common_keys, "KEPT", 3)
    alias, blue = rig.site.name("alias"), {"filter": {"term": {"team": "blue"}}}
    rig.name = rig.site.create(mappings=MAPPINGS, aliases={alias: blue})
    fill(rig, rig.init(rig.name), rig.name, DOCUMENTS)
    index = opened(rig)
    assert counts(index.complete("gas")) == counts(index.complete("bolier")) == {"gas boiler": 5}
    assert counts(index.complete("gas ba")) == {"gas ban": 1}
    assert counts(index.complete("gas", q="banned")) == {"gas boiler": 1, "gas ban": 1}
    assert opened(rig, alias).complete("heat") == opened(rig, alias).complete("heat pu") == []
    rare = {
        "first": document("Words that tell nothing.", "cherry tomato"),
        "inside": document("Roasted cherry tomatoes.", "roasted cherry tomato"),
        "unsaid": document("More words.", "old gas bottle, simon boller"),
    }
    fill(rig, rig.init(rig.name), rig.name, rare)
    assert counts(index.complete("cherry tom")) == {"cherry tomato": 1, "roasted cherry tomato": 1}
    assert counts(index.complete("gas bottl")) == {"old gas bottle": 1}
    assert counts(index.complete("boller")) == {"simon boller": 1}
    assert counts(index.complete("gas bioler")) == {"gas boiler": 5}


def test_names_subjects_and_themes_are_offered_as_filters(site):
    said = {str(n): post(n) | {"text": "Tony Blair said so. " + post(n)["text"]} for n in range(3)}
    forum = Forum(site, posts() | said)
    forum.tag(*PLAIN, "--entities")
    index = forum.index
    for field in ("people", "subjects", "theme"):
        best = index.facets(field=field)[0]
        offered = index.complete(best["label"][:-1], fields=[field])
        assert best | {"field": field, "q": ""} in offered
    offered = index.complete("", size=100)
    assert {each["field"] for each in offered} >= {"keyphrases", "theme"}
    assert len({each["label"].lower() for each in offered}) == len(offered)
    for each in offered[:10]:
        assert index.search(filters={each["field"]: [each["key"]]})["total"] == each["count"]
    assert "Tony Blair" in site.enricher("complete", forum.name, "tony balir").stdout
    with pytest.raises(UsageError, match="has no 'colours'"):
        index.complete("a", fields=["colours"])


@pytest.mark.server
def test_nothing_needs_an_expensive_query():
    with own_node({"search.allow_expensive_queries": False}) as node:
        rig = Rig(Site(node.url))
        dated = {"properties": MAPPINGS["properties"] | {"day": {"type": "date"}}}
        rig.name = rig.site.create(mappings=dated)
        documents = {id: each | {"day": "2020-01-01"} for id, each in DOCUMENTS.items()}
        fill(rig, rig.init(rig.name), rig.name, documents)
        refused = {"query": {"prefix": {"keyphrases": "gas"}}}
        assert rig.site.http.post(f"/{rig.name}/_search", json=refused).status_code == 400
        index = opened(rig)
        assert counts(index.complete("gas bioler")) == {"gas boiler": 5}
        assert index.search("gas boiler", expand=True)["total"] >= 5
        assert index.similar("pump") and index.trends()["values"]
