"""Query expansion: the best hits' keyphrases reorder the matches, and admit a few more.

It also finds the documents that write the query in another form.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import median_low
from typing import TypeVar

from enricher.engine.documents import all_of, any_of
from enricher.enrichment.hashing import short_hash
from enricher.enrichment.output_fields import THEME
from enricher.search import feedback, matching, tag_fields
from enricher.search.constraints import take_apart
from enricher.search.expanding import Expanding
from enricher.search.feedback import Word
from enricher.search.other_forms import other_forms
from enricher.search.selection import Selection
from enricher.search.tags import stemmed, tags_of, words
from enricher.search.typed import MOST
from enricher.search.view import QueryTooLongError, View
from enricher.types import Json

# How many of the best hits suggest words.
FEEDBACK_HITS = 10
# The agreement among the best hits from which added words begin to count, and count in full: in
# reordering, and in admitting documents.
REORDERING, ADMITTING = (0.005, 0.04), (0.07, 0.4)
# A document is admitted if the hits' shared new words score it this share of their median hit.
CLOSENESS = 1 / 3
# At most as many are admitted as match, but within these bounds.
ADMITTED = (5, 20)
# It must also be in a theme that has this share of the best hits.
_CHIEF_THEME = 0.3
# Where hits need most of a long query's words, up to this many that have fewer are admitted.
NEAR_MISSES = 300
# The name of the unexpanded query, which a hit's `matched_queries` holds unless it was added.
PLAIN = "unexpanded"

# The most clauses in an expanded query. The engines' default limit is 1,024, and the rest is room
# for filters.
_CLAUSES = 900
# How many more words than wanted are counted, as some turn out to be too common.
_SPARE_WORDS = 20
# How many documents of each shard are looked at to tell how common a word is.
_COUNTED_A_SHARD = 5000

Search = Callable[..., Json]
T = TypeVar("T")


@dataclass(frozen=True)
class Expansion:
    """A query, and any words added to it: heaviest first, with weights that sum to 1."""

    query: Json
    terms: dict[str, float] = field(default_factory=dict)

    def listed(self) -> list[Json]:
        return [{"term": term, "weight": weight} for term, weight in self.terms.items()]

    def has_added(self, hit: Json) -> bool:
        return bool(self.terms) and PLAIN not in hit.get("matched_queries", ())


def run(
    view: View, selection: Selection, how: Expanding | None, ask: Callable[[Json, list[str]], T]
) -> tuple[Expansion, T]:
    """Returns the expansion that was used, and what `ask` answers to its query and terms.

    The selection must be `settled`. The query is expanded if `how` is given and there are words to
    add. The selection's keys only filter the result, so a facet's count is the total that choosing
    it gives.
    """
    # An analyzer can make many clauses of one word, and a cluster can lower the limit.
    with suppress(QueryTooLongError):
        if how and how.weight and (expansion := _expanded(view, replace(selection, keys=()), how)):
            ordered = selection.best_first(view, expansion.query)
            return expansion, ask(selection.filtered(view, ordered), list(expansion.terms))
    plain = selection.as_query(view)
    return Expansion(plain), ask(selection.best_first(view, plain), [])


def _expanded(view: View, selection: Selection, how: Expanding) -> Expansion | None:
    """Returns the expanded query, or None if there is nothing to add."""
    parts = take_apart(selection.query, view.fields)
    quoted = map(view.fields.match_phrase, selection.needed_phrases)
    held = [*filter(None, [parts.constraint]), *quoted]
    constraint = all_of(*held) if held else None
    forms = other_forms(view, selection)[: how.terms] if how.reach != "reorder" else []
    plain = selection.as_query(view)
    matches: Json = {"bool": {"must": plain, "_name": PLAIN}}
    if forms:
        others = [{"bool": {"must": f.query, "filter": all_of(selection.query)}} for f in forms]
        matches = {"dis_max": {"queries": [matches, *others]}}
    fewer = replace(how, terms=how.terms - len(forms))
    texts = [selection.text, *parts.texts]
    query, weights = _with_words(view, selection, texts, matches, constraint, fewer)
    # Another form says as much as the best of the words.
    weights = dict.fromkeys((f.text for f in forms), max(weights.values(), default=1)) | weights
    total = sum(weights.values())
    terms = {term: round(weight / total, 4) for term, weight in weights.items()}
    return Expansion(query, dict(sorted(terms.items(), key=lambda e: -e[1]))) if terms else None


def _with_words(
    view: View,
    selection: Selection,
    texts: Sequence[str],
    matches: Json,
    constraint: Json | None,
    how: Expanding,
) -> tuple[Json, dict[str, float]]:
    """Returns a query for the matches with the words of their best hits, and the new words."""
    length, fields = max(len(words(text)) for text in texts), max(view.fields.count, 1)
    room = (_CLAUSES - max(matching.clauses_of(view, selection.typed), length * fields)) // fields
    if not length or room <= 0:
        return matches, {}
    # Copies of a shard score differently, and the same words must always get the same expansion.
    search = partial(view.search, preference=short_hash(texts))
    best = search(
        matches,
        size=min(FEEDBACK_HITS, view.result_window),
        track_total_hits=ADMITTED[1],
        _source=view.profile.output.names,
    )["hits"]
    suggested, hits = _suggested(view, best["hits"], texts)
    if not suggested:
        return matches, {}
    counted = _counted(view, search, _with_new(suggested, how.terms + _SPARE_WORDS))
    suggested = feedback.not_everywhere(suggested, *counted)
    agreement = feedback.agreement(suggested, hits)
    chosen = _with_new(feedback.by_rarity(suggested, *counted), how.terms)[:room]
    new, influence = [each for each in chosen if not each.asked], _ramp(agreement, *REORDERING)
    if not (new and influence):
        return matches, {}
    # A query's score grows with its length, and the added words must keep their share of it.
    scale = influence * length * how.weight / (1 - how.weight) / sum(each.weight for each in chosen)
    clauses = {w: view.fields.match_term(w.text, round(scale * w.weight, 4)) for w in chosen}
    added = list(clauses.values())
    if how.reach == "unbounded":
        query = any_of([matches, *added])
        query["bool"] |= {"filter": constraint} if constraint else {}
    else:
        if how.reach == "reorder":
            close = []
        elif selection.rule == MOST:
            close = _near_misses(view, search, selection, matches, constraint, added)
        else:
            most = round(_ramp(agreement, *ADMITTING) * max(best["total"]["value"], ADMITTED[0]))
            shared = [clauses[each] for each in new if each.hits >= min(hits, 2)]
            among = all_of(constraint, _in_themes_of(view, best["hits"]))
            close = _close(view, search, matches, among, shared, best["hits"], most)
        if close:
            scored = [matching.scored(view, selection.typed)] if selection.rule == MOST else []
            admitted = {"filter": all_of(_among(view, close), constraint), "should": scored}
            matches = {"dis_max": {"queries": [matches, {"bool": admitted}]}}
        query = {"bool": {"must": matches, "should": added}}
    return query, {each.text: each.weight for each in new}


def _suggested(view: View, hits: Sequence[Json], texts: Sequence[str]) -> tuple[list[Word], int]:
    """The words of the hits' tags, and how many hits have tags."""
    tagged = [(hit["_score"] or 0, tags_of(view.profile, hit.get("_source", {}))) for hit in hits]
    tagged = [each for each in tagged if each[1].keys]
    languages = {tags.language for _, tags in tagged}
    asked = {stem for text in texts for code in languages for _, stem in stemmed(text, code)}
    return feedback.suggested(tagged, asked), len(tagged)


def _ramp(value: float, least: float, full: float) -> float:
    """Returns 0 up to `least`, 1 from `full` on, and a straight line between."""
    return max(0, min(1, (value - least) / (full - least)))


def _with_new(candidates: Sequence[Word], most: int) -> list[Word]:
    """Returns the leading words, stopping once `most` of them are new to the query."""
    new = [at for at, each in enumerate(candidates) if not each.asked]
    return list(candidates[: new[most] if len(new) > most else None])


def _counted(view: View, search: Search, candidates: Sequence[Word]) -> tuple[dict[str, int], int]:
    """How many of each shard's first documents hold each word, and how many were counted."""
    filters = [view.fields.match_term(each.text, 1) for each in candidates]
    answer = search(
        {"match_all": {}},
        size=0,
        terminate_after=_COUNTED_A_SHARD,
        aggs={"words": {"filters": {"filters": [{"match_all": {}}, *filters]}}},
    )
    documents, *counts = (each["doc_count"] for each in answer["aggregations"]["words"]["buckets"])
    return {each.text: count for each, count in zip(candidates, counts, strict=True)}, documents


def _close(
    view: View,
    search: Search,
    plain: Json,
    constraint: Json | None,
    added: list[Json],
    best: list[Json],
    most: int,
) -> list[Json]:
    """Returns up to `most` hits to admit, which the plain query does not match.

    The added words must score them at least `CLOSENESS` of what they score the median `best` hit.
    """
    if not (most and added):
        return []
    either = any_of([_among(view, best), {"bool": {"must_not": plain}}])
    hits = search(
        {"bool": {"must": any_of(added), "filter": all_of(either, constraint)}},
        size=min(most + len(best), view.result_window),
        track_total_hits=False,
        _source=False,
    )["hits"]["hits"]
    # One of the best that is not listed scores less than all who are.
    scores = {(hit["_index"], hit["_id"]): 0.0 for hit in best}
    others = [hit for hit in hits if (hit["_index"], hit["_id"]) not in scores]
    scores |= {key: h["_score"] for h in hits if (key := (h["_index"], h["_id"])) in scores}
    least = CLOSENESS * median_low(scores.values())
    return [hit for hit in others if hit["_score"] >= least][:most]


def _near_misses(
    view: View,
    search: Search,
    selection: Selection,
    plain: Json,
    constraint: Json | None,
    added: list[Json],
) -> list[Json]:
    """Returns the best hits, by the added words too, that have too few of a long query's words."""
    some = {"must": matching.scored(view, selection.typed), "should": added}
    answer = search(
        {"bool": some | {"must_not": plain, "filter": all_of(constraint)}},
        size=min(NEAR_MISSES, view.result_window),
        track_total_hits=False,
        _source=False,
    )
    return list(answer["hits"]["hits"])


def _in_themes_of(view: View, hits: Sequence[Json]) -> Json | None:
    """Returns a query for the documents in the hits' chief themes, or None if they have none."""
    if THEME not in tag_fields.in_use(view):
        return None
    stored = (tag_fields.of_hit(view, hit.get("_source", {}))[THEME] for hit in hits)
    counts = Counter(theme["id"] for theme in stored if theme)
    chief = [id for id, count in counts.items() if count >= _CHIEF_THEME * counts.total()]
    values = view.shown.theme_values(chief)
    return tag_fields.having_any(view, {THEME: values}) if counts else None


def _among(view: View, hits: Sequence[Json]) -> Json:
    """A query for just these hits. Two indices may use one id."""
    ids: dict[str, list[str]] = {}
    for hit in hits:
        ids.setdefault(hit["_index"], []).append(hit["_id"])
    by_index = [{"ids": {"values": sorted(each)}} for each in ids.values()]
    if len(view.indices) == 1:
        return by_index[0]
    return any_of(
        all_of({"term": {"_index": name}}, q) for name, q in zip(ids, by_index, strict=True)
    )
