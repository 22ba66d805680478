"""Tells the variants of a menu or a footer from a template's alternatives, by their looks."""

from collections.abc import Sequence, Set
from statistics import fmean
from typing import NamedTuple

_LONGEST_HEADING = 4
_SHORTEST_MENU = 3
# Prose has at least this share of letters and spaces.
_PROSE = 0.75
# A footer that was edited has at most so many versions, which share this much of their words.
_MOST_VERSIONS, _SAME_WORDS = 3, 0.6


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
    def is_statement(self) -> bool:
        """Whether it is a whole sentence, or a field such as "Cause: disk failure"."""
        return ":" in self.written or self.written.rstrip("\"')").endswith((".", "!", "?"))

    @property
    def is_data(self) -> bool:
        """Whether it is largely numbers and marks, as the lines are that a program adds."""
        plain = sum(each.isalpha() or each == " " for each in self.written)
        return plain < _PROSE * len(self.written)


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

    `notices` are the phrases that are typical of a footer. One sign in one alternative is enough
    only at a document's end, since cookies may well be the cause of an incident.
    """
    signs = [_signs(each, notices) for each in (block, *others)]
    if signs[0] >= (1 if block.is_last else 2) or fmean(map(bool, signs)) >= 0.5:
        return True
    is_reworded = len(others) < _MOST_VERSIONS and any(
        len(block.words & each.words) >= _SAME_WORDS * len(block.words | each.words)
        for each in others
    )
    return is_reworded and block.is_postscript


def _signs(block: Block, notices: Set[str]) -> int:
    """Counts a block's notices and lines of data, the items of a menu, and a signature."""
    lines = block.lines
    typical = sum(
        line.is_data or any(f" {each} " in f" {line.form} " for each in notices) for line in lines
    )
    items = sum(line.is_heading and not line.is_statement for line in lines)
    is_signature = block.is_postscript and not lines[-1].is_statement
    return typical + max(0, items - _SHORTEST_MENU + 1) + is_signature
