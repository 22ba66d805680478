"""Query expansion: the words of the best hits' keyphrases join the query."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from enricher.search.constraints import take_apart
from enricher.search.tags import Tags, stemmed, tags_of, words
from enricher.search.view import QueryTooLongError, View
from enricher.types import Json

FEEDBACK_HITS = 10
SHARPNESS = 4
TERMS = 30
EXPANSION_SHARE = 0.6
# The further keys have no stored score, so each takes this share of the lowest.
FURTHER_SHARE = 0.7

# The engines' default limit is 1,024; the rest is room for filters.
_CLAUSES = 900


@dataclass(frozen=True)
class Expansion:
    """An expanded query and its added words, heaviest first, with weights that sum to 1."""

    terms: dict[str, float]
    query: Json

    def listed(self) -> list[Json]:
        return [{"term": term, "weight": weight} for term, weight in self.terms.items()]


def search(view: View, query: Json, expanded: bool, **body: object) -> tuple[Expansion, Json]:
    """The expansion that was used, and the engine's answer."""
    if expanded and (widened := expand(view, query)).terms:
        # An analyzer can make many clauses of one word, and a cluster can lower the limit.
        with suppress(QueryTooLongError):
            return widened, view.search(widened.query, **body)
    return Expansion({}, query), view.search(query, **body)


def expand(view: View, query: Json) -> Expansion:
    """Expands a query, by one search. With no text, hits or tags, it comes back as it was."""
    parts = take_apart(query, view.fields)
    length = max((len(words(text)) for text in parts.texts), default=0)
    room = min(TERMS, _CLAUSES // max(view.fields.count, 1) - length)
    if not length or room <= 0:
        return Expansion({}, query)
    profile = view.profile
    hits = view.search(
        query,
        size=min(FEEDBACK_HITS, view.result_window),
        track_total_hits=False,
        _source=profile.output.names,
    )["hits"]["hits"]
    feedback = [(hit["_score"] or 0, tags_of(profile, hit.get("_source", {}))) for hit in hits]
    terms = weigh_terms(feedback, room)
    if not terms:
        return Expansion({}, query)
    # A query's score grows with its length, and the added words must keep their share of it.
    mass = length * EXPANSION_SHARE / (1 - EXPANSION_SHARE)
    added = [view.fields.match_term(term, round(mass * share, 4)) for term, share in terms.items()]
    widened: Json = {"should": [query, *added], "minimum_should_match": 1}
    if parts.constraint:
        widened["filter"] = parts.constraint
    return Expansion(terms, {"bool": widened})


def weigh_terms(feedback: Sequence[tuple[float, Tags]], most: int) -> dict[str, float]:
    """One word for each of the heaviest stems. `feedback` is each hit's score and tags."""
    top = max((score for score, _ in feedback), default=0)
    weights: dict[str, float] = {}
    spellings: dict[str, Counter[str]] = {}
    for score, tags in feedback:
        own: dict[str, float] = {}
        further = dict.fromkeys(tags.further, FURTHER_SHARE * min(tags.scores, default=0))
        for key, weight in (*zip(tags.keys, tags.scores, strict=True), *further.items()):
            for word, stem in stemmed(key, tags.language):
                own[stem] = own.get(stem, 0) + weight
                spellings.setdefault(stem, Counter())[word] += 1
        trust = (score / top if top else 1) ** SHARPNESS / (sum(own.values()) or 1)
        for stem, weight in own.items():
            weights[stem] = weights.get(stem, 0) + trust * weight
    best = sorted(weights, key=lambda stem: (-weights[stem], stem))[:most]
    total = sum(weights[stem] for stem in best) or 1
    shares = {spellings[s].most_common(1)[0][0]: round(weights[s] / total, 4) for s in best}
    return {word: share for word, share in shares.items() if share}
