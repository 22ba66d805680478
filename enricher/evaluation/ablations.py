"""The TopicRank paper's three ablations and its upper bound. They explain; nobody deploys them."""

from collections.abc import Sequence, Set

import numpy as np

from enricher.arrays import Doubles, Indices
from enricher.evaluation.measures import Stems, stems_of
from enricher.extraction.candidates.noun_phrases import published_spans
from enricher.extraction.candidates.phrases import MAX_CANDIDATES, Phrases, gather
from enricher.extraction.methods.singlerank import WINDOW
from enricher.extraction.topicrank.algorithm import rank_topics
from enricher.extraction.topicrank.graph import best_first, rank, topic_graph
from enricher.extraction.topicrank.topics import find_topics, select
from enricher.extraction.word_graph import (
    ContentWords,
    rank_undirected,
    stem_scores,
    summed,
    window_graph,
)
from enricher.keys.group import DocumentGroup


def candidates_of(tagged: DocumentGroup) -> Phrases:
    """Returns the candidates by the published rule."""
    return gather(tagged, published_spans(tagged))


def with_phrases(tagged: DocumentGroup) -> list[str]:
    """Returns the order of SingleRank with candidates for nodes."""
    candidates = candidates_of(tagged)
    return _by_nodes(candidates, np.arange(len(candidates.keys)))


def with_topics(tagged: DocumentGroup) -> list[str]:
    """Returns the order of SingleRank with topics for nodes."""
    candidates = candidates_of(tagged)
    return _by_nodes(candidates, find_topics(candidates.stems, candidates.bounds))


def _by_nodes(candidates: Phrases, nodes_of_candidates: Indices) -> list[str]:
    firsts = select(candidates, nodes_of_candidates, "first")
    nodes = nodes_of_candidates[candidates.phrase_of]
    graph = window_graph(candidates.starts, nodes, len(firsts), WINDOW)
    order = best_first(rank_undirected(graph))
    return [candidates.written(firsts[node]) for node in order]


def with_complete_graph(tagged: DocumentGroup) -> list[str]:
    """Returns the order of SingleRank with TopicRank's edges between its words."""

    def weigh(content: ContentWords) -> Doubles:
        # The graph is dense, so its words are capped as candidates are.
        commonest = np.argsort(-np.bincount(content.nodes), kind="stable")[:MAX_CANDIDATES]
        kept, scores = np.isin(content.nodes, commonest), np.zeros(len(content.stems))
        present, nodes = np.unique(content.nodes[kept], return_inverse=True)
        scores[present] = rank(topic_graph(content.positions[kept], nodes, len(present)))
        return scores

    candidates = candidates_of(tagged)
    return list(map(candidates.written, summed(candidates, stem_scores(tagged, weigh))[0]))


def upper_bound(
    tagged: DocumentGroup, gold: Sequence[Set[Stems]], language: str, top: int
) -> list[str]:
    """Returns TopicRank's best topics, each shown by a gold phrase if it holds one."""
    candidates = candidates_of(tagged)
    if not candidates.keys:
        return []
    ranked = rank_topics(candidates)
    wanted = set().union(*gold)
    chosen = []
    for topic in best_first(ranked.scores)[:top]:
        members = np.flatnonzero(ranked.topics == topic)
        phrases = [candidates.written(int(each)) for each in members]
        chosen.append(next((p for p in phrases if stems_of(p, language) in wanted), phrases[0]))
    return chosen
