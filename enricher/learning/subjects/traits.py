"""What a collection shows of each candidate subject, as numbers, each beside its formula.

To add one, write a function under the decorator, and run `python -m fitting.learnt_subjects`.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from enricher.arrays import Doubles, Flags
from enricher.learning.subjects.candidates import Candidate, names_action
from enricher.learning.subjects.sample import Sample
from enricher.learning.subjects.usage import Terms, Usage, read_usage
from enricher.subjects.reading.words import WORD

# A candidate's shares are found as if it had this many more documents, which were like the rest.
_USUAL_DOCUMENTS = 4
# Where all candidates differ by less than this, their differences are mostly chance.
_LEAST_DEVIATION = 0.1
# What is added to the spread of word vectors in every direction, beside the mean spread.
_STIFFNESS = 2
# Focus is found for this many candidates at a time, which bounds its memory.
_AT_ONCE = 250


class CandidateUsage:
    """Some candidates, and what a sample shows of them. Each array has an item for each."""

    def __init__(self, listed: Sequence[Candidate], sample: Sample, terms: Terms) -> None:
        self.listed, self.sample, self.terms = listed, sample, terms
        self.concepts = [each.concept(sample.language) for each in listed]
        self.usage: Usage = read_usage(sample, self.concepts)
        # How many documents say it.
        self.documents = self.usage.total()
        # A row for each candidate, with 1 for each of those documents.
        self.holders = csr_array(self.usage.table(self.usage.mentions.times > 0).T)
        grammar = sample.lexicon.grammar
        self.is_heading: Flags = self.of_key(grammar.headings.__contains__) > 0
        self.is_action: Flags = np.array(
            [any(names_action(key, grammar) for key in each.keys) for each in listed]
        )

    def __len__(self) -> int:
        return len(self.listed)

    def mean(self, values: Doubles | Flags) -> Doubles:
        """Returns the mean of a value over the documents that say each candidate."""
        return _smoothed(self.usage.total(values), self.documents)

    def as_key(self, counts: Mapping[str, float]) -> Doubles:
        """Returns the sum of one of the sample's counts over each candidate's keys."""
        return np.array([sum(counts[key] for key in each.keys) for each in self.listed], np.float64)

    def of_key(self, formula: Callable[[str], float]) -> Doubles:
        return np.array([formula(each.keys[0]) for each in self.listed], np.float64)

    def directions(self, words: Sequence[str]) -> Doubles:
        """Returns each word's vector at length 1. There are no columns if the language has none."""
        if not (vectors := self.sample.lexicon.vectors):
            return np.zeros((len(words), 0))
        means = vectors.means([vectors.pieces[word] for word in words]) - self._usual_vector
        scaled: Doubles = means / np.linalg.norm(means, axis=1, keepdims=True).clip(1e-9)
        return scaled

    @cached_property
    def _usual_vector(self) -> Doubles:
        vectors = self.sample.lexicon.vectors
        return vectors.table.mean(axis=0) if vectors else np.zeros(0)

    @cached_property
    def traits(self) -> Doubles:
        """A row of `TRAITS` for each candidate."""
        return np.array([formula(self) for formula in TRAITS.values()], np.float64).T

    @cached_property
    def share_as_name(self) -> Doubles:
        """Of the documents that have it as a key, the share in which it is a name."""
        return _shares(self.as_key(self.sample.as_name), self.as_key(self.sample.mentions))

    @cached_property
    def is_name(self) -> Flags:
        return self.share_as_name > 0.5

    @cached_property
    def share_as_noun(self) -> Doubles:
        """The share of its uses that are nouns."""
        mentions = self.usage.mentions
        return _shares(self.usage.total(mentions.times_as_noun / mentions.times), self.documents)

    @cached_property
    def share_as_whole(self) -> Doubles:
        """The share of its uses that are nouns with no other noun beside them."""
        mentions = self.usage.mentions
        return _shares(self.usage.total(mentions.times_as_whole / mentions.times), self.documents)

    @cached_property
    def focus(self) -> Doubles:
        """How many times as alike two of its documents are as any two, leaving out its own words.

        It is about 1 for a word that says nothing of what else a document holds.
        """
        directions, own = self.terms.directions, self.terms.of_labels(self.concepts)
        squares, holders = csr_array(directions * directions), self.holders
        count = directions.shape[0]
        usual = ((directions.sum(axis=0) ** 2).sum() - squares.sum()) / max(1, count * (count - 1))
        products = []
        for start in range(0, len(self), _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            sums = (holders[some] @ directions).toarray()
            sums[own[some].nonzero()] = 0
            products.append(np.einsum("ij,ij->i", sums, sums))
        # Those hold each document's product with itself, which is no pair's.
        with_itself = holders @ squares.sum(axis=1) - (holders * (own @ squares.T)).sum(axis=1)
        pairs = (self.documents * (self.documents - 1)).clip(1)
        ratios = (np.concatenate(products) - with_itself) / pairs / max(usual, 1e-9)
        focus: Doubles = (ratios * self.documents + _USUAL_DOCUMENTS) / (
            self.documents + _USUAL_DOCUMENTS
        )
        return focus


def _shares(parts: Doubles, wholes: Doubles) -> Doubles:
    shares: Doubles = parts / wholes.clip(1)
    return shares


def _smoothed(sums: Doubles, counts: Doubles) -> Doubles:
    usual = sums.sum() / max(1, counts.sum())
    means: Doubles = (sums + _USUAL_DOCUMENTS * usual) / (counts + _USUAL_DOCUMENTS)
    return means


TRAITS: dict[str, Callable[[CandidateUsage], ArrayLike]] = {}


def trait(formula: Callable[[CandidateUsage], ArrayLike]) -> Callable[[CandidateUsage], ArrayLike]:
    TRAITS[formula.__name__] = formula
    return formula


def _standardised(values: Doubles) -> Doubles:
    """Returns values on a scale that all kinds of text share: as deviations from their mean."""
    standardised: Doubles = (values - values.mean()) / max(values.std(), _LEAST_DEVIATION)
    return standardised


@trait
def documents(candidates: CandidateUsage) -> ArrayLike:
    """The logarithm of how many documents say it, beside the other candidates."""
    logarithms: Doubles = np.log1p(candidates.documents)
    logarithms -= logarithms.mean()
    return logarithms


@trait
def ubiquity(candidates: CandidateUsage) -> ArrayLike:
    """The share of all documents that say it."""
    return candidates.documents / candidates.usage.document_count


@trait
def share_in_leads(candidates: CandidateUsage) -> ArrayLike:
    """Of the documents that say it, the share that do so in their title or first words."""
    return _standardised(candidates.mean(candidates.usage.mentions.is_in_lead))


@trait
def repetition(candidates: CandidateUsage) -> ArrayLike:
    """How often a document that says it does so."""
    return _standardised(candidates.mean(np.log(candidates.usage.mentions.times)))


@trait
def mean_score(candidates: CandidateUsage) -> ArrayLike:
    """The logarithm of its mean score as a keyphrase, where it is a noun."""
    as_noun = candidates.usage.total(candidates.usage.mentions.times_as_noun > 0)
    documents = np.maximum(as_noun, candidates.as_key(candidates.sample.mentions))
    means = _smoothed(candidates.as_key(candidates.sample.scores), documents)
    scores: Doubles = np.log(means.clip(1e-9))
    return scores


@trait
def relative_score(candidates: CandidateUsage) -> ArrayLike:
    """The same beside that of other names, or of other common nouns."""
    scores = np.array(mean_score(candidates), np.float64)
    for kind in filter(np.any, (candidates.is_name, ~candidates.is_name)):
        scores[kind] -= scores[kind].mean()
    return _standardised(scores)


@trait
def focus(candidates: CandidateUsage) -> ArrayLike:
    """How alike its documents are."""
    return _standardised(np.log(candidates.focus.clip(0.5)))


@trait
def commonness(candidates: CandidateUsage) -> ArrayLike:
    """How common its rarest word is in the language."""
    lexicon = candidates.sample.lexicon
    return candidates.of_key(lambda key: min(map(lexicon.commonness, WORD.findall(key))))


@trait
def is_phrase(candidates: CandidateUsage) -> ArrayLike:
    """Whether it has several words."""
    return candidates.of_key(lambda key: len(WORD.findall(key)) > 1)


@trait
def is_action(candidates: CandidateUsage) -> ArrayLike:
    """Whether it is the noun for an action, so that its verb says it too."""
    return candidates.is_action


@trait
def is_heading(candidates: CandidateUsage) -> ArrayLike:
    """Whether it is on the language's list of usual headings."""
    return candidates.is_heading


@trait
def has_empty_word(candidates: CandidateUsage) -> ArrayLike:
    """Whether any of its words is on the language's lists of words that say little."""
    empty = candidates.sample.lexicon.grammar.empty_words
    return candidates.of_key(lambda key: not empty.isdisjoint(WORD.findall(key)))


@trait
def vagueness(candidates: CandidateUsage) -> ArrayLike:
    """How far one word's vector is among the words that say little, and not the listed subjects.

    It is a linear discriminant of the two lists. A language may have no vectors.
    """
    if not candidates.sample.lexicon.vectors:
        return np.zeros(len(candidates))
    grammar = candidates.sample.lexicon.grammar
    twins = {word for each in grammar.twins for word in each.split("|") if " " not in word}
    vague, telling = (
        candidates.directions(sorted(words))
        for words in (grammar.empty_words, grammar.headings | twins)
    )
    both = np.vstack([vague, telling])
    spread = both.T @ both / len(both) + np.eye(both.shape[1]) * _STIFFNESS / both.shape[1]
    axis = np.linalg.solve(spread, vague.mean(axis=0) - telling.mean(axis=0))
    along = candidates.directions([each.keys[0] for each in candidates.listed]) @ axis
    vagueness: Doubles = _standardised(along) * np.logical_not(is_phrase(candidates))
    return vagueness


@trait
def share_as_name(candidates: CandidateUsage) -> ArrayLike:
    """Of the documents that have it as a key, the share in which it is a name."""
    return candidates.share_as_name


@trait
def share_as_noun(candidates: CandidateUsage) -> ArrayLike:
    """The share of its uses that are nouns. An action's verb counts as one."""
    return np.where(candidates.is_action, 1, candidates.share_as_noun)


@trait
def share_as_whole(candidates: CandidateUsage) -> ArrayLike:
    """The share of its uses that have no other noun beside them."""
    return candidates.share_as_whole


@trait
def share_alone(candidates: CandidateUsage) -> ArrayLike:
    """The share of its uses that are outside any longer candidate."""
    mentions = candidates.usage.mentions
    return candidates.mean(mentions.times_alone / mentions.times)
