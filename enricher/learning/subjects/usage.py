"""Reads a sample again: for where it says some concepts, and for all of its words."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from enricher.arrays import Doubles, Flags, Floats, bounds_of
from enricher.forking import spread
from enricher.keys.lexicon import Lexicon
from enricher.learning.subjects.sample import Sample
from enricher.subjects.concepts import Concept
from enricher.subjects.evidence import Reader
from enricher.subjects.features import COLUMN, OF_MENTIONS
from enricher.subjects.reading.cues import term_weights
from enricher.subjects.reading.mentions import Mentions
from enricher.subjects.reading.words import WORD, Numbering

# A stem is a term if this many documents have it.
_LEAST_DOCUMENTS = 2


class Usage(NamedTuple):
    """Each pair of a document and a concept that it says, with a row of `OF_MENTIONS` for each."""

    mentions: Mentions
    features: Floats
    document_count: int
    concept_count: int

    def total(self, values: Doubles | Flags | None = None) -> Doubles:
        """Returns, for each concept, the sum of its pairs' values, or else their number."""
        totals = np.bincount(self.mentions.concepts, values, self.concept_count)
        return totals.astype(np.float64)

    def table(self, values: Doubles | Flags) -> csr_array:
        """Returns the pairs' values in a row for each document, and a column for each concept."""
        places = self.mentions.documents, self.mentions.concepts
        return csr_array(
            (values.astype(np.float32), places), (self.document_count, self.concept_count)
        )


def read_usage(sample: Sample, concepts: Sequence[Concept]) -> Usage:
    reader = Reader(concepts, True, sample.language, sample.lexicon)
    columns = [COLUMN[name] for name in OF_MENTIONS]
    firsts = bounds_of(np.array([len(each.bounds) - 1 for each in sample.openings], np.intp))

    def read(number: int) -> tuple[Mentions, Floats]:
        evidence = reader.read(sample.openings[number])
        documents = evidence.mentions.documents + firsts[number]
        features = evidence.features[evidence.mention_of >= 0][:, columns]
        return evidence.mentions._replace(documents=documents), features

    mentions, features = zip(*spread(read, range(len(sample.openings))), strict=True)
    joined = Mentions(*map(np.concatenate, zip(*mentions, strict=True)))
    return Usage(joined, np.concatenate(features), sample.document_count, len(concepts))


class Terms:
    """How far each of a sample's documents uses each stem that is no stop word's."""

    def __init__(self, sample: Sample) -> None:
        lexicon: Lexicon = sample.lexicon
        tokens = Counter(token for opening in sample.openings for token in opening.words)
        counts: Counter[str] = Counter()
        for token, count in tokens.items():
            for word in WORD.findall(token.lower()):
                if word not in lexicon.stop_words and any(map(str.isalpha, word)):
                    counts[word] += count
        # How often each token is written.
        self.token_counts = tokens
        words = sorted(counts, key=lambda word: (-counts[word], word))
        numbering = Numbering((), words, lexicon)
        parts = [term_weights(numbering.read(each), len(numbering)) for each in sample.openings]
        table = csr_array(vstack(parts), dtype=np.float32)
        holders = np.bincount(table.indices, minlength=len(numbering))
        (stems,) = np.nonzero(holders >= _LEAST_DOCUMENTS)
        # A row for each document, and a column for each term.
        self.table: csr_array = table[:, stems]
        # How well each term tells documents apart: its inverse document frequency.
        self.rarity: Floats = np.log((table.shape[0] + 1) / holders[stems]).astype(np.float32)
        commonest = {numbering.stem(word): word for word in reversed(words)}
        # The commonest word that has each term's stem.
        self.words = [commonest[stem] for stem in stems.tolist()]
        self._lexicon = lexicon
        self._columns = {lexicon.stems[word]: column for column, word in enumerate(self.words)}

    def of_labels(self, concepts: Sequence[Concept]) -> csr_array:
        """Returns a row for each concept, with 1 for each term in its labels."""
        pairs = {
            (number, column)
            for number, concept in enumerate(concepts)
            for label in concept.labels
            for word in WORD.findall(label.text)
            if (column := self._columns.get(self._lexicon.stems[word])) is not None
        }
        places = np.array(sorted(pairs), np.intp).reshape(-1, 2).T
        return csr_array(
            (np.ones(len(pairs), np.float32), places), (len(concepts), len(self.words))
        )

    @cached_property
    def directions(self) -> csr_array:
        """Each document's TF-IDF vector, of length 1."""
        weighted = csr_array(self.table * self.rarity)
        lengths = np.sqrt((weighted * weighted).sum(axis=1)).clip(1e-9)
        return csr_array(weighted / lengths[:, None], dtype=np.float32)
