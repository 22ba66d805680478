"""The features that a candidate concept is scored by, each beside its formula.

To add one, write a function under the decorator for the evidence that it needs, and fit the
shipped weights again with `python -m fitting.subjects`. A model that has no weight for a feature
ignores it. Weights are stored under the functions' names, in users' trained taxonomies too, so
never rename a feature or change what it means.
"""

from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from enricher.arrays import Doubles, Floats, Indices
from enricher.subjects.examples import ConceptTables, Neighbourhood
from enricher.subjects.reading.cues import Support
from enricher.subjects.reading.mentions import Mentions
from enricher.subjects.reading.scattered import OPENING_WORDS, Shares

# The values of the features that come earlier in this file, by name, for all candidates.
Columns = Mapping[str, Floats]


class Meaning(NamedTuple):
    """How close a text is to concepts, on the scale of `Encoder.closeness`."""

    of_candidates: Floats
    # The same for the few concepts of the whole taxonomy that are closest to the text.
    of_closest: Floats


class Precedents(NamedTuple):
    """What the training examples show about a text's candidates, which are the tables' rows."""

    tables: ConceptTables
    example_vectors: Floats
    text: Neighbourhood


_Formula = TypeVar("_Formula", bound=Callable[..., Any])


class _Formulas(Generic[_Formula]):
    """The features that need one kind of evidence. Used as a decorator, it adds one."""

    def __init__(self) -> None:
        self.formulas: dict[str, _Formula] = {}

    def __call__(self, formula: _Formula) -> _Formula:
        self.formulas[formula.__name__] = formula
        return formula


# A feature is 0 where its evidence is missing. Each gives the values of many candidates at once.
_if_said = _Formulas[Callable[[Mentions], ArrayLike]]()
_if_matched = _Formulas[Callable[[Shares], ArrayLike]]()
_if_learnt = _Formulas[Callable[[Support, Columns], ArrayLike]]()
_with_encoder = _Formulas[Callable[[Meaning, Columns], ArrayLike]]()
_if_trained = _Formulas[Callable[[Precedents, Columns], ArrayLike]]()


# The text says the label.

# Past this many words, about an abstract's, a label may be said in passing. Set by hand.
_ABSTRACT_WORDS = 150
# How fast one use counts for less as a text grows past that length. Set by hand.
_PASSING_EXPONENT = 0.35
# A label that is first said after this many words is half as early as can be. Set by hand.
_HALF_EARLY_WORDS = 30


def _emphasis(said: Mentions) -> Doubles:
    """Returns 1 for a label in the title or a short text, and less for a rare one in a long one."""
    per_use = (_ABSTRACT_WORDS / said.words_in_text) ** _PASSING_EXPONENT
    emphasis: Doubles = np.minimum(1, said.times * per_use + said.is_in_title)
    return emphasis


def _scaled(times: Indices, said: Mentions) -> Doubles:
    """Returns the logarithm of a number of uses. A use counts for less in a long text."""
    scaled: Doubles = np.log1p(times * np.minimum(1, OPENING_WORDS / said.words_in_text) ** 0.5)
    return scaled


@_if_said
def said(said: Mentions) -> ArrayLike:
    """It is 1 for every label that the text says."""
    return 1


@_if_said
def said_exactly(said: Mentions) -> ArrayLike:
    """The label's emphasis, if the text has its very words and not only their stems."""
    return _emphasis(said) * (said.exact_times > 0)


@_if_said
def times(said: Mentions) -> ArrayLike:
    """How often the label is said."""
    return _scaled(said.times, said)


@_if_said
def in_title(said: Mentions) -> ArrayLike:
    """Whether the title says the label."""
    return said.is_in_title


@_if_said
def earliness(said: Mentions) -> ArrayLike:
    """How early the label is first said: 1 at the first word, and falling towards 0."""
    return 1 / (1 + said.places / _HALF_EARLY_WORDS)


@_if_said
def said_at_length(said: Mentions) -> ArrayLike:
    """The label's emphasis, if it has several words that are not stop words."""
    return _emphasis(said) * said.is_phrase


@_if_said
def said_alone(said: Mentions) -> ArrayLike:
    """The label's emphasis, if it is ever said outside a longer label."""
    return _emphasis(said) * (said.times_alone > 0)


@_if_said
def exact_times(said: Mentions) -> ArrayLike:
    """How often the label's very words are said."""
    return _scaled(said.exact_times, said)


@_if_said
def share_as_noun(said: Mentions) -> ArrayLike:
    """The share of the label's uses that are nouns, and not verbs or adjectives."""
    return said.times_as_noun / said.times


@_if_said
def in_lead(said: Mentions) -> ArrayLike:
    """Whether the title says the label, or the first words do where there is no title."""
    return said.is_in_lead


@_if_said
def exactly_in_lead(said: Mentions) -> ArrayLike:
    """The same as `in_lead`, for the label's very words."""
    return said.is_exactly_in_lead


@_if_said
def length_of_lead(said: Mentions) -> ArrayLike:
    """The logarithm of the lead's length, if it says the label."""
    return np.log(said.words_in_lead) * said.is_in_lead


@_if_said
def length_of_text(said: Mentions) -> ArrayLike:
    """The logarithm of the text's length, beside an abstract's."""
    return np.log(said.words_in_text / _ABSTRACT_WORDS)


# The text has at least half of the label's words.


@_if_matched
def share_of_words(shares: Shares) -> ArrayLike:
    """The share of the label's words that the text has."""
    return shares.in_opening


@_if_matched
def share_in_title(shares: Shares) -> ArrayLike:
    """The share of the label's words that the title has."""
    return shares.in_title


@_if_matched
def all_words(shares: Shares) -> ArrayLike:
    """Whether the text has all of the label's words, together or apart."""
    return shares.have_all_words


@_if_matched
def words_together(shares: Shares) -> ArrayLike:
    """Whether one sentence has all of the label's words, close together."""
    return shares.are_together


@_if_matched
def commonness(shares: Shares) -> ArrayLike:
    """How common the label's rarest word is in the language, if the text has all its words."""
    return shares.commonness * shares.have_all_words


# Learning made the taxonomy.


@_if_learnt
def learnt_weight(support: Support, columns: Columns) -> ArrayLike:
    """How far saying this concept's label makes it a subject, if the text says it."""
    return support.weights * columns["said"]


@_if_learnt
def cues(support: Support, columns: Columns) -> ArrayLike:
    """The root of what the text's words say for the concept, or against it."""
    return np.sign(support.cues) * np.sqrt(np.abs(support.cues))


@_if_learnt
def cues_if_said(support: Support, columns: Columns) -> ArrayLike:
    """The same as `cues`, if the text says the label."""
    return columns["cues"] * columns["said"]


# The language has an encoder.

# A label's words are stray in a text whose closeness to the concept is below this. Set by hand.
_ON_TOPIC = 0.6


@_with_encoder
def closeness(meaning: Meaning, columns: Columns) -> ArrayLike:
    """How close the concept's meaning is to the text's."""
    return meaning.of_candidates


@_with_encoder
def lead(meaning: Meaning, columns: Columns) -> ArrayLike:
    """The concept's closeness less that of the closest concept, so it is never above 0."""
    return meaning.of_candidates - float(meaning.of_closest.max())


@_with_encoder
def rank(meaning: Meaning, columns: Columns) -> ArrayLike:
    """The logarithm of how many of the closest concepts are closer than this one."""
    closer: Floats = (meaning.of_closest > meaning.of_candidates[:, None]).sum(axis=1)
    return np.log1p(closer)


@_with_encoder
def closeness_if_said(meaning: Meaning, columns: Columns) -> ArrayLike:
    """The concept's closeness, if the text says its label."""
    return meaning.of_candidates * columns["said"]


@_with_encoder
def stray(meaning: Meaning, columns: Columns) -> ArrayLike:
    """How far off topic the text is, if it has the label's words but its title does not say it."""
    shortfall: Floats = (_ON_TOPIC - meaning.of_candidates).clip(0)
    return shortfall * (columns["all_words"] - columns["in_title"])


# The taxonomy was trained.

# Before any example, a label that is said is taken to be a subject this often. Set by hand.
_USUAL_RELIABILITY = 0.25
# A neighbour's vote shrinks by a factor of e for each such step of cosine behind the nearest
# neighbour. With the wide step many neighbours count, and with the narrow one few. Set by hand.
_WIDE_STEP = 0.2
_NARROW_STEP = 0.05


def _examples_with_subject(precedents: Precedents) -> Floats:
    counts: Floats = precedents.tables.has_subject @ precedents.text.counted
    return counts


def _share_of_votes(precedents: Precedents, step: float) -> Floats:
    """Returns the share of the neighbours' votes that goes to each candidate."""
    cosines, neighbours = precedents.text.cosines, precedents.text.neighbours
    shares = np.zeros(len(cosines), np.float32)
    if len(neighbours):
        strengths = np.exp((cosines[neighbours] - cosines.max()).astype(np.float64) / step)
        shares[neighbours] = strengths / strengths.sum()
    by_candidate: Floats = precedents.tables.has_subject @ shares
    return by_candidate


@_if_trained
def known(precedents: Precedents, columns: Columns) -> ArrayLike:
    """Whether any example has the concept as a subject."""
    return _examples_with_subject(precedents) > 0


@_if_trained
def frequency(precedents: Precedents, columns: Columns) -> ArrayLike:
    """The logarithm of how many examples have the concept as a subject."""
    return np.log1p(_examples_with_subject(precedents))


@_if_trained
def reliability(precedents: Precedents, columns: Columns) -> ArrayLike:
    """If the text says the label: how much more often than usual that meant the subject."""
    saying: Floats = precedents.tables.says_label @ precedents.text.counted
    right: Floats = precedents.tables.says_and_has @ precedents.text.counted
    share_right = (right + _USUAL_RELIABILITY) / (saying + 1)
    return np.log(share_right / _USUAL_RELIABILITY) * columns["said"]


@_if_trained
def votes(precedents: Precedents, columns: Columns) -> ArrayLike:
    """The root of the share of the text's neighbours that have the subject."""
    return np.sqrt(_share_of_votes(precedents, _WIDE_STEP))


@_if_trained
def near_votes(precedents: Precedents, columns: Columns) -> ArrayLike:
    """The same as `votes`, but the very nearest neighbours count for most."""
    return np.sqrt(_share_of_votes(precedents, _NARROW_STEP))


@_if_trained
def nearest(precedents: Precedents, columns: Columns) -> ArrayLike:
    """The text's cosine with the nearest example that has the subject."""
    cosines = precedents.tables.has_subject * precedents.text.cosines
    return np.ravel(cosines.max(axis=1).toarray())


@_if_trained
def likeness(precedents: Precedents, columns: Columns) -> ArrayLike:
    """The text's cosine with the centre of the examples that have the subject."""
    counted = precedents.tables.has_subject * precedents.text.counted
    centres: Floats = counted @ precedents.example_vectors
    cosines: Floats = centres @ precedents.text.vector / (np.linalg.norm(centres, axis=1) + 1e-9)
    return cosines


# The regression's intercept, as a feature that is always 1.
OFFSET = "offset"
_ALL_FORMULAS = (_if_said, _if_matched, _if_learnt, _with_encoder, _if_trained)
FEATURES = (OFFSET, *(name for declared in _ALL_FORMULAS for name in declared.formulas))
# The features that need nothing but the uses of a label.
OF_MENTIONS = tuple(_if_said.formulas)
COLUMN = {name: column for column, name in enumerate(FEATURES)}


class FeatureTable:
    """A row of `FEATURES` for each of some candidates, which is filled in as evidence comes."""

    def __init__(self, row_count: int) -> None:
        self.rows: Floats = np.zeros((row_count, len(FEATURES)), np.float32)
        self.rows[:, COLUMN[OFFSET]] = 1
        # These are views, so what is written to a column is in the rows.
        self._columns = dict(zip(FEATURES, self.rows.T, strict=True))

    def add_mentions(self, rows: Indices, mentions: Mentions) -> None:
        for name, formula in _if_said.formulas.items():
            self._columns[name][rows] = formula(mentions)

    def add_shares(self, rows: Indices, shares: Shares) -> None:
        for name, formula in _if_matched.formulas.items():
            self._columns[name][rows] = formula(shares)

    def add_support(self, support: Support) -> None:
        for name, formula in _if_learnt.formulas.items():
            self._columns[name][:] = formula(support, self._columns)

    def add_meaning(self, meaning: Meaning) -> None:
        for name, formula in _with_encoder.formulas.items():
            self._columns[name][:] = formula(meaning, self._columns)

    def add_precedents(self, precedents: Precedents) -> None:
        for name, formula in _if_trained.formulas.items():
            self._columns[name][:] = formula(precedents, self._columns)
