"""The default method: TopicRank on a language's noun phrases, then a scorer's choice among them."""

from functools import partial

import numpy as np

from enricher.extraction.candidates.name_variants import name_variants
from enricher.extraction.candidates.noun_phrases import grammar_spans
from enricher.extraction.candidates.phrases import gather
from enricher.extraction.candidates.requests import with_problems
from enricher.extraction.candidates.token_classes import token_classes
from enricher.extraction.explanation import scorer_reasons
from enricher.extraction.filler import without_filler
from enricher.extraction.key_weights import weighed
from enricher.extraction.methods.topicrank import rank_by_topics
from enricher.extraction.ranking import KEYS_IN_ALL, Context, Ranking
from enricher.extraction.scoring.choice import choose_rated, worth_listing
from enricher.extraction.scoring.features.table import feature_table
from enricher.extraction.scoring.pool import Pool, pool_of
from enricher.extraction.scoring.scorer import shipped_scorer
from enricher.extraction.topicrank.algorithm import rank_topics
from enricher.keys.group import DocumentGroup


def rank(group: DocumentGroup, context: Context) -> Ranking:
    options, pool = context.options, find_pool(group, context)
    scorer = context.scorer or shipped_scorer(group.language)
    if not pool.phrases.keys:
        return rank_by_topics(pool.ranked, context)
    features = feature_table(pool)
    ratings = scorer(features, pool.phrases.bounds.tolist())
    seen = context.key_weights.evidence(ratings, pool.phrases) if context.key_weights else None
    ratings = weighed(ratings, pool.phrases, context.key_weights, seen)
    choices = choose_rated(pool, ratings, options.selection, max(options.top, KEYS_IN_ALL))
    chosen, scores = (np.array(column) for column in list(zip(*choices, strict=True))[:2])
    eligible = worth_listing(pool, chosen, scores)
    if seen:
        eligible = without_filler(eligible, pool.phrases, seen, chosen)
        order = np.lexsort((~eligible[chosen], pool.phrases.documents[chosen]))
        chosen, scores, choices = chosen[order], scores[order], [choices[at] for at in order]
    reasons = partial(scorer_reasons, pool, features, choices, scorer, context)
    return Ranking(pool.phrases, chosen, scores, reasons, pool.ranked, eligible)


def find_pool(group: DocumentGroup, context: Context) -> Pool:
    """Returns the phrases that the scorer rates, with the ranked topics of the candidates."""
    classes = token_classes(group)
    spans = with_problems(group, grammar_spans(group, classes))
    settled = context.key_rules.settle(group, spans, name_variants(group, classes, spans))
    ranked = rank_topics(gather(group, settled.spans, settled.listed))
    return pool_of(ranked, classes, settled)
