"""`topicrank-plus` from end to end: TopicRank, then a scorer's choice among its phrases."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, repeat

import numpy as np
from numpy.typing import NDArray

from enricher.extraction.candidates.spans import Span, capped, gather, phrase_spans
from enricher.extraction.candidates.token_classes import token_classes
from enricher.extraction.candidates.vocabulary import Matcher, VocabularyMatches
from enricher.extraction.lexicon.lexicon import Lexicon
from enricher.extraction.scoring.choice import Choice, choose_rated
from enricher.extraction.scoring.features import Floats, features_of
from enricher.extraction.scoring.pool import Pool, pool_of
from enricher.extraction.topicrank.algorithm import RankedTopics, rank_each
from enricher.text.tokens import Tokens


@dataclass(frozen=True, slots=True)
class FeaturedPhrases:
    """A document, ready for any scorer. `features` has a row for each phrase of the pool."""

    pool: Pool
    features: Floats
    matches: VocabularyMatches
    lexicon: Lexicon

    def choose(self, ratings: NDArray[np.float64], selection: str, count: int) -> list[Choice]:
        chosen = choose_rated(self.pool, self.lexicon, ratings, selection, self.matches)
        return list(islice(chosen, count))


def describe(
    documents: Sequence[Tokens], lexicon: Lexicon, matcher: Matcher
) -> dict[int, FeaturedPhrases]:
    """By place, less the documents with no candidate. All go through each step together."""
    classes = [token_classes(tokens, lexicon) for tokens in documents]
    spans = list(map(phrase_spans, documents, repeat(lexicon), classes))
    ranked = rank_spans(documents, spans, lexicon, matcher)
    pools = [
        pool_of(documents[at], lexicon, classes[at], topics, matches.allows)
        for at, (topics, matches) in ranked.items()
    ]
    return {
        at: FeaturedPhrases(pool, features_of(pool, lexicon), ranked[at][1], lexicon)
        for at, pool in zip(ranked, pools, strict=True)
    }


def rank_spans(
    documents: Sequence[Tokens], spans: Sequence[Sequence[Span]], lexicon: Lexicon, matcher: Matcher
) -> dict[int, tuple[RankedTopics, VocabularyMatches]]:
    """TopicRank on each document's spans and the user's vocabulary, where they give a candidate."""
    matches = {at: own for at, own in enumerate(map(matcher.apply, documents, spans)) if own.spans}
    gathered = [
        gather(documents[at], lexicon, capped(own.spans, own.preferred))
        for at, own in matches.items()
    ]
    return dict(zip(matches, zip(rank_each(gathered), matches.values(), strict=True), strict=True))
