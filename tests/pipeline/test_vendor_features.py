"""Features that no server within reach has. Their answers are made up from the vendors' docs."""

import json

import pytest

from enricher import EnricherError, KeyphraseIndex, UsageError
from enricher.app import remove
from enricher.engine import documents, indices, sampling
from enricher.engine.cluster import Cluster, connect
from enricher.engine.documents import Ref, ShardQuery, Whole
from enricher.engine.indices import Index
from enricher.engine.text_fields import text_fields
from enricher.pipeline.backfill import lifecycle
from enricher.pipeline.setup import harms
from enricher.settings import Settings
from enricher.text.fields import field_values
from tests.pipeline.rig import PUMP, answer, is_write_to, many, put_raw
from tests.pipeline.test_reindex import copy
from tests.support.gateway import Reply, gateway

SEMANTIC = {"type": "semantic_text", "inference_id": "elser"}
VECTOR = {"properties": {"embedding": {"type": "dense_vector"}}}


def index_with(**settings):
    return Index("a", "u", {f"index.{k.replace('__', '.')}": v for k, v in settings.items()})


def scripted(respond):
    """A cluster with no server, and the requests made to it."""
    requests = []
    client = lambda request: requests.append(request) or respond(request)  # noqa: E731
    return Cluster(client, "http://engine:9200", "Elasticsearch", "9.2.0", "state"), requests


def rewriting(rig, path, change):
    """An intercept that changes the engine's real answers to one kind of request."""

    def intercept(request):
        if request.method == "GET" and request.path.endswith(path):
            body = json.loads(rig.real.client(request).body)
            for name, each in body.items():
                if name.startswith(rig.site.name("")):
                    change(each)
            return answer(body)
        return None

    return intercept


@pytest.mark.parametrize("mode", ["columnar", "logsdb_columnar", "LOGSDB", "time_series", "next"])
def test_only_known_index_modes_are_written_to(mode):
    assert harms.of_updates(index_with(mode=mode), {}) and harms.of_rewrites(
        index_with(mode=mode), {}
    )


def test_the_known_modes():
    stored = {"mapping__source__mode": "STORED"}
    for index in (
        index_with(mode="standard"),
        index_with(mode="lookup"),
        index_with(mode="logsdb", **stored),
    ):
        assert harms.of_updates(index, {}) is None
    assert harms.of_updates(index_with(mode="columnar", **stored), {})
    assert harms.of_updates(index_with(mapping__source__mode="columnar_stored"), {})


def test_serverless_is_refused_in_one_line(rig, site):
    def greeting(call, onward):
        stated = {"version": {"number": "8.11.0", "build_flavor": "serverless"}}
        return Reply(200, json.dumps(stated).encode())

    with gateway(site.url, greeting) as gate, pytest.raises(EnricherError, match="serverless"):
        connect(Settings(url=gate.url))
    rig.intercept = rewriting(rig, "/_settings", lambda each: each["settings"].pop("index.uuid"))
    with pytest.raises(EnricherError, match=r"serverless .* not supported"):
        rig.init(site.create())


def test_a_data_streams_alias_keeps_its_filter():
    backing, only = ".ds-news-2025.01.31-000001", {"term": {"desk": "energy"}}
    answers = {
        "_settings": {backing: {"settings": {"index.uuid": "u"}}},
        "_alias": {"news": {"aliases": {"energy": {"filter": only}}}},
    }
    cluster, _ = scripted(lambda request: answer(answers[request.path.rpartition("/")[2]]))
    assert indices.resolve(cluster, "energy")[0].filter["bool"]["should"] == [only]
    assert indices.resolve(cluster, "news")[0].filter is None


def test_semantic_text_is_never_rewritten_even_as_a_multi_field():
    mapping = {"properties": {"body": {"type": "text", "fields": {"meaning": SEMANTIC}}}}
    assert "inference again for 'body.meaning'" in harms.of_rewrites(index_with(), mapping)
    assert harms.of_updates(index_with(version__created="9033000"), mapping) is None


@pytest.mark.parametrize(
    ("settings", "refused"),
    [
        ({"version__created": "8521000"}, True),
        ({"version__created": "8525000"}, False),
        ({"version__created": "9033000"}, False),
        (
            {"version__created": "9033000", "mapping__semantic_text__use_legacy_format": "true"},
            True,
        ),
    ],
)
def test_legacy_semantic_text_with_copy_to_is_refused(settings, refused):
    fed = {"properties": {"body": {"type": "text", "copy_to": ["meaning"]}, "meaning": SEMANTIC}}
    assert bool(harms.of_updates(index_with(**settings), fed)) == refused
    assert harms.of_updates(index_with(**settings), {"properties": {"body": SEMANTIC}}) is None


def test_of_legacy_semantic_text_only_the_text_is_read():
    inference = {"inference_id": "elser", "chunks": [{"text": "Heat pumps."}]}
    assert field_values({"body": {"text": "Heat pumps.", "inference": inference}}, ["body"]) == [
        "Heat pumps."
    ]
    assert field_values({"body": {"inference": "is hard"}}, ["body"]) == ["is hard"]


def test_search_says_that_it_leaves_semantic_text_out(rig, site, caplog):
    with pytest.raises(UsageError, match="semantic_text field 'body'"):
        text_fields(["body"], [{"properties": {"body": SEMANTIC}}]).match("pump")
    index = site.create()
    site.put(index, {"a": PUMP})
    rig.init(index)
    rig.intercept = rewriting(
        rig, "/_mapping", lambda m: m["mappings"]["properties"].update(body=SEMANTIC)
    )
    assert KeyphraseIndex.on(rig.cluster, index).search("pump")["total"] == 1
    assert "leaves out the semantic_text field 'body'" in caplog.text


@pytest.mark.parametrize(
    ("settings", "hidden"),
    [
        ({"version__created": "9033000"}, False),
        ({"version__created": "9039001"}, True),
        ({"version__created": "9039001", "mapping__exclude_source_vectors": "false"}, False),
        ({"version__created": "137267827"}, False),
    ],
)
def test_vectors_are_asked_for_where_they_are_hidden(settings, hidden):
    index = index_with(**settings)
    assert harms.of_rewrites(index, VECTOR) is None
    assert harms.hidden_vectors(index, VECTOR) == ["embedding"] * hidden
    hit = {"_id": "1", "_seq_no": 0, "_primary_term": 1, "_version": 1, "found": True}
    cluster, requests = scripted(lambda _: answer(hit | {"docs": [hit], "hits": {"hits": [hit]}}))
    documents.page(cluster, ShardQuery(index, 0, Whole.of(index)), -1, 0, 10)
    documents.fetch(cluster, "a", [Ref("1", None, 0)], Whole.of(index))
    assert json.loads(requests[0].body)["_source"] == (
        {"exclude_vectors": False} if hidden else True
    )
    assert requests[1].target == (
        "/a/_doc/1?_source_exclude_vectors=false" if hidden else "/a/_mget"
    )


def test_a_worker_never_writes_whole_what_it_read_without_vectors(rig, site):
    index = site.create(mappings={"properties": {"ver": {"type": "keyword"}}})
    put_raw(site, index, 1, '{"text":"The heat pump failed.","ver":1.10}')
    rig.init(index)
    hiding = rewriting(
        rig,
        "/_settings",
        lambda i: i["settings"].update({"index.mapping.exclude_source_vectors": "true"}),
    )
    mapping = rewriting(
        rig, "/_mapping", lambda m: m["mappings"]["properties"].update(VECTOR["properties"])
    )
    rig.intercept = lambda request: hiding(request) or mapping(request)
    assert "--ignore-versions" in rig.backfill(index).skipped[index]
    rig.init(index, ignore_versions=True)
    rig.backfill(index)
    assert "lose the vectors of 'embedding'" in rig.status(index).failures[0].reason
    assert site.writes(index) == 1


def test_without_sequence_numbers_no_request_names_them(rig, site):
    index = site.create()
    site.put(index, many(6))
    rig.intercept = rewriting(
        rig,
        "/_settings",
        lambda i: i["settings"].update({"index.disable_sequence_numbers": "true"}),
    )
    rig.init(index, ingest_only=True, options={"method": "tfidf"})
    assert KeyphraseIndex.on(rig.cluster, index).clusters()
    assert (rig.status(index).documents, rig.status(index).exact) == (6, False)
    searches = [r.body for r in rig.requests if r.path == f"/{index}/_search"]
    assert any(b"random_score" in each for each in searches)
    assert not any(b"_seq_no" in each for each in searches)
    assert "_seq_no" in json.dumps(sampling.shuffled({}, [index_with()]))


ROLLING = {"lifecycle__name": "logs", "lifecycle__rollover_alias": "logs"}


@pytest.mark.parametrize(
    ("settings", "origin"),
    [
        ({"lifecycle__name": "logs"}, 100),
        ({"lifecycle__name": "logs", "lifecycle__origination_date": "7"}, "7"),
        (ROLLING | {"lifecycle__indexing_complete": "true"}, 200),
        (ROLLING, None),
    ],
    ids=["by creation", "as stated", "by rollover", "not rolled over yet"],
)
def test_a_copy_keeps_the_lifecycle_and_its_age(settings, origin):
    cluster, requests = scripted(
        lambda _: answer({"indices": {"a": {"lifecycle_date_millis": 200}}})
    )
    source = index_with(creation_date="100", lifecycle__parse_origination_date="true", **settings)
    lifecycle.hand_on(cluster, source, Index("copy", "v"))
    dated = {"index.lifecycle.origination_date": origin} if origin else {}
    assert requests[-1].path == "/copy/_settings"
    assert json.loads(requests[-1].body) == index_with(**settings).settings | dated


@pytest.mark.parametrize(("status", "given"), [(403, True), (404, False)])
def test_a_user_who_may_not_change_settings_gives_the_policy_at_creation(status, given):
    cluster, _ = scripted(lambda _: answer({"error": {"type": "any"}}, status))
    source = index_with(**ROLLING, lifecycle__indexing_complete="true")
    expected = index_with(**ROLLING).settings if given else {}
    assert lifecycle.at_creation(cluster, source, "copy") == expected


def test_the_policy_comes_only_once_the_copy_is_whole_and_a_refusal_is_told(rig, site, caplog):
    index, new = site.create(), site.name("new")
    site.put(index, many(3))
    rig.init(index)
    managed = rewriting(
        rig, f"/{index}/_settings", lambda i: i["settings"].update({"index.lifecycle.name": "logs"})
    )
    denied = answer({"error": {"type": "security_exception", "reason": "no"}}, 403)
    rig.intercept = lambda r: (
        denied if r.path == f"/{new}/_settings" and b"lifecycle" in (r.body or b"") else managed(r)
    )
    copy(rig, index, new)
    changes = [
        r
        for r in rig.requests
        if r.path.startswith(f"/{new}") and (r.method == "PUT" or is_write_to(r, new))
    ]
    assert [b"lifecycle" in each.body for each in changes[-2:]] == [False, True]
    assert f'PUT {new}/_settings {{"index.lifecycle.name": "logs"' in caplog.text


def test_a_request_that_is_too_large_is_halved(rig, site):
    index = site.create()
    sources = many(40) | {"large": PUMP | {"blob": "x" * 3000}}
    site.put(index, sources)
    rig.init(index)
    rig.intercept = lambda r: answer({}, 413) if len(r.body or b"") > 2000 else None
    rig.backfill(index)
    (failure,) = rig.status(index).failures
    assert failure.example == "large" and "larger than a request may be" in failure.reason
    rig.init(index, ignore_versions=True)  # A partial update is small.
    rig.backfill(index, redo="failed")
    assert rig.status(index).fresh == 41
    with pytest.raises(EnricherError, match=r"'large': it is larger than a request may be"):
        remove.remove(
            rig.cluster, remove.plan(rig.cluster, index, False), lambda *_: None, rig.clock
        )
    assert [id for id, each in site.sources(index).items() if each != sources[id]] == ["large"]
