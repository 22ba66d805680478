"""Spans: stretches of a group's tokens, each with its key."""

from collections.abc import Iterable
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from enricher.arrays import Flags, Indices


class Spans(NamedTuple):
    """Span i has the tokens from `starts[i]` up to `ends[i]`, and the key `keys[i]`."""

    starts: Indices
    ends: Indices
    keys: list[str]

    def where(self, kept: Flags) -> "Spans":
        return Spans(self.starts[kept], self.ends[kept], list(compress(self.keys, kept.tolist())))

    def plus(self, more: "Spans") -> "Spans":
        starts, ends = np.concatenate([self[:2], more[:2]], axis=1)
        return Spans(starts, ends, self.keys + more.keys)


def starts_and_ends(pairs: Iterable[tuple[int, int]]) -> Indices:
    """Returns pairs of a start and an end as two rows."""
    return np.fromiter(chain.from_iterable(pairs), np.intp).reshape(-1, 2).T
