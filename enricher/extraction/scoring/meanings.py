"""What static word vectors tell of a phrase: its meaning, and how near that is to its document."""

import numpy as np

from enricher.arrays import Flags, Floats, bounds_of
from enricher.extraction.candidates.phrases import Phrases
from enricher.extraction.sums import summing_matrix
from enricher.keys.lexicon import TRAITS

# The table's first dimensions, which hold the most.
DIMENSIONS = 48
MEANINGS = (
    "like_document", "like_opening", "like_title", "like_document_beside_best", "word_pieces",
    *(f"meaning_{number}" for number in range(DIMENSIONS)),
)  # fmt: skip
_COMMONNESS = TRAITS.index("commonness")


def meanings(phrases: Phrases, opening: Flags, title: Flags) -> Floats:
    """A column for each of `MEANINGS`, all zero in a language that has no vectors.

    `opening` and `title` mark the tokens of those parts of each document.
    """
    batch, (tokens, bounds) = phrases.batch, phrases.words
    found = np.zeros((len(phrases.keys), len(MEANINGS)), np.float32)
    if batch.lexicon.vectors is None:
        return found
    # A row for each stem that a phrase holds, as its first word spells it.
    is_held = np.zeros(len(batch.stems), np.bool_)
    is_held[batch.stems[tokens]] = True
    rows, entries = bounds_of(is_held)[batch.stems], batch.entries[is_held]
    table, pieces = batch.lexicon.vectors.table, entries["pieces"]
    words = _unit(
        (table[pieces[:, 0]].astype(np.int16) + table[pieces[:, 1]] + table[pieces[:, 2]]).astype(
            np.float32
        )
    )
    weights = 1 / (1 + entries["traits"][:, _COMMONNESS].astype(np.float32) / 8)
    own = _unit(summing_matrix(rows[tokens], bounds, len(words), weights[rows[tokens]]) @ words)
    said = is_held[batch.stems] & ~batch.joins
    for column, marked in enumerate((said, said & opening, said & title)):
        inside = summing_matrix(
            rows[marked], bounds_of(marked)[batch.bounds], len(words), weights[rows[marked]]
        )
        found[:, column] = np.einsum("ij,ij->i", own, _unit(inside @ words)[phrases.documents])
    best = np.zeros(len(batch), np.float32)
    np.maximum.at(best, phrases.documents, found[:, 0])
    found[:, 3] = found[:, 0] - best[phrases.documents]
    found[:, 4] = np.add.reduceat((pieces > 0).sum(axis=1)[rows[tokens]], bounds[:-1]) / np.diff(
        bounds
    )
    found[:, :4] *= 4
    found[:, 5:] = own[:, :DIMENSIONS]
    return found


def _unit(rows: Floats) -> Floats:
    rows *= 1 / np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1e-9)[:, None]
    return rows
