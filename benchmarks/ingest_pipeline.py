"""Indexing through the engine's own ingest pipeline, beside tagging with `enrich_actions`."""

import gzip
import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import httpx
from opensearchpy import OpenSearch, helpers

from benchmarks.cluster_bench import Source, abstracts
from benchmarks.figures import Figure
from enricher import KeyphraseIndex
from enricher.errors import EnricherError
from enricher.local.server import LOOPBACK, free_port
from enricher.types import Json
from tests.support.cluster import THROUGHPUT
from tests.support.ml_commons import ml_node
from tests.support.product import Site, wait_until

# The two ways take turns, each with one bulk request of the size that the clients' helpers send.
_BULK = 500
# How many documents the profile learns its subjects and themes from.
_LEARNT_FROM = 700

Way = Callable[[Iterable[Json]], object]


def run(data: Path, quick: bool) -> Iterator[Figure]:
    lines = gzip.decompress((data / "clusters/bbc.jsonl.gz").read_bytes()).splitlines()
    news = [{name: each[name] for name in ("title", "text")} for each in map(json.loads, lines)]
    with ml_node(THROUGHPUT) as node, closing(Site(node.url)) as site:
        yield from figures(site, {"news": news, "abstracts": abstracts(data)}, 1 if quick else 4)


def figures(site: Site, collections: dict[str, list[Source]], turns: int) -> Iterator[Figure]:
    service = f"http://{LOOPBACK}:{(port := free_port())}"
    with site.service("serve", "--port", port) as serving:
        serving.wait_for("Serving")
        wait_until(lambda: httpx.get(f"{service}/readyz", timeout=60, trust_env=False).is_success)
        for kind, sources in collections.items():
            piped, direct = _rates(site, site.create(kind), service, sources, turns)
            yield Figure(
                f"indexing {kind} through the ingest pipeline, beside `enrich_actions`",
                "≥ 0.5×",
                f"{piped / direct:.2f}× ({piped:.0f} and {direct:.0f} documents/s)",
                piped >= direct / 2,
            )


def _rates(
    site: Site, index: str, service: str, sources: Sequence[Source], turns: int
) -> list[float]:
    """Returns the documents a second through the pipeline, and through `enrich_actions`."""
    spread = sources[:: len(sources) // _LEARNT_FROM][:_LEARNT_FROM]
    site.put(index, {f"learnt-{n}": each for n, each in enumerate(spread)})
    site.enricher("init", index, "--learn", own_process=True)
    site.enricher("connect", index, "--service", service, "--trust-service", own_process=True)
    state = site.environment["ENRICHER_STATE_INDEX"]
    tagged = KeyphraseIndex(index, url=site.url, state_index=state)
    if not {"keyphrases_subjects", "keyphrases_theme"} <= tagged.enrich(sources[0]).keys():
        raise EnricherError(f"The profile of {index} has learnt no subjects or no themes.")
    client = OpenSearch(site.url, timeout=120)
    ways: list[Way] = [
        lambda actions: helpers.bulk(client, actions, pipeline=f"enricher-{index}"),
        lambda actions: helpers.bulk(client, tagged.enrich_actions(actions)),
    ]
    seconds = [0.0, 0.0]
    # The first turn is not timed: models load in it, and the node compiles its code.
    for turn in range(turns + 1):
        chunk = [sources[(n - _BULK + turn * _BULK) % len(sources)] for n in range(_BULK)]
        for at, way in enumerate(ways):
            began = time.perf_counter()
            way({"_index": index, "_source": each} for each in chunk)
            seconds[at] += time.perf_counter() - began if turn else 0
    site.enricher("connect", index, "--undo", own_process=True)
    site.ask("POST", f"/{index}/_refresh")
    query = {"query": {"exists": {"field": "keyphrases_meta.status"}}}
    count, sent = site.ask("POST", f"/{index}/_count", query)["count"], 2 * (turns + 1) * _BULK
    if count != sent:
        raise EnricherError(f"Only {count:,} of {sent:,} documents were tagged.")
    return [turns * _BULK / each for each in seconds]
