"""What `connect` changes in a cluster, what it keeps, and how it is undone."""

import pytest

from enricher.connect.settings import PRIVATE, TRUSTED, pattern_for
from enricher.local.server import LOOPBACK, free_port
from tests.connect.desk import PLAIN, TEXT, TOKEN
from tests.support.cluster import engine


def test_it_shows_repeats_and_undoes_its_work_and_writes_no_document(desk):
    name, before = desk.index(), desk.holdings()
    shown = desk.connect(name, "--default", "--dry-run").stdout
    for request in ("PUT /_cluster/settings", "connectors/_create", f"PUT /{name}/_settings"):
        assert request in shown
    assert desk.holdings() == before and desk.setting(name, "default_pipeline") is None
    assert "<hidden>" in shown and TOKEN not in shown
    assert "heat pump" in desk.connect(name, "--default").stdout
    assert desk.site.writes(name) == 0
    connected = desk.holdings()
    assert len(connected["connectors"]) == len(before["connectors"]) + 2
    assert desk.connect(name).stdout.count("is up to date") == 2
    assert desk.holdings() == connected
    assert "DELETE" in desk.site.enricher("connect", name, "--undo", "--dry-run").stdout
    desk.tag(name, {"1": TEXT})
    desk.undo(name)
    assert desk.holdings() == before and desk.setting(name, "default_pipeline") is None
    assert desk.write(name, {"2": TEXT}) == {"2": TEXT}


def test_settings_change_only_when_told_and_a_trusted_list_is_added_to(desk):
    name, own = desk.index(), ["^https://models\\.example/.*$"]
    desk.site.ask("PUT", "/_cluster/settings", {"persistent": {TRUSTED: own}})
    try:
        before = desk.holdings()
        said = desk.connect(name, trust=False, code=1).stderr
        assert all(each in said for each in ("--trust-service", TRUSTED, PRIVATE))
        assert desk.holdings() == before
        desk.connect(name)
        assert desk.holdings()["settings"]["persistent"] == {
            TRUSTED: [*own, pattern_for(desk.service)],
            PRIVATE: "true",
        }
        desk.undo(name)
        assert desk.holdings() == before
    finally:
        desk.site.ask("PUT", "/_cluster/settings", {"persistent": {TRUSTED: None}})


def test_a_failed_trial_says_why_and_leaves_all_as_it_was(desk):
    name, before = desk.index(), desk.holdings()
    assert "needs its token" in desk.connect(name, token="", code=1).stderr
    assert desk.holdings() == before
    desk.connect(name, "--default")
    connected, nowhere = desk.holdings(), f"http://{LOOPBACK}:{free_port()}"
    assert "got no answer" in desk.connect(name, service=nowhere, code=1).stderr
    said = desk.connect(name, "--terms", 5, token="wrong", code=1).stderr
    assert "did not accept the token" in said
    assert desk.holdings() == connected
    desk.tag(name, {"1": TEXT})
    assert "enricher init" in desk.connect(desk.site.create("bare"), code=1).stderr


def test_an_index_with_no_pipeline_goes_on_indexing_numbers_as_they_are_spelt(desk):
    name = desk.index(mappings={"properties": {"version": {"type": "keyword"}}})
    assert f"?pipeline=enricher-{name}" in desk.connect(name).stdout
    headers = {"content-type": "application/json"}
    desk.site.http.put(f"/{name}/_doc/1?refresh", content='{"version": 1.10}', headers=headers)
    query = {"query": {"term": {"version": "1.10"}}}
    assert desk.site.ask("POST", f"/{name}/_count", query)["count"] == 1
    desk.tag(name, {"2": TEXT}, pipeline=f"enricher-{name}")


@pytest.mark.parametrize("has_final", [False, True])
def test_the_pipelines_of_an_index_are_kept_and_given_back(desk, has_final):
    site = desk.site
    first, last, search = (site.name(each) for each in ("first", "last", "search"))
    for id, field, value in ((first, "text", "A telescope shows the comet."), (last, "done", 1)):
        step = {"set": {"field": field, "value": value}}
        site.ask("PUT", f"/_ingest/pipeline/{id}", {"processors": [step]})
    hiding = {"filter_query": {"query": {"term": {"title": "shown"}}}}
    site.ask("PUT", f"/_search/pipeline/{search}", {"request_processors": [hiding]})
    own = {"default_pipeline": first, "search.default_pipeline": search}
    own |= {"final_pipeline": last} if has_final else {}
    name = desk.index("--ingest-only", settings=own)
    for _ in range(2):
        desk.connect(name)
    site.ask("PUT", f"/{name}/_settings", {"search.default_pipeline": None})
    stored = desk.tag(name, {"1": {"title": "shown"}, "2": {"title": "hidden"}})
    site.ask("PUT", f"/{name}/_settings", {"search.default_pipeline": search})
    assert "comet" in stored["1"]["keyphrases"] and ("done" in stored["1"]) == has_final
    query = {"query": {"match": {"text": "comet"}}}
    found = site.ask("POST", f"/{name}/_search", query, search_pipeline=f"enricher-{name}")
    assert [hit["_id"] for hit in found["hits"]["hits"]] == ["1"]
    desk.undo(name)
    assert {each: desk.setting(name, each) for each in own} == own


def test_after_remove_nothing_is_tagged_and_no_request_fails(desk):
    name, before = desk.index(), desk.holdings()
    desk.connect(name, "--default")
    desk.tag(name, {"1": TEXT})
    desk.site.enricher("remove", name, "--yes")
    desk.write(name, {"2": TEXT})
    desk.write(name, {"3": TEXT}, pipeline=f"enricher-{name}")
    assert desk.site.sources(name) == dict.fromkeys("123", TEXT)
    desk.site.ask("POST", f"/{name}/_search", {}, search_pipeline=f"enricher-{name}")
    assert desk.holdings()["models"] == before["models"]
    desk.undo(name)
    assert desk.holdings() == before


def test_a_data_stream_is_tagged_and_its_template_is_not_broken_by_undoing(desk):
    site, stream = desk.site, desk.site.name("stream")
    template = {"index_patterns": [stream], "data_stream": {}}
    site.ask("PUT", f"/_index_template/{stream}", template)
    site.ask("PUT", f"/_data_stream/{stream}")
    site.enricher("init", stream, "--fields", "title,text", *PLAIN)
    assert "in their template" in desk.connect(stream, "--default").stdout
    named = {"template": {"settings": {"index.default_pipeline": f"enricher-{stream}"}}}
    site.ask("PUT", f"/_index_template/{stream}", template | named)

    def has_tags_after_rollover():
        site.ask("POST", f"/{stream}/_rollover")
        id = site.ask("POST", f"/{stream}/_doc", TEXT | {"@timestamp": "2025-01-01"})["_id"]
        return "keyphrases" in site.sources(stream)[id]

    assert any(has_tags_after_rollover() for _ in range(3))
    assert "a template or a pipeline names it" in desk.undo(stream)
    assert not has_tags_after_rollover()
    site.ask("DELETE", f"/_data_stream/{stream}")
    site.ask("DELETE", f"/_index_template/{stream}")


def test_an_engine_that_cannot_call_the_service_is_refused(site):
    if "opensearch-ml" in site.http.get("/_cat/plugins").text:
        pytest.skip("needs a cluster without ML Commons")
    said = site.enricher("connect", site.create(), "--service", "http://enricher:8000", code=1)
    cause = "lacks the ML Commons plugin" if engine() == "opensearch" else "has no processor"
    assert cause in said.stderr and "docs/guides/ingest.md" in said.stderr


@pytest.mark.parametrize(
    "url", ["enricher:8000", "http://me:secret@enricher", "http://e/?token=secret", "http://e:x"]
)
def test_a_wrong_address_is_refused_and_not_quoted(site, url):
    said = site.enricher("connect", "news", "--service", url, code=2).stderr
    assert "--service takes" in said and "secret" not in said
