"""Mends a recogniser's marks, where a name is cut short or several are run together."""

from dataclasses import replace

import numpy as np

from enricher.arrays import Flags
from enricher.keys.group import DocumentGroup
from enricher.keys.surnames import forename_first
from enricher.name_types import NO_NAME, NameType
from enricher.text.tokens import PLURAL, Pos, Tokens


def mended_marks(group: DocumentGroup, recognised: Tokens) -> tuple[Tokens, Flags]:
    """Returns the tokens with better marks, and whether each is an article that is in a name."""
    marked = replace(
        recognised, name_type=recognised.name_type.copy(), opens_name=recognised.opens_name.copy()
    )
    _part_lists(group, marked)
    return marked, _take_in_articles(group, marked)


def _part_lists(group: DocumentGroup, marked: Tokens) -> None:
    """Parts "Ada Park, Tom Reed" at its comma, but not "Park, Ada"."""
    is_mark = (marked.name_type == NameType.PERSON) & (marked.pos == Pos.PUNCT)
    for start, end, name_type in list(marked.names()) if is_mark.any() else ():
        words = marked.words[start:end]
        is_list = name_type == NameType.PERSON and "," in words
        if is_list and not forename_first(" ".join(words), group.grammar):
            for comma in (at for at in range(start, end - 1) if marked.words[at] == ","):
                marked.name_type[comma], marked.opens_name[comma + 1] = NO_NAME, True


def _take_in_articles(group: DocumentGroup, marked: Tokens) -> Flags:
    """Takes an article that has a capital into its name: "La Rochelle", "Marine Le Pen"."""
    is_article = np.zeros(len(group.kinds), np.bool_)
    if not group.grammar.articles_in_names:
        return is_article
    name_type, opens_name = marked.name_type, marked.opens_name
    before_capital = group.is_capitalised & np.roll(group.is_capitalised, -1)
    for token in np.flatnonzero((marked.pos == Pos.DET) & before_capital).tolist():
        if marked.earns_capital(token) and not marked.words[token].isupper():
            is_article[token] = True
            follows_forename = opens_name[token - 1] and name_type[token - 1] != NameType.PLACE
            is_plural = group.is_plural[token] or marked.morphology[token] & PLURAL
            if follows_forename and not is_plural:
                name_type[token - 1 : token + 2] = NameType.PERSON
                opens_name[token : token + 2] = False
            elif opens_name[token + 1]:
                name_type[token] = name_type[token + 1]
                opens_name[token : token + 2] = True, False
    return is_article
