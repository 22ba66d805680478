"""A document's text as its writer gave it, in paragraphs, with the places of its keyphrases."""

import re
from collections.abc import Iterable, Mapping, Sequence

from enricher.results import Offset
from enricher.text.clean.markup import has_markup, without_markup
from enricher.types import Json

# Unicode keeps these for a program's own use. They hold the marks while the tags are taken out.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_OURS = re.compile(f"[{_OPEN}{_CLOSE}]")
_MARKED = re.compile(rf"{_OPEN}(\d+){_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_LEFT_OVER = re.compile(rf"{_OPEN}\d+{_OPEN}|[{_OPEN}{_CLOSE}]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*")
# Tagging leaves out what these hold, but a reader wants it.
_CODE_BLOCK = re.compile(r"(</?)pre\b", re.IGNORECASE)


def marked_values(
    values: Sequence[tuple[str, str]], places: Mapping[str, Iterable[Offset]]
) -> list[Json]:
    """Returns each value's `field` and `paragraphs`, given the values with their fields.

    A paragraph is a list of runs. Each has `text`, and a `key` if that keyphrase stands there.
    HTML comes as a reader would see it, with the value itself as `markup`. Where two keyphrases
    overlap, the first and longest wins.
    """
    keys = list(places)
    marks: dict[int, list[tuple[int, int, int]]] = {}
    for number, key in enumerate(keys):
        for each in places[key]:
            marks.setdefault(each.value, []).append((each.start, -each.end, number))
    return [
        {"field": field, "paragraphs": _paragraphs(value, sorted(marks.get(at, ())), keys)}
        | ({"markup": value} if has_markup(value) else {})
        for at, (field, value) in enumerate(values)
    ]


def _paragraphs(value: str, marks: list[tuple[int, int, int]], keys: list[str]) -> list[list[Json]]:
    value, pieces, done = _OURS.sub("\ufffd", value), [], 0
    for start, minus_end, number in marks:
        if start >= done:
            pieces += [
                value[done:start],
                f"{_OPEN}{number}{_OPEN}{value[start:-minus_end]}{_CLOSE}",
            ]
            done = -minus_end
    text = "".join([*pieces, value[done:]])
    if has_markup(value):
        text = without_markup(_CODE_BLOCK.sub(r"\1div", text), is_shown_html=True)
    elif "<" not in value:
        text = without_markup(text)  # Feeds escape "&" even in plain text.
    return [runs for each in _BLANK_LINE.split(text) if (runs := _runs(each.strip(), keys))]


def _runs(paragraph: str, keys: list[str]) -> list[Json]:
    # An escaped character can spell a mark too, so its number is not taken on trust.
    key_by_number = {str(number): key for number, key in enumerate(keys)}
    first, *rest = _MARKED.split(paragraph)
    pairs: list[tuple[str, str | None]] = [(first, None)]
    for number, marked, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        pairs += [(marked, key_by_number.get(number)), (after, None)]
    return [
        {"text": shown} | ({"key": key} if key else {})
        for text, key in pairs
        if (shown := _LEFT_OVER.sub("", text))
    ]
