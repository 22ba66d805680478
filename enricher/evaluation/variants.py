"""The TopicRank paper's three ablations and its upper bound. They explain; nobody deploys them."""

from collections.abc import Sequence, Set

import numpy as np

from enricher.arrays import Doubles, Indices
from enricher.evaluation.measures import Stems, stems_of
from enricher.extraction.candidates.phrases import MAX_CANDIDATES, Phrases, gather
from enricher.extraction.candidates.spans import published_spans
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
from enricher.extractor import Tagged
from enricher.keys.group import DocumentGroup


def candidates_of(tagged: Tagged) -> Phrases:
    """The candidates by the published rule."""
    batch = DocumentGroup(tagged.tokens, tagged.lexicon)
    return gather(batch, published_spans(batch))


def with_phrases(tagged: Tagged) -> list[str]:
    """SingleRank with candidates for nodes."""
    candidates = candidates_of(tagged)
    return _by_groups(candidates, np.arange(len(candidates.keys)))


def with_topics(tagged: Tagged) -> list[str]:
    """SingleRank with topics for nodes."""
    candidates = candidates_of(tagged)
    return _by_groups(candidates, find_topics(candidates.stems, candidates.bounds))


def _by_groups(candidates: Phrases, groups: Indices) -> list[str]:
    firsts = select(candidates, groups, "first")
    nodes = groups[candidates.owners]
    graph = window_graph(candidates.starts, nodes, len(firsts), WINDOW)
    order = best_first(rank_undirected(graph))
    return [candidates.phrase(firsts[group]) for group in order]


def with_complete_graph(tagged: Tagged) -> list[str]:
    """SingleRank with TopicRank's edges between its words."""

    def weigh(content: ContentWords) -> Doubles:
        # The graph is dense, so its words are capped as candidates are.
        commonest = np.argsort(-np.bincount(content.owners), kind="stable")[:MAX_CANDIDATES]
        kept, scores = np.isin(content.owners, commonest), np.zeros(len(content.stems))
        present, nodes = np.unique(content.owners[kept], return_inverse=True)
        scores[present] = rank(topic_graph(content.positions[kept], nodes, len(present)))
        return scores

    candidates = candidates_of(tagged)
    return list(map(candidates.phrase, summed(candidates, stem_scores(candidates.batch, weigh))[0]))


def upper_bound(tagged: Tagged, gold: Sequence[Set[Stems]], language: str, top: int) -> list[str]:
    """TopicRank's best topics, each shown by a gold phrase if it holds one."""
    candidates = candidates_of(tagged)
    if not candidates.keys:
        return []
    ranked = rank_topics(candidates)
    wanted = set().union(*gold)
    chosen = []
    for topic in best_first(ranked.scores)[:top]:
        members = np.flatnonzero(ranked.topics == topic)
        phrases = [candidates.phrase(int(each)) for each in members]
        chosen.append(next((p for p in phrases if stems_of(p, language) in wanted), phrases[0]))
    return chosen
