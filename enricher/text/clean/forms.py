"""Takes out the labels of a form, such as "Steps to reproduce:", and keeps what was filled in."""

import re
from itertools import takewhile

from enricher.languages.conventions import in_any_language
from enricher.text.clean.notation import GAP

# A few words at the start of a line, with a colon or nothing after them.
_LABEL = re.compile(
    r"""\n[ \t>»-]*+(?=[^\n:]{2,50}+(?::|$))(?P<marked>(?:\#{1,6}\ ++|h\d\.\ )\**+|\*++(?!\ ))?
    (?P<words>[^\W\d_]{2,20}+(?:[ /-]{1,3}+[^\W\d_]{1,20}+){0,5}+)
    \**+\ ?(?:(?P<colon>:)\**+(?!\S)|\??\**+[ \t]*+$)""",
    re.VERBOSE | re.MULTILINE,
)
_BETWEEN_WORDS = re.compile(r"[ /-]+")


def without_form_labels(text: str) -> str:
    """Returns `text` with a blank line in place of each label."""
    if GAP in text:
        text = "\n".join("" if _is_setting(line) else line for line in text.split("\n"))
    return _LABEL.sub(_replaced, "\n" + text)[1:]


def _is_setting(line: str) -> bool:
    """Whether a line is a label drawn out by machine text: "Steps to reproduce with — on —:"."""
    if GAP not in line or not line.rstrip(" *").endswith(":"):
        return False
    words = list(takewhile(_is_form_word, line.lstrip(" #*>").lower().split()))
    return len(words) > 1 and not in_any_language("form_cues").isdisjoint(words)


def _is_form_word(word: str) -> bool:
    return word in in_any_language("form_words", "form_cues")


def _replaced(label: re.Match[str]) -> str:
    words = _BETWEEN_WORDS.split(label["words"].lower())
    if not all(map(_is_form_word, words)):
        return label[0]
    # Bare words in lower case may be the end of a wrapped sentence.
    has_cue = label["words"][0].isupper() and not in_any_language("form_cues").isdisjoint(words)
    return "\n\n" if label["colon"] or label["marked"] or has_cue else label[0]
