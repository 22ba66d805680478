"""Documents as vectors of length 1, whose products say how alike they are."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from enricher.arrays import Floats, bounds_of, runs_of
from enricher.extraction.sums import summing_matrix
from enricher.subjects.themes.terms import Terms
from enricher.text.vectors import WordVectors


class TermTable(NamedTuple):
    """The commonest terms of a sample of `documents`, in order, and how many of those hold each."""

    documents: int
    checksums: NDArray[np.uint32]
    holders: NDArray[np.uint16]


def term_vectors(
    terms: Terms, table: TermTable, word_vectors: WordVectors | None
) -> tuple[csr_array, Floats]:
    """Returns each document's TF-IDF over the table's terms, and the sum of its words' vectors.

    A term that the table lacks has no column, but counts as a rare one in the document's length.
    So a text on another matter is like nothing. With no word vectors, the sums have no columns.
    """
    columns = table.checksums.searchsorted(terms.checksums).clip(max=len(table.checksums) - 1)
    is_known = table.checksums[columns] == terms.checksums
    holders = np.where(is_known, table.holders[columns], 1)
    weights = tf_idf(terms.counts, holders, runs_of(terms.bounds), table.documents)
    known_bounds = bounds_of(is_known)[terms.bounds]
    known = summing_matrix(columns[is_known], known_bounds, len(table.checksums), weights[is_known])
    if word_vectors is None:
        return known, np.zeros((known.shape[0], 0), np.float32)
    rows, pieces = word_vectors.table, terms.word_pieces
    words = rows[pieces[:, 0]].astype(np.int16) + rows[pieces[:, 1]] + rows[pieces[:, 2]]
    sums = summing_matrix(np.arange(len(words)), terms.bounds, len(words), weights)
    return known, unit(sums @ unit(words.astype(np.float32)))


def tf_idf(
    counts: NDArray[np.integer], holders: NDArray[np.integer], rows: NDArray[np.integer], size: int
) -> Floats:
    """Returns the weight of each count in its row, so that each row has the length 1.

    `holders` says how many of `size` documents have the term that was counted.
    """
    weights = (1 + np.log(counts, dtype=float)) * np.log((1 + size) / holders.astype(float))
    scaled: Floats = (weights / np.sqrt(np.bincount(rows, weights**2))[rows]).astype(np.float32)
    return scaled


def unit(rows: Floats) -> Floats:
    """Returns the rows at length 1. A row of zeros stays so."""
    scaled: Floats = rows * (1 / np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1e-12))[:, None]
    return scaled


def apart_from(mean: Floats, rows: Floats) -> Floats:
    """Returns what sets each row apart from a collection's mean, at length 1."""
    return unit((rows - mean) * rows.any(axis=1, keepdims=True))
