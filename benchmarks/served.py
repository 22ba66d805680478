"""A tagged trial index behind the HTTP API, for the benchmarks of search."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, NoReturn

import httpx
from pydantic import SecretStr

from enricher.engine.cluster import connect
from enricher.enrichment.choices import Choices
from enricher.errors import EnricherError
from enricher.evaluation.beir import FIELDS
from enricher.evaluation.trial import trial_index
from enricher.local.server import LOOPBACK, free_port
from enricher.settings import Settings
from enricher.types import Json
from tests.support.product import Site, wait_until


@dataclass(frozen=True)
class Api:
    http: httpx.Client
    index: str

    def timed(self, route: str = "search", **asked: Any) -> tuple[Json, float]:
        """A route's answer, and the milliseconds until its last byte."""
        began = time.perf_counter()
        response = self.http.post(f"/v1/indices/{self.index}/{route}", json=asked)
        took = 1000 * (time.perf_counter() - began)
        return response.raise_for_status().json(), took

    def ask(self, route: str, **asked: Any) -> Json:
        return self.timed(route, **asked)[0]

    def search(self, **asked: Any) -> Json:
        return self.ask("search", **asked)

    def facets(self, **asked: Any) -> list[Json]:
        return list(self.ask("facets", **asked)["facets"])


@contextmanager
def served(url: str, sources: Mapping[str, Json]) -> Iterator[Api]:
    """The sources, learnt and tagged as a plain `backfill` would."""
    cluster = connect(Settings.model_construct(url=SecretStr(url)))
    choices, port = Choices({"language": "en"}, FIELDS, learn=True), free_port()
    with (
        trial_index(cluster, sources, choices, "english", lambda *_: None) as trial,
        closing(Site(url)) as site,
        site.service("serve", "--port", port, ENRICHER_STATE_INDEX=trial.cluster.state_index) as up,
        httpx.Client(base_url=f"http://{LOOPBACK}:{port}", timeout=60, trust_env=False) as http,
    ):
        up.wait_for("Serving")
        # Its extraction processes load their models at first, on the cores that we time.
        wait_until(lambda: "\nenricher_http_ready_processes 2" in http.get("/metrics").text)
        yield Api(http, trial.name)


def stop(problem: str) -> NoReturn:
    raise EnricherError(f"{problem} Name the folder of the data sets with --data.")
