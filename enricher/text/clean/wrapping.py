"""Mends the words that a line break cut in two."""

import re
from collections.abc import Callable

_WORD = re.compile(r"\w++(?:-\w++)*+")
# Starts at the hyphen, which the scanner finds quickly; the word before it is read backwards.
_BROKEN = re.compile(r"-(?<=\w-)[ \t]*+\n[ \t]*+(?=(\w++)(-\w)?)")
_UNWRAPPED = re.compile(r"(?<![\w-])([^\W\d_]{2,40}+)- ([a-zà-ÿ]{2,40}+)(?![\w-])")
_HYPHEN_AND_WORD = re.compile(r"- [a-zà-ÿ](?<=[^\W\d_]...)")
_LONGEST_HALF = 40
_UNSPACED = r"[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
_UNSPACED_BREAK = re.compile(rf"\n(?<={_UNSPACED}\n)[ \t]*+(?={_UNSPACED})")

_CONJUNCTIONS = frozenset(("and", "or", "et", "ou", "und", "oder"))
_FIRST_PARTS = frozenset(
    """anti cross end full half high large left long low non off one open real right second self
    short small third three two well après avant demi peut quasi sous""".split()  # noqa: SIM905
)
_LAST_PARTS = frozenset(
    """art aware based class dependent dimensional driven effective efficient free friendly grained
    known level like made making off old order oriented owned party powered purpose quality range
    related scale source specific speed term time up user year ci elle il là même""".split()  # noqa: SIM905
)
# Endings that close a word, unless one of a few suffixes follows.
_WORD_ENDINGS = ("ium", "ity", "ness", "ics", "ware", "ogy", "ing", "ence", "ance")
_SUFFIXES = frozenset(("ly", "less", "ness", "ment", "ments", "ton", "ham"))


def rejoin_words(text: str) -> str:
    """Rejoins broken words: "inter-" + "national" loses its hyphen, "lithium-" + "ion" not."""
    if not text.isascii():
        text = _UNSPACED_BREAK.sub("", text)
    if not _BROKEN.search(text):
        return text
    # The text's own spelling elsewhere is the best evidence there is without a dictionary.
    whole_words = frozenset(_WORD.findall(text.lower()))

    def joint(broken: re.Match[str]) -> str:
        backwards = text[max(broken.start() - _LONGEST_HALF, 0) : broken.start()][::-1]
        before = _WORD.match(backwards)
        return _joint(before[0][::-1] if before else "", broken[1], bool(broken[2]), whole_words)

    return _BROKEN.sub(joint, text)


def rejoin_unwrapped(passage: str, is_word: Callable[[str], bool]) -> str:
    """Rejoins "treat- ment", whose line break has become a space, unless the hyphen is a dash."""

    def joined(found: re.Match[str]) -> str:
        whole = found[1] + found[2]
        return whole if found[2] not in _CONJUNCTIONS and is_word(whole) else found[0]

    return _UNWRAPPED.sub(joined, passage) if _HYPHEN_AND_WORD.search(passage) else passage


def _joint(left: str, right: str, goes_on: bool, whole_words: frozenset[str]) -> str:
    start, end = left.lower(), right.lower()
    if start + end in whole_words:
        return ""
    if f"{start}-{end}" in whole_words:
        return "-"
    if end in _CONJUNCTIONS and not goes_on:
        return "- "  # "pre- and post-war"
    last = start.rpartition("-")[2]
    is_compound = (
        len(last) < 2
        or not (last + end).isalpha()
        or left.isupper() != right.isupper()
        or (right[0].isupper() and not right.isupper())
        or last in _FIRST_PARTS
        or end in _LAST_PARTS
        or any(part in ("of", "the", "to", "and", "by") for part in (last, end) if goes_on)
        or (len(last) > 5 and last.endswith(_WORD_ENDINGS) and end not in _SUFFIXES)
    )
    return "-" if is_compound else ""
