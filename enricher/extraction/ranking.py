"""What every method takes and returns."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from enricher.arrays import Doubles, Flags, Indices
from enricher.extraction.candidates.phrases import Phrases
from enricher.extraction.scoring.scorer import Scorer
from enricher.extraction.topicrank.algorithm import RankedTopics
from enricher.extraction.word_counts import Frequencies
from enricher.keys.group import DocumentGroup
from enricher.keys.vocabulary.matcher import Matcher
from enricher.options import Options
from enricher.results import Keyphrase

KEYS_IN_ALL = 20
# Query expansion weighs by scores, so rounding must leave them above zero.
_LEAST_SCORE = 0.0001

# A keyphrase's topic, and why it was chosen.
Reason = tuple[int | None, str]


class Context(NamedTuple):
    """What a method needs in one language: the options, and what is built from them."""

    options: Options
    matcher: Matcher
    scorer: Scorer | None = None
    frequencies: Frequencies = Frequencies()
    weights: dict[str, float] | None = None


class Ranking(NamedTuple):
    """A batch's `chosen` phrases and their scores: by document, and each document's best first.

    Only `eligible` phrases may be keyphrases, and they come first. For a batch of one document,
    `reasons` yields one for each chosen phrase. It costs nothing until it is called.
    """

    phrases: Phrases
    chosen: Indices
    scores: Doubles
    reasons: Callable[[], Iterable[Reason]]
    topics: RankedTopics | None = None
    eligible: Flags | None = None

    def results(
        self, top: int, labels: Callable[[str], str | None] = lambda key: None
    ) -> Iterator[tuple[tuple[Keyphrase, ...], tuple[str, ...]]]:
        """Yields each document's keyphrases, and the keys that follow. `labels` outrank its own."""
        phrase, label, keys = self.phrases.phrase, self.phrases.label, self.phrases.keys
        chosen, scores = self.chosen.tolist(), self.scores.round(4).clip(_LEAST_SCORE).tolist()
        documents = self.phrases.documents[self.chosen]
        for start, end in pairwise(
            documents.searchsorted(np.arange(len(self.phrases.bounds))).tolist()
        ):
            best = chosen[start : min(end, start + top)]
            best = best if self.eligible is None else best[: self.eligible[best].sum()]
            further = chosen[start + len(best) : min(end, start + KEYS_IN_ALL)]
            found = (
                Keyphrase(phrase(at), keys[at], score, labels(keys[at]) or label(at) or keys[at])
                for at, score in zip(best, scores[start:end], strict=False)
            )
            yield tuple(found), tuple(map(keys.__getitem__, further))


RankFunction = Callable[[DocumentGroup, Context], Ranking]
