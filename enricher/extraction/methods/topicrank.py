"""TopicRank as published: one candidate from each topic, in the order of the topics' ranks."""

from collections.abc import Iterator, Sequence
from functools import partial

from enricher.extraction.candidates.spans import Span, gather, published_spans
from enricher.extraction.candidates.vocabulary import VocabularyMatches
from enricher.extraction.explanation import topicrank_reasons
from enricher.extraction.ranking import Context, Ranking
from enricher.extraction.topicrank.algorithm import RankedTopics, choose, rank_topics
from enricher.text.tokens import Tokens


def rank(documents: Sequence[Tokens], context: Context) -> Iterator[Ranking | None]:
    spans = [published_spans(tokens, context.lexicon) for tokens in documents]
    return by_topics(documents, spans, context)


def by_topics(
    documents: Sequence[Tokens], spans: Sequence[Sequence[Span]], context: Context
) -> Iterator[Ranking | None]:
    """Ranks candidates made from any spans."""
    selection, rankings = context.options.selection, {}
    for at, (ranked, matches) in rank_spans(documents, spans, context).items():
        scored = choose(ranked, selection, matches.preferred, matches.named)
        reasons = partial(topicrank_reasons, ranked, scored, selection, matches)
        rankings[at] = Ranking(ranked.candidates, scored, reasons, ranked)
    return map(rankings.get, range(len(documents)))


def rank_spans(
    documents: Sequence[Tokens], spans: Sequence[Sequence[Span]], context: Context
) -> dict[int, tuple[RankedTopics, VocabularyMatches]]:
    """Applies the vocabulary and ranks the topics. Documents with no candidate are left out."""
    matched = enumerate(map(context.matcher.apply, documents, spans))
    matches = {at: own for at, own in matched if own.spans}
    gathered = [
        gather(documents[at], context.lexicon, own.spans, own.preferred)
        for at, own in matches.items()
    ]
    return {at: (own, matches[at]) for at, own in zip(matches, rank_topics(gathered), strict=True)}
