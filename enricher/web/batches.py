"""Gathers the documents of concurrent requests, as extraction is quicker on many at once."""

import asyncio
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from enricher.ingest.actions import CHUNK_ACTIONS, CHUNK_CHARACTERS

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class _Waiting(Generic[Item, Result]):
    item: Item
    size: int
    result: asyncio.Future[Result]


class Batches(Generic[Item, Result]):
    """Works on the items of each name in batches. Nothing waits for a batch to fill.

    `work` takes a name and its items. While `at_once` of its calls are under way for a name, that
    name's further items wait, and so make up the next batch.
    """

    def __init__(
        self, work: Callable[[str, Sequence[Item]], Awaitable[Sequence[Result]]], at_once: int
    ) -> None:
        self._work, self._at_once = work, at_once
        self._lines: dict[str, deque[_Waiting[Item, Result]]] = {}
        self._working: Counter[str] = Counter()
        self._tasks: set[asyncio.Task[None]] = set()

    def add(self, name: str, item: Item, size: int) -> asyncio.Future[Result]:
        """Returns the item's future result. Cancelling that drops an item that still waits."""
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._lines.setdefault(name, deque()).append(_Waiting(item, size, result))
        if self._working[name] < self._at_once:
            self._working[name] += 1
            self._tasks.add(task := asyncio.create_task(self._work_off(name)))
            task.add_done_callback(self._tasks.discard)
        return result

    async def _work_off(self, name: str) -> None:
        while batch := self._next(self._lines[name]):
            try:
                results = await self._work(name, [each.item for each in batch])
            except Exception as error:
                for each in batch:
                    if not each.result.done():
                        each.result.set_exception(error)
                continue
            for each, result in zip(batch, results, strict=True):
                if not each.result.done():
                    each.result.set_result(result)
        self._working[name] -= 1
        if not self._working[name]:
            del self._working[name], self._lines[name]

    def _next(self, line: deque[_Waiting[Item, Result]]) -> list[_Waiting[Item, Result]]:
        """Takes a batch from the line, and leaves the other workers their share of it."""
        most = min(CHUNK_ACTIONS, len(line) // self._at_once + 1)
        batch: list[_Waiting[Item, Result]] = []
        size = 0
        while line and len(batch) < most and size < CHUNK_CHARACTERS:
            if not (waiting := line.popleft()).result.done():
                batch.append(waiting)
                size += waiting.size
        return batch
