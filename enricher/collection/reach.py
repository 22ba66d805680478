"""Which of a vocabulary's changes could alter a text's tags. It needs no tagger; doubt is a yes."""

import re
from collections.abc import Iterable, Iterator, Sequence

from enricher.collection.edits import Entry, difference, entries
from enricher.collection.learnt import read_learnt
from enricher.extraction.lexicon.grammar import grammar_for
from enricher.extraction.lexicon.roots import Roots
from enricher.options import Options, Vocabulary, is_pattern
from enricher.text.clean.characters import UNSPACED
from enricher.text.clean.passages import clean_phrase, passages_within
from enricher.text.documents import MAX_CHARACTERS

_WORD = re.compile(rf"[^\W_{UNSPACED}]+|[{UNSPACED}]")
# Extraction may read "U.S." and "treat- ment" as one word.
_JOINED = re.compile(r"(?<=\b\w)\.(?=\w\b)|- ")

Words = tuple[frozenset[str], ...]


class Reach:
    """The entries by which `options`' vocabulary differs from `before`, and the words they need."""

    def __init__(self, before: Vocabulary, options: Options) -> None:
        self._roots = Roots(options.languages)
        both = {*entries(before), *entries(options.vocabulary)}
        merges = [
            pair
            for e in both
            if e.kind == "merge"
            for pair in ((e.phrase, e.into), (e.into, e.phrase))
        ]
        variants = [(form, key) for form, key, _ in read_learnt(options.learnt).variants]
        aliases = [pair for code in options.languages for pair in grammar_for(code).aliases.items()]
        # By a root of its key, each form that can take another key.
        self._forms: dict[str, list[tuple[Words, Words]]] = {}
        for form, key in (*merges, *variants, *aliases):
            for root in frozenset().union(*(target := self._words(key))):
                self._forms.setdefault(root, []).append((self._words(form), target))
        self._triggers: dict[str, list[tuple[Words, str]]] = {}
        for sign, own in zip("+-", difference(before, options.vocabulary), strict=True):
            for entry in own:
                for words in self._needed(entry):
                    for root in words[0] if words else [""]:
                        self._triggers.setdefault(root, []).append((words, sign + "\t".join(entry)))

    def __call__(self, values: Sequence[str]) -> list[str]:
        """The changed entries that could alter the tags of a text with these values."""
        if not self._triggers:
            return []
        text = "\n".join(passages_within(values, MAX_CHARACTERS)[0]).lower()
        words = {*_WORD.findall(text), *_WORD.findall(_JOINED.sub("", text))}
        roots = {""}.union(*map(self._roots.__getitem__, words))
        found = (each for root in roots & self._triggers.keys() for each in self._triggers[root])
        return sorted({entry for needed, entry in found if not any(map(roots.isdisjoint, needed))})

    def _words(self, phrase: str) -> Words:
        return tuple(map(self._roots.__getitem__, _WORD.findall(clean_phrase(phrase).lower())))

    def _needed(self, entry: Entry) -> set[Words]:
        """The words of each phrase by which a text can come to have the entry's key."""
        waiting = [
            self._words(p)
            for p in ((entry.phrase, entry.into) if entry.kind == "merge" else [entry.phrase])
        ]
        found: set[Words] = set()
        is_wild = is_pattern(entry.phrase)
        while waiting:
            if (words := waiting.pop()) not in found:
                found.add(words)
                waiting += self._forms_of(words, is_wild)
        return found

    def _forms_of(self, words: Words, is_wild: bool) -> Iterator[Words]:
        for form, key in (
            each for root in (words[0] if words else ()) for each in self._forms.get(root, ())
        ):
            if (is_wild or len(key) == len(words)) and _holds(key, words):
                yield form


def _holds(key: Iterable[frozenset[str]], words: Words) -> bool:
    return not any(map(frozenset().union(*key).isdisjoint, words))
