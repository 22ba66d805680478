"""Which of many series of counts rose or fell beyond chance, beside the collection's own size."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, bdtrc

# The chance that anything is reported where dates have nothing to do with tags.
FALSE_ALARMS = 0.05
# A smaller ratio of shares is no news, however sure a large collection makes it.
LEAST_RATIO = 1.5


class Change(NamedTuple):
    """A series' share of the documents `before` the period `since`, and `after` its start."""

    series: int
    since: int
    before: float
    after: float


def changes(
    counts: Sequence[Sequence[int]],
    documents: Sequence[int],
    finished: int,
    claims: Sequence[float],
) -> list[Change]:
    """Returns the series that changed, the surest first, each at its likeliest turning point.

    `documents` is the collection's size in each period, of which the first `finished` are over. By
    chance, a series' documents are as likely to be late as any others, so their number after a
    turning point is binomial. Each series `claims` a share of the false alarms, which must not
    depend on the dates.
    """
    if not counts or len(documents) < 2:
        return []
    table, sizes = np.array(counts), np.array(documents)
    early, early_sizes = table.cumsum(axis=1)[:, :-1], sizes.cumsum()[:-1]
    totals, late_sizes = table.sum(axis=1, keepdims=True), sizes.sum() - early_sizes
    late, late_share = totals - early, late_sizes / sizes.sum()
    before, after = early / early_sizes.clip(1), late / late_sizes.clip(1)
    rose = np.where(after >= LEAST_RATIO * before, bdtrc(late - 1, totals, late_share), 1)
    fell = np.where(before >= LEAST_RATIO * after, bdtr(late, totals, late_share), 1)
    fell[:, max(finished - 1, 0) :] = 1  # What has yet to come is no fall.
    chances = np.minimum(rose, fell)
    turns, least = chances.argmin(axis=1), chances.min(axis=1)
    # There are two directions. Neighbouring turning points test nearly the same thing, so they
    # count by their logarithm, which kept to `FALSE_ALARMS` on shuffled dates of real collections.
    bars = FALSE_ALARMS * np.array(claims) / (2 * np.log2(len(sizes)))
    return [
        Change(at, turns.item(at) + 1, before[at, turns[at]].item(), after[at, turns[at]].item())
        for at in least.argsort(kind="stable").tolist()
        if least[at] < bars[at]
    ]
