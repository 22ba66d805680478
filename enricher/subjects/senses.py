"""Tells whether a text means a label in the concept's sense, and whether it means much by it.

A short text is close to any concept whose label it says, whatever it means by that. So the evidence
here leaves the label out: it is the rest of the text, and the concept's kin. Those are its
ancestors, siblings and children, and the qualifier in a label such as "Mercury (planet)".
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from enricher.arrays import Floats
from enricher.keys.lexicon import Lexicon
from enricher.subjects.concepts import Taxonomy
from enricher.subjects.evidence import Reading
from enricher.subjects.reading.labels import QUALIFIER
from enricher.subjects.reading.words import WORD
from enricher.text.memo import Memo

if TYPE_CHECKING:
    from enricher.subjects.encoders.running import Encoder

# A label's own words sway the vector of a text with at most this many tokens. It was chosen by F1
# on Inspec's dev part.
SHORT_TEXT = 50
# This many tokens are encoded again without a label's words, which bounds the time.
_TOKENS_OF_REST = 160
# These were set by reading what they refuse in short texts, news and questions.
# A text means a word in another sense if it is further than this from all of the concept's kin,
_FAR_FROM_KIN = 0.2
# and without the word is further than this from the concept, or is unrelated to its broader ones.
_FAR_WITHOUT_WORD = 0.42


class Senses:
    """The senses of a taxonomy's concepts. With an encoder, `vectors` has a row for each."""

    def __init__(
        self,
        taxonomy: Taxonomy,
        language: str,
        lexicon: Lexicon,
        encoder: "Encoder | None",
        vectors: Floats,
    ) -> None:
        self._taxonomy, self._language, self._lexicon = taxonomy, language, lexicon
        self.encoder, self._vectors = encoder, vectors
        self._children: dict[str, list[int]] = {}
        for number, concept in enumerate(taxonomy.concepts):
            for parent in concept.parents:
                self._children.setdefault(parent, []).append(number)
        self._broader: Memo[int, Floats] = Memo(self._broader_of, 5000)

    def fit(self, concept: int, reading: Reading) -> float | None:
        """Returns how close a text is to a concept's ancestors and qualifier, if it has any.

        With no encoder, that is 1 if the text has the qualifier's words, and else 0.
        """
        if not self.encoder:
            wanted = self._stems(self._qualifiers(concept))
            return float(wanted <= self._stems(reading.tokens)) if wanted else None
        broader = self._broader[concept]
        return self._closeness(broader, reading.vector) if len(broader) else None

    def is_other_sense(self, concept: int, reading: Reading) -> bool:
        """Whether a text clearly means something else by a concept's one-word label."""
        if not self.encoder or (fit := self.fit(concept, reading)) is None or fit >= _FAR_FROM_KIN:
            return False
        id, parents = self._taxonomy.concepts[concept].id, self._taxonomy.concepts[concept].parents
        kin = [
            each
            for above in (id, *parents)
            for each in self._children.get(above, ())
            if each != concept
        ]
        if kin and self._closeness(self._vectors[kin], reading.vector) >= _FAR_FROM_KIN:
            return False
        is_short = len(reading.tokens) <= SHORT_TEXT
        return (is_short and fit < 0) or self.closeness_of_rest(
            concept, reading
        ) < _FAR_WITHOUT_WORD

    def closeness_of_rest(self, concept: int, reading: Reading) -> float:
        """Returns how close a text's start is to a concept, without the words of its labels."""
        assert self.encoder
        labels = self._taxonomy.concepts[concept].labels_in(self._language)
        words = (word for label in labels for word in WORD.findall(QUALIFIER.sub("", label.text)))
        stems = self._stems([word for word in words if word not in self._lexicon.stop_words])
        tokens = reading.tokens[:_TOKENS_OF_REST]
        rest = [token for token in tokens if stems.isdisjoint(self._stems([token]))]
        vector = (
            self.encoder.text_vector(" ".join(rest)) if len(rest) < len(tokens) else reading.vector
        )
        return self._closeness(self._vectors[[concept]], vector)

    def _closeness(self, vectors: Floats, text: Floats) -> float:
        """Returns the closeness of a text to the closest of some concepts."""
        assert self.encoder
        return float(self.encoder.closeness(vectors @ text).max())

    def _broader_of(self, concept: int) -> Floats:
        assert self.encoder
        taxonomy = self._taxonomy
        ancestors = taxonomy.with_ancestors([taxonomy.concepts[concept].id])[1:]
        rows = self._vectors[[taxonomy.numbers[id] for id in ancestors]]
        return np.vstack([rows, *map(self.encoder.text_vector, self._qualifiers(concept))])

    def _qualifiers(self, concept: int) -> list[str]:
        labels = self._taxonomy.concepts[concept].labels_in(self._language)
        return [found[1] for label in labels[:1] if (found := QUALIFIER.search(label.text))]

    def _stems(self, texts: Sequence[str]) -> set[str]:
        return {self._lexicon.stems[word] for text in texts for word in WORD.findall(text)}
