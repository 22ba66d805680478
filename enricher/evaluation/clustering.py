"""How well clusters and themes match the classes that people gave."""

import math
import random
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from enricher.errors import EnricherError
from enricher.evaluation.beir import text_only
from enricher.files import Record
from enricher.results import Theme
from enricher.types import Json

CLASS_FIELD = "label"
# Clusters are measured on this many pages, each drawn from this many classes, with this many hits.
DRAWS = 20
CLASSES = 5
HITS = 100


@dataclass(frozen=True)
class Classified:
    """Sources and their classes, by position in the file, since its own ids may repeat."""

    sources: dict[str, Json]
    classes: dict[str, str]


class Agreement(NamedTuple):
    """The mean NMI, and the mean number of clusters."""

    nmi: float
    clusters: float


class ThemeAgreement(NamedTuple):
    """The adjusted mutual information, the number of themes, and the percentage that has none."""

    ami: float
    themes: int
    without: float


def class_of(source: Json, field: str) -> str | None:
    value = source.get(field)
    return (str(value).strip() or None) if isinstance(value, str | int | float) else None


def classified(
    documents: Iterable[Record], fields: Sequence[str], class_field: str, origin: str
) -> Classified:
    labelled = Classified({}, {})
    for at, each in enumerate(documents):
        name, source = class_of(each.source, class_field), text_only(each.source, fields)
        if name and source:
            labelled.sources[str(at)], labelled.classes[str(at)] = source, name
    if len(set(labelled.classes.values())) < 2:
        raise EnricherError(
            f"{origin}: measuring clusters takes two classes or more in {class_field!r}, and text "
            f"in {', '.join(fields)}. Name other fields with --classes and --fields."
        )
    return labelled


def draws(classes: Mapping[str, str], count: int = DRAWS) -> list[list[str]]:
    """Pages of up to `HITS` ids, in equal shares from up to `CLASSES` classes."""
    members: dict[str, list[str]] = {}
    for id, name in classes.items():
        members.setdefault(name, []).append(id)
    pages = []
    for chance in map(random.Random, range(count)):
        chosen = chance.sample(list(members.values()), min(CLASSES, len(members)))
        share = HITS // len(chosen)
        page = [id for ids in chosen for id in chance.sample(ids, min(share, len(ids)))]
        chance.shuffle(page)
        pages.append(page)
    return pages


def agreement(classes: Mapping[str, str], clusterings: Iterable[list[Json]]) -> Agreement:
    """The mean NMI and number of clusters over the pages. The rest counts as a cluster."""
    scores, counts = [], []
    for clusters in clusterings:
        scores.append(nmi([(at, classes[id]) for at, c in enumerate(clusters) for id in c["ids"]]))
        counts.append(len(clusters))
    return Agreement(fmean(scores), fmean(counts))


def theme_agreement(classes: Iterable[str], themes: Iterable[Theme | None]) -> ThemeAgreement:
    """Compares each document's class with its theme. Those with no theme count as one more."""
    ids = [theme and theme.id for theme in themes]
    return ThemeAgreement(
        ami(list(zip(ids, classes, strict=True))),
        len(set(ids) - {None}),
        100 * ids.count(None) / len(ids),
    )


def nmi(pairs: Sequence[tuple[Hashable, Hashable]]) -> float:
    """The mutual information of two partitions, over the mean of their entropies."""
    apart = _entropy([a for a, _ in pairs]) + _entropy([b for _, b in pairs])
    return 2 * (apart - _entropy(pairs)) / apart if apart else 1.0


def _entropy(values: Sequence[Hashable]) -> float:
    shares = [count / len(values) for count in Counter(values).values()]
    return -sum(share * math.log(share) for share in shares)


def ami(pairs: Sequence[tuple[Hashable, Hashable]]) -> float:
    """The adjusted mutual information of two partitions (Vinh et al. 2010).

    It is 1 if they are the same, and 0 if they agree as by chance, however many parts they have.
    """
    firsts, seconds = zip(*pairs, strict=True)
    most = (_entropy(firsts) + _entropy(seconds)) / 2
    shared = 2 * most - _entropy(pairs)
    by_chance = _expected_information(Counter(firsts).values(), Counter(seconds).values())
    return 1.0 if math.isclose(most, by_chance) else (shared - by_chance) / (most - by_chance)


def _expected_information(first_sizes: Collection[int], second_sizes: Collection[int]) -> float:
    """The mean mutual information of all partitions whose parts have these sizes."""
    from scipy.stats import hypergeom  # It takes half a second to import.

    total, expected = sum(first_sizes), 0.0
    sizes = product(Counter(first_sizes).items(), Counter(second_sizes).items())
    for (first, firsts), (second, seconds) in sizes:
        both = np.arange(1, min(first, second) + 1)
        information = both / total * np.log(total * both / (first * second))
        expected += firsts * seconds * hypergeom.pmf(both, total, first, second) @ information
    return float(expected)
