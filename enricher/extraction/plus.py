"""`topicrank-plus` from end to end: TopicRank, then a scorer's choice among its phrases."""

from dataclasses import dataclass
from itertools import islice

from enricher.extraction.candidates import capped, gather, phrase_spans
from enricher.extraction.choice import Choice, choose_rated
from enricher.extraction.features import Floats, features_of
from enricher.extraction.letters import letters_of
from enricher.extraction.pool import Pool, pool_of
from enricher.extraction.scorer import Scorer
from enricher.extraction.topicrank import rank_topics
from enricher.extraction.vocabulary import Applied, Matcher
from enricher.extraction.words import Words
from enricher.text.tokens import Tokens


@dataclass(frozen=True, slots=True)
class Described:
    """A document, ready for any scorer. `features` has a row for each phrase of the pool."""

    pool: Pool
    features: Floats
    applied: Applied
    words: Words

    def choose(self, scorer: Scorer, selection: str, count: int) -> list[Choice]:
        ratings = scorer(self.features)
        chosen = choose_rated(self.pool, self.words, ratings, selection, self.applied)
        return list(islice(chosen, count))


def describe(tokens: Tokens, words: Words, matcher: Matcher) -> Described | None:
    """None for a text with no candidate."""
    letters = letters_of(tokens, words)
    applied = matcher.apply(tokens, phrase_spans(tokens, words, letters))
    if not applied.spans:
        return None
    ranked = rank_topics(gather(tokens, words, capped(applied.spans, applied.preferred)))
    pool = pool_of(tokens, words, letters, ranked, applied.allows)
    return Described(pool, features_of(pool, words), applied, words)
