"""The capitals that a name is shown with, where a text has it in capitals or in lower case."""

import re

from enricher.keys.group import DocumentGroup
from enricher.keys.surnames import is_generation
from enricher.name_types import NO_NAME, NameType

_AFTER_MC = re.compile(r"(?<=\bMc)\w")
# No one could say these as words: "jfk", "hsbc", "ii", and initials that have their stops.
_SPELT_OUT = re.compile(r"[b-df-hj-np-tv-xz]+|i+|iv|(?:\w\.)+\w?")
# An organisation's or a place's word of up to this many letters may be an acronym: "NATO", "UAE".
_LONGEST_ACRONYM = {NameType.PERSON: 0, NameType.ORGANIZATION: 4, NameType.PLACE: 3}
_NAME_TYPES = frozenset(map(int, _LONGEST_ACRONYM))


def in_ordinary_case(group: DocumentGroup, start: int, end: int) -> list[str]:
    """Returns the words of a span. If it is a name, they are cased as "Ada Park" is.

    A name that has both cases is left to its writer, but for a family name in capitals.
    """
    tokens, grammar = group.tokens, group.grammar
    words, name_type = list(tokens.words[start:end]), tokens.name_type.item(start)
    if all(map(str.istitle, words)) or name_type not in _NAME_TYPES:
        return words
    if NO_NAME in tokens.name_type[start:end].tolist():
        return words
    whole, is_person = " ".join(words), name_type == NameType.PERSON
    if not (whole.islower() or whole.isupper()):
        # Two capitals are initials: "JK Rowling".
        return [_titled(w) if is_person and w.isupper() and len(w) > 2 else w for w in words]
    if whole.isupper() and len(words) == 1 and name_type == NameType.ORGANIZATION:
        return words
    small = grammar.particles | grammar.links | grammar.name_links | grammar.possessives
    cased = []
    for at, word in enumerate(words):
        lower = word.lower()
        if at and (lower in small or group.is_joiner.item(start + at)) and at + 1 < len(words):
            cased.append(lower)
        elif _is_acronym(group, lower, name_type, is_alone=len(words) == 1):
            cased.append(word.upper())
        else:
            cased.append(_titled(word, is_generation(word, grammar)))
    return cased


def _is_acronym(group: DocumentGroup, word: str, name_type: int, is_alone: bool) -> bool:
    """Whether a lower-case word of a name is short, and alone or else not in the dictionary."""
    if len(word) > _LONGEST_ACRONYM[NameType(name_type)] or word in group.grammar.legal_forms:
        return False
    if name_type == NameType.PLACE:
        return is_alone or len(word) < 3
    return group.lexicon.is_unlisted(word) or (is_alone and len(word) < 4)


def _titled(word: str, is_suffix: bool = False) -> str:
    """Returns "O'Brien", "McAdam" and "Lewis-Francis", but "JFK" and "III"."""
    lower = word.lower()
    if _SPELT_OUT.fullmatch(lower) and not (is_suffix and lower.endswith("r")):
        return word.upper()
    return _AFTER_MC.sub(lambda letter: letter[0].upper(), word.title())
