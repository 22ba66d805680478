"""Each command, with the role that docs/guides/connecting.md names for it and no more."""

import json

import httpx
import pytest

from enricher import KeyphraseIndex
from enricher.local.server import LOOPBACK, free_port
from tests.cli.test_train import corpus
from tests.connections.services import ENGLISH, articles, json_log, metric, probe
from tests.pipeline.rig import put_raw
from tests.security.cases import WRITTEN_WHOLE, beir_folder, evaluate, is_quiet
from tests.security.roles import TRIAL, released
from tests.support.product import wait_until

WORKER = ("--workers", 1)


@pytest.fixture(params=["password", "api key", "released roles"])
def sign_in(site, request):
    """Signs in with the main role and the named additions."""
    if (site.engine, request.param) == ("opensearch", "api key"):
        pytest.skip("OpenSearch has no API keys")

    def signed_in(*additions):
        if request.param == "released roles":
            site.sign_in(
                released(site.engine), *(released(f"{site.engine}-{a}") for a in additions)
            )
        else:
            way = site.sign_in if request.param == "password" else site.sign_in_with_key
            way(site.role(), *map(site.role, additions))

    return signed_in


def answer(site, *arguments):
    done = site.enricher(*arguments, "--json")
    assert is_quiet(done), done.stderr
    return json.loads(done.stdout)


def test_the_life_of_an_index(site, sign_in, quickly, request):
    # The released roles may neither list tasks nor delete, which tagging can do without.
    lacking = 2 * ("released roles" in request.node.name)
    alias, copy = site.name("live"), site.name("copy")
    index = site.create(shards=2, aliases={alias: {}})
    site.put(index, articles(range(4)))
    sign_in()
    for step in (("init", alias, *ENGLISH), ("backfill", alias, *WORKER)):
        before = site.everything()
        checks = answer(site, "doctor", alias)["checks"]
        troubles = [(each["status"], each["check"]) for each in checks if each["status"] != "ok"]
        assert troubles == [("warning", "privileges")] * lacking
        assert site.everything() == before
        answer(site, *step)
    site.tagged(index, 4)

    site.put(index, articles(range(4, 6)))
    put_raw(site, index, 6, WRITTEN_WHOLE)
    answer(site, "backfill", alias)
    site.tagged(index, 7)
    (row,) = answer(site, "status")["indices"]
    assert (row["fresh"], row["stale"], row["problem"]) == (7, 0, None)
    for command, *options in [
        ("search", "pump", "--expand", "--clusters"),
        ("facets",),
        ("expand", "pump"),
    ]:
        assert "boiler" in json.dumps(answer(site, command, alias, *options))
    answer(site, "clusters", alias)

    sign_in("copy")
    before = site.everything()
    answer(site, "backfill", alias, "--to", copy, "--swap-alias", "--dry-run")
    assert site.everything() == before
    answer(site, "backfill", alias, "--to", copy, "--swap-alias", *WORKER)
    assert list(site.ask("GET", f"/_alias/{alias}")) == [copy]
    assert site.sources(copy) == site.sources(index)

    sign_in()
    site.enricher("remove", alias, "--yes")
    assert [set(each) - {"n"} for each in site.sources(copy).values()] == [{"title"}] * 7


def test_an_index_that_soon_forgets_deletes_needs_the_right_to_delete(site):
    index = site.create(settings={"gc_deletes": "1s"})
    site.put(index, articles([1]))
    site.sign_in(released(site.engine))
    assert "write/" in site.enricher("backfill", index, *ENGLISH, code=1).stderr
    assert site.writes(index) == 1
    site.sign_in(site.role())
    assert answer(site, "backfill", index, *ENGLISH, *WORKER)["processed"] == 1


def test_run(site):
    index, port = site.create(shards=2), free_port()
    site.put(index, articles([1]))
    site.sign_in(site.role())
    options = (*ENGLISH, *WORKER, "--metrics-port", port, "--log-format", "json")
    with site.service("run", index, *options) as run:
        site.tagged(index, 1)
        site.put(index, articles([2, 3]))
        site.tagged(index, 3)
        # Counted by a worker's child, and served by the watcher's process.
        wait_until(lambda: metric(port, "enricher_writes_total", outcome="written") == 3)
        assert metric(port, "enricher_extracted_documents_total", status="ok") == 1  # One text.
        assert metric(port, "enricher_repeated_documents_total") == 2
        assert [probe(port, path) for path in ("/healthz", "/readyz", "/")] == [200, 200, 404]
        assert run.stop() == 0
        assert {line["level"] for line in json_log(run)} == {"info"}  # so no sweep


def test_watch_and_worker(site, valkey):
    index = site.create()
    site.put(index, articles([1]))
    (site.sign_in_with_key if site.engine == "elasticsearch" else site.sign_in)(site.role())
    site.environment |= {"ENRICHER_BROKER": valkey.url, "ENRICHER_QUEUE": site.prefix}
    site.enricher("init", index, *ENGLISH)
    with (
        site.service("watch", index, "--log-format", "json") as watch,
        site.service("worker", *WORKER),
    ):
        put_raw(site, index, 2, WRITTEN_WHOLE)
        assert all("heat pump" in each["keyphrases"] for each in site.tagged(index, 2).values())
        assert "denied" not in watch.log and "swept" not in watch.log


def test_a_pattern_of_indices_beside_others_that_are_forbidden(site, quickly):
    names = [site.create(f"part-{n}") for n in range(3)]
    for name in names:
        site.put(name, articles(range(2)))
    site.sign_in(site.role())
    site.ask("PUT", "/private")
    try:
        report = answer(site, "backfill", site.name("part-*"), *ENGLISH, *WORKER)
        assert (report["processed"], report["failed"]) == (6, 0)
        assert [row["fresh"] for row in answer(site, "status")["indices"]] == [2, 2, 2]
        assert "denied" in site.enricher("init", "private", code=1).stderr
    finally:
        site.ask("DELETE", "/private")


def test_serve_and_train(site):
    index, port = site.create(), free_port()
    site.put(index, {each.pop("id"): each for each in corpus(40)})
    site.sign_in(site.role())
    site.enricher("init", index, *ENGLISH)
    (report,) = answer(site, "train", "--index", index, "--labels", "tags", "--save")["results"]
    assert report["documents"] == 40
    with (
        site.service("serve", "--port", port, *WORKER, *ENGLISH),
        httpx.Client(base_url=f"http://{LOOPBACK}:{port}", timeout=None) as http,
    ):
        wait_until(lambda: probe(port, "/readyz") == 200)
        (row,) = http.get("/v1/status").json()["indices"]
        assert (row["stale"], row["problem"]) == (40, None)
        for route, body in [
            ("search", {"q": "sold", "expand": True, "clusters": True}),
            ("facets", {"q": "sold", "distinctive": True}),
            ("related", {"key": "pump"}),
            ("complete", {"prefix": "p"}),
        ]:
            http.post(f"/v1/indices/{index}/{route}", json=body).raise_for_status()


def test_enrich_actions_prepares_a_new_index(site):
    site.put(site.create("day-1"), articles([1]))
    site.sign_in(site.role(), site.role("ingest"))
    site.enricher("init", site.name("day-*"), *ENGLISH, "--ingest-only")
    new, index = site.name("day-2"), KeyphraseIndex(site.name("day-*"), **site.settings())
    (action,) = index.enrich_actions([{"_index": new, "_source": articles([1])["1"]}])
    assert "heat pump" in action["_source"]["keyphrases"]
    mapped = site.ask("GET", f"/{new}/_mapping")[new]["mappings"]["properties"]
    assert mapped["keyphrases"]["type"] == "keyword"


def test_enrich_actions_without_its_role_passes_actions_for_a_new_index_on(site, caplog):
    site.put(site.create("day-1"), articles([1]))
    site.sign_in(site.role())
    site.enricher("init", site.name("day-*"), *ENGLISH, "--ingest-only")
    index = KeyphraseIndex(site.name("day-*"), **site.settings())
    sent = [{"_index": site.name(day), "_source": articles([1])["1"]} for day in ("day-1", "day-2")]
    old, new = index.enrich_actions(sent)
    assert "keyphrases" in old["_source"] and new == sent[1]
    assert "indices:admin/create" in caplog.text


def test_evaluate_without_its_role(site, tmp_path):
    site.sign_in(site.role())
    said = evaluate(site, beir_folder(tmp_path), code=1).stderr
    assert "indices:admin/create" in said and "docs/guides/connecting.md" in said


def test_evaluate_needs_only_its_own_role(site, tmp_path):
    site.sign_in(site.role("evaluate"))
    done = evaluate(site, beir_folder(tmp_path))
    (row,) = json.loads(done.stdout)["results"]
    assert (row["documents"], row["plain"]["map"]) == (2, 1) and is_quiet(done)
    assert site.ask("GET", f"/{TRIAL}", expand_wildcards="all") == {}


def test_a_wrong_password_or_authority(site):
    site.sign_in(site.role())
    done = site.enricher("status", code=1, ENRICHER_PASSWORD="s3cret-but-wrong")
    assert "did not accept the credentials" in done.stderr and "s3cret" not in done.stderr
    del site.environment["ENRICHER_CA_FILE"]
    assert "not trusted" in site.enricher("status", code=1).stderr
