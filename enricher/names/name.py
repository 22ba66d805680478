"""A name: the mentions of one thing in a document, which vote on its type."""

from enricher.name_types import NameType
from enricher.names.mentions import Clue, Mention

# A mention's votes, by its clue. One word with no clue says little, a title nearly all, and a legal
# form settles the type. Set by judgement.
_VOTES = {Clue.NONE: 1, Clue.CONTEXT: 2, Clue.USE: 4, Clue.TITLE: 4, Clue.LEGAL_FORM: 1000}


class Name:
    """One name's mentions in a document. The tokens from `start` up to `end` show it.

    `clue` is the best that any mention has, and `whole_key` the key that its first mention had.
    """

    __slots__ = ("clue", "count", "end", "first", "start", "type", "votes", "whole_key")

    def __init__(self, mention: Mention, key: str) -> None:
        self.start, self.end, self.type, self.clue = mention
        self.first, self.whole_key, self.count = self.start, key, 0
        self.votes: dict[int, int] = {}

    @property
    def is_doubtful(self) -> bool:
        """Whether it is one word that only the recogniser takes for a person."""
        return not self.clue and self.type == NameType.PERSON

    def add(self, mention: Mention) -> None:
        """Counts a mention, and takes the type that has the most votes."""
        _, _, type, clue = mention
        self._count(1, type, _VOTES[clue], clue)

    def merge(self, form: "Name") -> None:
        """Takes in a shorter form, which cannot outvote a person's full name."""
        self.first = min(self.first, form.first)
        is_heard = self.type != NameType.PERSON or form.clue == Clue.LEGAL_FORM
        self._count(form.count, form.type, form.votes[form.type] if is_heard else 0, form.clue)

    def take_usual_type(self, usual: int | None) -> None:
        """Takes the collection's type for it, unless "Mr Kent" or "Kent Ltd" knows better."""
        is_titled = self.clue == Clue.TITLE and self.type == NameType.PERSON
        if usual and not (is_titled or self.clue == Clue.LEGAL_FORM):
            self.type, self.votes = usual, {usual: self.count}
            self.clue = max(self.clue, Clue.CONTEXT)

    def _count(self, mentions: int, type: int, votes: int, clue: Clue) -> None:
        self.count += mentions
        if clue > self.clue:
            self.clue = clue
        self.votes[type] = self.votes.get(type, 0) + votes
        if self.votes[type] > self.votes.get(self.type, 0):
            self.type = type


# A document's names, by their keys.
Names = dict[str, Name]
