"""What every method takes and returns."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from enricher.arrays import Doubles, Flags, Indices
from enricher.extraction.candidates.phrases import Phrases
from enricher.extraction.key_weights import KeyWeights
from enricher.extraction.scoring.scorer import Scorer
from enricher.extraction.topicrank.algorithm import RankedTopics
from enricher.extraction.word_counts import Frequencies
from enricher.keys.group import DocumentGroup
from enricher.keys.rules import KeyRules
from enricher.options import Options
from enricher.results import Keyphrase

# A document's keyphrases and its further keys are this many together, unless `top` is more.
KEYS_IN_ALL = 20
# Query expansion weighs by scores, so rounding must leave them above zero.
_LEAST_SCORE = 0.0001

# A keyphrase's topic, and why it was chosen.
Reason = tuple[int | None, str]


class Context(NamedTuple):
    """What a method needs in one language: the options, and what is built from them."""

    options: Options
    key_rules: KeyRules
    # The user's scorer, which takes the place of the shipped one.
    scorer: Scorer | None = None
    frequencies: Frequencies = Frequencies()
    key_weights: KeyWeights | None = None


class Ranking(NamedTuple):
    """What a method chose from a group's phrases."""

    phrases: Phrases
    # The chosen phrases and their scores: by document, and each document's best first.
    chosen: Indices
    scores: Doubles
    # Gives a reason for each chosen phrase of a group of one document. It costs nothing until then.
    reasons: Callable[[], Iterable[Reason]]
    topics: RankedTopics | None = None
    # Whether each phrase may be a keyphrase, if not all may. Those that may are chosen first.
    eligible: Flags | None = None

    def results(
        self, top: int, labels: Callable[[str], str | None] = lambda key: None
    ) -> Iterator[tuple[tuple[Keyphrase, ...], tuple[str, ...]]]:
        """Yields each document's keyphrases, and its further keys. `labels` outrank the text's."""
        written, label, keys = self.phrases.written, self.phrases.label, self.phrases.keys
        chosen, scores = self.chosen.tolist(), self.scores.round(4).clip(_LEAST_SCORE).tolist()
        documents = self.phrases.documents[self.chosen]
        bounds = documents.searchsorted(np.arange(len(self.phrases.bounds))).tolist()
        for start, end in pairwise(bounds):
            best = chosen[start : min(end, start + top)]
            best = best if self.eligible is None else best[: self.eligible[best].sum()]
            further = chosen[start + len(best) : min(end, start + KEYS_IN_ALL)]
            keyphrases = (
                Keyphrase(written(p), keys[p], score, labels(keys[p]) or label(p) or keys[p])
                for p, score in zip(best, scores[start:end], strict=False)
            )
            yield tuple(keyphrases), tuple(map(keys.__getitem__, further))


RankFunction = Callable[[DocumentGroup, Context], Ranking]
