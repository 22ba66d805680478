"""Tokens and word lists built by hand, so that algorithms are tested with no model."""

from itertools import accumulate

import numpy as np

from enricher.extraction.candidates.name_variants import name_variants
from enricher.extraction.candidates.noun_phrases import grammar_spans
from enricher.extraction.candidates.token_classes import token_classes
from enricher.keys.group import DocumentGroup
from enricher.keys.lexicon import Lexicon
from enricher.keys.variants import Renaming
from enricher.languages.grammar import grammar_for
from enricher.name_types import NO_NAME, NameType
from enricher.text.dictionary import Dictionary
from enricher.text.tokens import Pos, Tokens

_POS = {
    "N": Pos.NOUN,
    "P": Pos.PROPN,
    "A": Pos.ADJ,
    "V": Pos.VERB,
    "D": Pos.DET,
    "R": Pos.PRON,
    "T": Pos.PART,
}
_NAME_TYPES = {
    "P": NameType.PERSON,
    "O": NameType.ORGANIZATION,
    "L": NameType.PLACE,
    "E": NameType.OTHER,
}


def tokens_of(tagged: str) -> Tokens:
    """From "the/D heat/N pump/N , again". A word with no tag is an adverb, or punctuation.

    A letter after a tag puts the word in the name of a person, an organisation, a location or an
    event: a capital opens the name, and a small letter goes on with it. So "Ada/PP Park/Pp" is one
    person.
    """
    pairs = [each.partition("/")[::2] for each in tagged.split()]
    words = [*(word for word, _ in pairs), "\n"]
    pos = [_POS.get(tag[:1], Pos.ADV if word.isalnum() else Pos.PUNCT) for word, tag in pairs]
    names = [*(tag[1:] for _, tag in pairs), ""]
    return Tokens(
        " ".join(words),
        words,
        offsets=np.array(list(accumulate((len(word) + 1 for word in words), initial=0))),
        document_bounds=(0, len(words)),
        pos=np.uint8([*pos, Pos.SPACE]),
        morphology=np.zeros(len(words), np.uint8),
        name_type=np.uint8([_NAME_TYPES.get(letter.upper(), NO_NAME) for letter in names]),
        opens_name=np.array([letter.isupper() for letter in names]),
    )


def lexicon_of(language: str, known: str = "") -> Lexicon:
    listed = frozenset(known.split())
    return Lexicon(grammar_for(language), Dictionary(nouns=listed, words=listed))


def group_of(tagged: str, language: str = "en", known: str = "") -> DocumentGroup:
    return DocumentGroup(tokens_of(tagged), lexicon_of(language, known))


def default_spans(group: DocumentGroup):
    """Returns the default method's candidates."""
    classes = token_classes(group)
    spans = grammar_spans(group, classes)
    return Renaming(group, spans, name_variants(group, classes, spans), {})(spans)
