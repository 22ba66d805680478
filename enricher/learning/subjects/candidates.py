"""The keys that could be subjects, each with its other spellings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enricher.keys.heads import heads_of
from enricher.keys.lexicon import Lexicon
from enricher.languages.grammar import Grammar
from enricher.learning.subjects.sample import Sample
from enricher.learning.subjects.wording import with_hidden_label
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

    def concept(self, language: str) -> Concept:
        """Returns it as a concept whose id is its chief key."""
        first, *others = self.labels
        labels = [Label(PREFERRED, language, first)]
        labels += [Label(ALTERNATIVE, language, other) for other in others]
        return with_hidden_label(Concept(self.keys[0], labels, (), 0))

    def plus(self, other: "Candidate") -> "Candidate":
        return Candidate(self.keys + other.keys, self.labels + other.labels)


def find_candidates(sample: Sample, learnt: LearntKeys) -> list[Candidate]:
    """Returns the candidates. A person is none, as people have a field of their own."""
    lexicon, mentions, forms = sample.lexicon, sample.mentions, _other_forms(learnt)
    taken = {form for listed in forms.values() for form in listed}
    taken |= {form for form, _, kind in learnt.variants if kind == VariantKind.SURNAME}
    candidates: dict[tuple[str, ...], Candidate] = {}
    known = learnt.shared.keys() | {
        key for key, count in sample.as_head.items() if count >= LEAST_DOCUMENTS
    }
    for key in sorted(known - taken, key=lambda key: (-mentions[key], key)):
        others = [form for form in forms.get(key, ()) if mentions[form] > 1]
        if sum(map(mentions.__getitem__, (key, *others))) < LEAST_DOCUMENTS:
            continue
        if can_be_subject(key, lexicon) and not _is_person(key, sample, learnt):
            read = _as_read(key, lexicon)
            keys = (key, *(form for form in others if _as_read(form, lexicon) != read))
            # Keys that are read alike, as "robot arm" and "robotic arm" are, are one candidate.
            if not any((base,) in candidates for base in lexicon.bases.guesses[key]):
                candidates.setdefault(read, Candidate(keys, tuple(_labels(keys, learnt))))
    best = sorted(candidates.values(), key=lambda each: -sum(sample.scores[k] for k in each.keys))
    return best[:_MOST_CANDIDATES]


def _other_forms(learnt: LearntKeys) -> dict[str, list[str]]:
    """Returns each key's other spellings and its acronyms, but none that could be another's."""
    forms: dict[str, list[str]] = {}
    for form, key, kind in sorted(learnt.variants):
        if kind in (VariantKind.SPELLING, VariantKind.ACRONYM) and len(learnt.meanings[form]) == 1:
            forms.setdefault(key, []).append(form)
    return forms


def _is_person(key: str, sample: Sample, learnt: LearntKeys) -> bool:
    is_usually_one = learnt.types.get(key) == NameType.PERSON
    return 2 * (sample.as_name if is_usually_one else sample.as_person)[key] > sample.mentions[key]


def can_be_subject(key: str, lexicon: Lexicon) -> bool:
    """Whether a key names a thing that documents are about, as far as its words alone show."""
    if key in lexicon.grammar.headings or _is_phrasal_noun(key, lexicon.grammar):
        return True
    # A role, such as "England captain", stands for a person.
    heads = {key, *heads_of(key, lexicon)}
    if heads & lexicon.grammar.roles or lexicon.grammar.conjunction in key.split():
        return False
    if lexicon.stems[key] in map(lexicon.stems.__getitem__, lexicon.grammar.light_verbs):
        return False
    empty = lexicon.grammar.empty_words
    telling = (
        word for word in WORD.findall(key) if word not in empty and word not in lexicon.stop_words
    )
    is_empty = key.replace(" ", "") in lexicon.grammar.solid_empty_words
    return len(key) > 1 and not is_empty and not all(map(str.isdigit, telling))


def names_action(key: str, grammar: Grammar) -> bool:
    """Whether a key is the noun for what a verb does: "baking", or "top up"."""
    return key.endswith(grammar.action_endings) or _is_phrasal_noun(key, grammar)


def _is_phrasal_noun(key: str, grammar: Grammar) -> bool:
    verb, _, particle = key.replace("-", " ").partition(" ")
    return particle in grammar.phrasal_nouns.get(verb, ())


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
