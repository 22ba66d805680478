"""Finds the candidates that are one subject under two names, as "movie" and "film" are."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from enricher.arrays import Flags
from enricher.keys.synonyms import FAVOUR_OF_FIRST
from enricher.learning.subjects.candidates import Candidate
from enricher.learning.subjects.likeness import Likeness
from enricher.learning.subjects.traits import CandidateUsage


class _Rule(NamedTuple):
    """What makes twins of a pair that is proposed."""

    # At most this share of all candidates may be more like the rarer one than its twin is.
    most_closer: float
    # The first of the pair gives the label, unless the second is this many times as common.
    favour_of_first: float


# Both were set by reading the pairs in ten collections. Words that only share a stem, as "ice" and
# "icing" do, need more evidence than those that the language lists.
_LISTED, _OF_ONE_STEM = _Rule(0.4, FAVOUR_OF_FIRST), _Rule(0.04, 1.5)
# A pair are twins too if this share of the commoner one's documents say both.
_LEAST_OVERLAP = 0.4


def with_twins_joined(candidates: CandidateUsage, is_chosen: Flags) -> list[Candidate]:
    """Returns the candidates, with the twins of each chosen one joined to it."""
    leaders, likeness = np.arange(len(candidates)), Likeness(candidates)
    counts = candidates.as_key(candidates.sample.mentions)
    for pair, rule in _proposed(candidates):
        first, second = leaders[list(pair)]
        if first == second or not is_chosen[list(pair)].any():
            continue
        rarer, commoner = sorted(pair, key=candidates.documents.item)
        shared = (candidates.holders[[rarer]] * candidates.holders[[commoner]]).sum()
        is_overlapping = shared >= _LEAST_OVERLAP * candidates.documents[commoner]
        if is_overlapping or likeness.share_closer(rarer, commoner) <= rule.most_closer:
            if counts[second] > rule.favour_of_first * counts[first]:
                first, second = second, first
            leaders[leaders == second] = first
    joined = {leader: candidates.listed[leader] for leader in np.unique(leaders).tolist()}
    for number, leader in enumerate(leaders.tolist()):
        if leader != number:
            joined[leader] = joined[leader].plus(candidates.listed[number])
    return list(joined.values())


def _proposed(candidates: CandidateUsage) -> Iterator[tuple[tuple[int, int], _Rule]]:
    """Yields the pairs that the language lists, and each action's noun with others of its stem."""
    lexicon = candidates.sample.lexicon
    numbers = {key: at for at, each in enumerate(candidates.listed) for key in each.keys}
    for listed in sorted(lexicon.grammar.twins):
        found = dict.fromkeys(numbers[key] for key in listed.split("|") if key in numbers)
        yield from ((pair, _LISTED) for pair in combinations(found, 2))
    by_stem: dict[str, list[int]] = {}
    for number, candidate in enumerate(candidates.listed):
        by_stem.setdefault(lexicon.stems[candidate.keys[0]], []).append(number)
    for kin in by_stem.values():
        for action in filter(candidates.is_action.item, kin):
            yield from (((action, other), _OF_ONE_STEM) for other in kin if other != action)
