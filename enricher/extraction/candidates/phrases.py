"""Phrases: a batch's spans, gathered by document and key."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from enricher.arrays import Codes, Flags, Indices, bounds_of, first_seen, ranges, runs_of
from enricher.extraction.candidates.spans import Spans
from enricher.extraction.sums import summing_matrix
from enricher.keys.group import DocumentGroup
from enricher.keys.phrase_keys import label_of

MAX_CANDIDATES = 2500

# What the user's vocabulary says of a phrase.
Listed = IntEnum("Listed", "NO NAMED BOOSTED PREFERRED", start=0)


@dataclass(frozen=True)
class Phrases:
    """Each document's distinct keys, in order of first appearance, and their occurrences.

    Document d has the phrases from `bounds[d]` up to `bounds[d + 1]`. `starts`, `ends` and `owners`
    are by occurrence. `shown[p]` is the occurrence that stands for phrase p: its first, unless a
    later one spells it out at greater length.
    """

    batch: DocumentGroup
    keys: list[str]
    bounds: Indices
    listed: Codes
    shown: Indices
    starts: Indices
    ends: Indices
    owners: Indices

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self.owners, minlength=len(self.keys))

    @cached_property
    def documents(self) -> Indices:
        return runs_of(self.bounds)

    @cached_property
    def words(self) -> tuple[Indices, Indices]:
        """The tokens that show each phrase, and the bounds of each phrase's."""
        return ranges(self.starts[self.shown], self.ends[self.shown])

    @cached_property
    def stems(self) -> csr_array:
        """A row for each phrase, with 1 in the column of each of its stems but a preposition's."""
        tokens, bounds = self.words
        kept = ~self.batch.joins[tokens]
        stems = self.batch.stems
        members = summing_matrix(stems[tokens[kept]], bounds_of(kept)[bounds], len(stems))
        members.sum_duplicates()
        members.data[:] = 1
        return members

    def phrase(self, phrase: int) -> str:
        """Returns a phrase as the text wrote it."""
        at = self.shown.item(phrase)
        return self.batch.tokens.written(self.starts.item(at), self.ends.item(at))

    def label(self, phrase: int) -> str | None:
        """Returns its key with the capitals that the text gives it, if the text spells the key."""
        at = self.shown.item(phrase)
        return label_of(self.batch, self.starts.item(at), self.ends.item(at), self.keys[phrase])


def gather(batch: DocumentGroup, spans: Spans, listed: Codes | None = None) -> Phrases:
    """Gathers candidates from spans, which may overlap and come in any order."""
    listed = np.zeros(len(spans.keys), np.uint8) if listed is None else listed
    return gather_in_order(batch, spans, listed, np.lexsort(spans[1::-1]), MAX_CANDIDATES)[0]


def gather_in_order(
    batch: DocumentGroup,
    spans: Spans,
    listed: Codes,
    order: Indices,
    most: int,
    kept: Flags | None = None,
) -> tuple[Phrases, Indices]:
    """Gathers the spans in an `order` that keeps documents apart, and returns those that it took.

    A document has at most `most` phrases: of `kept` spans, listed, the most frequent, the earliest.
    """
    starts, ends = spans.starts[order], spans.ends[order]
    keys = list(map(spans.keys.__getitem__, order.tolist()))
    # A hyphen and a space make one key, which is spelt as its shown occurrence is.
    folded = "\n".join(keys).replace("-", " ").split("\n") if keys else []
    by_document = batch.documents[starts].searchsorted(np.arange(len(batch) + 1))
    firsts = first_seen(folded, by_document.tolist())
    numbers = bounds_of(firsts == np.arange(len(firsts)))
    owners, bounds = numbers[firsts], numbers[by_document]
    counts, standing = np.bincount(owners), np.zeros(numbers[-1], np.uint8)
    np.maximum.at(standing, owners, listed[order])
    if np.diff(bounds).max() > most:
        documents = runs_of(bounds)
        has_kept = np.bincount(owners, None if kept is None else kept[order]) > 0
        best = np.lexsort((-counts, -standing.astype(np.intp), ~has_kept, documents))
        stays = (best.argsort() - bounds[documents] < most)[owners]
        return gather_in_order(batch, spans, listed, order[stays], most)
    lengths = ends - starts if kept is None else np.where(kept[order], ends - starts, 0)
    shown = np.lexsort((-lengths, owners))[bounds_of(counts)[:-1]]
    own = list(map(keys.__getitem__, shown.tolist()))
    return Phrases(batch, own, bounds, standing, shown, starts, ends, owners), order
