"""Labels a theme with one or two keys that describe most of its documents, and few others."""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from enricher.arrays import Doubles, Flags, Floats, Indices
from enricher.keys.lexicon import Lexicon
from enricher.learning.communities.naming import merits
from enricher.learning.themes.label_keys import LabelKeys
from enricher.subjects.themes.vectors import unit

# The constants here were set by reading the labels of eleven collections.
# This many of a theme's keys have their documents compared with the theme's.
_CANDIDATES = 100
# A key's merit is multiplied by this power of the cosine of its documents' mean with the theme's.
# So a key that runs through the whole theme beats one that names a corner of it.
_TYPICAL_POWER = 3
# A key loses merit if the theme has less than this share of its uses, as with the subject of the
# whole collection.
_OWN_SHARE = 0.3
# A heading's merit is multiplied by up to this, as more of its uses are inside the theme. It is
# multiplied again if it is a broad one.
_HEADING_BONUS, _BROAD_BONUS = 12, 2
# It gains nothing unless the theme has this share of its uses, and this share of the theme uses it.
_LEAST_INSIDE, _LEAST_USING = 0.4, 0.1
# Its vector, with those of its narrower headings, needs this cosine with the theme's words too:
# "cluster health" is not about health.
_LEAST_RELATED = 0.23
# A second key needs this share of the merit of the first, for the documents that it adds.
_LEAST_SECOND = 0.35
# It must describe this many of them, or it may be there by chance.
_LEAST_DESCRIBED = 6
# Two keys whose vectors have this cosine say the same, as "children" and "kids" do.
_SAME_MEANING = 0.62
# A key fits a theme if it has this share of the merit of the best one.
_LEAST_FITTING = 0.1
# An earlier label stays while its keys fit, and one of them has this share.
_LEAST_KEPT = 0.3
# The most labels that are proposed for a theme.
_MOST_LABELS = 200

# A label is one key or two, as they are shown.
Label = tuple[str, ...]


class _Fitting(NamedTuple):
    """The keys that fit a theme, the best first."""

    keys: Indices
    merits: Doubles
    is_heading: Flags


class Labeller:
    """Proposes labels for the themes of one language.

    `owners` has each document's theme, `points` its vector, and `meanings` each theme's word
    vector.
    """

    def __init__(
        self, keys: LabelKeys, owners: Indices, points: Floats, meanings: Floats, lexicon: Lexicon
    ) -> None:
        self._keys, self._owners, self._lexicon = keys, owners, lexicon
        self._points, self._meanings = points - points.mean(axis=0), meanings
        self._anywhere = keys.fits.sum(axis=0)

    def labels(self, theme: int, earlier: str | None) -> tuple[Label, ...]:
        """Returns the labels that fit a theme, if any: its earlier one, and then the best first."""
        fitting = self._fitting(theme)
        parts = tuple((earlier or "").split(f" {self._lexicon.grammar.conjunction} "))
        shown = (self._stems(self._keys.shown(key)) for key in fitting.keys[::-1])
        known = dict(zip(shown, fitting.merits[::-1], strict=True))
        rated = [known.get(self._stems(part), 0) for part in parts]
        kept = [parts] if all(rated) and max(rated) >= _LEAST_KEPT * fitting.merits[0] else []
        return (*kept, *islice(self._labels(theme, fitting), _MOST_LABELS))

    def _labels(self, theme: int, fitting: _Fitting) -> Iterator[Label]:
        (keys, rated, is_heading), shown = fitting, self._keys.shown
        fits = self._keys.fits[self._owners == theme][:, keys].toarray()
        vectors, worth = self._vectors(keys), np.maximum(self._keys.worth[keys], is_heading)
        for first, key in enumerate(keys):
            added = (1 - fits[:, first]) @ fits / fits.sum(axis=0)
            gains = rated * worth * added**0.5 * (vectors @ vectors[first] < _SAME_MEANING)
            # "Football" says all that "football and strikers" does.
            is_second = (gains >= _LEAST_SECOND * rated[first]) & (is_heading >= is_heading[first])
            is_second &= is_heading | (fits.sum(axis=0) >= _LEAST_DESCRIBED)
            order = np.argsort(-gains, kind="stable")
            for second in keys[order[is_second[order]]]:
                # "Build and error" says no more than "build".
                is_telling = self._keys.keys[second] not in self._lexicon.grammar.no_subjects
                if is_telling and not self._overlap(key, second):
                    yield shown(key), shown(second)
            yield (shown(key),)

    def _fitting(self, theme: int) -> _Fitting:
        is_member = self._owners == theme
        fits = self._keys.fits[is_member]
        (keys,) = (sums := fits.sum(axis=0)).nonzero()
        inside, anywhere = sums[keys], self._anywhere[keys]
        is_heading = self._keys.is_heading[keys] & (inside >= _LEAST_INSIDE * anywhere)
        is_heading &= (fits > 0).sum(axis=0)[keys] >= max(2, _LEAST_USING * is_member.sum())
        if self._lexicon.vectors:
            for at in is_heading.nonzero()[0]:
                family = self._vectors(self._keys.with_narrower(keys[at]))
                related = unit(family.sum(axis=0, keepdims=True))[0] @ self._meanings[theme]
                is_heading[at] = related >= _LEAST_RELATED
        bonuses = _HEADING_BONUS * inside / anywhere * _BROAD_BONUS ** self._keys.is_broad[keys]
        rated = merits([self._keys.keys[key] for key in keys], inside, anywhere)
        rated *= np.where(is_heading, bonuses, self._keys.worth[keys])
        rated *= (inside / anywhere / _OWN_SHARE).clip(max=1) ** 2
        best = np.argsort(-rated, kind="stable")[:_CANDIDATES]
        middle = unit(self._points[is_member].sum(axis=0, keepdims=True))[0]
        typical = unit(self._keys.fits[:, keys[best]].T @ self._points) @ middle
        # A theme that is the whole collection has no direction, and then all keys are alike.
        rated[best] *= typical.clip(0.01) ** _TYPICAL_POWER if not is_member.all() else 1
        best = best[np.argsort(-rated[best], kind="stable")]
        best = best[rated[best] > _LEAST_FITTING * rated[best].max(initial=0)]
        return _Fitting(keys[best], rated[best], is_heading[best])

    def _overlap(self, one: int, other: int) -> bool:
        """Whether one key comes under the other, or holds its stem, as "email" holds "mail"."""
        stems = (self._stems(self._keys.keys[key]) for key in (one, other))
        pairs = (sorted(pair, key=len) for pair in product(*stems))
        return self._keys.are_nested(one, other) or any(
            short == long or (len(short) > 3 and short in long) for short, long in pairs
        )

    def _stems(self, phrase: str) -> tuple[str, ...]:
        return tuple(map(self._lexicon.stems.__getitem__, phrase.replace("-", " ").split()))

    def _vectors(self, keys: Indices) -> Floats:
        """Returns each key's direction among the word vectors, or no columns if there are none."""
        means = np.zeros((len(keys), self._meanings.shape[1]), np.float32)
        if vectors := self._lexicon.vectors:
            for row, key in enumerate(keys):
                pieces = [vectors.pieces[word] for word in self._keys.keys[key].split()]
                means[row] = unit(vectors.means(pieces)).mean(axis=0)
        return unit(means)
