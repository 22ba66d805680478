"""`python -m enricher_workers PROCESSES [PROFILE…]`, as `enricher worker` and `run` start it."""

import signal
import sys

from enricher.errors import EnricherError, UsageError
from enricher.logs import printable
from enricher.metrics_folder import pooled_metrics
from enricher.settings import Settings
from enricher_workers.lifeline import end_with_parent


def main(processes: int, own_profiles: list[str]) -> int:
    # Until Celery takes the signals over, SIGTERM is as clean a stop as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if own_profiles:
        end_with_parent()
    try:
        settings = Settings()
        with pooled_metrics(bool(settings.metrics_port and not own_profiles)):
            from enricher_workers.service import serve

            return serve(settings, processes, own_profiles)
    except EnricherError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
