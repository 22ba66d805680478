"""What a profile at the stated limits costs in everyday calls, beside a small one."""

import json
import random
import string
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil
from pydantic import SecretStr

from benchmarks.cluster_bench import bench_site
from benchmarks.figures import Figure
from enricher import Vocabulary, read_taxonomy
from enricher.app import status
from enricher.engine.cluster import Cluster, connect
from enricher.enrichment.profile import Profile
from enricher.local.server import LOOPBACK, free_port
from enricher.options import NO_ENCODER
from enricher.pipeline.state import profiles
from enricher.search.view import load_view
from enricher.settings import Settings
from enricher.subjects.concepts import MAX_CONCEPTS
from tests.support.product import Site, wait_until

_ENTRIES = 20_000
_CALLS, _REQUESTS = 20, 100
_SOURCE = {"text": "The heat pump failed, so the old gas boiler heated the house all winter."}


def run(data: Path, quick: bool) -> Iterator[Figure]:
    concepts, entries = (100, 100) if quick else (MAX_CONCEPTS, _ENTRIES)
    with bench_site() as site:
        state_index = site.environment["ENRICHER_STATE_INDEX"]
        cluster = connect(
            Settings.model_construct(url=SecretStr(site.url), state_index=state_index)
        )
        small = _index(site, cluster, "small", 10, 10)
        large = _index(site, cluster, "large", concepts, entries)
        stored = json.dumps(large.to_json())
        yield Figure("the large profile", "", f"{len(stored) / 1e6:.0f} MB", None)
        calls: dict[str, Callable[[Profile], object]] = {
            "loading it again": lambda p: profiles.load(cluster, p.name),
            "a worker's check that it is in force": lambda p: profiles.is_in_force(cluster, p),
            "the reload of a `KeyphraseIndex`": lambda p: load_view(cluster, p.name),
            "its status": lambda p: status.rows(cluster, status.scopes(cluster, [p.name])),
        }
        for what, call in calls.items():
            yield _ratio(what, call, small, large, _CALLS, time.process_time)
        yield from _served(site, small, large)


def _index(site: Site, cluster: Cluster, suffix: str, concepts: int, entries: int) -> Profile:
    """Returns the profile of a new index, with so many concepts and entries of the vocabulary."""
    chance = random.Random(0)

    def phrase() -> str:
        return " ".join("".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(2))

    with TemporaryDirectory() as folder:
        file = Path(folder, "concepts.csv")
        rows = (f"urn:concept:{n},{phrase()},{phrase()};{phrase()}\n" for n in range(concepts))
        file.write_text("id,label,synonyms\n" + "".join(rows))
        taxonomy = read_taxonomy(file)
    vocabulary = Vocabulary(block=[phrase() for _ in range(entries)])

    def filled(stored: Profile | None) -> Profile:
        assert stored
        options = replace(stored.options, taxonomy=taxonomy, encoder=NO_ENCODER)
        with_subjects = replace(stored, options=options).succeeding(stored)
        return with_subjects.with_vocabulary(vocabulary).succeeding(with_subjects)

    name = site.create(suffix)
    site.put(name, {"1": _SOURCE})
    site.enricher("init", name, "--language", "en")
    return profiles.change(cluster, name, filled)


def _served(site: Site, small: Profile, large: Profile) -> Iterator[Figure]:
    port = free_port()
    with (
        site.service("serve", "--port", port, "--workers", 1, "--language", "en") as service,
        httpx.Client(base_url=f"http://{LOOPBACK}:{port}", timeout=600, trust_env=False) as http,
    ):
        service.wait_for("Serving")
        wait_until(lambda: "\nenricher_http_ready_processes 1" in http.get("/metrics").text)
        family: list[psutil.Process] = service.family()

        def cpu() -> float:
            return sum(sum(each.cpu_times()[:2]) for each in family)

        def enrich(profile: Profile) -> object:
            return http.post(f"/v1/indices/{profile.name}/enrich", json=_SOURCE).raise_for_status()

        def extract(profile: Profile) -> object:
            body = {"index": profile.name, "documents": [_SOURCE], "top": 5}
            return http.post("/v1/extract", json=body).raise_for_status()

        for what, call in (("`enrich` over HTTP", enrich), ("`extract` over HTTP", extract)):
            yield _ratio(what, call, small, large, _REQUESTS, cpu)


def _ratio(
    what: str,
    call: Callable[[Profile], object],
    small: Profile,
    large: Profile,
    times: int,
    cpu: Callable[[], float],
) -> Figure:
    """Returns the CPU time of our processes, and the wait, which includes the engine's work."""

    def milliseconds(profile: Profile) -> tuple[float, float]:
        for _ in range(3):
            call(profile)
        cpu_before, began = cpu(), time.perf_counter()
        for _ in range(times):
            call(profile)
        return 1000 * (cpu() - cpu_before) / times, 1000 * (time.perf_counter() - began) / times

    (small_cpu, small_wait), (large_cpu, large_wait) = milliseconds(small), milliseconds(large)
    return Figure(
        f"{what}: CPU time beside a small profile's; the wait",
        "at most 2×",
        f"{large_cpu / small_cpu:.1f}× ({large_cpu:.1f} ms); "
        f"{large_wait:.0f} ms, beside {small_wait:.0f}",
        large_cpu <= 2 * small_cpu,
    )
