"""TopicRank on a language's own noun phrases, then a scorer's choice among them."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import repeat

from enricher.extraction.candidates.spans import phrase_spans
from enricher.extraction.candidates.token_classes import token_classes
from enricher.extraction.explanation import scorer_reasons
from enricher.extraction.methods.topicrank import by_topics, rank_spans
from enricher.extraction.ranking import KEYS_IN_ALL, Context, Ranking
from enricher.extraction.scoring.choice import choose_rated
from enricher.extraction.scoring.features import FeaturedPhrases, with_features
from enricher.extraction.scoring.pool import pool_of
from enricher.text.tokens import Tokens


def rank(documents: Sequence[Tokens], context: Context) -> Iterator[Ranking | None]:
    options, lexicon, scorer = context.options, context.lexicon, context.scorer
    if scorer is None:
        return by_topics(documents, [phrase_spans(each, lexicon) for each in documents], context)
    rated = [(at, own, scorer(own.features)) for at, own in featurize(documents, context).items()]
    rankings = {}
    for at, featured, ratings in rated:
        pool = featured.pool
        chosen = choose_rated(pool, ratings, options.selection, max(options.top, KEYS_IN_ALL))
        reasons = partial(scorer_reasons, featured, scorer, chosen, options.selection)
        rankings[at] = Ranking(pool, [each[:2] for each in chosen], reasons, pool.ranked)
    return map(rankings.get, range(len(documents)))


def featurize(documents: Sequence[Tokens], context: Context) -> dict[int, FeaturedPhrases]:
    """Returns each document's phrases with their features, unless it has no candidate."""
    lexicon = context.lexicon
    classes = [token_classes(tokens, lexicon) for tokens in documents]
    ranked = rank_spans(
        documents, list(map(phrase_spans, documents, repeat(lexicon), classes)), context
    )
    pools = {at: pool_of(*own, lexicon, classes[at]) for at, own in ranked.items()}
    return {at: with_features(pool) for at, pool in pools.items()}
