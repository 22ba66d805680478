"""Completes a suspended compound: the "Ein-" of "Ein- und Ausgang" is "Eingang"."""

import re
from dataclasses import replace

from enricher.keys.bases import RARE, SHORTEST_PART, Bases
from enricher.text.tokens import Pos, Tokens

_FIRST_PART = re.compile(r"[^\W\d_]{2,}-")
# The whole compound is at most this many tokens away: "Kinder-, Jugend- und Sachbücher".
_FURTHEST = 6


def with_whole_compounds(tokens: Tokens, bases: Bases) -> Tokens:
    """Returns the tokens, with each suspended part a noun whose lemma is its whole compound.

    A part that cannot be completed becomes punctuation, so that no phrase holds it.
    """
    lemma, words = tokens.lemma, tokens.words
    if not (lemma and bases.grammar.solid_compounds):
        return tokens
    pos, morphology, wholes = tokens.pos.copy(), tokens.morphology.copy(), {}
    for token in (at for at, word in enumerate(words) if word[-1] == "-"):
        pos[token] = Pos.PUNCT
        noun = _whole_compound(tokens, token) if _FIRST_PART.fullmatch(words[token]) else None
        if noun and (whole := _completed(words[token].lower(), lemma(noun), bases)):
            pos[token], morphology[token], wholes[token] = Pos.NOUN, morphology[noun], whole
    return replace(
        tokens, pos=pos, morphology=morphology, lemma=lambda at: wholes.get(at) or lemma(at)
    )


def _whole_compound(tokens: Tokens, token: int) -> int | None:
    """Returns the noun after the conjunction that follows a suspended part."""
    for at in range(token + 1, min(token + _FURTHEST, len(tokens.words) - 1)):
        if tokens.pos.item(at) == Pos.CCONJ:
            is_whole = tokens.pos.item(at + 1) == Pos.NOUN and tokens.words[at + 1][-1] != "-"
            return at + 1 if is_whole else None
        if tokens.words[at][-1] not in ",-":
            break
    return None


def _completed(first: str, compound: str, bases: Bases) -> str | None:
    """Returns a first part with the last part of a compound, if the list attests that part."""
    if "-" in compound:
        return first + compound.rpartition("-")[2]
    cuts = range(SHORTEST_PART - 1, len(compound) - SHORTEST_PART + 1)
    lasts = [compound[cut:] for cut in cuts if bases.rank_of_noun(compound[cut:]) is not None]
    listed = [last for last in lasts if bases.rank_of_noun(first[:-1] + last) is not None]
    # Failing that, the longest common noun that follows another word, or that word and an "s".
    likely = (
        last
        for last in lasts
        if (bases.rank_of_noun(last) or 0) < RARE
        if bases.rank_of_noun(compound.removesuffix(last).removesuffix("s")) is not None
    )
    last = listed[0] if listed else next(likely, None)
    return last and first[:-1] + last
