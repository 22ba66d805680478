import logging
import time
from contextlib import closing, nullcontext
from uuid import uuid4

import pytest

from enricher.engine.cluster import connect
from enricher.errors import EnricherError
from enricher.pipeline.clock import Clock
from enricher.pipeline.write.worker import Worker
from tests.security import nodes
from tests.security.roles import STATE, shipped
from tests.support.product import Site


def pytest_generate_tests(metafunc):
    """Each test runs on both engines, unless it has an `engine` among its own parameters."""
    named = [mark.args[0] for mark in metafunc.definition.iter_markers("parametrize")]
    if not any("engine" in names for names in named):
        metafunc.parametrize("engine", nodes.ENGINES)


@pytest.fixture(scope="session")
def elasticsearch():
    with nodes.secured_node("elasticsearch") as node:
        yield node


@pytest.fixture(scope="session")
def opensearch():
    with nodes.secured_node("opensearch") as node:
        yield node


class SecuredSite(Site):
    """Has a node to itself, so the roles' own names apply. Only our own requests are an admin's."""

    def __init__(self, node):
        super().__init__(node.url)
        self.http.close()
        self.engine, self.http = node.engine, node.as_administrator()
        self.prefix = f"documents-{self.prefix}"
        self._node = node
        self._reach = {"ENRICHER_URL": node.url, "ENRICHER_CA_FILE": str(node.ca_file)}

    def role(self, suffix=None):
        return shipped(f"{self.engine}-{suffix}" if suffix else self.engine)

    def covering(self, index):
        return {"names" if self.engine == "elasticsearch" else "index_patterns": [index]}

    def sign_in(self, *roles):
        """From now on, commands run as a user who holds these roles and no other."""
        user = self._node.user_with(roles)
        own = {"ENRICHER_USERNAME": user, "ENRICHER_PASSWORD": self._node.password}
        self.environment = self._reach | own

    def sign_in_with_key(self, *roles):
        described = {uuid4().hex: role for role in roles}
        key = self.ask("POST", "/_security/api_key", {"name": "k", "role_descriptors": described})
        self.environment = self._reach | {"ENRICHER_API_KEY": key["encoded"]}

    def enricher(self, *arguments, **options):
        done = super().enricher(*arguments, **options)
        secret = self.environment.get("ENRICHER_API_KEY", self._node.password)
        assert secret not in done.stdout + done.stderr
        return done

    def settings(self):
        """The same sign-in, as the library's keywords."""
        return {k.removeprefix("ENRICHER_").lower(): v for k, v in self.environment.items()}

    def everything(self):
        """The names, settings and mappings of all indices, and how many writes each has taken."""
        found = self.ask("GET", f"/{self.prefix}*,keyphrase-enricher-*", expand_wildcards="all")
        return {name: (described, self._highest(name)) for name, described in found.items()}

    def _highest(self, index):
        shards = self.ask("GET", f"/{index}/_stats/docs", level="shards")["indices"][index][
            "shards"
        ]
        return {number: copies[0]["seq_no"]["max_seq_no"] for number, copies in shards.items()}

    def close(self):
        self.http.delete(f"/{STATE}")
        super().close()


@pytest.fixture
def site(engine, request):
    with closing(SecuredSite(request.getfixturevalue(engine))) as own:
        yield own


class _InlineWorker:
    """A queue whose worker runs at once, and like a real one logs and drops a batch that fails."""

    why_silent = ""

    def __init__(self, settings):
        self._worker = Worker(connect(settings), Clock())

    def start_early(self, options):
        pass

    def serve(self, profiles):
        pass

    def send(self, batch, priority):
        try:
            self._worker.enrich(batch)
        except EnricherError as error:
            logging.getLogger("enricher").warning("%s", error)

    def depth(self, priority):
        return 0


@pytest.fixture
def quickly(monkeypatch):
    """Commands start no worker process and skip most of each pause. One that hangs fails."""
    slept = [0.0]

    def sleep(self, seconds):
        slept[0] += seconds
        assert slept[0] < 300, "The command waits for ever."
        time.sleep(min(seconds, 0.02))

    monkeypatch.setattr(Clock, "sleep", sleep)
    monkeypatch.setattr(Clock, "now", lambda self: slept[0])
    monkeypatch.setattr(
        "enricher.app.backfill.embedded_workers",
        lambda given, *_: nullcontext(_InlineWorker(given)),
    )
