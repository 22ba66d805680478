"""Turns a scorer's ratings into a list that does not repeat itself."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import islice, pairwise

import numpy as np

from enricher.arrays import Doubles, Indices
from enricher.extraction.candidates.phrases import Listed
from enricher.extraction.scoring.pool import WIDER, Pool
from enricher.extraction.topicrank.graph import best_first
from enricher.extraction.topicrank.topics import select

# What a phrase's score is multiplied by, for what stands above it in the list.
NESTED = 0.8
CROWDED = 0.8
SAME = 0.02
FREE_PER_TOPIC = 2
# Without an end, each choice from a huge topic would send all its other phrases back to the queue.
_MOST_STEPS = 8


# A chosen phrase, its score, and the higher phrase for whose sake the score was lowered.
Choice = tuple[int, float, int | None]


def choose_rated(pool: Pool, ratings: Doubles, selection: str, count: int) -> list[Choice]:
    """Chooses each document's phrases, best first.

    A preferred key scores 1 more, and a named one as its topic's best. Under any `selection` but
    `first`, that rule gives each topic one phrase, as in TopicRank.
    """
    phrases, topics = pool.phrases, pool.topics
    is_preferred = phrases.listed == Listed.PREFERRED
    named = np.flatnonzero(phrases.listed == Listed.NAMED)[::-1]
    eligible, ratings = np.full(len(ratings), selection == "first"), ratings.copy()
    best = np.zeros(len(pool.ranked.scores))
    np.maximum.at(best, topics, ratings)
    if selection == "first":
        # The margin puts the user's key ahead of the phrase whose score it takes.
        ratings[named] = best[topics[named]] + 1e-9
    else:
        standing = pool.numbers[select(pool.ranked.candidates, pool.ranked.topics, selection)]
        standing[topics[named]] = named
        standing[topics[is_preferred]] = is_preferred.nonzero()[0]
        ratings[standing] = best
        eligible[standing] = eligible[is_preferred] = True
    ratings += is_preferred
    order = best_first(ratings, phrases.documents)
    order = order[eligible[order]]
    bounds = phrases.documents[order].searchsorted(np.arange(len(phrases.bounds))).tolist()
    chooser = _Chooser(pool, order.tolist(), ratings[order].tolist())
    return [each for own in pairwise(bounds) for each in islice(chooser.choose(*own), count)]


class _Chooser:
    """Lists phrases that are in `order` of their `ratings`, and discounts those that repeat."""

    def __init__(self, pool: Pool, order: list[int], ratings: list[float]) -> None:
        self._order, self._ratings = order, ratings
        self._groups: list[int] = _groups(pool).tolist()
        self._topics: list[int] = pool.topics.tolist()
        self._twins = pool.acronyms | {long: short for short, long in pool.acronyms.items()}
        stems = pool.phrases.stems
        self._stems, self._stem_bounds = stems.indices.tolist(), stems.indptr.tolist()
        # The phrases chosen so far. No two documents share a group, a stem or a topic.
        self._by_group: dict[int, int] = {}
        self._by_stem: dict[int, list[int]] = {}
        self._by_topic: dict[int, list[int]] = {}

    def choose(self, place: int, end: int) -> Iterator[Choice]:
        """Yields phrases by discounted score. Scores only fall, so each can wait for its turn."""
        order, ratings, bounds = self._order, self._ratings, self._stem_bounds
        groups, by_group, by_stem = self._groups, self._by_group, self._by_stem
        lowered: list[tuple[float, int]] = []
        while place < end or lowered:
            if lowered and (place == end or lowered[0] < (-ratings[place], place)):
                at = heappop(lowered)[1]
            else:
                at, place = place, place + 1
            phrase, score, like = order[at], ratings[at], None
            is_preferred = score > 1
            if groups[phrase] in by_group and not is_preferred:
                continue
            stems = self._stems[bounds[phrase] : bounds[phrase + 1]]
            mates = self._by_topic.setdefault(self._topics[phrase], [])
            is_alone = not mates and phrase not in self._twins and by_stem.keys().isdisjoint(stems)
            if not (is_alone or is_preferred):
                share, like = self._discount(phrase, {*stems}, mates)
                score *= share
                best_left = max(
                    ratings[place] if place < end else 0, -lowered[0][0] if lowered else 0
                )
                if share < 1 and score < best_left:
                    heappush(lowered, (-score, at))
                    continue
            by_group[groups[phrase]] = phrase
            mates.append(phrase)
            for stem in stems:
                by_stem.setdefault(stem, []).append(phrase)
            yield phrase, score, like

    def _discount(self, phrase: int, stems: set[int], mates: list[int]) -> tuple[float, int | None]:
        """What is left of a phrase's rating, and the listed phrase most to blame."""
        if phrase in self._twins:
            twin = self._by_group.get(self._groups[self._twins[phrase]])
            if twin is not None:
                return SAME, twin
        share, like = 1.0, None
        if len(mates) >= FREE_PER_TOPIC:
            share, like = CROWDED ** min(len(mates) + 1 - FREE_PER_TOPIC, _MOST_STEPS), mates[0]
        for other in sorted({each for stem in stems for each in self._by_stem.get(stem, ())}):
            others = {*self._stems[self._stem_bounds[other] : self._stem_bounds[other + 1]]}
            if stems <= others or others <= stems:
                share, like = share * (SAME if stems == others else NESTED), other
        return share, like


def _groups(pool: Pool) -> Indices:
    """Groups the phrases that are only different cuts of the same stretches of text."""
    shown, owners, counts = pool.phrases.shown, pool.phrases.owners, pool.phrases.counts
    groups = pool.sources[shown]
    strays = owners[pool.sources != groups[owners]]
    groups[strays] = strays
    apart = (pool.origins[shown] == WIDER) & (counts < counts[groups])
    return np.where(apart, np.arange(len(groups)), groups)
