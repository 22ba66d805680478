"""Tags tokens with a spaCy model's own weights, several times faster than spaCy does.

Each document is run by itself, so its matrix products have the same shapes, and so the same
rounding, whatever else is tagged with it.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np

from enricher.arrays import Floats, Indices
from enricher.text.tagger.labels import UnknownArchitectureError, label_table
from enricher.text.tagger.model import TaggerOutput
from enricher.text.tagger.network import read_encoder, read_head
from enricher.text.tokens import BOUNDARY, Token

CACHED_TOKENS = 60_000
# Even, and small enough for OpenBLAS's small-matrix kernels and the processor's cache.
BLOCK = 208


class TunedTagger:
    """The fast tagger. Raises `UnknownArchitectureError` for a model that it cannot run."""

    def __init__(self, nlp: Any, capacity: int = CACHED_TOKENS) -> None:
        self._embed, self._windows = read_encoder(nlp)
        names = [name for name in ("morphologizer", "tagger") if name in nlp.pipe_names]
        if not names:
            raise UnknownArchitectureError("neither a tagger nor a morphologizer")
        self._heads = [read_head(nlp.get_pipe(names[0]))]
        self._labels = label_table(nlp, nlp.get_pipe(names[0]))
        self._edits = None
        if "lemmatizer" in nlp.pipe_names:
            lemmatizer = nlp.get_pipe("lemmatizer")
            self._heads.append(read_head(lemmatizer))
            self._edits = lemmatizer.trees, lemmatizer.labels
        # Slot 0 is the padding between passages, and stays zero.
        self._capacity = max(capacity, 2 * BLOCK)
        self._slots = {BOUNDARY: 0}
        self._vectors = np.zeros((self._capacity, self._embed.width), np.float32)
        self._rule_rows = np.ones(self._capacity, np.intp)

    def __call__(self, documents: Sequence[Sequence[Token]]) -> list[TaggerOutput]:
        """Tags documents, each made of passages that end with `BOUNDARY`."""
        # One large step embeds new tokens more cheaply than many small ones.
        self._remember(islice(chain.from_iterable(documents), self._capacity // 4))
        return [self._tag(tokens) for tokens in documents]

    def _tag(self, tokens: Sequence[Token]) -> TaggerOutput:
        # spaCy sets passages apart by as many empty rows as there are layers.
        context = len(self._windows)
        padded = [BOUNDARY] * context
        real = []
        start = 0
        while start < len(tokens):
            end = tokens.index(BOUNDARY, start) + 1
            real.append(np.arange(len(padded), len(padded) + end - start))
            padded += tokens[start:end]
            padded += [BOUNDARY] * (context - 1)
            start = end
        padded += [BOUNDARY] * (2 - len(padded) % 2)
        columns = np.concatenate(list(self._blocks(padded)), axis=1)
        rows, labels, *edits = columns[:, np.concatenate(real) - context]
        return TaggerOutput(
            self._labels.pos[rows, labels],
            self._labels.morphology[rows, labels],
            partial(self._lemma, tokens, edits[0]) if edits else None,
        )

    def _blocks(self, padded: list[Token]) -> Iterator[Indices]:
        context = len(self._windows)
        for start in range(0, len(padded) - 2 * context, BLOCK):
            slots = self._look_up(padded[start : start + BLOCK + 2 * context])
            rows: Floats = self._vectors.take(slots, axis=0)
            for window in self._windows:
                rows = window(rows)
            rule_rows = self._rule_rows[slots[context:-context]]
            yield np.array([rule_rows, *(head(rows) for head in self._heads)])

    def _look_up(self, tokens: list[Token]) -> Indices:
        try:
            return np.fromiter(map(self._slots.__getitem__, tokens), np.intp, len(tokens))
        except KeyError:
            self._remember(tokens)
            return self._look_up(tokens)

    def _remember(self, tokens: Iterable[Token]) -> None:
        distinct = dict.fromkeys(tokens)
        if len(self._slots) + len(distinct) > self._capacity:
            self._slots = {BOUNDARY: 0}
        slots = self._slots
        unseen = [token for token in distinct if token not in slots]
        for start in range(0, len(unseen), 2 * BLOCK):
            new = unseen[start : start + 2 * BLOCK]
            first, last = len(slots), len(slots) + len(new)
            self._vectors[first:last] = self._embed(new)
            self._rule_rows[first:last] = [self._labels.row(token.text) for token in new]
            slots.update(zip(new, range(first, last), strict=True))

    def _lemma(self, tokens: Sequence[Token], edits: Indices, index: int) -> str:
        assert self._edits is not None
        trees, labels = self._edits
        word = tokens[index].text
        return trees.apply(labels[edits[index]], word) or word
