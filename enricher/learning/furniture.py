"""Tells the variants of a menu or a footer from a template's alternatives, by their looks.

Losing content is the worse mistake, so an alternative is content unless there is a sign that it is
not. Standing last, lacking a full stop, or having dates and codes is no such sign.
"""

import re
from collections.abc import Sequence, Set
from statistics import fmean
from typing import NamedTuple

# The most words in a heading or a menu's item, and the fewest items in a menu.
_LONGEST_HEADING = 4
_SHORTEST_MENU = 3
# A footer that was edited has at most so many versions, which share this much of their words.
_MOST_VERSIONS, _SAME_WORDS = 3, 0.6
# As in "+44 20 7946 0123" or "(202) 555-0123". Other ways to write one could be a code.
_TELEPHONE = re.compile(r"(?<!\w)\+\d(?:[ .()-]{0,2}\d){8}|\(\d{3,5}\) \d{3,4}[ -]\d{4}")


class Line(NamedTuple):
    """A sentence, a heading or a menu item: its `form`, and how it is `written`."""

    form: str
    written: str
    opens_passage: bool

    @property
    def is_heading(self) -> bool:
        """Whether it is a few words with no stop."""
        is_short = len(self.form.split()) <= _LONGEST_HEADING
        return is_short and not self.written.endswith((".", "!", "?"))

    @property
    def is_bare(self) -> bool:
        """Whether it looks like a heading, and is no field such as "Cause: disk failure"."""
        return self.is_heading and ":" not in self.written

    def is_notice(self, notices: Set[str]) -> bool:
        """Whether it has a footer's phrase or a telephone number."""
        has_phrase = any(f" {each} " in f" {self.form} " for each in notices)
        return has_phrase or bool(_TELEPHONE.search(self.written))


class Block(NamedTuple):
    """The `lines` that come and go together, and a `document` that has them."""

    lines: Sequence[Line]
    document: Sequence[Line]

    @property
    def is_last(self) -> bool:
        return self.document[-len(self.lines) :] == self.lines

    @property
    def is_postscript(self) -> bool:
        """Whether it ends its document, in passages to itself and under no heading."""
        before = self.document[: -len(self.lines)]
        is_apart = self.lines[0].opens_passage and bool(before) and not before[-1].is_heading
        return self.is_last and is_apart

    @property
    def words(self) -> set[str]:
        return {word for line in self.lines for word in line.form.split()}


def is_furniture(block: Block, others: Sequence[Block], notices: Set[str]) -> bool:
    """Whether a block, whose place the `others` take, is a variant of a menu or a footer.

    `notices` are the phrases that are typical of a footer. One sign in one alternative is not
    enough, since cookies may well be the cause of an incident. The block needs two, or half of the
    alternatives need one.
    """
    signs = [_signs(each, notices) for each in (block, *others)]
    if signs[0] >= 2 or fmean(map(bool, signs)) >= 0.5:
        return True
    is_reworded = len(others) < _MOST_VERSIONS and any(
        len(block.words & each.words) >= _SAME_WORDS * len(block.words | each.words)
        for each in others
    )
    return is_reworded and block.is_postscript


def _signs(block: Block, notices: Set[str]) -> int:
    """Counts a block's notices, and the items of a menu."""
    items = sum(line.is_bare for line in block.lines)
    return sum(line.is_notice(notices) for line in block.lines) + max(0, items - _SHORTEST_MENU + 1)
