"""Drafts one language's subjects: chooses among its candidates, and gives each its weight."""

from collections.abc import Set

import numpy as np
from scipy.sparse import csr_array

from enricher.arrays import Flags
from enricher.learning.subjects.candidates import LEAST_DOCUMENTS, find_candidates
from enricher.learning.subjects.cue_fitting import cues_of, fit_cues
from enricher.learning.subjects.hierarchy import find_parents, phrases_holding
from enricher.learning.subjects.sample import Sample
from enricher.learning.subjects.traits import Candidates
from enricher.learning.subjects.twins import with_twins_joined
from enricher.learning.subjects.usage import Terms
from enricher.learning.subjects.weighing import Weighed, Weights, weigh
from enricher.learnt import LearntKeys
from enricher.subjects.concepts import Concept

# The constants here were set by reading the subjects of ten collections.
# A language has at most this many subjects, and at most this many times the root of its documents.
MOST_SUBJECTS = 400
_SUBJECTS_BY_ROOT = 7
# A subject is expected to be that of at least this many of the sample's documents.
_LEAST_EXPECTED = 1.0
# A candidate that is less often a noun than this is an adjective or a verb. A word such as
# "freezing" is a fair subject though it is mostly a verb.
_LEAST_SHARE_AS_NOUN, _LEAST_SHARE_OF_ACTION = 0.5, 0.1
# A name that stands by itself less often than this is a part of other names, as "Lib" is.
_LEAST_SHARE_AS_WHOLE = 0.15
# A candidate is the whole collection's subject if this share of all documents say it. A smaller
# share is enough if its documents are hardly more alike than any others.
_EVERYWHERE, _WIDESPREAD, _LEAST_FOCUS = 0.35, 0.15, 1.2
# A word is only a part of a phrase that has this share of its documents, as "vide" is.
_SHARE_OF_ONE_PHRASE = 0.7
# What was a subject before counts this many times as much, so that links to it last.
_FAVOUR_OF_EARLIER = 3


def weighable(
    sample: Sample, learnt: LearntKeys, terms: Terms, weights: Weights
) -> Candidates | None:
    """Returns a sample's candidates with their twins joined, unless it has none."""
    if not (listed := find_candidates(sample, learnt)):
        return None
    apart = Candidates(listed, sample, terms)
    is_chosen, _ = choose(apart, weights, frozenset())
    joined = with_twins_joined(apart, is_chosen)
    return apart if len(joined) == len(apart) else Candidates(joined, sample, terms)


def draft(candidates: Candidates, weights: Weights, earlier: Set[str]) -> list[Concept]:
    """Returns the subjects, each with its chief key for an id. `earlier` has case-folded labels."""
    is_chosen, weighed = choose(candidates, weights, earlier)
    (chosen,), terms = is_chosen.nonzero(), candidates.terms
    concepts = [candidates.concepts[at] for at in chosen.tolist()]
    chances = csr_array(candidates.usage.table(weighed.chances)[:, chosen])
    cues = fit_cues(terms.table, terms.rarity, chances, terms.of_labels(concepts, only_single=True))
    parents = find_parents(candidates, chosen)
    return [
        concept._replace(parents=above, weight=round(weight, 2), cues=its_cues)
        for concept, above, weight, its_cues in zip(
            concepts,
            parents,
            weighed.weights[chosen].tolist(),
            cues_of(cues, terms.words),
            strict=True,
        )
    ]


def choose(candidates: Candidates, weights: Weights, earlier: Set[str]) -> tuple[Flags, Weighed]:
    """Returns which candidates become subjects: those that the most documents are about."""
    usage = candidates.usage
    expected = usage.total(weigh(candidates, weights, are_fit(candidates)).chances)
    was_subject = [
        not earlier.isdisjoint(map(str.casefold, each.labels)) for each in candidates.listed
    ]
    merit = expected * np.where(was_subject, _FAVOUR_OF_EARLIER, 1)
    most = min(MOST_SUBJECTS, round(_SUBJECTS_BY_ROOT * usage.document_count**0.5))
    is_chosen = np.argsort(-merit, kind="stable").argsort() < most
    is_chosen &= merit >= _LEAST_EXPECTED
    return is_chosen, weigh(candidates, weights, is_chosen)


def are_fit(candidates: Candidates) -> Flags:
    """Whether the collection uses each candidate as a thing that some documents are about."""
    share = candidates.documents / candidates.usage.document_count
    is_fit = (candidates.documents >= LEAST_DOCUMENTS) & (share < _EVERYWHERE)
    is_fit &= (share < _WIDESPREAD) | (candidates.focus >= _LEAST_FOCUS)
    least_share_as_noun = np.where(
        candidates.is_action, _LEAST_SHARE_OF_ACTION, _LEAST_SHARE_AS_NOUN
    )
    is_fit &= candidates.share_as_noun >= least_share_as_noun
    is_fit &= ~candidates.is_name | (candidates.share_as_whole >= _LEAST_SHARE_AS_WHOLE)
    for part, phrase in phrases_holding(candidates):
        if candidates.documents[phrase] >= _SHARE_OF_ONE_PHRASE * candidates.documents[part]:
            is_fit[part] = False
    return is_fit
