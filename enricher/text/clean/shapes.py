"""What the looks of a chunk say about who wrote it.

A chunk is what stands between spaces. Evidence is positive for a program and negative for a person.
All weights were set by judgement, on bug reports and on questions about robots. Their scale is
that of the costs in `machine_text.py`: a line needs more than 3 to be cut out by itself.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from enricher.languages.conventions import in_any_language
from enricher.text.memo import Memo


class Shape(NamedTuple):
    """A chunk's `evidence`. One that `is_opaque` names nothing, and goes even from prose."""

    evidence: float
    is_opaque: bool = False


_FUNCTION_WORD = Shape(-1.6)
_WORD = Shape(-0.8)
_CAPITALISED_WORD = Shape(-0.5)
_SENTENCE_END = Shape(-2.0)
_NEUTRAL = Shape(0.0)
_CALL = Shape(2.5)
_OPAQUE = Shape(3, True)
# A chunk in a script without spaces is a whole clause.
_FOREIGN_SCRIPT = Shape(-8.0)
# A chunk is known by this many characters of its start, which bounds both time and memory.
_CHUNK_CHARACTERS = 200
_REMEMBERED_CHUNKS = 20_000

_PLAIN_WORD = re.compile(r"""[("'*_`\[]*+([^\W\d_]++(?:['-][^\W\d_]++)*+)([)"'*_`\].,;:!?]*+)""")
_BEYOND_LATIN = re.compile(r"[^\W\d_\x00-\u036f]{2}")
_CAMEL_CASE = re.compile(r"[a-z]{2}[A-Z][a-z]")
_LITERALS = frozenset("true false null nil NULL None void const def int fi esac elif sudo".split())  # noqa: SIM905
_OPENERS, _CLOSERS = "(\"'*`", ")\"'*`.,;:!?"

# The first pattern that is found in a chunk, less the punctuation around it, gives its shape.
_SHAPES = (
    # Layout, Markdown's links, hashtags, mentions and addresses, which later steps read.
    (r"\]\(|^!?\[[^\W\d_]++$|^[-=*_~|:+#>•–—]*+$(?<!^=)(?<!^==)|^[#@]\w++$", _NEUTRAL),
    (r"^<?(?:https?://|www\.|doi:)(?!.*:\d+:\d+$)", _NEUTRAL),
    (r"^<?[\w.+-]++\}?@[\w-]++\.[A-Za-z.]++>?$", _NEUTRAL),
    # A chemical's name or formula: Ca(OH)2, iron(III), poly(ethylene glycol).
    (r"^(?=.*\()(?:[A-Z][a-z]?|[\d()\[\]·])++$", _NEUTRAL),
    (r"\((?:I{1,3}|IV|VI?)\b|(?:oly|bis|ris)\(", _NEUTRAL),
    # A place in a source file: Job.java:88, main.c(12,3), bundle:3:9.
    (r"\w\.[A-Za-z]\w{0,5}(?::(?:line)?\d|\(\d+[,)])|[^\d]:\d++:\d++$", Shape(5, True)),
    # A memory address, a UUID, a build's number, a hash or a token.
    (r"\b0x[0-9a-fA-F]{4}|\b[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-|^\d{14}", _OPAQUE),
    (r"(?<![^\W_])(?=(?:[a-f]*+\d){2})(?=\d*+[a-f]++\d)[0-9a-f]{7,}+(?![^\W_])", _OPAQUE),
    (r"^(?=(?:[A-Za-z+_]*+\d++(?=[A-Za-z])){3})[\w+/=]{16,}$", _OPAQUE),
    # A path, unlike "and/or" and "red/green/blue".
    (r"^[~.]{0,2}/[\w.@-]++/[\w.]|^[A-Za-z]:[\\/]\w|\w\\[\w.-]++\\\w|\w:///?\w", _OPAQUE),
    (r"[\w-]{2}/[\w.-]++/[\w./-]*\w\.[a-z]\w{0,4}$", _OPAQUE),
    # A program with its version, as in curl/8.4.0, and a version with letters, as in 2.5.10b1.
    (r"^[A-Za-z][\w.-]*[A-Za-z][/:]v?(?:\d++\.\d|\d{6}|\d\d[A-Z]\d)", Shape(4, True)),
    (r"^v\d++\.\d++(?:\.\d|$)|^\d++\.\d++(?:\.\d++)++[-+]?[A-Za-z]", Shape(1, True)),
    # An assignment, a member of an object, or an option with its value.
    (r"""[\w\]"']{2}==?[^\s=]|\w":|^--?\w[\w-]*+=|\$[{(]\w|^</?\w++>$""", Shape(3)),
    # A call, unlike "tenant(s)", or a qualified name: open(path), std::vector, org.example.Main.
    (r"""[A-Za-z_]\w\((?!(?i:e?s|e?n?|in|innen|as?)\)|(?i:e?s|e|in|innen)$)[\w"'&*$]""", _CALL),
    (r"[A-Za-z_]\w\($|\w(?:::|->)[\w$~]|[A-Za-z]{2}\.[A-Za-z_]\w++\.[A-Za-z_<]\w", _CALL),
    # Braces, operators, long options, variables and escapes.
    (r"[{}]|^(?:[-+*/|&:!=<>]?==?|=>|&&|<<|::|//|/\*|~*+\^~*+|@@|\$)$", Shape(2)),
    (r"^--[a-z]{2}|^#!/|^\.{0,2}/[\w.]{2}|^\$[A-Za-z_]{2}|\w\[\w*+\]|\\\w", Shape(2)),
    # An identifier, an option or a file's name, which prose may well discuss.
    (r"[^\W_]_++[^\W_]|^_++\w|^-[A-Za-z]", Shape(1.2)),
    (r"[a-z]{2}\.[A-Za-z]{2}|\w\.[ch]$", Shape(0.5)),
    # A time to the second, a version, or a word in brackets.
    (r"\d:\d\d:\d\d|\d\.\d++\.\d|^\[.*\]$(?<!\d\])", Shape(0.8)),
)
# The marks that end a statement or a call, and that a sentence does not have.
_CODE_END = re.compile(r"\(\)|[)\]\"']\);?$|\w\(.*\);$|\w\":")
_CODE_END_EVIDENCE = 1.5
# An exception with its package and a colon opens a trace, even one that has lost its line breaks.
_THROWN = re.compile(r"(?:[a-z]++\.){2,}+\w+(?:Exception|Error):")
_START_OF_TRACE = Shape(7)
_CAMEL_CASE_WORD = Shape(0.3)
_LITERAL = Shape(1.0)
_KEY = Shape(0.3)


def _shape_of(chunk: str) -> Shape:
    if not chunk.isascii() and _BEYOND_LATIN.search(chunk):
        return _FOREIGN_SCRIPT
    if (word := _PLAIN_WORD.fullmatch(chunk)) and not chunk.endswith('":'):
        return _shape_of_word(word[1], word[2])
    if _THROWN.fullmatch(chunk):
        return _START_OF_TRACE
    core = chunk.lstrip(_OPENERS).rstrip(_CLOSERS)
    shape = next((shape for pattern, shape in _patterns() if pattern.search(core)), _NEUTRAL)
    if "](" not in chunk and _CODE_END.search(chunk):
        return shape._replace(evidence=shape.evidence + _CODE_END_EVIDENCE)
    return shape


@cache
def _patterns() -> list[tuple[re.Pattern[str], Shape]]:
    return [(re.compile(pattern), shape) for pattern, shape in _SHAPES]


def _shape_of_word(word: str, after: str) -> Shape:
    if after[-1:] in (".", "!", "?") and not after.endswith(".."):
        return _SENTENCE_END
    if word == "at":
        return _NEUTRAL  # It opens each frame of a trace.
    if word in _LITERALS:
        return _LITERAL
    if _CAMEL_CASE.search(word):
        return _CAMEL_CASE_WORD
    if after == ":" and word.islower():
        return _KEY
    if word.lower() in in_any_language("function_words") and not after:
        return _FUNCTION_WORD
    return _WORD if word.islower() else _CAPITALISED_WORD


_KNOWN = Memo(_shape_of, _REMEMBERED_CHUNKS)


def shapes_of(chunks: Iterable[str]) -> list[Shape]:
    """Returns each chunk's shape."""
    return [_KNOWN[chunk[:_CHUNK_CHARACTERS]] for chunk in chunks]
