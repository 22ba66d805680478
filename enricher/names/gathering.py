"""Gathers a document's mentions into names, each with one key and one type."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from enricher.keys.acronyms import initials
from enricher.keys.group import DocumentGroup
from enricher.keys.phrase_keys import keyed
from enricher.keys.spans import starts_and_ends
from enricher.keys.surnames import abridged_names, forename_first, one_word_names
from enricher.name_types import NameType
from enricher.names.companies import drop_designators, drop_legal_forms
from enricher.names.mentions import Clue, Mention, find_mentions
from enricher.names.name import Name, Names
from enricher.text.tokens import PLURAL, Pos, Tokens


def find_names(
    group: DocumentGroup, recognised: Tokens, usual_types: Mapping[str, NameType]
) -> list[Names]:
    """Returns each document's names. `usual_types` are those that the collection gives them."""
    mentions = find_mentions(group, recognised)
    documents = group.documents[[mention.start for mention in mentions]].tolist()
    by_document: list[Names] = [{} for _ in range(len(group))]
    for mention, key, document in zip(mentions, _keys(group, mentions), documents, strict=True):
        if (name := by_document[document].get(key)) is None:
            name = by_document[document][key] = Name(mention, key)
        name.add(mention)
    for names in by_document:
        drop_legal_forms(names, group, usual_types)
        for key in names.keys() & usual_types.keys():
            if " " in key:
                names[key].take_usual_type(usual_types[key])
        _merge_short_forms(names, partial(_abridged_forms, group))
        _merge_short_forms(names, partial(_one_word_forms, group, names))
        _merge_genitives(names, group)
        drop_designators(names, group, usual_types)
    return by_document


def _keys(group: DocumentGroup, mentions: Sequence[Mention]) -> list[str]:
    """Returns the keys of names. They are a phrase's, but "Vereinigte Staaten" takes no lemmas."""
    starts, ends = starts_and_ends(mention[:2] for mention in mentions)
    keys, tokens = keyed(group, starts, ends).keys, group.tokens
    if not group.grammar.endings:
        # Nor does "Herr Weis", whose ending only looks like a genitive.
        is_titled = np.array([mention.clue == Clue.TITLE for mention in mentions], np.bool_)
        is_titled &= bool(group.grammar.genitive)
        for span in np.flatnonzero((tokens.morphology[ends - 1] & PLURAL > 0) | is_titled).tolist():
            keys[span] = tokens.written(starts[span], ends[span]).lower()
    # A comma is left where the group's own marks do not show the whole of a person's name.
    return [
        forename_first(key, group.grammar) or key if "," in key and type == NameType.PERSON else key
        for key, (_, _, type, _) in zip(keys, mentions, strict=True)
    ]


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


def _abridged_forms(group: DocumentGroup, key: str, name: Name) -> Iterable[str]:
    return abridged_names(key, group.grammar) if name.type == NameType.PERSON else ()


def _one_word_forms(group: DocumentGroup, names: Names, key: str, name: Name) -> Iterable[str]:
    """Returns a person's forename and surname, a name less its article, or else an acronym."""
    first, *others = key.split()
    present = {word: names[word] for word in one_word_names(key, group.grammar) if word in names}
    if name.type == NameType.PERSON:
        return [word for word, short in present.items() if not _is_no_person(group, short)]
    if group.tokens.pos.item(name.start) == Pos.DET:
        return [" ".join(others)]
    is_unlisted = group.lexicon.is_unlisted
    if name.clue == Clue.LEGAL_FORM:
        # The "C" of "DEC" stands for a legal form, which the key has lost.
        acronyms = initials(key) | initials(name.whole_key)
        is_short = first in present and present[first].clue < Clue.TITLE and key != name.whole_key
        return acronyms | {first} if is_short and is_unlisted(first) else acronyms
    if len(others) > 1 or others[0] in group.grammar.designators:
        return initials(key)
    # The recogniser took "Hazel Blears" for a firm, but not "Ms Blears".
    people = [
        word
        for word, short in present.items()
        if short.type == NameType.PERSON
        if (word != first if short.clue == Clue.TITLE else is_unlisted(word))
    ]
    return {*people, *initials(key)}


def _is_no_person(group: DocumentGroup, name: Name) -> bool:
    """Whether a word is something else, though a person bears it: "Paris Hilton flew to Paris"."""
    if name.clue == Clue.LEGAL_FORM:
        return True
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
