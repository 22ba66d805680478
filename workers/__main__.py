"""`python -m enricher_workers PROCESSES [FOLDER PROFILE…]`, as the commands start it."""

import os
import signal
import sys
from pathlib import Path

from enricher.broker.launch import REFUSAL
from enricher.errors import EnricherError, MissingModelError, UsageError
from enricher.logs import printable
from enricher.process import report, shared_metrics, tune
from enricher.settings import Settings
from enricher_workers.lifeline import end_with_parent

_RESTARTED = "ENRICHER_WORKER_RESTARTED"


def main(processes: str, queue_folder: str = "", *profile_names: str) -> int:
    # Until Celery takes the signals over, SIGTERM is as clean a stop as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tune()
    if queue_folder:
        end_with_parent(queue_folder)
    try:
        settings = Settings()
        with shared_metrics(bool(settings.metrics_port and not profile_names)):
            from enricher_workers.service import serve

            patient = bool(profile_names) or _RESTARTED in os.environ
            if serve(settings, int(processes), profile_names, patient):
                return 0
        if profile_names:
            return 1  # The parent starts another.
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


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
