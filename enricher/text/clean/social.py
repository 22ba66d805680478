"""Turns hashtags into their words, and takes out mentions."""

import re
from collections.abc import Callable

from enricher.languages.conventions import in_any_language
from enricher.text.clean.notation import GAP

# Both start at their sign, to which the scanner skips. In backticks, either is code.
_HASHTAGS = re.compile(r"#(?<![\w&/#`=]#)\d*+[^\W\d_]\w*+(?:[ \t]*+#\d*+[^\W\d_]\w*+)*+")
_MENTION = re.compile(r"@(?<![\w/`.}+-]@)[^\W\d][\w-]*+(?:[.@]\w[\w-]*+)*+(?![/(])(?:'s\b)?")
_REPOST = re.compile(r"^RT (?=@)")
_COLOUR = re.compile(
    r"(?=.*\d)(?:[\da-f]{3}|[\da-f]{6}|[\da-f]{8})|([a-f])\1\1|(?:([a-f])\2){3}", re.IGNORECASE
)
# Not after one small letter, as in iPhone, nor in a name such as McLaren.
_BETWEEN_WORDS = re.compile(
    r"""_+ | (?<=\w[a-zß-ÿ])(?<!Mc)(?=[A-ZÀ-Þ]|\d\d) | (?<=[A-Z\d])(?=[A-ZÀ-Þ][a-zß-ÿ]{2})""",
    re.VERBOSE,
)
_WORD_BEFORE = re.compile(r"(\w++) \Z")
_WORD_AFTER = re.compile(r" (\w++)")
# No function word is longer than this, with its space.
_LOOK_BACK = 12


def hashtags_as_words(text: str, recase: Callable[[str], str] = str) -> str:
    """Returns `text` with "#HeatPump" as "Heat Pump". "C#", "#12" and colours stay.

    A hashtag's capitals only divide its words, so `recase` is given each to put in ordinary case.
    """
    return _HASHTAGS.sub(lambda run: _words(run, recase), text) if "#" in text else text


def _words(run: re.Match[str], recase: Callable[[str], str]) -> str:
    tags = [tag.strip() for tag in run[0].split("#")[1:]]
    if all(map(_COLOUR.fullmatch, tags)):
        return run[0]
    phrases = [recase(_BETWEEN_WORDS.sub(" ", tag).strip()) for tag in tags]
    text, start = run.string, run.start()
    before = _WORD_BEFORE.search(text, max(start - _LOOK_BACK, 0), start)
    after = _WORD_AFTER.match(text, run.end())
    # One word in mid-sentence is part of it: "our new #solar panels".
    if len(phrases) == 1 and " " not in phrases[0] and after and after[1].islower():
        return phrases[0]
    return f" {GAP} ".join([*_edge(before), *phrases, *_edge(after)]).strip()


def _edge(neighbour: re.Match[str] | None) -> list[str]:
    """Returns an empty phrase, to put a gap there, if the word could join a hashtag's phrase."""
    return (
        [""] if neighbour and neighbour[1].lower() not in in_any_language("function_words") else []
    )


def without_mentions(text: str) -> str:
    """Returns `text` with a gap in place of each "@name"."""
    return _MENTION.sub(GAP, _REPOST.sub("", text)) if "@" in text else text
