"""Runs whichever method the options name on a tagged document."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enricher.extraction.candidates.spans import Candidates, phrase_spans, published_spans
from enricher.extraction.candidates.vocabulary import Matcher, VocabularyMatches
from enricher.extraction.explanation import Reason, scorer_reasons, topicrank_reasons
from enricher.extraction.lexicon.lexicon import Lexicon
from enricher.extraction.methods import baselines
from enricher.extraction.methods.counts import Frequencies
from enricher.extraction.scoring.featured import FeaturedPhrases, describe, rank_spans
from enricher.extraction.scoring.scorer import Scorer
from enricher.extraction.topicrank.algorithm import RankedTopics, choose
from enricher.options import Options
from enricher.results import Keyphrase
from enricher.text.tokens import Tokens

KEYS_IN_ALL = 20
_LEAST_SCORE = 0.0001
_SPANS = {"topicrank-plus": phrase_spans, "topicrank": published_spans}
_BY_WORDS = {
    "tfidf": "Its score sums its words' counts, each weighed by the word's rarity.",
    "textrank": "It joins neighbours among the best words of the word graph.",
    "singlerank": "Its score sums its words' ranks in the word graph.",
}


class Found(NamedTuple):
    """`reasons` gives one for each keyphrase, and costs nothing until it is called."""

    keyphrases: tuple[Keyphrase, ...] = ()
    further: tuple[str, ...] = ()
    ranked: RankedTopics | None = None
    reasons: Callable[[], list[Reason]] = list


class Method:
    """The options' method, for one language."""

    def __init__(
        self, options: Options, lexicon: Lexicon, scorer: Scorer | None, corpus: Frequencies
    ) -> None:
        self._options, self._lexicon, self._scorer, self._corpus = options, lexicon, scorer, corpus
        self.matcher = Matcher(options.vocabulary, lexicon)

    def __call__(self, documents: Sequence[Tokens]) -> list[Found]:
        method, lexicon = self._options.method, self._lexicon
        if method in _BY_WORDS:
            return list(map(self._by_words, documents))
        if method == "topicrank-plus" and (scorer := self._scorer):
            featured = describe(documents, lexicon, self.matcher)
            rated = [(at, each, scorer(each.features)) for at, each in featured.items()]
            found = {at: self._by_scorer(each, scorer, ratings) for at, each, ratings in rated}
        else:
            spans = [_SPANS[method](tokens, lexicon) for tokens in documents]
            ranked = rank_spans(documents, spans, lexicon, self.matcher)
            found = {at: self._by_topics(documents[at], *each) for at, each in ranked.items()}
        return [found.get(at) or Found() for at in range(len(documents))]

    def _by_scorer(
        self, featured: FeaturedPhrases, scorer: Scorer, ratings: NDArray[np.float64]
    ) -> Found:
        pool, top, selection = featured.pool, self._options.top, self._options.selection
        chosen = featured.choose(ratings, selection, max(top, KEYS_IN_ALL))
        best = [_keyphrase(pool.phrase(at), pool.keys[at], score) for at, score, _ in chosen[:top]]
        return Found(
            tuple(best),
            tuple([pool.keys[each.phrase] for each in chosen[top:]]),
            pool.ranked,
            lambda: scorer_reasons(featured, scorer, chosen[:top], selection),
        )

    def _by_topics(self, tokens: Tokens, ranked: RankedTopics, matches: VocabularyMatches) -> Found:
        options = self._options
        chosen = choose(ranked, options.selection, matches.preferred, matches.named)
        return Found(
            *_listed(ranked.candidates, tokens, chosen, options.top),
            ranked,
            lambda: topicrank_reasons(ranked, chosen[: options.top], options.selection, matches),
        )

    def _by_words(self, tokens: Tokens) -> Found:
        method, top, lexicon = self._options.method, self._options.top, self._lexicon
        if method == "tfidf":
            ranking = baselines.tfidf(tokens, lexicon, self.matcher, self._corpus)
        elif method == "textrank":
            ranking = baselines.textrank(tokens, lexicon, self.matcher, top)
        else:
            ranking = baselines.singlerank(tokens, lexicon, self.matcher)
        listed = min(top, ranking.eligible)
        best, further = _listed(ranking.candidates, tokens, ranking.chosen, listed)
        return Found(best, further, None, lambda: [(None, _BY_WORDS[method])] * len(best))


def _listed(
    candidates: Candidates, tokens: Tokens, chosen: list[tuple[int, float]], count: int
) -> tuple[tuple[Keyphrase, ...], tuple[str, ...]]:
    keys = candidates.keys
    best = [_keyphrase(candidates.phrase(at, tokens), keys[at], own) for at, own in chosen[:count]]
    return tuple(best), tuple([keys[at] for at, _ in chosen[count:KEYS_IN_ALL]])


def _keyphrase(phrase: str, key: str, score: float) -> Keyphrase:
    """Query expansion weighs by scores, so rounding must leave them above zero."""
    return Keyphrase(phrase, key, max(round(score, 4), _LEAST_SCORE))
