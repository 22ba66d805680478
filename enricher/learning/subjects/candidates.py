"""The keys that could be subjects, each with its other spellings and its twins."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enricher.keys.lexicon import Lexicon
from enricher.learning.subjects.sample import Sample
from enricher.learnt import LearntKeys, VariantKind
from enricher.name_types import NameType
from enricher.subjects.concepts import ALTERNATIVE, PREFERRED, Concept, Label
from enricher.subjects.reading.words import WORD

# A subject is in at least this many of the sample's documents.
LEAST_DOCUMENTS = 4
# Only this many keys are weighed: those with the highest sum of scores as keyphrases.
_MOST_CANDIDATES = 3000


class Candidate(NamedTuple):
    """A subject that may be: its `keys`, the chief one first, and a label for each."""

    keys: tuple[str, ...]
    labels: tuple[str, ...]

    def concept(self, language: str, weight: float = 0) -> Concept:
        """Returns it as a concept whose id is its chief key."""
        first, *others = self.labels
        labels = [Label(PREFERRED, language, first)]
        labels += [Label(ALTERNATIVE, language, other) for other in others]
        return Concept(self.keys[0], labels, (), weight)

    def plus(self, other: "Candidate") -> "Candidate":
        return Candidate(self.keys + other.keys, self.labels + other.labels)


def find_candidates(sample: Sample, learnt: LearntKeys) -> list[Candidate]:
    """Returns the candidates. A person is none, as people have a field of their own."""
    forms: dict[str, list[str]] = {}
    for form, key, kind in learnt.variants:
        if kind in (VariantKind.SPELLING, VariantKind.ACRONYM) and len(learnt.meanings[form]) == 1:
            forms.setdefault(key, []).append(form)
    is_form = {form for listed in forms.values() for form in listed}
    surnames = {form for form, _, kind in learnt.variants if kind == VariantKind.SURNAME}
    candidates: dict[tuple[str, ...], Candidate] = {}
    for key in sorted(
        learnt.shared.keys() - is_form - surnames, key=lambda k: (-sample.mentions[k], k)
    ):
        others = (form for form in sorted(forms.get(key, ())) if sample.mentions[form] > 1)
        read = _as_read(key, sample.lexicon)
        keys = (key, *(form for form in others if _as_read(form, sample.lexicon) != read))
        mentions = sum(map(sample.mentions.__getitem__, keys))
        is_person = (
            learnt.types.get(key) == NameType.PERSON
            and 2 * sample.as_name[key] > sample.mentions[key]
        )
        is_person |= 2 * sample.as_person[key] > sample.mentions[key]
        if mentions >= LEAST_DOCUMENTS and not is_person and can_be_subject(key, sample.lexicon):
            candidate = Candidate(keys, tuple(_labels(keys, learnt)))
            # Keys that are read alike, as "robot arm" and "robotic arm" are, are one candidate.
            candidates.setdefault(read, candidate)
    best = sorted(candidates.values(), key=lambda each: -sum(sample.scores[k] for k in each.keys))
    return best[:_MOST_CANDIDATES]


def can_be_subject(key: str, lexicon: Lexicon) -> bool:
    """Whether a key names a thing that documents are about, as far as its words alone show."""
    grammar, words = lexicon.grammar, WORD.findall(key)
    if key in grammar.headings:
        return True
    if key in grammar.no_subjects or len(key) < 2 or not any(map(str.isalpha, key)):
        return False
    empty = grammar.vague, grammar.general, grammar.no_subjects, lexicon.stop_words
    return not all(word.isdigit() or any(word in listed for listed in empty) for word in words)


def _labels(keys: Sequence[str], learnt: LearntKeys) -> Iterator[str]:
    for key in keys:
        is_acronym = any(each.kind == VariantKind.ACRONYM for each in learnt.meanings.get(key, ()))
        shared = learnt.shared.get(key)
        label = shared.label if shared else key
        yield label.upper() if is_acronym and label.islower() else label


def _as_read(key: str, lexicon: Lexicon) -> tuple[str, ...]:
    """Returns what a key is looked for as: a word's form, or a phrase's stems."""
    words = WORD.findall(key)
    return tuple(map((lexicon.stems if len(words) > 1 else lexicon.singulars).__getitem__, words))
