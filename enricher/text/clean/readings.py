"""Cuts out the lines that a program prints again and again, with only their numbers changed."""

import re
from collections import Counter

# So many lines must be alike. Set by judgement.
_LEAST_REPEATS = 3
_OF_NUMBERS = b"0123456789.,+- \t"
# A list of sizes repeats its words too. A reading has a mark before a number, or several numbers.
_READING = re.compile(r"[:=|\[][^\d:=|\[]*+\d|(?:(?<![\d.,])\d[\d.,]*+[^\d.,][^\d]*+){2}\d")
# A longer line is a paragraph.
_LONGEST = 200


def without_readings(text: str) -> str:
    """Returns `text` with a blank line in place of each line of a program's readings."""
    if text.count("\n") < _LEAST_REPEATS - 1:
        return text
    forms = text.encode(errors="replace").translate(None, _OF_NUMBERS).split(b"\n")
    counts = Counter(filter(None, forms))
    if max(counts.values(), default=0) < _LEAST_REPEATS:
        return text
    return "\n".join(
        "" if counts[form] >= _LEAST_REPEATS and _is_reading(line) else line
        for form, line in zip(forms, text.split("\n"), strict=True)
    )


def _is_reading(line: str) -> bool:
    is_sentence = line.rstrip().endswith((".", "!", "?"))
    return len(line) <= _LONGEST and not is_sentence and bool(_READING.search(line))
