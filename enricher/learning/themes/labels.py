"""Labels a theme with one or two keys that describe most of its documents, and few others."""

from collections.abc import Iterator
from itertools import islice, permutations, product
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
# It gains less where another key leaves under this share of the theme unnamed.
_UNNAMED = 0.5
# It gains nothing unless the theme has this share of its uses. That share, times the share of the
# theme that says it, must reach the second number.
_LEAST_INSIDE, _LEAST_USING = 0.35, 0.08
# Its vector, with those of its narrower headings, needs this cosine with the theme's words too:
# "cluster health" is not about health. It gains in full at the second cosine.
_LEAST_RELATED, _FULLY_RELATED = 0.23, 0.45
# A second key needs this share of the merit of the first, for the documents that it adds.
_LEAST_SECOND = 0.35
# It needs less beside a key that under half of the theme says, and least beside a single word that
# describes under half.
_ENOUGH_ALONE, _LEAST_BESIDE_NARROW, _LEAST_BESIDE_WORD = 0.5, 0.25, 0.13
# It must describe this many of them, or it may be there by chance. And this share as many must say
# it as say the first.
_LEAST_DESCRIBED, _LEAST_REACH = 6, 0.35
# Two keys whose vectors have this cosine say the same, as "children" and "kids" do.
_SAME_MEANING = 0.62
# A key fits a theme if it has this share of the merit of the best one.
_LEAST_FITTING = 0.1
# An earlier label stays while its keys fit, and one of them has this share.
_LEAST_KEPT = 0.3
# The most labels that are proposed for a theme.
_MOST_LABELS = 200
# A word gives way to a phrase that holds it, has this share of its merit, and describes this share
# as many documents: "disk drives" tell more than "drives".
_LEAST_FOR_PHRASE, _LEAST_REACH_OF_PHRASE = 0.4, 0.5

# A label is one key or two, as they are shown.
Label = tuple[str, ...]


def may_head(using: Doubles, own: Doubles) -> Flags:
    """Whether headings may be a theme's, by the shares of it `using` them, and of their uses."""
    return (own >= _LEAST_INSIDE) & (using * own >= _LEAST_USING)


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
        texts = [self._keys.keys[key] for key in keys]
        fits = self._keys.fits[self._owners == theme][:, keys].toarray()
        described, reach = fits.sum(axis=0), (fits > 0).sum(axis=0)
        vectors, worth = self._vectors(keys), np.maximum(self._keys.worth[keys], is_heading)
        # A key that many mention and few are about is a reporter's habit, as a version number is.
        depth = np.where(is_heading, 1, described / reach)
        for first in dict.fromkeys(self._firsts(fitting, reach)):
            added = (1 - fits[:, first]) @ fits / described
            gains = rated * worth * np.sqrt(added * (depth / depth[first]).clip(max=1))
            gains *= vectors @ vectors[first] < _SAME_MEANING
            least = _LEAST_SECOND
            if " " not in texts[first] and described[first] < _ENOUGH_ALONE * len(fits):
                least = _LEAST_BESIDE_WORD
            elif reach[first] < _ENOUGH_ALONE * len(fits):
                least = _LEAST_BESIDE_NARROW
            # "Football" says all that "football and strikers" does.
            is_second = (gains >= least * rated[first]) & (is_heading >= is_heading[first])
            is_wide = (described >= _LEAST_DESCRIBED) & (reach >= _LEAST_REACH * reach[first])
            is_second &= is_heading | is_wide
            order = np.argsort(-gains, kind="stable")
            for second in order[is_second[order]]:
                # "Blood and pressure" would be blood pressure.
                phrases = map(" ".join, permutations((texts[first], texts[second])))
                if set(phrases).isdisjoint(texts) and not self._overlap(*keys[[first, second]]):
                    yield shown(keys[first]), shown(keys[second])
            yield (shown(keys[first]),)

    def _firsts(self, fitting: _Fitting, reach: Indices) -> Iterator[int]:
        """Yields the places of the keys, the best first, but a word after its usual phrase."""
        words = [self._keys.keys[key].split() for key in fitting.keys]
        empty = self._lexicon.grammar.empty_words
        for at, own in enumerate(words):
            if len(own) == 1 and not fitting.is_heading[at]:
                is_close = fitting.merits >= _LEAST_FOR_PHRASE * fitting.merits[at]
                is_close &= reach >= _LEAST_REACH_OF_PHRASE * reach[at]
                phrases = (each for each in is_close.nonzero()[0] if len(words[each]) > 1)
                for each in phrases:
                    if own[0] in words[each] and empty.isdisjoint(set(words[each]) - set(own)):
                        yield each
            yield at

    def _fitting(self, theme: int) -> _Fitting:
        is_member = self._owners == theme
        fits = self._keys.fits[is_member]
        (keys,) = (sums := fits.sum(axis=0)).nonzero()
        inside, anywhere = sums[keys], self._anywhere[keys]
        using = (fits > 0).sum(axis=0)[keys]
        is_heading = self._keys.is_heading[keys] & (using >= 2)
        is_heading &= may_head(using / is_member.sum(), inside / anywhere)
        own = inside / anywhere
        bonuses = _HEADING_BONUS * own * _BROAD_BONUS ** self._keys.is_broad[keys]
        named = (self._keys.worth[keys] * using / is_member.sum() * own)[~is_heading].max(initial=0)
        for at in is_heading.nonzero()[0]:
            related = self._relatedness(keys[at], theme)
            is_heading[at] = related >= _LEAST_RELATED
            # A heading stands in for a missing name, and reports that all say "hurricane" have one.
            # But only a broad heading can gather several narrower ones.
            is_gathering = (
                np.isin(self._keys.with_narrower(keys[at])[1:], keys[own > 0.5]).sum() > 2
            )
            need = 1 if is_gathering else min(1, (1 - named) / _UNNAMED)
            bonuses[at] = max(1, bonuses[at] * (need * min(1, related / _FULLY_RELATED)) ** 2)
        rated = merits([self._keys.keys[key] for key in keys], inside, anywhere)
        # A few titles are not enough: more of the theme should say the key at all.
        rated *= np.sqrt(using / is_member.sum())
        rated *= np.where(is_heading, bonuses, self._keys.worth[keys])
        rated *= (own / _OWN_SHARE).clip(max=1) ** 2
        best = np.argsort(-rated, kind="stable")[:_CANDIDATES]
        middle = unit(self._points[is_member].sum(axis=0, keepdims=True))[0]
        typical = unit(self._keys.fits[:, keys[best]].T @ self._points) @ middle
        # A theme that is the whole collection has no direction, and then all keys are alike.
        rated[best] *= typical.clip(0.01) ** _TYPICAL_POWER if not is_member.all() else 1
        best = best[np.argsort(-rated[best], kind="stable")]
        best = best[rated[best] > _LEAST_FITTING * rated[best].max(initial=0)]
        return _Fitting(keys[best], rated[best], is_heading[best])

    def _relatedness(self, heading: int, theme: int) -> float:
        """Returns the cosine of a theme's words with a heading's family, or its broader one's."""
        if not self._lexicon.vectors:
            return 1
        families = map(self._keys.with_narrower, (heading, self._keys.broadest(heading)))
        sums = np.array([self._vectors(each).sum(axis=0) for each in families])
        return float((unit(sums) @ self._meanings[theme]).max())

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
