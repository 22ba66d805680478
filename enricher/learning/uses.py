"""Counts how documents use each key: in their titles, again and again, and with what score."""

from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import replace
from itertools import compress

from enricher.arrays import Flags
from enricher.extraction.ranking import Ranking
from enricher.extraction.stress import Stress
from enricher.keys.lexicon import Lexicon
from enricher.learnt import KeyUse, LearntKeys, VariantKind
from enricher.methods import uses
from enricher.text.sentences import form_of


class UseCounts:
    """The counts behind each shared key's `KeyUse`, in one language."""

    def __init__(self, method: str, stock: Iterable[str], lexicon: Lexicon) -> None:
        """`stock` has the forms of the repeated sentences that are no boilerplate."""
        # Only the scorer's scores are chances, and mean the same in every document.
        self._is_scored, self._lexicon = uses(method, "scorer"), lexicon
        self._stock = "\n".join(map(self._stems, stock))
        self._titled, self._repeated = Counter[str](), Counter[str]()
        # The documents that have a key among their best, and its summed score there. Whole percents
        # add up to the same in any order.
        self._best, self._percents = Counter[str](), Counter[str]()
        self._all = (self._titled, self._repeated, self._best, self._percents)

    def add(self, ranking: Ranking, stress: Stress, is_best: Flags) -> None:
        """Counts a group. `is_best` has a flag for each of its chosen phrases."""
        keys = ranking.phrases.keys
        self._titled.update(compress(keys, stress.in_title.tolist()))
        self._repeated.update(compress(keys, stress.is_repeated.tolist()))
        if self._is_scored:
            best = list(map(keys.__getitem__, ranking.chosen[is_best].tolist()))
            self._best.update(best)
            percents = (100 * ranking.scores[is_best]).round().clip(1).astype(int).tolist()
            for key, percent in zip(best, percents, strict=True):
                self._percents[key] += percent

    def keep_only(self, keys: Set[str]) -> None:
        """Forgets every other key."""
        for counts in self._all:
            for key in counts.keys() - keys:
                del counts[key]

    def added_to(self, learnt: LearntKeys) -> LearntKeys:
        """Returns what was learnt, with the use of each shared key and its variants together."""
        titled, repeated, best, percents = merged = [counts.copy() for counts in self._all]
        for form, key, kind in learnt.variants:
            if kind != VariantKind.DEFINED:
                for counts, own in zip(merged, self._all, strict=True):
                    counts[key] += own[form]
        mentions = max(sum(shared.mention for shared in learnt.shared.values()), 1)
        titled_share, repeated_share = (
            round(sum(counts[key] for key in learnt.shared) / mentions, 4)
            for counts in (titled, repeated)
        )
        by_key = {}
        for key, _, mention, _ in learnt.shared.values():
            # A template gives a cause once and in its own place, and that is stress enough.
            if self._stock and self._stems(form_of(key)) in self._stock:
                titled[key] = max(titled[key], round(titled_share * mention))
                repeated[key] = max(repeated[key], round(repeated_share * mention))
            usual_percent = percents[key] // max(best[key], 1)
            by_key[key] = KeyUse(
                min(titled[key], mention), min(repeated[key], mention), usual_percent
            )
        return replace(
            learnt, uses=by_key, titled_share=titled_share, repeated_share=repeated_share
        )

    def _stems(self, form: str) -> str:
        return f" {' '.join(map(self._lexicon.stems.__getitem__, form.split()))} "
