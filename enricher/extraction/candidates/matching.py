"""Finds a grammar's patterns in token classes. The same short runs recur, so each is read once."""

import re
from functools import cache
from itertools import compress

import numpy as np

from enricher.arrays import Indices, bounds_of
from enricher.text.memo import Memo

# A pattern backtracks, so it must not meet an endless run of words.
_LONGEST_RUN = 100


class Runs:
    """The stretches of classes between dots. No match crosses a dot, or one of the `cuts`."""

    def __init__(self, classes: str, cuts: Indices | None = None) -> None:
        edges = [] if cuts is None else cuts.tolist()
        parts = map(classes.__getitem__, map(slice, [0, *edges], [*edges, None]))
        runs = ".".join(parts).split(".")
        sizes = np.fromiter(map(len, runs), np.intp, len(runs))
        starts = bounds_of(sizes + 1)[:-1][sizes > 0]
        self._starts = starts - (np.array(edges) + np.arange(len(edges))).searchsorted(starts)
        self._runs = list(compress(runs, runs))

    def find(self, *patterns: re.Pattern[str]) -> Indices:
        """Three rows: each match's start and end, and the end of its last group, or its start."""
        found = list(map(_matches(patterns).__getitem__, self._runs))
        counts = np.fromiter(map(len, found), np.intp, len(found)) // 3
        places = np.frombuffer(b"".join(found), np.uint8).reshape(-1, 3).T
        return places + self._starts.repeat(counts)  # type: ignore[no-any-return]


@cache
def _matches(patterns: tuple[re.Pattern[str], ...]) -> Memo[str, bytes]:
    def places(run: str) -> bytes:
        found: list[int] = []
        for pattern in patterns:
            for match in pattern.finditer(f"{run[:_LONGEST_RUN]}."):
                found += (
                    *match.span(),
                    match.end(match.lastindex) if match.lastindex else match.start(),
                )
        return bytes(found)

    return Memo(places, 20_000)
