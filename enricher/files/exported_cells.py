"""How an exported taxonomy spells its values, so that they come back from a spreadsheet unchanged.

A backslash stands before a mark that is text, and an apostrophe before a cell that a spreadsheet
would take for a formula, a number, a date or a truth value.
"""

import re
from collections.abc import Iterable
from math import isfinite

# The columns that no other table has together, by which an exported one is known.
WEIGHT, CUES, LANGUAGE = "weight", "cues", "default_language"
# What the Turtle's own properties begin with, and what the ids do that are no addresses.
NAMESPACE = "urn:keyphrase-enricher:"
SUBJECT = f"{NAMESPACE}subject:"
# Stands for the empty language, as an empty cell says nothing.
UNDETERMINED = "und"

# The last is for a spreadsheet that divides cells at semicolons, and would then see a formula.
_MARK = re.compile(r'[\\|;]|(?<=;)[=+\-@"]|(?<=; )[=+\-@]')
_UNSEEN = re.compile(r"[^\S ]|[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]|^ | \Z|(?<= ) ")
_ESCAPED = re.compile(r'\\(?:u([0-9a-f]{4})|([\\|;=+\-@"]))')
_MONTHS = (
    "jan|ene|gen|f[eé][bv]|m[aä]|a[bpv]r|ju|giu|lug|aug|ao[uû]|ago|se[pt]|o[cktu]t|nov|d[eéi][cz]"
)
_ALTERED = re.compile(
    rf"[\W\d].*|(?:{_MONTHS})[^\W\d]*\W*\d[\W\d]*|true|false|wahr|falsch|vrai|faux", re.IGNORECASE
)
_PLAIN_NUMBER = re.compile("[1-9][0-9]{0,10}")


def joined(texts: Iterable[str]) -> str:
    """Returns the texts as one, from which `parts` gives them back."""
    marked = (_MARK.sub(r"\\\g<0>", text) for text in texts)
    return " | ".join(_UNSEEN.sub(lambda c: f"\\u{ord(c[0]):04x}", text) for text in marked)


def parts(text: str, marks: str = "|;\n") -> list[str]:
    """Returns the items of a list, which any of the `marks` divide."""
    items = re.findall(rf"(?s)(?:\\.|\\|[^{marks}])+" if marks else "(?s).+", text)
    plain = (" ".join(item.split()) for item in items)
    return [_ESCAPED.sub(lambda m: m[2] or chr(int(m[1], 16)), each) for each in plain if each]


def guarded(cell: str) -> str:
    """Returns a cell that a spreadsheet keeps as text."""
    return f"'{cell}" if _ALTERED.fullmatch(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _ALTERED.fullmatch(cell[1:]) else cell


def cues_text(cues: Iterable[tuple[str, float]]) -> str:
    return joined(f"{word}:{strength}" for word, strength in cues)


def read_cues(text: str, place: str) -> tuple[tuple[str, float], ...]:
    pairs = [each.rpartition(":") for each in parts(text)]
    if not all(word for word, _, _ in pairs):
        raise ValueError(f"{place}: a cue lacks its word or its weight. Write one as yeast:1.5")
    return tuple((word, _number(strength, place)) for word, _, strength in pairs)


def read_weight(text: str, place: str) -> float | None:
    return _number(text, place) if text.strip() else None


def _number(text: str, place: str) -> float:
    try:
        if isfinite(number := float(text.replace(",", "."))):
            return int(number) if text.lstrip("-").isdigit() else number
    except ValueError:
        pass
    raise ValueError(f"{place}: the weight {text!r:.40} is no number. Correct it, or remove it.")
