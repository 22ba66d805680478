"""Finds where a group names a person, an organisation or a place, by a recogniser's marks."""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from enricher.arrays import Codes, Flags, Indices
from enricher.keys.group import DocumentGroup
from enricher.keys.word_kinds import WordKind
from enricher.name_types import NO_NAME, NameType
from enricher.names.context import (
    acts_as_person,
    counted_acronyms,
    has_persons_context,
    has_version,
    is_kind_of_person,
)
from enricher.names.marks import mended_marks
from enricher.names.suffixes import end_of_generation, legal_form, may_have_suffix
from enricher.text.tokens import Pos, Tokens

# No name begins or ends with one of these parts of speech.
_NEVER_AT_AN_EDGE = np.isin(
    np.arange(len(Pos)), [Pos.DET, Pos.PART, Pos.PUNCT, Pos.SPACE, Pos.CCONJ, Pos.ADP]
)
_IS_CAPITALISED = np.isin(
    np.arange(len(WordKind)), [WordKind.CAPITALISED, WordKind.ROLE, WordKind.BODY]
)
# Plain integers are quicker to compare than an enumeration's members.
_PERSON, _TITLE = NameType.PERSON.value, WordKind.TITLE.value


class Clue(IntEnum):
    """What a mention shows of its type, beyond the recogniser's mark. A later clue says more."""

    NONE = 0
    CONTEXT = auto()  # "thanks, Ada", "Ada said"; a full name is its own context
    USE = auto()  # "an SDK", "Gecko 1.9"
    TITLE = auto()  # "Mr Kent"
    LEGAL_FORM = auto()  # "Kent Ltd"


class Mention(NamedTuple):
    """The tokens from `start` up to `end` name something of a `NameType`."""

    start: int
    end: int
    type: int
    clue: Clue


def find_mentions(group: DocumentGroup, recognised: Tokens) -> list[Mention]:
    """Returns the names in `recognised` in order, without any article, title or possessive ending.

    An acronym that is used as a common noun is among them, as `OTHER`, so that it has a vote.
    """
    mentions, covered_to = {}, 0
    for start, end, name_type in zip(*_marked_names(group, recognised), strict=True):
        # A suffix that was marked by itself has been taken into the name before it.
        if start >= covered_to:
            mentions[start] = mention = _mention(group, start, end, name_type)
            covered_to = mention.end
    for token in counted_acronyms(group).tolist():
        is_alone = token in mentions and mentions[token].end == token + 1
        if is_alone or recognised.name_type.item(token) == NO_NAME:
            mentions[token] = Mention(token, token + 1, NameType.OTHER, Clue.USE)
    return sorted(mentions.values())


def _marked_names(group: DocumentGroup, recognised: Tokens) -> tuple[list[int], ...]:
    """Returns the starts, ends and types of the marked names, trimmed to their own words."""
    marked, is_names_article = mended_marks(group, recognised)
    (named,) = marked.name_type.nonzero()
    can_be_edge = ~_NEVER_AT_AN_EDGE[marked.pos[named]] | is_names_article[named]
    can_be_edge &= (group.kinds[named] != WordKind.TITLE) & (
        group.kinds[named] != WordKind.POSSESSIVE
    )
    numbers, words = marked.opens_name[named].cumsum()[can_be_edge], named[can_be_edge]
    starts = words[np.flatnonzero(np.diff(numbers, prepend=-1))]
    lasts = words[np.flatnonzero(np.diff(numbers, append=-1))]
    types, follows_title = marked.name_type[starts], group.kinds[starts - 1] == WordKind.TITLE
    is_no_name = _are_parts(group, starts, types) | _are_common(group, starts, types)
    kept = follows_title | (starts < lasts) | ~is_no_name
    for name in np.flatnonzero(~kept).tolist():
        kept[name] = may_have_suffix(group, starts.item(name) + 1)
    return starts[kept].tolist(), (lasts[kept] + 1).tolist(), types[kept].tolist()


def _mention(group: DocumentGroup, start: int, end: int, name_type: int) -> Mention:
    """Returns a marked name with its suffix, and with the type that its surroundings give it."""
    follows_title = group.kinds.item(start - 1) == _TITLE
    if may_have_suffix(group, end):
        if form := legal_form(group, start, end, name_type):
            return Mention(start, form.stop, NameType.ORGANIZATION, Clue.LEGAL_FORM)
        if follows_title or name_type == _PERSON:
            end = end_of_generation(group, end)
    if follows_title:
        return Mention(start, end, _PERSON, Clue.TITLE)
    if group.tokens.words[start - 1] in group.grammar.firms and (
        name_type != _PERSON or group.tokens.pos.item(start - 2) != Pos.DET
    ):
        # "The band John Lennon formed" has left out a "that".
        return Mention(start, end, NameType.ORGANIZATION, Clue.USE)
    if end - start > 1:
        # "Windows NT" is a product, but "Roy Jenkins" is a person.
        if name_type != _PERSON and group.tokens.words[start].lower() in group.grammar.technical:
            return Mention(start, end, NameType.OTHER, Clue.NONE)
        return Mention(start, end, name_type, Clue.CONTEXT)
    if name_type == _PERSON and is_kind_of_person(group, start):
        return Mention(start, end, NameType.OTHER, Clue.USE)
    if name_type == _PERSON and acts_as_person(group, start):
        return Mention(start, end, _PERSON, Clue.CONTEXT)
    if has_version(group, end):
        return Mention(start, end, NameType.OTHER, Clue.USE)
    if (word := group.tokens.words[start].lower()) in group.grammar.technical:
        return Mention(start, end, NameType.OTHER, Clue.NONE)
    has_context = name_type == _PERSON and (
        word in group.grammar.forenames or has_persons_context(group, start)
    )
    return Mention(start, end, name_type, Clue.CONTEXT if has_context else Clue.NONE)


def _are_parts(group: DocumentGroup, words: Indices, types: Codes) -> Flags:
    """Whether each is a common word inside a longer name: "Home Secretary", "Grand Slam".

    A place before an office is whole, as is a person after a rank, and any name beside a date.
    """
    is_capitalised, is_role = _IS_CAPITALISED[group.kinds], group.kinds == WordKind.ROLE
    is_common = is_capitalised[words] & ~group.is_unlisted[words]
    is_common &= not group.grammar.nouns_capitalised
    binds = is_capitalised & ~group.is_vague
    goes_on = binds[words + 1] & ~(is_role[words + 1] & (types == NameType.PLACE))
    follows = is_common & binds[words - 1] & ~is_role[words - 1] & (types != NameType.PERSON)
    follows[follows] = [group.tokens.earns_capital(word - 1) for word in words[follows].tolist()]
    are_parts: Flags = is_common & (goes_on | follows)
    return are_parts


def _are_common(group: DocumentGroup, words: Indices, types: Codes) -> Flags:
    """Whether each is no proper noun. Where all nouns have capitals, recognisers mark many such.

    A compound that names a body, as "Nationalbank" does, is a name all the same.
    """
    grammar, written = group.grammar, group.tokens.words
    if not grammar.nouns_capitalised:
        return np.zeros(len(words), np.bool_)
    are_common: Flags = ~np.isin(group.tokens.pos[words], (Pos.PROPN, Pos.X))
    for at in np.flatnonzero(are_common & (types == NameType.ORGANIZATION)).tolist():
        word = written[words.item(at)]
        are_common[at] = not (word.isupper() or word[1:].lower().endswith(grammar.body_endings))
    return are_common
