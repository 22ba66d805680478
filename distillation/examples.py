"""Puts a teacher's labels on our own tokens."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from distillation.labels import Labelled
from enricher.name_types import NO_NAME, NameType
from enricher.text.tagger.model import Splitter
from enricher.text.tagger.name_labels import NAME_LABELS, name_label
from enricher.text.tagger.recogniser import TYPES
from enricher.text.tokens import GERUND, PARTICIPLE, PLURAL, Pos

_TYPES = TYPES | dict.fromkeys(("EVENT", "LAW", "MISC", "PRODUCT", "WORK_OF_ART"), NameType.OTHER)
_NO_EDGE_OF_A_NAME = (Pos.DET, Pos.PART, Pos.PUNCT)
_FEATURES = {Pos.NOUN: PLURAL, Pos.PROPN: PLURAL, Pos.VERB: PARTICIPLE | GERUND}


class Labels(NamedTuple):
    """One token. `name` is its label in `NAME_LABELS`."""

    word: str
    pos: int
    features: int
    name: int = 0
    tag: str = ""
    lemma: str = ""

    @property
    def name_type(self) -> int:
        return NAME_LABELS[self.name][0]


Sentence = Sequence[Labels]
BREAK = Labels("\n", Pos.SPACE, 0)


def aligned(labelled: Labelled, split: Splitter, heads_last: bool) -> Sentence:
    """Labels our tokens. A compound that the teacher cut up takes the labels of its head."""
    ends = [word.end for word in labelled.words]
    found, starts, start = [], [], 0
    for text, spaced, _ in split(labelled.text):
        overlapping = labelled.words[
            bisect_left(ends, start + 1) : bisect_left(ends, start + len(text)) + 1
        ]
        parts = [
            each for each in overlapping if each.pos not in (Pos.PUNCT, Pos.SYM)
        ] or overlapping
        _, pos, features, tag, lemma = parts[-1 if heads_last else 0]
        if len(parts) > 1 and pos in (Pos.VERB, Pos.ADP, Pos.ADV):
            is_noun = (
                overlapping[0].pos == Pos.NOUN and pos != Pos.VERB
            )  # "web-based", but "start-up"
            pos, features, tag = Pos.NOUN if is_noun else Pos.ADJ, 0, ""
        if not any(map(str.isalnum, text)) and pos in (Pos.NOUN, Pos.PROPN, Pos.VERB, Pos.ADJ):
            pos, tag = Pos.SYM, ""
        found.append(Labels(text, pos, features & _FEATURES.get(Pos(pos), 0), 0, tag, lemma))
        starts.append(start)
        start += len(text) + spaced
    for start, end, kind in labelled.names:
        inside = range(bisect_left(starts, start), bisect_left(starts, end))
        words = [at for at in inside if found[at].pos not in _NO_EDGE_OF_A_NAME]
        if words and kind in _TYPES:
            for at in range(words[0], words[-1] + 1):
                found[at] = found[at]._replace(name=name_label(_TYPES[kind], at == words[0]))
    return found


def noun(word: str, is_plural: bool = False) -> Labels:
    """Returns a common noun, given in the singular, in either number."""
    return Labels(with_s(word) if is_plural else word, Pos.NOUN, PLURAL * is_plural, lemma=word)


def mark(text: str) -> Labels:
    return Labels(text, Pos.PUNCT, 0)


def name(words: Sequence[str], name_type: NameType) -> list[Labels]:
    """Returns words as one name."""
    return [
        Labels(word, Pos.PUNCT if word == "," else Pos.PROPN, 0, name_label(name_type, not at))
        for at, word in enumerate(words)
    ]


def names_in(sentence: Sentence) -> Iterator[tuple[int, int, int]]:
    """Yields the start, the end and the type of each name."""
    for start, token in enumerate(sentence):
        if token.name != NO_NAME and NAME_LABELS[token.name][1]:
            end = start + 1
            while end < len(sentence) and NAME_LABELS[sentence[end].name] == (
                token.name_type,
                False,
            ):
                end += 1
            yield start, end, token.name_type


def with_s(word: str) -> str:
    """Returns an English noun's plural, or a verb's third person."""
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "o", "ch", "sh")) else "s")
