"""Puts headlines in ordinary case, since taggers take every capitalised word for a name."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from math import inf

from enricher.text.dictionary import Dictionary
from enricher.text.memo import Memo

# In characters. A longer passage is running text, whatever its capitals.
MAX_HEADLINE = 300
# A headline has more than this many capitalised words for each in lower case. Title case leaves
# stop words small, but hardly one longer than this. These are set by judgement.
_CAPITALS_PER_LOWER = 4
_LONGEST_SMALL_WORD = 7
# In a headline in capitals, an unknown word of at most this many letters is an acronym.
_LONGEST_ACRONYM = 4
# A longer run of letters is no word, and is left alone.
_LONGEST_WORD = 40
# Not "iPhone", "MP3", "C++", "AT&T", "Node.js" or "COVID-19".
_PLAIN_WORD = re.compile(r"(?<![\w&/.])[^\W\d_]+(?![\w&/+#]|[.-]\d|\.\w)")
_CONTRACTION = re.compile(r"\w+'T\b|(?<=\w')\w\w?\b")
# A letter that belongs to an acronym or a surname: "USB-C", "O'Brien".
_BOUND_LETTER = re.compile(r"(?<=[A-Z]{2}-)[A-Z]\b(?!-)|O(?='(?!CLOCK|[Cc]lock)\w{3})")
_CAPITAL = "A-ZÀ-ÖØ-ÞΑ-ΩА-Я"
_CAPITALS_RUN = re.compile(
    rf"[{_CAPITAL}](?<!\w.)[{_CAPITAL}'-]{{1,40}}(?:,? [{_CAPITAL}'-]{{1,40}}){{2,}}(?!\w)"
)
# The first word of a passage that has no stop, and goes on in lower case.
_TITLE_START = re.compile(rf"([{_CAPITAL}][a-zà-ÿ]{{3,40}}+) [a-zà-ÿ][^.!?]{{0,{MAX_HEADLINE}}}+$")
# A word that follows a lower-case one, so that its own case is the writer's choice.
_MID_SENTENCE = re.compile(r"[ '(](?:(?<=[a-zà-ÿ,].)|(?<= \())([^\W\d_]++)")


class Recaser:
    """Recases headlines. Nothing else changes, so offsets hold for the original too.

    A headline's word takes the case it has in the document's running text. Failing that,
    it is a name if `names` lists it, and lower case if the dictionary knows it.
    """

    def __init__(self, dictionary: Dictionary, names: Sequence[str], nouns_capitalised: bool):
        self._dictionary = dictionary
        self._nouns_capitalised = nouns_capitalised
        self._names = {name.lower(): name for name in names}
        longest_first = sorted(names, key=len, reverse=True)
        self._name = re.compile(
            rf"\b(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})\b", re.IGNORECASE
        )
        self._common = Memo(dictionary.knows, 10_000)

    def __call__(self, passages: Sequence[str]) -> list[str]:
        headline = [self._is_headline(passage) for passage in passages]

        @cache
        def usage() -> dict[str, str]:
            """Returns how the running text writes each word. Lower case wins over any other."""
            running = " ".join(p for p, skip in zip(passages, headline, strict=True) if not skip)
            return {word.lower(): word for word in sorted(set(_MID_SENTENCE.findall(running)))}

        def shouted(run: re.Match[str]) -> str:
            words = run[0].lower().split()
            is_prose = 2 * sum(self._common[word] for word in words) > len(words)
            return self._recase(run[0], usage) if is_prose else run[0]

        return [
            self._recase(passage, usage) if whole else _CAPITALS_RUN.sub(shouted, passage)
            for passage, whole in zip(map(self._opened_plainly, passages), headline, strict=True)
        ]

    def _opened_plainly(self, passage: str) -> str:
        """Returns a title with its first word in lower case, if the word list mostly has it so."""
        listed = self._dictionary.word_list
        if listed is None or self._nouns_capitalised or not (first := _TITLE_START.match(passage)):
            return passage
        word, lower = first[1], first[1].lower()
        rank = listed.rank(lower)
        is_common = rank is not None and rank < (listed.rank(word) or inf)
        return lower + passage[len(word) :] if is_common and len(lower) == len(word) else passage

    def _is_headline(self, passage: str) -> bool:
        if passage.isupper():
            return True
        if len(passage) > MAX_HEADLINE or self._nouns_capitalised:
            return False
        stop_words = self._dictionary.stop_words
        words = [word for word in passage.split() if word[0].isalpha()]
        lower = sum(
            w.islower() and (len(w) > _LONGEST_SMALL_WORD or w not in stop_words) for w in words
        )
        capitalised = sum(word[0].isupper() for word in words)
        if capitalised < 2 or _CAPITALS_PER_LOWER * lower >= capitalised:
            return False
        if not passage.endswith("."):
            return True
        # A sentence may be little but names: "Texas and Paris use Windows."
        return (
            capitalised > 3
            and not lower
            and any(word.istitle() and word.lower() in stop_words for word in words[1:])
        )

    def _recase(self, headline: str, usage: Callable[[], dict[str, str]]) -> str:
        shouting = headline.isupper()

        def ordinary(found: re.Match[str]) -> str:
            word = found[0]
            lower = word.lower()
            if len(lower) != len(word) or len(word) > _LONGEST_WORD:
                return word
            if not (shouting or word.istitle()):
                return word
            if _BOUND_LETTER.match(headline, found.start()):
                return word
            is_contraction = _CONTRACTION.match(headline, found.start())
            if is_contraction or (lower in self._dictionary.stop_words and lower != "i"):
                return lower
            used = usage().get(lower)
            if used and len(used) == len(word) and (shouting or not used.isupper()):
                return used
            if shouting and len(word) <= _LONGEST_ACRONYM and not self._common[lower]:
                return word if self._dictionary.words or len(word) < _LONGEST_ACRONYM else lower
            is_name = self._dictionary.words and not self._common[lower]
            return word[0] + lower[1:] if is_name or self._nouns_capitalised else lower

        def name(found: re.Match[str]) -> str:
            written = headline[found.start() : found.end()]
            listed = self._names.get(written.lower(), written)
            if listed.isupper() and not written.isupper():
                return found[0]
            return listed if len(listed) == len(written) else written

        return self._name.sub(name, _PLAIN_WORD.sub(ordinary, headline))
