"""How well a document's assigned subjects agree with those that a person gave it."""

from collections.abc import Hashable, Sequence, Set
from statistics import fmean
from typing import NamedTuple


class Quality(NamedTuple):
    """Precision, recall and F1, in percent. Precision divides by the subjects that were given."""

    precision: float
    recall: float
    f1: float


def quality_of(assigned: Set[Hashable], expected: Set[Hashable]) -> Quality:
    if not assigned and not expected:
        return Quality(100, 100, 100)
    right = len(assigned & expected)
    return Quality(
        precision=100 * right / max(len(assigned), 1),
        recall=100 * right / max(len(expected), 1),
        f1=200 * right / (len(assigned) + len(expected)),
    )


def mean(by_document: Sequence[Quality]) -> Quality:
    return Quality(*map(fmean, zip(*by_document, strict=True)))
