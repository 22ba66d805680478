"""Fits each concept's cues: the words that speak for it or against it.

It is a ridge regression of the documents' subjects on their terms, for all concepts at once.
"""

import numpy as np
from scipy.sparse import csr_array

from enricher.arrays import Flags, Floats
from enricher.forking import spread

# How hard a strength is held at 0, beside a document's squared length. Chosen by F1 on held-out
# documents, as the next three were.
_STIFFNESS = 1.5
_STEPS = 12
# The concepts share this many cues, so that each of a few broad ones gets more. None gets fewer
# than the second number, and no cue is weaker than the third.
_CUES_IN_ALL, _LEAST_CUES, _LEAST_STRENGTH = 20_000, 40, 0.02
# This many concepts are fitted at a time, which keeps their weights in the processor's cache.
_AT_ONCE = 48


def fit_cues(terms: csr_array, rarity: Floats, subjects: csr_array) -> csr_array:
    """Returns a row for each term, with its strength for each concept.

    `terms` and `subjects` have a row for each document. A rare term may get a greater strength.
    """
    scaled = csr_array(terms * rarity, dtype=np.float32)
    stiffness = _STIFFNESS * float((scaled.data**2).sum()) / max(1, terms.shape[0])
    usefulness = np.sqrt((terms * terms).sum(axis=0))[:, None]
    most = min(max(_LEAST_CUES, _CUES_IN_ALL // max(1, subjects.shape[1])), terms.shape[1])
    if not most or not subjects.shape[1]:
        return csr_array((terms.shape[1], subjects.shape[1]), dtype=np.float32)

    def fitted(start: int) -> Floats:
        answers = subjects[:, start : start + _AT_ONCE].toarray()
        effects = (
            np.abs(_ridge(scaled, answers, np.True_, stiffness)) * rarity[:, None] * usefulness
        )
        # The cues that move the most scores are kept, and fitted again without the others.
        is_kept = np.zeros(effects.shape, np.bool_)
        np.put_along_axis(is_kept, np.argpartition(effects, -most, axis=0)[-most:], True, axis=0)
        return _ridge(scaled, answers, is_kept, stiffness) * rarity[:, None]

    strengths = np.hstack(list(spread(fitted, range(0, subjects.shape[1], _AT_ONCE))))
    strengths[np.abs(strengths) < _LEAST_STRENGTH] = 0
    return csr_array(strengths.round(2))


def _ridge(
    table: csr_array, answers: Floats, is_allowed: Flags | np.bool_, stiffness: float
) -> Floats:
    """Returns a column of weights for each column of answers, by the conjugate gradient method."""
    transposed = csr_array(table.T)
    residual = (transposed @ answers.astype(np.float32)) * is_allowed
    weights: Floats = np.zeros_like(residual)
    direction = residual.copy()
    size = (residual * residual).sum(axis=0)
    for _ in range(_STEPS):
        image = (transposed @ (table @ direction)) * is_allowed + stiffness * direction
        step = size / (direction * image).sum(axis=0).clip(1e-20)
        weights += step * direction
        residual -= step * image
        size, size_before = (residual * residual).sum(axis=0), size
        direction = residual + size / size_before.clip(1e-20) * direction
    return weights


def cues_of(strengths: csr_array, words: list[str]) -> list[tuple[tuple[str, float], ...]]:
    """Returns each concept's cues, the strongest first. `words` has one for each term."""
    by_concept = csr_array(strengths.T)
    cues = []
    for start, end in zip(by_concept.indptr[:-1], by_concept.indptr[1:], strict=True):
        terms, values = by_concept.indices[start:end].tolist(), by_concept.data[start:end].tolist()
        pairs = ((words[term], round(value, 2)) for term, value in zip(terms, values, strict=True))
        cues.append(tuple(sorted(pairs, key=lambda pair: (-pair[1], pair[0]))))
    return cues
