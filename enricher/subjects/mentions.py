"""Where a text uses a concept's labels, in any of their forms."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import log1p
from typing import NamedTuple

from enricher.keys.lexicon import Lexicon
from enricher.subjects.concepts import Taxonomy
from enricher.text.clean.characters import UNSPACED

FEATURES = (
    "said", "said_exactly", "times", "in_title", "earliness", "said_at_length", "said_alone",
    "share_of_words", "share_in_title", "all_words", "commonness",
)  # fmt: skip
READ = 50_000
# A label's scattered words count only near the start, as a long text has most words somewhere.
_OPENING = 300
_WORD = re.compile(rf"[^\W_{UNSPACED}]+[+#]*|[{UNSPACED}]")
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")
_LONGEST_ACRONYM = 5
# Past this many words, a label that is said once may be said in passing.
_ABSTRACT = 150


class Mention(NamedTuple):
    """What a text has of a concept's best label: its `FEATURES`, and how it is `written`."""

    features: tuple[float, ...]
    written: str = ""
    times: int = 0


class _Name(NamedTuple):
    concept: int
    words: tuple[str, ...]
    telling: frozenset[str]


class LabelIndex:
    """A taxonomy's labels in one language, by their stems."""

    def __init__(self, taxonomy: Taxonomy, language: str, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._names: dict[tuple[str, ...], set[_Name]] = {}
        for number, concept in enumerate(taxonomy.concepts):
            for label in concept.labels_in(language):
                words = tuple(_WORD.findall(_QUALIFIER.sub("", label.text)))
                stems = tuple(map(lexicon.stems.__getitem__, words))
                telling = {
                    s for w, s in zip(words, stems, strict=True) if w not in lexicon.stop_words
                }
                name = _Name(number, words, frozenset(telling or stems))
                self._names.setdefault(stems, set()).add(name)
        self._names.pop((), None)
        self._beginnings = {
            stems[:end] for stems in self._names for end in range(1, len(stems) + 1)
        }
        self._holders: dict[str, list[_Name]] = {}
        for name in (each for own in self._names.values() for each in own if len(each.telling) > 1):
            for stem in name.telling:
                self._holders.setdefault(stem, []).append(name)

    def __call__(self, passages: Sequence[str], titled: bool) -> dict[int, Mention]:
        """By concept, for each whose label the text has whole or half of."""
        words = [
            w
            for each in "\n".join(passages)[:READ].split("\n")
            for w in (*_WORD.findall(each), "\n")
        ]
        stems = list(map(self._lexicon.stems.__getitem__, words))
        title = words.index("\n") if titled else 0
        opening, in_title = set(stems[:_OPENING]), set(stems[:title])
        places: dict[_Name, list[int]] = {}
        covers: Counter[int] = Counter()
        for start, end in self._matches(stems):
            covers.update(range(start, end))
            for name in self._names[tuple(stems[start:end])]:
                if all(map(_keeps_capitals, name.words, words[start:end])):
                    places.setdefault(name, []).append(start)
        held = Counter(name for stem in opening for name in self._holders.get(stem, ()))
        found: dict[int, Mention] = {}
        for name in {*places, *(each for each, n in held.items() if 2 * n >= len(each.telling))}:
            starts, size = places.get(name, []), len(name.words)
            share = 1 if starts else held[name] / len(name.telling)
            said, written = (0.0,) * 7, ""
            if starts:
                forms = [words[at : at + size] for at in starts]
                written = " ".join(forms[0])
                weight = min(
                    1, len(starts) * (_ABSTRACT / len(words)) ** 0.35 + (starts[0] < title)
                )
                said = (
                    1,
                    weight * (self._singular(name.words) in map(self._singular, forms[:20])),
                    log1p(len(starts) * min(1, _OPENING / len(words)) ** 0.5),
                    starts[0] < title,
                    1 / (1 + starts[0] / 30),
                    weight * (len(name.telling) > 1),
                    weight * any(min(covers[at], covers[at + size - 1]) == 1 for at in starts),
                )
            titled_share = len(name.telling & in_title) / len(name.telling)
            common = min(map(self._lexicon.commonness, name.words)) * (share == 1)
            mention = Mention(
                (*said, share, titled_share, share == 1, common), written, len(starts)
            )
            found[name.concept] = max(found.get(name.concept, mention), mention)
        return found

    def _matches(self, stems: Sequence[str]) -> Iterator[tuple[int, int]]:
        for start in range(len(stems)):
            end = start + 1
            while end <= len(stems) and (own := tuple(stems[start:end])) in self._beginnings:
                if own in self._names:
                    yield start, end
                end += 1

    def _singular(self, words: Sequence[str]) -> list[str]:
        return [self._lexicon.singulars[each.lower()] for each in words]


def _keeps_capitals(label: str, word: str) -> bool:
    """A label's "IT" and "AIDS" are not the text's "it" and "aids"."""
    return not (label.isupper() and 1 < len(label) <= _LONGEST_ACRONYM) or word.startswith(label)
