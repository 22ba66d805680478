"""Finds the candidates that are one subject under two names, as "movie" and "film" are."""

import re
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
# Listed words need little evidence if their vectors have this cosine, as they then mean the same in
# their usual senses: "image" and "picture" do, and "trainer" and "sneaker" do not.
_SAME_MEANING, _SYNONYMS = 0.5, _Rule(0.75, FAVOUR_OF_FIRST)
# So do a name that is written solid and its capitals, such as "JavaScript" and "JS".
_INITIALS = _Rule(0.75, np.inf)
# The first letter of each word in such a name.
_INITIAL = re.compile(r"(?:^|(?<=[a-z])(?=[A-Z]))([A-Za-z])(?=[a-z])")
# A pair are twins too if this share of the commoner one's documents say both.
_LEAST_OVERLAP = 0.4


def with_twins_joined(candidates: CandidateUsage, is_chosen: Flags) -> list[Candidate]:
    """Returns the candidates, with twins joined."""
    leaders, likeness = np.arange(len(candidates)), Likeness(candidates)
    counts = candidates.as_key(candidates.sample.mentions)
    for pair, rule in _proposed(candidates):
        first, second = leaders[list(pair)]
        # Listed twins may be a subject together, though neither is one by itself.
        if first == second or (rule == _OF_ONE_STEM and not is_chosen[list(pair)].any()):
            continue
        rarer, commoner = sorted(pair, key=candidates.documents.item)
        shared = (candidates.holders[[rarer]] * candidates.holders[[commoner]]).sum()
        is_overlapping = shared >= _LEAST_OVERLAP * candidates.documents[commoner]
        if is_overlapping or likeness.share_closer(rarer, commoner) <= rule.most_closer:
            if counts[second] / rule.favour_of_first > counts[first]:
                first, second = second, first
            leaders[leaders == second] = first
    joined = {leader: candidates.listed[leader] for leader in np.unique(leaders).tolist()}
    for number, leader in enumerate(leaders.tolist()):
        if leader != number:
            joined[leader] = joined[leader].plus(candidates.listed[number])
    return list(joined.values())


def _proposed(candidates: CandidateUsage) -> Iterator[tuple[tuple[int, int], _Rule]]:
    """Yields listed pairs, names with their capitals, and actions with words of their stem."""
    lexicon = candidates.sample.lexicon
    numbers = {key: at for at, each in enumerate(candidates.listed) for key in each.keys}
    for listed in sorted(lexicon.grammar.twins):
        found = dict.fromkeys(numbers[key] for key in listed.split("|") if key in numbers)
        for pair in combinations(found, 2):
            one, other = candidates.directions([candidates.listed[at].keys[0] for at in pair])
            yield pair, _SYNONYMS if one @ other >= _SAME_MEANING else _LISTED
    for number, candidate in enumerate(candidates.listed):
        initials = "".join(_INITIAL.findall(candidate.labels[0])).lower()
        short = numbers.get(initials, number)
        # Capitals that are commoner than the name stand for something else, as "PC" may.
        is_rarer = candidates.documents[short] <= candidates.documents[number]
        if short != number and is_rarer and not candidates.listed[short].labels[0].islower():
            yield (number, short), _INITIALS
    by_stem: dict[str, list[int]] = {}
    for number, candidate in enumerate(candidates.listed):
        by_stem.setdefault(lexicon.stems[candidate.keys[0]], []).append(number)
    for kin in by_stem.values():
        for action in filter(candidates.is_action.item, kin):
            yield from (((action, other), _OF_ONE_STEM) for other in kin if other != action)
