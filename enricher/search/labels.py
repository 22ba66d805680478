"""Names for clusters: keyphrases that describe most of one, and little outside it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from enricher.learning.communities.naming import merits
from enricher.search.tags import Tags, prose_stems, stemmed

# How many keys name a cluster.
PER_CLUSTER = 3

# How far a key describes a document that has it beyond the indexed ones, or only mentions it.
_FURTHER, _MENTIONED = 0.7, 0.5
# Describing the cluster counts for more than describing nothing else.
_COVERAGE = 2
# How many of a cluster's commonest keys are considered.
_CANDIDATES = 15


def labels(
    groups: Sequence[Sequence[int]], tags: Sequence[Tags], stems: Sequence[list[str]]
) -> list[list[str]]:
    """Returns the keys that name each group, best first.

    No two groups have the same first key. A group without tags gets no keys.
    """
    held = [dict.fromkeys(t.further, _FURTHER) | dict.fromkeys(t.keys, 1.0) for t in tags]
    texts = [f" {' '.join(each)} " for each in stems]
    words = list(map(set, stems))
    taken: set[str] = set()
    named = []
    for group in groups:
        # Only an indexed key works as a filter when the label is clicked.
        languages = {key: tags[at].language for at in group for key in tags[at].keys}
        # Both sorts are stable, so a tie goes to the better hit's better key.
        counts = Counter(key for at in group for key in tags[at].keys if key not in taken)
        candidates = [key for key, _ in counts.most_common(_CANDIDATES)]
        fits = np.zeros((len(candidates), len(tags)))
        for row, key in enumerate(candidates):
            key_stems = prose_stems(key, languages[key])
            # What is left of "US court" without its short word would be found too often.
            first = (
                key_stems[0] if len(key_stems) >= len(stemmed(key, languages[key])) > 0 else None
            )
            phrase = f" {' '.join(key_stems)} "
            fits[row] = [
                keys.get(key) or _MENTIONED * (first in known and phrase in text)
                for keys, known, text in zip(held, words, texts, strict=True)
            ]
        rated = merits(candidates, fits[:, group].sum(axis=1), fits.sum(axis=1), _COVERAGE)
        named.append(
            _varied([candidates[at] for at in np.argsort(-rated, kind="stable")], languages)
        )
        taken.update(named[-1][:1])
    return named


def _varied(ranked: Sequence[str], languages: dict[str, str]) -> list[str]:
    """Returns the best `PER_CLUSTER` keys that share no stem with each other."""
    chosen: list[str] = []
    seen: set[str] = set()
    for key in ranked:
        key_stems = {stem for _, stem in stemmed(key, languages[key])}
        if seen.isdisjoint(key_stems):
            chosen.append(key)
            seen |= key_stems
        if len(chosen) == PER_CLUSTER:
            break
    return chosen
