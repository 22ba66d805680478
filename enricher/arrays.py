"""Array steps for items that lie in runs: a batch's documents, or a phrase's words."""

from collections.abc import Hashable, Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Doubles = NDArray[np.float64]
Codes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]


def first_seen(items: Sequence[Hashable], bounds: Sequence[int]) -> Indices:
    """For each item, the index of the first equal one in its run."""
    runs = (
        map(dict[Hashable, int]().setdefault, items[a:b], range(a, b)) for a, b in pairwise(bounds)
    )
    return np.fromiter(chain.from_iterable(runs), np.intp, len(items))


def bounds_of(sizes: Indices | Flags) -> Indices:
    """Where runs of these sizes begin, and then where the last ends."""
    bounds = np.zeros(len(sizes) + 1, np.intp)
    sizes.cumsum(out=bounds[1:])
    return bounds


def runs_of(bounds: Indices) -> Indices:
    """The number of each item's run."""
    return np.arange(len(bounds) - 1).repeat(bounds[1:] - bounds[:-1])


def ranges(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """The numbers from each start up to its end, one run after another, and the runs' bounds."""
    bounds = bounds_of(ends - starts)
    return np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(ends - starts), bounds


def count_within(marked: Flags, starts: Indices, ends: Indices) -> Indices:
    """How many items are marked from each start up to its end."""
    before = bounds_of(marked)
    return before[ends] - before[starts]


def greater_in_run(values: Indices, runs: Indices) -> Indices:
    """How many values of its own run are greater than each. None may be negative."""
    step = values.max() + 1
    ordered = np.sort(runs * step + values)
    ends: Indices = ordered.searchsorted((runs + 1) * step)
    starts: Indices = ordered.searchsorted(runs * step + values, "right")
    return ends - starts
