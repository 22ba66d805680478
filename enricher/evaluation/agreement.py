"""How well a facet's values agree with the tags that people gave the same documents."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from enricher.evaluation.facets import TOP_FACETS
from enricher.evaluation.measures import Stems, tag_stems

# F1 looks at this many of a document's values, as people give about as many tags.
FIRST_VALUES = 3
# A value is a real tag if people used it this often.
_LEAST_USES = 3


class TagAgreement(NamedTuple):
    """Five measures in percent, and two counts. The commonest values or tags are the top 50."""

    # F1 of a document's first three values, averaged over the documents.
    f1: float
    # The share of the 50 places for our commonest values that hold a real tag.
    real: float
    # Of people's uses of their commonest tags, the share that we gave too.
    found: float
    # Of our uses of those tags, the share that people gave too.
    right: float
    # The share of the documents that have one of our commonest values.
    reach: float
    # How many different values we gave, and how many for each document.
    distinct: int
    each: float


def tag_agreement(
    tags: Sequence[Iterable[str]], values: Sequence[Iterable[str]], language: str = "en"
) -> TagAgreement:
    """Compares each document's tags with its values, which come best first, by their stems."""
    gold = [{tag_stems(tag, language) for tag in each} for each in tags]
    ours = [list(dict.fromkeys(tag_stems(value, language) for value in each)) for each in values]
    pairs = list(zip(gold, ours, strict=True))
    used, given = (Counter(stems for each in side for stems in each) for side in (gold, ours))
    their_top, our_top = _commonest(used), _commonest(given)
    agreed = sum(len(their_top.intersection(theirs, mine)) for theirs, mine in pairs)
    return TagAgreement(
        f1=100 * fmean(_f1(theirs, mine[:FIRST_VALUES]) for theirs, mine in pairs),
        real=100 * sum(used[stems] >= _LEAST_USES for stems in our_top) / TOP_FACETS,
        found=100 * agreed / max(1, sum(used[stems] for stems in their_top)),
        right=100 * agreed / max(1, sum(given[stems] for stems in their_top)),
        reach=100 * fmean(not our_top.isdisjoint(mine) for mine in ours),
        distinct=len(given),
        each=given.total() / len(pairs),
    )


def _commonest(counts: Counter[Stems]) -> set[Stems]:
    return set(sorted(counts, key=lambda stems: (-counts[stems], stems))[:TOP_FACETS])


def _f1(gold: set[Stems], offered: Sequence[Stems]) -> float:
    return 2 * len(gold.intersection(offered)) / max(1, len(gold) + len(offered))
