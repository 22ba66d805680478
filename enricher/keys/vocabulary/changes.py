"""Tells which of a vocabulary's changes could alter a text's tags.

It needs no tagger, and says yes when in doubt. Its answer goes into a document's fingerprint, but
depends on how a release cleans text and spells keys. So it also tells what another release may have
answered, and a fingerprint that was made from such an answer still counts.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from html import unescape
from itertools import chain, combinations, islice, product
from typing import NamedTuple

from enricher.keys.roots import WORD, Roots
from enricher.keys.spelling import without_stops_in_initials
from enricher.keys.vocabulary.edits import changes_between, entries
from enricher.languages.grammar import grammar_for
from enricher.learnt import read_learnt
from enricher.options import Options, Vocabulary, is_pattern
from enricher.text.clean.passages import clean_phrase, taggable_text
from enricher.text.documents import MAX_CHARACTERS
from enricher.text.memo import Memo

# Extraction may read "U.S." and "treat- ment" as one word.
_JOINED = re.compile(r"(?<=\b\w)\.(?=\w\b)|- ")

# The most other answers that are tried for one text. It covers every one for ten keys.
_MOST_TRIED = 1024

# A phrase, as the roots of each of its words.
Words = tuple[frozenset[str], ...]


class _Phrase(NamedTuple):
    """A phrase by which a text can come to have a key. If it `is_wild`, the key may be longer."""

    words: Words
    is_wild: bool


class ChangedEntries:
    """The entries by which the vocabulary of `options` differs from `before`, by their words.

    A text can have an entry's key by the entry's own phrase, by a form that takes that key, by a
    form of that form, and so on. Each such link is held once, and followed back from a text.
    """

    def __init__(self, before: Vocabulary, options: Options) -> None:
        learnt = read_learnt(options.learnt).languages.values()
        self._roots = Roots(options.languages, (pair for keys in learnt for pair in keys.irregular))
        self._entries = changed = changes_between(before, options.vocabulary)
        self._changes = sorted(changed)
        # By a phrase's number: the changes that name it, and the phrases whose key it can take.
        self._named_by: dict[int, list[int]] = {}
        self._leads_to: dict[int, list[int]] = {}
        numbers: dict[_Phrase, int] = {}
        for change, entry in enumerate(map(changed.__getitem__, self._changes)):
            for text in (entry.phrase, entry.into) if entry.kind == "merge" else [entry.phrase]:
                for spelling in _spellings(text, options):
                    phrase = _Phrase(self._words(spelling), is_pattern(entry.phrase))
                    number = numbers.setdefault(phrase, len(numbers))
                    self._named_by.setdefault(number, []).append(change)
        forms = _Forms((self._words(f), self._words(k)) for f, k in _renamings(before, options))
        phrases = list(numbers)
        for number, phrase in enumerate(phrases):  # The list grows as forms are found.
            for form in forms.of(phrase):
                if numbers.setdefault(form, len(phrases)) == len(phrases):
                    phrases.append(form)
                self._leads_to.setdefault(numbers[form], []).append(number)
        # A phrase is filed under its rarest word, so that a text is tried against few of them.
        uses = Counter(word for phrase in phrases for word in phrase.words)
        self._by_root: dict[str, list[tuple[int, Words]]] = {}
        for number, (words, _) in enumerate(phrases):
            for root in min(words, key=uses.__getitem__) if words else [""]:
                self._by_root.setdefault(root, []).append((number, words))
        # Every text that has a key with thousands of synonyms leads to all of their entries.
        self._known = Memo(self._changes_from, 100)

    def __call__(self, values: Sequence[str]) -> list[str]:
        """Returns the changed entries that could alter the tags of a text with these values."""
        return self._in(taggable_text(values, MAX_CHARACTERS)) if self._changes else []

    def other_answers(self, values: Sequence[str], inherited: Set[str]) -> Iterator[list[str]]:
        """Yields what another release may have answered for a text, the likeliest first.

        It may have found a change in words that cleaning now drops, which does no harm. It may also
        have missed one of the `inherited` changes, against which it had checked every document.
        """
        today = set(self(values))
        uncleaned = set(self._in(unescape("\n".join(values))[:MAX_CHARACTERS]))
        # The entries about one key lead to each other, so a text has all of them or none.
        by_key: dict[tuple[str, bool], set[str]] = {}
        for change in sorted((uncleaned - today) | (today & inherited)):
            entry = self._entries[change]
            key = entry.into if entry.kind == "merge" else entry.phrase
            by_key.setdefault((key.lower(), change in today), set()).add(change)
        doubts = list(by_key.values())
        some = chain.from_iterable(combinations(doubts, n + 1) for n in range(len(doubts)))
        for differing in islice(some, _MOST_TRIED):
            yield sorted(today.symmetric_difference(chain.from_iterable(differing)))

    def _in(self, text: str) -> list[str]:
        text = text.lower()
        words = {*WORD.findall(text), *WORD.findall(_JOINED.sub("", text))}
        roots = {""}.union(*map(self._roots.__getitem__, words))
        filed = (each for root in roots & self._by_root.keys() for each in self._by_root[root])
        present = frozenset(n for n, needed in filed if not any(map(roots.isdisjoint, needed)))
        return list(self._known[present])

    def _changes_from(self, phrases: frozenset[int]) -> list[str]:
        """Returns the changes that name these phrases, or any whose key they can take."""
        followed, new = set(phrases), set(phrases)
        while new := {target for each in new for target in self._leads_to.get(each, ())} - followed:
            followed |= new
        changes = {change for each in followed for change in self._named_by.get(each, ())}
        return [self._changes[each] for each in sorted(changes)]

    def _words(self, phrase: str) -> Words:
        return tuple(map(self._roots.__getitem__, WORD.findall(clean_phrase(phrase).lower())))


def _spellings(phrase: str, options: Options) -> set[str]:
    """Returns a typed phrase, and the key that it means in other words: "uk" for "U.K."."""
    plain = without_stops_in_initials(clean_phrase(phrase)).lower()
    return {
        phrase.lower(),
        *(grammar_for(code).aliases.get(plain, plain) for code in options.languages),
    }


def _renamings(before: Vocabulary, options: Options) -> Iterator[tuple[str, str]]:
    """Yields each form that can take another key, with that key."""
    for entry in {*entries(before), *entries(options.vocabulary)}:
        if entry.kind == "merge":
            yield from ((entry.phrase, entry.into), (entry.into, entry.phrase))
    yield from ((form, key) for form, key, _ in read_learnt(options.learnt).variants)
    for code in options.languages:
        yield from grammar_for(code).aliases.items()


class _Forms:
    """The forms that can take another key, by the words of that key."""

    def __init__(self, renamings: Iterable[tuple[Words, Words]]) -> None:
        self._forms: dict[Words, set[Words]] = {}
        for form, key in renamings:
            self._forms.setdefault(key, set()).add(form)
        # The keys that have a root: among those of one length, and under None among all.
        self._keys: dict[tuple[str, int | None], set[Words]] = {}
        for key in self._forms:
            for place in product(frozenset().union(*key), (len(key), None)):
                self._keys.setdefault(place, set()).add(key)

    def of(self, phrase: _Phrase) -> set[_Phrase]:
        """Returns the forms of the keys that have all of a phrase's words."""
        length = None if phrase.is_wild else len(phrase.words)
        by_word = [
            [self._keys.get((root, length), set()) for root in word] for word in phrase.words
        ]
        by_word.sort(key=lambda by_root: sum(map(len, by_root)))
        keys = set[Words]().union(*by_word[0]) if by_word else set()
        for by_root in by_word[1:]:
            keys = set[Words]().union(*(keys & each for each in by_root))
        return {_Phrase(form, phrase.is_wild) for key in keys for form in self._forms[key]}
