"""Tells which of a group's phrases stand in their documents' titles."""

import numpy as np

from enricher.arrays import Flags
from enricher.extraction.candidates.phrases import Phrases
from enricher.extraction.stress import TITLE_TOKENS


def are_in_titles(phrases: Phrases) -> Flags:
    """Whether each phrase stands in its document's first passage, and early in a long one."""
    words, starts = phrases.group.tokens.words, phrases.group.document_bounds[:-1].tolist()
    ends = np.array([min(words.index("\n", start), start + TITLE_TOKENS) for start in starts])
    is_early = phrases.starts < ends[phrases.group.documents[phrases.starts]]
    return np.bincount(phrases.phrase_of[is_early], minlength=len(phrases.keys)) > 0
