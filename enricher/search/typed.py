"""A query as a person typed it: words, and phrases in double quotes. Nothing else is syntax."""

import re
from typing import NamedTuple

AUTO, ALL, MOST, ANY = "auto", "all", "most", "any"
# What a caller may ask for. `auto` comes to all, most or any of the words.
MATCHES = (AUTO, ALL, ANY)

# The most words in a short query, and in one that is no description.
_SHORT, _NAMING = 4, 6

# Phones type the curly marks. One that follows a word opens nothing, as in `12" pizza`.
_QUOTED = re.compile(r'(?<!\w)["“„]([^"“”„]+)["”“](?!\w)')


class Typed(NamedTuple):
    """A query's `text` without its quotes, its `phrases`, and the `words` that are outside them.

    A word is what stands between two spaces. Each field's analyzer may divide it further.
    """

    text: str
    words: list[str]
    phrases: list[str]

    @property
    def is_short(self) -> bool:
        return len(self.words) <= _SHORT

    @property
    def is_description(self) -> bool:
        """Whether it describes what is sought, as a sentence does, and does not just name it."""
        return len(self.words) > _NAMING


def read_typed(q: str) -> Typed:
    parts = _QUOTED.split(q)
    words = list(filter(_has_letter_or_digit, " ".join(parts[::2]).split()))
    phrases = list(filter(_has_letter_or_digit, parts[1::2]))
    return Typed(" ".join(" ".join(parts).split()) if phrases else q, words, phrases)


def _has_letter_or_digit(text: str) -> bool:
    return any(map(str.isalnum, text))
