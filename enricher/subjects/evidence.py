"""Gathers what a group's words say of a taxonomy's concepts, as a table of features."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from enricher.arrays import Doubles, Floats, Indices
from enricher.keys.lexicon import Lexicon
from enricher.subjects.concepts import Concept
from enricher.subjects.features import FeatureTable
from enricher.subjects.reading.cues import Cues, Support
from enricher.subjects.reading.labels import LabelIndex, Uses, spelt_labels
from enricher.subjects.reading.mentions import Mentions, mentions_of
from enricher.subjects.reading.opening import Opening
from enricher.subjects.reading.scattered import ScatteredLabels
from enricher.subjects.reading.words import Numbering, Role, Words


class Said(NamedTuple):
    """How one text says one concept. `Mentions` describes the fields."""

    written: str
    times: int
    plain_times: int
    is_in_title: bool
    is_phrase: bool
    # The first use's first word, and the word after its last.
    span: tuple[int, int]


class Evidence(NamedTuple):
    """Pairs of a document and a concept, in that order, and their features."""

    words: Words
    # Document d has the pairs from `bounds[d]` up to `bounds[d + 1]`.
    bounds: Indices
    concepts: Indices
    features: Floats
    mentions: Mentions
    # Each pair's place in `mentions`, or -1 if its document does not say its concept.
    mention_of: Indices

    def said(self, pair: int) -> Said | None:
        if (at := self.mention_of.item(pair)) < 0:
            return None
        mentions = self.mentions
        span = mentions.starts.item(at), mentions.ends.item(at)
        return Said(
            self.words.written(*span),
            mentions.times.item(at),
            mentions.plain_times.item(at),
            mentions.is_in_title.item(at),
            mentions.is_phrase.item(at),
            span,
        )


class Reading(NamedTuple):
    """What is kept of a text for assigning its subjects. It does not depend on the model."""

    # The evidence of the text's group, the text's number in that, and the pairs that are its own.
    evidence: Evidence
    document: int
    pairs: slice
    # It is empty if there is no encoder.
    vector: Floats = np.zeros(0, np.float32)

    @property
    def concepts(self) -> Indices:
        """The numbers of the concepts that its words say anything of, in order."""
        return self.evidence.concepts[self.pairs]

    @property
    def concepts_said(self) -> Indices:
        return self.concepts[self.evidence.mention_of[self.pairs] >= 0]

    @property
    def tokens(self) -> Sequence[str]:
        opening = self.evidence.words.opening
        return opening.words[opening.bounds[self.document] : opening.bounds[self.document + 1]]

    def said(self, concept: int) -> Said | None:
        at = int(self.concepts.searchsorted(concept))
        is_found = at < len(self.concepts) and self.concepts[at] == concept
        return self.evidence.said(self.pairs.start + at) if is_found else None

    def rivals(self, said: Said) -> list[int]:
        """Returns the concepts that are first said by the same words, as "Mercury" may be two."""
        rows, mentions = self.evidence.mention_of[self.pairs], self.evidence.mentions
        is_same = (
            (rows >= 0)
            & (mentions.starts[rows] == said.span[0])
            & (mentions.ends[rows] == said.span[1])
        )
        rivals: list[int] = self.concepts[is_same].tolist()
        return rivals

    def opens_with(self, said: Said) -> bool:
        """Whether the first use is in the title, or in the first sentence of the text itself."""
        words = self.evidence.words
        before = slice(words.bounds[self.document], said.span[0])
        return not ((words.roles[before] == Role.SENTENCE_END) & ~words.is_in_title[before]).any()


class Reader:
    """Reads one language's texts for some concepts, which `are_learnt` or are a user's own."""

    def __init__(
        self, concepts: Sequence[Concept], are_learnt: bool, language: str, lexicon: Lexicon
    ) -> None:
        self._are_learnt = are_learnt
        labels = spelt_labels(concepts, language, lexicon)
        in_language = sorted({label.concept for label in labels})
        words = [word for label in labels for word in label.words]
        cues = [word for at in in_language for word, _ in concepts[at].cues]
        self._numbering, self._concept_count = (
            Numbering(words, cues, lexicon),
            max(len(concepts), 1),
        )
        self._labels = LabelIndex(labels, self._numbering)
        # Cues do for a learnt concept what its label's scattered words do for another.
        self._scattered = (
            None if are_learnt else ScatteredLabels(self._labels, len(self._numbering))
        )
        self._cues = Cues(concepts, labels if are_learnt else [], self._numbering)
        self._weights = _weights_of(concepts)
        # Whether learning made the concepts with no tags to go by.
        self.is_drafted = self._cues.is_drafted

    def read(self, opening: Opening) -> Evidence:
        words, count = self._numbering.read(opening), self._concept_count
        uses = self._labels.uses(words, in_compounds=self._are_learnt)
        if self._are_learnt:
            # A learnt subject may be said inside a longer phrase, but not inside a longer name.
            uses = Uses._make(each[~uses.is_in_name] for each in uses)
        mentions = mentions_of(words, uses, self._labels, count)
        said = mentions.documents * count + mentions.concepts
        if self._scattered:
            shares = self._scattered.shares(words, uses)
            pairs = shares.documents * count + shares.concepts
            table = FeatureTable(len(pairs))
            table.add_mentions(pairs.searchsorted(said), mentions)
            table.add_shares(np.arange(len(pairs)), shares)
        else:
            pairs, sums = self._cues.read(words, said)
            table = FeatureTable(len(pairs))
            table.add_mentions(pairs.searchsorted(said), mentions)
            table.add_support(Support(sums, self._weights[pairs % count]))
        mention_of = np.full(len(pairs), -1)
        mention_of[pairs.searchsorted(said)] = np.arange(len(said))
        bounds = pairs.searchsorted(np.arange(len(words) + 1) * count)
        return Evidence(words, bounds, pairs % count, table.rows, mentions, mention_of)


def _weights_of(concepts: Sequence[Concept]) -> Doubles:
    """Returns each concept's weight. One that an editor added has the usual weight."""
    usual = median([each.weight for each in concepts if each.weight is not None] or [0])
    return np.array(
        [usual if each.weight is None else each.weight for each in concepts], np.float64
    )
