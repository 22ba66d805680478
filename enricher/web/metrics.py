"""The HTTP service's Prometheus metrics, apart from the watcher's and the workers'."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

REQUESTS = Counter(
    "enricher_http_requests", "Requests answered.", ["route", "status"], registry=REGISTRY
)
SECONDS = Histogram(
    "enricher_http_request_seconds", "Time taken to answer.", ["route"], registry=REGISTRY
)
READY = Gauge(
    "enricher_http_ready_processes", "Extraction processes with their models.", registry=REGISTRY
)
RUNNING = Gauge("enricher_http_running_extractions", "Extractions under way.", registry=REGISTRY)
WAITING = Gauge(
    "enricher_http_waiting_extractions", "Requests waiting for a process.", registry=REGISTRY
)
REPLACED = Counter(
    "enricher_http_replaced_processes", "Extraction processes that died or hung.", registry=REGISTRY
)
