"""No route gives tenant A a word that only tenant B has, and A's token opens nothing else."""

from base64 import b64decode
from contextlib import closing

import pytest

from tests.pipeline.rig import Rig
from tests.search.tenants import (
    MERGED,
    ORGANISATION,
    PERSON,
    SHARED,
    SHORT_FORMS,
    Tenants,
    canaries_in,
)
from tests.support.product import Site, wait_until
from tests.web.conftest import TOKEN, refusal, started

WORDS = ("", "Quillfeather", "XQT", "ferry", "tall stone")
MERGE = {"added": [{"kind": "merge", "phrase": "ferry", "into": "ship"}]}


@pytest.fixture(scope="module")
def served(cluster_url):
    """A server that may edit, the shared index, and tenant A's alias, added after learning."""
    with closing(Site(cluster_url)) as site:
        shared = Tenants.made(Rig(site))
        alias = shared.alias("a")
        with started(site, "--edit", ENRICHER_TOKEN=TOKEN) as server:
            server.extractor()
            yield server, shared, alias


def requests_for(name):
    """Yields the path and body of requests that between them take every route of an index."""
    at = f"/v1/indices/{name}"
    yield from (
        (at + route, None) for route in ("", "/contents", "/status", "/token", "/vocabulary")
    )
    yield from ((f"{at}/vocabulary/{route}", None) for route in ("suggestions", "history"))
    yield f"{at}/vocabulary/rows", {"keys": ["ferry", "tall stone", "old wall"]}
    yield f"{at}/vocabulary/rows", {"field": "theme", "keys": list(WORDS)}
    for q in WORDS:
        yield f"{at}/search", {"q": q, "size": 100, "expand": True, "clusters": True, "text": True}
        yield f"{at}/search", {"keyphrases": [q], "filters": {"people": [q]}}
        yield f"{at}/expand", {"q": q}
        yield f"{at}/search-pipeline", {"queries": [{"match": {"text": q}}]}
        yield f"{at}/clusters", {"q": q}
        yield f"{at}/themes", {"q": q, "examples": 20}
        yield f"{at}/related", {"key": q}
        yield f"{at}/similar", {"text": q}
        yield f"{at}/trends", {"q": q, "size": 1000}
        for field in ("keyphrases", "people", "organizations", "theme"):
            for distinctive in (False, True):
                yield f"{at}/facets", {"q": q, "field": field, "distinctive": distinctive}
    for prefix in ("", "z", "qu", "x", "m", "o", "zebluon", "ferry ma"):
        yield f"{at}/complete", {"prefix": prefix}
    for id, text in [("a-0", SHORT_FORMS), ("a-4", MERGED)]:
        yield f"{at}/document", {"id": id}
        yield f"{at}/similar", {"id": id}
        yield f"{at}/similar", {"text": text}
        yield f"{at}/enrich", {"text": text}
        yield f"{at}/ingest-pipeline", {"source": {"text": text}}
        yield "/v1/extract", {"index": name, "documents": [text]}
        yield "/v1/explain", {"index": name, "text": text}
    yield f"{at}/vocabulary/preview", MERGE
    yield f"{at}/vocabulary/preview", {"added": [{"kind": "block", "phrase": "quillfeather"}]}


def leaks(server, name):
    """The last part of the path of each route that answers with a canary."""
    found = set()
    for path, body in requests_for(name):
        answer = server.http.request("GET" if body is None else "POST", path, json=body)
        assert answer.status_code == 200, (path, answer.text)
        said = answer.json()
        if path.endswith("search-pipeline"):
            said = b64decode(said["query"]["wrapper"]["query"]).decode()
        if canaries_in(said) or "Other documents" in answer.text:
            found.add(path.rpartition("/")[2])
    return found


def test_the_requests_take_every_route_and_would_show_a_canary(served):
    server, shared, _ = served
    described = {path for path in server.http.get("/openapi.json").json()["paths"] if "{" in path}
    assert described <= {path for path, _ in requests_for("{index}")}
    assert leaks(server, shared.index) >= {
        *("search", "expand", "clusters", "related", "facets", "complete", "document", "enrich"),
        *("extract", "explain", "vocabulary", "suggestions", "preview", "similar", "trends"),
        *("ingest-pipeline", "search-pipeline"),
    }


def test_errors_name_no_entry_or_field_of_another_tenant(served):
    server, shared, alias = served
    numbers = {"multi_match": {"query": "1 2", "type": "phrase_prefix", "fields": ["o*"]}}
    clash = {"added": [{"kind": "merge", "phrase": "boat", "into": "tall stone"}]}
    for route, body in [("search", {"query": numbers}), ("vocabulary/preview", clash)]:
        whole, part = (
            server.http.post(f"/v1/indices/{name}/{route}", json=body).json()
            for name in (shared.index, alias)
        )
        assert canaries_in(whole["error"]) and canaries_in(part) == []


def test_nothing_is_similar_to_another_tenants_document(served):
    server, _, alias = served
    for id in ("narwhal-20", "no such"):
        refusal(
            server.http.post(f"/v1/indices/{alias}/similar", json={"id": id}), 404, "no_document"
        )


def test_a_tenants_query_can_match_its_own_fields_and_no_stored_tag(served):
    server, shared, alias = served
    spelling = {"prefix": {"keyphrases": "ze"}}
    assert server.post(f"/v1/indices/{shared.index}/search", {"query": spelling})["total"]
    for route in ("search", "facets", "related", "complete", "clusters", "expand", "trends"):
        answer = server.http.post(f"/v1/indices/{alias}/{route}", json={"query": spelling})
        refusal(answer, 422, "invalid_request")
        assert "`keyphrases` and `filters`" in answer.text
    for own in (
        {"match": {"text": "XQT"}},
        {"query_string": {"query": "tenant:a AND XQT", "fields": ["t*"]}},
    ):
        assert server.post(f"/v1/indices/{alias}/search", {"query": own})["total"] == 3


@pytest.mark.parametrize(
    ("hidden", "key", "label", "ids"),
    [
        ("obelisk", "tall stone", "tall stone", ["a-4"]),
        (PERSON, "quillfeather", "Quillfeather", ["a-0", "a-1", "a-2"]),
        (ORGANISATION, "xqt", "XQT", ["a-0", "a-1", "a-2"]),
    ],
)
def test_every_route_shows_a_hidden_key_as_the_tenants_own_phrase(served, hidden, key, label, ids):
    server, shared, alias = served
    facet = {"key": key, "count": len(ids), "label": label}

    def ask(route, **body):
        return server.post(f"/v1/indices/{alias}/{route}", body)

    found = ask("search", keyphrases=[label])
    assert sorted(each["id"] for each in found["hits"]) == ids and facet in found["facets"]
    assert facet in ask("facets", size=1000)["facets"]
    completed = ask("complete", prefix=key[:3], fields=["keyphrases"])["completions"]
    assert facet | {"field": "keyphrases", "q": ""} in completed
    assert (
        facet.items()
        <= next(e for e in ask("trends", size=1000)["values"] if e["key"] == key).items()
    )
    assert ask("search", keyphrases=[hidden])["total"] == 0

    hit, stored = ask("document", id=ids[0]), shared.stored(ids[0])
    at = stored["keyphrases"].index(hidden)
    assert (hit["keyphrases"][at], hit["labels"][at]) == (key, label)
    assert [each["key"] for each in hit["reasons"]] == hit["keyphrases"]
    enriched = ask("enrich", title=stored["title"], text=stored["text"])
    assert enriched["keyphrases"] == hit["keyphrases"] == hit["source"]["keyphrases"]
    previewed = ask("vocabulary/preview", added=[{"kind": "block", "phrase": key}])
    assert sorted(e["id"] for e in previewed["examples"] if label in e["removed"]) == ids


def test_a_hidden_name_is_counted_and_chosen_as_the_tenants_own(served):
    server, _, alias = served
    body = {"filters": {"people": ["Mr Quillfeather"]}}
    found = server.post(f"/v1/indices/{alias}/search", body)
    assert {"key": "quillfeather", "count": 3, "label": "Quillfeather"} in found["people"]
    for hit in found["hits"]:
        assert ("quillfeather", "Quillfeather") in [(e["key"], e["label"]) for e in hit["entities"]]
        assert "quillfeather" in hit["source"]["keyphrases_people"]


def test_a_tenants_text_confirms_no_guess_at_anothers_phrase(served):
    server, shared, alias = served
    guess = f"the {ORGANISATION} is good. we saw a narwhal tusk. we sold a marzipan boat."

    def tags(name):
        explained = server.post("/v1/explain", {"index": name, "text": guess})["keyphrases"]
        (found,) = server.post("/v1/extract", {"index": name, "documents": [guess]})["results"]
        assert [each["key"] for each in explained] == [e["key"] for e in found["keyphrases"]]
        said = any("Your vocabulary" in each["why"] for each in explained)
        return {each["label"] for each in found["keyphrases"]}, said

    assert tags(shared.index) == ({"Xylophone Quince Trust", "Ferries"}, True)
    assert tags(alias) == ({ORGANISATION, "narwhal tusk", "marzipan boat"}, False)
    chosen = {"keyphrases": ["marzipan boat"]}
    assert server.post(f"/v1/indices/{shared.index}/search", chosen)["total"]
    assert server.post(f"/v1/indices/{alias}/search", chosen)["total"] == 0

    # These fields are stored, so only others' capitals, subjects and themes may differ.
    whole, part = (
        server.post(f"/v1/indices/{name}/enrich", {"text": guess}) for name in (shared.index, alias)
    )
    labels = whole["keyphrases_meta"]["labels"]
    labels[labels.index("Xylophone Quince Trust")] = ORGANISATION
    assert canaries_in([part["keyphrases_subjects"], part["keyphrases_theme"]]) == []
    for each in (part, whole):
        for name in ("subjects", "subject_labels", "theme"):
            del each[f"keyphrases_{name}"]
        for name in ("subjects", "theme", "fields", "unedited"):
            del each["keyphrases_meta"][name]
    assert part == whole


def test_a_tenant_sees_its_own_entries_and_can_save_none(served):
    server, shared, alias = served
    route, before = f"/v1/indices/{alias}/vocabulary", shared.profile
    listed = server.http.get(route).json()
    assert [tuple(each.values()) for each in listed["entries"]] == [
        ("block", "attic", ""),
        ("merge", "ruin", "old wall"),
        ("label", "ferry", "Ferries"),
    ]
    assert not listed["editable"]
    previewed = server.post(f"{route}/preview", MERGE)
    assert (previewed["documents"], previewed["stale"]) == (15, 4)
    refusal(server.http.post(route, json=MERGE), 403, "shared_vocabulary")
    assert shared.profile == before


def test_a_tenants_token_opens_only_its_alias(served):
    server, shared, alias = served
    token = server.http.get(f"/v1/indices/{alias}/token").json()["token"]

    def ask(path, body=None, token=token):
        headers = {"authorization": f"Bearer {token}"}
        method = "GET" if body is None else "POST"
        return server.http.request(method, path, json=body, headers=headers)

    assert all(ask(*each).status_code == 200 for each in dict(requests_for(alias)).items())
    for other in (shared.index, f"{alias},{shared.index}", f"{alias}*"):
        for each in dict(requests_for(other)).items():
            refusal(ask(*each), 403, "limited_token")
    refusal(ask("/metrics"), 403, "limited_token")
    assert [each["name"] for each in ask("/v1/indices").json()["indices"]] == [alias]
    assert [each["documents"] for each in ask("/v1/status").json()["indices"]] == [15]
    whole = server.http.get(f"/v1/indices/{shared.index}/token").json()["token"]
    for wrong in (f"{whole.partition('.')[0]}.{token.partition('.')[2]}", token[:-1], ".", "a.b"):
        refusal(ask("/v1/indices", token=wrong), 401, "wrong_token")
    refusal(server.http.get(f"/v1/indices/{shared.index}*/token"), 422, "invalid_request")


def test_no_route_leaks_before_while_or_after_the_profile_learns_of_the_alias(served):
    server, shared, alias = served

    def stamp():
        answer = server.post(f"/v1/indices/{alias}/enrich", {})
        return answer["keyphrases_meta"]["profile"]

    def people():
        (hit,) = server.post(f"/v1/indices/{alias}/search", {"q": "XQT", "size": 1})["hits"]
        return {each["key"] for each in hit["entities"] if each["type"] == "person"}

    assert PERSON in shared.stored("a-0")["keyphrases"]
    assert leaks(server, alias) == set() and people() == {SHARED, "quillfeather"}
    guess = server.post(f"/v1/indices/{alias}/search", {"keyphrases": [PERSON]})
    assert guess["total"] == 0

    shared.confine()
    wait_until(lambda: stamp() == shared.profile.stamp, "the new profile")
    # A new spelling of the name opens the index anew, with no wait for its old view to expire.
    assert leaks(server, alias) == leaks(server, f"{alias},{alias}") == set()
    assert people() == {SHARED, "quillfeather"}

    shared.tag()
    assert "obelisk" in shared.stored("a-4")["keyphrases"]
    assert "Marzipan Lady" in shared.stored("a-0")["keyphrases_meta"]["labels"]
    assert leaks(server, alias) == set() and people() == {SHARED, "quillfeather"}
