"""TopicRank on a language's own noun phrases, then a scorer's choice among them."""

from functools import partial

import numpy as np

from enricher.extraction.candidates.names import name_variants
from enricher.extraction.candidates.phrases import gather
from enricher.extraction.candidates.spans import phrase_spans
from enricher.extraction.candidates.token_classes import token_classes
from enricher.extraction.explanation import scorer_reasons
from enricher.extraction.key_weights import weighed
from enricher.extraction.methods.topicrank import by_topics
from enricher.extraction.ranking import KEYS_IN_ALL, Context, Ranking
from enricher.extraction.scoring.choice import choose_rated
from enricher.extraction.scoring.features import with_features
from enricher.extraction.scoring.pool import Pool, pool_of
from enricher.extraction.topicrank.algorithm import rank_topics
from enricher.keys.group import DocumentGroup


def rank(batch: DocumentGroup, context: Context) -> Ranking:
    options, scorer, pool = context.options, context.scorer, find_pool(batch, context)
    if scorer is None or not pool.phrases.keys:
        return by_topics(pool.ranked, context)
    featured = with_features(pool)
    ratings = scorer(featured.features, pool.phrases.bounds.tolist())
    ratings = weighed(ratings, pool.phrases, context.weights)
    choices = choose_rated(pool, ratings, options.selection, max(options.top, KEYS_IN_ALL))
    chosen, scores, _ = zip(*choices, strict=True)
    reasons = partial(
        scorer_reasons, featured, scorer, choices, options.selection, context.weights or {}
    )
    return Ranking(pool.phrases, np.array(chosen), np.array(scores), reasons, pool.ranked)


def find_pool(batch: DocumentGroup, context: Context) -> Pool:
    classes = token_classes(batch)
    spans = phrase_spans(batch, classes)
    matches = context.matcher.apply(batch, spans, name_variants(batch, classes, spans))
    return pool_of(rank_topics(gather(batch, matches.spans, matches.listed)), classes, matches)
