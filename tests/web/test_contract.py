"""What each route answers, on a real server and a real cluster."""

import json
from urllib.parse import quote

import pytest

from tests.support.gateway import gateway
from tests.support.gateway import refusal as engine_refusal
from tests.web.conftest import PASSWORD, SAMPLES, refusal, started

PUMP = "The heat pump failed."


def ids(found):
    return [hit["id"] for hit in found["hits"]]


@pytest.mark.parametrize("options", [{}, {"method": "tfidf", "top": 3}], ids=str)
def test_extract_answers_as_the_command_prints_with_no_cluster(guarded, offline, options):
    documents = [
        {"id": 7, **SAMPLES["heating-01"]},
        {"_id": "b", "_source": SAMPLES["heating-02"]},
        {"id": "half \ud83d", "text": "Sea walls \ud83d were raised."},
        {"id": "c", "text": None},
    ]
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    lines = "".join(json.dumps(each) + "\n" for each in documents)
    printed = offline.enricher("extract", "--language", "en", *flags, stdin=lines).stdout
    answer = guarded.post("/v1/extract", content=json.dumps({"documents": documents, **options}))
    assert answer == {"results": [json.loads(line) for line in printed.splitlines()]}
    assert [each["id"] for each in answer["results"]] == ["7", "b", "half \ufffd", "c"]


def test_extract_takes_strings_and_says_when_a_field_is_missing(server):
    documents = [PUMP, {"note": PUMP}]
    answer = server.post("/v1/extract", {"documents": documents})
    statuses = [(each["id"], each["status"]) for each in answer["results"]]
    assert statuses == [("request:1", "ok"), ("request:2", "empty")]
    assert "note" in answer["warnings"][0]
    named = server.post("/v1/extract", {"documents": documents, "fields": ["note"]})
    assert [each["keyphrases"][0]["key"] for each in named["results"]] == ["heat pump"] * 2


def test_explain_names_the_topics_behind_the_keyphrases_of_extract(server):
    text = SAMPLES["heating-01"]["text"]
    explained = server.post("/v1/explain", {"text": text})
    (result,) = server.post("/v1/extract", {"documents": [text]})["results"]
    assert [k["key"] for k in explained["keyphrases"]] == [k["key"] for k in result["keyphrases"]]
    topics = {topic["id"] for topic in explained["topics"]}
    assert explained["keyphrases"][0]["topic"] in topics
    assert explained["edges"][0]["source"] in topics


def test_enrich_gives_what_a_worker_wrote(server, world):
    stored = world.site.get(world.docs, "heating-01")["_source"]
    path = f"/v1/indices/{world.docs}/enrich"
    expected = {name: stored[name] for name in ("keyphrases", "keyphrases_meta")}
    assert server.post(path, SAMPLES["heating-01"]) == server.post(path, stored) == expected
    own = server.http.post(path, json={"text": PUMP, "keyphrases": ["mine"]})
    assert "its own value" in refusal(own, 422, "invalid_request")


def test_extract_can_start_from_a_profile(server, world):
    name = world.site.create("notes", mappings={"properties": {"note": {"type": "text"}}})
    world.rig.init(name, options={"top": 1}, fields=("note",))
    body = {"index": name, "documents": [{"note": SAMPLES["heating-01"]["text"]}]}
    assert len(server.post("/v1/extract", body)["results"][0]["keyphrases"]) == 1


def test_every_field_of_a_search_is_optional(server, world):
    path = f"/v1/indices/{world.docs}/search"
    found = server.post(path, {})
    assert (found["total"], len(found["hits"])) == (len(SAMPLES), 10)
    assert found["expansion"] == found["clusters"] == []
    assert server.post(path) == server.post(path, {"q": None, "from": None, "size": 10.0}) == found
    assert ids(server.post(path, {"from": 3, "size": 4})) == ids(found)[3:7]


def test_a_search_filters_expands_and_clusters(server, world):
    path = f"/v1/indices/{world.docs}/search"
    sources = world.site.sources(world.docs)
    keys = sources["heating-01"]["keyphrases"][:2]
    holders = {id for id, each in sources.items() if set(keys) <= set(each["keyphrases"])}
    assert set(ids(server.post(path, {"keyphrases": keys}))) == holders
    plain = server.post(path, {"q": "boiler", "size": 1000})
    wide = server.post(path, {"q": "boiler", "size": 1000, "expand": True, "clusters": True})
    assert wide["expansion"] and set(ids(plain)) < set(ids(wide))
    assert sorted(id for each in wide["clusters"] for id in each["ids"]) == sorted(ids(wide))
    expanded = server.post(f"/v1/indices/{world.docs}/expand", {"q": "boiler"})
    own = world.site.ask("POST", f"/{world.docs}/_search", {"query": expanded["query"]})
    assert expanded["terms"] == wide["expansion"]
    assert [hit["_id"] for hit in own["hits"]["hits"]] == ids(wide)[:10]


def test_facets_related_completion_and_clusters(server, world):
    def ask(route, **body):
        (found,) = server.post(f"/v1/indices/{world.docs}/{route}", body).values()
        return found

    tags = [each["keyphrases"] for each in world.site.sources(world.docs).values()]
    (top,) = ask("facets", size=1)
    assert top["count"] == sum(top["key"] in each for each in tags) > 1
    assert ask("complete", prefix="Heat P")[0]["key"] == "heat pump"
    related = ask("related", key="heat pump")
    assert related and related == ask("facets", keyphrases=["heat pump"], distinctive=True)
    assert sum(len(each["ids"]) for each in ask("clusters", size=30)) == 30


def test_the_list_and_the_status_show_only_indices_with_a_profile(server, world):
    listed = {each["name"] for each in server.http.get("/v1/indices").json()["indices"]}
    rows = {each["index"]: each for each in server.http.get("/v1/status").json()["indices"]}
    opened = {name for name, each in rows.items() if each["documents"] is not None}
    assert {world.docs, world.odd} <= listed == opened and world.private not in listed
    assert (rows[world.docs]["fresh"], rows[world.docs]["coverage"]) == (len(SAMPLES), 1)


def test_an_alias_keeps_its_filter(server, world):
    path = f"/v1/indices/{world.heating}"
    inside = {id for id in SAMPLES if id.startswith("heating")}
    anything = {"bool": {"should": [{"match_all": {}}]}}
    for body in ({}, {"q": "water", "expand": True}, {"query": anything}):
        assert set() < set(ids(server.post(f"{path}/search", body | {"size": 100}))) <= inside
    assert server.post(f"{path}/complete", {"prefix": "coral"}) == {"completions": []}
    assert server.http.get(f"{path}/status").json()["indices"][0]["documents"] == len(inside)


def test_other_names_are_not_served_and_do_not_show_whether_they_exist(server, world):
    state = world.site.environment["ENRICHER_STATE_INDEX"]
    names = [world.private, state, world.site.name("absent"), f"{world.site.prefix}*", "_all"]
    names += [f"{world.docs},{world.private}", f"other:{world.docs}", "a?b", "n" * 5000]
    said = set()
    for name in names:
        path = f"/v1/indices/{quote(name, safe='')}"
        answers = [server.http.post(f"{path}/{route}") for route in ("search", "enrich")]
        for answer in [*answers, server.http.get(f"{path}/status")]:
            said.add(refusal(answer, 404, "no_index").replace(name[:200], ""))
    assert len(said) == 1
    assert server.post(f"/v1/indices/{world.docs},{state}/search")["total"] == len(SAMPLES)


def test_a_callers_query_holds_but_reads_nothing_else_and_runs_nothing(server, world):
    subject = {"bool": {"filter": [{"terms": {"subject": ["heating"]}}], "boost": 2}}
    found = server.post(f"/v1/indices/{world.docs}/search", {"q": "water", "query": subject})
    assert {id.split("-")[0] for id in ids(found)} == {"heating"}
    elsewhere = {"index": world.private, "id": "1", "path": "subject"}
    script = {"script": {"script": "true"}}
    for query in [
        {"terms": {"subject": elsewhere}},
        {"more_like_this": {"like": [{"_index": world.private, "_id": "1"}]}},
        {"percolate": {"field": "q", "index": world.private, "id": "1"}},
        {"geo_shape": {"place": {"indexed_shape": elsewhere}}},
        {"wrapper": {"query": "e30="}},
        {"function_score": {"script_score": {"script": "1"}}},
        {"bool": {"should": [{"constant_score": {"filter": script}}]}},
        {"bool": {"mustNot": script}},
        {"nested": {"path": "a", "query": {"match_all": {}}, "inner_hits": {"script_fields": {}}}},
    ]:
        for route in ("search", "expand", "facets", "clusters"):
            answer = server.http.post(f"/v1/indices/{world.docs}/{route}", json={"query": query})
            assert "not allowed" in refusal(answer, 422, "invalid_request")


def test_what_json_cannot_hold_in_a_stored_document_is_still_answered(server, world):
    mappings = {"dynamic": False, "properties": {"text": {"type": "text"}}}
    name = world.site.create("unruly", mappings=mappings)
    world.rig.init(name)
    source = r'{"text": "pump", "half": "\ud83d", "huge": 1e999}'
    headers = {"content-type": "application/json"}
    assert world.site.http.put(
        f"/{name}/_doc/1?refresh", content=source, headers=headers
    ).is_success
    (hit,) = server.post(f"/v1/indices/{name}/search", content=r'{"q": "pump \udc00"}')["hits"]
    assert hit["source"] == {"text": "pump", "half": "\ud83d", "huge": None}


def broken_line():
    raise ConnectionResetError


@pytest.mark.parametrize(
    ("reply", "status", "code"),
    [
        (broken_line, 503, "engine_unavailable"),
        (lambda: engine_refusal(429, "rejected", "too busy"), 503, "engine_unavailable"),
        (lambda: engine_refusal(401, "security_exception", PASSWORD), 502, "engine_failed"),
    ],
)
def test_the_clusters_trouble_is_reported_and_outlived(server, world, trouble, reply, status, code):
    path = f"/v1/indices/{world.docs}/search"
    trouble.append(reply)
    said = refusal(server.http.post(path), status, code)
    assert PASSWORD not in said + server.service.log and "127.0.0.1" not in said
    assert server.post("/v1/extract", {"documents": [PUMP]})["results"][0]["status"] == "ok"
    assert "127.0.0.1" not in refusal(server.http.get("/readyz"), 503, "engine_unavailable")
    assert server.http.get("/healthz").status_code == 200
    trouble.clear()
    assert server.post(path)["total"] == len(SAMPLES)
    assert server.http.get("/readyz").status_code == 200


def test_metrics_count_by_route_and_are_all_documented(server, world, pytestconfig):
    counter = 'requests_total{route="search",status="404"}'
    before = server.metric(counter)
    server.http.post(f"/v1/indices/{world.private}/search")
    assert server.metric(counter) == before + 1
    exposed = server.metrics()
    assert world.private not in exposed
    page = (pytestconfig.rootpath / "docs/reference/http.md").read_text()
    for line in exposed.splitlines():
        if line.startswith("# TYPE enricher_") and "_created" not in line:
            assert f"`{line.split()[2]}" in page


def test_a_document_comes_with_the_reasons_for_its_stored_tags_inside_an_alias(server, world):
    found = server.post(f"/v1/indices/{world.heating}/document", {"id": "heating-01"})
    assert found["title"] == SAMPLES["heating-01"]["title"]
    assert [each["key"] for each in found["reasons"]] == found["keyphrases"]
    hidden = next(id for id in SAMPLES if not id.startswith("heating"))
    for body in ({"id": hidden}, {"id": "heating-01", "index": world.private}, {}):
        answer = server.http.post(f"/v1/indices/{world.heating}/document", json=body)
        refusal(answer, 404, "no_document")


def test_no_reason_favours_what_the_facts_deny(server):
    reasons = [
        each["why"]
        for sample in list(SAMPLES.values())[:30]
        for each in server.post("/v1/explain", {"text": sample["text"]})["keyphrases"]
    ]
    assert any("its frequency" in each for each in reasons)
    assert not [each for each in reasons if "occurs once" in each and "its frequency" in each]


def test_a_closed_index_stays_in_the_status(server, world):
    world.site.create("shut-1"), world.site.create("shut-2")
    world.rig.init(world.site.name("shut-*"))
    for closed in (1, 2):
        world.site.ask("POST", f"/{world.site.name(f'shut-{closed}')}/_close")
        rows = [r for r in server.http.get("/v1/status").json()["indices"] if "shut" in r["index"]]
        assert len(rows) == 2 and sum("is closed" in (r["problem"] or "") for r in rows) == closed


def test_serve_starts_without_its_cluster_and_says_so(world):
    down = [True]

    def troubled(call, onward):
        return broken_line() if down else onward(call)

    with (
        gateway(world.site.url, troubled) as gate,
        started(world.site, ENRICHER_URL=gate.url) as own,
    ):
        assert "Starting without the cluster" in own.service.log
        refusal(own.http.post(f"/v1/indices/{world.docs}/search"), 503, "engine_unavailable")
        down.clear()
        assert own.post(f"/v1/indices/{world.docs}/search")["total"] == len(SAMPLES)


def test_extraction_gives_offsets_only_if_asked(server):
    asked = {"documents": [{"text": "<p>The boiler broke.</p>"}]}
    plain, placed = (
        server.post("/v1/extract", asked | {"offsets": each})["results"][0]["keyphrases"][0]
        for each in (False, True)
    )
    assert placed == plain | {"offsets": [{"field": "text", "item": 0, "start": 7, "end": 13}]}
