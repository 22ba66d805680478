"""How well clusters match the classes that people gave: NMI over seeded draws."""

import math
import random
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from enricher.errors import EnricherError
from enricher.evaluation.beir import text_only
from enricher.files import Record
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


def nmi(pairs: Sequence[tuple[Hashable, Hashable]]) -> float:
    """The mutual information of two partitions, over the mean of their entropies."""
    apart = _entropy([a for a, _ in pairs]) + _entropy([b for _, b in pairs])
    return 2 * (apart - _entropy(pairs)) / apart if apart else 1.0


def _entropy(values: Sequence[Hashable]) -> float:
    shares = [count / len(values) for count in Counter(values).values()]
    return -sum(share * math.log(share) for share in shares)
