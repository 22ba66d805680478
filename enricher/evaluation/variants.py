"""The TopicRank paper's three ablations and its upper bound. They explain; nobody deploys them."""

from collections.abc import Callable, Sequence, Set

import numpy as np
from numpy.typing import NDArray

from enricher.evaluation.measures import Stems, stems_of
from enricher.extraction.candidates.spans import (
    MAX_CANDIDATES,
    Candidates,
    capped,
    gather,
    published_spans,
)
from enricher.extraction.candidates.vocabulary import Matcher
from enricher.extraction.methods.baselines import SINGLERANK_WINDOW, by_words
from enricher.extraction.methods.word_graph import content_words, rank_undirected, window_graph
from enricher.extraction.topicrank.algorithm import rank_topics
from enricher.extraction.topicrank.graph import topic_graph
from enricher.extraction.topicrank.ranking import best_first, rank
from enricher.extraction.topicrank.selection import select
from enricher.extraction.topicrank.topics import find_topics
from enricher.extractor import Tagged
from enricher.options import Vocabulary


def candidates_of(tagged: Tagged) -> Candidates:
    """By the published rule."""
    return gather(
        tagged.tokens, tagged.lexicon, capped(published_spans(tagged.tokens, tagged.lexicon))
    )


def with_phrases(tagged: Tagged) -> list[str]:
    """SingleRank with candidates for nodes."""
    candidates = candidates_of(tagged)
    return _by_groups(tagged, candidates, np.arange(len(candidates.keys)))


def with_topics(tagged: Tagged) -> list[str]:
    """SingleRank with topics for nodes."""
    candidates = candidates_of(tagged)
    return _by_groups(tagged, candidates, find_topics(candidates.stems))


def _by_groups(tagged: Tagged, candidates: Candidates, groups: NDArray[np.intp]) -> list[str]:
    firsts = select(candidates, groups, "first")
    nodes = groups[candidates.owners]
    graph = window_graph(candidates.starts, nodes, len(firsts), SINGLERANK_WINDOW)
    order = best_first(rank_undirected(graph))
    return [candidates.phrase(firsts[group], tagged.tokens) for group in order]


def with_complete_graph(tagged: Tagged) -> list[str]:
    """SingleRank with TopicRank's edges between its words."""
    tokens, lexicon = tagged.tokens, tagged.lexicon
    content = content_words(tokens, lexicon)
    if not content.stems:
        return []
    # The graph is dense, so its words are capped as candidates are.
    commonest = np.argsort(-np.bincount(content.owners), kind="stable")[:MAX_CANDIDATES]
    kept = np.isin(content.owners, commonest)
    present, nodes = np.unique(content.owners[kept], return_inverse=True)
    scores = rank(topic_graph(content.positions[kept], nodes, len(present)))
    stems = [content.stems[each] for each in present]
    ranking = by_words(tokens, lexicon, Matcher(Vocabulary(), lexicon), stems, scores)
    return [ranking.candidates.phrase(each, tokens) for each, _ in ranking.chosen]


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
        phrases = [candidates.phrase(int(each), tagged.tokens) for each in members]
        chosen.append(next((p for p in phrases if stems_of(p, language) in wanted), phrases[0]))
    return chosen


ABLATIONS: dict[str, Callable[[Tagged], list[str]]] = {
    "singlerank+phrases": with_phrases,
    "singlerank+topics": with_topics,
    "singlerank+complete": with_complete_graph,
}
