"""Brings back the phrases that the vocabulary favours from the boilerplate that was left out.

Their sentences are tagged at the end of the document, so that a phrase is read as it was written.
Then the other words of those sentences are blanked, or a whole footer would come back with one.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from enricher.arrays import ranges
from enricher.keys.vocabulary.listed import ListedPhrases
from enricher.name_types import NO_NAME
from enricher.text.clean.notation import GAP
from enricher.text.tokens import Pos, Tokens


def blanked(tokens: Tokens, restored: Sequence[Sequence[str]], vocabulary: ListedPhrases) -> Tokens:
    """Returns the tokens, with only favoured phrases left of each document's restored sentences."""
    if not any(restored):
        return tokens
    ends = np.array(tokens.document_bounds[1:])
    characters = [sum(len(sentence) + 1 for sentence in sentences) for sentences in restored]
    starts = tokens.offsets.searchsorted(tokens.offsets[ends] - characters)
    is_blank = np.zeros(len(tokens.words), np.bool_)
    is_blank[ranges(starts, ends)[0]] = True
    is_blank &= ~np.isin(tokens.pos, (Pos.PUNCT, Pos.SPACE))
    for start, end, _ in vocabulary.favoured_occurrences(tokens):
        is_blank[start:end] = False
    return replace(
        tokens,
        words=[GAP if blank else word for word, blank in zip(tokens.words, is_blank, strict=True)],
        pos=np.where(is_blank, np.uint8(Pos.PUNCT), tokens.pos),
        name_type=np.where(is_blank, np.uint8(NO_NAME), tokens.name_type),
        opens_name=tokens.opens_name & ~is_blank,
    )
