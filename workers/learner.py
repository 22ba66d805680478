"""`python -m enricher_workers.learner NAME`: a profile learns again, beside its watcher."""

import logging
import os
import sys
import threading

from enricher.engine import indices
from enricher.engine.cluster import connect
from enricher.errors import EnricherError
from enricher.logs import start_logging
from enricher.pipeline.setup import init
from enricher.pipeline.state import profiles
from enricher.process import tune
from enricher.settings import Settings

log = logging.getLogger("enricher_workers.learner")


def main(name: str) -> int:
    threading.Thread(target=_end_with_watcher, daemon=True).start()
    tune()
    settings = Settings()
    start_logging(settings.log_format, settings.log_level)
    try:
        cluster = connect(settings)
        if profile := profiles.load(cluster, name):
            init.kept_up(cluster, profile, indices.resolve(cluster, name), learn=True)
    except EnricherError as error:
        log.warning("%s", error)
        return 1
    return 0


def _end_with_watcher() -> None:
    """Ends this process once stdin closes, which the watcher holds open."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
