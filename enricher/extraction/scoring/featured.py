"""`topicrank-plus` from end to end: TopicRank, then a scorer's choice among its phrases."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, repeat

import numpy as np
from numpy.typing import NDArray

from enricher.extraction.candidates.spans import Span, capped, gather, phrase_spans
from enricher.extraction.candidates.token_classes import letters_of
from enricher.extraction.candidates.vocabulary import Applied, Matcher
from enricher.extraction.lexicon.words import Words
from enricher.extraction.scoring.choice import Choice, choose_rated
from enricher.extraction.scoring.features import Floats, features_of
from enricher.extraction.scoring.pool import Pool, pool_of
from enricher.extraction.topicrank.algorithm import RankedTopics, rank_each
from enricher.text.tokens import Tokens


@dataclass(frozen=True, slots=True)
class Described:
    """A document, ready for any scorer. `features` has a row for each phrase of the pool."""

    pool: Pool
    features: Floats
    applied: Applied
    words: Words

    def choose(self, ratings: NDArray[np.float64], selection: str, count: int) -> list[Choice]:
        chosen = choose_rated(self.pool, self.words, ratings, selection, self.applied)
        return list(islice(chosen, count))


def describe(documents: Sequence[Tokens], words: Words, matcher: Matcher) -> dict[int, Described]:
    """By place, less the documents with no candidate. All go through each step together."""
    letters = [letters_of(tokens, words) for tokens in documents]
    spans = list(map(phrase_spans, documents, repeat(words), letters))
    ranked = rank_spans(documents, spans, words, matcher)
    pools = [
        pool_of(documents[at], words, letters[at], topics, applied.allows)
        for at, (topics, applied) in ranked.items()
    ]
    return {
        at: Described(pool, features_of(pool, words), ranked[at][1], words)
        for at, pool in zip(ranked, pools, strict=True)
    }


def rank_spans(
    documents: Sequence[Tokens], spans: Sequence[Sequence[Span]], words: Words, matcher: Matcher
) -> dict[int, tuple[RankedTopics, Applied]]:
    """TopicRank on each document's spans and the user's vocabulary, where they give a candidate."""
    applied = {at: own for at, own in enumerate(map(matcher.apply, documents, spans)) if own.spans}
    gathered = [
        gather(documents[at], words, capped(own.spans, own.preferred))
        for at, own in applied.items()
    ]
    return dict(zip(applied, zip(rank_each(gathered), applied.values(), strict=True), strict=True))
