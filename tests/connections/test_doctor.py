import json
from dataclasses import replace

import pytest

from enricher.app.doctor import diagnose
from enricher.engine.cluster import connect
from enricher.enrichment.choices import Choices
from enricher.local.server import LOOPBACK, free_port
from enricher.pipeline.setup import init
from enricher.pipeline.state import profiles
from enricher.settings import Settings
from tests.connections.services import articles
from tests.support.gateway import denying, gateway
from tests.support.modules import need_modules


def settings(site, **given):
    own = {"url": site.url, "state_index": f"{site.prefix}.state", "queue": site.prefix}
    return Settings(**own | given)


def set_up(site, name):
    cluster = connect(settings(site))
    init.apply(cluster, init.plan(cluster, name, Choices()))


def troubles(site, *names, **given):
    found = diagnose(settings(site, **given), names)
    return [(each.status, each.check, each.detail) for each in found if each.status != "ok"]


def everything(site):
    """All that the test's indices hold: names, settings, mappings, and what was ever written."""
    described = site.ask("GET", f"/{site.prefix}*", expand_wildcards="all")
    stats = {name: site.ask("GET", f"/{name}/_stats/docs", level="shards") for name in described}
    shards = {name: each["indices"][name]["shards"]["0"] for name, each in stats.items()}
    return described, {name: copies[0]["seq_no"]["max_seq_no"] for name, copies in shards.items()}


@pytest.fixture
def index(site):
    name = site.create()
    site.put(name, articles([1]))
    return name


def test_it_passes_and_changes_nothing(site, index):
    for _ in ("before init", "after init"):
        before = everything(site)
        assert troubles(site, index) == []
        assert everything(site) == before
        set_up(site, index)


def test_an_index_that_never_refreshes_is_not_refreshed(site):
    index = site.create(settings={"refresh_interval": "-1"})
    site.bulk(index, [{"index": {}}, {"title": "Unseen"}])
    assert troubles(site, index) == []
    assert site.ask("GET", f"/{index}/_count")["count"] == 0


@pytest.mark.parametrize(
    "route", ["POST _search", "POST _bulk", "GET _mapping", "PUT _mapping", "PUT index"]
)
def test_a_missing_privilege_fails_with_its_remedy(site, index, route):
    with gateway(site.url, denying(route)) as gate:
        found = troubles(site, index, url=gate.url)
    assert {(status, check) for status, check, _ in found} == {("failed", "privileges")}
    assert all(route in detail and "docs/guides/connecting.md" in detail for *_, detail in found)


@pytest.mark.parametrize(("route", "what"), [("GET _stats", "Stats"), ("POST _refresh", "Refresh")])
def test_it_says_when_the_sweep_will_be_used(site, index, route, what):
    with gateway(site.url, denying(route)) as gate:
        ((status, check, detail),) = troubles(site, index, url=gate.url, sweep_interval=90)
    assert (status, check) == ("warning", "watching")
    assert detail.startswith(what) and "sweep the whole index every 90 s" in detail


def test_each_unfit_index_is_reported(site):
    lossy = site.create("lossy", mappings={"_source": {"excludes": ["vector"]}})
    taken = site.create("taken", mappings={"properties": {"keyphrases": {"type": "text"}}})
    blocked = site.create("blocked", settings={"blocks.write": True})
    found = troubles(site, lossy, taken, site.name("absent"), blocked)
    assert [status for status, *_ in found] == ["failed", "failed", "failed", "warning"]
    remedies = ["docs/guides/ingest.md", "--target-field", "Check the name", "index.blocks.write"]
    assert all(remedy in detail for remedy, (*_, detail) in zip(remedies, found, strict=True))


def test_with_no_name_it_checks_every_profile(site, index):
    assert "enricher doctor INDEX" in troubles(site)[0][2]
    set_up(site, site.name("*"))
    site.create("later")
    profiles.change(
        connect(settings(site)),
        site.name("*"),
        lambda saved: replace(saved, options=replace(saved.options, languages=("en", "sv"))),
    )
    unmapped, model = troubles(site)
    assert unmapped[:2] == ("warning", "mapping") and "enricher init" in unmapped[2]
    assert model[:2] == ("failed", "models") and "enricher models install sv" in model[2]


@pytest.mark.filterwarnings("ignore:Unverified HTTPS request")
def test_unchecked_tls_and_a_broker_without_workers_are_warnings(site, index, ca, valkey):
    with gateway(site.url, tls=ca.server()) as gate:
        tls, idle = troubles(site, index, url=gate.url, verify_tls=False, broker=valkey.url)
    assert tls[:2] == ("warning", "connection") and "ENRICHER_CA_FILE" in tls[2]
    assert idle[:2] == ("warning", "broker") and "enricher worker" in idle[2]


def test_the_command_goes_on_after_a_failure(site, index):
    assert f"enricher init '{index}'" in site.enricher("doctor", index).stdout
    nowhere = f"user:s3cret@{LOOPBACK}:{free_port()}"
    addresses = ("--url", f"http://{nowhere}", "--broker", f"amqp://{nowhere}")
    done = site.enricher("doctor", "--json", *addresses, code=1)
    report = json.loads(done.stdout)
    assert not report["ok"] and "s3cret" not in done.stdout + done.stderr
    assert [(each["check"], each["status"]) for each in report["checks"]] == [
        ("connection", "failed"),
        ("models", "ok"),
        ("broker", "failed"),
    ]


PAGE = {"title": "1 <b or c> 2", "text": '<p>A <a href="/pumps">heat pump</a> is quiet.</p>'}


@pytest.mark.parametrize(
    "text", [{"type": "text"}, {"type": "keyword", "fields": {"words": {"type": "text"}}}]
)
def test_it_says_when_html_is_indexed_as_words(site, text):
    name = site.create(mappings={"properties": {"text": text}})
    site.put(name, {"1": PAGE})
    ((status, check, detail),) = troubles(site, name)
    assert (status, check) == ("warning", "analyzer")
    assert "'text' holds HTML" in detail and "'href'" in detail and "html_strip" in detail


def test_html_that_the_analyzer_strips_is_no_trouble(site):
    need_modules(site, "analysis-common")
    analyzer = {"tokenizer": "standard", "char_filter": ["html_strip"], "filter": ["lowercase"]}
    name = site.create(
        settings={"analysis": {"analyzer": {"html": analyzer}}},
        mappings={"properties": {"text": {"type": "text", "analyzer": "html"}}},
    )
    site.put(name, {"1": PAGE})
    assert troubles(site, name) == []
