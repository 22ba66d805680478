"""Mends a recogniser's marks, where a name is cut short or several are run together."""

from dataclasses import replace

import numpy as np

from enricher.arrays import Flags
from enricher.keys.acronyms import spelt_out_names
from enricher.keys.group import DocumentGroup
from enricher.keys.surnames import forename_first
from enricher.keys.word_kinds import WordKind
from enricher.name_types import NO_NAME, NameType
from enricher.text.tokens import PLURAL, Pos, Tokens

# Capitals before a name may be an office, such as "CEO", if they are this few. Set by judgement.
_LONGEST_OFFICE = 3


def mended_marks(group: DocumentGroup, recognised: Tokens) -> tuple[Tokens, Flags]:
    """Returns the tokens with better marks, and whether each is an article that is in a name."""
    marked = replace(
        recognised, name_type=recognised.name_type.copy(), opens_name=recognised.opens_name.copy()
    )
    _part_lists(group, marked)
    _join_across_commas(group, marked)
    _join_capitals(group, marked)
    _mark_titled(group, marked)
    _complete_spelt_out(group, marked)
    return marked, _take_in_articles(group, marked)


def _complete_spelt_out(group: DocumentGroup, marked: Tokens) -> None:
    """Marks all of "Harbour Rowing Trust (HRT)", where only its start is marked."""
    for start, end in spelt_out_names(group):
        if marked.opens_name.item(start) and not marked.name_type.item(end - 1):
            marked.name_type[start:end] = marked.name_type[start]
            marked.opens_name[start + 1 : end] = False


def _part_lists(group: DocumentGroup, marked: Tokens) -> None:
    """Parts "Ada Park, Tom Reed" at its comma, but not "Park, Ada"."""
    is_mark = (marked.name_type == NameType.PERSON) & (marked.pos == Pos.PUNCT)
    for start, end, name_type in list(marked.names()) if is_mark.any() else ():
        words = marked.words[start:end]
        is_list = name_type == NameType.PERSON and "," in words
        if is_list and not forename_first(" ".join(words), group.grammar):
            for comma in (at for at in range(start, end - 1) if marked.words[at] == ","):
                marked.name_type[comma], marked.opens_name[comma + 1] = NO_NAME, True


def _join_across_commas(group: DocumentGroup, marked: Tokens) -> None:
    """Makes one person of "Varga" and "Anna" in "ask Varga, Anna to sign"."""
    words, name_type, opens_name = marked.words, marked.name_type, marked.opens_name
    forenames = group.grammar.forenames
    opens_person = opens_name & (name_type == NameType.PERSON)
    for family in np.flatnonzero(opens_person[:-3] & opens_name[2:-1]).tolist():
        comma, given = family + 1, family + 2
        if words[comma] != "," or words[family].lower() in forenames:
            continue
        has_initial = group.kinds.item(given + 1) == WordKind.SINGLE
        is_forename = words[given].lower() in forenames or name_type[comma] == NameType.PERSON
        # In "After meeting Varga, Anna left", a clause begins.
        is_subject = marked.pos.item(given + 1) in (Pos.VERB, Pos.AUX, Pos.PROPN)
        if is_forename and (has_initial or not (is_subject or _is_in_list(marked, family, given))):
            name_type[comma : given + 1 + has_initial] = NameType.PERSON
            opens_name[comma : given + 1 + has_initial] = False


def _is_in_list(marked: Tokens, first: int, last: int) -> bool:
    """Whether these tokens have a further name beside them, past any comma or conjunction."""
    for beside, step in ((first - 1, -1), (last + 1, 1)):
        while marked.words[beside] == "," or marked.pos.item(beside) == Pos.CCONJ:
            beside += step
        if marked.name_type.item(beside) != NO_NAME:
            return True
    return False


def _join_capitals(group: DocumentGroup, marked: Tokens) -> None:
    """Takes the forename into "ILONA VARGA", where only the surname is marked."""
    is_unmarked = (group.kinds == WordKind.TECHNICAL) & (marked.name_type == NO_NAME)
    opens_person = marked.opens_name & (marked.name_type == NameType.PERSON)
    for token in np.flatnonzero(is_unmarked[:-1] & opens_person[1:]).tolist():
        word, surname = marked.words[token : token + 2]
        is_strange = group.is_unlisted[token] and len(word) > _LONGEST_OFFICE
        if (word + surname).isupper() and (is_strange or word.lower() in group.grammar.forenames):
            marked.name_type[token] = NameType.PERSON
            marked.opens_name[token : token + 2] = True, False


def _mark_titled(group: DocumentGroup, marked: Tokens) -> None:
    """Marks the word in "Ms Reeds" as a person's, and also where it follows a forename."""
    if group.grammar.nouns_capitalised:
        return
    is_unmarked = (group.kinds == WordKind.CAPITALISED) & (marked.name_type == NO_NAME)
    titled = np.flatnonzero(is_unmarked[1:] & (group.kinds[:-1] == WordKind.TITLE)) + 1
    titled = titled[marked.name_type[titled + 1] == NO_NAME]
    if not len(titled):
        return
    after_person = np.flatnonzero(is_unmarked[1:] & (marked.name_type[:-1] == NameType.PERSON)) + 1
    surnames = after_person[np.isin(group.stems[after_person], group.stems[titled])]
    marked.name_type[titled] = marked.name_type[surnames] = NameType.PERSON
    marked.opens_name[titled] = True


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
