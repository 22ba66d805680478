"""Mends the communities that are no themes: mixtures of several, and those of a stock sentence."""

from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from enricher.arrays import Doubles, Flags, Indices
from enricher.learning.boilerplate import BOILERPLATE_SHARE
from enricher.learning.communities.louvain import communities, membership
from enricher.learning.themes.dividing import LEAST_MEMBERS, without_small
from enricher.learning.themes.label_keys import LabelKeys
from enricher.learning.themes.labels import may_head
from enricher.subjects.themes.centres import NO_THEME

# The constants here were set by reading the themes of ten collections.
# A community of this clarity is one theme.
_CLEAR = 0.55
# A heading counts as if this many times as many said it, as few reports of matches say "football".
_REACH_OF_HEADING = 3
# Two parts stay together if they keep this share of the clarity that they have apart.
_LEAST_KEPT = 0.9
# A part needs this share of all documents to be a theme.
_LEAST_SHARE = 0.02

# A community with less than `BOILERPLATE_SHARE` of the documents may rest on boilerplate that was
# not found. It does if this share of its documents have the same terms, and there are so many.
_NEARLY_ALL, _LEAST_STOCK_TERMS = 0.9, 5
# In their other terms, its documents are less than this many times as alike as any two.
_LEAST_LIKENESS = 2


def without_stock(owners: Indices, terms: csr_array) -> Indices:
    """Returns the owners less the small communities that share a notice and nothing else."""
    owners, usual = owners.copy(), _likeness(terms)
    for number in np.flatnonzero(
        np.bincount(owners[owners >= 0]) < BOILERPLATE_SHARE * len(owners)
    ):
        own = terms[owners == number]
        is_stock = (own > 0).sum(axis=0) >= _NEARLY_ALL * own.shape[0]
        is_unlike = _likeness(own[:, ~is_stock]) < _LEAST_LIKENESS * usual
        if is_stock.sum() >= _LEAST_STOCK_TERMS and is_unlike:
            owners[owners == number] = NO_THEME
    return without_small(owners)


def _likeness(rows: csr_array) -> float:
    """Returns about the mean cosine of two of the rows."""
    squares = (rows.data**2).sum()
    return float(
        ((rows.sum(axis=0) ** 2).sum() - squares) / max(1e-9, squares * (rows.shape[0] - 1))
    )


def with_mixtures_split(owners: Indices, links: csr_array, keys: LabelKeys, most: int) -> Indices:
    """Returns the owners, with each community that no key names split into parts that keys do name.

    The least clear go first, until there are `most`.
    """
    clarity, split = _Clarity(keys), owners.copy()
    mixtures = [
        (clarity.of(each), at)
        for at, each in enumerate(clarity.sums(owners))
        if clarity.is_mixture(each)
    ]
    least = max(2 * LEAST_MEMBERS, _LEAST_SHARE * len(owners))
    for _, number in sorted(mixtures):
        (members,) = (owners == number).nonzero()
        parts = np.full(len(owners), NO_THEME)
        parts[members] = communities(links[members][:, members])
        parts = _joined(without_small(parts), clarity, least, most - split.max())
        split[members] = np.where(parts > 0, parts + split.max(), number)[members]
    return without_small(split)


def _joined(parts: Indices, clarity: "_Clarity", least: float, most: int) -> Indices:
    """Returns at `most` so many parts, joined where one key names both.

    A part is joined to another too if it has under `least` documents, or is less clear than all.
    """
    while parts.max() > 0:
        sums, sizes = clarity.sums(parts), np.bincount(parts[parts >= 0])
        apart = np.array([clarity.of(each) for each in sums])
        is_poor = (sizes < least) | (apart < clarity.of(sums.sum(axis=0)))
        kept = {
            (one, other): clarity.of(sums[one] + sums[other])
            / max(1e-9, np.average(apart[[one, other]], weights=sizes[[one, other]]))
            for one, other in combinations(range(len(sizes)), 2)
            if is_poor[[one, other]].any() or not is_poor.any()
        }
        one, other = max(kept, key=kept.__getitem__)
        if kept[one, other] < _LEAST_KEPT and not is_poor.any() and len(sizes) <= most:
            break
        parts = without_small(np.where(parts == other, one, parts))
    return parts


class _Clarity:
    """How well the best key names some documents, from 0 to 1.

    It is the harmonic mean of the share of them that say the key, and their share of its uses.
    """

    def __init__(self, keys: LabelKeys) -> None:
        self._keys, self._worth = keys, np.maximum(keys.worth, keys.is_heading)
        self._says, self._anywhere = csr_array(keys.fits > 0), keys.fits.sum(axis=0).clip(1e-9)

    def sums(self, owners: Indices) -> Doubles:
        """Returns each group's size, and how many of it say each key, and how far it fits them.

        Those of two groups together are the sum of theirs.
        """
        members = membership(owners)
        saying, inside = ((members @ each).toarray() for each in (self._says, self._keys.fits))
        sizes = np.broadcast_to(members.sum(axis=1)[:, None], inside.shape)
        return np.stack([sizes, saying, inside], axis=1)

    def of(self, sums: Doubles) -> float:
        using, own, is_heading = self._shares(sums)
        using = np.where(is_heading, _REACH_OF_HEADING * using, using).clip(max=1)
        return float((self._worth * 2 * using * own / (using + own + 1e-9)).max(initial=0))

    def is_mixture(self, sums: Doubles) -> bool:
        """Whether a group is unclear. Under a broad heading it is not: "sport" holds any sports."""
        return self.of(sums) < _CLEAR and not self._keys.is_broad[self._shares(sums)[2]].any()

    def _shares(self, sums: Doubles) -> tuple[Doubles, Doubles, Flags]:
        sizes, saying, inside = sums
        using, own = saying / sizes, inside / self._anywhere
        return using, own, self._keys.is_heading & may_head(using, own)
