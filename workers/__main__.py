"""`python -m enricher_workers PROCESSES [FOLDER]`, as the commands start it."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from enricher.broker.launch import REFUSAL
from enricher.errors import EnricherError, MissingModelError, UsageError
from enricher.logs import printable
from enricher.process import report, shared_metrics, tune
from enricher.settings import Settings
from enricher_workers.lifeline import end_with_parent

_RESTARTED = "ENRICHER_WORKER_RESTARTED"


def main(processes: str, queue_folder: str = "") -> int:
    # Until Celery takes the signals over, SIGTERM is as clean a stop as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tune()
    try:
        if queue_folder:
            return _serve_command(int(processes), queue_folder)
        settings = Settings()
        with shared_metrics(bool(settings.metrics_port)):
            from enricher_workers.service import serve

            if serve(settings, int(processes), (), patient=_RESTARTED in os.environ):
                return 0
        # Celery's reconnection has races that end it, now and then, when a broker restarts.
        os.execve(sys.executable, sys.orig_argv, os.environ | {_RESTARTED: "1"})
    except EnricherError as error:
        if queue_folder and isinstance(error, MissingModelError | UsageError):
            # Another start would end alike, so the command stops with this as its error.
            Path(queue_folder, REFUSAL).write_text(printable(str(error)), "utf-8")
            return 1
        return report(error)
    except KeyboardInterrupt:
        return 0


def _serve_command(processes: int, queue_folder: str) -> int:
    """Serves the command that started us. After any other code than 0, it starts another worker."""
    messages = end_with_parent(queue_folder)
    from enricher.extractor import Extractor
    from enricher.text.tagger.store import kept_in
    from enricher_workers.service import serve

    # While the command's profile learns, it says only which languages that will need.
    while "profiles" not in (message := messages.get()):
        with suppress(EnricherError):  # The command reports a missing model for itself.
            Extractor(**message).load()
    with kept_in(queue_folder, writing=False):
        return 0 if serve(Settings(), processes, message["profiles"], patient=True) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
