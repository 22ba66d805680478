"""An application's own searches, through the real plugin's search processor."""

import json
import re

import pytest

from tests.support.product import wait_until

ABOUT = {
    "a": "The jaguar is a big cat. The jaguar hunts in the rainforest. A rainforest hides the cat.",
    "b": "The jaguar is a fast car. The jaguar has a new gearbox. A gearbox makes the car.",
}
# These lack the word "jaguar". Each tenant has some in its own words, and some in the other's.
WITHOUT = {
    "cat": "A big cat hunts in the rainforest. The rainforest hides the cat.",
    "car": "A fast car has a new gearbox. The gearbox makes the car.",
}
OTHER = "Bread needs flour. The oven bakes the bread."
JAGUAR = {"match": {"text": "jaguar"}}


def documents():
    for tenant, text in ABOUT.items():
        for kind, body, count in [("jaguar", text, 6), ("bread", OTHER, 25)]:
            for n in range(count):
                yield f"{tenant}-{kind}-{n}", {"text": body, "tenant": tenant, "n": n}
        for kind, body in WITHOUT.items():
            for n in range(2):
                yield f"{tenant}-{kind}-{n}", {"text": body, "tenant": tenant, "n": n}


class Zoo:
    def __init__(self, desk):
        self.desk, self.site = desk, desk.site
        mappings = {"properties": {"tenant": {"type": "keyword"}, "text": {"type": "text"}}}
        self.name = desk.index("--no-learn", mappings=mappings)
        desk.connect(self.name, "--default")
        desk.tag(self.name, dict(documents()))
        # Copies that a second attempt left would change scores whenever they are merged away.
        self.site.ask("POST", f"/{self.name}/_forcemerge", max_num_segments=1)
        self.site.ask("POST", f"/{self.name}/_refresh")

    def plain(self, body, name=None):
        return self.site.ask("POST", f"/{name or self.name}/_search", {"size": 50} | body)

    def piped(self, body, name=None, of=None):
        path, pipeline = f"/{name or self.name}/_search", f"enricher-{of or self.name}"
        return self.site.ask("POST", path, {"size": 50} | body, search_pipeline=pipeline)

    def expanded(self, body, name=None, of=None):
        """On a slow machine the engine rightly gives up on the service, so this asks again."""

        def answer():
            found = self.piped(body, name, of)
            return found if total(found) > total(self.plain(body, name)) else None

        return wait_until(answer, "an expanded search")


@pytest.fixture(scope="module")
def zoo(shared_desk):
    return Zoo(shared_desk)


@pytest.fixture
def aliases(zoo):
    named = {tenant: f"{zoo.name}-{tenant}" for tenant in ABOUT}
    for tenant, alias in named.items():
        zoo.site.ask("PUT", f"/{zoo.name}/_alias/{alias}", {"filter": {"term": {"tenant": tenant}}})
    yield named
    zoo.site.ask("DELETE", f"/{zoo.name}/_alias/*")


def total(found):
    return found["hits"]["total"]["value"]


def ids(found):
    return [hit["_id"] for hit in found["hits"]["hits"]]


def kinds(found):
    return {id.rpartition("-")[0] for id in ids(found)}


def test_a_query_is_expanded_within_its_filters_and_keeps_its_aggregations_and_pages(zoo):
    query = {
        "bool": {
            "must": {"multi_match": {"query": "jaguar", "fields": ["title^2", "text"]}},
            "filter": [{"terms": {"tenant": ["a"]}}, {"range": {"n": {"gte": 1}}}],
            "must_not": {"term": {"n": 5}},
        }
    }
    body = {"query": query, "aggs": {"n": {"terms": {"field": "n", "size": 9}}}}
    found = zoo.expanded(body | {"highlight": {"fields": {"text": {}}}})
    assert set(ids(found)) == {*(f"a-jaguar-{n}" for n in range(1, 5)), "a-cat-1"}
    assert found["aggregations"]["n"]["buckets"][0] == {"key": 1, "doc_count": 2}
    added = found["hits"]["hits"][-1]
    assert "<em>rainforest</em>" in str(added["highlight"]) and "matched_queries" not in added
    pages = [zoo.expanded(body | {"from": start, "size": 2}) for start in (0, 2, 4)]
    assert [id for page in pages for id in ids(page)] == ids(found)


def test_the_functions_of_a_function_score_reach_the_added_documents(zoo):
    inner = {"bool": {"must": JAGUAR, "filter": {"term": {"tenant": "a"}}}}
    scoring = {"query": inner, "field_value_factor": {"field": "n"}, "boost_mode": "replace"}
    hits = zoo.expanded({"query": {"function_score": scoring}})["hits"]["hits"]
    assert [hit["_score"] for hit in hits] == [hit["_source"]["n"] for hit in hits]


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"size": 0, "aggs": {"n": {"max": {"field": "n"}}}},
        {"query": {"match_all": {}}},
        {"query": {"term": {"n": 3}}, "sort": ["tenant", "_doc"], "search_after": ["a", 0]},
        {"query": {"match": {"text": "unheard"}}},
        {"query": JAGUAR, "min_score": 0.1},
        {"query": {"match": {"text": {"query": "jaguar", "_name": "${parameters.x:-a}"}}}},
        {"query": {"bool": {"must": JAGUAR, "filter": {"script": {"script": "doc.n.value > 2"}}}}},
        {"query": {"match": {"text": 'jaguar "${parameters.x:-bread}" ${ml_inference.y:-oven'}}},
        {"query": {"bool": {"must": JAGUAR, "filter": {"term": {"tenant": "${parameters.x:-b}"}}}}},
        {"query": {"terms": {"tenant": ["a", "${ml_inference.x:-b}"]}}},
        {"query": {"ids": {"values": ["${parameters.x:-a-cat-1}"]}}},
        {"query": {"wildcard": {"tenant": "${parameters.x:-b}"}}},
        {"query": {"range": {"tenant": {"gte": "${parameters.x:-b}"}}}},
    ],
    ids=json.dumps,
)
def test_a_search_that_cannot_be_expanded_gets_its_plain_result(zoo, body):
    piped, plain = zoo.piped(body), zoo.plain(body)
    assert (piped["hits"], piped.get("aggregations")) == (plain["hits"], plain.get("aggregations"))


def test_each_alias_gets_only_its_own_words_from_the_pipeline_of_the_index(zoo, aliases):
    assert kinds(zoo.expanded({"query": JAGUAR}, aliases["a"])) == {"a-jaguar", "a-cat"}
    assert kinds(zoo.expanded({"query": JAGUAR}, aliases["b"])) == {"b-jaguar", "b-car"}
    assert kinds(zoo.expanded({"query": JAGUAR})) == {"a-jaguar", "a-cat", "b-jaguar", "b-car"}
    for showing in ({"profile": True}, {"explain": True}):
        found = zoo.piped({"query": JAGUAR, "_source": False} | showing, aliases["a"])
        assert "gearbox" not in json.dumps(found)


def test_no_highlight_at_any_depth_shows_the_words_of_another_alias(zoo, aliases):
    marked = {"size": 50, "highlight": {"fields": {"text": {}}}}
    for showing in (
        marked,
        {"aggs": {"best": {"top_hits": marked}}},
        {"collapse": {"field": "tenant", "inner_hits": marked | {"name": "all"}}},
    ):
        found = zoo.piped({"query": JAGUAR} | showing, aliases["a"])
        assert set(re.findall("<em>(.*?)</em>", json.dumps(found))) == {"jaguar"}


def test_an_alias_that_is_connected_has_a_pipeline_of_its_own(zoo, aliases):
    alias = aliases["a"]
    assert "filtered alias" in zoo.desk.connect(alias, "--default", code=2).stderr
    zoo.desk.connect(alias)
    assert zoo.desk.setting(zoo.name, "default_pipeline") == f"enricher-{zoo.name}"
    found = zoo.expanded({"query": JAGUAR, "profile": True, "_source": False}, alias, of=alias)
    assert kinds(found) == {"a-jaguar", "a-cat"}
    assert "rainforest" in json.dumps(found) and "gearbox" not in json.dumps(found)
    assert kinds(zoo.piped({"query": JAGUAR}, aliases["b"], of=alias)) == {"b-jaguar"}
    zoo.desk.undo(alias)
    zoo.expanded({"query": JAGUAR}, alias)  # The settings that both need are still there.
