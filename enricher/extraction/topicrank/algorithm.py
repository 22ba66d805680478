"""TopicRank from end to end: candidates, topics, graph, ranks, keyphrases."""

from dataclasses import dataclass

import numpy as np

from enricher.arrays import Doubles, Indices
from enricher.extraction.candidates.phrases import Listed, Phrases
from enricher.extraction.key_weights import weighed
from enricher.extraction.topicrank.graph import best_first, rank, topic_graph
from enricher.extraction.topicrank.topics import find_topics, select
from enricher.text.tokens import Pos

_IS_WORD = np.array([pos not in (Pos.PUNCT, Pos.SPACE) for pos in Pos], np.intp)


@dataclass(frozen=True, slots=True)
class RankedTopics:
    """A batch's topics. `topics` is by candidate, `scores` by topic, and the rest by document."""

    candidates: Phrases
    topics: Indices
    scores: Doubles
    bounds: Indices
    weights: list[Doubles]


def rank_topics(candidates: Phrases) -> RankedTopics:
    batch = candidates.batch
    topics = find_topics(candidates.stems, candidates.bounds)
    # A document's first candidate opens its first topic.
    bounds = np.append(topics, topics.max(initial=-1) + 1)[candidates.bounds]
    offsets = _IS_WORD[batch.tokens.pos].cumsum()[candidates.starts]
    nodes = (topics - bounds[candidates.documents])[candidates.owners]
    edges = candidates.starts.searchsorted(batch.bounds).tolist()
    weights = [
        topic_graph(offsets[start:end], nodes[start:end], size)
        for start, end, size in zip(edges, edges[1:], np.diff(bounds).tolist(), strict=False)
    ]
    return RankedTopics(
        candidates, topics, np.concatenate(list(map(rank, weights))), bounds, weights
    )


def choose(
    ranked: RankedTopics, selection: str, weights: dict[str, float] | None = None
) -> tuple[Indices, Doubles]:
    """Candidates and their scores, each document's best first: the preferred, then one a topic.

    A named candidate stands for its topic in place of the selected one. A preferred one scores 1
    more than its topic, so that scores still fall down the list.
    """
    candidates, topics = ranked.candidates, ranked.topics
    chosen = select(candidates, topics, selection)
    named = np.flatnonzero(candidates.listed)[::-1]
    chosen[topics[named]] = named
    is_preferred = candidates.listed == Listed.PREFERRED
    chosen = np.append(is_preferred.nonzero(), np.delete(chosen, topics[is_preferred]))
    scores = (weighed(ranked.scores[topics], candidates, weights) + is_preferred)[chosen]
    order = best_first(scores, candidates.documents[chosen])
    return chosen[order], scores[order]
