"""Prometheus metrics of the watcher and the workers, and their health checks."""

import os
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    generate_latest,
    multiprocess,
)

from enricher.errors import EnricherError
from enricher.process import METRICS_VARIABLE

SCANNED = Counter("enricher_scanned_documents", "Documents checked for staleness.")
QUEUED = Counter("enricher_queued_documents", "Stale documents sent to the queue.", ["priority"])
RESENT = Counter("enricher_resent_batches", "Batches sent again after a time-out.")
IN_FLIGHT = Gauge(
    "enricher_batches_in_flight",
    "Batches sent and not yet done.",
    ["priority"],
    multiprocess_mode="sum",
)
LAG = Gauge(
    "enricher_lag_writes",
    "Writes that the cursors have not yet passed.",
    ["index"],
    multiprocess_mode="sum",
)
ERRORS = Counter("enricher_errors", "Failed attempts to use the cluster or the broker.")
EXTRACTED = Counter("enricher_extracted_documents", "Documents extracted.", ["status"])
REPEATED = Counter("enricher_repeated_documents", "Documents whose text was extracted lately.")
EXTRACTION_SECONDS = Counter("enricher_extraction_cpu_seconds", "CPU time spent in extraction.")
WRITES = Counter("enricher_writes", "Writes to documents.", ["outcome"])
DEATHS = Counter("enricher_worker_deaths", "Worker processes that died on a batch.")


def exposition() -> bytes:
    """Returns the metrics in Prometheus's text format, summed over a worker's processes."""
    if METRICS_VARIABLE not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


def serve(host: str, port: int, alive: Callable[[], bool], ready: Callable[[], bool]) -> None:
    """Answers /metrics, /healthz and /readyz from a thread, for as long as the process lives."""
    checks = {"/healthz": alive, "/readyz": ready}

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            path = self.path.partition("?")[0]
            if path == "/metrics":
                self._answer(200, exposition(), CONTENT_TYPE_LATEST)
            elif path not in checks:
                self._answer(404, b"Try /metrics, /healthz or /readyz.\n")
            elif checks[path]():
                self._answer(200, b"ok\n")
            else:
                self._answer(503, b"not ok\n")

        def _answer(self, status: int, body: bytes, content_type: str = "text/plain") -> None:
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """Probes come every few seconds and would drown the log."""

    try:
        server = ThreadingHTTPServer((host, port), Handler)
    except OSError as error:
        raise EnricherError(
            f"Cannot serve metrics on {host}:{port}: {error.strerror}. Choose another port."
        ) from None
    threading.Thread(target=server.serve_forever, name="metrics", daemon=True).start()
