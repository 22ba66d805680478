"""Tags again, in the background, the documents that an edit on the page affects."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from queue import SimpleQueue

from enricher.app import vocabulary
from enricher.engine.cluster import Cluster
from enricher.errors import EnricherError
from enricher.settings import Settings

log = logging.getLogger(__name__)


class Rewriter:
    """A queue of the names whose documents are to be tagged again.

    Any thread may `ask`. The main thread does the `work`, so that Ctrl-C ends its workers.
    """

    def __init__(self, settings: Settings, connect: Callable[[], Cluster]) -> None:
        self._settings, self._connect = settings, connect
        self._asked: SimpleQueue[str] = SimpleQueue()

    def ask(self, name: str) -> None:
        self._asked.put(name)

    def work(self) -> None:
        while not self._asked.empty():
            name = self._asked.get()
            try:
                count = vocabulary.rewrite(
                    self._settings, self._connect(), name, 1, lambda _: nullcontext(lambda *_: None)
                )
            except EnricherError as error:
                log.warning("The edit is saved. %s Then run: enricher backfill '%s'", error, name)
            else:
                log.info("Tagged %s documents of %r again.", f"{count:,}", name)
