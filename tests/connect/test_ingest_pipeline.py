"""Documents that go through the real plugin's ingest processor."""

import json
import signal

import pytest

from enricher.connect.definitions import WORK
from tests.connect.desk import PLAIN, TEXT, running_service
from tests.pipeline.forum import post, posts
from tests.support.product import wait_until

AWKWARD = {
    "quotes": {"title": 'The "heat pump"', "text": "Back\\slashes,\ttabs\nand 'new lines'."},
    "json": {"title": '{"heat": "pump"}', "text": '["gas boiler", 1.10]'},
    "placeholders": {"text": "Heat pumps ${parameters.request} ${parameters.x:-y} $${a} %24 100%"},
    "more placeholders": {"text": "${ml_inference.parameters} ${credential.token} ${input_map.x"},
    "templates": {"title": "{{Heat Pumps}} and {{{boilers}}}", "text": "The {{_index}} pump"},
    "arrays": {"title": ["Heat pumps", "Gas boilers"], "text": [["Loft insulation"], None]},
    "objects": {"text": "Heat pumps", "notes": {"${parameters.x}": [{"text": None}]}},
    "missing": {"title": "Heat pumps"},
    "nulls": {"title": None, "text": "A gas boiler"},
    "nothing": {"other": 3},
    "number": {"title": 42, "text": "true"},
    "accents": {"text": "Zoë Müller sells crème brûlée 🍮 in Łódź. \u2028 <b>Café</b> & bar"},
    "long": {"text": "Heat pumps replace gas boilers in naïve cafés. " * 3000},
}
UNINDEXED = {"properties": {"notes": {"type": "object", "enabled": False}}}


@pytest.fixture(scope="module")
def forum(shared_desk):
    """An index with names, subjects and themes, whose default pipeline is ours."""
    name = shared_desk.index("--entities", "--learn", sources=posts(80), mappings=UNINDEXED)
    shared_desk.connect(name, "--default")
    return name


def test_each_document_gets_exactly_what_a_worker_would_store(shared_desk, forum):
    sources = AWKWARD | {"post": post(500)}
    stored = shared_desk.tag(forum, sources)
    index = shared_desk.opened(forum)
    for id, source in sources.items():
        expected = source | index.enrich(source)
        # As text, since 1.0 equals 1.
        assert json.dumps(stored[id], sort_keys=True) == json.dumps(expected, sort_keys=True), id
    assert stored["accents"]["keyphrases_people"] and stored["post"]["keyphrases_subjects"]
    theme = {"term": {"keyphrases_theme": stored["post"]["keyphrases_theme"]}}
    found = shared_desk.site.ask("POST", f"/{forum}/_search", {"query": theme, "size": 200})
    assert "post" in [hit["_id"] for hit in found["hits"]["hits"]]


def test_a_changed_text_gets_new_tags_and_a_users_own_value_stays(shared_desk, forum):
    first = shared_desk.tag(forum, {"edited": TEXT})["edited"]
    edited = first | {"title": "Comets", "text": "A telescope shows the comet."}
    assert "comet" in shared_desk.tag(forum, {"edited": edited})["edited"]["keyphrases"]
    own = {"keys": TEXT | {"keyphrases": ["mine"]}, "theme": TEXT | {"keyphrases_theme": "mine"}}
    assert shared_desk.write(forum, own) == own


def test_a_document_on_which_the_engines_scripts_fail_is_indexed_as_it_came(shared_desk, forum):
    sources = {"hashed": TEXT | {"notes": {"hash": 2**64 - 1}}}
    assert shared_desk.write(forum, sources) == sources


def test_an_update_of_other_fields_keeps_the_tags(shared_desk, forum):
    before = shared_desk.tag(forum, {"counted": TEXT})["counted"]
    for upsert in (False, True):
        update = {"doc": {"views": 1 + upsert}, "doc_as_upsert": upsert}
        shared_desk.site.bulk(forum, [{"update": {"_id": "counted"}}, update])
        assert shared_desk.site.get(forum, "counted")["_source"] == before | update["doc"]


@pytest.mark.parametrize("pipeline", [{}, {"pipeline": "_none"}], ids=["passed", "stored"])
def test_a_bulk_upsert_never_replaces_a_users_own_value(desk, pipeline):
    name, own = desk.index(), TEXT | {"keyphrases": ["mine"]}
    desk.connect(name, "--default")
    desk.write(name, {"own": own}, **pipeline)
    update = {"doc": {"title": "Comets"}, "doc_as_upsert": True}
    desk.site.bulk(name, [{"update": {"_id": "own"}}, update])
    assert desk.site.sources(name)["own"] == own | update["doc"]
    desk.tag(name, {"other": TEXT})


def test_a_document_with_no_id_is_tagged(desk):
    name = desk.index()
    desk.connect(name, "--default")

    def is_one_tagged():
        desk.site.bulk(name, [{"index": {}}, TEXT])
        return any(desk.is_fresh(name, desk.site.sources(name).values()))

    wait_until(is_one_tagged, "a tagged document")


def test_a_bulk_request_larger_than_the_pool_of_connections_is_tagged_whole(shared_desk, forum):
    sources = {f"many-{n}": post(n) for n in range(1200)}
    stored = shared_desk.tag(forum, sources)
    assert all(stored[id]["text"] == source["text"] for id, source in sources.items())


def test_only_the_fields_that_tagging_reads_are_sent(desk):
    name = desk.index("--fields", "title,page.text")
    desk.connect(name)
    pack = desk.site.ask("GET", f"/_ingest/pipeline/enricher-{name}")[f"enricher-{name}"]
    pages = [{"text": "a", "secret": "b"}, "c"]
    source = {"title": "t", "titles": "x", "page": pages, "page.text": "d", "keyphrases": ["k"]}
    trial = {"pipeline": {"processors": pack["processors"][:1]}, "docs": [{"_source": source}]}
    (packed,) = desk.site.ask("POST", "/_ingest/pipeline/_simulate", trial)["docs"]
    assert packed["doc"]["_source"][WORK]["request"]["source"] == {
        "title": "t",
        "page": [{"text": "a"}, None],
        "page.text": "d",
        "keyphrases": ["k"],
    }


def test_it_follows_a_profile_that_comes_to_read_and_write_other_fields(desk):
    name = desk.index()
    desk.connect(name, "--default")
    desk.site.enricher("init", name, "--fields", "title,notes", "--entities", *PLAIN)
    source = {"title": "Boilers", "notes": "Maria Okafor sells heat pumps in Leeds."}
    wait_until(lambda: all(desk.is_fresh(name, desk.write(name, {"1": source}).values())))
    assert desk.site.sources(name)["1"]["keyphrases_people"] == ["maria okafor"]


def test_a_new_index_of_the_pattern_is_mapped_first_and_any_other_is_left_alone(desk):
    site, pattern = desk.site, desk.site.name("logs-*")
    site.create("logs-1")
    site.enricher("init", pattern, "--fields", "title,text", *PLAIN)
    said = desk.connect(pattern).stdout
    pipeline = said.partition("?pipeline=")[2].split()[0]
    desk.tag(later := site.name("logs-2"), {"1": TEXT}, pipeline=pipeline)
    mapped = site.ask("GET", f"/{later}/_mapping")[later]["mappings"]["properties"]
    assert mapped["keyphrases"]["type"] == "keyword"
    assert desk.write(site.name("other"), {"1": TEXT}, pipeline=pipeline) == {"1": TEXT}


def test_while_the_service_hangs_or_is_down_all_goes_on_and_the_watcher_catches_up(desk):
    name, site = desk.index(), desk.site
    query = {"query": {"match": {"text": "comet"}}}
    with running_service(site) as (url, service):
        desk.connect(name, "--default", service=url)
        tagged = desk.tag(name, {"edited": TEXT})["edited"]
        edited = tagged | {"text": "A telescope shows the comet."}
        for number, id in ((signal.SIGSTOP, "hung"), (signal.SIGKILL, "down")):
            service.process.send_signal(number)
            sources = {id: TEXT, "edited": edited}
            assert desk.write(name, sources) == sources
            found = site.ask("POST", f"/{name}/_search", query, search_pipeline=f"enricher-{name}")
            assert [hit["_id"] for hit in found["hits"]["hits"]] == ["edited"]
    assert not any(desk.is_fresh(name, site.sources(name).values()))
    with site.service("run", name, "--workers", 1):
        wait_until(lambda: all(desk.is_fresh(name, site.sources(name).values())))
    assert "comet" in site.sources(name)["edited"]["keyphrases"]
