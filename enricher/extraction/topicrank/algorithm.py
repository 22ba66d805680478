"""TopicRank from end to end: candidates become topics, a graph, ranks, and a phrase for each."""

from dataclasses import dataclass

import numpy as np

from enricher.arrays import Doubles, Indices
from enricher.extraction.candidates.phrases import Phrases
from enricher.extraction.key_weights import KeyWeights, weighed
from enricher.extraction.topicrank.graph import best_first, rank, topic_graph
from enricher.extraction.topicrank.topics import find_topics, select
from enricher.keys.vocabulary.listed import Listed
from enricher.text.tokens import Pos

# Distances are in words, so marks and line breaks do not count.
_IS_WORD = np.array([pos not in (Pos.PUNCT, Pos.SPACE) for pos in Pos], np.intp)


@dataclass(frozen=True, slots=True)
class RankedTopics:
    """A group's topics, which are numbered from its first document to its last."""

    candidates: Phrases
    # Each candidate's topic.
    topics: Indices
    # Each topic's score. Those of one document sum to 1.
    scores: Doubles
    # Document d has the topics from `bounds[d]` up to `bounds[d + 1]`.
    bounds: Indices
    # Each document's matrix of edge weights.
    graphs: list[Doubles]


def rank_topics(candidates: Phrases) -> RankedTopics:
    """Clusters each document's candidates into topics, and ranks the topics on their graph."""
    group = candidates.group
    topics = find_topics(candidates.stems, candidates.bounds)
    # A document's first candidate opens its first topic.
    bounds = np.append(topics, topics.max(initial=-1) + 1)[candidates.bounds]
    positions = _IS_WORD[group.tokens.pos].cumsum()[candidates.starts]
    nodes = (topics - bounds[candidates.documents])[candidates.phrase_of]
    firsts = candidates.starts.searchsorted(group.document_bounds).tolist()
    graphs = [
        topic_graph(positions[start:end], nodes[start:end], size)
        for start, end, size in zip(firsts, firsts[1:], np.diff(bounds).tolist(), strict=False)
    ]
    return RankedTopics(candidates, topics, np.concatenate(list(map(rank, graphs))), bounds, graphs)


def choose(
    ranked: RankedTopics, selection: str, key_weights: KeyWeights | None = None
) -> tuple[Indices, Doubles]:
    """Returns one candidate for each topic, with its score, and each document's best first.

    A listed candidate stands for its topic in place of the selected one. Every preferred one is
    chosen, and scores 1 more than its topic, so that scores still fall down the list.
    """
    candidates, topics = ranked.candidates, ranked.topics
    chosen = select(candidates, topics, selection)
    listed = np.flatnonzero(candidates.listed)[::-1]
    chosen[topics[listed]] = listed
    is_preferred = candidates.listed == Listed.PREFERRED
    chosen = np.append(is_preferred.nonzero(), np.delete(chosen, topics[is_preferred]))
    scores = (weighed(ranked.scores[topics], candidates, key_weights) + is_preferred)[chosen]
    order = best_first(scores, candidates.documents[chosen])
    return chosen[order], scores[order]
