"""A document's terms: the stems of its nouns, names, verbs and adjectives."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from enricher.arrays import Indices, bounds_of
from enricher.keys.group import DocumentGroup
from enricher.keys.lexicon import Lexicon
from enricher.keys.word_kinds import WordKind
from enricher.text.tokens import Pos

# A document's theme shows in this many first tokens. It bounds the cost of a long one.
TOKENS_READ = 1500

# Whether a word of each kind and part of speech is a term.
_IS_TERM = np.zeros((len(WordKind), len(Pos)), np.bool_)
_IS_TERM[:, [Pos.NOUN, Pos.PROPN, Pos.VERB, Pos.ADJ]] = True
_IS_TERM[[WordKind.BARRED, WordKind.NUMBER]] = False


class Terms(NamedTuple):
    """The distinct terms of some documents, end to end."""

    # Document d has the terms from `bounds[d]` up to `bounds[d + 1]`.
    bounds: Indices
    # A term is known by the checksum of its stem, so a profile holds no words for it.
    checksums: NDArray[np.uint32]
    # How often its document has it.
    counts: NDArray[np.uint16]
    # The rows of its first three word pieces in the table of word vectors.
    word_pieces: NDArray[np.uint16]

    def documents(self, start: int, end: int) -> "Terms":
        """Returns a copy of the terms of the documents from `start` up to `end`."""
        bounds = self.bounds[start : end + 1]
        own = np.arange(bounds[0], bounds[-1])
        return Terms(
            bounds - bounds[0], self.checksums[own], self.counts[own], self.word_pieces[own]
        )


def terms_of(group: DocumentGroup) -> Terms:
    """Returns the terms of a group's documents."""
    places = np.arange(len(group.documents)) - group.document_bounds[group.documents]
    is_term = _IS_TERM[group.kinds, group.tokens.pos] & (places < TOKENS_READ)
    counts = np.bincount(group.stems[is_term])
    (firsts,) = counts.nonzero()
    words = list(map(group.tokens.words.__getitem__, firsts.tolist()))
    return Terms(
        firsts.searchsorted(group.document_bounds),
        checksums_of(words, group.lexicon),
        counts[firsts].astype(np.uint16),
        group.word_pieces[firsts],
    )


def checksums_of(words: Sequence[str], lexicon: Lexicon) -> NDArray[np.uint32]:
    """Returns the checksum of each word's stem."""
    stems = "\0".join(map(lexicon.stems.__getitem__, words)).encode(errors="replace")
    return np.fromiter(map(crc32, stems.split(b"\0")), np.uint32, len(words))


def joined(parts: Sequence[Terms]) -> Terms:
    """Returns the terms of all the parts' documents, in order."""
    bounds, *columns = zip(*parts, strict=True)
    sizes = np.concatenate([np.diff(each) for each in bounds])
    return Terms(bounds_of(sizes), *map(np.concatenate, columns))
