"""Settles the keys of a group's spans: first by the variants, and then by the vocabulary."""

import numpy as np

from enricher.arrays import Codes, Flags, ranges
from enricher.keys.group import DocumentGroup
from enricher.keys.lexicon import Lexicon
from enricher.keys.phrase_keys import key_of
from enricher.keys.spans import Spans, starts_and_ends
from enricher.keys.spelling import with_aliases
from enricher.keys.variants import DocumentVariants, Renaming
from enricher.keys.vocabulary.listed import Listed, ListedPhrases, Occurrence
from enricher.learnt import LearntKeys
from enricher.name_types import NO_NAME
from enricher.options import MAX_KEY, Vocabulary


class KeyRules:
    """What decides keys in one language, beyond their words: the vocabulary and the variants."""

    def __init__(
        self, vocabulary: Vocabulary, lexicon: Lexicon, learnt: LearntKeys | None = None
    ) -> None:
        self.vocabulary = ListedPhrases(vocabulary, lexicon)
        meanings = learnt.meanings if learnt else {}
        # A form that the vocabulary has a word on takes no key that was learnt for it.
        self._variants = {form: meanings[form] for form in self.vocabulary.without_listed(meanings)}

    def settle(
        self, group: DocumentGroup, candidates: Spans, in_documents: DocumentVariants | None = None
    ) -> "SettledSpans":
        """Returns a group's candidates under their final keys, with the listed phrases added."""
        renaming = Renaming(group, candidates, in_documents or {}, self._variants)
        return SettledSpans(group, candidates, renaming, self.vocabulary)

    def name_keys(self, group: DocumentGroup, names: Spans) -> list[str]:
        """Returns each name's final key, which is empty for one that is blocked."""
        keys = Renaming(group, names, {}, self._variants)(names).keys
        if self.vocabulary.changes_nothing:
            return keys
        merged = map(self.vocabulary.merged_key, keys)
        return ["" if self.vocabulary.blocks_name(key) else key for key in merged]


class SettledSpans:
    """A group's `spans` under their final keys, and how each is `listed` in the vocabulary.

    A listed phrase takes the place of the candidates inside it, and blocking wins over preferring.
    Any further span of the group must be `renamed`, and is kept only if the vocabulary `allows` it.
    """

    spans: Spans
    listed: Codes

    def __init__(
        self, group: DocumentGroup, candidates: Spans, renaming: Renaming, vocabulary: ListedPhrases
    ) -> None:
        self._group, self._renaming, self._vocabulary = group, renaming, vocabulary
        if vocabulary.changes_nothing:
            self.spans, self.listed = renaming(candidates), np.zeros(len(candidates.keys), np.uint8)
            return
        # For each token, the furthest end of the listed or blocked phrases that hold it.
        self._covered_to = np.zeros(len(group.tokens.words), np.intp)
        added, listings = self._as_spans(self._cover(candidates))
        renamed = self.renamed(candidates)
        kept = renamed.where(self.allows(renamed))
        self.spans = kept.plus(added)
        self.listed = np.concatenate([np.zeros(len(kept.keys), np.uint8), listings])

    def renamed(self, spans: Spans) -> Spans:
        """Returns spans with their variants renamed. A variant of a listed phrase follows that."""
        renamed = self._renaming(spans)
        if self._vocabulary.changes_nothing:
            return renamed
        pairs = zip(spans.keys, renamed.keys, strict=True)
        keys = [old if new == old else self._vocabulary.merged_key(new) for old, new in pairs]
        return renamed._replace(keys=keys)

    def allows(self, spans: Spans) -> Flags:
        """Whether each span is neither blocked nor inside a phrase of the vocabulary."""
        if self._vocabulary.changes_nothing:
            return np.ones(len(spans.keys), np.bool_)
        is_blocked = bytes(map(self._vocabulary.is_blocked.__getitem__, spans.keys))
        return (self._covered_to[spans.starts] < spans.ends) & ~np.frombuffer(is_blocked, np.bool_)

    def _cover(self, candidates: Spans) -> list[Occurrence]:
        """Marks the tokens that the vocabulary's phrases cover, and returns the phrases to add."""
        vocabulary, covered_to = self._vocabulary, self._covered_to
        continues_name = _continues_name(self._group, candidates)
        added = []
        for use in vocabulary.occurrences(self._group.tokens):
            start, end, segments = use
            # Merging "Apple" must not cut up "Apple Records".
            if segments in vocabulary.synonyms and (continues_name[start] or continues_name[end]):
                continue
            is_inside_another = covered_to[start] >= end
            covered_to[start:end] = covered_to[start:end].clip(end)
            gives_way = is_inside_another and vocabulary.listings.get(segments) == Listed.NAMED
            if segments not in vocabulary.blocked and not gives_way:
                added.append(use)
        return added

    def _as_spans(self, uses: list[Occurrence]) -> tuple[Spans, Codes]:
        """Returns listed phrases as spans with their final keys, and how each is listed."""
        group, vocabulary = self._group, self._vocabulary
        starts, ends = starts_and_ends((use.start, use.end) for use in uses)
        keys = [key_of(group.tokens, use.start, use.end, group.lexicon) for use in uses]
        keys = with_aliases(keys, group.grammar)
        keys = self.renamed(Spans(starts, ends, keys)).keys
        keys = [
            vocabulary.merged_key(key, use.segments) for key, use in zip(keys, uses, strict=True)
        ]
        is_fit = np.array([len(k) <= MAX_KEY and not vocabulary.is_blocked[k] for k in keys], bool)
        listings = np.array([vocabulary.listings[use.segments] for use in uses], np.uint8)
        return Spans(starts, ends, keys).where(is_fit), listings[is_fit]


def _continues_name(group: DocumentGroup, candidates: Spans) -> Flags:
    """Whether each token goes on with a name that the token before it is in."""
    continues = np.zeros(len(group.tokens.words), np.bool_)
    continues[ranges(candidates.starts + 1, candidates.ends)[0]] = True
    is_named = group.is_capitalised | (group.tokens.name_type != NO_NAME)
    continues &= is_named & np.roll(is_named, 1)
    return continues
