"""Connects indices as a user does, and looks at what the engine then holds."""

from contextlib import contextmanager
from uuid import uuid4

import httpx

from enricher import KeyphraseIndex
from enricher.local.server import LOOPBACK, free_port
from tests.support.product import wait_until

TOKEN = "the-secret-of-the-service"
PLAIN = ("--language", "en", "--encoder", "none")
TEXT = {"title": "Heat pumps", "text": "A heat pump can replace a gas boiler."}


@contextmanager
def running_service(site):
    """Yields the address of a service that is ready, and its process."""
    port = free_port()
    url = f"http://{LOOPBACK}:{port}"
    with site.service("serve", "--port", port, "--workers", 1, ENRICHER_TOKEN=TOKEN) as service:
        service.wait_for("Serving")
        wait_until(lambda: httpx.get(f"{url}/readyz", timeout=60, trust_env=False).is_success)
        yield url, service


class Desk:
    def __init__(self, site, service):
        self.site, self.service = site, service
        self._connected = []

    def index(self, *flags, sources=None, **body):
        """A new index with a profile."""
        name = self.site.create(uuid4().hex[:6], **body)
        if sources:
            self.site.put(name, sources)
        self.site.enricher("init", name, "--fields", "title,text", *PLAIN, *flags)
        return name

    def connect(self, name, *flags, service=None, trust=True, token=TOKEN, code=0):
        self._connected.append(name)
        words = ["--service", service or self.service, *["--trust-service"] * trust, *flags]
        return self.site.enricher("connect", name, *words, code=code, ENRICHER_TOKEN=token)

    def undo(self, name):
        return self.site.enricher("connect", name, "--undo").stdout

    def close(self):
        for name in dict.fromkeys(self._connected):
            self.undo(name)

    def opened(self, name):
        state = self.site.environment["ENRICHER_STATE_INDEX"]
        return KeyphraseIndex(name, url=self.site.url, state_index=state)

    def write(self, index, sources, **params):
        """Indexes the sources in one bulk request, and returns them as they are stored."""
        lines = [x for id, each in sources.items() for x in ({"index": {"_id": id}}, each)]
        self.site.bulk(index, lines, **params)
        stored = self.site.sources(index)
        return {id: stored[id] for id in sources}

    def tag(self, index, sources, **params):
        """As `write`, for sources that must be tagged.

        On a machine that stalls for seconds, the engine rightly gives up on the service. So it
        has three attempts, of which one must tag them all.
        """
        for _ in range(3):
            stored = self.write(index, sources, **params)
            if all(self.is_fresh(index, stored.values())):
                return stored
        raise AssertionError(f"Not all were tagged: {str(stored)[:2000]}")

    def is_fresh(self, index, sources):
        profile = self.opened(index)._view().profile
        return [not profile.is_stale(each) for each in sources]

    def setting(self, index, name):
        settings = self.site.ask("GET", f"/{index}/_settings", flat_settings="true")
        return settings[index]["settings"].get(f"index.{name}")

    def holdings(self):
        """All that `connect` may make or change in the cluster, but for the indices' settings."""
        found = {"settings": self.site.ask("GET", "/_cluster/settings", flat_settings="true")}
        for kind in ("_ingest", "_search"):
            found[kind] = self.site.http.get(f"/{kind}/pipeline").json()
        for kind in ("connectors", "models", "model_groups"):
            everything = {"query": {"match_all": {}}, "size": 100}
            answer = self.site.http.post(f"/_plugins/_ml/{kind}/_search", json=everything).json()
            found[kind] = sorted(hit["_id"] for hit in answer.get("hits", {}).get("hits", ()))
        return found
