"""Counts what many documents' rankings show of their keys."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from enricher.arrays import Codes
from enricher.extraction.candidates.acronyms import defined_acronyms, is_acronym
from enricher.extraction.candidates.phrases import Phrases
from enricher.extraction.key_weights import central
from enricher.extraction.ranking import Ranking
from enricher.keys import lexicon
from enricher.keys.vocabulary.roots import WORD, Roots, has_word_lists
from enricher.learning.variants import Evidence, find_variants, initials
from enricher.learnt import LearntKeys, SharedKey, VariantKind
from enricher.names.gathering import find_names
from enricher.text.tokens import NameType

MOST_SUBJECTS, MOST_NAMES, MOST_IRREGULAR = 40_000, 20_000, 40_000
# A document is about this many of its best keys.
_BEST = 15
# While counting, the keys of a single document are forgotten whenever there are this many.
_MOST_COUNTED = 1_500_000
_LEAST_MENTIONS = 5


class Survey:
    """The evidence in one language. Every count is of documents."""

    def __init__(self, language: str) -> None:
        self._language, self.documents = language, 0
        self._about: Counter[str] = Counter()
        self._labels: Counter[tuple[str, str]] = Counter()
        self._types: Counter[tuple[str, int]] = Counter()
        self._respelt: Counter[tuple[str, str]] = Counter()
        self._seen = Evidence(Counter(), Counter(), Counter(), Counter())

    def add(self, ranking: Ranking, names: Codes) -> None:
        """Counts a batch. `names` is as `Tokens.names`."""
        phrases, keys, seen = ranking.phrases, ranking.phrases.keys, self._seen
        self.documents += len(phrases.batch)
        seen.mentions.update(keys)
        if len(seen.mentions) > _MOST_COUNTED:
            for counts in (seen.mentions, self._about, self._labels, self._types):
                for key in [key for key, count in counts.items() if count == 1]:
                    del counts[key]
        documents = phrases.documents[ranking.chosen]
        is_about = central(phrases)
        is_about[
            ranking.chosen[np.arange(len(documents)) - documents.searchsorted(documents) < _BEST]
        ] = True
        about = is_about.nonzero()[0].tolist()
        self._about.update(map(keys.__getitem__, about))
        self._labels.update((keys[at], label) for at in about if (label := phrases.label(at)))
        starts, ends = phrases.starts[phrases.shown], phrases.ends[phrases.shown]
        first, last = phrases.batch.tokens.names[[starts, ends - 1]]
        people = np.flatnonzero((first + 1 == last) & (last == 2 * NameType.PERSON))
        seen.people.update(map(keys.__getitem__, people.tolist()))
        seen.defined.update((keys[a], keys[b]) for a, b in defined_acronyms(phrases).items())
        self._count_initials(phrases)
        if not has_word_lists(self._language):
            self._respelt.update(_respelt_words(phrases))
        for own in find_names(phrases.batch, names, {}):
            self._types.update((key, each.type) for key, each in own.items())

    def _count_initials(self, phrases: Phrases) -> None:
        """Counts each acronym with the names of its document that have those initials."""
        batch, keys = phrases.batch, phrases.keys
        starts, ends = phrases.starts[phrases.shown], phrases.ends[phrases.shown]
        is_short = (ends - starts == 1) & (batch.kinds[starts] == lexicon.WordKind.TECHNICAL)
        is_name = (
            (ends - starts > 1) & batch.has("capital")[starts] & batch.has("capital")[ends - 1]
        )
        for own in map(slice, *zip(*pairwise(phrases.bounds.tolist()), strict=True)):
            short = (own.start + is_short[own].nonzero()[0]).tolist()
            if acronyms := {keys[at] for at in short if is_acronym(phrases.phrase(at))}:
                for at in (own.start + is_name[own].nonzero()[0]).tolist():
                    self._seen.together.update(
                        (each, keys[at]) for each in initials(keys[at]) & acronyms
                    )

    def learnt(self) -> LearntKeys:
        about, mentions = self._about.copy(), self._seen.mentions.copy()
        variants = find_variants(self._seen, self._about, self._language)
        for form, key, kind in variants:
            if kind != VariantKind.DEFINED:
                # Some documents have both, and were counted for each.
                twice = max(
                    self._seen.together[pair] + self._seen.defined[pair]
                    for pair in ((form, key), (key, form))
                )
                mentions[key] = max(mentions[key], mentions[key] + mentions[form] - twice)
                about[key] = min(about[key] + about[form], mentions[key])
        labels = {
            key: label
            for (key, label), _ in sorted(self._labels.items(), key=lambda e: (e[1], e[0]))
        }
        named = {each.key for each in variants}
        kept = [
            k
            for k, n in mentions.items()
            if n > 1 and (about[k] > 1 or n >= _LEAST_MENTIONS or k in named)
        ]
        kept.sort(key=lambda key: (-about[key], -mentions[key], key))
        subjects = (
            SharedKey(k, about[k], mentions[k], labels.get(k, k)) for k in kept[:MOST_SUBJECTS]
        )
        by_key = {each.key: each for each in subjects}
        return LearntKeys(self.documents, by_key, variants, self._usual_types(), self._irregular())

    def _irregular(self) -> list[tuple[str, str]]:
        """The words that the model respelt in a way that `Roots` could not have told."""
        if not self._respelt:
            return []
        roots = Roots([self._language])
        found = (pair for pair in self._respelt if roots[pair[0]].isdisjoint(roots[pair[1]]))
        return sorted(found, key=lambda pair: (-self._respelt[pair], pair))[:MOST_IRREGULAR]

    def _usual_types(self) -> dict[str, NameType]:
        """The commonest type of each name that several documents have."""
        documents, types = Counter[str](), {}
        # A tie goes to a place, then an organisation: a strange word is often taken for a person.
        ordered = sorted(self._types.items(), key=lambda e: (e[1], e[0][1] % NameType.OTHER, e[0]))
        for (key, type), count in ordered:
            documents[key] += count
            types[key] = NameType(type)
        return {key: types[key] for key, n in documents.most_common(MOST_NAMES) if n > 1}


def _respelt_words(phrases: Phrases) -> Iterator[tuple[str, str]]:
    """Yields each word that its phrase's key has in another form, with that form."""
    written = phrases.batch.tokens.written
    for start, end, owner in zip(
        phrases.starts.tolist(), phrases.ends.tolist(), phrases.owners.tolist(), strict=True
    ):
        words, in_key = WORD.findall(written(start, end).lower()), WORD.findall(phrases.keys[owner])
        if len(words) == len(in_key):
            yield from (pair for pair in zip(words, in_key, strict=True) if pair[0] != pair[1])
