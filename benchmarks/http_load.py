"""`/v1/extract` under many clients at once, on loopback: errors, and the server's memory."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path

import httpx
import psutil

from benchmarks.corpora import texts
from benchmarks.figures import Figure
from benchmarks.memory import FLAT
from enricher.errors import EnricherError
from enricher.local.server import LOOPBACK, free_port

CLIENTS = 20
SECONDS = 60
_DOCUMENTS = 5
_MOST_REQUESTS_EACH = 20_000
_PATIENCE = 120


def run(data: Path, quick: bool) -> Iterator[Figure]:
    return figures(data, 4 if quick else SECONDS, quick)


def figures(data: Path, seconds: int, quick: bool) -> Iterator[Figure]:
    abstracts = list(texts(data, "en", "abstracts"))
    with _server() as (process, url), ThreadPoolExecutor(CLIENTS) as threads:
        end = time.monotonic() + seconds
        clients = [threads.submit(_ask, url, abstracts[n::CLIENTS], end) for n in range(CLIENTS)]
        readings = []
        while time.monotonic() < end:
            readings.append(sum(p.memory_info().rss for p in [process, *process.children()]) / 1e6)
            time.sleep(0.25)
        answers = [each for client in clients for each in client.result()]
    times = [each for each in answers if each is not None]
    errors = len(answers) - len(times)
    slow = statistics.quantiles(times, n=20)[-1] if len(times) > 1 else float("nan")
    yield Figure(
        f"`/v1/extract`, {CLIENTS} clients for {seconds} s, {_DOCUMENTS} abstracts a request",
        "no error",
        f"{errors:,} errors in {len(answers):,} requests; "
        f"{_DOCUMENTS * len(times) / seconds:,.0f} documents/s, p95 {1000 * slow:,.0f} ms",
        errors == 0,
    )
    half = len(readings) // 2
    early, late = max(readings[:half]), max(readings[half:])
    yield Figure(
        "the server's memory meanwhile, with its two extraction processes",
        f"flat (within {FLAT - 1:.0%})",
        f"{early:.0f} MB in the first half, {late:.0f} MB in the second",
        None if quick else late <= FLAT * early,
    )


def _ask(url: str, abstracts: Sequence[str], end: float) -> list[float | None]:
    """Each request's seconds; None for one that failed, or that got another request's answer."""
    documents = (
        {"id": f"{id(abstracts)}-{n}", "text": text} for n, text in enumerate(cycle(abstracts))
    )
    answers: list[float | None] = []
    with httpx.Client(base_url=url, timeout=_PATIENCE, trust_env=False) as http:
        while (began := time.monotonic()) < end and len(answers) < _MOST_REQUESTS_EACH:
            batch = list(islice(documents, _DOCUMENTS))
            try:
                response = http.post("/v1/extract", json={"documents": batch}).raise_for_status()
                tagged = [each["id"] for each in response.json()["results"] if each["keyphrases"]]
            except httpx.HTTPError:
                tagged = []
            sound = tagged == [each["id"] for each in batch]
            answers.append(time.monotonic() - began if sound else None)
    return answers


@contextmanager
def _server() -> Iterator[tuple[psutil.Process, str]]:
    """With none of the user's settings, so that it reaches no cluster and wants no token."""
    port = free_port()
    url = f"http://{LOOPBACK}:{port}"
    command = [sys.executable, "-m", "enricher", "serve", "--language", "en", "--port", str(port)]
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("ENRICHER_") or name.startswith(("ENRICHER_CACHE", "ENRICHER_MODEL"))
    }
    environment["ENRICHER_LOG_LEVEL"] = "warning"
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, env=environment, cwd=folder) as server,
    ):
        try:
            end = time.monotonic() + _PATIENCE
            while not _is_ready(url):
                if server.poll() is not None or time.monotonic() > end:
                    raise EnricherError("`enricher serve` did not start: see the lines above.")
                time.sleep(0.2)
            yield psutil.Process(server.pid), url
        finally:
            server.terminate()


def _is_ready(url: str) -> bool:
    with suppress(httpx.HTTPError):
        metrics = httpx.get(f"{url}/metrics", trust_env=False).text
        return "\nenricher_http_ready_processes 2" in metrics
    return False
