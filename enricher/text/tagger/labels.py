"""What each of a spaCy model's labels means: a part of speech, after its rules, and morphology."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.tokens import Doc

from enricher.arrays import Codes
from enricher.text import tokens
from enricher.text.tokens import Pos

_MORPHOLOGY = {
    "Number=Plur": tokens.PLURAL,
    "VerbForm=Part": tokens.PARTICIPLE,
    "Aspect=Prog": tokens.GERUND,
    "Gender=Masc": tokens.MASCULINE,
    "Gender=Fem": tokens.FEMININE,
    "Gender=Neut": tokens.NEUTER,
}


class UnknownArchitectureError(Exception):
    """The tuned path cannot run this model, so spaCy will."""


@dataclass(frozen=True)
class LabelTable:
    """Tags as `pos[row, label]`, where `rows` gives the row of each word that a rule names.

    Any other word takes row 0, and white space takes row 1.
    """

    rows: dict[str, int]
    pos: Codes
    morphology: Codes

    def row(self, word: str) -> int:
        return 1 if word.isspace() else self.rows.get(word.lower(), 0)


def pos_and_morphology(token: Any) -> tuple[int, int]:
    """Returns a spaCy token's part of speech, and its bits for `Tokens.morphology`."""
    bits = sum(_MORPHOLOGY.get(feature, 0) for feature in str(token.morph).split("|"))
    return Pos.__members__.get(token.pos_, Pos.X), bits


def label_table(nlp: Any, head: Any) -> LabelTable:
    """Runs the attribute ruler once on every pairing of a label with a word that it names."""
    ruler = nlp.get_pipe("attribute_ruler") if "attribute_ruler" in nlp.pipe_names else None
    readable = {"TAG"} if head.name == "tagger" else {"POS", "MORPH"}
    named = sorted(set(_named_words(ruler.patterns if ruler else (), readable)))
    words = ["word", " ", *named]
    count = len(head.labels)
    doc = Doc(nlp.vocab, words=[word for word in words for _ in range(count)])
    head.set_annotations([doc], [np.tile(np.arange(count), len(words))])
    table = np.array(
        [pos_and_morphology(token) for token in (ruler(doc) if ruler else doc)], np.uint8
    )
    table[count : 2 * count, 1] = 0  # White space has no morphology, whatever its label.
    return LabelTable(
        rows={word: row for row, word in enumerate(named, 2)},
        pos=table[:, 0].reshape(-1, count),
        morphology=table[:, 1].reshape(-1, count),
    )


def _named_words(rules: Sequence[Any], readable: set[str]) -> Iterator[str]:
    for rule in rules:
        if not {"POS", "MORPH"} & set(rule["attrs"]):
            continue
        for pattern in rule["patterns"]:
            if any("DEP" in token for token in pattern):
                continue  # No parser runs, so the rule never fires.
            if len(pattern) > 1 or set(pattern[0]) - readable - {"LOWER", "IS_SPACE"}:
                raise UnknownArchitectureError(f"attribute rule {pattern}")
            words = pattern[0].get("LOWER", {"IN": []})
            if isinstance(words, str):
                yield words
            elif set(words) <= {"IN", "NOT_IN"}:
                yield from (word for listed in words.values() for word in listed)
            else:
                raise UnknownArchitectureError(f"attribute rule {pattern}")
