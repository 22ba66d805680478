"""Static word vectors for a pool's phrases, and how near each phrase is to its document."""

import numpy as np

from enricher.arrays import Flags, Floats, bounds_of
from enricher.extraction.candidates.phrases import Phrases
from enricher.extraction.sums import summing_matrix

# A word of this commonness counts half as much in a sum of vectors as a rare one.
_HALF_WEIGHT = 8


class PhraseVectors:
    """Each phrase's vector and cosines. They are all zero in a language that has no vectors."""

    def __init__(self, phrases: Phrases, in_opening: Flags, in_title: Flags) -> None:
        group, (words, bounds), size = phrases.group, phrases.words, len(phrases.keys)
        self.unit: Floats = np.zeros((size, 1), np.float32)
        self.to_document = self.to_opening = self.to_title = self.unit[:, 0]
        if group.lexicon.vectors is None:
            return
        # There is a row for each stem that a phrase holds, as the stem's first token spells it.
        is_held = np.zeros(len(group.stems), np.bool_)
        is_held[group.stems[words]] = True
        rows, table, pieces = (
            bounds_of(is_held)[group.stems],
            group.lexicon.vectors.table,
            group.word_pieces[is_held],
        )
        sums = table[pieces[:, 0]].astype(np.int16) + table[pieces[:, 1]] + table[pieces[:, 2]]
        stems = _unit(sums.astype(np.float32))
        weights = 1 / (1 + group.commonness[is_held].astype(np.float32) / _HALF_WEIGHT)
        self.unit = _unit(
            summing_matrix(rows[words], bounds, len(stems), weights[rows[words]]) @ stems
        )

        def cosines(is_part: Flags) -> Floats:
            """Returns each phrase's cosine with the sum of the marked tokens of its document."""
            part_bounds = bounds_of(is_part)[group.document_bounds]
            parts = summing_matrix(rows[is_part], part_bounds, len(stems), weights[rows[is_part]])
            products: Floats = np.einsum(
                "ij,ij->i", self.unit, _unit(parts @ stems)[phrases.documents]
            )
            return products

        is_content = is_held[group.stems] & ~group.is_joiner
        self.to_document = cosines(is_content)
        self.to_opening = cosines(is_content & in_opening)
        self.to_title = cosines(is_content & in_title)


def _unit(rows: Floats) -> Floats:
    """Returns the rows, scaled in place to length 1."""
    rows *= 1 / np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1e-9)[:, None]
    return rows
