"""Weighs a document's phrases by what the rest of its collection does with them, and by any boost.

The features of a shared key, times their weights, are added to the log odds of a phrase's score.
`fitting/key_weights.py` fits the weights. A key that the collection does not share keeps its score.
"""

import json
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from itertools import repeat
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from enricher.arrays import Doubles, Flags, Indices
from enricher.extraction.candidates.phrases import Phrases
from enricher.extraction.stress import Stress, stress_of
from enricher.keys.vocabulary.listed import BOOST, Listed
from enricher.learnt import KeyUse, LearntKeys

# A score is held within these, so that it has log odds.
_SCORES = (0.001, 0.999)


class Evidence(NamedTuple):
    """What a document and its collection show of some phrases. Each array has an item for each."""

    collection: LearntKeys
    scores: Doubles
    stress: Stress
    # Whether the collection shares the key, and whether it counted the key's `KeyUse`.
    is_shared: Flags
    has_use: Flags
    # The fields of the key's `SharedKey` and `KeyUse`, or else 0.
    about: Indices
    mention: Indices
    titled: Indices
    repeated: Indices
    usual_percent: Indices


def shared(seen: Evidence) -> Doubles:
    """1 for every shared key."""
    return np.ones(len(seen.scores))


def documents_about(seen: Evidence) -> Doubles:
    """How many documents are about it, from 0 towards 1. Ten documents give a half."""
    return seen.about / (seen.about + 10)


def share_of_documents(seen: Evidence) -> Doubles:
    """The share of all documents that mention it. Twenty more are counted, for a small sample."""
    return seen.mention / (seen.collection.documents + 20)


def share_in_titles(seen: Evidence) -> Doubles:
    """How often a document that mentions it has it in the title, beside the usual key."""
    return _beside_usual(seen, seen.titled, seen.collection.titled_share)


def share_repeated(seen: Evidence) -> Doubles:
    """How often a document that mentions it does so again, beside the usual key."""
    return _beside_usual(seen, seen.repeated, seen.collection.repeated_share)


def central_but_low(seen: Evidence) -> Doubles:
    """The log odds against it, where it is central to its document.

    The scorer thinks little of a word that mostly stands inside longer phrases.
    """
    against: Doubles = -logit(seen.scores.clip(*_SCORES)) * seen.stress.is_central
    return against


def _beside_usual(seen: Evidence, counts: Indices, usual: float) -> Doubles:
    """Returns the logarithm of a share of the mentions, over the `usual` share."""
    if not usual:
        return np.zeros(len(counts))
    # Two documents more, at the usual share, keep a rare key's share from swinging.
    ratios: Doubles = np.log((counts / usual + 2) / (seen.mention + 2)) * seen.has_use
    return ratios


FEATURES: tuple[Callable[[Evidence], Doubles], ...] = (
    shared,
    documents_about,
    share_of_documents,
    share_in_titles,
    share_repeated,
    central_but_low,
)


@cache
def shipped_weights() -> dict[str, float]:
    """Returns the weight of each feature, by its name."""
    file = files("enricher.extraction") / "data" / "key-weights.json"
    weights: dict[str, float] = json.loads(file.read_bytes())
    return weights


class KeyWeights:
    """What was learnt in one language, ready to weigh phrases."""

    def __init__(self, learnt: LearntKeys, weights: Mapping[str, float] | None = None) -> None:
        self.learnt, self._weights = learnt, weights or shipped_weights()
        # Row 0 is for every key that is not shared.
        self._rows = {key: row for row, key in enumerate(learnt.shared, 1)}
        uses, unused = learnt.uses, KeyUse(0, 0, 0)
        rows = [
            (key in uses, each.about, each.mention, *uses.get(key, unused))
            for key, each in learnt.shared.items()
        ]
        self._counts = np.array([(False, 0, 0, *unused), *rows], np.intp)

    def evidence(self, scores: Doubles, phrases: Phrases) -> Evidence:
        """Returns what is known of phrases that have these scores."""
        rows = np.fromiter(map(self._rows.get, phrases.keys, repeat(0)), np.intp, len(scores))
        has_use, *counts = self._counts[rows].T
        return Evidence(self.learnt, scores, stress_of(phrases), rows > 0, has_use > 0, *counts)

    def factors(self, seen: Evidence) -> Doubles:
        """Returns the factor on each phrase's odds."""
        sums = sum(self._weights[feature.__name__] * feature(seen) for feature in FEATURES)
        factors: Doubles = np.exp(sums * seen.is_shared)
        return factors


def weighed(
    scores: Doubles, phrases: Phrases, weights: KeyWeights | None, seen: Evidence | None = None
) -> Doubles:
    """Returns scores from 0 to 1, with their odds multiplied by what was learnt, and by boosts.

    `seen` is the phrases' evidence, if the caller has it already.
    """
    is_boosted = phrases.listed == Listed.BOOSTED
    factors: Doubles = np.where(is_boosted, BOOST, 1.0)
    if weights is not None:
        seen = seen or weights.evidence(scores, phrases)
        learnt, scores = weights.factors(seen), _with_chief_words_raised(phrases, seen)
        # No penalty that was learnt may undo a boost.
        factors *= np.where(is_boosted, learnt.clip(1), learnt)
    return scores * factors / (1 + scores * (factors - 1))


def _with_chief_words_raised(phrases: Phrases, seen: Evidence) -> Doubles:
    """Returns the scores, with a shared chief word as good as the best phrase that holds it.

    A text on the "iPod dock" and the "iPod case" is about the iPod, though it never says just that.
    """
    words, bounds = phrases.words
    stems, best = phrases.group.stems[words], np.zeros(len(phrases.group.stems))
    np.maximum.at(best, stems, seen.scores.repeat(np.diff(bounds)))
    is_raised = seen.stress.is_chief_word & seen.is_shared
    return np.where(is_raised, best[stems[bounds[:-1]]], seen.scores)
