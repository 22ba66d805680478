"""A hit's keyphrases, read back from its source, and the words and stems in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from threading import Lock

import Stemmer

from enricher.enrichment.profile import Profile
from enricher.languages.grammar import grammar_for
from enricher.results import Extraction
from enricher.text.memo import Memo
from enricher.types import Json

# Keeps "node.js" and "don't" whole, as the engines' standard tokenizer does. Marks are no \w.
_WORD = re.compile(r"[^\s\-/,;:!?()\[\]{}<>\"“”«»|=&*_’'.]+(?:[.'][^\W_]+)*")
_LETTERS = re.compile(r"[^\W\d_]{3,}")


@dataclass(frozen=True, slots=True)
class Tags:
    """A document's tags: the indexed `keys`, best first, and the `further` ones that come next."""

    keys: Sequence[str] = ()
    scores: Sequence[float] = ()
    further: Sequence[str] = ()
    language: str = ""
    labels: Sequence[str] = ()

    @classmethod
    def of(cls, extraction: Extraction, languages: Sequence[str]) -> "Tags":
        keys, scores = (
            [k.key for k in extraction.keyphrases],
            [k.score for k in extraction.keyphrases],
        )
        return cls(keys, scores, extraction.further, _among(extraction.language, languages))


def tags_of(profile: Profile, source: Json) -> Tags:
    """The tags in a source. Writers can put anything there, so nothing is taken on trust."""
    meta = profile.output.stored_meta(source)
    keys = _strings(source.get(profile.output.target))
    scores = meta.get("scores")
    sound = (
        isinstance(scores, list)
        and len(scores) == len(keys)
        and all(isinstance(each, int | float) and each >= 0 for each in scores)
        and any(scores)
    )
    return Tags(
        keys,
        scores if sound and scores else [1.0] * len(keys),
        _strings(meta.get("further")),
        _among(meta.get("language"), profile.options.languages),
        _labels(keys, _strings(meta.get("labels"))),
    )


def _labels(keys: Sequence[str], stored: Sequence[str]) -> list[str]:
    """Returns each key with its capitals, or as it is where no stored label spells it.

    Labels are matched by spelling and not by place. A document may have none stored, and a writer
    or a tenant's mask may have changed the list of keys.
    """
    written = {each.lower(): each for each in stored}
    return [written.get(key, key) for key in keys]


def _among(language: object, languages: Sequence[str]) -> str:
    """Returns the language if it is one of the profile's, or else the profile's first."""
    return str(language) if language in languages else languages[0]


def _strings(value: object) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if type(each) is str]


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


@lru_cache(maxsize=50_000)
def stemmed(key: str, language: str) -> tuple[tuple[str, str], ...]:
    """Each word of a key with its stem, less the links such as "of"."""
    grammar = grammar_for(language)
    telling = [
        word
        for word in words(key)
        if word not in grammar.links and word not in grammar.name_links and _is_telling(word)
    ]
    return tuple(zip(telling, stems(telling, language), strict=True))


def _is_telling(word: str) -> bool:
    return len(word) > 1 or not word.isascii()


def stems(unstemmed: list[str], language: str) -> list[str]:
    return list(map(_stemmer(language).__getitem__, unstemmed))


def prose_stems(text: str, language: str) -> list[str]:
    """The stems of a text's words in order, less the shortest and those that tell nothing."""
    return list(chain.from_iterable(map(_between_spaces(language).__getitem__, text.split())))


@cache
def _between_spaces(language: str) -> Memo[str, list[str]]:
    """Returns a memo of the stems in each run of characters between two spaces."""
    never = grammar_for(language).never
    return Memo(
        lambda run: stems([w for w in _LETTERS.findall(run.lower()) if w not in never], language)
    )


@cache
def _stemmer(language: str) -> Memo[str, str]:
    try:
        stem_word = Stemmer.Stemmer(grammar_for(language).stemmer, 0).stemWord
    except KeyError:
        return Memo(str)
    # A stemmer keeps state while it works.
    lock = Lock()

    def stem(word: str) -> str:
        with lock:
            return str(stem_word(word))

    return Memo(stem)
