"""Makes subjects of the tags that people gave, and learns from their documents which is which."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from enricher.arrays import Doubles, Flags, bounds_of
from enricher.keys.lexicon import Lexicon
from enricher.keys.vocabulary.naming import words_of
from enricher.learning.subjects.cue_fitting import cues_of, fit_cues
from enricher.learning.subjects.sample import Sample
from enricher.learning.subjects.usage import Terms, Usage, read_usage
from enricher.learning.subjects.weighing import Weights
from enricher.learning.subjects.wording import with_hidden_label
from enricher.subjects.concepts import ALTERNATIVE, MAX_LENGTH, PREFERRED, Concept, Label
from enricher.subjects.training import fit_logistic

# A tag on fewer of the sample's documents than this is too rare to learn.
LEAST_TAGGED = 3
# Only the commonest tags are learnt, which bounds the time and the profile's size.
MOST_TAGS = 1000
# A tag on a greater share of the tagged documents gets no cues, as every word would be one.
_MOST_SHARE = 0.9
# How hard a tag's weight is held near the usual one. Chosen by F1 on held-out documents.
_STIFFNESS = 0.7
_STEPS = 8


class Tags(NamedTuple):
    """The tags that can be learnt, as concepts, and how many others were left out."""

    concepts: list[Concept]
    left_out: int
    # Each spelling's concept.
    numbers: dict[str, int]

    def table(self, given: Sequence[Sequence[str]]) -> csr_array:
        """Returns a row for each document, with 1 in the column of each of its tags."""
        rows = [
            sorted({self.numbers[tag] for tag in tags if tag in self.numbers}) for tags in given
        ]
        columns = np.array([number for row in rows for number in row], np.intp)
        bounds = bounds_of(np.array(list(map(len, rows)), np.intp))
        return csr_array(
            (np.ones(len(columns), np.float32), columns, bounds), (len(rows), len(self.concepts))
        )


def join_spellings(given: Sequence[Sequence[str]], lexicon: Lexicon) -> Tags:
    """Returns the documents' tags. Those that differ in case, hyphens or number are one."""
    spellings: dict[str, Counter[str]] = {}
    documents: Counter[str] = Counter()
    for tags in given:
        keys = {tag: tag_key(tag, lexicon) for tag in tags}
        documents.update(set(keys.values()))
        for tag, key in keys.items():
            spellings.setdefault(key, Counter())[tag] += 1
    usable = (key for key in documents if key and max(map(len, spellings[key])) <= MAX_LENGTH)
    kept = sorted(
        (key for key in usable if documents[key] >= LEAST_TAGGED),
        key=lambda key: (-documents[key], key),
    )
    concepts, numbers = [], dict[str, int]()
    for number, key in enumerate(kept[:MOST_TAGS]):
        counts = spellings[key]
        # Of two spellings that are equally common, the one with fewer capitals is shown.
        first, *others = sorted(counts, key=lambda tag: (-counts[tag], tag.swapcase()))
        labels = [Label(PREFERRED, "", first), *(Label(ALTERNATIVE, "", tag) for tag in others)]
        concepts.append(with_hidden_label(Concept(first, labels, (), 0)))
        numbers |= dict.fromkeys(counts, number)
    return Tags(concepts, len(documents) - len(concepts), numbers)


def tag_key(tag: str, lexicon: Lexicon) -> str:
    """Returns what a tag's spellings have in common."""
    return "".join(lexicon.spelling(lexicon.singulars[word]) for word in words_of(tag))


class Teacher:
    """Teaches tags from one language's documents. `tagged` has a row of `Tags.table` for each."""

    def __init__(
        self, sample: Sample, concepts: Sequence[Concept], tagged: csr_array, weights: Weights
    ) -> None:
        self._concepts, self._tagged, self._terms = concepts, tagged, Terms(sample)
        self._usage: Usage = read_usage(sample, concepts)
        self._odds = self._usage.features @ weights.of_mentions

    def taught(self, is_used: Flags) -> list[Concept]:
        """Returns the concepts with the weights and cues that some of the documents teach."""
        terms, concepts = self._terms, self._concepts
        tagged = self._tagged[is_used]
        is_telling = tagged.sum(axis=0) <= _MOST_SHARE * tagged.shape[0]
        strengths = fit_cues(terms.table[is_used], terms.rarity, csr_array(tagged * is_telling))
        return [
            concept._replace(weight=round(weight, 2), cues=cues)
            for concept, weight, cues in zip(
                concepts,
                self._weights(is_used).tolist(),
                cues_of(strengths, terms.words),
                strict=True,
            )
        ]

    def _weights(self, is_used: Flags) -> Doubles:
        """Returns, for each tag, how far saying it made it a tag, in log odds."""
        usage, mentions = self._usage, self._usage.mentions
        counts = is_used[mentions.documents]
        if not counts.any():
            return np.zeros(usage.concept_count)
        is_tag = self._tagged[mentions.documents, mentions.concepts] > 0
        both = np.c_[self._odds, np.ones(len(is_tag))][counts]
        _, usual = fit_logistic(
            both, is_tag[counts], np.array([1.0, 0]), np.array([1e9, _STIFFNESS])
        )
        weights = np.full(usage.concept_count, usual)
        # This is Newton's method again, for each tag by itself.
        for _ in range(_STEPS):
            chances = expit(self._odds + weights[mentions.concepts])
            slopes = usage.total((chances - is_tag) * counts) + _STIFFNESS * (weights - usual)
            weights -= (slopes / (usage.total(chances * (1 - chances) * counts) + _STIFFNESS)).clip(
                -1, 1
            )
        return weights
