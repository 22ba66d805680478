"""Tells which language a text is in."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from enricher.languages.codes import CODE_BY_NAME
from enricher.languages.grammar import grammar_for
from enricher.text.dictionary import Dictionary
from enricher.text.models import LANGUAGE_NAMES, shipped_models

# Its words turn up in any other language's text.
_LINGUA_FRANCA = "en"
# A sample needs this many of a language's `markers`, and markers must be this share of its words.
_DISTINCT_MARKERS = 4
_MARKER_SHARE = 0.12

# A passage is not suspected of being foreign if it has fewer characters than this, or if more than
# this share of its words are the language's stop words.
_SHORTEST_FOREIGN = 25
_FOREIGN_STOP_SHARE = 0.2
# Foreign passages are left out only if this share of the document's characters remains.
_LEAST_KEPT = 0.25

# Characters read at each of three places in the text.
_MARKER_WINDOW = 160
_DETECTOR_WINDOW = 70
_SECOND_WINDOW = 400

# A lead is a difference in log likelihood over the root of the sample's bytes. On the training
# sets, 99% of English titles give no other language a lead of 2; sentences have 5 and more.
_NEAR_TIE = 1.5
_LEAD_IN_PROSE = 3.5
_LEAD_IN_FRAGMENT = 5.0
_LEAD_IN_SHORT_TITLE = 6.5
_LEAD_IN_NAMES = 10.0

_CODE_CHARACTER = re.compile(r"[\d_=<>{}\[\]\\|@#$%^*+~]")
_PUNCTUATION = ".,;:!?¿¡\"'()«»"


def choose_language(text: str, languages: Sequence[str]) -> str:
    """Returns one of `languages`, or another code when the text is clearly in another language.

    Text too short to tell takes the likeliest of `languages`, leaning to the first.
    """
    marked = _by_markers(text, _MARKER_WINDOW) or _by_markers(text, _SECOND_WINDOW)
    if marked and marked in languages:
        return marked
    chosen = _by_detector(_sample(text, _DETECTOR_WINDOW), languages)
    if chosen not in languages and len(text) > 3 * _DETECTOR_WINDOW:
        # A small sample can fall on a quotation or a table, so read more before turning it away.
        chosen = _by_detector(_sample(text, _SECOND_WINDOW), languages)
    # "xx" is spaCy's model for any language.
    return "xx" if chosen not in languages and "xx" in languages else chosen


def passages_in(language: str, passages: Sequence[str], dictionary: Dictionary) -> Sequence[str]:
    """Returns the passages that are not clearly in another language, or all if few are left."""
    if len(passages) < 2:
        return passages
    kept = [p for p in passages if not _is_foreign(p[:_MARKER_WINDOW], language, dictionary)]
    return kept if sum(map(len, kept)) >= _LEAST_KEPT * sum(map(len, passages)) else passages


def _is_foreign(start: str, language: str, dictionary: Dictionary) -> bool:
    """Whether a passage is in another language. Only a suspect one costs a detector's time."""
    if len(start) < _SHORTEST_FOREIGN:
        return False
    words = start.split()
    if sum(map(dictionary.stop_words.__contains__, words)) > _FOREIGN_STOP_SHARE * len(words):
        return False
    plain = [word for word in words if len(word) > 1 and word.isalpha() and not word[0].isupper()]
    is_sentence = len(plain) >= 3 and sum(map(dictionary.knows, plain)) < 0.7 * len(plain)
    is_other_script = min(start[:8].replace(" ", "")) > "\u036f"
    return (is_sentence or is_other_script) and choose_language(start, [language]) != language


def _sample(text: str, window: int) -> str:
    """Returns the middle of each third, as a text can open or close with a foreign notice."""
    if len(text) <= 3 * window:
        return text
    third = len(text) // 3
    starts = (part * third + (third - window) // 2 for part in range(3))
    return " ".join(text[start : start + window] for start in starts)


@cache
def _markers() -> dict[str, frozenset[str]]:
    """Returns the markers of the languages whose taggers we ship, in use or not."""
    return {code: grammar_for(code).markers for code in shipped_models()}


def _by_markers(text: str, window: int) -> str | None:
    words = _sample(text, window).split()
    distinct = set(words)
    marked = [
        code for code, marks in _markers().items() if len(marks & distinct) >= _DISTINCT_MARKERS
    ]
    if len(marked) != 1:
        return None
    found = list(map(_markers()[marked[0]].__contains__, words))
    half = len(found) // 2
    # In both halves, or one quotation would speak for the whole text.
    throughout = any(found[:half]) and any(found[half:])
    return marked[0] if throughout and sum(found) >= _MARKER_SHARE * len(found) else None


def _by_detector(sample: str, languages: Sequence[str]) -> str:
    first = languages[0]
    words = [word for word in sample.split() if not _is_code(word)]
    speech = f" {' '.join(words).lower()} "
    if not any(map(str.isalpha, speech)):
        return first
    scores = _scores(speech)
    if not (known := [code for code in languages if code in scores]):
        return first
    scale = math.sqrt(len(speech.encode(errors="replace")))
    likeliest = max(known, key=scores.__getitem__)
    # Three-letter labels are dialects, creoles and "no language". They attract short texts.
    best = next(code for code in scores if len(code) == 2 or code in languages)
    if best != likeliest and (scores[best] - scores[likeliest]) / scale >= _lead_needed(
        words, best
    ):
        # In a near tie, as of Galician and Portuguese, name the one that the user can install.
        usual = next(code for code in scores if code in LANGUAGE_NAMES)
        return usual if (scores[best] - scores[usual]) / scale < _NEAR_TIE else best
    if first in scores and (scores[likeliest] - scores[first]) / scale < _NEAR_TIE:
        return first
    return likeliest


def _is_code(word: str) -> bool:
    """Whether a word is an identifier or a formula. In unspaced scripts a "word" is far more."""
    return not word.isalpha() and word.isascii() and _CODE_CHARACTER.search(word) is not None


def _lead_needed(words: Sequence[str], language: str) -> float:
    """Returns the lead that proves another language. Names and loans look foreign, so need more."""
    letters = [each for word in words for each in word if each.isalpha()]
    if sum(each > "\u036f" for each in letters) > max(len(letters) / 2, 1):
        return _LEAD_IN_PROSE
    bare = [bare for word in words if (bare := word.strip(_PUNCTUATION))]
    english = grammar_for(_LINGUA_FRANCA).markers
    # An English "and" between foreign names is no sign of a foreign sentence.
    lower_case = sum(
        word.islower() and "." not in word and "(" not in word and word not in english
        for word in bare
    )
    has_stop = any(word.endswith((".", "!", "?")) and len(word) > 3 for word in words)
    if len(bare) >= 4 and lower_case >= max(2, len(bare) / 4):
        partly_english = not has_stop and not english.isdisjoint(bare)
        return _LEAD_IN_FRAGMENT if partly_english else _LEAD_IN_PROSE
    if has_stop and len(bare) >= 3 and lower_case >= len(bare) / 5:
        return _LEAD_IN_PROSE
    if len(bare) >= 5 and all(map(str.isupper, bare)):
        return _LEAD_IN_FRAGMENT  # capitals hide whether these are names
    if (
        lower_case >= max(1, len(bare) - 1)
        and len(bare) > 1
        and not grammar_for(language).lends_phrases
    ):
        return _LEAD_IN_SHORT_TITLE
    return _LEAD_IN_NAMES if len(bare) >= 6 else math.inf


def _scores(speech: str) -> dict[str, float]:
    """Returns each language's log likelihood, best first."""
    return {CODE_BY_NAME.get(label, label): score for label, score in _detector().rank(speech)}


@cache
def _detector() -> Any:
    # Our own instance: the host program may have narrowed the library's global one.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
