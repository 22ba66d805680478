"""A fitted scorer: a small network, kept as plain JSON, that rates each phrase of a pool."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

import numpy as np

from enricher.arrays import Doubles, Floats
from enricher.errors import UsageError
from enricher.extraction.scoring.features.table import COLUMNS, FEATURES
from enricher.types import Json

# Each format adds features, which have no weight in a scorer of an earlier one.
FORMAT = max(feature.since for feature in FEATURES)
KIND = "keyphrase-enricher scorer"
MAX_UNITS = 512
# spaCy's code for any language. Its scorer is fitted on the features that every language has.
ANY_LANGUAGE = "xx"
# Features stay below 100, so no sum of weights within this bound can overflow.
_MAX_WEIGHT = 1e6
# A chance stays above zero, however low its log odds.
_MAX_LOGIT = 30


@dataclass(frozen=True)
class Scorer:
    """One hidden layer of rectified units. `weights` has a row for each of `FEATURES`."""

    weights: Floats
    biases: Floats
    output: Floats
    offset: float

    def __call__(self, features: Floats, bounds: Sequence[int] = ()) -> Doubles:
        """Returns the chance that a person would give each phrase as a keyphrase.

        `bounds` divide the rows among documents. Each has a product of its own, since the rounding
        of a row depends on the shape of its matrix.
        """
        units = np.empty((len(features), len(self.biases)), np.float32)
        for start, end in pairwise(bounds or (0, len(features))):
            np.matmul(features[start:end], self.weights, out=units[start:end])
        units += self.biases
        logits = np.einsum("ij,j->i", units.clip(0, out=units), self.output) + self.offset
        chances: Doubles = 1 / (1 + np.exp(np.minimum(-logits, _MAX_LOGIT), dtype=float))
        return chances

    def effects(self, features: Floats) -> Floats:
        """Returns how far each feature lifts each phrase above the mean one, to a first order."""
        active = features @ self.weights + self.biases > 0
        effects: Floats = (features - features.mean(axis=0)) * (
            active * self.output @ self.weights.T
        )
        return effects


def scorers_to_json(scorers: Mapping[str, Scorer]) -> Json:
    """Returns the form that a file and a profile hold: a scorer for each language."""

    def rounded(values: Floats) -> list[float]:
        return [float(f"{value:.5g}") for value in values.tolist()]

    languages = {
        code: {
            "weights": dict(zip(COLUMNS, map(rounded, scorer.weights), strict=True)),
            "biases": rounded(scorer.biases),
            "output": rounded(scorer.output),
            "offset": round(scorer.offset, 5),
        }
        for code, scorer in sorted(scorers.items())
    }
    return {"kind": KIND, "format": FORMAT, "languages": languages}


def read_scorers(stored: object, origin: str = "The scorer") -> dict[str, Scorer]:
    """Reads what `scorers_to_json` wrote, and checks every part."""
    remedy = "Make one with `enricher train`."
    if not isinstance(stored, Mapping) or stored.get("kind") != KIND:
        raise UsageError(f"{origin} is not a keyphrase scorer. {remedy}")
    if stored.get("format") not in range(1, FORMAT + 1):
        raise UsageError(
            f"{origin} has format {stored.get('format')!r:.20}, and this release reads formats "
            f"1 to {FORMAT}. Use the release that fitted it, or fit it again with `enricher train`."
        )
    try:
        weighed = [feature.name for feature in FEATURES if feature.since <= stored["format"]]
        scorers = {code: _scorer(each, weighed) for code, each in stored["languages"].items()}
        if not scorers:
            raise ValueError("it serves no language")
    except KeyError as error:
        raise UsageError(f"{origin} is damaged: it lacks {error}. {remedy}") from error
    except (AttributeError, TypeError) as error:
        raise UsageError(f"{origin} is damaged: a part has the wrong type. {remedy}") from error
    except (ValueError, OverflowError) as error:
        raise UsageError(f"{origin} is damaged: {error}. {remedy}") from error
    return scorers


def _scorer(stored: Mapping[str, Any], weighed: Sequence[str]) -> Scorer:
    units = len(stored["biases"])
    if not 0 < units <= MAX_UNITS:
        raise ValueError(f"it has {units} units, not 1 to {MAX_UNITS}")
    named = stored["weights"]
    if unknown := sorted(named.keys() - set(weighed)):
        raise ValueError(f"it weighs {unknown[0]!r:.40}, a feature that its format lacks")
    if missing := sorted(set(weighed) - named.keys()):
        raise ValueError(f"it has no weights for {missing[0]!r}")
    return Scorer(
        np.array([_numbers(named.get(name, [0] * units), units) for name in COLUMNS]),
        _numbers(stored["biases"], units),
        _numbers(stored["output"], units),
        float(_numbers([stored["offset"]], 1)[0]),
    )


def _numbers(values: Any, count: int) -> Floats:
    if len(values) != count:
        raise ValueError("its rows differ in length")
    if not all(type(value) in (int, float) and abs(value) <= _MAX_WEIGHT for value in values):
        raise ValueError("a weight is no number, or is out of range")
    return np.array(values, np.float32)


@cache
def shipped_scorer(language: str) -> Scorer:
    """Returns the scorer that ships for a language, or else the one for any language."""
    folder = files("enricher.extraction") / "data"
    code = language if (folder / f"scorer-{language}.json").is_file() else ANY_LANGUAGE
    return read_scorers(json.loads((folder / f"scorer-{code}.json").read_bytes()))[code]
