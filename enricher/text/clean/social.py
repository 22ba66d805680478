"""Turns hashtags into their words, and takes out mentions."""

import re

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
_SENTENCE_GOES_ON = re.compile(r"\s*+(?!http)[\w.,;:!?')-]")


def hashtags_as_words(text: str) -> str:
    """Returns `text` with "#HeatPump" as "Heat Pump". "C#", "#12" and colours stay."""
    return _HASHTAGS.sub(_words, text) if "#" in text else text


def _words(run: re.Match[str]) -> str:
    tags = [tag.strip() for tag in run[0].split("#")[1:]]
    if all(map(_COLOUR.fullmatch, tags)):
        return run[0]
    phrases = [_BETWEEN_WORDS.sub(" ", tag) for tag in tags]
    if len(tags) == 1 and _SENTENCE_GOES_ON.match(run.string, run.end()):
        return phrases[0]
    return f"{GAP} {f' {GAP} '.join(phrases)} {GAP}"


def without_mentions(text: str) -> str:
    """Returns `text` with a gap in place of each "@name"."""
    return _MENTION.sub(GAP, _REPOST.sub("", text)) if "@" in text else text
