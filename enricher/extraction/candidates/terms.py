"""Terms: phrases with a link, a possessive or a number in them, that a text uses as a unit."""

import numpy as np

from enricher.arrays import Indices, count_within, first_seen
from enricher.extraction.candidates.matching import Runs
from enricher.extraction.candidates.token_classes import among
from enricher.keys.group import DocumentGroup

# Of the uses of its telling word, the share that must be inside the term.
_BOUND = 0.65


def repeats(batch: DocumentGroup, starts: Indices, ends: Indices) -> Indices:
    """How many of these spans have the same stems as each, in the same document."""
    stems, width = batch.stems.tobytes(), batch.stems.itemsize
    own = map(slice, (width * starts).tolist(), (width * ends).tolist())
    firsts = first_seen(list(map(stems.__getitem__, own)), (0, len(starts)))
    return np.bincount(firsts)[firsts]


def with_terms(
    batch: DocumentGroup, classes: str, runs: Runs, starts: Indices, ends: Indices
) -> Indices:
    """Starts and ends, with each term in place of the spans that it overlaps."""
    grammar, words = batch.lexicon.grammar, batch.tokens.words
    firsts, lasts, telling = runs.find(*grammar.terms)
    counts = repeats(batch, firsts, lasts)
    is_term = (counts > 1) & (counts >= _BOUND * np.bincount(batch.stems)[batch.stems[telling - 1]])
    is_term &= count_within(among(classes, "ANPCG") & ~batch.has("vague"), firsts, lasts) > 0
    for at in np.flatnonzero(among(classes, "s")[telling] & batch.has("capital")[firsts]).tolist():
        is_term[at] |= words[lasts[at] - 1].lower() in grammar.eponymous
    taken, found = np.zeros(len(words), np.bool_), []
    for start, end in zip(firsts[is_term].tolist(), lasts[is_term].tolist(), strict=True):
        if not taken[start:end].any():
            taken[start:end] = True
            found.append([[start], [end]])
    kept = count_within(taken, starts, ends) == 0
    return np.concatenate([[starts[kept], ends[kept]], *found], axis=1)
