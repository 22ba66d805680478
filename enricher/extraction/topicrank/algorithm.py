"""TopicRank from end to end: candidates, topics, graph, ranks, keyphrases."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np

from enricher.extraction.candidates.spans import Candidates
from enricher.extraction.topicrank.graph import best_first, rank, topic_graph
from enricher.extraction.topicrank.topics import find_topics, select
from enricher.text.tokens import Doubles, Indices


@dataclass(frozen=True, slots=True)
class RankedTopics:
    """A document's topics. `topics` is by candidate; `weights` and `scores` are by topic."""

    candidates: Candidates
    topics: Indices
    weights: Doubles
    scores: Doubles


def rank_topics(documents: Sequence[Candidates]) -> list[RankedTopics]:
    """Ranks the topics of documents that each have a candidate.

    All go through one step before the next, which keeps that step in the CPU's caches.
    """
    topics = [find_topics(candidates.stems) for candidates in documents]
    weights = [
        topic_graph(candidates.offsets, own[candidates.owners], int(own.max()) + 1)
        for candidates, own in zip(documents, topics, strict=True)
    ]
    return list(map(RankedTopics, documents, topics, weights, list(map(rank, weights))))


def choose(
    ranked: RankedTopics,
    selection: str,
    preferred: Set[str] = frozenset(),
    named: Set[str] = frozenset(),
) -> list[tuple[int, float]]:
    """Candidates with their scores, best first: one per topic, after all that are `preferred`.

    A `named` key stands for its topic in place of the selected one. A preferred key scores 1
    more than its topic, so that scores still fall down the list.
    """
    chosen = select(ranked.candidates, ranked.topics, selection)
    scores = ranked.scores
    if preferred or named:
        keys = list(enumerate(ranked.candidates.keys))
        for candidate, key in reversed(keys):
            if key in named:
                chosen[ranked.topics[candidate]] = candidate
        first = [candidate for candidate, key in keys if key in preferred]
        taken = set(ranked.topics[first].tolist())
        chosen = first + [each for topic, each in enumerate(chosen) if topic not in taken]
        scores = scores[ranked.topics[chosen]] + (np.arange(len(chosen)) < len(first))
    order = best_first(scores)
    return [(chosen[i], score) for i, score in zip(order, scores[order].tolist(), strict=True)]
