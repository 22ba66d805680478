"""Tells the line breaks that end a paragraph, heading or list item from those that only wrap."""

import re
from collections.abc import Iterator

_BLANK_LINE = re.compile(r"\n\s*\n")
_FENCE = re.compile(r"^[ \t]*+(?:(```)`*+[^`\n]*+|(~~~)~*+[\w ]*+)$", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"^[ \t]*+(?:>[ \t]?)++", re.MULTILINE)
_MARKER = re.compile(
    r"""[ \t]*+(?:
        (?P<rule>(?:[-=*_~|:+][ \t]*+){3,}+$ | ==$ | \[[^\]^]++\]:[ \t]++<?(?:http|[/\#.]).*)
      | (?P<heading>\#{1,6}[ \t]++)
      | (?P<row>\|)
      | (?P<bullet>[-*+–][ \t]++(?:\[[ xX]\][ \t])? | •)
      | (?P<number>(?:\d{1,2}[.)] | \((?:\d{1,2}|[a-h])\) | [a-h]\))[ \t]++)
    )""",
    re.VERBOSE,
)
_CLAUSE_END = re.compile(r"""[.!?:;]["')\]]*$""")
_SENTENCE_END = re.compile(r"""[^A-Z][.!?]["')\]]*$""")
_NUMBERED_HEADING = re.compile(r"\d{1,2}(?:\.\d{1,2})*+\.? [A-Z][^.,]{1,45}$")
# A heading does not end on one of these, so a line that does was wrapped.
_LEADS_ON = frozenset(
    """a an and as at by for from in is of on or the to with
    à au aux de des du en et la le les par pour un une das der die und von del el los y""".split()  # noqa: SIM905
)
# Text is wrapped at a column between these, in characters. These limits are set by judgement.
_NARROWEST_COLUMN = 40
_WIDEST_COLUMN = 200
# Wrapped lines are each at least this share as wide as the widest.
_EVEN_SHARE = 0.7
# A line stops short if it would fill less than this share of the column, even with the next word.
_SHORT_SHARE = 0.75
# The same for a line that ends in a capital, where a cut could break a name.
_SHORT_SHARE_AT_NAME = 0.6


def paragraphs(text: str) -> Iterator[str]:
    """Yields each paragraph, heading, list item and table cell, less its marker, still wrapped."""
    if "\n" not in text:
        yield from _split([text])
        return
    if ">" in text:
        text = _QUOTE_MARKS.sub("", text)
    for block in _BLANK_LINE.split(text):
        yield from _split(block.strip("\n").split("\n"))


def without_fenced_code(text: str) -> str:
    """Returns `text` less Markdown's blocks of code."""
    if "```" not in text and "~~~" not in text:
        return text
    pieces, kept_to = [], 0
    opened: re.Match[str] | None = None
    for fence in _FENCE.finditer(text):
        if opened is None:
            # Tildes straight under a line of text underline a heading.
            underlines = fence[2] and text[max(fence.start() - 2, 0) : fence.start()].strip()
            opened = None if underlines else fence
        elif fence.lastindex == opened.lastindex:
            pieces.append(text[kept_to : opened.start()])
            kept_to, opened = fence.end(), None
    return "\n\n".join([*pieces, text[kept_to:]])


def _split(lines: list[str]) -> Iterator[str]:
    one_per_line = _is_one_per_line(lines)
    in_table = len(lines) > 1 and "|" in lines[1] and not lines[1].strip("-|: \t")
    in_list = False
    current: list[str] = []
    for number, line in enumerate(lines):
        marker = _MARKER.match(line)
        kind = "row" if in_table else marker.lastgroup if marker else None
        if marker and kind == "number" and current and not in_list:
            kind = kind if _starts_list(marker[0], current[-1]) else None
        if current and (kind or _ends_before(lines, number, len(current) == 1, one_per_line)):
            yield "\n".join(current)
            current = []
        if kind is None:
            current.append(line)
        elif kind == "row":
            yield from line.split("|")
        elif marker and kind == "heading":
            title = line[marker.end() :].rstrip()
            unclosed = title.rstrip("#")
            yield unclosed if unclosed.endswith(" ") else title  # "## C#" keeps its sharp
        elif marker and kind != "rule":
            in_list = True
            current.append(line[marker.end() :])
    yield "\n".join(current)


def _is_one_per_line(lines: list[str]) -> bool:
    """Whether each line is an item. Wrapped lines fill evenly, and seldom all take capitals."""
    if len(lines) < 3 or not all(line.lstrip()[:1].isupper() for line in lines):
        return False
    if all(map(str.isupper, lines)):
        return False
    widths = [len(line) for line in lines[:-1]]
    return max(widths) < _NARROWEST_COLUMN or min(widths) < _EVEN_SHARE * max(widths)


def _starts_list(marker: str, previous: str) -> bool:
    """Whether a number opens a list: a wrapped sentence can also put "10." at a line's start."""
    return marker.strip("(). \t") in ("1", "a") or bool(_CLAUSE_END.search(previous.rstrip()[-8:]))


def _ends_before(lines: list[str], number: int, alone: bool, one_per_line: bool) -> bool:
    """Whether line `number` starts afresh. `alone`: the line before it did too."""
    following = lines[number].lstrip()
    if not following or following[0].islower():
        return False
    line = lines[number - 1].strip()
    if not line:
        return True
    if _SENTENCE_END.search(line[-8:]):
        indented = lines[number][0] in " \t" and lines[number - 1][0] not in " \t"
        unwrapped = one_per_line or len(line) > _WIDEST_COLUMN
        return indented or unwrapped or bool(_NUMBERED_HEADING.match(following))
    last_word = line.rsplit(maxsplit=1)[-1]
    if line[-1] in ",-" or last_word.lower() in _LEADS_ON:
        return False
    if one_per_line:
        return True
    if not following[0].isupper():
        return False
    # What remains is a heading if the line stops well short: the next word would have fitted.
    before = lines[number - 2].rstrip() if number > 1 else ""
    column = max(len(following), len(before))
    needed = len(line) + 1 + len(following.split(maxsplit=1)[0])
    if line.isupper() and following.isupper():
        return False  # where all is in capitals, a capital starts nothing
    if not last_word[0].isupper() or (alone and line == last_word):
        return needed < _SHORT_SHARE * max(column, _NARROWEST_COLUMN)
    # "the United" + "States": a name may be at stake, so ask for more.
    starts_sentence = bool(
        alone
        or line == last_word
        or _CLAUSE_END.search(before[-8:])
        or _NUMBERED_HEADING.match(line)
    )
    if line.isupper() and not following[:20].isupper():
        return starts_sentence and needed < _SHORT_SHARE * max(column, _NARROWEST_COLUMN)
    return (
        starts_sentence and column >= _NARROWEST_COLUMN and needed < _SHORT_SHARE_AT_NAME * column
    )
