"""Fits a model to documents whose subjects are known."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from enricher.arrays import Doubles, Flags, Floats
from enricher.subjects.assigning import Assigner
from enricher.subjects.evidence import Reading
from enricher.subjects.examples import Examples
from enricher.subjects.features import FEATURES
from enricher.subjects.model import Model

# These weights are set by hand, as abstracts cannot teach that a passing mention counts for little.
FIXED_WEIGHTS = {"times": 0.8}
# How hard each weight is held near where it began, which matters with few documents. Set by hand.
_STIFFNESS = 0.5
# The same for a fixed weight. It is so large that the weight does not move.
_FIXED_STIFFNESS = 1e6
# The fit always takes this many steps. Set by hand.
_NEWTON_STEPS = 25


class Judged(NamedTuple):
    """A document as it was read, and the numbers of the concepts that a person gave it."""

    reading: Reading
    subjects: list[int]


def train_model(assigner: Assigner, documents: Sequence[Judged]) -> Model:
    """Returns a model with the documents as its examples, fitted from the assigner's weights."""
    examples = _as_examples(documents, len(assigner.taxonomy.concepts))
    start = Model(assigner.model.weights, examples)
    return Model(fit_weights(assigner.with_model(start), documents, FIXED_WEIGHTS), examples)


def _as_examples(documents: Sequence[Judged], concept_count: int) -> Examples:
    exact = Examples(
        vectors=np.array([document.reading.vector for document in documents]),
        subjects=[document.subjects for document in documents],
        said=[document.reading.concepts_said.tolist() for document in documents],
        concept_count=concept_count,
    )
    # Storing rounds the vectors, and the weights must suit those that will be used.
    return Examples.from_json(exact.to_json(), concept_count)


def fit_weights(
    assigner: Assigner, documents: Sequence[Judged], fixed: Mapping[str, float]
) -> Floats:
    """Returns the weights that best tell the documents' subjects from their other candidates.

    The fit starts at the assigner's weights. If its model has examples, they must be these
    documents in this order, so that each can be left out of its own evidence.
    """
    tables, answers = [], []
    for number, document in enumerate(documents):
        candidates = assigner.candidates(document.reading, left_out=number)
        tables.append(candidates.features)
        answers.append(np.isin(candidates.concepts, document.subjects))
    features, is_subject = np.concatenate(tables), np.concatenate(answers)

    start = assigner.model.weights.copy()
    stiffness = np.full(len(start), _STIFFNESS)
    for name, weight in fixed.items():
        start[FEATURES.index(name)] = weight
        stiffness[FEATURES.index(name)] = _FIXED_STIFFNESS

    return fit_logistic(features, is_subject, start, stiffness).astype(np.float32)


def fit_logistic(
    features: Floats | Doubles, is_true: Flags, start: Floats | Doubles, stiffness: Doubles
) -> Doubles:
    """Returns a logistic regression's weights. Each is held near its `start` by its `stiffness`."""
    table, weights = np.asarray(features, np.float64), np.array(start, np.float64)
    # This is Newton's method, but no step moves a weight by more than 1.
    for _ in range(_NEWTON_STEPS):
        chances = expit(table @ weights)
        gradient = table.T @ (chances - is_true) + stiffness * (weights - start)
        hessian = (table.T * (chances * (1 - chances))) @ table + np.diag(stiffness)
        step = np.linalg.solve(hessian, gradient)
        weights -= step / max(1, np.abs(step).max())
    return weights
