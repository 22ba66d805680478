"""Spreads work over forked processes. Our commands ask for that; the library never forks."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from typing import Any, TypeVar

from enricher.errors import EnricherError

T = TypeVar("T")
R = TypeVar("R")

# The most processes that are started unless the user asks for more.
_MOST_BY_DEFAULT = 8
# So many items wait for each process, so that none is idle while we take in a result.
_ITEMS_AHEAD = 3

_processes: ContextVar[int | None] = ContextVar("processes", default=1)
# In a forked process, the function that it is to call.
_work: ContextVar[Callable[[Any], Any]] = ContextVar("work")


def default_processes() -> int:
    """Returns how many processes to work in, unless the user says: one for each core."""
    from joblib import cpu_count  # It heeds a container's quota, but it brings numpy.

    return min(int(cpu_count()), _MOST_BY_DEFAULT)


@contextmanager
def spreading_over(processes: int | None) -> Iterator[None]:
    """Lets `spread` use so many processes in this thread. None is one for each core."""
    token = _processes.set(processes)
    try:
        yield
    finally:
        _processes.reset(token)


def spread(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Yields the result for each item in order, as `map` does.

    The items and the results are pickled. The processes inherit `work` and all that it refers to,
    and whatever it changes there is lost.
    """
    items = iter(items)
    first = list(islice(items, _processes.get() or default_processes()))
    if len(first) < 2:
        yield from map(work, chain(first, items))
        return
    # Importing these would slow every command's start.
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    pool = ProcessPoolExecutor(len(first), get_context("fork"), _begin, (work,))
    try:
        submitted = (pool.submit(_call, item) for item in chain(first, items))
        waiting = deque(islice(submitted, _ITEMS_AHEAD * len(first)))
        while waiting:
            yield waiting.popleft().result()
            waiting.extend(islice(submitted, 1))
    except BrokenProcessPool:
        raise EnricherError(
            "One of the command's processes was killed, perhaps for lack of memory. "
            "Run it again, with more memory or on fewer cores."
        ) from None
    except BaseException:
        for process in filter(None, (each.pid for each in active_children())):
            os.kill(process, signal.SIGINT)  # Else the shutdown would wait for their items.
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def side_by_side(*jobs: Callable[[], R]) -> list[R]:
    """Returns each job's result."""
    return list(spread(lambda number: jobs[number](), range(len(jobs))))


def _begin(work: Callable[[Any], Any]) -> None:
    """Sets up a forked process, which never outlives its parent."""
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(1)

    gc.freeze()  # A collection would copy every page that holds one of the parent's objects.
    _work.set(work)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _call(item: Any) -> Any:
    """Returns an item's result. Ctrl-C may end the work, but not the sending of a result."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return _work.get()(item)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
