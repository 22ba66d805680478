"""Types of arrays, and steps for items that lie in runs, as a document's tokens do.

Runs lie end to end, and their *bounds* say where: run r has the items from `bounds[r]` up to
`bounds[r + 1]`.
"""

from collections.abc import Hashable, Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Codes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]


def first_seen(items: Sequence[Hashable], bounds: Sequence[int]) -> Indices:
    """Returns, for each item, the index of the first equal one in its run."""
    runs = (
        map(dict[Hashable, int]().setdefault, items[start:end], range(start, end))
        for start, end in pairwise(bounds)
    )
    return np.fromiter(chain.from_iterable(runs), np.intp, len(items))


def bounds_of(sizes: Indices | Flags) -> Indices:
    """Returns the bounds of runs that have these sizes. For flags, it counts those before each."""
    bounds = np.zeros(len(sizes) + 1, np.intp)
    sizes.cumsum(out=bounds[1:])
    return bounds


def runs_of(bounds: Indices) -> Indices:
    """Returns the number of each item's run."""
    return np.arange(len(bounds) - 1).repeat(bounds[1:] - bounds[:-1])


def ranges(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Returns the numbers from each start up to its end, as runs, and the bounds of those runs."""
    bounds = bounds_of(ends - starts)
    return np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(ends - starts), bounds


def count_within(marked: Flags, starts: Indices, ends: Indices) -> Indices:
    """Returns how many items are marked from each start up to its end."""
    before = bounds_of(marked)
    return before[ends] - before[starts]


def greater_in_run(values: Indices, runs: Indices) -> Indices:
    """Returns how many values of the same run are greater than each. None may be negative."""
    step = values.max() + 1
    ordered = np.sort(runs * step + values)
    ends: Indices = ordered.searchsorted((runs + 1) * step)
    starts: Indices = ordered.searchsorted(runs * step + values, "right")
    return ends - starts
