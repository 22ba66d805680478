"""Finds where a text uses the labels of a taxonomy's concepts, in any of their forms."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enricher.keys.lexicon import Lexicon
from enricher.subjects.concepts import Taxonomy
from enricher.text.clean.characters import UNSPACED

# Labels are looked for in this many characters, which bounds the time that a long text takes.
_MAX_CHARACTERS = 50_000
# A label's scattered words count only among this many first words, as a long text has most words
# somewhere. Set by hand.
OPENING_WORDS = 300
# A label's word in capitals is an acronym up to this length, and else just capitals. Set by hand.
_LONGEST_ACRONYM = 5
# This many of a label's uses are compared with its exact words, which bounds the time.
_USES_COMPARED = 20

_WORD = re.compile(rf"[^\W_{UNSPACED}]+[+#]*|[{UNSPACED}]")
# As in "Mercury (planet)".
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")
# It stands among the words at the end of each passage, so that no label is found across two.
_BREAK = "\n"


class IndexedLabel(NamedTuple):
    """One label of a concept, as it is looked for."""

    concept: int
    words: tuple[str, ...]
    # The stems of its words that are not stop words, or of all if it has no others.
    content_stems: frozenset[str]
    # How common its rarest word is in the language, from 0 to 1.
    commonness: float


class Uses(NamedTuple):
    """How a text says a label, which means that it has the label's stems side by side, in order."""

    times: int
    # The first use: its words as they stand in the text, and how many words come before it.
    written: str
    position: int
    is_in_title: bool
    # Whether any use has the label's own words, but for case and number, and not just their stems.
    is_exact: bool
    # Whether any use has a first or last word that is part of no other label's use.
    is_alone: bool
    words_in_text: int


class LabelMatch(NamedTuple):
    """What a text has of one label. `uses` is None if it only has some of the words, or apart."""

    label: IndexedLabel
    uses: Uses | None
    # The shares of the label's content stems that the text's opening has, and that its title has.
    # The first is 1 for a label that is said anywhere.
    share_of_words: float
    share_in_title: float

    @property
    def has_all_words(self) -> bool:
        return self.share_of_words == 1


class LabelIndex:
    """A taxonomy's labels in one language, which can be looked up by their stems."""

    def __init__(self, taxonomy: Taxonomy, language: str, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._by_stems: dict[tuple[str, ...], set[IndexedLabel]] = {}
        for number, concept in enumerate(taxonomy.concepts):
            for label in concept.labels_in(language):
                self._add(number, label.text)
        self._beginnings = {
            stems[:end] for stems in self._by_stems for end in range(1, len(stems) + 1)
        }
        # Only a label with several content stems can be found scattered, or in part.
        self._by_content_stem: dict[str, list[IndexedLabel]] = {}
        for labels in self._by_stems.values():
            for indexed in labels:
                if len(indexed.content_stems) > 1:
                    for stem in indexed.content_stems:
                        self._by_content_stem.setdefault(stem, []).append(indexed)

    def _add(self, concept: int, text: str) -> None:
        lexicon = self._lexicon
        words = tuple(_WORD.findall(_QUALIFIER.sub("", text)))
        if not words:
            return
        stems = tuple(lexicon.stems[word] for word in words)
        content = [lexicon.stems[word] for word in words if word not in lexicon.stop_words]
        commonness = min(map(lexicon.commonness, words))
        label = IndexedLabel(concept, words, frozenset(content or stems), commonness)
        self._by_stems.setdefault(stems, set()).add(label)

    def matches(self, passages: Sequence[str], has_title: bool) -> list[LabelMatch]:
        """Returns a match for each label that the text says, or whose opening has half of it."""
        words = _words(passages)
        stems = list(map(self._lexicon.stems.__getitem__, words))
        title_length = words.index(_BREAK) if has_title else 0
        title_stems = set(stems[:title_length])
        uses = self._uses(words, stems, title_length)
        shares = self._shares_of_words(set(stems[:OPENING_WORDS])) | dict.fromkeys(uses, 1.0)
        return [
            LabelMatch(
                label,
                uses.get(label),
                share_of_words=share,
                share_in_title=len(label.content_stems & title_stems) / len(label.content_stems),
            )
            for label, share in shares.items()
        ]

    def _shares_of_words(self, stems: set[str]) -> dict[IndexedLabel, float]:
        """Returns the share of each label's content stems that are among these, if half or more."""
        counts = Counter(label for stem in stems for label in self._by_content_stem.get(stem, ()))
        return {
            label: count / len(label.content_stems)
            for label, count in counts.items()
            if 2 * count >= len(label.content_stems)
        }

    def _uses(
        self, words: Sequence[str], stems: Sequence[str], title_length: int
    ) -> dict[IndexedLabel, Uses]:
        """Returns the uses of each label that the text says."""
        label_starts: dict[IndexedLabel, list[int]] = {}
        spans_over_word: Counter[int] = Counter()
        for start, end in self._spans(stems):
            spans_over_word.update(range(start, end))
            for label in self._by_stems[tuple(stems[start:end])]:
                if all(map(_keeps_capitals, label.words, words[start:end])):
                    label_starts.setdefault(label, []).append(start)
        uses = {}
        for label, starts in label_starts.items():
            length = len(label.words)
            forms = [words[start : start + length] for start in starts[:_USES_COMPARED]]
            uses[label] = Uses(
                times=len(starts),
                written=" ".join(forms[0]),
                position=starts[0],
                is_in_title=starts[0] < title_length,
                is_exact=self._singulars(label.words) in map(self._singulars, forms),
                is_alone=any(
                    spans_over_word[start] == 1 or spans_over_word[start + length - 1] == 1
                    for start in starts
                ),
                words_in_text=len(words),
            )
        return uses

    def _spans(self, stems: Sequence[str]) -> Iterator[tuple[int, int]]:
        """Yields the start and end of each run of stems that is some label's. They may overlap."""
        for start in range(len(stems)):
            end = start + 1
            while end <= len(stems) and (run := tuple(stems[start:end])) in self._beginnings:
                if run in self._by_stems:
                    yield start, end
                end += 1

    def _singulars(self, words: Sequence[str]) -> list[str]:
        return [self._lexicon.singulars[word.lower()] for word in words]


def _words(passages: Sequence[str]) -> list[str]:
    lines = "\n".join(passages)[:_MAX_CHARACTERS].split("\n")
    return [word for line in lines for word in (*_WORD.findall(line), _BREAK)]


def _keeps_capitals(label_word: str, text_word: str) -> bool:
    """Returns False if the label has an acronym, "IT" or "AIDS", and the text "it" or "aids"."""
    is_acronym = label_word.isupper() and 1 < len(label_word) <= _LONGEST_ACRONYM
    return not is_acronym or text_word.startswith(label_word)
