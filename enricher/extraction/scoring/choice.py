"""Turns a scorer's ratings into a list that does not repeat itself."""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enricher.extraction.candidates.vocabulary import VocabularyMatches
from enricher.extraction.lexicon.lexicon import Lexicon
from enricher.extraction.scoring.pool import WIDER, Pool
from enricher.extraction.topicrank.ranking import best_first
from enricher.extraction.topicrank.selection import select

# What a phrase's score is multiplied by, for what stands above it in the list.
NESTED = 0.8
CROWDED = 0.8
SAME = 0.02
FREE_PER_TOPIC = 2
# Without an end, each choice from a huge topic would send all its other phrases back to the queue.
_MOST_STEPS = 8


class Choice(NamedTuple):
    """`like` is a phrase higher in the list, for whose sake this one's score was lowered."""

    phrase: int
    score: float
    like: int | None = None


def choose_rated(
    pool: Pool,
    lexicon: Lexicon,
    ratings: NDArray[np.float64],
    selection: str,
    matches: VocabularyMatches,
) -> Iterator[Choice]:
    """Best first. A preferred key scores 1 more, and a named one as its topic's best phrase.

    Under any `selection` but `first`, that rule gives each topic one phrase, as in TopicRank.
    """
    eligible = np.ones(len(ratings), bool)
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
    return _diverse(pool, lexicon, order.tolist(), ratings[order].tolist(), len(preferred))


def _diverse(
    pool: Pool, lexicon: Lexicon, order: list[int], ratings: list[float], forced: int
) -> Iterator[Choice]:
    """A score only falls as the list grows, so a phrase is looked at only when its turn comes."""
    listed = _Chosen(pool, lexicon)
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

    def __init__(self, pool: Pool, lexicon: Lexicon) -> None:
        self._pool, self._lexicon = pool, lexicon
        self._homes: list[int] = _homes(pool).tolist()
        self._topics: list[int] = pool.topics.tolist()
        self._starts: list[int] = pool.starts[pool.shown].tolist()
        self._ends: list[int] = pool.ends[pool.shown].tolist()
        self._twins = pool.acronyms | {long: short for short, long in pool.acronyms.items()}
        self._stem_sets = dict(enumerate(pool.ranked.candidates.stems))
        self._by_home: dict[int, int] = {}
        self._by_stem: dict[str, list[int]] = {}
        self._by_topic: dict[int, list[int]] = {}

    def add(self, phrase: int) -> None:
        self._by_home[self._homes[phrase]] = phrase
        self._by_topic.setdefault(self._topics[phrase], []).append(phrase)
        for stem in self._stems(phrase):
            self._by_stem.setdefault(stem, []).append(phrase)

    def discount(self, phrase: int) -> tuple[float, int | None]:
        """What is left of a phrase's rating, and the listed phrase most to blame."""
        if self._homes[phrase] in self._by_home:
            return 0, None
        if phrase in self._twins:
            twin = self._by_home.get(self._homes[self._twins[phrase]])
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
            written = self._pool.tokens.words[self._starts[phrase] : self._ends[phrase]]
            stems, links = self._lexicon.stems, self._lexicon.links
            self._stem_sets[phrase] = frozenset([stems[w] for w in written if w not in links])
        return self._stem_sets[phrase]


def _homes(pool: Pool) -> NDArray[np.intp]:
    """Phrases with one home are only different cuts of the same stretches of text."""
    homes = pool.sources[pool.shown]
    strays = pool.owners[pool.sources != homes[pool.owners]]
    homes[strays] = strays
    counts = np.bincount(pool.owners)
    apart = (pool.origins[pool.shown] == WIDER) & (counts < counts[homes])
    return np.where(apart, np.arange(len(homes)), homes)
