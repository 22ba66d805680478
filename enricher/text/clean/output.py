"""Follows a program's output from a line that is surely in it, to where a person writes again.

Most lines of a build's log or a crash report have no telling opening, and are made of plain words.
But people paste output whole, so the lines around a sure one go too, unless they read as prose.
"""

import re
from collections.abc import Iterable, Sequence, Set
from itertools import pairwise

from enricher.languages.conventions import in_any_language

# A line is a sentence if it has this many function words, or this many words and nothing else. Set
# by judgement.
_FUNCTION_WORDS, _PLAIN_WORDS = 2, 4
_INDENT = ("  ", "\t")
_LIST_ITEM = re.compile(r"\s*+(?:[-*•»]|\d\d?[.)]|[a-h]\d?\)|#{1,6}) ++[*_]*+[^\W\d_]")
# A program's sentence has its name or a level before it.
_LABELLED = re.compile(r"[\W\d_]*+(?:\w*?(?:Error|Exception)|[a-z]\w*+|[A-Z]{4,}+):")
_PLAIN = re.compile(r"(?:[^\W\d_]|[ ,.'!?-])++:?")
_CLAUSE_END = re.compile(r"(?:[^.]\.|[!?:])[)\"'*]*+$")
_BEYOND_LATIN = re.compile(r"[^\W\d_\x00-\u036f]{2}")


def output_lines(
    lines: Sequence[str], sure: Iterable[int], coded: Iterable[int], cut: Set[int]
) -> set[int]:
    """Returns the numbers of the lines that are a program's output.

    It goes on from each `sure` line, and from two `coded` lines in a row that are no person's. The
    lines that are `cut` already do not end it. A blank line does, unless the next is indented.
    """
    starts, coded = set(sure), set(coded)
    starts |= {
        at
        for at in coded - starts
        if at + 1 in coded and not any(_is_in_doubt(line.strip()) for line in lines[at : at + 2])
    }
    found, enclosed = set(starts), _enclosed(lines, sorted(starts))
    for step in (1, -1):
        reached: set[int] = set()
        for start in starts:
            number = start + step
            while 0 <= number < len(lines) and number not in reached:
                reached.add(number)
                if not (number in cut or number in enclosed or _goes_on(lines, number, step)):
                    break
                found.add(number)
                number += step
    return found


def _is_in_doubt(line: str) -> bool:
    """Whether a line that has code in it could be a person's, or a table's row."""
    return line.startswith("|") or _is_a_persons(line)


def _enclosed(lines: Sequence[str], sure: Sequence[int]) -> set[int]:
    """Returns the lines between two sure ones, where none is blank, personal or a whole clause."""
    return {
        number
        for above, below in pairwise(sure)
        if not any(map(_interrupts, lines[above + 1 : below]))
        for number in range(above + 1, below)
    }


def _interrupts(line: str) -> bool:
    is_clause = bool(_CLAUSE_END.search(line) or _LIST_ITEM.match(line))
    return not line.strip() or _is_personal(line) or is_clause


def _goes_on(lines: Sequence[str], number: int, step: int) -> bool:
    line = lines[number]
    if not line.strip():
        return step > 0 and any(each.startswith(_INDENT) for each in lines[number + 1 : number + 2])
    return not _is_a_persons(line)


def _is_personal(line: str) -> bool:
    """Whether a line says "I", or is in a script in which programs seldom write."""
    is_foreign = not line.isascii() and bool(_BEYOND_LATIN.search(line))
    return is_foreign or not in_any_language("first_person").isdisjoint(line.lower().split())


def _is_a_persons(line: str) -> bool:
    """Whether a line beside a program's output reads as a person's."""
    if _is_personal(line) or _LIST_ITEM.match(line):
        return True
    if line.startswith(_INDENT):
        return False
    line, words = line.strip(), line.lower().split()
    function_words = sum(map(in_any_language("function_words").__contains__, words))
    if function_words >= _FUNCTION_WORDS and not _LABELLED.match(line):
        return True
    if _PLAIN.fullmatch(line) and len(words) >= _PLAIN_WORDS:
        return True
    return line[0].isupper() and bool(_CLAUSE_END.search(line)) and ": " not in line
