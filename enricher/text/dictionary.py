"""A model's word lists, and what they tell of a word in any of its forms."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field

from enricher.languages.endings import bases_of
from enricher.text.word_list import WordList

# Common endings of English and French words, each with the ending of the form that is listed.
_INFLECTIONS = (
    ("s", ""), ("x", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("d", ""), ("ing", ""),
    ("ing", "e"), ("e", ""), ("ly", ""), ("er", ""), ("nt", "r"), ("", "r"),
)  # fmt: skip
# The endings that our taggers were fitted with, by their last letter. A change needs a new fit.
_TAGGER_INFLECTIONS = {
    "s": (("s", ""), ("es", ""), ("ies", "y")),
    "d": (("ed", ""), ("ed", "e"), ("ied", "y")),
    "g": (("ing", ""), ("ing", "e")),
    "e": (("e", ""), ("e", "er")),
    "t": (("ent", "er"),),
}


@dataclass(frozen=True)
class Dictionary:
    """Lower-case word lists from a model. Any of them may be empty.

    `nouns` holds the base forms of nouns, and `words` those of every part of speech.
    `irregular` maps a noun's form to its base, which is the form itself if it never changes.
    `ranks` numbers the commonest words from 0, where the model has word vectors.
    `word_list` has every form that a spaCy model has met, in the case in which it met them.
    """

    stop_words: Set[str] = frozenset()
    nouns: Set[str] = frozenset()
    words: Set[str] = frozenset()
    irregular: Mapping[str, str] = field(default_factory=dict)
    verbs: Set[str] = frozenset()
    adjectives: Set[str] = frozenset()
    ranks: Mapping[str, int] = field(default_factory=dict)
    word_list: WordList | None = None

    def knows(self, word: str) -> bool:
        """Whether it lists the word, or one that the word could be a form of."""
        word = word.lower()
        if word in self.words or word in self.stop_words:
            return True
        return any(len(base) > 2 and base in self.words for base in bases_of(word, _INFLECTIONS))

    def listings(self, word: str) -> bytes:
        """Returns flags for the lists that have a lower-case word, and then each of its bases."""
        nouns, verbs, known = self.nouns, self.verbs, self.words
        flags = [word in nouns, word in verbs, word in self.adjectives, word in known]
        for ending, base_ending in _TAGGER_INFLECTIONS.get(word[-1], ()):
            if word.endswith(ending) and (base := word[: -len(ending)] + base_ending) in known:
                flags += base in nouns, base in verbs, len(ending) > 1 and word[-1] != "s"
        return bytes(flags)
