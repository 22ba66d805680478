"""Finds where a text uses the labels of a taxonomy's concepts, in any of their forms."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from enricher.arrays import Flags, Indices, bounds_of, count_within, ranges, runs_of
from enricher.keys.lexicon import Lexicon
from enricher.subjects.concepts import HIDDEN, Concept
from enricher.subjects.reading.words import UNKNOWN, WORD, Case, Numbering, Role, Words, case_of
from enricher.text.tokens import Pos

# As in "Mercury (planet)".
QUALIFIER = re.compile(r"\s*\(([^()]*)\)$")
# A label's word in capitals is an acronym up to this length, and else just capitals. Set by hand.
_LONGEST_ACRONYM = 5
# A negation bears on this many words after it, as in "no clinical signs of pneumonia".
_NEGATED_WORDS = 4
# It bears on no word past one of these. In "no deaths in the floods", there were floods.
_ENDS_NEGATION = np.isin(np.arange(len(Pos)), (Pos.VERB, Pos.AUX, Pos.SCONJ, Pos.DET, Pos.ADP))


class Spelt(NamedTuple):
    """One label of a concept, as the words that are looked for."""

    concept: int
    words: tuple[str, ...]
    # Whether its concept was drafted from the collection's keys. Then a word's very form counts.
    is_drafted: bool = False
    # Whether the draft found its concept to be a name, so that its capital counts. The hidden label
    # shows that, as an editor may write any label with a capital.
    is_name: bool = False


def spelt_labels(concepts: Sequence[Concept], language: str, lexicon: Lexicon) -> list[Spelt]:
    """Returns the labels to look for in a language. What was learnt in another has none."""
    spelt = []
    for number, concept in enumerate(concepts):
        is_learnt = concept.weight is not None
        labels = concept.labels_in(language)
        if is_learnt and all(label.language not in (language, "") for label in labels):
            continue
        is_name = any(each.kind == HIDDEN and each.text[:1].isupper() for each in labels)
        is_name &= not lexicon.grammar.nouns_capitalised
        for label in labels:
            if words := tuple(WORD.findall(QUALIFIER.sub("", label.text))):
                is_drafted = is_learnt and label.language == language
                has_capital = words[0][0].isupper()
                spelt.append(
                    Spelt(number, words, is_drafted, is_drafted and is_name and has_capital)
                )
    return list(dict.fromkeys(spelt))


class Uses(NamedTuple):
    """The places where a text has a label's stems side by side, in the order of the text."""

    labels: Indices
    # The use's first word, and the word after its last.
    starts: Indices
    ends: Indices
    # Whether it has the label's own words, but for case and number, and not just their stems.
    is_exact: Flags
    # Whether it is inside the use of a longer label, or inside a solid compound.
    is_covered: Flags
    # Whether it is an everyday word inside a longer name, as in "Six Nations".
    is_in_name: Flags
    # Whether the text denies it. What a title denies, as in "No sound", is still its subject.
    is_negated: Flags


class LabelIndex:
    """Labels that can be looked up by their stems. Each array has an item for each label."""

    def __init__(self, labels: Sequence[Spelt], numbering: Numbering) -> None:
        lexicon, self._stem_count = numbering.lexicon, len(numbering)
        self.concepts: Indices = np.array([label.concept for label in labels], np.intp)
        # The stems of its words that are not stop words, or of all if it has no others.
        self.content_stems = [_content_stems(label.words, numbering) for label in labels]
        self.is_phrase: Flags = np.array([len(each) > 1 for each in self.content_stems], np.bool_)
        # How common its rarest word is in the language, from 0 to 1.
        self.commonness = np.array([min(map(lexicon.commonness, each.words)) for each in labels])
        self._form_sums = np.array(
            [sum(map(numbering.form, each.words)) for each in labels], np.intp
        )
        self._least_cases = np.array([_least_case(label, lexicon) for label in labels], np.uint8)
        self._is_ordinary = np.array([_is_ordinary(label, lexicon) for label in labels], np.bool_)
        # Stems join too much for a drafted word: an organ is no organism. But the noun for an
        # action is also said by its verb.
        self._needs_form = np.array(
            [each.is_drafted and len(each.words) == 1 for each in labels], np.bool_
        )
        actions = lexicon.grammar.action_endings
        self._is_action = np.array([each.words[0].endswith(actions) for each in labels], np.bool_)

        # The labels' stems make a tree. A step is a node and the next stem, as one number.
        steps: dict[int, int] = {}
        last_nodes = []
        for label in labels:
            node = 0
            for stem in map(numbering.stem, label.words):
                node = steps.setdefault(node * self._stem_count + stem, len(steps) + 1)
            last_nodes.append(node)
        self._next_nodes = _Lookup(list(steps), list(steps.values()))
        self._ending_at = _Lookup(last_nodes, range(len(labels)))
        single = [at for at, label in enumerate(labels) if len(label.words) == 1]
        self._with_form = _Lookup(self._form_sums[single].tolist(), single)

    def uses(self, words: Words, in_compounds: bool) -> Uses:
        """Returns the uses of all labels. `in_compounds` counts a solid compound's parts too."""
        labels, starts, ends = map(np.concatenate, zip(*self._runs(words), strict=True))
        forms_before = bounds_of(words.forms)
        is_exact = forms_before[ends] - forms_before[starts] == self._form_sums[labels]
        is_part = np.zeros(len(labels), np.bool_)
        if in_compounds and words.parts.any():
            parts = words.parts * (words.pos != Pos.PROPN)[:, None]
            found, inside = self._with_form(parts.ravel().astype(np.intp))
            labels, starts = np.r_[labels, inside], np.r_[starts, found // 2]
            ends = np.r_[ends, found // 2 + 1]
            is_exact, is_part = (np.r_[each, found >= 0] for each in (is_exact, is_part))
        least = self._least_cases[labels]
        # A headline's first word has lost its capital, if it had one.
        has_case = (words.cases[starts] > Case.LOWER) | (words.places[starts] == 0)
        has_case = np.where(
            least == Case.UPPER, count_within(words.cases == Case.UPPER, starts, ends) > 0, has_case
        )
        has_form = is_exact | (self._is_action[labels] & (words.pos[starts] == Pos.VERB))
        (kept,) = np.nonzero(
            (has_case | (least == Case.LOWER)) & (has_form | ~self._needs_form[labels])
        )
        kept = kept[np.lexsort((-ends[kept], starts[kept]))]
        labels, starts, ends = labels[kept], starts[kept], ends[kept]
        return Uses(
            labels,
            starts,
            ends,
            is_exact[kept],
            is_covered=is_part[kept] | _are_covered(starts, ends),
            is_in_name=self._is_ordinary[labels] & _are_in_names(words, starts, ends),
            is_negated=_are_negated(words, starts),
        )

    def _runs(self, words: Words) -> Iterator[tuple[Indices, Indices, Indices]]:
        """Yields the labels, starts and ends of the uses of one word, then of two, and so on."""
        (starts,) = np.nonzero(words.stems != UNKNOWN)
        nodes, length = np.zeros(len(starts), np.intp), 0
        while len(starts) or not length:
            found, nodes = self._next_nodes(nodes * self._stem_count + words.stems[starts + length])
            starts, length = starts[found], length + 1
            found, labels = self._ending_at(nodes)
            yield labels, starts[found], starts[found] + length
            goes_on = starts + length < words.bounds[words.documents[starts] + 1]
            starts, nodes = starts[goes_on], nodes[goes_on]


class _Lookup:
    """A table of numbers in which a key may have several values."""

    def __init__(self, keys: Sequence[int], values: Sequence[int]) -> None:
        order = np.argsort(np.array(keys, np.intp), kind="stable")
        self._keys, self._values = np.array(keys, np.intp)[order], np.array(values, np.intp)[order]

    def __call__(self, keys: Indices) -> tuple[Indices, Indices]:
        """Returns, for each value that is found, the place of its key in `keys`, and the value."""
        rows, bounds = ranges(self._keys.searchsorted(keys), self._keys.searchsorted(keys, "right"))
        return runs_of(bounds), self._values[rows]


def _content_stems(words: Sequence[str], numbering: Numbering) -> frozenset[int]:
    content = [word for word in words if word not in numbering.lexicon.stop_words and word != ","]
    return frozenset(map(numbering.stem, content or words))


def _least_case(label: Spelt, lexicon: Lexicon) -> Case:
    """Returns the capitals that tell a label from an ordinary word: "IT" from "it", say."""
    known = [word for word in label.words if not lexicon.is_unlisted(word)]
    acronyms = [w for w in known if case_of(w) == Case.UPPER and len(w) <= _LONGEST_ACRONYM]
    if acronyms:
        # A draft has "PIN" only if that is what the collection mostly means by "pin".
        is_safe = label.is_drafted and lexicon.stop_words.isdisjoint(map(str.lower, acronyms))
        return Case.LOWER if is_safe else Case.UPPER
    if label.is_drafted and lexicon.grammar.nouns_capitalised and len(label.words) == 1:
        return Case.CAPITALISED
    is_also_a_word = label.is_name and len(label.words) == 1 and bool(known)
    return Case.CAPITALISED if is_also_a_word and lexicon.is_noun(known[0]) else Case.LOWER


def _is_ordinary(label: Spelt, lexicon: Lexicon) -> bool:
    """Whether a label is one everyday word. "Kafka" is not, so "Apache Kafka" is a use of it."""
    word, *others = label.words
    if others or label.is_name or case_of(word) == Case.UPPER:
        return False
    return lexicon.is_noun(word) or lexicon.bases.rank(word.lower()) is not None


def _are_covered(starts: Indices, ends: Indices) -> Flags:
    """Whether each use is inside a longer one. They are in order of start, the longest first."""
    is_new = np.ones(len(starts), np.bool_)
    is_new[1:] = (starts[1:] != starts[:-1]) | (ends[1:] != ends[:-1])
    furthest_before = np.maximum.accumulate(np.r_[0, ends[is_new]])[:-1]
    is_covered: Flags = (furthest_before >= ends[is_new])[is_new.cumsum() - 1]
    return is_covered


def _are_in_names(words: Words, starts: Indices, ends: Indices) -> Flags:
    continues = np.append(words.opening.continues_name, False)
    is_in_name: Flags = continues[words.tokens[starts]] | continues[words.tokens[ends - 1] + 1]
    return is_in_name


def _are_negated(words: Words, starts: Indices) -> Flags:
    roles = words.roles
    (negations,) = np.nonzero(roles == Role.NEGATION)
    if not len(negations):
        return np.zeros(len(starts), np.bool_)
    latest = negations[(negations.searchsorted(starts) - 1).clip(0)]
    is_near = (latest < starts) & (starts - latest <= _NEGATED_WORDS)
    is_near &= words.documents[latest] == words.documents[starts]
    is_end = np.where(roles == Role.PLAIN, _ENDS_NEGATION[words.pos], roles != Role.LINK)
    is_negated: Flags = is_near & (count_within(is_end, latest + 1, starts) == 0)
    return is_negated & ~words.is_in_title[starts]
