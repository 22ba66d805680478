"""Runs whichever method the options name on a tagged document."""

from collections.abc import Callable
from typing import NamedTuple

from enricher.extraction import baselines
from enricher.extraction.candidates import Candidates, capped, gather, phrase_spans, published_spans
from enricher.extraction.counts import Frequencies
from enricher.extraction.explanation import Reason, scorer_reasons, topicrank_reasons
from enricher.extraction.plus import describe
from enricher.extraction.scorer import Scorer
from enricher.extraction.topicrank import RankedTopics, choose, rank_topics
from enricher.extraction.vocabulary import Matcher
from enricher.extraction.words import Words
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
        self, options: Options, words: Words, scorer: Scorer | None, corpus: Frequencies
    ) -> None:
        self._options, self._words, self._scorer, self._corpus = options, words, scorer, corpus
        self.matcher = Matcher(options.vocabulary, words)

    def __call__(self, tokens: Tokens) -> Found:
        if self._options.method in _BY_WORDS:
            return self._by_words(tokens)
        if self._options.method == "topicrank-plus" and self._scorer:
            return self._by_scorer(tokens, self._scorer)
        return self._by_topics(tokens)

    def _by_scorer(self, tokens: Tokens, scorer: Scorer) -> Found:
        described = describe(tokens, self._words, self.matcher)
        if described is None:
            return Found()
        pool, top, selection = described.pool, self._options.top, self._options.selection
        chosen = described.choose(scorer, selection, max(top, KEYS_IN_ALL))
        best = [_keyphrase(pool.phrase(at), pool.keys[at], score) for at, score, _ in chosen[:top]]
        return Found(
            tuple(best),
            tuple([pool.keys[each.phrase] for each in chosen[top:]]),
            pool.ranked,
            lambda: scorer_reasons(described, scorer, chosen[:top], selection),
        )

    def _by_topics(self, tokens: Tokens) -> Found:
        options, words = self._options, self._words
        applied = self.matcher.apply(tokens, _SPANS[options.method](tokens, words))
        if not applied.spans:
            return Found()
        ranked = rank_topics(gather(tokens, words, capped(applied.spans, applied.preferred)))
        chosen = choose(ranked, options.selection, applied.preferred, applied.named)
        return Found(
            *_listed(ranked.candidates, tokens, chosen, options.top),
            ranked,
            lambda: topicrank_reasons(ranked, chosen[: options.top], options.selection, applied),
        )

    def _by_words(self, tokens: Tokens) -> Found:
        method, top, words = self._options.method, self._options.top, self._words
        if method == "tfidf":
            ranking = baselines.tfidf(tokens, words, self.matcher, self._corpus)
        elif method == "textrank":
            ranking = baselines.textrank(tokens, words, self.matcher, top)
        else:
            ranking = baselines.singlerank(tokens, words, self.matcher)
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
