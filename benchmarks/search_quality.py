"""Query expansion and clusters through the HTTP API, on a private OpenSearch."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any

import httpx
from pydantic import SecretStr

from benchmarks.cluster_bench import bench_site
from benchmarks.figures import Figure
from enricher.engine.cluster import Cluster, connect
from enricher.enrichment.choices import Choices
from enricher.errors import EnricherError
from enricher.evaluation import clustering, retrieval
from enricher.evaluation.beir import FIELDS, read_collection
from enricher.evaluation.trial import trial_index
from enricher.files import read_documents
from enricher.local.server import LOOPBACK, free_port
from enricher.settings import Settings
from enricher.types import Json
from tests.support.environment import clean_environment
from tests.support.product import Site, wait_until

COLLECTIONS = ("cranfield", "cisi", "cacm")
LEAST_GAIN = 0.09
MOST_SLOWDOWN = 4
LEAST_NMI = {"bbc": 0.68, "kpcrowd": 0.50}
MOST_CLUSTER_MS = 100

_QUICK = 5
_TIMED_QUERIES = 50


@dataclass(frozen=True)
class _Api:
    http: httpx.Client
    index: str

    def search(self, **asked: Any) -> tuple[Json, float]:
        """The answer, and the milliseconds until its last byte."""
        began = time.perf_counter()
        response = self.http.post(f"/v1/indices/{self.index}/search", json=asked)
        took = 1000 * (time.perf_counter() - began)
        return response.raise_for_status().json(), took


def run(data: Path, quick: bool) -> Iterator[Figure]:
    with clean_environment(), bench_site() as site:
        yield from figures(site.url, data, quick)


def figures(url: str, data: Path, quick: bool) -> Iterator[Figure]:
    cluster = connect(Settings.model_construct(url=SecretStr(url)))
    gains = []
    for name in COLLECTIONS[: 1 if quick else None]:
        collection = read_collection(data / "retrieval" / name, _stop)
        topics = collection.topics[: _QUICK if quick else None]
        with _served(cluster, collection.sources) as api:
            plain, expanded = (
                retrieval.measure(topics, partial(_ranking, api, each)) for each in (False, True)
            )
            gains.append(expanded.map / plain.map - 1)
            yield Figure(
                f"MAP@1000 on {name}, plain and expanded",
                "no worse",
                f"{plain.map:.3f}, {expanded.map:.3f} ({gains[-1]:+.1%}); "
                f"nDCG@10 {plain.ndcg:.3f}, {expanded.ndcg:.3f}",
                None if quick else gains[-1] >= 0,
            )
            yield _latency(api, name, [topic.text for topic in topics[:_TIMED_QUERIES]], 10)
            yield _latency(api, name, [topic.text for topic in topics[:_QUICK]], retrieval.DEPTH)
    mean = fmean(gains)
    met = None if quick else mean >= LEAST_GAIN
    yield Figure("mean gain in MAP@1000", f"at least {LEAST_GAIN:+.0%}", f"{mean:+.1%}", met)
    for name in LEAST_NMI:
        yield from _clusters(cluster, data / "clusters" / f"{name}.jsonl.gz", name, quick)


def _ranking(api: _Api, expand: bool, text: str) -> list[str]:
    return [hit["id"] for hit in api.search(q=text, size=retrieval.DEPTH, expand=expand)[0]["hits"]]


def _latency(api: _Api, name: str, queries: list[str], size: int) -> Figure:
    # In turn, so that a change in the machine's load falls on both alike.
    pairs = [
        [api.search(q=q, size=size, expand=each)[1] for each in (False, True)] for q in 3 * queries
    ]
    plain, expanded = map(median, zip(*pairs, strict=True))
    return Figure(
        f"median latency on {name}, {size:,} hits, expanded over plain",
        f"at most {MOST_SLOWDOWN}×",
        f"{expanded / plain:.1f}× ({expanded:.1f} ms, {plain:.1f} ms)",
        expanded <= MOST_SLOWDOWN * plain,
    )


def _clusters(cluster: Cluster, file: Path, name: str, quick: bool) -> Iterator[Figure]:
    documents = read_documents([file], _stop)
    found = clustering.classified(documents, FIELDS, clustering.CLASS_FIELD, str(file))
    pages = clustering.draws(found.classes, 2 if quick else clustering.DRAWS)
    with _served(cluster, {id: found.sources[id] for page in pages for id in page}) as api:
        answers = [
            api.search(query={"ids": {"values": page}}, size=len(page), clusters=True)
            for page in pages
        ]
        bare = median(api.search(query={"ids": {"values": p}}, size=len(p))[1] for p in pages)
    measured = clustering.agreement(found.classes, (answer["clusters"] for answer, _ in answers))
    yield Figure(
        f"NMI on {name}, {len(pages)} draws of {clustering.HITS} hits",
        f"at least {LEAST_NMI[name]:.2f}",
        f"{measured.nmi:.3f}, in {measured.clusters:.1f} clusters",
        None if quick else measured.nmi >= LEAST_NMI[name],
    )
    took = median(took for _, took in answers)
    what = f"median time of such a search on {name}, with its clusters"
    times = f"{took:.0f} ms; {bare:.0f} ms without them"
    yield Figure(what, f"under {MOST_CLUSTER_MS} ms", times, took < MOST_CLUSTER_MS)


@contextmanager
def _served(cluster: Cluster, sources: Mapping[str, Json]) -> Iterator[_Api]:
    choices = Choices({"language": "en"}, FIELDS)
    port = free_port()
    with (
        trial_index(cluster, sources, choices, "english", lambda *_: None) as trial,
        closing(Site(cluster.address)) as site,
        site.service("serve", "--port", port, ENRICHER_STATE_INDEX=trial.cluster.state_index) as up,
        httpx.Client(base_url=f"http://{LOOPBACK}:{port}", timeout=60, trust_env=False) as http,
    ):
        up.wait_for("Serving")
        # Its extraction processes load their models at first, on the cores that we time.
        wait_until(lambda: "\nenricher_http_ready_processes 2" in http.get("/metrics").text)
        yield _Api(http, trial.name)


def _stop(problem: str) -> None:
    raise EnricherError(f"{problem} Name the folder of the data sets with --data.")
