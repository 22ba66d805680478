"""Gathers a document's mentions into names, each with one key and one type."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

import numpy as np

from enricher.arrays import Indices
from enricher.keys.acronyms import initials
from enricher.keys.group import DocumentGroup
from enricher.keys.phrase_keys import keyed
from enricher.keys.spelling import without_designator
from enricher.keys.surnames import abridged_names, one_word_names
from enricher.name_types import NameType
from enricher.names.mentions import find_mentions
from enricher.text.tokens import PLURAL, Pos, Tokens

# Each mention votes on its name's type: once if it is one word, which says little, and else twice.
# A word such as "Mr" or "firm" before it says nearly all, and adds these votes. Set by judgement.
_VOTES_OF_WORD_BEFORE = 3


class Name:
    """One name's mentions in a document. The tokens from `start` up to `end` show it."""

    __slots__ = ("count", "end", "first", "has_title", "start", "type", "votes")

    def __init__(self, start: int, end: int, type: int) -> None:
        self.first, self.start, self.end, self.type = start, start, end, type
        self.count, self.has_title = 0, False
        self.votes: dict[int, int] = {}

    def add(self, count: int, type: int, votes: int, has_title: bool) -> None:
        """Counts further mentions, and takes the type that has the most votes."""
        self.count += count
        self.has_title |= has_title
        self.votes[type] = self.votes.get(type, 0) + votes
        if self.votes[type] > self.votes.get(self.type, 0):
            self.type = type

    def merge(self, form: "Name") -> None:
        """Takes in a shorter form, which cannot outvote a person's full name."""
        self.first = min(self.first, form.first)
        votes = 0 if self.type == NameType.PERSON else form.votes[form.type]
        self.add(form.count, form.type, votes, form.has_title)

    def take_usual_type(self, usual: int | None) -> None:
        """Takes the collection's type for it, unless the document's "Mr Kent" knows better."""
        if usual and not (self.has_title and self.type == NameType.PERSON):
            self.type, self.votes = usual, {usual: self.count}


# A document's names, by their keys.
Names = dict[str, Name]


def find_names(
    group: DocumentGroup, recognised: Tokens, usual_types: Mapping[str, NameType]
) -> list[Names]:
    """Returns each document's names. `usual_types` are those that the collection gives them."""
    starts, ends, types, follows_title, follows_firm = find_mentions(group, recognised)
    by_document: list[Names] = [{} for _ in range(len(group))]
    votes = np.minimum(ends - starts, 2) + _VOTES_OF_WORD_BEFORE * (follows_title | follows_firm)
    columns = (group.documents[starts], starts, ends, types, votes, follows_title)
    for key, document, start, end, name_type, vote, has_title in zip(
        _keys(group, starts, ends), *(column.tolist() for column in columns), strict=True
    ):
        if (name := by_document[document].get(key)) is None:
            name = by_document[document][key] = Name(start, end, name_type)
        name.add(1, name_type, vote, has_title)
    for names in by_document:
        for key in names.keys() & usual_types.keys():
            if " " in key:
                names[key].take_usual_type(usual_types[key])
        _merge_short_forms(names, _abridged_forms)
        _merge_short_forms(names, partial(_one_word_forms, group, names))
        _merge_genitives(names, group)
        _drop_designators(names, group, usual_types)
    return by_document


def _keys(group: DocumentGroup, starts: Indices, ends: Indices) -> list[str]:
    """Returns the keys of names. They are a phrase's, but "Vereinigte Staaten" takes no lemmas."""
    keys, tokens = keyed(group, starts, ends).keys, group.tokens
    if not group.grammar.endings:
        for span in np.flatnonzero(tokens.morphology[ends - 1] & PLURAL).tolist():
            keys[span] = tokens.written(starts[span], ends[span]).lower()
    return keys


def _merge_short_forms(names: Names, forms_of: Callable[[str, Name], Iterable[str]]) -> None:
    """Merges each key that is a short form of just one of the document's longer names."""
    long_forms: dict[str, str | None] = {}
    for key, name in names.items():
        for short in forms_of(key, name) if " " in key else ():
            if short in names and short != key:
                long_forms[short] = None if short in long_forms else key
    for short, long in long_forms.items():
        if long and long not in long_forms:
            names[long].merge(names.pop(short))


def _abridged_forms(key: str, name: Name) -> Iterable[str]:
    return abridged_names(key) if name.type == NameType.PERSON else ()


def _one_word_forms(group: DocumentGroup, names: Names, key: str, name: Name) -> Iterable[str]:
    """Returns a person's forename and surname, a name less its article, or else an acronym."""
    present = {word: names[word] for word in one_word_names(key) if word in names}
    if name.type == NameType.PERSON:
        return [word for word, short in present.items() if not _is_surely_a_place(group, short)]
    if group.tokens.pos.item(name.start) == Pos.DET:
        return [key.partition(" ")[2]]
    # The recogniser took "Hazel Blears" for a firm, but not "Ms Blears".
    people = [
        word
        for word, short in present.items()
        if len(key.split()) == 2 and short.type == NameType.PERSON
        if short.has_title or group.lexicon.is_unlisted(word)
    ]
    return {*people, *initials(key)}


def _is_surely_a_place(group: DocumentGroup, name: Name) -> bool:
    """Whether a word is a place though a person bears it, as in "Paris Hilton flew to Paris"."""
    is_known = not group.lexicon.is_unlisted(group.tokens.words[name.start])
    is_object = group.tokens.pos.item(name.start - 1) in (Pos.ADP, Pos.VERB)
    return is_known and is_object and name.votes.get(NameType.PLACE) == name.count


def _merge_genitives(names: Names, group: DocumentGroup) -> None:
    """Makes the name in "Merkels Amt" one with "Merkel", in a language that has such an ending."""
    ending = group.grammar.genitive
    for key in sorted(names, key=len, reverse=True) if ending else ():
        is_before_noun = group.tokens.pos.item(names[key].end) in (Pos.NOUN, Pos.ADJ)
        if is_before_noun and key.endswith(ending) and (plain := key.removesuffix(ending)) in names:
            names[plain].merge(names.pop(key))


def _drop_designators(
    names: Names, group: DocumentGroup, usual_types: Mapping[str, NameType]
) -> None:
    """Makes "Apple Inc" one with "Apple", if the document or the collection knows that body."""
    for key in list(names):
        if (short := without_designator(key, group.grammar)) is None:
            continue
        name = names[key]
        short_type = usual_types.get(short) or (names[short].type if short in names else None)
        if short_type == name.type == NameType.ORGANIZATION:
            if short in names:
                names[short].merge(names.pop(key))
            else:
                name.end -= 1 + (group.tokens.words[name.end - 2] == ",")
                names[short] = names.pop(key)
