"""Batches bounded by count and by size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batched(
    items: Iterable[T], size_of: Callable[[T], int], most: int, most_size: int
) -> Iterator[list[T]]:
    """Yields the items in order; one above `most_size` goes alone. A `most` of 0 is any number."""
    batch: list[T] = []
    size = 0
    for item in items:
        own = size_of(item)
        if batch and size + own > most_size:
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += own
        if len(batch) == most:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
