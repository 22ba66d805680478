"""The chance that a document's use of a candidate makes that its subject, by fitted weights.

One set of weights was fitted to the tags that people gave questions on three Stack Exchange sites,
and another to model-labelled candidates from fourteen collections. They name no word and no tag.
"""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from enricher.arrays import Doubles, Flags
from enricher.learning.subjects.traits import TRAITS, CandidateUsage
from enricher.subjects.features import OF_MENTIONS, OFFSET

# A candidate's weight is this much its fitness, and the rest what people's tags taught. Tags alone
# favour the words of a news story's headline, such as "comeback".
_SHARE_OF_FITNESS = 0.4
# The intercept is sought within this distance of 0.
_FURTHEST_SHIFT = 50
_HIGHEST_MEAN_CHANCE = 0.9
# Names are at most this share of the documents' subjects, as they are of the tags on the site that
# has most. News would else be filed by its places, which have a field of their own.
_MOST_SHARE_OF_NAMES = 0.2


class Weights(NamedTuple):
    """What `python -m fitting.learnt_subjects` fits."""

    # For whether a candidate is fit to show: an intercept, and then a weight for each of `TRAITS`.
    of_fitness: Doubles
    # For whether it is a document's subject: a weight for each of `OF_MENTIONS`, and of `TRAITS`.
    of_mentions: Doubles
    of_traits: Doubles
    # A document has this many subjects, times the root of the number of candidates that it says.
    subjects_by_root: float


@cache
def shipped_weights() -> Weights:
    stored = json.loads(files(__package__).joinpath("data/weights.json").read_bytes())
    of_mentions = np.array([stored["mentions"].get(name, 0) for name in OF_MENTIONS])
    of_traits = np.array([stored["traits"].get(name, 0) for name in TRAITS])
    of_fitness = np.array([stored["fitness"].get(name, 0) for name in (OFFSET, *TRAITS)])
    return Weights(of_fitness, of_mentions, of_traits, stored["subjects_by_root"])


def fitness(candidates: CandidateUsage, weights: Weights) -> Doubles:
    """Returns the log odds that the collection's owner would show each candidate as a facet."""
    odds: Doubles = weights.of_fitness[0] + candidates.traits @ weights.of_fitness[1:]
    return odds


def standing(candidates: CandidateUsage, weights: Weights, is_kept: Flags) -> Doubles:
    """Returns each one's fitness, plus its log odds as a tag beside those of the usual one kept.

    Common words are seldom fit to show. This tells "substitute" on a cooking site, which questions
    are about, from "sale" in the news, which is only said.
    """
    as_tag, uses = candidates.traits @ weights.of_traits, candidates.documents * is_kept
    odds: Doubles = fitness(candidates, weights) + as_tag - as_tag @ uses / max(1, uses.sum())
    return odds


class Weighed(NamedTuple):
    """Each candidate's weight, in log odds, and the chance of each pair in their usage."""

    weights: Doubles
    chances: Doubles


def weigh(candidates: CandidateUsage, weights: Weights, is_kept: Flags) -> Weighed:
    """Weighs the candidates that are kept. The others have no chance.

    Chances do not carry over from one kind of text to another. So all weights are shifted together,
    until the documents are expected to have as many subjects as people would give them.
    """
    usage, mentions = candidates.usage, candidates.usage.mentions
    of_mentions = usage.features @ weights.of_mentions
    of_candidates = (1 - _SHARE_OF_FITNESS) * (candidates.traits @ weights.of_traits)
    of_candidates += _SHARE_OF_FITNESS * fitness(candidates, weights)
    counts, is_name = is_kept[mentions.concepts], candidates.is_name[mentions.concepts]
    expected = weights.subjects_by_root * np.sqrt(np.bincount(mentions.documents[counts])).sum()
    odds = of_mentions + of_candidates[mentions.concepts]
    shifts = np.full(len(candidates), _shift(odds[counts], expected))
    most = _MOST_SHARE_OF_NAMES * expected
    if expit(odds + shifts[mentions.concepts])[counts & is_name].sum() > most:
        shifts[candidates.is_name] = _shift(odds[counts & is_name], most)
        shifts[~candidates.is_name] = _shift(odds[counts & ~is_name], expected - most)
    chances = expit(odds + shifts[mentions.concepts]) * counts
    return Weighed(of_candidates + shifts, chances)


def _shift(odds: Doubles, expected: float) -> float:
    """Returns what to add to some log odds, so that their chances have this sum if they can."""
    if not len(odds):
        return 0
    total = min(expected, _HIGHEST_MEAN_CHANCE * len(odds))
    return float(
        brentq(lambda by: expit(odds + by).sum() - total, -_FURTHEST_SHIFT, _FURTHEST_SHIFT)
    )
