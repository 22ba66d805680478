"""Tokens and word lists built by hand, so that algorithms are tested with no model."""

from itertools import accumulate

import numpy as np

from enricher.extraction.lexicon.grammar import grammar_for
from enricher.extraction.lexicon.lexicon import Lexicon
from enricher.text.tokens import Dictionary, Pos, Tokens

_POS = {"N": Pos.NOUN, "P": Pos.PROPN, "A": Pos.ADJ, "V": Pos.VERB, "D": Pos.DET, "R": Pos.PRON}


def tokens_of(tagged: str) -> Tokens:
    """From "the/D heat/N pump/N , again". A word with no tag is an adverb, or punctuation."""
    pairs = [each.partition("/")[::2] for each in tagged.split()]
    words = [word for word, _ in pairs]
    pos = [_POS.get(tag, Pos.ADV if word.isalnum() else Pos.PUNCT) for word, tag in pairs]
    words, pos = [*words, "\n"], [*pos, Pos.SPACE]
    starts = list(accumulate((len(word) + 1 for word in words), initial=0))
    features = np.zeros(len(words), np.uint8)
    return Tokens(" ".join(words), words, starts, np.array(pos, np.uint8), features)


def lexicon_of(language: str, known: str = "") -> Lexicon:
    listed = frozenset(known.split())
    return Lexicon(grammar_for(language), Dictionary(nouns=listed, words=listed))
