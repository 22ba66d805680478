"""Brings back the phrases that the vocabulary favours from the boilerplate that was left out.

Their sentences are tagged at the end of the document, so that a phrase is read as it was written.
Then the other words of those sentences are blanked, or a whole footer would come back with one.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from enricher.arrays import ranges
from enricher.keys.vocabulary.matcher import Matcher
from enricher.text.clean.notation import GAP
from enricher.text.tokens import Pos, Tokens


def blanked(tokens: Tokens, restored: Sequence[Sequence[str]], matcher: Matcher) -> Tokens:
    """The tokens, with only the favoured phrases left of each document's `restored` sentences."""
    if not any(restored):
        return tokens
    ends = np.array(tokens.bounds[1:])
    sizes = [sum(len(sentence) + 1 for sentence in each) for each in restored]
    is_blank = np.zeros(len(tokens.words), np.bool_)
    is_blank[ranges(tokens.starts.searchsorted(tokens.starts[ends] - sizes), ends)[0]] = True
    is_blank &= ~np.isin(tokens.pos, (Pos.PUNCT, Pos.SPACE))
    for start, end in matcher.favoured_spans(tokens):
        is_blank[start:end] = False
    words = [GAP if blank else word for word, blank in zip(tokens.words, is_blank, strict=True)]
    pos, names = tokens.pos.copy(), tokens.names.copy()
    pos[is_blank], names[is_blank] = Pos.PUNCT, 0
    return replace(tokens, words=words, pos=pos, names=names)
