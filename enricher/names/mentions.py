"""Where a batch names a person, an organisation or a place, by a recogniser's labels."""

from typing import NamedTuple

import numpy as np

from enricher.arrays import Codes, Flags, Indices
from enricher.keys.group import DocumentGroup
from enricher.keys.lexicon import WordKind
from enricher.keys.phrase_keys import is_name
from enricher.text.tokens import NameType, Pos

# No name begins or ends with one of these, or with a title.
_EDGES = np.isin(np.arange(len(Pos)), [Pos.DET, Pos.PART, Pos.PUNCT, Pos.SPACE, Pos.CCONJ, Pos.ADP])
_CAPITALISED = np.isin(
    np.arange(len(WordKind)), [WordKind.CAPITALISED, WordKind.ROLE, WordKind.BODY]
)
_PERSON, _PLACE = 2 * NameType.PERSON, 2 * NameType.PLACE


class Mentions(NamedTuple):
    """Each one's tokens and `NameType`, and whether a title ("Mr") or "firm" comes before it."""

    starts: Indices
    ends: Indices
    types: Indices
    titled: Flags
    is_firm: Flags


def find_mentions(batch: DocumentGroup, names: Codes) -> Mentions:
    """The names, without any article, title or possessive ending. `names` is as `Tokens.names`."""
    names, is_own_article = _with_articles(batch, names)
    (inside,) = names.nonzero()
    kinds, is_edge = batch.kinds[inside], _EDGES[batch.tokens.pos[inside]] & ~is_own_article[inside]
    kept = ~is_edge & (kinds != WordKind.TITLE) & (kinds != WordKind.POSSESSIVE)
    numbers = np.cumsum(names[inside] % 2)[kept]
    firsts, inner = np.flatnonzero(np.diff(numbers, prepend=-1)), inside[kept]
    starts, lasts = inner[firsts], inner[np.flatnonzero(np.diff(numbers, append=-1))]
    titled = batch.kinds[starts - 1] == WordKind.TITLE
    types = (names[starts].astype(np.intp) + 1) // 2
    before = map(batch.tokens.words.__getitem__, (starts - 1).tolist())
    is_firm = np.fromiter(map(batch.lexicon.grammar.firms.__contains__, before), np.bool_)
    # "The band John Lennon formed" has left out a "that".
    is_firm &= (types != NameType.PERSON) | (batch.tokens.pos[starts - 2] != Pos.DET)
    types[is_firm], types[titled] = NameType.ORGANIZATION, NameType.PERSON
    is_whole = titled | (starts < lasts) | ~_are_parts(batch, starts, types)
    return Mentions(*(each[is_whole] for each in (starts, lasts + 1, types, titled, is_firm)))


def _with_articles(batch: DocumentGroup, names: Codes) -> tuple[Codes, Flags]:
    """Takes in a French article that has its own capital: "La Rochelle", "Marine Le Pen"."""
    found = np.zeros(len(names), np.bool_)
    if not batch.lexicon.grammar.adjectives_agree:
        return names, found
    names, capital = names.copy(), batch.has("capital")
    for at in np.flatnonzero(
        (batch.tokens.pos == Pos.DET) & capital & np.roll(capital, -1)
    ).tolist():
        if is_name(batch.tokens, at) and not batch.tokens.words[at].isupper():
            found[at] = True
            is_plural = batch.tokens.words[at].endswith("s")
            if names[at - 1] % 2 and names[at - 1] != _PLACE - 1 and not is_plural:
                names[at - 1 : at + 2] = (_PERSON - 1, _PERSON, _PERSON)
            elif names[at + 1] % 2:
                names[at : at + 2] = (names[at + 1], names[at + 1] + 1)
    return names, found


def _are_parts(batch: DocumentGroup, at: Indices, types: Indices) -> Flags:
    """Whether each is a common word inside a longer name: "Home Secretary", "Grand Slam".

    A place before an office is whole, as is a person after a rank, and any name beside a date.
    """
    is_capitalised, is_role = _CAPITALISED[batch.kinds], batch.kinds == WordKind.ROLE
    is_common = is_capitalised[at] & ~batch.has("unlisted")[at]
    is_common &= not batch.lexicon.grammar.nouns_capitalised
    binds = is_capitalised & ~batch.has("vague")
    goes_on = binds[at + 1] & ~(is_role[at + 1] & (types == NameType.PLACE))
    follows = is_common & binds[at - 1] & ~is_role[at - 1] & (types != NameType.PERSON)
    follows[follows] = [is_name(batch.tokens, each - 1) for each in at[follows].tolist()]
    found: Flags = is_common & (goes_on | follows)
    return found
