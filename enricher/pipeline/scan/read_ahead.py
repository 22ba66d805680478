"""Has the engine prepare a scan's next page while the last one is judged and queued."""

from concurrent.futures import Future
from threading import Thread
from weakref import WeakSet

from enricher.engine.documents import Document
from enricher.pipeline.scan.pager import Pager

Page = tuple[list[Document], int]

# The most pages that a process reads ahead, which bounds its memory and its searches.
_MOST_PAGES = 3
_holders: WeakSet["ReadAhead"] = WeakSet()


class ReadAhead:
    """A pager whose next page can be asked for early.

    Such a page is as true as any that waits for room in the queue: a later write to one of its
    documents has a later sequence number, and the scan comes to that in its turn.
    """

    def __init__(self, pager: Pager) -> None:
        self._pager = pager
        self._started: tuple[int, Future[Page]] | None = None

    def start(self, after: int, end: int) -> None:
        """Starts to read the page past `after`, unless enough pages are being held."""
        if self._started or len(_holders) >= _MOST_PAGES:
            return
        future: Future[Page] = Future()
        pager = self._pager

        def read() -> None:
            try:
                future.set_result(pager.read(after, end))
            except Exception as error:
                future.set_exception(error)

        # Not an executor's thread, for which an interrupted command would wait.
        Thread(target=read, daemon=True).start()
        self._started = after, future
        _holders.add(self)

    def read(self, after: int, end: int) -> Page:
        """Returns what the pager's `read` does, and raises what that does."""
        started, self._started = self._started, None
        _holders.discard(self)
        if started:
            page, complete_to = started[1].result()
            if started[0] == after and complete_to <= end:
                return page, complete_to
        return self._pager.read(after, end)
