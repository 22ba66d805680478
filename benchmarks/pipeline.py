"""The pipeline on a real node: throughput, overhead, the watcher's capacity, and latency."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

import httpx
from prometheus_client import CollectorRegistry, multiprocess
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.cluster_bench import Source, abstracts, bench_site, filled, metered
from benchmarks.contenders import require_peers
from benchmarks.figures import Figure
from enricher.local.server import free_port
from enricher.process import METRICS_VARIABLE
from tests.support.product import Site, wait_until
from tests.support.servers import private_valkey

_ENGLISH = ("--languages", "en")
_ARRIVALS = 50


def run(data: Path, quick: bool) -> Iterator[Figure]:
    require_peers()
    with bench_site() as site:
        yield from figures(site, data, 2000 if quick else 20_000, 5 if quick else 40)


def figures(site: Site, data: Path, count: int, live_seconds: int) -> Iterator[Figure]:
    sources = abstracts(data)
    # The node's JIT compiler would otherwise compete with whoever goes first.
    metered(site, ["backfill", filled(site, "warm", sources, count // 2), *_ENGLISH])
    per_worker = yield from _throughput(site, sources, count)
    yield from _watcher(site, sources, 3 * count, per_worker)
    yield _latency(site, sources, live_seconds)


def _throughput(
    site: Site, sources: Sequence[Source], count: int
) -> Generator[Figure, None, float]:
    """Returns the documents that one worker tags in a second of its CPU time."""
    script = _script_rate(site, sources[:: max(1, len(sources) * 10 // count)], count // 10)
    index = filled(site, "ours", sources, count)
    backfill = ["backfill", index, "--workers", 2]
    rate = count / metered(site, [*backfill, *_ENGLISH]).seconds
    yield Figure(
        f"{count:,} abstracts, 2 workers, with learning, beside a two-process pytextrank script",
        "≥ 9×",
        f"{rate / script:.1f}× ({rate:.0f} and {script:.0f} documents/s)",
        rate >= 9 * script,
    )
    # The rest is about the work that goes on for ever, so it leaves the first learning out.
    with tempfile.TemporaryDirectory() as folder:
        ours = metered(site, [*backfill, "--force"], **{METRICS_VARIABLE: folder})
        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry, folder)
        extraction = registry.get_sample_value("enricher_extraction_cpu_seconds_total") or 0
    rate, outside = count / ours.seconds, 1 - extraction / ours.cpu
    yield Figure(
        "tagging them again with what was learnt, beside that script",
        "",
        f"{rate / script:.1f}× ({rate:.0f} documents/s)",
        None,
    )
    yield Figure(
        "our CPU outside extraction, start-up included", "≤ 30%", f"{outside:.0%}", outside <= 0.3
    )
    # A floor: start-up and the polls, which go by the clock, cost as much with any more workers.
    yield Figure(
        "workers fed by one core, with start-up and following up counted",
        "",
        f"{extraction / ours.own_cpu:.0f}",
        None,
    )
    return count / extraction


def _script_rate(site: Site, sources: Sequence[Source], count: int) -> float:
    index = filled(site, "script", sources, count)
    command = [sys.executable, "-m", "benchmarks.scroll_script", site.url, index]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    halves = [
        subprocess.Popen([*command, part, "2"], stdout=subprocess.PIPE, env=environment)
        for part in "01"
    ]
    return count / max(float(half.communicate()[0].split()[-1]) for half in halves)


def _watcher(
    site: Site, sources: Sequence[Source], count: int, per_worker: float
) -> Iterator[Figure]:
    index, port = filled(site, "watched", sources, count), free_port()

    def queued() -> float:
        families = text_string_to_metric_families(client.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples]
        return sum(s.value for s in samples if s.name == "enricher_queued_documents_total")

    # With no workers, only a window as wide as the index lets the watcher run free.
    free = {"ENRICHER_BATCHES_IN_FLIGHT": str(count), "ENRICHER_METRICS_PORT": str(port)}
    with (
        httpx.Client(base_url=f"http://127.0.0.1:{port}") as client,
        private_valkey() as valkey,
        site.service("watch", index, "--broker", valkey.url, *_ENGLISH, **free) as watch,
    ):
        watch.wait_for("Watching")
        started = time.monotonic()
        wait_until(lambda: queued() >= count)
        rate = count / (time.monotonic() - started)
    yield Figure(
        "the watcher alone, in workers' worth of documents",
        "≥ 60",
        f"{rate / per_worker:.0f} ({rate:,.0f} and {per_worker:.0f} documents/s)",
        rate >= 60 * per_worker,
    )


def _latency(site: Site, sources: Sequence[Source], seconds: int) -> Figure:
    index = filled(site, "live", sources, 0)
    count = seconds * _ARRIVALS
    indexed: list[float] = []
    waits: dict[int, float] = {}
    with site.service("run", index, "--workers", 2, *_ENGLISH) as running:
        running.wait_for("workers are ready")
        started = time.monotonic()
        while len(waits) < count and time.monotonic() < started + seconds + 60:
            due = range(len(indexed), min(count, int((time.monotonic() - started) * _ARRIVALS)))
            indexed += [time.monotonic()] * len(due)
            if due:
                site.bulk(index, [x for n in due for x in ({"index": {"_id": n}}, sources[n])])
            awaited = {"ids": {"values": [n for n in range(len(indexed)) if n not in waits]}}
            tagged = {"bool": {"filter": [awaited, {"exists": {"field": "keyphrases"}}]}}
            body = {"query": tagged, "size": count, "_source": False}
            for hit in site.ask("POST", f"/{index}/_search", body)["hits"]["hits"]:
                waits[int(hit["_id"])] = time.monotonic() - indexed[int(hit["_id"])]
            time.sleep(0.1)
    every = [waits.get(n, float("inf")) for n in range(count)]
    p95 = sorted(every)[int(0.95 * count)]
    return Figure(
        f"indexed to tagged and searchable, at {_ARRIVALS} documents/s, p95",
        "≤ 4 s",
        f"{p95:.1f} s (median {statistics.median(every):.1f} s)",
        p95 <= 4,
    )
