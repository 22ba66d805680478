"""TF-IDF, TextRank and SingleRank: the methods that score words, and a phrase by its words."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from math import fsum

import numpy as np
from numpy.typing import NDArray

from enricher.extraction.candidates.spans import Candidates, Span, capped, gather, published_spans
from enricher.extraction.candidates.vocabulary import Matcher
from enricher.extraction.lexicon.keys import key_of
from enricher.extraction.lexicon.lexicon import Lexicon
from enricher.extraction.methods.counts import Frequencies
from enricher.extraction.methods.word_graph import (
    ContentWords,
    content_words,
    rank_undirected,
    window_graph,
)
from enricher.extraction.topicrank.ranking import best_first
from enricher.text.tokens import Tokens

TEXTRANK_WINDOW = 2
TEXTRANK_WORDS = 10
SINGLERANK_WINDOW = 10
_RUN = re.compile(b"\x01+")


@dataclass(frozen=True, slots=True)
class Ranking:
    """Candidates with their scores, best first. Only the first `eligible` may be keyphrases."""

    candidates: Candidates
    chosen: list[tuple[int, float]]
    eligible: int


def tfidf(tokens: Tokens, lexicon: Lexicon, matcher: Matcher, corpus: Frequencies) -> Ranking:
    """A word weighs its count times its inverse document frequency."""
    content = content_words(tokens, lexicon)
    weights = np.bincount(content.owners) * corpus.idf(content.stems)
    return by_words(tokens, lexicon, matcher, content.stems, weights / weights.sum())


def singlerank(tokens: Tokens, lexicon: Lexicon, matcher: Matcher) -> Ranking:
    """Words are ranked on a graph whose edges count their meetings."""
    content = content_words(tokens, lexicon)
    graph = window_graph(content.positions, content.owners, len(content.stems), SINGLERANK_WINDOW)
    return by_words(tokens, lexicon, matcher, content.stems, rank_undirected(graph))


def textrank(tokens: Tokens, lexicon: Lexicon, matcher: Matcher, top: int) -> Ranking:
    """Neighbours among the best words are joined, which often makes fewer than `top` phrases.

    The other candidates follow them, but are not eligible.
    """
    content = content_words(tokens, lexicon)
    graph = window_graph(content.positions, content.owners, len(content.stems), TEXTRANK_WINDOW)
    scores = rank_undirected(graph.sign())
    best = best_first(scores)[: max(top, TEXTRANK_WORDS)]
    spans = published_spans(tokens, lexicon)
    matches = matcher.apply(
        tokens, sorted({*spans, *_joined(tokens, lexicon, spans, content, best)})
    )
    candidates = gather(tokens, lexicon, capped(matches.spans, matches.preferred))
    keywords = {content.stems[each] for each in best}

    def is_eligible(candidate: int) -> bool:
        key, stems = candidates.keys[candidate], candidates.stems[candidate]
        # A phrase that the user has named is never taken apart, so one good word carries it.
        is_named = key in matches.named and not keywords.isdisjoint(stems)
        return is_named or key in matches.preferred or stems <= keywords

    of_stem = dict(zip(content.stems, scores.tolist(), strict=True))
    chosen = _summed(candidates, of_stem, matches.preferred)
    first = [each for each in chosen if is_eligible(each[0])]
    rest = [each for each in chosen if not is_eligible(each[0])]
    return Ranking(candidates, first + rest, len(first))


def _joined(
    tokens: Tokens,
    lexicon: Lexicon,
    spans: Sequence[Span],
    content: ContentWords,
    best: NDArray[np.intp],
) -> list[Span]:
    """The runs of the best words inside the spans."""
    marked = np.zeros(len(tokens.words), np.bool_)
    marked[content.positions] = np.isin(content.owners, best)
    marks = marked.tobytes()
    runs = (run.span() for start, end, _ in spans for run in _RUN.finditer(marks, start, end))
    return [Span(start, end, key_of(tokens, start, end, lexicon)) for start, end in runs]


def by_words(
    tokens: Tokens,
    lexicon: Lexicon,
    matcher: Matcher,
    stems: Sequence[str],
    scores: NDArray[np.float64],
) -> Ranking:
    """The published candidates, each scoring the sum over its stems. `scores` sum to 1."""
    matches = matcher.apply(tokens, published_spans(tokens, lexicon))
    candidates = gather(tokens, lexicon, capped(matches.spans, matches.preferred))
    chosen = _summed(candidates, dict(zip(stems, scores.tolist(), strict=True)), matches.preferred)
    return Ranking(candidates, chosen, len(chosen))


def _summed(
    candidates: Candidates, of_stem: Mapping[str, float], preferred: Set[str]
) -> list[tuple[int, float]]:
    # `fsum` is exact, so the order of a set, which follows the hash seed, cannot show.
    sums = [
        fsum([of_stem.get(stem, 0) for stem in stems]) + (key in preferred)
        for key, stems in zip(candidates.keys, candidates.stems, strict=True)
    ]
    return [(each, sums[each]) for each in best_first(np.array(sums)).tolist()]
