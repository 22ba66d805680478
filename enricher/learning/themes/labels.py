"""Labels a theme with one or two keys that describe most of its documents, and few others."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np

from enricher.arrays import Doubles, Floats, Indices
from enricher.keys.lexicon import Lexicon
from enricher.learning.communities.naming import merits
from enricher.learning.themes.label_keys import LabelKeys
from enricher.learning.themes.sample import Mentions
from enricher.learnt import LearntKeys
from enricher.subjects.themes.centres import Middles
from enricher.subjects.themes.vectors import unit

# The constants here were set by reading the labels of ten collections.
# This many of a theme's keys have their meaning compared with the theme's.
_CANDIDATES = 100
# A key's merit is multiplied by e to the power of this, times its closeness to the theme's centre.
_CLOSENESS = 6
# A heading's merit is multiplied by up to this, as more of its uses are inside the theme. It gains
# nothing unless the theme has this share of its uses, and it describes this share of the theme.
_HEADING_BONUS, _LEAST_INSIDE, _LEAST_DESCRIBED = 12, 0.35, 0.05
# A second key needs this share of the merit of the first, for the documents that it adds.
_LEAST_SECOND = 0.12
# Two keys whose vectors have this cosine say the same, as "children" and "kids" do.
_SAME_MEANING = 0.62
# A key fits a theme if it has this share of the merit of the best one.
_LEAST_FITTING = 0.1
# The most labels that are proposed for a theme.
_MOST_LABELS = 200


class Labeller:
    """Proposes labels for the themes of one language. `owners` has each document's theme."""

    def __init__(
        self,
        mentions: Sequence[Mentions],
        owners: Indices,
        middles: Middles,
        learnt: LearntKeys,
        lexicon: Lexicon,
    ) -> None:
        self._owners, self._middles, self._lexicon = owners, middles, lexicon
        self._keys = LabelKeys(mentions, learnt, lexicon.grammar)
        self._anywhere = self._keys.fits.sum(axis=0)

    def labels(self, theme: int) -> tuple[str, ...]:
        """Returns the labels that fit a theme, the best first. There may be none."""
        return tuple(islice(self._labels(theme), _MOST_LABELS))

    def _labels(self, theme: int) -> Iterator[str]:
        keys, rated, is_heading = self._best_keys(theme)
        shown, conjunction = self._keys.shown, self._lexicon.grammar.conjunction
        fits = self._keys.fits[self._owners == theme][:, keys].toarray()
        vectors = unit(self._vectors(keys))
        for first, key in enumerate(keys):
            if rated[first] < _LEAST_FITTING * rated[0]:
                return
            added = (1 - fits[:, first]) @ fits / fits.sum(axis=0)
            gains = rated * added**0.5 * (vectors @ vectors[first] < _SAME_MEANING)
            # "Football" says all that "football and strikers" does.
            is_second = (gains >= _LEAST_SECOND * rated[first]) & (is_heading >= is_heading[first])
            order = np.argsort(-gains, kind="stable")
            for second in keys[order[is_second[order]]]:
                if not self._overlap(key, second):
                    yield f"{shown(key)} {conjunction} {shown(second)}"
            yield shown(key)

    def _best_keys(self, theme: int) -> tuple[Indices, Doubles, Indices]:
        """Returns a theme's best keys in order, their merits, and whether each is its heading."""
        fits = self._keys.fits[self._owners == theme]
        (keys,) = (sums := fits.sum(axis=0)).nonzero()
        inside, anywhere = sums[keys], self._anywhere[keys]
        rated = merits([self._keys.keys[key] for key in keys], inside, anywhere)
        is_heading = self._keys.is_heading[keys] & (inside >= _LEAST_INSIDE * anywhere)
        is_heading &= inside >= max(1, _LEAST_DESCRIBED * fits.shape[0])
        rated *= np.where(is_heading, _HEADING_BONUS * inside / anywhere, self._keys.worth[keys])
        best = np.argsort(-rated, kind="stable")[:_CANDIDATES]
        rated[best] *= np.exp(_CLOSENESS * self._vectors(keys[best]) @ self._middles.themes[theme])
        best = best[np.argsort(-rated[best], kind="stable")]
        return keys[best], rated[best], is_heading[best]

    def _overlap(self, *keys: int) -> bool:
        """Whether a stem of one key is in the other, as "mail" is in "email"."""
        words = (self._keys.keys[key].replace("-", " ").split() for key in keys)
        stems = ([self._lexicon.stems[word] for word in each] for each in words)
        pairs = (sorted(pair, key=len) for pair in product(*stems))
        return any(short == long or (len(short) > 3 and short in long) for short, long in pairs)

    def _vectors(self, keys: Indices) -> Floats:
        """Returns the mean of the vectors of each key's words, or no columns if there are none."""
        means = np.zeros((len(keys), len(self._middles.mean)), np.float32)
        if vectors := self._lexicon.vectors:
            for row, key in enumerate(keys):
                pieces = [vectors.pieces[word] for word in self._keys.keys[key].split()]
                means[row] = unit(vectors.means(pieces)).mean(axis=0)
        return means
