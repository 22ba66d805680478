"""Terms: phrases with a link, a possessive or a number in them, that a text uses as a unit."""

import numpy as np

from enricher.arrays import Indices, count_within, first_seen
from enricher.extraction.candidates.letters import among
from enricher.extraction.candidates.matching import ClassRuns
from enricher.keys.group import DocumentGroup

# A term's telling word is the one in its pattern's group, such as "living" in "cost of living".
# The term must hold about two thirds of that word's uses in the document. Set by judgement.
_LEAST_SHARE_OF_USES = 0.65


def repeats(group: DocumentGroup, starts: Indices, ends: Indices) -> Indices:
    """Returns how many of these spans have the same stems as each, in the same document."""
    stems, width = group.stems.tobytes(), group.stems.itemsize
    slices = map(slice, (width * starts).tolist(), (width * ends).tolist())
    firsts = first_seen(list(map(stems.__getitem__, slices)), (0, len(starts)))
    return np.bincount(firsts)[firsts]


def with_terms(
    group: DocumentGroup, classes: str, runs: ClassRuns, starts: Indices, ends: Indices
) -> Indices:
    """Returns the starts and ends of some spans, with each term in place of those it overlaps."""
    is_taken, terms = np.zeros(len(classes), np.bool_), []
    for start, end in zip(*_terms(group, classes, runs), strict=True):
        if not is_taken[start:end].any():
            is_taken[start:end] = True
            terms.append([[start], [end]])
    kept = count_within(is_taken, starts, ends) == 0
    return np.concatenate([[starts[kept], ends[kept]], *terms], axis=1)


def _terms(group: DocumentGroup, classes: str, runs: ClassRuns) -> tuple[list[int], list[int]]:
    """Returns the starts and the ends of the terms, which may overlap."""
    starts, ends, after_telling = runs.find(*group.grammar.terms)
    counts = repeats(group, starts, ends)
    uses_of_telling = np.bincount(group.stems)[group.stems[after_telling - 1]]
    is_term = (counts > 1) & (counts >= _LEAST_SHARE_OF_USES * uses_of_telling)
    is_term &= count_within(among(classes, "ANPCG") & ~group.is_vague, starts, ends) > 0
    # "Crohn's disease" need not recur.
    has_owner = among(classes, "s")[after_telling] & group.is_capitalised[starts]
    for span in np.flatnonzero(has_owner).tolist():
        is_term[span] |= group.tokens.words[ends[span] - 1].lower() in group.grammar.eponymous
    return starts[is_term].tolist(), ends[is_term].tolist()
