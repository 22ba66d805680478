"""Puts a narrower subject under a broader one, where the collection shows that it is a kind of it.

A wrong parent files documents where they do not belong, so words alone are not enough: a sea lion
is no lion. The narrower subject's documents must be like the broader one's, and speak of it too.
"""

from scipy.sparse import csr_array

from enricher.arrays import Indices
from enricher.keys.heads import heads_of
from enricher.learning.subjects.likeness import Likeness
from enricher.learning.subjects.traits import CandidateUsage

# These were set by reading the pairs in ten collections.
# This share of a phrase's documents must also use its head alone, as "the oil" follows "olive oil".
_LEAST_SHARE_WITH_HEAD = 0.15
# At most this share of all candidates may be more like the phrase than its head is.
_MOST_CLOSER = 0.04


def find_parents(candidates: CandidateUsage, chosen: Indices) -> list[list[str]]:
    """Returns, for each chosen candidate, the chief key of its parent if it has one."""
    usage, documents, likeness = candidates.usage, candidates.documents, Likeness(candidates)
    says_alone = csr_array(usage.table(usage.mentions.times_alone > 0).T)

    def is_under(narrower: int, broader: int) -> bool:
        # "New York" is no kind of "York".
        if candidates.is_name[broader] or documents[broader] <= documents[narrower]:
            return False
        with_head = (candidates.holders[[narrower]] * says_alone[[broader]]).sum()
        has_head = with_head >= _LEAST_SHARE_WITH_HEAD * documents[narrower]
        return bool(has_head) and likeness.share_closer(narrower, broader) <= _MOST_CLOSER

    by_key = {candidates.listed[at].keys[0]: at for at in chosen.tolist()}
    parents = []
    for narrower in chosen.tolist():
        heads = (
            by_key[head]
            for head in heads_of(candidates.listed[narrower].keys[0], candidates.sample.lexicon)
            if head in by_key
        )
        found = [candidates.listed[at].keys[0] for at in heads if is_under(narrower, at)]
        parents.append(found[:1])
    return parents
