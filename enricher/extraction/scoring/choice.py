"""Turns a scorer's ratings into a list that does not repeat itself."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import islice, pairwise

import numpy as np

from enricher.arrays import Doubles, Flags, Indices
from enricher.extraction.scoring.pool import WIDER, Pool
from enricher.extraction.topicrank.graph import best_first
from enricher.extraction.topicrank.topics import select
from enricher.keys.vocabulary.listed import Listed

# A phrase keeps these shares of its rating, for what stands above it in the list. They are part of
# the scorer's recipe, which was chosen by F1 on the training sets.
# For each phrase that holds it, or that it holds:
NESTED = 0.8
# For each phrase of its topic after the first:
CROWDED = 0.8
# For a phrase with the same stems, or for its acronym or long form:
SAME = 0.02
# Without an end, each choice from a huge topic would send all its other phrases back to the queue.
_MOST_CROWDED = 8

# A phrase is junk if its score is below this, and also below this share of its document's best. The
# share spares a document whose scores are all low. With these, F1 falls on no training set.
LEAST_SCORE = 0.07
LEAST_SHARE_OF_BEST = 0.2
# A document's first few phrases are listed whatever their scores, as a short text has no others.
ALWAYS_LISTED = 3

# A chosen phrase, its score, and the higher phrase for whose sake the score was lowered.
Choice = tuple[int, float, int | None]


def choose_rated(pool: Pool, ratings: Doubles, selection: str, count: int) -> list[Choice]:
    """Returns up to `count` phrases of each document, best first.

    A preferred key scores 1 more, and a named one as its topic's best. Under any `selection` but
    `first`, that rule gives each topic one phrase, as in TopicRank.
    """
    phrases, topics = pool.phrases, pool.topics
    is_preferred = phrases.listed == Listed.PREFERRED
    named = np.flatnonzero(phrases.listed == Listed.NAMED)[::-1]
    eligible, ratings = np.full(len(ratings), selection == "first"), ratings.copy()
    best_of_topic = np.zeros(len(pool.ranked.scores))
    np.maximum.at(best_of_topic, topics, ratings)
    if selection == "first":
        # The margin puts the user's key ahead of the phrase whose score it takes.
        ratings[named] = best_of_topic[topics[named]] + 1e-9
    else:
        selected = pool.candidates[select(pool.ranked.candidates, pool.ranked.topics, selection)]
        selected[topics[named]] = named
        selected[topics[is_preferred]] = is_preferred.nonzero()[0]
        ratings[selected] = best_of_topic
        eligible[selected] = eligible[is_preferred] = True
    ratings += is_preferred
    order = best_first(ratings, phrases.documents)
    order = order[eligible[order]]
    bounds = phrases.documents[order].searchsorted(np.arange(len(phrases.bounds))).tolist()
    chooser = _Chooser(pool, order.tolist(), ratings[order].tolist())
    by_document = (islice(chooser.choose(start, end), count) for start, end in pairwise(bounds))
    return [choice for choices in by_document for choice in choices]


def worth_listing(pool: Pool, chosen: Indices, scores: Doubles) -> Flags:
    """Whether each of the pool's phrases is chosen and is no junk."""
    documents = pool.phrases.documents[chosen]
    # A preferred phrase has 1 added, which says nothing of how good the others are.
    best = np.zeros(len(pool.phrases.group))
    np.maximum.at(best, documents, scores * (scores <= 1))
    is_worth = np.zeros(len(pool.phrases.keys), np.bool_)
    least = np.minimum(LEAST_SCORE, LEAST_SHARE_OF_BEST * best[documents])
    ranks = np.arange(len(chosen)) - documents.searchsorted(documents)
    is_worth[chosen] = (scores >= least) | (ranks < ALWAYS_LISTED)
    return is_worth


class _Chooser:
    """Lists phrases that are in `order` of their `ratings`, and discounts those that repeat."""

    def __init__(self, pool: Pool, order: list[int], ratings: list[float]) -> None:
        self._order, self._ratings = order, ratings
        self._stretches: list[int] = _stretches(pool).tolist()
        self._topics: list[int] = pool.topics.tolist()
        long_forms = pool.phrases.long_forms
        self._twins = long_forms | {long: acronym for acronym, long in long_forms.items()}
        stems = pool.phrases.stems
        self._stems, self._stem_bounds = stems.indices.tolist(), stems.indptr.tolist()
        # The phrases chosen so far. No two documents share a stretch, a stem or a topic.
        self._by_stretch: dict[int, int] = {}
        self._stems_of: dict[int, set[int]] = {}
        self._by_stem: dict[int, list[int]] = {}
        self._by_topic: dict[int, list[int]] = {}

    def choose(self, place: int, end: int) -> Iterator[Choice]:
        """Yields the phrases from `place` up to `end` in the order, by their discounted scores.

        Scores only fall, so a phrase that is discounted waits in a queue until it is the best left.
        """
        order, ratings, bounds = self._order, self._ratings, self._stem_bounds
        stretches, by_stretch, by_stem = self._stretches, self._by_stretch, self._by_stem
        waiting: list[tuple[float, int]] = []
        while place < end or waiting:
            if waiting and (place == end or waiting[0] < (-ratings[place], place)):
                taken = heappop(waiting)[1]
            else:
                taken, place = place, place + 1
            phrase, score, rival = order[taken], ratings[taken], None
            is_preferred = score > 1
            if stretches[phrase] in by_stretch and not is_preferred:
                continue
            stems = {*self._stems[bounds[phrase] : bounds[phrase + 1]]}
            of_topic = self._by_topic.setdefault(self._topics[phrase], [])
            may_repeat = of_topic or phrase in self._twins or not by_stem.keys().isdisjoint(stems)
            if may_repeat and not is_preferred:
                share, rival = self._discount(phrase, stems, of_topic)
                score *= share
                next_rating = ratings[place] if place < end else 0
                if share < 1 and score < max(next_rating, -waiting[0][0] if waiting else 0):
                    heappush(waiting, (-score, taken))
                    continue
            by_stretch[stretches[phrase]], self._stems_of[phrase] = phrase, stems
            of_topic.append(phrase)
            for stem in stems:
                by_stem.setdefault(stem, []).append(phrase)
            yield phrase, score, rival

    def _discount(
        self, phrase: int, stems: set[int], of_topic: list[int]
    ) -> tuple[float, int | None]:
        """Returns the share of its rating that a phrase keeps, and the phrase most to blame."""
        if phrase in self._twins:
            twin = self._by_stretch.get(self._stretches[self._twins[phrase]])
            if twin is not None:
                return SAME, twin
        share, rival = 1.0, None
        if len(of_topic) > 1:
            share, rival = CROWDED ** min(len(of_topic) - 1, _MOST_CROWDED), of_topic[0]
        sharing = [self._by_stem[stem] for stem in stems if stem in self._by_stem]
        for other in sorted(set().union(*sharing)):
            other_stems = self._stems_of[other]
            if stems <= other_stems or other_stems <= stems:
                share, rival = share * (SAME if stems == other_stems else NESTED), other
        return share, rival


def _stretches(pool: Pool) -> Indices:
    """Returns one number for all the phrases that are only different cuts of the same text."""
    shown, phrase_of, counts = pool.phrases.shown, pool.phrases.phrase_of, pool.phrases.counts
    stretches = pool.sources[shown]
    has_several_sources = phrase_of[pool.sources != stretches[phrase_of]]
    stretches[has_several_sources] = has_several_sources
    is_rarer_and_wider = (pool.origins[shown] == WIDER) & (counts < counts[stretches])
    return np.where(is_rarer_and_wider, np.arange(len(stretches)), stretches)
