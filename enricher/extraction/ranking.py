"""What every method takes and returns."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from enricher.extraction.candidates.spans import Phrases
from enricher.extraction.candidates.vocabulary import Matcher
from enricher.extraction.counts import Frequencies
from enricher.extraction.lexicon.lexicon import Lexicon
from enricher.extraction.scoring.scorer import Scorer
from enricher.extraction.topicrank.algorithm import RankedTopics
from enricher.options import MAX_TOP, Options
from enricher.results import Keyphrase
from enricher.text.tokens import Tokens

KEYS_IN_ALL = 20
# Query expansion weighs by scores, so rounding must leave them above zero.
_LEAST_SCORE = 0.0001

# A keyphrase's topic, and why it was chosen.
Reason = tuple[int | None, str]


class Context(NamedTuple):
    """What a method needs in one language: the options, and what is built from them."""

    options: Options
    lexicon: Lexicon
    matcher: Matcher
    scorer: Scorer | None = None
    frequencies: Frequencies = Frequencies()


class Ranking(NamedTuple):
    """A document's phrases by number, with their scores, best first.

    Only the first `eligible` may be keyphrases. `reasons` yields one for each of `scored`, and
    costs nothing until it is called.
    """

    phrases: Phrases
    scored: list[tuple[int, float]]
    reasons: Callable[[], Iterable[Reason]]
    topics: RankedTopics | None = None
    eligible: int = MAX_TOP

    def keyphrases(self, top: int) -> tuple[Keyphrase, ...]:
        phrase, keys = self.phrases.phrase, self.phrases.keys
        return tuple(
            Keyphrase(phrase(at), keys[at], max(round(score, 4), _LEAST_SCORE))
            for at, score in self.scored[: min(top, self.eligible)]
        )

    def further(self, top: int) -> tuple[str, ...]:
        """The keys that follow the keyphrases."""
        rest = self.scored[min(top, self.eligible) : KEYS_IN_ALL]
        return tuple(self.phrases.keys[at] for at, _ in rest)


# Ranks each of some documents in one language. None is for a document with no candidate.
RankFunction = Callable[[Sequence[Tokens], Context], Iterable[Ranking | None]]
