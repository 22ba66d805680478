"""Drafts one language's subjects: chooses among its candidates, and gives each its weight."""

from collections.abc import Set
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from enricher.arrays import Doubles, Flags
from enricher.learning.subjects.candidates import LEAST_DOCUMENTS, find_candidates
from enricher.learning.subjects.cue_fitting import cues_of, fit_cues
from enricher.learning.subjects.hierarchy import find_parents
from enricher.learning.subjects.sample import Sample
from enricher.learning.subjects.traits import CandidateUsage
from enricher.learning.subjects.twins import with_twins_joined
from enricher.learning.subjects.usage import Terms
from enricher.learning.subjects.weighing import Weights, fitness, standing, weigh
from enricher.learning.subjects.wording import Wording
from enricher.learnt import LearntKeys
from enricher.subjects.concepts import Concept
from enricher.subjects.reading.words import WORD

# The constants here were set by reading the subjects of ten collections.
# A language has at most this many subjects, and at most this many times the root of its documents.
MOST_SUBJECTS = 400
_SUBJECTS_BY_ROOT = 7
# A subject is expected to be that of at least this many of the sample's documents.
_LEAST_EXPECTED = 1.0
# A candidate that is less often a noun than this is an adjective or a verb, unless it names an
# action: "freezing" is a fair subject, though it is mostly a verb.
_LEAST_SHARE_AS_NOUN = 0.5
# A name that stands by itself less often than this is a part of other names, as "Lib" is.
_LEAST_SHARE_AS_WHOLE = 0.15
# A candidate is the whole collection's subject if this share of all documents say it. A smaller
# share is enough if its documents are hardly more alike than any others.
_EVERYWHERE, _WIDESPREAD, _LEAST_FOCUS = 0.35, 0.15, 1.25
# A word is only a part of a phrase that has this share of its documents, as "vide" is.
_SHARE_OF_ONE_PHRASE = 0.7
# What was a subject before counts this many times as much, so that links to it last.
_FAVOUR_OF_EARLIER = 3
# A candidate needs this `standing`.
_LEAST_STANDING = -0.1
# This `fitness`, a chance of about one in four, will do for a usual heading, and for a word that
# this share of its documents have in their leads, as a shop's listings have "candle".
_LEAST_FITNESS, _LEAST_IN_LEADS = -1.2, 0.45

# People leave out many tags that would fit, but a facet must find its documents. These four make up
# for that. They were chosen with `python -m fitting.learnt_subjects --validate`.
# What is added to every weight, and what is added for each factor of e in a subject's documents.
_LENIENCY, _FAVOUR_OF_LARGE = 1.5, 0.7
# Cues are made this many times as strong. A heading, such as "music", is said least for its uses.
_CUES_OF_HEADING, _CUES_OF_OTHER = 3, 1.6


def weighable(
    sample: Sample, learnt: LearntKeys, terms: Terms, weights: Weights
) -> CandidateUsage | None:
    """Returns a sample's candidates with their twins joined, unless it has none."""
    if not (listed := find_candidates(sample, learnt)):
        return None
    apart = CandidateUsage(listed, sample, terms)
    joined = with_twins_joined(apart, choose(apart, weights, frozenset()))
    return apart if len(joined) == len(apart) else CandidateUsage(joined, sample, terms)


def draft(candidates: CandidateUsage, weights: Weights, earlier: Set[str]) -> list[Concept]:
    """Returns the subjects, each with its chief key for an id. `earlier` has case-folded labels.

    The documents that surely have a subject teach its cues, as tagged ones would.
    """
    is_chosen = choose(candidates, weights, earlier)
    (chosen,), usage, terms = is_chosen.nonzero(), candidates.usage, candidates.terms
    if not len(chosen):
        return []
    weighed = weigh(candidates, weights, is_chosen)
    sizes = np.log(usage.total(weighed.chances)[chosen].clip(1))
    final_weights = weighed.weights[chosen] + _LENIENCY + _FAVOUR_OF_LARGE * (sizes - sizes.mean())
    scales = np.where(candidates.is_heading, _CUES_OF_HEADING, _CUES_OF_OTHER)[
        usage.mentions.concepts
    ]
    taught = csr_array(usage.table(weighed.chances * scales)[:, chosen])
    cues = cues_of(fit_cues(terms.table, terms.rarity, taught), terms.words)
    wording = Wording(terms.token_counts, candidates.sample.lexicon)
    concepts = []
    for at, parents, weight, its_cues in zip(
        chosen.tolist(), find_parents(candidates, chosen), final_weights.tolist(), cues, strict=True
    ):
        id, (first, *others), *_ = candidates.concepts[at]
        labels = [first._replace(text=wording.shown(first.text)), *others]
        concepts.append(Concept(id, labels, parents, round(weight, 2), its_cues))
    return concepts


def choose(candidates: CandidateUsage, weights: Weights, earlier: Set[str]) -> Flags:
    """Returns which candidates become subjects: those that the most documents are about."""
    usage = candidates.usage
    was_subject = np.array(
        [not earlier.isdisjoint(map(str.casefold, each.labels)) for each in candidates.listed]
    )
    is_kept = are_fit(candidates)
    is_kept &= _are_worth_showing(candidates, weights, is_kept, was_subject)
    chances = weigh(candidates, weights, is_kept).chances
    is_whole = _share_in_one_phrase(candidates, chances) < _SHARE_OF_ONE_PHRASE
    is_kept &= is_whole | was_subject | candidates.is_heading
    expected = usage.total(chances) * is_kept
    merit = expected * np.where(was_subject, _FAVOUR_OF_EARLIER, 1)
    most = min(MOST_SUBJECTS, round(_SUBJECTS_BY_ROOT * usage.document_count**0.5))
    is_chosen: Flags = np.argsort(-merit, kind="stable").argsort() < most
    is_chosen &= merit >= _LEAST_EXPECTED
    return is_chosen


def _are_worth_showing(
    candidates: CandidateUsage, weights: Weights, is_kept: Flags, was_subject: Flags
) -> Flags:
    favours = np.log(_FAVOUR_OF_EARLIER) * was_subject
    is_telling = standing(candidates, weights, is_kept) + favours >= _LEAST_STANDING
    in_leads = candidates.mean(candidates.usage.mentions.is_in_lead)
    is_word = candidates.of_key(lambda key: key.count(" ")) == 0
    is_named = candidates.is_heading | is_word & (in_leads >= _LEAST_IN_LEADS)
    is_worth: Flags = is_telling | is_named & (
        fitness(candidates, weights) + favours >= _LEAST_FITNESS
    )
    return is_worth


def are_fit(candidates: CandidateUsage) -> Flags:
    """Whether the collection uses each candidate as a thing that some documents are about."""
    share = candidates.documents / candidates.usage.document_count
    is_aimless = (share >= _WIDESPREAD) & (candidates.focus < _LEAST_FOCUS)
    # Where "robot" is everywhere, "robotics" is the whole collection's subject too.
    stems = np.array([candidates.sample.lexicon.stems[each.keys[0]] for each in candidates.listed])
    is_everywhere = np.isin(stems, stems[is_aimless | (share >= _EVERYWHERE)])
    is_noun = (candidates.share_as_noun >= _LEAST_SHARE_AS_NOUN) | candidates.is_action
    is_whole_name = candidates.share_as_whole >= _LEAST_SHARE_AS_WHOLE
    is_fit: Flags = np.where(candidates.is_name, is_whole_name, is_noun) & ~is_everywhere
    is_fit &= candidates.documents >= LEAST_DOCUMENTS
    return is_fit


def _share_in_one_phrase(candidates: CandidateUsage, chances: Doubles) -> Doubles:
    """Returns the greatest share of each candidate's documents that one longer key is in.

    Such a word is that key's shorthand, as "pipeline" is for "search pipeline", or a mere part.
    """
    numbers = {tuple(WORD.findall(each.keys[0])): at for at, each in enumerate(candidates.listed)}
    # For each two candidates, how many documents are expected to be about one and say the other.
    in_common = (candidates.usage.table(chances).T @ candidates.holders.T).toarray()
    totals, shares = candidates.usage.total(chances).clip(1e-9), np.zeros(len(candidates))
    for key, count in candidates.sample.mentions.items():
        words = tuple(WORD.findall(key)) if count >= LEAST_DOCUMENTS - 1 else ()
        for start, end in combinations(range(len(words) + 1), 2):
            if end - start < len(words) and (part := numbers.get(words[start:end])) is not None:
                share = count / max(candidates.documents[part], 1)
                if words in numbers:
                    share = in_common[part, numbers[words]] / totals[part]
                shares[part] = max(shares[part], share)
    return shares
