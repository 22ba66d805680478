"""Process-wide settings. Our own processes make them; the library leaves its host as it was."""

import gc
import logging
import os
import signal
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from enricher.errors import EnricherError, UsageError
from enricher.logs import printable
from enricher.telemetry import NO_TELEMETRY

log = logging.getLogger(__name__)

METRICS_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
# The engines accept documents nested 1,000 deep, and one must not make a whole page unreadable.
RECURSION_LIMIT = 4000


def tune() -> None:
    """Sets the garbage collector, the recursion limit and the warning filters; ends telemetry."""
    os.environ.update(NO_TELEMETRY)
    # Extraction makes many small objects and few cycles, and a full collection walks every model.
    gc.set_threshold(50_000, 20, 100)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    warnings.filterwarnings("ignore", "Unverified HTTPS request")  # `doctor` says so instead.
    warnings.filterwarnings("ignore", module="enricher.engine")  # The engines' deprecations.


def stop_on_signals() -> None:
    """Makes SIGTERM and SIGHUP unwind like Ctrl-C. Only a second Ctrl-C cuts that short."""
    stopping = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as under nohup
        stopping.append(signal.SIGHUP)

    def stop(*_: object) -> None:
        for number in stopping:
            signal.signal(number, signal.SIG_IGN if number != signal.SIGINT else signal.SIG_DFL)
        raise KeyboardInterrupt

    for number in stopping:
        signal.signal(number, stop)


@contextmanager
def until_stopped() -> Iterator[None]:
    """A service's life, which a signal ends in order and with exit code 0."""
    stop_on_signals()
    with suppress(KeyboardInterrupt):
        yield
    log.info("Stopped.")


@contextmanager
def shared_metrics(wanted: bool) -> Iterator[None]:
    """A folder through which a service's processes share their metrics.

    Enter before `enricher.metrics` is imported: prometheus_client reads the variable then.
    """
    if not wanted:
        yield
        return
    with tempfile.TemporaryDirectory(prefix="enricher-metrics-") as folder:
        os.environ[METRICS_VARIABLE] = folder
        yield


def report(error: EnricherError) -> int:
    """Prints an error as one line, and returns its exit code."""
    print(f"error: {printable(str(error))}", file=sys.stderr)
    return 2 if isinstance(error, UsageError) else 1
