"""Tags tokens by running spaCy itself: the path for any model, and the tuned path's referee."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from enricher.text.tagger.labels import pos_and_morphology
from enricher.text.tagger.model import TaggerOutput
from enricher.text.tokens import BOUNDARY, Pos, Token

# spaCy takes some kilobytes a token, so a longer passage is tagged in parts.
MAX_PART = 5000


class SpacyTagger:
    """A tagger that runs the model's own pipeline."""

    def __init__(self, nlp: Any) -> None:
        self._nlp = nlp

    def __call__(self, documents: Sequence[Sequence[Token]]) -> list[TaggerOutput]:
        """Tags documents, each made of passages that end with `BOUNDARY`."""
        return [self._tag(tokens) for tokens in documents]

    def _tag(self, tokens: Sequence[Token]) -> TaggerOutput:
        table = np.zeros((2, len(tokens)), np.uint8)
        table[0] = Pos.SPACE
        lemmas = [token.text for token in tokens]
        for start, end in parts(tokens, BOUNDARY):
            # The zone forgets the part's words, which spaCy would otherwise keep for ever.
            with self._nlp.memory_zone():
                doc = self._nlp(self._doc(tokens[start:end]))
                table[:, start:end] = np.array([pos_and_morphology(token) for token in doc]).T
                lemmas[start:end] = [token.lemma_ or token.text for token in doc]
        has_lemmas = "lemmatizer" in self._nlp.pipe_names
        return TaggerOutput(table[0], table[1], lemmas.__getitem__ if has_lemmas else None)

    def _doc(self, tokens: Sequence[Token]) -> Doc:
        doc = Doc(self._nlp.vocab, [t.text for t in tokens], [t.spaced for t in tokens])
        for made, token in zip(doc, tokens, strict=True):
            if token.norm:
                made.norm_ = token.norm
        return doc


def parts(tokens: Sequence[object], boundary: object) -> Iterator[tuple[int, int]]:
    """Yields the start and end of each passage, and of each part of a long one."""
    start = 0
    while start < len(tokens):
        end = tokens.index(boundary, start)
        yield from ((at, min(at + MAX_PART, end)) for at in range(start, end, MAX_PART))
        start = end + 1
