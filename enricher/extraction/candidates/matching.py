"""Finds a grammar's patterns in token classes. The same short runs recur, so each is read once."""

import re
from functools import cache
from itertools import compress

import numpy as np

from enricher.arrays import Indices, bounds_of
from enricher.keys.spans import starts_and_ends
from enricher.text.memo import Memo

# A pattern backtracks, so it must not meet an endless run of words.
_LONGEST_RUN = 100


class ClassRuns:
    """The stretches of classes between dots. No match crosses a dot, or one of the `cuts`."""

    def __init__(self, classes: str, cuts: Indices | None = None) -> None:
        edges = [] if cuts is None else cuts.tolist()
        parts = map(classes.__getitem__, map(slice, [0, *edges], [*edges, None]))
        runs = ".".join(parts).split(".")
        sizes = np.fromiter(map(len, runs), np.intp, len(runs))
        starts = bounds_of(sizes + 1)[:-1][sizes > 0]
        # The dot that stands for a cut is no token.
        self._starts = starts - (np.array(edges) + np.arange(len(edges))).searchsorted(starts)
        self._runs = list(compress(runs, runs))

    def find(self, *patterns: re.Pattern[str]) -> Indices:
        """Returns three rows: each match's start, its end, and the end of its last group.

        A match that has no group has its start in the third row.
        """
        packed = list(map(_packed_matches(patterns).__getitem__, self._runs))
        counts = np.fromiter(map(len, packed), np.intp, len(packed)) // 3
        in_runs = np.frombuffer(b"".join(packed), np.uint8).reshape(-1, 3).T
        return in_runs + self._starts.repeat(counts)  # type: ignore[no-any-return]


def matches(pattern: re.Pattern[str], classes: str) -> Indices:
    """Returns two rows, of starts and of ends, for a pattern that is too simple to cache."""
    return starts_and_ends(map(re.Match.span, pattern.finditer(classes)))


@cache
def _packed_matches(patterns: tuple[re.Pattern[str], ...]) -> Memo[str, bytes]:
    """Returns what gives a run's matches, as three bytes for each."""

    def packed(run: str) -> bytes:
        places: list[int] = []
        for pattern in patterns:
            for match in pattern.finditer(f"{run[:_LONGEST_RUN]}."):
                group_end = match.end(match.lastindex) if match.lastindex else match.start()
                places += (*match.span(), group_end)
        return bytes(places)

    return Memo(packed, 20_000)
