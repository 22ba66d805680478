"""A collection's date field, and the periods into which its dates fall."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from enricher.engine.documents import all_of
from enricher.errors import UsageError
from enricher.search.period_names import AUTO_PERIOD, PERIOD_DAYS
from enricher.search.tag_fields import buckets
from enricher.search.view import View
from enricher.types import Json

# `auto` takes the shortest period that gives no more than this many.
_USUAL_PERIODS = 72
# Of more periods than this, the latest are counted.
MOST_PERIODS = 366
_DAY = 86_400_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# The years 1 and 9999, beyond which Python has no dates.
_EARLIEST, _LATEST = -719_162 * _DAY, 2_932_896 * _DAY


class Calendar(NamedTuple):
    """The periods of a date `field` from the `first` millisecond to the `last`."""

    field: str
    period: str
    first: int
    last: int

    @property
    def dated(self) -> Json:
        """A query for the documents in these periods."""
        bounds = {"gte": self.first, "lte": self.last, "format": "epoch_millis"}
        return {"range": {self.field: bounds}}

    def histogram(self, with_empty: bool = False) -> Json:
        """Returns the aggregation that counts by period. A document can have dates outside them."""
        counted = {"field": self.field, "calendar_interval": self.period}
        # The engine rounds the upper bound down, and leaves out the period that starts there.
        beyond = _start_of(self.last, self.period) + int(1.5 * PERIOD_DAYS[self.period] * _DAY)
        bounds = {"min": _start_of(self.first, self.period), "max": beyond}
        options = {"min_doc_count": int(not with_empty), "hard_bounds": bounds}
        return {"date_histogram": counted | options | {"format": "epoch_millis"}}

    def described(self, start: int) -> Json:
        """Returns the day on which a period starts, in UTC, and whether it has `finished`."""
        now = int(datetime.now(UTC).timestamp() * 1000)
        day = _moment(start).date().isoformat()
        return {"start": day, "finished": start < _start_of(now, self.period)}


def date_field_of(view: View, named: str | None) -> str:
    """Returns the date field to count by. Raises UsageError unless one is named or there is one.

    A field that none of the view's documents has is not offered, as it may be another tenant's.
    """
    having = {name: {"exists": {"field": name}} for name in sorted(view.date_fields)}
    usable = [
        name for name in having if named in (None, name) and view.count_up_to(1, having[name])
    ]
    if len(usable) == 1:
        return usable[0]
    usable = usable or [name for name in having if view.count_up_to(1, having[name])]
    if not usable:
        raise UsageError(
            f"No document of {view.name!r} has a date. Trends need a field of the type `date`."
        )
    problem = f"no dates in {named!r:.100}" if named else "several date fields"
    raise UsageError(
        f"{view.name!r} has {problem}. Name one with --date-field, or `date_field`: "
        f"{', '.join(usable)}."
    )


def calendar_of(view: View, query: Json, field: str, period: str) -> Calendar | None:
    """Returns the periods that the matches' dates span, or None if no match has a date.

    A date far from nearly all others, such as 1970 or 9999 for "unknown", is left out.
    """
    aggs = {
        "all": {"stats": {"field": field}},
        "usual": {"percentiles": {"field": field, "percents": [5, 95], "keyed": False}},
    }
    found = view.search(query, size=0, aggs=aggs)["aggregations"]
    if not found["all"]["count"]:
        return None
    low, high = (each["value"] for each in found["usual"]["values"])
    margin = 2 * max(high - low, 365 * _DAY)
    first = int(max(found["all"]["min"], low - margin, _EARLIEST))
    last = int(min(found["all"]["max"], high + margin, _LATEST))
    if (first, last) != (found["all"]["min"], found["all"]["max"]):
        inside = all_of(query, Calendar(field, period, first, last).dated)
        kept = view.search(inside, size=0, aggs={"all": aggs["all"]})["aggregations"]["all"]
        first, last = int(max(first, kept["min"] or 0)), int(min(last, kept["max"] or 0))
    if period == AUTO_PERIOD:
        days = (last - first) / _DAY
        period = next((p for p, n in PERIOD_DAYS.items() if days <= n * _USUAL_PERIODS), "year")
    earliest = last - int((MOST_PERIODS - 1) * PERIOD_DAYS[period] * _DAY)
    return Calendar(field, period, first if first > earliest else _start_of(earliest, period), last)


def by_period(bucket: Json) -> dict[int, int]:
    """Returns the counts of a `histogram` that was asked for as "periods", by their starts."""
    return {e["key"]: e["doc_count"] for e in buckets({"aggregations": bucket}, "periods")}


def _moment(milliseconds: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=milliseconds)


def _start_of(milliseconds: int, period: str) -> int:
    day = _moment(milliseconds).replace(hour=0, minute=0, second=0, microsecond=0)
    starts = {
        "day": day,
        "week": day - timedelta(days=min(day.weekday(), day.toordinal() - 1)),
        "month": day.replace(day=1),
        "quarter": day.replace(month=day.month - (day.month - 1) % 3, day=1),
        "year": day.replace(month=1, day=1),
    }
    return (starts[period] - _EPOCH) // timedelta(milliseconds=1)
