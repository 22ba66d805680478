"""Requests made from the OpenAPI description, and answers held to it."""

import json

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema

from tests.pipeline.forum import posts
from tests.web.conftest import refusal

ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@pytest.fixture(scope="module")
def description(server):
    return server.http.get("/openapi.json").json()


@pytest.fixture(scope="module")
def names(world):
    """The index to try each route on. Some routes need one with themes, or with dates."""
    forum = world.site.create("forum")
    dated = {id: each | {"day": f"{1950 + int(id)}-01-01"} for id, each in posts(60).items()}
    world.site.put(forum, dated)
    world.rig.init(forum, learn=True, options={"encoder": "none"})
    world.rig.backfill(forum)
    world.site.ask("POST", f"/{forum}/_refresh")
    yield lambda path: path.format(
        index=forum if path.endswith(("/themes", "/trends")) else world.docs
    )
    world.site.enricher("remove", forum, "--yes")


def operations(description, method):
    return {path: each[method] for path, each in description["paths"].items() if method in each}


def schema_of(description, part):
    """With the components that it refers to."""
    return part["content"]["application/json"]["schema"] | {"components": description["components"]}


def body_schema(description, operation):
    schema = schema_of(description, operation["requestBody"])
    name = schema.get("$ref", "").split("/")[-1]
    return description["components"]["schemas"].get(name, {}) | {
        key: value for key, value in schema.items() if key != "$ref"
    }


def check(description, operation, response):
    listed = operation["responses"]
    promised = listed.get(str(response.status_code)) or listed[f"{response.status_code // 100}XX"]
    jsonschema.Draft202012Validator(schema_of(description, promised)).validate(response.json())


def test_each_routes_example_works_and_answers_as_described(server, names, description):
    server.extractor()
    for path, operation in operations(description, "post").items():
        schema = body_schema(description, operation)
        assert not schema.get("required")
        members = schema.get("properties", {}).items()
        example = {name: each["examples"][0] for name, each in members if "examples" in each}
        bodies = [{}, *schema.get("examples", [example])]
        by_id = [{"id": "heating-01"}]
        needing = {"document": by_id, "similar": [*by_id, example]}
        for body in needing.get(path.rpartition("/")[2], bodies):
            response = server.http.post(names(path), json=body)
            expected = 403 if path.endswith("/vocabulary") else 200  # It has no --edit.
            assert response.status_code == expected, response.text
            check(description, operation, response)
    for path, operation in operations(description, "get").items():
        response = server.http.get(names(path))
        expected = 422 if path.endswith("/token") else 200  # It has no ENRICHER_TOKEN.
        assert response.status_code == expected, response.text
        if path != "/metrics":
            check(description, operation, response)


def test_no_body_is_a_fault_of_the_server(server, names, description):
    for path, operation in operations(description, "post").items():
        schema = body_schema(description, operation)
        members = st.sampled_from([*schema.get("properties", ["text", "keyphrases"]), "\ud800"])
        bodies = from_schema(schema) | st.dictionaries(members, ANYTHING, max_size=2) | ANYTHING
        fuzz(server, names(path), description, operation, bodies)


def fuzz(server, path, description, operation, bodies):
    @settings(
        max_examples=20,
        deadline=None,
        derandomize=True,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(bodies)
    def send(body):
        response = server.http.post(path, content=json.dumps(body))
        assert response.status_code < 500, response.text
        check(description, operation, response)

    send()


def test_every_route_described_with_a_token_demands_it(guarded, description):
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            response = guarded.http.request(method, path, headers={"authorization": ""})
            if "security" in operation:
                refusal(response, 401, "no_token")
                assert response.headers["www-authenticate"] == "Bearer"
            else:
                assert path in ("/healthz", "/readyz") and response.status_code != 401
