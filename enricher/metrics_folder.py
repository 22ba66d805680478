"""The folder through which a service's processes pool their metrics."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

VARIABLE = "PROMETHEUS_MULTIPROC_DIR"


@contextmanager
def pooled_metrics(wanted: bool) -> Iterator[None]:
    """Enter before `enricher.metrics` is imported: prometheus_client reads the variable then."""
    if not wanted:
        yield
        return
    with tempfile.TemporaryDirectory(prefix="enricher-metrics-") as folder:
        os.environ[VARIABLE] = folder
        yield
