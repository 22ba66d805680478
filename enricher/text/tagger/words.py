"""Splits passages into tokens for our taggers, and keeps compounds and technical names whole."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from enricher.text.tagger.splitting import WHOLE, ChunkSplitter
from enricher.text.tokens import Token

_TOKEN = re.compile(
    rf"""(?:[^\W\d_]\.){{2,}}+(?!\w) | [A-Z]\.(?![\w.])
      | (?:(?<![\w.])(?:{WHOLE.pattern.replace("#", "[#]")})(?!\w) | \w++)
        (?: (?: [-'&] | (?<=\d)[,:/](?=\d) | \.(?!(?<=[a-zà-ÿ]\.)[A-ZÀ-Ý][a-zà-ÿ]) ) \w++ )*+
      | (\W)\1*+
    """,
    re.VERBOSE,
)
_MARKS = {mark: Token(mark, True) for mark in ",.;:)?!"}
_STOP_WITHIN = re.compile(r"([^\W\d_]{2,})\.([a-zà-ÿ]{2,})")
# Words that are also the end of a file's or a site's name.
_SUFFIXES = frozenset(
    "ai am be bin co com de doc fr go id in info io it log me net org pl sh so us zip".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class SplittingRules:
    """A language's words that stick to others, and those that end in a full stop."""

    clitics: re.Pattern[str]
    abbreviations: frozenset[str]


def _rules(clitics: str, abbreviations: str) -> SplittingRules:
    return SplittingRules(
        re.compile(f"({clitics})", re.IGNORECASE), frozenset(abbreviations.split())
    )


SPLITTING_RULES = {
    "en": _rules(
        r"(?:n't|'(?:s|re|ve|ll|d|m)|(?<=^can)not)$",
        """Mr Mrs Ms Dr Prof Messrs Rev Sen Rep Gov Gen Lt Col Sgt Capt Adm Jr Sr St Mt Inc Ltd Corp
        Co Bros Jan Feb Aug Sept Oct Nov Dec Calif Fla Ph.D Fig Figs Eq al cf etc pp vol vs""",
    ),
    "fr": _rules(
        r"^(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)'"
        r"|(?<!rendez)(?:-t)?-(?:je|tu|ils?|elles?|on|[nv]ous|ce|[mt]oi|l[ae]|les|y)$",
        "MM Mme Mlle Mr Dr St av cf etc p pp",
    ),
}


class WordSplitter(ChunkSplitter):
    """Splits English or French. `is_word` tells a forgotten space from a dotted name."""

    def __init__(self, rules: SplittingRules, is_word: Callable[[str], bool]) -> None:
        super().__init__()
        self._rules, self._is_word = rules, is_word

    def _spaced(self, chunk: str) -> tuple[Token, ...]:
        if "not" not in chunk:
            if chunk.isalpha():
                return (Token(chunk, True),)
            word = chunk[:-1]
            if (
                chunk[-1:] in _MARKS
                and word.isalpha()
                and len(word) > 1
                and word not in self._rules.abbreviations
            ):
                return Token(word, False), _MARKS[chunk[-1]]
        return super()._spaced(chunk)

    def split(self, chunk: str) -> list[Token]:
        words: list[str] = []
        for found in _TOKEN.finditer(chunk):
            if found[0] == "." and words and words[-1] in self._rules.abbreviations:
                words[-1] += "."
            else:
                words += filter(None, self._parts(found[0])) if len(found[0]) > 1 else found[0]
        return [Token(word, False) for word in words]

    def _parts(self, word: str) -> Iterator[str]:
        for part in self._rules.clitics.split(word):
            halves = _STOP_WITHIN.fullmatch(part) if "." in part else None
            if halves and halves[2] not in _SUFFIXES and all(map(self._is_word, halves.groups())):
                yield from part.partition(".")
            else:
                yield part
