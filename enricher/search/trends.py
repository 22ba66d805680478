"""A field's values counted by period, and those whose share of the collection rose or fell."""

from collections.abc import Sequence
from typing import NamedTuple

from enricher.engine.documents import all_of
from enricher.errors import UsageError
from enricher.search import counts, tag_fields
from enricher.search.constraints import take_apart
from enricher.search.period_names import PERIODS
from enricher.search.periods import Calendar, by_period, calendar_of, date_field_of
from enricher.search.selection import Selection
from enricher.search.view import View
from enricher.types import Json

# So many of the commonest values are tested: of all the periods, and of each late stretch of them.
_TESTED = 500
# The late stretches, as shares of the periods. A new value may be common only there.
_LATE = (1 / 4, 1 / 16)
# The share of the false alarms that is left to the values which are common only there.
_LATE_CLAIM = 0.2
# A value on fewer documents cannot change beyond chance.
_FEWEST = 4
# One request asks for this many buckets, well within the engines' limit on those.
_MOST_BUCKETS = 30_000


class Counting(NamedTuple):
    """Which `field` to count, by which `date_field` and `period`, and how many values to list."""

    field: str
    date_field: str | None
    period: str
    size: int


def trends(view: View, selection: Selection, asked: Counting) -> Json:
    """Returns the `periods`, the commonest `values`, and those that `rose` or `fell`.

    The collection is what the caller's own filters leave, less what has no tags yet.
    """
    from enricher.search.changes import changes  # It brings SciPy.

    if asked.period not in PERIODS:
        raise UsageError(f"period is {asked.period!r:.60}. Use one of: {', '.join(PERIODS)}.")
    field = asked.field
    tag_fields.path(view, field)  # It refuses a field that the profile lacks.
    date_field, matches = date_field_of(view, asked.date_field), selection.as_query(view)
    constraint = take_apart(selection.query, view.fields).constraint
    collection = all_of(constraint, view.profile.output.tagged_query)
    report: Json = {"field": field, "date_field": date_field, "period": asked.period}
    report |= {"periods": [], "values": [], "rose": [], "fell": []}
    if not (calendar := calendar_of(view, collection, date_field, asked.period)):
        return report
    collection = all_of(collection, calendar.dated)
    matches = all_of(matches, collection)
    periods, starts = _periods(view, calendar, collection, matches)
    commonest, common = _commonest(view, calendar, matches, field, starts, asked.size)
    series = _series(view, calendar, matches, field, commonest, starts)
    documents, finished = [e["documents"] for e in periods], sum(e["finished"] for e in periods)
    changed: dict[str, dict[str, Json]] = {"rose": {}, "fell": {}}
    most_tags = sum(each["total"] for each in periods) * view.profile.options.top
    claims = _claims(list(map(sum, series)), common, most_tags)
    for at, since, before, after in changes(series, documents, finished, claims):
        shares = {"before": round(before, 6), "after": round(after, 6)}
        listed = changed["rose" if after > before else "fell"]
        listed[commonest[at]] = {"since": periods[since]["start"], **shares}
    counted = {k: {"count": sum(s), "counts": s} for k, s in zip(commonest, series, strict=True)}
    changed["values"] = {key: {} for key in commonest}
    for name, chosen in changed.items():
        figures = {key: counted[key] | chosen[key] for key in list(chosen)[: asked.size]}
        report[name] = tag_fields.labelled(view, matches, {field: figures})[field]
    return report | {"period": calendar.period, "periods": periods}


def _periods(
    view: View, calendar: Calendar, collection: Json, matches: Json
) -> tuple[list[Json], list[int]]:
    """Returns each period with its `documents` and its `total` of matches, and their starts."""
    documents, totals = (
        by_period(view.search(query, size=0, aggs={"periods": histogram})["aggregations"])
        for query, histogram in (
            (collection, calendar.histogram(True)),
            (matches, calendar.histogram()),
        )
    )
    periods = [
        calendar.described(start) | {"documents": count, "total": totals.get(start, 0)}
        for start, count in documents.items()
    ]
    return periods, list(documents)


def _commonest(
    view: View, calendar: Calendar, matches: Json, field: str, starts: Sequence[int], size: int
) -> tuple[list[str], int]:
    """Returns the values to count, and how many of them, at the front, are the commonest of all."""
    whole = next(counts.deepening(view, matches, field, max(size, _TESTED)))
    ranked = sorted(whole.by_key, key=lambda key: (-whole.by_key[key], key))
    keys = ranked[: max(size, sum(count >= _FEWEST for count in whole.by_key.values()))]
    common = len(keys)
    for share in _LATE if whole.most_left >= _FEWEST else ():
        late = calendar._replace(first=starts[int(len(starts) * (1 - share))]).dated
        by_key = next(counts.deepening(view, all_of(matches, late), field, _TESTED)).by_key
        keys += sorted(key for key, count in by_key.items() if count >= _FEWEST)
    return list(dict.fromkeys(keys)), common


def _claims(totals: Sequence[int], common: int, most_tags: int) -> list[float]:
    """Returns each value's share of the false alarms: the more documents it has, the more.

    Those after the `common` ones were chosen for being late, among all of up to `most_tags`.
    """
    among_common = max(sum(totals[:common]), 1)
    return [
        *((1 - _LATE_CLAIM) * total / among_common for total in totals[:common]),
        *(_LATE_CLAIM * total / most_tags for total in totals[common:]),
    ]


def _series(
    view: View,
    calendar: Calendar,
    matches: Json,
    field: str,
    keys: Sequence[str],
    starts: Sequence[int],
) -> list[list[int]]:
    """Returns each value's count in each period."""
    inner = {"aggs": {"periods": calendar.histogram()}}
    # A tenant's stand-in is stored as several keys, and a document that has two must count once.
    standing_in = set(counts.stand_ins(view, field, None)).intersection(keys)
    plain, most = [k for k in keys if k not in standing_in], _MOST_BUCKETS // (len(starts) + 1)
    found: dict[str, dict[int, int]] = {}
    for part in (plain[start : start + most] for start in range(0, len(plain), most)):
        aggs = {field: tag_fields.over_keys(view, field, part) | inner}
        answer = view.search(tag_fields.having(view, matches, {field: part}), size=0, aggs=aggs)
        found |= {each["key"]: by_period(each) for each in tag_fields.buckets(answer, field)}
    for key in standing_in:
        holders = tag_fields.having(view, matches, {field: [key]})
        found[key] = by_period(view.search(holders, None, size=0, **inner)["aggregations"])
    return [[found.get(key, {}).get(start, 0) for start in starts] for key in keys]
