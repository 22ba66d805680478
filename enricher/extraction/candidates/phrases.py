"""Phrases: a group's spans, gathered by document and key."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from enricher.arrays import Codes, Flags, Indices, bounds_of, first_seen, ranges, runs_of
from enricher.extraction.sums import summing_matrix
from enricher.keys.acronyms import defined_acronyms
from enricher.keys.group import DocumentGroup
from enricher.keys.labels import label_in_text
from enricher.keys.spans import Spans
from enricher.keys.spelling import without_hyphens

MAX_CANDIDATES = 2500


@dataclass(frozen=True)
class Phrases:
    """Each document's distinct keys, in order of first appearance, and their occurrences.

    A phrase is one key in one document, and is known by its number.
    """

    group: DocumentGroup
    # Each phrase's key.
    keys: list[str]
    # Document d has the phrases from `bounds[d]` up to `bounds[d + 1]`.
    bounds: Indices
    # How each phrase is `Listed` in the vocabulary.
    listed: Codes
    # The occurrence that shows each phrase: its first, unless a later one has more words.
    shown: Indices
    # Each occurrence's first token, the token after its last, and its phrase.
    starts: Indices
    ends: Indices
    phrase_of: Indices

    @cached_property
    def counts(self) -> Indices:
        """How often each phrase occurs."""
        return np.bincount(self.phrase_of, minlength=len(self.keys))

    @cached_property
    def documents(self) -> Indices:
        """Each phrase's document."""
        return runs_of(self.bounds)

    @cached_property
    def words(self) -> tuple[Indices, Indices]:
        """The tokens that show the phrases, as one run for each, and the bounds of those runs."""
        return ranges(self.starts[self.shown], self.ends[self.shown])

    @cached_property
    def stems(self) -> csr_array:
        """A row for each phrase, with 1 in the column of each of its stems but a preposition's."""
        (tokens, bounds), stems = self.words, self.group.stems
        kept = ~self.group.is_joiner[tokens]
        members = summing_matrix(stems[tokens[kept]], bounds_of(kept)[bounds], len(stems))
        members.sum_duplicates()
        members.data[:] = 1
        return members

    @cached_property
    def long_forms(self) -> dict[int, int]:
        """The phrase that each acronym stands for, where its document defines it."""
        return defined_acronyms(self.group, self.starts, self.ends, self.phrase_of)

    def written(self, phrase: int) -> str:
        """Returns a phrase as the text wrote it."""
        shown = self.shown.item(phrase)
        return self.group.tokens.written(self.starts.item(shown), self.ends.item(shown))

    def label(self, phrase: int) -> str | None:
        """Returns its key with the capitals that the text gives it, if the text spells the key."""
        shown = self.shown.item(phrase)
        start, end = self.starts.item(shown), self.ends.item(shown)
        return label_in_text(self.group, start, end, self.keys[phrase])


def gather(group: DocumentGroup, spans: Spans, listed: Codes | None = None) -> Phrases:
    """Gathers candidates from spans, which may overlap and come in any order."""
    listed = np.zeros(len(spans.keys), np.uint8) if listed is None else listed
    order = np.lexsort((spans.ends, spans.starts))
    return gather_in_order(group, spans, listed, order, MAX_CANDIDATES)[0]


def gather_in_order(
    group: DocumentGroup,
    spans: Spans,
    listed: Codes,
    order: Indices,
    most: int,
    is_whole: Flags | None = None,
) -> tuple[Phrases, Indices]:
    """Gathers spans in an `order` that keeps documents apart. Also returns the order that it took.

    A document has at most `most` phrases. Those with a span that `is_whole` are kept first, then
    the listed, the most frequent and the earliest. Only a whole span shows its phrase, if any does.
    """
    starts, ends = spans.starts[order], spans.ends[order]
    keys = list(map(spans.keys.__getitem__, order.tolist()))
    # A hyphen and a space make one key, which is spelt as its shown occurrence is.
    compared = without_hyphens("\n".join(keys)).split("\n") if keys else []
    span_bounds = group.documents[starts].searchsorted(np.arange(len(group) + 1))
    firsts = first_seen(compared, span_bounds.tolist())
    phrases_before = bounds_of(firsts == np.arange(len(firsts)))
    phrase_of, bounds = phrases_before[firsts], phrases_before[span_bounds]
    counts, strongest = np.bincount(phrase_of), np.zeros(phrases_before[-1], np.uint8)
    np.maximum.at(strongest, phrase_of, listed[order])
    if np.diff(bounds).max() > most:
        documents = runs_of(bounds)
        has_whole = np.bincount(phrase_of, None if is_whole is None else is_whole[order]) > 0
        best = np.lexsort((-counts, -strongest.astype(np.intp), ~has_whole, documents))
        stays = (best.argsort() - bounds[documents] < most)[phrase_of]
        return gather_in_order(group, spans, listed, order[stays], most)
    lengths = ends - starts if is_whole is None else np.where(is_whole[order], ends - starts, 0)
    shown = np.lexsort((-lengths, phrase_of))[bounds_of(counts)[:-1]]
    shown_keys = list(map(keys.__getitem__, shown.tolist()))
    return Phrases(group, shown_keys, bounds, strongest, shown, starts, ends, phrase_of), order
