"""Tells whether a collection uses two candidates alike, by the other words of their documents."""

import numpy as np

from enricher.arrays import Indices
from enricher.learning.subjects.traits import CandidateUsage

# A candidate's likeness to another is found as if it had this many more documents, like no others.
_UNLIKE_DOCUMENTS = 3


class Likeness:
    """How alike the documents of two candidates are, leaving out the candidates' own words."""

    def __init__(self, candidates: CandidateUsage) -> None:
        self._directions, self._holders = candidates.terms.directions, candidates.holders
        self._own = candidates.terms.of_labels(candidates.concepts)
        self._usual = self._directions.mean(axis=0)

    def share_closer(self, one: int, other: int) -> float:
        """Returns the share of all candidates that are more like the one than the other is."""
        documents: Indices = self._holders[[one]].indices
        centre = self._directions[documents].mean(axis=0) - self._usual
        centre[self._own[[one, other]].indices] = 0
        likeness = self._directions @ centre
        # Its own documents are like it whatever else they say, so they do not count.
        is_counted = np.ones(len(likeness), np.float32)
        is_counted[documents] = 0
        likeness = (likeness - likeness.mean()) * is_counted
        means = (self._holders @ likeness) / (self._holders @ is_counted + _UNLIKE_DOCUMENTS)
        return float((means > means[other]).mean())
