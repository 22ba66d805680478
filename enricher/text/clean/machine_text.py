"""Cuts out what a program wrote or reads: traces, logs, code, settings, paths and hashes.

`shapes.py` gives each chunk evidence for a program or for a person, and `openings.py` each line.
The stretches that are cut out are those with the most evidence in all, less a cost for each edge.
So a lone identifier stays in its sentence, and a plain line inside a trace goes with the trace.
`output.py` then follows a trace or a log to its ends.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from enricher.text.clean.notation import GAP
from enricher.text.clean.openings import ORDINARY, Opening, opening_of
from enricher.text.clean.output import output_lines
from enricher.text.clean.readings import without_readings
from enricher.text.clean.shapes import Shape, shapes_of

# What an edge costs, by its place. Set by judgement, with the weights in `shapes.py`.
_AT_BLANK_LINE = 1.5
_AT_LINE_BREAK = 2.2
_INSIDE_LINE = 3.6
# A chunk with this much evidence owns the brackets that it opens, or those that follow it.
_OWNS_BRACKETS = 2.5
_OWNS_NEXT_BRACKETS = 4
_CHUNKS_IN_BRACKETS = 16
# A chunk with this much evidence is code.
_CODE = 2.5
# The evidence of a word in such brackets or in a comment: just enough to go with the code.
_MUTED = 0.1

# Machine text has one of these marks every few lines. Most prose has none, and is read no further.
# Each pattern starts at one character, to which the scanner skips. They read an outline of the
# text, in which every digit is "0" and every character that only code has is "=".
_OUTLINE = bytes.maketrans(b"123456789_{}\\", b"000000000====")
_MARKS = tuple(
    (first, re.compile(re.escape(bytes([first])) + b"(?:" + rest + b")"))
    for (first,), rest in (
        (b"=", rb""),
        (b".", rb"(?<=[a-z]{2}\.)[A-Za-z]{2}|0(?:(?<=0\.0)0*+\.0|(?<=v0\.0))|\.\. ?[Dd]one"),
        (
            b":",
            rb"[^\s0]|0++:| [a-z]++:|\n  |   | \(0++\)|(?<=[A-Z]{4}:|0000:)"
            rb"|(?<=ror:|ion:|ing:|tal:|nic:|ure:|ail:|nfo:|arn:|int:|ote:)",
        ),
        (b"0", rb"0{9}|[A-Za-z]++0|(?<=[a-f]0)[0a-f]{2}"),
        (b"/", rb"(?<!0/)[\w.]*+(?:(?<=0)|/|(?<=\.\w\w)|(?<=\.\w{3}))|\*"),
        (b"(", rb"(?<=\w\w\()"),
        (b"[", rb"(?<=\w\[)|[A-Z ]{4}| *+0++[.s]"),
        (b"$", rb"[ A-Za-z]"),
        (
            b"\n",
            rb" *+(?:INFO|WARN|ERROR|DEBUG|FATAL|SELECT |import |#[di][efn]|[-d]rw"
            rb"|FAIL|BUILD |npm |##\[|debug0|--+[ >]|#0++ [\[0]|\xe2\x94|[EW]: )"
            rb"|[A-Z][a-z]++-[A-Z][a-z]++: ",
        ),
        (b";", rb"(?<! ;)\n(?:[ \t]*+[\w ,]{1,40}+;)"),
        (b"@", rb"@"),
        (b"!", rb"(?<=RR!)"),
    )
)
# So many lines on each side of a mark are weighed with it.
_REACH = 3
_BLOCK_COMMENT = re.compile(r"/\*(?<![^\s;{]..)[\s*!](?:[^*/]++|\*(?!/)|/(?!\*))*+\*/")
_IS_OPAQUE = attrgetter("is_opaque")
_LABEL = re.compile(rf"\W*+(?:\w++[ /-]*+){{1,3}}+\**:[\W{GAP}]*+")


class _Line(NamedTuple):
    """A line near a mark, with its chunks, their shapes and its opening."""

    text: str
    chunks: list[str]
    shapes: list[Shape]
    opening: Opening


def without_machine_text(text: str, *, is_title: bool = False) -> str:
    """Returns `text` with a blank line or a gap in place of each stretch of machine text.

    A person chose a title's words, even if they quote an error, so it is read as mid-sentence.
    """
    if "*/" in text and not is_title:
        text = _BLOCK_COMMENT.sub("/* */", text)
    text = without_readings(text)
    outline = text.encode(errors="replace").translate(_OUTLINE)
    marks = [
        mark.start()
        for first, pattern in _MARKS
        if first in outline
        for mark in pattern.finditer(outline)
    ]
    if not marks:
        return text
    lines = text.split("\n")
    kept, weighed = lines.copy(), dict[int, _Line]()
    for start, end in _within_reach(outline, sorted(marks)):
        near = [_weighed(line, is_title) for line in lines[start:end]]
        kept[start:end] = _cut(near, is_title)
        weighed.update(enumerate(near, start))
    if len(lines) > 1:
        cut = {at for at, line in weighed.items() if line.chunks and not kept[at]}
        sure = [at for at in cut if weighed[at].opening.is_output]
        coded = [at for at, line in weighed.items() if _has_code(line)]
        for number in output_lines(lines, sure, coded, cut):
            kept[number] = ""
    return "\n".join(kept)


def _weighed(text: str, is_title: bool) -> _Line:
    chunks = text.split()
    opening = opening_of(text) if chunks and not is_title else ORDINARY
    return _Line(text, chunks, shapes_of(chunks), opening)


def _has_code(line: _Line) -> bool:
    """Whether a line has a call, an assignment, a path or an error, and no mere identifier."""
    return bool(line.chunks) and (max(line.shapes).evidence >= _CODE or "rror" in line.text)


def _within_reach(outline: bytes, marks: Sequence[int]) -> list[tuple[int, int]]:
    """Returns the ranges of lines that are near the marks at these offsets."""
    ranges: list[tuple[int, int]] = []
    line = 0
    for previous, mark in pairwise([0, *marks]):
        line += outline.count(b"\n", previous, mark)
        start = max(line - _REACH, 0)
        if ranges and start <= ranges[-1][1]:
            start = ranges.pop()[0]
        ranges.append((start, line + _REACH + 1))
    return ranges


def _cut(lines: Sequence[_Line], is_title: bool) -> Iterator[str]:
    """Yields each line less its machine text."""
    evidence: list[float] = []
    edge_costs: list[float] = []
    outer_cost = edge_cost = _INSIDE_LINE if is_title else _AT_BLANK_LINE
    for line in lines:
        if line.chunks:
            evidence += _evidence(*line)
            edge_costs += [edge_cost, *[_INSIDE_LINE] * (len(line.chunks) - 1)]
        edge_cost = _AT_LINE_BREAK if line.chunks else _AT_BLANK_LINE
    is_machine = _best_stretches(evidence, [*edge_costs, outer_cost])
    if is_title and all(is_machine):
        is_machine = [False] * len(is_machine)
    start = 0
    for text, chunks, shapes, _ in lines:
        in_stretch = is_machine[start : (start := start + len(chunks))]
        is_touched = True in in_stretch or any(map(_IS_OPAQUE, shapes))
        yield _remains(chunks, shapes, in_stretch) if is_touched else text


def _evidence(
    line: str, chunks: Sequence[str], shapes: Sequence[Shape], opening: Opening
) -> list[float]:
    """Returns the evidence of each of a line's chunks, with its share of the opening's."""
    evidence = [shape.evidence for shape in shapes]
    if "//" in line or "#" in line or "; %" in line:
        _mute_comment(chunks, evidence)
    if "(" in line and max(evidence) >= _OWNS_BRACKETS:
        _mute_brackets(chunks, evidence)
    if opening is ORDINARY:
        return evidence
    share = opening.evidence / len(chunks)
    return [share + (each if each > 0 else each * opening.word_weight) for each in evidence]


def _mute_comment(chunks: Sequence[str], evidence: list[float]) -> None:
    """Takes the evidence from the words of a comment that follows code on its line."""
    for number, chunk in enumerate(chunks):
        if chunk[0] == "#" or chunk == "%" or "//" in chunk.replace("://", ""):
            if sum(evidence[:number]) > 0 or chunks[number - 1].endswith(";") or ";/" in chunk:
                evidence[number:] = [max(each, _MUTED) for each in evidence[number:]]
            return


def _mute_brackets(chunks: Sequence[str], evidence: list[float]) -> None:
    """Takes the evidence from the words in the brackets of a call or of a program's name."""
    for start, chunk in enumerate(chunks):
        if "(" in chunk and ")" not in chunk:
            owner = start - (start > 0 and chunk[0] == "(")
            if evidence[owner] >= (_OWNS_BRACKETS if owner == start else _OWNS_NEXT_BRACKETS):
                ends = range(start, min(start + _CHUNKS_IN_BRACKETS, len(chunks)))
                end = next((at + 1 for at in ends if ")" in chunks[at]), start)
                evidence[start:end] = [max(each, _MUTED) for each in evidence[start:end]]


def _best_stretches(evidence: Sequence[float], edge_costs: Sequence[float]) -> list[bool]:
    """Returns whether each chunk is in a stretch, by Viterbi's algorithm for two states.

    `edge_costs` has the cost of an edge before each chunk, and then that of one after the last.
    """
    # How far the best path that ends inside a stretch is ahead of the best that ends outside.
    leads: list[float] = []
    lead = -edge_costs[0]
    for each, cost in zip(evidence, edge_costs, strict=False):
        lead = each + (cost if lead > cost else -cost if lead < -cost else lead)
        leads.append(lead)
    inside, is_machine = False, []
    for lead, cost in zip(reversed(leads), reversed(edge_costs), strict=False):
        inside = lead > (-cost if inside else cost)
        is_machine.append(inside)
    return is_machine[::-1]


def _remains(chunks: Sequence[str], shapes: Sequence[Shape], is_machine: Sequence[bool]) -> str:
    """Returns a line with a gap for each stretch or opaque chunk, or nothing if it has no prose."""
    is_cut = [cut or shape.is_opaque for shape, cut in zip(shapes, is_machine, strict=True)]
    kept: list[str] = []
    for cut, run in groupby(zip(is_cut, chunks, strict=True), key=lambda pair: pair[0]):
        words = [chunk for _, chunk in run]
        kept += [GAP + "." * words[-1].endswith(".")] if cut else words
    rest = " ".join(kept)
    return "" if all(is_machine) or _LABEL.fullmatch(rest) else rest
