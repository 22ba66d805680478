"""Finds where a group names a person, an organisation or a place, by a recogniser's marks."""

from typing import NamedTuple

import numpy as np

from enricher.arrays import Codes, Flags, Indices
from enricher.keys.group import DocumentGroup
from enricher.keys.word_kinds import WordKind
from enricher.name_types import NameType
from enricher.text.tokens import Pos, Tokens

# No name begins or ends with one of these parts of speech.
_NEVER_AT_AN_EDGE = np.isin(
    np.arange(len(Pos)), [Pos.DET, Pos.PART, Pos.PUNCT, Pos.SPACE, Pos.CCONJ, Pos.ADP]
)
_IS_CAPITALISED = np.isin(
    np.arange(len(WordKind)), [WordKind.CAPITALISED, WordKind.ROLE, WordKind.BODY]
)


class Mentions(NamedTuple):
    """Each mention's tokens and `NameType`, and whether it follows "Mr" or "firm" or the like."""

    starts: Indices
    ends: Indices
    types: Codes
    follows_title: Flags
    follows_firm: Flags


def find_mentions(group: DocumentGroup, recognised: Tokens) -> Mentions:
    """Returns the names in `recognised`, without any article, title or possessive ending."""
    tokens = group.tokens
    name_type, opens_name, is_names_article = _with_articles(group, recognised)
    (named,) = name_type.nonzero()
    can_be_edge = ~_NEVER_AT_AN_EDGE[tokens.pos[named]] | is_names_article[named]
    can_be_edge &= (group.kinds[named] != WordKind.TITLE) & (
        group.kinds[named] != WordKind.POSSESSIVE
    )
    numbers, words = opens_name[named].cumsum()[can_be_edge], named[can_be_edge]
    starts = words[np.flatnonzero(np.diff(numbers, prepend=-1))]
    lasts = words[np.flatnonzero(np.diff(numbers, append=-1))]
    types, follows_title = name_type[starts], group.kinds[starts - 1] == WordKind.TITLE
    words_before = map(tokens.words.__getitem__, (starts - 1).tolist())
    follows_firm = np.fromiter(map(group.grammar.firms.__contains__, words_before), np.bool_)
    # "The band John Lennon formed" has left out a "that".
    follows_firm &= (types != NameType.PERSON) | (tokens.pos[starts - 2] != Pos.DET)
    types[follows_firm], types[follows_title] = NameType.ORGANIZATION, NameType.PERSON
    kept = follows_title | (starts < lasts) | ~_are_parts(group, starts, types)
    return Mentions(
        starts[kept], lasts[kept] + 1, types[kept], follows_title[kept], follows_firm[kept]
    )


def _with_articles(group: DocumentGroup, recognised: Tokens) -> tuple[Codes, Flags, Flags]:
    """Takes a French article that has a capital into its name: "La Rochelle", "Marine Le Pen".

    Returns each token's name type, whether it opens a name, and whether it is such an article.
    """
    tokens, is_article = group.tokens, np.zeros(len(group.kinds), np.bool_)
    name_type, opens_name = recognised.name_type.copy(), recognised.opens_name.copy()
    if not group.grammar.adjectives_agree:
        return name_type, opens_name, is_article
    before_capital = group.is_capitalised & np.roll(group.is_capitalised, -1)
    for token in np.flatnonzero((tokens.pos == Pos.DET) & before_capital).tolist():
        if tokens.earns_capital(token) and not tokens.words[token].isupper():
            is_article[token] = True
            follows_forename = opens_name[token - 1] and name_type[token - 1] != NameType.PLACE
            if follows_forename and not tokens.words[token].endswith("s"):
                name_type[token - 1 : token + 2] = NameType.PERSON
                opens_name[token : token + 2] = False
            elif opens_name[token + 1]:
                name_type[token] = name_type[token + 1]
                opens_name[token : token + 2] = True, False
    return name_type, opens_name, is_article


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
