"""TopicRank as published: one candidate from each topic, in the order of the topics' ranks."""

from functools import partial

from enricher.extraction.candidates.noun_phrases import published_spans
from enricher.extraction.candidates.phrases import gather
from enricher.extraction.explanation import topicrank_reasons
from enricher.extraction.ranking import Context, Ranking
from enricher.extraction.topicrank.algorithm import RankedTopics, choose, rank_topics
from enricher.keys.group import DocumentGroup


def rank(group: DocumentGroup, context: Context) -> Ranking:
    settled = context.key_rules.settle(group, published_spans(group))
    return rank_by_topics(rank_topics(gather(group, settled.spans, settled.listed)), context)


def rank_by_topics(ranked: RankedTopics, context: Context) -> Ranking:
    """Returns one candidate from each topic, in the topics' order."""
    selection = context.options.selection
    chosen, scores = choose(ranked, selection, context.key_weights)
    reasons = partial(topicrank_reasons, ranked, chosen, selection)
    return Ranking(ranked.candidates, chosen, scores, reasons, ranked)
