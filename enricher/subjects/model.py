"""The logistic regression that scores candidate concepts: the shipped one, or a trained one."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import log
from typing import Any

import numpy as np
from scipy.special import expit

from enricher.arrays import Floats
from enricher.subjects.concepts import Taxonomy
from enricher.subjects.examples import Examples
from enricher.subjects.features import COLUMN, FEATURES, OFFSET
from enricher.types import Json

# The shipped weights suit this many concepts, as they were fitted on Inspec's 2,059.
_USUAL_SIZE = 2000
# In a smaller taxonomy each concept is likelier. The offset rises by this much times the logarithm
# of how many times smaller it is. Set by hand.
_SIZE_EFFECT = 0.25


@dataclass(frozen=True)
class Model:
    """A weight for each of `FEATURES`, and the examples that it was trained on, if any."""

    weights: Floats
    examples: Examples | None = None

    def scores(self, features: Floats) -> Floats:
        """Returns the chance that each row's concept is a subject."""
        chances: Floats = expit(features @ self.weights)
        return chances

    def to_json(self, encoder_name: str) -> Json:
        """Returns what a taxonomy stores of one language's training."""
        examples = self.examples.to_json() if self.examples else {}
        return examples | {"encoder": encoder_name, "weights": weights_by_name(self.weights)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], concept_count: int) -> "Model":
        return cls(weights_in_order(stored["weights"]), Examples.from_json(stored, concept_count))


def shipped_model(taxonomy: Taxonomy, has_encoder: bool) -> Model:
    """Returns the model for a taxonomy that was not trained."""
    if taxonomy.is_learnt:
        return Model(shipped_weights("learnt"))
    weights = shipped_weights("meaning" if has_encoder else "labels")
    weights[COLUMN[OFFSET]] += _SIZE_EFFECT * max(0, log(_USUAL_SIZE / len(taxonomy.concepts)))
    return Model(weights)


def shipped_weights(name: str) -> Floats:
    """Returns one of the shipped sets of weights, in the order of `FEATURES`."""
    return weights_in_order(_shipped_weights()[name])


@cache
def _shipped_weights() -> Json:
    """Returns the file that `fitting.subjects` and `fitting.learnt_subjects` write."""
    return dict(json.loads(files("enricher.subjects").joinpath("data/weights.json").read_bytes()))


def weights_in_order(by_name: Mapping[str, float]) -> Floats:
    """Returns stored weights in the order of `FEATURES`. A feature that they lack weighs 0."""
    return np.array([by_name.get(name, 0) for name in FEATURES], np.float32)


def weights_by_name(weights: Floats) -> dict[str, float]:
    """Returns weights as they are stored: rounded, and without those that are 0."""
    pairs = zip(FEATURES, weights.tolist(), strict=True)
    return {name: round(weight, 4) for name, weight in pairs if weight}
