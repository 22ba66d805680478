"""Declares a function to be the formula of a feature, or of several."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from types import ModuleType
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from enricher.arrays import Floats
from enricher.extraction.scoring.features.facts import PoolFacts

# An array with a number or a flag for each phrase, or a row of them. Keep the numbers below 100.
Values: TypeAlias = Any
Compute = Callable[[PoolFacts], Values]


class Family(StrEnum):
    """What a feature is about, in the words that `explain` uses."""

    MEANING = "its meaning"
    TOPIC = "its topic"
    NEIGHBOURS = "the words around it"
    ACRONYM = "its acronym"
    PLACE = "its place in the text"
    FREQUENCY = "its frequency"
    LENGTH = "its length"
    WORDS = "its kind of words"


class Feature(NamedTuple):
    """A column of the table. One with no `family` is the same for all of a document's phrases."""

    name: str
    family: Family | None
    # The first format of scorers that has weights for it.
    since: int = 1


@dataclass(frozen=True)
class Formula:
    """A function that gives a column for each of its features."""

    features: tuple[Feature, ...]
    compute: Compute


def feature(family: Family | None, since: int = 1) -> Callable[[Compute], Formula]:
    """Declares a function that gives one column. The feature takes the function's name."""
    return lambda compute: Formula((Feature(compute.__name__, family, since),), compute)


def features(columns: Iterable[Feature]) -> Callable[[Compute], Formula]:
    """Declares a function that gives several columns at once."""
    return lambda compute: Formula(tuple(columns), compute)


def formulas_in(module: ModuleType) -> list[Formula]:
    """Returns a module's formulas, in the order in which it declares them."""
    return [value for value in vars(module).values() if isinstance(value, Formula)]


def log(counts: Values) -> Floats:
    """Returns log(1 + x), which makes a count matter by its ratio to others."""
    logarithms: Floats = np.log1p(counts, dtype=np.float32)
    return logarithms
