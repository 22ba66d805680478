import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from enricher import KeyphraseIndex, NoIndexError, NoProfileError, UsageError
from enricher import index as index_module
from enricher.pipeline.state.profiles import UnfitIndexError
from tests.search.library import DOCUMENTS, MAPPINGS, TEXT, counts, fill, ids, opened, stamped

BLUE = {"term": {"team": "blue"}}


def test_the_answer_has_the_contracts_shape(library):
    answer = opened(library).search("radiators")
    (hit,) = answer.pop("hits")
    assert hit.pop("score") > 0
    assert hit == {
        "id": "radiator",
        "index": library.name,
        "added": False,
        "keyphrases": ["heat pump", "radiator"],
        "labels": ["heat pump", "radiator"],
        "source": DOCUMENTS["radiator"],
        "highlights": {"text": ["A heat pump feeds the <mark>radiators</mark>."]},
    }
    facets = [{"key": key, "count": 1, "label": key} for key in ("heat pump", "radiator")]
    how = {"match": "all", "fell_back": False}
    assert answer == {"total": 1, "facets": facets, "expansion": [], "clusters": [], **how}


def test_pages_divide_all_the_matches(library):
    index = opened(library)
    pages = [index.search(size=4, offset=offset) for offset in (0, 4, 8)]
    assert sorted(hit["id"] for page in pages for hit in page["hits"]) == sorted(DOCUMENTS)
    assert index.search(size=0)["total"] == len(DOCUMENTS)


def test_every_keyphrase_filter_holds_for_hits_and_facets(library):
    answer = opened(library).search(keyphrases=["heat pump", "gas boiler"])
    assert ids(answer) == {"pump", "both"}
    assert counts(answer["facets"]) == {"heat pump": 2, "gas boiler": 2, "c++ (2)": 1}


@pytest.mark.parametrize("q", ["moon AND (", 'team:blue "moon', "-moon* \\ /[", "moon \ud800\0"])
def test_text_is_never_syntax(library, q):
    assert ids(opened(library).search(q, expand=True)) == {"tide"}


def test_a_plain_search_is_one_request_and_an_expanded_one_four(library, monkeypatch):
    monkeypatch.setattr(index_module, "_VIEW_SECONDS", 3600)
    index = opened(library)
    for expand, expected in [(False, 1), (True, 4)]:
        library.requests.clear()
        index.search("pump", expand=expand, clusters=True)
        assert len(library.requests) == expected


def test_distinctive_related_and_completed_keys(library):
    index = opened(library)
    assert index.facets(size=1) == [{"key": "gas boiler", "count": 5, "label": "gas boiler"}]
    assert index.facets("pump", distinctive=True)[0]["key"] == "heat pump"
    assert counts(index.related("honey bee")) == {"hive": 2}
    assert counts(index.complete(" GAS  b")) == {"gas boiler": 5, "gas ban": 1}
    assert counts(index.complete("c++ (")) == {"c++ (2)": 1}
    assert counts(index.complete("hive")) == {"hive": 2}
    for prefix in ["zebra", ".*", "g.s", "[", "\\", '"', "@", "<1-2>", "~", "\\d", "é" * 5000]:
        assert index.complete(prefix) == []


def test_completion_takes_any_word_and_plurals_and_keeps_to_the_filters(library):
    index = opened(library)
    for typed in ["pump", "pumps", "heat-pumps", "Heat Pumps"]:
        assert counts(index.complete(typed)) == {"heat pump": 3}
    assert index.complete("ump") == []
    assert counts(index.complete("gas", keyphrases=["heat pump"])) == {"gas boiler": 2}
    assert counts(index.complete("gas", q="banned")) == {"gas boiler": 1, "gas ban": 1}
    assert counts(index.related("honey bee", q="wax")) == {}


def test_completion_finds_a_ligature_either_way(rig):
    rig.name = rig.site.create(mappings=MAPPINGS)
    fill(rig, rig.init(rig.name), rig.name, {"1": {"text": "x", "keyphrases": ["cœur"]}})
    assert [counts(opened(rig).complete(each)) for each in ("cœu", "coeur")] == [{"cœur": 1}] * 2


def test_a_tags_own_words_find_its_documents_whatever_the_analyzer(library):
    assert ids(opened(library).search("Radiator")) == {"radiator"}
    assert ids(opened(library).search("swarm")) == {"hive"}


def test_a_hits_text_is_what_the_tagger_read(rig):
    rig.name = rig.site.create(mappings=MAPPINGS)
    page = (
        '<nav>Home</nav><p>A <a href="https://example.org/pump">pump</a> &amp; more.</p><p>End.</p>'
    )
    sources = {
        "a": {"title": "<b>Pumps</b>", "text": page},
        "b": {"text": "Bare."},
        "c": {"title": "Alone"},
    }
    rig.init(rig.name)
    rig.site.put(rig.name, sources)
    found = {h["id"]: (h["title"], h["passages"]) for h in opened(rig).search(text=True)["hits"]}
    assert found == {
        "a": ("Pumps", ["A pump & more.", "End."]),
        "b": ("", ["Bare."]),
        "c": ("Alone", []),
    }


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"size": 1001}, "0 to 1,000"),
        ({"size": "10"}, "whole number"),
        ({"offset": -1}, "offset"),
        ({"offset": 9995}, "max_result_window"),
        ({"q": None}, "must be a string"),
        ({"q": "a" * 10_001}, "at most 10,000"),
        ({"q": " ".join(f"w{n}" for n in range(1500))}, "Shorten it"),
        ({"q": " ".join(f"w{n}" for n in range(600)), "expand": True}, "Shorten it"),
        ({"keyphrases": [1]}, "must be a string"),
        ({"query": {"query": {"match_all": {}}}}, "whole search body"),
        ({"query": {"mtach": {}}}, "mtach"),
        ({"query": {"term": {"team": {1, 2}}}}, "not JSON"),
    ],
)
def test_bad_arguments_are_named(library, arguments, said):
    with pytest.raises(UsageError, match=said):
        opened(library).search(**arguments)


def test_threads_share_one_index(library):
    index = opened(library)
    with ThreadPoolExecutor(4) as threads:
        found = list(
            threads.map(lambda q: index.search(q, expand=True, clusters=True), ["gas"] * 8)
        )
    assert all(each == found[0] for each in found)


def test_searching_loads_no_spacy(library):
    script = (
        "import sys, enricher\n"
        "index = enricher.KeyphraseIndex(sys.argv[1], url=sys.argv[2], state_index=sys.argv[3])\n"
        "assert index.search('pump', expand=True, clusters=True)['expansion']\n"
        "assert 'spacy' not in sys.modules"
    )
    arguments = [library.name, library.site.url, library.cluster.state_index]
    assert subprocess.run([sys.executable, "-c", script, *arguments]).returncode == 0


def test_a_missing_index_is_told_from_a_missing_profile(rig):
    with pytest.raises(NoIndexError):
        opened(rig, rig.site.name())
    with pytest.raises(NoProfileError, match="enricher init") as raised:
        KeyphraseIndex(rig.site.create(), url=rig.site.url, state_index=rig.cluster.state_index)
    assert not isinstance(raised.value, NoIndexError)


@pytest.mark.parametrize("profiled", ["alias", "docs"])
def test_an_aliass_filter_holds_everywhere(rig, profiled):
    """The filter is on the name that is searched, or on the name that has the profile."""
    site = rig.site
    name = site.create(mappings=MAPPINGS, aliases={site.name("alias"): {"filter": BLUE}})
    fill(rig, rig.init(site.name(profiled)), name, DOCUMENTS)
    blue = {"blue", "bees", "hive", "wax"}
    for searched in [site.name("alias"), *[name] * (profiled == "alias")]:
        index = opened(rig, searched)
        assert ids(index.search()) == blue
        assert ids(index.search("boiler", expand=True)) == {"blue"}
        assert counts(index.complete("gas")) == {"gas boiler": 1, "gas ban": 1}
        assert {id for each in index.clusters() for id in each["ids"]} == blue
        # JLH of 2 in 3 against 2 in 4; against 2 in all 10 it would be 1.56.
        assert [each["score"] for each in index.related("honey bee")] == [0.2222]
        sent = site.ask("POST", f"/{name}/_search", {"query": index.expand("boiler")["query"]})
        assert [hit["_id"] for hit in sent["hits"]["hits"]] == ["blue"]


def test_nested_dotted_and_clashing_fields_across_indices(rig):
    site = rig.site
    parts = {"type": "nested", "properties": {"body": TEXT, "page": {"type": "long"}}}
    titled = {"type": "keyword", "fields": {"words": TEXT}}
    first = site.create("d-1", mappings={"properties": {"parts": parts, "title": titled}})
    second = site.create("d-2", mappings={"properties": {"about": {"properties": {"text": TEXT}}}})
    third = site.create("d-3", mappings={"properties": {"about.text": {"type": "long"}}})
    profile = rig.init(site.name("d-*"), fields=("title", "parts", "about.text", "absent"))
    keys = {"keyphrases": ["boiler"]}
    nested = {"parts": [{"body": "A pump and a boiler", "page": 1}]}
    fill(rig, profile, first, {"a": nested | keys, "b": {"title": "An old pump"} | keys})
    fill(rig, profile, second, {"c": {"about": {"text": "A boiler"}} | keys})
    fill(rig, profile, third, {"d": {"about": {"text": 7}} | keys})
    index = opened(rig, site.name("d-*"))
    assert ids(index.search("pump")) == {"a", "b"}
    assert ids(index.search("pump", expand=True)) == {"a", "b", "c"}
    assert ids(opened(rig, second).search()) == {"c"}
    inner = {"nested": {"path": "parts", "query": {"match": {"parts.body": "pump"}}}}
    inner["nested"] |= {"inner_hits": {}, "ignore_unmapped": True}
    assert ids(index.search(query=inner, expand=True)) == {"a", "c"}


def test_an_index_that_guessed_our_mapping_is_named(rig):
    site = rig.site
    site.create("d-1", mappings=MAPPINGS)
    profile = rig.init(site.name("d-*"))
    site.put(site.create("d-2"), {"pump": stamped(profile, DOCUMENTS["pump"])})
    with pytest.raises(UnfitIndexError, match=site.name("d-2")):
        opened(rig, site.name("d-*")).search()
