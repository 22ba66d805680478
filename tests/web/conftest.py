"""Two real servers for the whole run: one open and on a cluster, one with a token and none."""

import json
import os
import re
import shutil
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from importlib.resources import files
from urllib.parse import urlencode

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.pipeline.rig import Rig
from tests.support.gateway import gateway
from tests.support.product import PATIENCE, Service, Site, wait_until

TOKEN = "a-long-secret-token"
PHONE = {"width": 360, "height": 740}
PASSWORD = "the-clusters-password"
SAMPLES = {
    each.pop("id"): each
    for line in (files("enricher.local") / "data/samples.jsonl").read_text().splitlines()
    for each in [json.loads(line)]
}
ATTACK = '<img src=x onerror="window.attacked=1"><script>window.attacked=1</script>'
ODD = {
    ATTACK: {"title": f"Markup {ATTACK}", "text": f"</p></mark>{ATTACK} Heat pumps &amp; more."},
    "plurals": {"title": "Plurals", "text": "BATTERIES failed. The children saw Heat-Pumps."},
    "wide": {"title": "Wide " + "w" * 150, "text": "Long words stay. " + "x" * 300},
    "far": {
        "title": "Far",
        "text": "The rain fell. " * 4000 + "The tidal barrage opened in the EU.",
    },
    "untitled/1": {
        "text": '<p>Sea walls stand. <a href="https://example.org/wall">More</a> on sea walls.</p>',
        "url": "https://example.org/a?b=1",
        "trap": "javascript:window.attacked=1",
        "by": {"name": ATTACK},
    },
}
# Keys come from writers too, so they can hold anything.
ODD_KEYS = {
    "plurals": ["battery", "child", "heat pump"],
    "wide": [ATTACK, "(.*", "w" * 150],
    "far": ["rain", "tidal barrage"],
}


@dataclass
class Server:
    service: Service
    url: str
    http: httpx.Client

    def post(self, path, body=None, **options):
        """The answer of a request that must succeed."""
        response = self.http.post(path, json=body, **options)
        assert response.status_code == 200, response.text
        return response.json()

    def metric(self, name):
        found = re.search(rf"^enricher_http_{re.escape(name)} (.*)", self.metrics(), re.MULTILINE)
        return float(found[1]) if found else 0

    def metrics(self):
        return self.http.get("/metrics").text

    def extractor(self):
        """Its one extraction process, once that is ready."""
        wait_until(lambda: self.metric("ready_processes"), "an extraction process")
        (process,) = self.service.process.children()
        return process


@contextmanager
def started(site, *arguments, **environment):
    command = ("serve", "--port", 0, "--workers", 1, "--language", "en", *arguments)
    with site.service(*command, **environment) as service:
        service.wait_for("Serving")
        url = re.search(r"API at (http://\S+)", service.log)[1]
        token = environment.get("ENRICHER_TOKEN")
        headers = {"authorization": f"Bearer {token}"} if token else {}
        with httpx.Client(base_url=url, headers=headers, timeout=PATIENCE) as http:
            yield Server(service, url, http)


def refusal(response, status, code):
    """The message of an error, which must be in the documented shape."""
    assert (response.status_code, response.json()["error"]["code"]) == (status, code), response.text
    return response.json()["error"]["message"]


@dataclass
class World:
    """`heating` is a filtered alias of `docs`. `private` has no profile."""

    site: Site
    rig: Rig
    docs: str
    heating: str
    odd: str
    private: str
    trouble: list = field(default_factory=list)


@pytest.fixture(scope="session")
def world(cluster_url):
    with closing(Site(cluster_url)) as site:
        rig = Rig(site)
        text = {"type": "text"}
        mappings = {"properties": {"title": text, "text": text, "subject": {"type": "keyword"}}}
        docs, odd, private = (site.create(n, mappings=mappings) for n in ("docs", "odd", "private"))
        site.put(docs, {id: each | {"subject": id.split("-")[0]} for id, each in SAMPLES.items()})
        site.put(odd, ODD)
        site.put(private, {"1": {"text": "The heat pump is secret.", "subject": "heating"}})
        heating = site.name("heating")
        site.ask("PUT", f"/{docs}/_alias/{heating}", {"filter": {"term": {"subject": "heating"}}})
        for name in (docs, odd):
            rig.init(name)
            rig.backfill(name)
        tagged = site.sources(odd)
        site.put(odd, {id: tagged[id] | {"keyphrases": keys} for id, keys in ODD_KEYS.items()})
        site.ask("POST", f"/{docs}/_refresh")
        yield World(site, rig, docs, heating, odd, private)


@pytest.fixture(scope="session")
def server(world):
    """It reaches the cluster through a proxy, which gives the reply in `world.trouble`, if any."""

    def troubled(call, onward):
        return world.trouble[0]() if world.trouble else onward(call)

    with gateway(world.site.url, troubled, record=False) as gate:
        url = gate.url.replace("://", f"://reader:{PASSWORD}@")
        with started(world.site, ENRICHER_URL=url) as running:
            yield running
            assert "Traceback" not in running.service.log


@pytest.fixture
def trouble(world):
    yield world.trouble
    world.trouble.clear()


@pytest.fixture(scope="session")
def offline():
    """For commands that are given no cluster."""
    site = Site("")
    site.environment = {}
    with closing(site.http):
        yield site


@pytest.fixture(scope="session")
def guarded(offline):
    limits = {"MAX_BODY": "100000", "MAX_DOCUMENTS": "5", "MAX_WAITING": "2"}
    environment = {f"ENRICHER_HTTP_{name}": value for name, value in limits.items()}
    with started(offline, ENRICHER_TOKEN=TOKEN, ENRICHER_LOG_LEVEL="debug", **environment) as own:
        yield own
        assert TOKEN not in own.service.log


@pytest.fixture(scope="module")
def browser():
    names = [os.environ.get("ENRICHER_TEST_CHROMIUM"), "chromium", "chromium-browser"]
    path = next(filter(None, map(shutil.which, filter(None, names))), None)
    if path is None:
        pytest.skip("needs chromium on PATH, or its path in ENRICHER_TEST_CHROMIUM")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-software-rasterizer", "--disable-quic"]
        # One window, kept open by a blank tab. All that the page stores is its tab's own.
        window = playwright.chromium.launch(executable_path=path, args=flags).new_context()
        window.new_page()
        yield window


@pytest.fixture
def page(browser):
    """Fails the test on a script's error, a breach of the policy, or a request to another site."""
    problems = []

    def heard(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            problems.append(message.text)

    with browser.new_page() as opened:
        opened.on("pageerror", problems.append)
        opened.on("console", heard)
        requested = []
        opened.on("request", lambda request: requested.append(request.url))
        yield opened
    assert problems == []
    assert all(url.startswith("http://127.0.0.1:") and TOKEN not in url for url in requested)


def settled(page):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


@pytest.fixture
def visit(page, server, world):
    def open_page(**state):
        page.goto(f"{server.url}/?{urlencode({'index': world.docs, 'view': 'search'} | state)}")
        settled(page)

    return open_page
