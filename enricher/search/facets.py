"""Keyphrases counted over a result set: the commonest, and the distinctive."""

from collections.abc import Mapping, Sequence

from enricher.search import counts, tag_fields
from enricher.search.view import View
from enricher.types import Json

# Tags are sparse, so a higher floor would leave a small result set with nothing.
_LEAST_DISTINCTIVE = 2
# The commonest keys of the matches that are compared first with the other documents.
_FIRST_COMPARED = 500


def commonest(
    view: View,
    query: Json,
    sizes: Mapping[str, int],
    pattern: str | None = None,
    answer: Json | None = None,
) -> dict[str, list[Json]]:
    """Returns each field's commonest values among the matches, as many as `sizes` gives it.

    `pattern` and `answer` are as in `counts.deepening`.
    """
    figures = {}
    for field, size in sizes.items():
        for counted in counts.deepening(view, query, field, size, pattern, answer):
            best = _highest(counted.by_key, size)
            figures[field] = {key: {"count": counted.by_key[key]} for key in best}
            if _to_beat(counted.by_key, best, size) >= counted.most_left:
                break
    return tag_fields.labelled(view, query, figures)


def distinctive(
    view: View, query: Json, size: int, field: str, chosen: Sequence[tuple[str, str]]
) -> list[Json]:
    """Returns the keys that are commoner among the matches than in the whole view, by JLH score.

    The engine's `significant_terms` would count deleted copies, nested documents and what lies
    outside an alias, and would miss a key's documents on each shard where no match has it.
    """
    others = {"bool": {"must_not": query}}
    if not (other_documents := counts.total(view, others)):
        return []
    filters = [tag_fields.filter_for(view, *each) for each in chosen if each[0] == field]
    without = {key for each in filters for key in each["terms"][tag_fields.path(view, field)]}
    for counted in counts.deepening(view, query, field, max(size, _FIRST_COMPARED)):
        inside = {
            key: count
            for key, count in counted.by_key.items()
            if count >= _LEAST_DISTINCTIVE and key not in without
        }
        outside = counts.of_keys(view, others, field, inside)
        background = {key: count + outside.get(key, 0) for key, count in inside.items()}
        totals = counted.matches, counted.matches + other_documents
        scores = {key: _jlh(count, background[key], *totals) for key, count in inside.items()}
        best = [key for key in _highest(scores, size) if scores[key] > 0]
        # A key scores highest if no other document has it.
        left = counted.most_left
        if left < _LEAST_DISTINCTIVE or _to_beat(scores, best, size) >= _jlh(left, left, *totals):
            break
    figures = {
        key: {"count": inside[key], "background": background[key], "score": round(scores[key], 4)}
        for key in best
    }
    return tag_fields.labelled(view, query, {field: figures})[field]


def _jlh(count: int, background: int, matches: int, documents: int) -> float:
    """The rise in a key's share from all the documents to the matches, times the shares' ratio."""
    share, usual_share = count / matches, background / documents
    return (share - usual_share) * share / usual_share


def _highest(values: Mapping[str, float], size: int) -> list[str]:
    return sorted(values, key=lambda key: (-values[key], key))[:size]


def _to_beat(values: Mapping[str, float], best: Sequence[str], size: int) -> float:
    """The value that a further key would have to exceed to be among the best."""
    return values[best[-1]] if len(best) == size else 0
