"""Names for clusters: keyphrases that describe most of one, and little outside it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from enricher.arrays import Doubles
from enricher.learning.communities.naming import merits
from enricher.search.tags import Tags, prose_stems, stemmed

# How many keys name a cluster.
PER_CLUSTER = 3

# How far a key describes a document that has it beyond the indexed ones, or only mentions it.
_FURTHER, _MENTIONED = 0.9, 0.8
# Describing the cluster counts for more than describing nothing else.
_COVERAGE = 2
# How many of a cluster's commonest keys are considered.
_CANDIDATES = 60


class Describing:
    """Tells how far a key describes each hit, by its `tags` and the `stems` of its text."""

    def __init__(self, tags: Sequence[Tags], stems: Sequence[list[str]]) -> None:
        self.tags = tags
        self._held = [dict.fromkeys(t.further, _FURTHER) | dict.fromkeys(t.keys, 1.0) for t in tags]
        self._texts = [f" {' '.join(each)} " for each in stems]
        self._words = list(map(set, stems))
        self.languages = {key: each.language for each in tags for key in each.keys}
        self._fits: dict[str, Doubles] = {}

    def __call__(self, key: str) -> Doubles:
        if key not in self._fits:
            key_stems = prose_stems(key, self.languages[key])
            # What is left of "US court" without its short word would be found too often.
            is_whole = len(key_stems) >= len(stemmed(key, self.languages[key])) > 0
            first, phrase = key_stems[0] if is_whole else None, f" {' '.join(key_stems)} "
            self._fits[key] = np.array(
                [
                    keys.get(key) or _MENTIONED * (first in known and phrase in text)
                    for keys, known, text in zip(self._held, self._words, self._texts, strict=True)
                ]
            )
        return self._fits[key]


def labels(groups: Sequence[Sequence[int]], describing: Describing) -> list[list[str]]:
    """Returns the keys that name each group, best first.

    No two groups have the same first key. A group without tags gets no keys.
    """
    tags, taken, named = describing.tags, set[str](), []
    for group in groups:
        # Only an indexed key works as a filter when the label is clicked.
        # Both sorts are stable, so a tie goes to the better hit's better key.
        counts = Counter(key for at in group for key in tags[at].keys if key not in taken)
        candidates = [key for key, _ in counts.most_common(_CANDIDATES)]
        fits = np.array(list(map(describing, candidates))).reshape(len(candidates), len(tags))
        rated = merits(candidates, fits[:, group].sum(axis=1), fits.sum(axis=1), _COVERAGE)
        ranked = [candidates[at] for at in np.argsort(-rated, kind="stable")]
        named.append(_varied(ranked, describing.languages))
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
