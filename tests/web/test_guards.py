"""Who is let in, what is turned away, and how a mistake is explained."""

import http.client
import json
import socket

import pytest

from tests.web.conftest import TOKEN, refusal


def test_only_the_token_itself_opens_the_api(guarded):
    for wrong in (TOKEN[:-1], TOKEN + "x", TOKEN.upper(), "é"):
        answer = guarded.http.post(
            "/v1/extract", headers={"authorization": f"Bearer {wrong}".encode()}
        )
        refusal(answer, 401, "wrong_token")
    for path in (f"/v1/indices?token={TOKEN}", "/elsewhere"):
        refusal(
            guarded.http.get(path, headers={"authorization": f"Basic {TOKEN}"}), 401, "no_token"
        )
    by_any_name = {"authorization": f"bearer {TOKEN}", "host": "enricher.example"}
    assert guarded.post("/v1/extract", headers=by_any_name) == {"results": []}
    assert "--url" in refusal(guarded.http.get("/v1/indices"), 503, "no_cluster")
    assert TOKEN not in str(guarded.extractor().environ())


def test_without_a_token_other_sites_are_refused(server):
    for host in ("site.example", "127.0.0.1.site.example", "site.example@localhost", "[", ""):
        refusal(server.http.get("/v1/indices", headers={"host": host}), 403, "foreign_host")
    for host in ("localhost:1234", "LOCALHOST", "[::1]:80"):
        assert server.http.get("/v1/indices", headers={"host": host}).status_code == 200
    for headers in (
        {"origin": "https://site.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ):
        refusal(server.http.post("/v1/extract", headers=headers), 403, "cross_site")
    assert server.post("/v1/extract", headers={"origin": server.url}) == {"results": []}
    assert server.http.get("/", headers={"sec-fetch-site": "cross-site"}).status_code == 200


@pytest.mark.parametrize(
    ("arguments", "environment", "said"),
    [
        # An address reserved for documentation: no machine has it, so nothing could listen there.
        (["--host", "192.0.2.1"], {}, "Set ENRICHER_TOKEN"),
        ([], {"ENRICHER_TOKEN": " "}, "ENRICHER_TOKEN cannot be sent"),
    ],
)
def test_an_unsafe_start_is_refused(offline, arguments, environment, said):
    assert said in offline.enricher("serve", *arguments, code=2, **environment).stderr


def test_a_port_in_use_is_one_line(offline):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = offline.enricher("serve", "--port", taken.getsockname()[1], code=1).stderr
    assert said.count("\n") == 1 and "--port" in said


@pytest.mark.parametrize(
    ("header", "start"),
    [
        (("content-length", "100001"), b""),
        (("transfer-encoding", "chunked"), b"186a1\r\n" + b" " * 100_001 + b"\r\n"),
    ],
    ids=["declared", "chunked"],
)
def test_a_large_body_is_refused_before_it_ends(guarded, header, start):
    connection = http.client.HTTPConnection(guarded.url.removeprefix("http://"), timeout=30)
    connection.putrequest("POST", "/v1/extract")
    connection.putheader("authorization", f"Bearer {TOKEN}")
    connection.putheader(*header)
    connection.endheaders(start)
    response = connection.getresponse()
    assert (response.status, json.load(response)["error"]["code"]) == (413, "body_too_large")
    connection.close()


@pytest.mark.parametrize(("token", "status"), [(TOKEN, 413), ("wrong", 401)])
def test_a_caller_that_sends_everything_before_reading_gets_its_refusal(guarded, token, status):
    headers = {"authorization": f"Bearer {token}", "connection": "close"}
    connection = http.client.HTTPConnection(guarded.url.removeprefix("http://"), timeout=30)
    connection.request("POST", "/v1/extract", b" " * 20_000_000, headers)
    response = connection.getresponse()
    assert (response.status, list(json.load(response))) == (status, ["error"])
    connection.close()


@pytest.mark.parametrize("path", ["/healthz", "/readyz"])
def test_probes_answer_head(guarded, path):
    guarded.extractor()
    assert guarded.http.head(path, headers={"authorization": ""}).status_code == 200


def test_limits_let_through_what_is_just_within_them(guarded):
    assert guarded.post("/v1/extract", content=iter([b"{", b" " * 99_998, b"}"])) == {"results": []}
    assert len(guarded.post("/v1/extract", {"documents": [{}] * 5})["results"]) == 5
    too_many = guarded.http.post("/v1/extract", json={"documents": [{}] * 6})
    assert "at most 5" in refusal(too_many, 413, "too_many_documents")

    def nested(depth):
        return '{"documents": [{"text": ' + "[" * (depth - 3) + "]" * (depth - 3) + "}]}"

    assert guarded.post("/v1/extract", content=nested(100))["results"][0]["status"] == "empty"
    refusal(guarded.http.post("/v1/extract", content=nested(101)), 400, "too_deep")
    in_strings = ["\\", '"' + "[" * 200, "{" * 200]
    assert len(guarded.post("/v1/extract", {"documents": in_strings})["results"]) == 3


@pytest.mark.parametrize(
    ("route", "body", "status", "code", "said"),
    [
        ("search", b'{"q": ', 400, "not_json", "character 6"),
        ("search", b'{"q": "\xff"}', 400, "not_json", "UTF-8"),
        ("search", "{}".encode("utf-16"), 400, "not_json", "UTF-8"),
        ("search", b'{"size": %s}' % (b"9" * 5000), 400, "not_json", "JSON"),
        ("search", b"[" * 2_000_000, 400, "too_deep", "100"),
        ("search", b"[" + b"0," * 1_000_000 + b"0]", 413, "body_too_large", "commas"),
        ("search", b"[]", 422, "invalid_request", "JSON object"),
        ("search", b'{"form": 10}', 422, "invalid_request", "form: there is no such field"),
        ("search", b'{"size": 1001}', 422, "invalid_request", "1000"),
        ("search", b'{"from": 9999}', 422, "invalid_request", "max_result_window"),
        ("search", b'{"query": {"term": {}}}', 422, "invalid_request", "Correct the query"),
        ("nothing", b"{}", 404, "no_route", "openapi.json"),
        ("status", b"{}", 405, "wrong_method", "Allow"),
        ("/v1/extract", b'{"documents": [1]}', 422, "invalid_request", "Document 1"),
        ("/v1/extract", b'{"method": "\\ud800"}', 422, "invalid_request", "topicrank"),
        ("/v1/extract", b'{"language": "../en"}', 422, "invalid_request", "such as en"),
        ("/v1/extract", b'{"language": "fi"}', 422, "missing_model", "models install fi"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_mistake_gets_its_status_cause_and_remedy(server, world, route, body, status, code, said):
    path = route if route.startswith("/") else f"/v1/indices/{world.docs}/{route}"
    message = refusal(server.http.post(path, content=body), status, code)
    assert said in message and "127.0.0.1" not in message


def test_the_page_comes_with_a_strict_policy_and_only_its_own_files(server):
    policy = server.http.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    for path in ("/static/%2e%2e/app.py", "/static/%00", "/docs"):
        refusal(server.http.get(path), 404, "no_route")
