"""Gathers a document's mentions into names, each with one key and one type."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial

import numpy as np

from enricher.arrays import Codes, Indices
from enricher.keys.group import DocumentGroup
from enricher.keys.phrase_keys import keys_of
from enricher.learning.variants import initials
from enricher.names.mentions import find_mentions
from enricher.text.tokens import PLURAL, NameType, Pos

_initials = lru_cache(10_000)(initials)


class Name:
    """One key's mentions in a document. `votes` are by `NameType`."""

    __slots__ = ("count", "end", "first", "is_titled", "start", "type", "votes")

    def __init__(self, start: int, end: int, type: int) -> None:
        self.first, self.start, self.end, self.type = start, start, end, type
        self.count, self.votes, self.is_titled = 0, [0, 0, 0, 0, 0], False

    def add(self, count: int, type: int, votes: int, is_titled: bool) -> None:
        self.count += count
        self.is_titled |= is_titled
        self.votes[type] += votes
        if self.votes[type] > self.votes[self.type]:
            self.type = type

    def merge(self, part: "Name") -> None:
        """Takes in another form, which says nothing against a full name's being a person's."""
        self.first = min(self.first, part.first)
        votes = part.votes[part.type] * (self.type != NameType.PERSON)
        self.add(part.count, part.type, votes, part.is_titled)

    def settle(self, usual: int | None) -> None:
        """Takes the collection's type for it, unless the document's "Mr Kent" knows better."""
        if usual and not (self.is_titled and self.type == NameType.PERSON):
            self.type, self.votes = usual, [0, 0, 0, 0, 0]
            self.votes[usual] = self.count


def find_names(
    batch: DocumentGroup, labels: Codes, usual: Mapping[str, NameType]
) -> list[dict[str, Name]]:
    """Each document's names by key. `usual` holds the types that the collection gives them."""
    starts, ends, types, titled, is_firm = find_mentions(batch, labels)
    found: list[dict[str, Name]] = [{} for _ in range(len(batch))]
    # A name's parts say little of its type, and the word before it can say all.
    votes = np.minimum(ends - starts, 2) + 3 * (titled | is_firm)
    columns = (e.tolist() for e in (batch.documents[starts], starts, ends, types, votes, titled))
    for key, document, start, end, kind, vote, is_titled in zip(
        _keys(batch, starts, ends), *columns, strict=True
    ):
        if (name := found[document].get(key)) is None:
            name = found[document][key] = Name(start, end, kind)
        name.add(1, kind, vote, is_titled)
    for own in found:
        for key in own.keys() & usual.keys():
            if " " in key:
                own[key].settle(usual[key])
        _merge_forms(own, _abridged)
        _merge_forms(own, partial(_one_word, batch, own))
        if ending := batch.lexicon.grammar.genitive:
            _merge_genitives(own, ending, batch)
        _drop_designators(own, batch, usual)
    return found


def _keys(batch: DocumentGroup, starts: Indices, ends: Indices) -> list[str]:
    """As a phrase's, but lemmas do not make a singular of "Vereinigte Staaten"."""
    keys, tokens = keys_of(batch, starts, ends), batch.tokens
    if not batch.lexicon.grammar.endings:
        for at in np.flatnonzero(tokens.features[ends - 1] & PLURAL).tolist():
            keys[at] = tokens.written(starts[at], ends[at]).lower()
    return keys


def _merge_forms(names: dict[str, Name], forms: Callable[[str, Name], Iterable[str]]) -> None:
    """Merges each key that is a short form of just one of the document's longer names."""
    longer: dict[str, str | None] = {}
    for key, each in names.items():
        for short in forms(key, each) if " " in key else ():
            if short in names and short != key:
                longer[short] = None if short in longer else key
    for short, long in longer.items():
        if long and long not in longer:
            names[long].merge(names.pop(short))


def _abridged(key: str, name: Name) -> Iterable[str]:
    """A person's name with an initial, or without the middle names."""
    if name.type != NameType.PERSON:
        return ()
    first, *_, last = key.split()
    return {f"{first[0]}. {last}", f"{first[0]} {last}", f"{first} {last}"}


def _one_word(
    batch: DocumentGroup, names: Mapping[str, Name], key: str, name: Name
) -> Iterable[str]:
    """A forename or surname, an acronym, or a name less its article."""
    words = key.split()
    ends = [(each, names[each]) for each in {words[0], words[-1]} if each in names]
    if name.type == NameType.PERSON:
        return [each for each, own in ends if not _is_surely_a_place(batch, own)]
    if batch.tokens.pos.item(name.start) == Pos.DET:
        return [key.partition(" ")[2]]
    # The recogniser took "Hazel Blears" for a firm, but not "Ms Blears".
    people = [
        each
        for each, own in ends
        if len(words) == 2 and own.type == NameType.PERSON
        if own.is_titled or batch.lexicon.is_unlisted(each)
    ]
    return {*people, *_initials(key)}


def _is_surely_a_place(batch: DocumentGroup, name: Name) -> bool:
    """As in "Paris Hilton flew to Paris"."""
    is_known = not batch.lexicon.is_unlisted(batch.tokens.words[name.start])
    is_object = batch.tokens.pos.item(name.start - 1) in (Pos.ADP, Pos.VERB)
    return is_known and is_object and name.votes[NameType.PLACE] == name.count


def _merge_genitives(names: dict[str, Name], ending: str, batch: DocumentGroup) -> None:
    """Makes the name in "Merkels Amt" one with "Merkel"."""
    for key in sorted(names, key=len, reverse=True):
        owns = batch.tokens.pos.item(names[key].end) in (Pos.NOUN, Pos.ADJ)
        if owns and key.endswith(ending) and (plain := key.removesuffix(ending)) in names:
            names[plain].merge(names.pop(key))


def _drop_designators(
    names: dict[str, Name], batch: DocumentGroup, usual: Mapping[str, NameType]
) -> None:
    """Makes "Apple Inc" one with "Apple", if the document or the collection knows that body."""
    designators = batch.lexicon.grammar.designators
    for key in [each for each in names if each.rpartition(" ")[2] in designators]:
        short, name = key.rpartition(" ")[0].rstrip(","), names[key]
        kind = usual.get(short) or (names[short].type if short in names else None)
        if kind == name.type == NameType.ORGANIZATION:
            if short in names:
                names[short].merge(names.pop(key))
            else:
                name.end -= 1 + (batch.tokens.words[name.end - 2] == ",")
                names[short] = names.pop(key)
