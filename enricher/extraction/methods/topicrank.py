"""TopicRank as published: one candidate from each topic, in the order of the topics' ranks."""

from functools import partial

from enricher.extraction.candidates.phrases import gather
from enricher.extraction.candidates.spans import published_spans
from enricher.extraction.explanation import topicrank_reasons
from enricher.extraction.ranking import Context, Ranking
from enricher.extraction.topicrank.algorithm import RankedTopics, choose, rank_topics
from enricher.keys.group import DocumentGroup


def rank(batch: DocumentGroup, context: Context) -> Ranking:
    spans, listed, *_ = context.matcher.apply(batch, published_spans(batch))
    return by_topics(rank_topics(gather(batch, spans, listed)), context)


def by_topics(ranked: RankedTopics, context: Context) -> Ranking:
    selection = context.options.selection
    chosen, scores = choose(ranked, selection, context.weights)
    reasons = partial(topicrank_reasons, ranked, chosen, selection)
    return Ranking(ranked.candidates, chosen, scores, reasons, ranked)
