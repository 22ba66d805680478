"""A cache for per-word work: as quick as a dict, and bounded."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """Computes a missing value on look-up, and starts afresh when full.

    Unlike `lru_cache` it keeps no order, which halves both the cost of a hit and the memory.
    """

    def __init__(self, compute: Callable[[K], V], capacity: int = 50_000) -> None:
        super().__init__()
        self._compute = compute
        self._capacity = capacity

    def __missing__(self, key: K) -> V:
        if len(self) >= self._capacity:
            self.clear()
        value = self[key] = self._compute(key)
        return value
