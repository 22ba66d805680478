"""Splits passages into tokens for our taggers, and keeps compounds and technical names whole."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from enricher.text.dictionary import Dictionary
from enricher.text.tagger.splitting import MAX_WORD, WHOLE, ChunkSplitter
from enricher.text.tokens import LOCANTS, Token

_TOKEN = re.compile(
    rf"""(?:[^\W\d_]\.){{2,}}+(?!\w) | [A-Z]\.(?![\w.])
      | (?:{LOCANTS}\w++ | (?<![\w.])(?:{WHOLE.pattern.replace("#", "[#]")})(?!\w) | \w++)
        (?: (?: [-'&] | (?<=\d)[,:/](?=\d) | \.(?!(?<=[a-zà-ÿ]\.)[A-ZÀ-Ý][a-zà-ÿ]) ) \w++ )*+
      | (\W)\1*+
    """,
    re.VERBOSE,
)
_MARKS = {mark: Token(mark, True) for mark in ",.;:)?!"}
# A capital letter with a stop, after a word in lower case. The next word is looked at too.
_LETTER_AND_STOP = re.compile(r"\.(?<=[a-zà-ÿ]{3} [A-Z]\.)(?: (?=([A-ZÀ-Ý]\w*+)(?!\.))|$)")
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
    """Splits English or French. The dictionary tells a sentence's stop from one in a name."""

    def __init__(self, rules: SplittingRules, dictionary: Dictionary) -> None:
        super().__init__()
        self._rules, self._dictionary = rules, dictionary

    def __call__(self, passage: str) -> list[Token]:
        tokens: list[Token] = []
        start = 0
        for stop in _LETTER_AND_STOP.finditer(passage):
            if self._ends_sentence(stop):
                tokens += super().__call__(passage[start : stop.start()])
                tokens[-1:] = Token(tokens[-1].text, False), _MARKS["."]
                start = stop.end()
        return tokens + super().__call__(passage[start:]) if start < len(passage) else tokens

    def _ends_sentence(self, stop: re.Match[str]) -> bool:
        """Whether the stop is a sentence's, as in "hepatitis B. Nurses", and not in "by J. Lee"."""
        before = stop.string[max(stop.start() - MAX_WORD, 0) : stop.start() - 2].rpartition(" ")[2]
        if not stop[1] or stop[1].lower() in self._dictionary.stop_words:
            return True
        return (
            before in self._dictionary.nouns
            and before not in self._dictionary.stop_words
            and self._dictionary.knows(stop[1])
        )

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
            if (
                halves
                and halves[2] not in _SUFFIXES
                and all(map(self._dictionary.knows, halves.groups()))
            ):
                yield from part.partition(".")
            else:
                yield part
