"""Tokens and word lists built by hand, so that algorithms are tested with no model."""

from itertools import accumulate

import numpy as np

from enricher.extraction.candidates.names import name_variants
from enricher.extraction.candidates.spans import phrase_spans
from enricher.extraction.candidates.token_classes import token_classes
from enricher.keys.group import DocumentGroup
from enricher.keys.lexicon import Lexicon
from enricher.keys.variants import Renaming
from enricher.languages.grammar import grammar_for
from enricher.text.tokens import Dictionary, Pos, Tokens

_POS = {
    "N": Pos.NOUN,
    "P": Pos.PROPN,
    "A": Pos.ADJ,
    "V": Pos.VERB,
    "D": Pos.DET,
    "R": Pos.PRON,
    "T": Pos.PART,
}


def tokens_of(tagged: str) -> Tokens:
    """From "the/D heat/N pump/N , again". A word with no tag is an adverb, or punctuation.

    A digit after a tag is the word's place in a name.
    """
    pairs = [each.partition("/")[::2] for each in tagged.split()]
    words = [*(word for word, _ in pairs), "\n"]
    pos = [_POS.get(tag[:1], Pos.ADV if word.isalnum() else Pos.PUNCT) for word, tag in pairs]
    names = [int(tag[1:] or 0) for _, tag in pairs]
    starts = np.array(list(accumulate((len(word) + 1 for word in words), initial=0)))
    codes = np.array([[*pos, Pos.SPACE], [0] * len(words), [*names, 0]], np.uint8)
    return Tokens(" ".join(words), words, starts, (0, len(words)), *codes)


def lexicon_of(language: str, known: str = "") -> Lexicon:
    listed = frozenset(known.split())
    return Lexicon(grammar_for(language), Dictionary(nouns=listed, words=listed))


def batch_of(tagged: str, language: str = "en", known: str = "") -> DocumentGroup:
    return DocumentGroup(tokens_of(tagged), lexicon_of(language, known))


def own_spans(batch: DocumentGroup):
    """The default method's."""
    classes = token_classes(batch)
    spans = phrase_spans(batch, classes)
    return Renaming(batch, spans, name_variants(batch, classes, spans), {})(spans)
