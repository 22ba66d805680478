"""Documents from JSON: plain objects, search hits and responses, and bulk requests."""

import re
from collections.abc import Iterator
from typing import Any

from enricher.files.json_values import line_values, streamed_values
from enricher.files.records import Origin, Record, stated_id

_JSON = re.compile(r'\s*+(?:\{|\[\s*+[{\]"]|\[\[\[|[^\n]*+\n\s*+\{"[^\n]*\}$)', re.MULTILINE)
# An array of objects, or an object whose first line leaves it open for the second to go on.
_SPANS_LINES = re.compile(r'\s*+(?:\[(?:\s*+[{\]]|[ \t]*+\n)|\{[^\n]*+(?<!\})\n++[ \t]*+["}])')


def looks_like_json(head: str) -> bool:
    """For input with no telling name. A bad first line does not turn JSON Lines into prose."""
    return _JSON.match(head) is not None


def json_documents(head: str, pieces: Iterator[str], origin: Origin) -> Iterator[Record]:
    """The layout is told from `head`, the first lines: people give both kinds either suffix."""
    values = streamed_values if _SPANS_LINES.match(head) else line_values
    last_line = on_line = 0
    bulk_id, bulk_line = None, 0
    for line, value in values(pieces, origin):
        if (action := _bulk_action(value)) is not None:
            bulk_id, bulk_line = stated_id(action), line + 1
            continue
        for record in _records(value):
            if not isinstance(record, dict):
                origin.report(line, 'not a JSON object. Write a document as {"text": "..."}.')
                continue
            on_line, last_line = on_line + 1 if line == last_line else 1, line
            place = f"{origin.name}:{line}" + (f"#{on_line}" if on_line > 1 else "")
            outer_id = bulk_id if line == bulk_line else None
            if isinstance(source := record.get("_source"), dict):
                outer_id, record = stated_id(record), source
            yield Record(outer_id or stated_id(record) or place, record)


def _bulk_action(value: Any) -> dict[str, Any] | None:
    if not isinstance(value, dict) or len(value) != 1:
        return None
    action = value.get("index", value.get("create"))
    is_action = isinstance(action, dict) and (not action or "_id" in action or "_index" in action)
    return action if is_action else None


def _records(value: Any) -> list[Any]:
    """The hits of a search response, the documents of an API request, or the value alone."""
    if isinstance(value, dict):
        hits = value.get("hits")
        if isinstance(hits, dict) and isinstance(found := hits.get("hits"), list):
            return found
        if len(value) == 1 and isinstance(found := value.get("documents", value.get("docs")), list):
            return found
    return [value]
