"""Synonyms for the engine's own filter: which rules come out, and what a filter makes of them."""

import json
import re
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from enricher import UsageError
from enricher.app import synonyms
from enricher.learnt import Learnt, LearntKeys, Variant, VariantKind
from enricher.options import Vocabulary
from manual import DOCS
from tests.pipeline.rig import Rig, answer
from tests.search.library import MAPPINGS
from tests.support.cluster import engine
from tests.support.modules import need_modules
from tests.support.product import Site

TEXTS = {
    "wto": "The WTO met.",
    "trade": "The World Trade Organisation met.",
    "health": "The World Health Organisation met, and so did the WHO.",
    "who": "Nobody knows who won, or who lost.",
    "cap": "The CAP is the Common Agricultural Policy.",
    "mod": "The MoD is the Ministry of Defence.",
    "game": "A mod changes a game, and this mod is free.",
    "pcs": "The PCS is the Public Services Union, and it has PCs.",
    "boe": "The BoE met.",
    "bank": "The Bank of England met.",
    "tony": "Tony Blair spoke.",
    "lionel": "Lionel Blair danced.",
    "fridge": "The fridge broke, as fridges do.",
    "refrigerator": "A refrigerator hums.",
    "refrigerators": "Refrigerators hum.",
    "c": "It is written in C.",
    "sharp": "It is written in C#.",
    "windows": "Open the windows.",
}
VARIANTS = """
    wto/world trade organisation/acronym
    who/world health organisation/acronym
    cap/common agricultural policy/acronym
    mod/ministry of defence/acronym
    pcs/public services union/acronym
    boe/bank of england/acronym
    information technology/it/spelling
    ms/multiple sclerosis/defined
    blair/tony blair/surname
    ice box/icebox/spelling
    hip hop/hip-hop/spelling
    nightjar plan/night jar plan/spelling
    secret web site/secret website/spelling
"""
ODD = ["salt, pepper", "hot => cold", "#tag", "back\\slash\\", "two\nlines"]
VOCABULARY = Vocabulary(
    block=["nightjar plan", "secret *", "owl"],
    capitals=["Windows"],
    synonyms={
        "refrigerator": ["fridge", "icebox"],
        "csharp": ["C#"],
        "Microsoft Windows": ["Windows"],
        "rock band": ["The Who", "+++"],
        "barn bird": ["owl"],
        "subject:food": ["subject:drink"],
        "oddity": ODD,
    },
)
RULES = [
    "bank of england, boe",
    "oddity, salt\\, pepper, hot \\=> cold, \\#tag, back\\\\slash\\\\, two lines",
    "refrigerator, fridge, icebox, ice box",
    "refrigerators, fridges",
    "world trade organisation, wto",
]


_ROWS = [line.strip().split("/") for line in VARIANTS.strip().splitlines()]
_KEYS = LearntKeys(50, {}, [Variant(form, key, VariantKind(kind)) for form, key, kind in _ROWS])
OPTIONS = {"vocabulary": VOCABULARY, "learnt": Learnt(50, 50, languages={"en": _KEYS}).to_json()}


def prepared(rig, suffix="docs"):
    name = rig.site.create(suffix, mappings=MAPPINGS)
    teams = {id: "blue" if id in ("wto", "trade", "boe") else "red" for id in TEXTS}
    rig.site.put(name, {id: {"text": text, "team": teams[id]} for id, text in TEXTS.items()})
    rig.init(name, options=OPTIONS, learn=None)
    return name


def listed(rig, name):
    return json.loads(rig.site.enricher("synonyms", name, "--json").stdout)


def as_sets(rules):
    return {frozenset(each.split(", ")) for each in rules}


@pytest.fixture(scope="module")
def news(cluster_url):
    with closing(Site(cluster_url)) as site:
        rig = Rig(site)
        rig.name = prepared(rig)
        yield rig


def test_no_rule_has_a_phrase_that_means_other_things_too_or_is_blocked(news):
    report = listed(news, news.name)
    assert as_sets(report["rules"]) == as_sets(RULES)
    assert {each["phrase"] for each in report["left_out"]} == {
        *("who", "it", "cap", "mod", "pcs", "ms", "blair", "c#", "windows", "the who", "+++")
    }


@contextmanager
def in_config(site):
    """A file's path in the node's folder of settings."""
    (node,) = site.ask("GET", "/_nodes/_local/jvm")["nodes"].values()
    folder = Path(re.search(r"\.path\.conf=(\S+)", " ".join(node["jvm"]["input_arguments"]))[1])
    if not folder.is_dir():
        pytest.skip("needs a node on this machine")
    path = folder / f"{site.prefix}.txt"
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def manuals_index(site, suffix, path, mappings=None, **analyzer):
    """An index with the settings that the manual gives, but for the changes that are named."""
    page = (DOCS / "guides/search.md").read_text()
    (shown,) = re.findall(r'```json\n(\{"settings".*?)```', page, re.DOTALL)
    body = json.loads(shown.replace("news-synonyms.txt", path.name))
    body["settings"]["analysis"]["analyzer"]["with_synonyms"] |= analyzer
    name = site.create(suffix, settings=body["settings"], mappings=mappings or body["mappings"])
    site.put(name, {id: {"text": text} for id, text in TEXTS.items()})
    return name


def test_a_real_filter_reads_the_file(news):
    site = news.site
    need_modules(site, "analysis-common")

    def found(name, words):
        query = {"match": {"text": {"query": words, "operator": "and"}}}
        hits = site.ask("POST", f"/{name}/_search", {"query": query})["hits"]["hits"]
        return {hit["_id"] for hit in hits}

    with in_config(site) as path:
        site.enricher("synonyms", news.name, "export", path)
        path.chmod(0o644)
        name = manuals_index(site, "plain", path)
        assert found(name, "WTO") == found(name, "world trade organisation") == {"wto", "trade"}
        assert found(name, "boe") == found(name, "Bank of England") == {"boe", "bank"}
        assert found(name, "fridges") == {"fridge", "refrigerators"}
        assert found(name, "world health organisation") == {"health"}
        assert found(name, "tony blair") == {"tony"}
        assert found(name, "csharp") == found(name, "microsoft windows") == set()

        whole = manuals_index(site, "whole", path, tokenizer="keyword")
        for text in ("oddity", "hot => cold"):
            asked = {"analyzer": "with_synonyms", "text": text}
            tokens = site.ask("POST", f"/{whole}/_analyze", asked)["tokens"]
            assert {each["token"] for each in tokens} == {"oddity", *ODD[:-1], "two lines"}

        stopped = manuals_index(site, "stop", path, filter=["lowercase", "stop", "synonyms"])
        assert found(stopped, "wto") == {"wto", "trade"} and "boe" in found(stopped, "boe")

        # The rules must not depend on whether the index already uses them.
        text = {"type": "text", "analyzer": "standard", "search_analyzer": "with_synonyms"}
        using = manuals_index(site, "using", path, {"properties": {"text": text}})
        for each in (name, using):
            news.init(each, options=OPTIONS, learn=None)
            assert as_sets(listed(news, each)["rules"]) == as_sets(RULES)


def test_only_a_file_of_ours_is_replaced(news, tmp_path):
    path = tmp_path / "synonyms.txt"
    for _ in range(2):
        assert "Wrote 5 rules" in news.site.enricher("synonyms", news.name, "export", path).stdout
    path.write_text("sofa, couch\n")
    assert (
        "would be lost" in news.site.enricher("synonyms", news.name, "export", path, code=2).stderr
    )
    assert path.read_text() == "sofa, couch\n"


def test_no_tenant_gets_anothers_words(rig):
    name = prepared(rig)
    for team in ("blue", "red"):
        alias = f"/{name}/_alias/{rig.site.name(team)}"
        rig.site.ask("PUT", alias, {"filter": {"term": {"team": team}}})
    assert listed(rig, rig.site.name("blue")) == {
        "rules": ["world trade organisation, wto"],
        "left_out": [],
    }
    assert as_sets(listed(rig, rig.site.name("red"))["rules"]) == as_sets(
        ["refrigerator, fridge", "refrigerators, fridges"]
    )
    assert listed(rig, name)["rules"] == []


def with_sets_in_memory(rig):
    """The rig's cluster, with a stand-in for the one set of a synonyms API."""
    stored = {}

    def synonyms_api(request):
        if not request.path.startswith("/_synonyms/"):
            return None
        if request.method == "PUT":
            stored.update(json.loads(request.body))
        return answer(stored) if stored else answer({"error": "not found"}, 404)

    rig.intercept = synonyms_api
    return replace(rig.cluster, product="Elasticsearch")


@pytest.mark.parametrize("is_real", [False, True])
def test_a_set_is_published_and_nobody_elses_rules_are_replaced(rig, is_real):
    site, name = rig.site, prepared(rig)
    if is_real and engine() == "opensearch":
        assert "export FILE" in site.enricher("synonyms", name, "publish", "news", code=2).stderr
        return
    if is_real:
        need_modules(site, "reindex")  # Elasticsearch empties a set by a delete by query.
    cluster, at = rig.cluster if is_real else with_sets_in_memory(rig), ("_synonyms", site.prefix)
    publish = partial(synonyms.publish, cluster, synonyms_set=site.prefix)
    try:
        assert [publish(name)["changed"] for _ in range(2)] == [True, False]
        site.enricher("vocabulary", name, "block", "refrigerator", "--no-backfill")
        assert publish(name)["changed"]
        rules = cluster.request("GET", *at)["synonyms_set"]
        assert as_sets(each["synonyms"] for each in rules) == as_sets(RULES[:2] + RULES[4:])
        with pytest.raises(UsageError, match="would be lost"):
            publish(prepared(rig, "other"))
        rules[0]["synonyms"] = "sofa, couch"
        cluster.request("PUT", *at, body={"synonyms_set": rules})
        with pytest.raises(UsageError, match="sofa, couch"):
            publish(name)
        assert rules[0] in cluster.request("GET", *at)["synonyms_set"]
    finally:
        cluster.request("DELETE", *at)
