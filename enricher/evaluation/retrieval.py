"""How well a search ranks the relevant documents: MAP@1000 and nDCG@10, as trec_eval has them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from enricher.evaluation.beir import JudgedQuery
from enricher.search import expansion
from enricher.search.expanding import USUAL
from enricher.search.selection import select
from enricher.search.view import View

DEPTH = 1000
_TOP = 10


class Quality(NamedTuple):
    """MAP and nDCG, averaged over the queries."""

    map: float
    ndcg: float


def measure(queries: Sequence[JudgedQuery], ranking: Callable[[str], Sequence[str]]) -> Quality:
    """The quality of a `ranking`, which gives the ids that a query's text finds, best first."""
    ranked = [(ranking(query.text), query.relevant) for query in queries]
    return Quality(
        fmean(average_precision(*each) for each in ranked), fmean(ndcg(*each) for each in ranked)
    )


def ranked_ids(view: View, expanded: bool, text: str) -> list[str]:
    """The ids as `KeyphraseIndex.search` ranks them, without the cost of their sources."""
    _, answer = expansion.run(
        view,
        select(text).settled(view),
        USUAL if expanded else None,
        lambda query, _: view.search(query, size=DEPTH, _source=False),
    )
    return [hit["_id"] for hit in answer["hits"]["hits"]]


def average_precision(ids: Sequence[str], relevant: Mapping[str, float]) -> float:
    ranks = [rank for rank, id in enumerate(ids[:DEPTH], 1) if id in relevant]
    return sum(hits_so_far / rank for hits_so_far, rank in enumerate(ranks, 1)) / len(relevant)


def ndcg(ids: Sequence[str], relevant: Mapping[str, float]) -> float:
    ideal = sorted(relevant.values(), reverse=True)[:_TOP]
    return _discounted(relevant.get(id, 0) for id in ids[:_TOP]) / _discounted(ideal)


def _discounted(grades: Iterable[float]) -> float:
    return sum(grade / math.log2(rank + 1) for rank, grade in enumerate(grades, 1))
