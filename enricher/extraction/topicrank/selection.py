"""Selects the candidate that stands for a topic."""

import numpy as np
from numpy.typing import NDArray

from enricher.extraction.candidates.spans import Candidates
from enricher.extraction.topicrank.topics import similarities


def select(candidates: Candidates, topics: NDArray[np.intp], selection: str) -> list[int]:
    """One candidate for each topic. Ties go to the first to appear."""
    if selection == "first":
        merit = np.zeros(len(topics))
    elif selection == "frequent":
        merit = candidates.counts.astype(np.float64)
    else:
        same_topic = topics[:, None] == topics
        merit = (similarities(candidates.stems) * same_topic).sum(axis=1).round(10)
    order = np.lexsort((-merit, topics))
    firsts = np.searchsorted(topics[order], np.arange(topics.max(initial=-1) + 1))
    chosen: list[int] = order[firsts].tolist()
    return chosen
