"""The capitals that a name is shown with, where a text has it in capitals or in lower case."""

import re

from enricher.keys.group import DocumentGroup
from enricher.keys.surnames import is_generation
from enricher.name_types import NameType

_AFTER_MC = re.compile(r"(?<=\bMc)\w")
# No one could say these as words: "jfk", "hsbc", "ii", and initials that have their stops.
_SPELT_OUT = re.compile(r"[b-df-hj-np-tv-xz]+|i+|iv|(?:\w\.)+\w?")
# A word of up to this many letters may be an acronym: "UAE", "RBX Bank". Set by judgement.
_LONGEST_ACRONYM = 3


def in_ordinary_case(group: DocumentGroup, start: int, end: int, name_type: int) -> list[str]:
    """Returns the words of a name, cased as "Ada Park" is.

    A name that has both cases is left to its writer, but for a family name in capitals.
    """
    tokens, grammar = group.tokens, group.grammar
    words = list(tokens.words[start:end])
    if all(map(str.istitle, words)) or name_type == NameType.OTHER:
        return words
    is_shouted = tokens.written(start, end).isupper()
    if is_shouted and end - start == 1 and name_type == NameType.ORGANIZATION:
        return words
    is_person = name_type == NameType.PERSON
    if not (is_shouted or "".join(words).islower()):
        # Two capitals are initials: "JK Rowling".
        return [_titled(w) if is_person and w.isupper() and len(w) > 2 else w for w in words]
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
    if len(word) > _LONGEST_ACRONYM or name_type == NameType.PERSON:
        return False
    # A place has short foreign words, as "San Diego" does, and a state's letters: "Washington DC".
    is_strange = len(word) == 2 if name_type == NameType.PLACE else group.lexicon.is_unlisted(word)
    # "AG" and "SA" keep their capitals, and "Ltd" does not.
    return is_alone or (len(word) == 2 if word in group.grammar.legal_forms else is_strange)


def _titled(word: str, is_suffix: bool = False) -> str:
    """Returns "O'Brien", "McAdam" and "Lewis-Francis", but "JFK" and "III"."""
    lower = word.lower()
    if _SPELT_OUT.fullmatch(lower) and not (is_suffix and lower.endswith("r")):
        return word.upper()
    return _AFTER_MC.sub(lambda letter: letter[0].upper(), word.title())
