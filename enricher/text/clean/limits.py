"""Cleans a document's values, and cuts the text that a reader would see to a length."""

from collections.abc import Sequence
from itertools import islice

from enricher.text.clean.markup import without_markup
from enricher.text.clean.passages import prose_passages

# Multiples of the limit: for the values as they come, and once tags and scripts are out. Markdown,
# addresses and indentation are still to go then, but the later steps cost more.
RAW = 10
UNMARKED = 2
# Each passage costs as much as several words, however short it is.
MAX_PASSAGES = 100_000


def passages_within(values: Sequence[str], limit: int) -> tuple[Sequence[str], bool]:
    """Clean passages of at most `limit` characters in all, and whether any text was cut off."""
    values, cut_raw = _within(values, RAW * limit)
    values, cut_unmarked = _within([without_markup(value) for value in values], UNMARKED * limit)
    passages = (each for value in values for each in prose_passages(value))
    found = list(islice(passages, MAX_PASSAGES + 1))
    clean, cut = _within(found[:MAX_PASSAGES], limit)
    return clean, cut_raw or cut_unmarked or cut or len(found) > MAX_PASSAGES


def _within(values: Sequence[str], room: int) -> tuple[Sequence[str], bool]:
    for index, value in enumerate(values):
        if len(value) > room:
            # Half a word would make a false phrase.
            space = value.rfind(" ", max(room - 100, 0), room + 1)
            return [*values[:index], value[: space if space >= 0 else room].rstrip()], True
        room -= len(value)
    return values, False
