"""Finds where stretches of a clean text stand in the values that it was cleaned from.

Cleaning keeps no record of what it does, which would slow every text. But it only takes things out
and changes signs, so a stretch can be found again by its letters and by those around it.
"""

import html
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from enricher.results import Offset
from enricher.text.clean.markup import has_markup

# How many letters before and after a stretch must match too. Fewer do where cleaning has cut.
_CONTEXTS = ((24, 24), (24, 0), (0, 24), (6, 6), (6, 0), (0, 6), (0, 0))
_PIECE = r"(?P<plain>[A-Za-z0-9]+)|(?P<entity>&(?:amp;)*#?\w{1,31};)|(?P<other>[^\x00-\x7f])"
_UNSEEN = r"<(?i:script|style)\b[^<>]*+>[^<]*+|</?[A-Za-z!][^<>]*+>"
_IN_TEXT, _IN_HTML = re.compile(_PIECE), re.compile(f"{_UNSEEN}|{_PIECE}")


class _Letters:
    """The letters and digits of some values, without case or accents, and where each stands."""

    def __init__(self, values: Sequence[str], may_be_html: bool) -> None:
        self.places: list[tuple[int, int, int]] = []
        letters = []
        for number, value in enumerate(values):
            pieces = _IN_HTML if may_be_html and has_markup(value) else _IN_TEXT
            for piece in pieces.finditer(value):
                if piece["plain"]:
                    letters.append(piece[0].lower())
                    self.places += ((number, at, at + 1) for at in range(*piece.span()))
                elif piece["entity"] or piece["other"]:
                    letters.append(_folded(html.unescape(piece[0].replace("&amp;", "&"))))
                    self.places += [(number, *piece.span())] * len(letters[-1])
        self.text = "".join(letters)

    def is_joined(self, at: int) -> bool:
        """Whether a letter comes straight after the one before it."""
        if not 0 < at < len(self.places):
            return False
        return self.places[at - 1][::2] == self.places[at][:2]


def _folded(text: str) -> str:
    kept = "".join(filter(str.isalnum, text))
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", kept).casefold()))


def offsets_in(
    values: Sequence[str], clean: str, stretches: Sequence[tuple[int, int]]
) -> Iterator[Offset | None]:
    """Yields the place of each stretch of `clean`, or None. They must come in order of start."""
    original, cleaned = _Letters(values, True), _Letters([clean], False)
    starts = [start for _, start, _ in cleaned.places]
    found_at = looked_for = -1
    for start, end in stretches:
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        at = None
        if first < last:
            at = _find(original, cleaned, first, last, max(found_at + (first > looked_for), 0))
        if at is None or original.places[at][0] != original.places[at + last - first - 1][0]:
            yield None
            continue
        found_at, looked_for = at, first
        value, since, _ = original.places[at]
        until = original.places[at + last - first - 1][2]
        # Signs can be part of a phrase, as in ".NET" and "C++", and so can a separate accent.
        before, after = clean[start : starts[first]], clean[cleaned.places[last - 1][2] : end]
        text = values[value]
        since -= len(before) if text.endswith(before, 0, since) else 0
        until += len(after) if text.startswith(after, until) else 0
        while until < len(text) and unicodedata.combining(text[until]):
            until += 1
        yield Offset(value, since, until)


def _find(original: _Letters, cleaned: _Letters, first: int, last: int, least: int) -> int | None:
    """Returns where the letters from `first` up to `last` stand, if possible from `least` on."""
    for since in dict.fromkeys([least, 0]):
        for before, after in _CONTEXTS:
            lead = min(before, first)
            wanted = cleaned.text[first - lead : last + after]
            at = original.text.find(wanted, max(since - lead, 0))
            while at >= 0:
                ends = (first, at + lead), (last, at + lead + last - first)
                is_whole = all(cleaned.is_joined(a) or not original.is_joined(b) for a, b in ends)
                if is_whole or (lead and after):
                    return at + lead
                at = original.text.find(wanted, at + 1)
    return None
