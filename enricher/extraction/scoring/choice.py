"""Turns a scorer's ratings into a list that does not repeat itself."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import islice
from typing import NamedTuple

import numpy as np

from enricher.extraction.scoring.pool import WIDER, Pool
from enricher.extraction.topicrank.graph import best_first
from enricher.extraction.topicrank.topics import select
from enricher.text.tokens import Doubles, Indices

# What a phrase's score is multiplied by, for what stands above it in the list.
NESTED = 0.8
CROWDED = 0.8
SAME = 0.02
FREE_PER_TOPIC = 2
# Without an end, each choice from a huge topic would send all its other phrases back to the queue.
_MOST_STEPS = 8


class Choice(NamedTuple):
    """A chosen phrase. `like` is a higher one, for whose sake its score was lowered."""

    phrase: int
    score: float
    like: int | None = None


def choose_rated(pool: Pool, ratings: Doubles, selection: str, count: int) -> list[Choice]:
    """Chooses phrases, best first. A preferred key scores 1 more, a named one as its topic's best.

    Under any `selection` but `first`, that rule gives each topic one phrase, as in TopicRank.
    """
    matches, eligible = pool.matches, np.ones(len(ratings), bool)
    preferred: list[int] = []
    if selection != "first" or matches.named or matches.preferred:
        best = np.zeros(len(pool.ranked.scores))
        np.maximum.at(best, pool.topics, ratings)
        named = [at for at, key in enumerate(pool.keys) if key in matches.named]
        preferred = [at for at, key in enumerate(pool.keys) if key in matches.preferred]
        ratings = ratings.copy()
        if selection == "first":
            # The margin puts the user's key ahead of the phrase whose score it takes.
            ratings[named] = best[pool.topics[named]] + 1e-9
        else:
            standing = np.array(select(pool.ranked.candidates, pool.ranked.topics, selection))
            standing[pool.topics[named[::-1]]] = named[::-1]
            standing[pool.topics[preferred]] = preferred
            ratings[standing] = best
            eligible = np.isin(np.arange(len(ratings)), [*standing, *preferred])
        ratings[preferred] += 1
    order = best_first(ratings)
    order = order[eligible[order]]
    chosen = _diverse(pool, order.tolist(), ratings[order].tolist(), len(preferred))
    return list(islice(chosen, count))


def _diverse(pool: Pool, order: list[int], ratings: list[float], forced: int) -> Iterator[Choice]:
    """Yields phrases by discounted score. Scores only fall, so each is looked at in its turn."""
    listed = _Chosen(pool)
    waiting = list(zip([-rating for rating in ratings], range(len(order)), strict=True))
    while waiting:
        _, place = heappop(waiting)
        phrase = order[place]
        share, like = (1.0, None) if place < forced else listed.discount(phrase)
        score = share * ratings[place]
        if share and share < 1 and waiting and score < -waiting[0][0]:
            heappush(waiting, (-score, place))
        elif share:
            listed.add(phrase)
            yield Choice(phrase, score, like)


class _Chosen:
    """The phrases chosen so far."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._groups: list[int] = _groups(pool).tolist()
        self._topics: list[int] = pool.topics.tolist()
        self._twins = pool.acronyms | {long: short for short, long in pool.acronyms.items()}
        self._stem_sets = dict(enumerate(pool.ranked.candidates.stems))
        self._by_group: dict[int, int] = {}
        self._by_stem: dict[str, list[int]] = {}
        self._by_topic: dict[int, list[int]] = {}

    def add(self, phrase: int) -> None:
        self._by_group[self._groups[phrase]] = phrase
        self._by_topic.setdefault(self._topics[phrase], []).append(phrase)
        for stem in self._stems(phrase):
            self._by_stem.setdefault(stem, []).append(phrase)

    def discount(self, phrase: int) -> tuple[float, int | None]:
        """What is left of a phrase's rating, and the listed phrase most to blame."""
        if self._groups[phrase] in self._by_group:
            return 0, None
        if phrase in self._twins:
            twin = self._by_group.get(self._groups[self._twins[phrase]])
            if twin is not None:
                return SAME, twin
        mates = self._by_topic.get(self._topics[phrase], [])
        share, like = 1.0, None
        if len(mates) >= FREE_PER_TOPIC:
            share, like = CROWDED ** min(len(mates) + 1 - FREE_PER_TOPIC, _MOST_STEPS), mates[0]
        stems = self._stems(phrase)
        sharing = {other for stem in stems for other in self._by_stem.get(stem, ())}
        for other in sorted(sharing):
            others = self._stem_sets[other]
            if stems <= others or others <= stems:
                share, like = share * (SAME if stems == others else NESTED), other
        return share, like

    def _stems(self, phrase: int) -> frozenset[str]:
        if phrase not in self._stem_sets:
            pool, at = self._pool, self._pool.shown[phrase]
            written = pool.tokens.words[pool.starts[at] : pool.ends[at]]
            self._stem_sets[phrase] = pool.lexicon.stem_set(written)
        return self._stem_sets[phrase]


def _groups(pool: Pool) -> Indices:
    """Groups the phrases that are only different cuts of the same stretches of text."""
    groups = pool.sources[pool.shown]
    strays = pool.owners[pool.sources != groups[pool.owners]]
    groups[strays] = strays
    counts = pool.counts
    apart = (pool.origins[pool.shown] == WIDER) & (counts < counts[groups])
    return np.where(apart, np.arange(len(groups)), groups)
