"""Sources that keep their JSON text, so that a document can be written whole and unchanged."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from math import isfinite
from threading import RLock
from typing import Any, TypeVar

from enricher.process import RECURSION_LIMIT
from enricher.types import Json

T = TypeVar("T")

_HEADROOM = RLock()
# The engines accept comments and a byte order mark in a source, and return it as it was sent.
# A comment that ends a source runs on into the next document, which must not go with it.
_STRING_OR_NOISE = re.compile(
    rb'("[^"\\]*(?:\\.[^"\\]*)*")|/\*.*?\*/|//(?:(?!"_index":)[^\r\n])*[\r\n]|\xef\xbb\xbf', re.S
)
_JAVA_NUL = b"\xc0\x80"
# Outside sources, a response has only the engine's own names, and a string escapes its quotes.
_SOURCE_START = re.compile(r'"_source"\s*:\s*(?=\{)')
_MEMBER_NAME = re.compile(r'\s*("[^"\\]*(?:\\.[^"\\]*)*")\s*:\s*')
_MEMBER_END = re.compile(r"\s*[,}]")
_EMPTY_OBJECT = re.compile(r"\{\s*\}")
_DECODER = json.JSONDecoder()


class Source(dict[str, Any]):
    """A document's source. `members` holds the text of each name with its value, as it was sent."""

    def __init__(self) -> None:
        super().__init__()
        self.members: dict[str, str] = {}


@dataclass(frozen=True, slots=True)
class Number:
    """A JSON number that is kept as text, since a float could respell or round it."""

    spelling: str

    @property
    def survives_update(self) -> bool:
        """Whether Java prints its double the same way, as the engine does in an update."""
        value = float(self.spelling)
        return (not value or 1e-3 <= abs(value) < 1e7) and repr(value) == self.spelling

    @property
    def fits_double(self) -> bool:
        value = float(self.spelling)
        return isfinite(value) and Decimal(repr(value)) == Decimal(self.spelling)


def with_headroom(function: Callable[[Any], T], value: Any) -> T:
    """Calls a recursive function, raising the recursion limit meanwhile if the value needs it."""
    try:
        return function(value)
    except RecursionError:
        with _HEADROOM:
            before = sys.getrecursionlimit()
            sys.setrecursionlimit(max(before, RECURSION_LIMIT))
            try:
                return function(value)
            finally:
                sys.setrecursionlimit(before)


def loads(response: bytes) -> Any:
    """Parses a response, and makes each `_source` in it a `Source`."""
    text = response.decode(errors="surrogatepass")
    sources: list[Source] = []
    outside, at = [], 0
    while match := _SOURCE_START.search(text, at):
        outside.append(f"{text[at : match.end()]}{len(sources)}")
        source, at = _source_at(text, match.end())
        sources.append(source)

    def with_source(hit: Json) -> Json:
        return hit | {"_source": sources[hit["_source"]]} if "_source" in hit else hit

    return json.loads("".join(outside) + text[at:], object_hook=with_source)


def loads_source(body: bytes | str) -> Source:
    """Parses one source. Raises ValueError unless it is a JSON object."""
    text = (body.decode("utf-8-sig") if isinstance(body, bytes) else body).strip()
    source, end = with_headroom(partial(_source_at, start=0), text)
    if end < len(text):
        raise ValueError("Something follows the object.")
    return source


def _source_at(text: str, start: int) -> tuple[Source, int]:
    """The object whose brace is at `start`, and the position after it."""
    source, at = Source(), start
    if empty := _EMPTY_OBJECT.match(text, start):
        return source, empty.end()
    if not text.startswith("{", start):
        raise ValueError("It is not an object.")
    while text[at] != "}":
        if not (named := _MEMBER_NAME.match(text, at + 1)):
            raise ValueError("A name is missing.")
        value, end = _DECODER.raw_decode(text, named.end())
        if not (closed := _MEMBER_END.match(text, end)):
            raise ValueError("A comma is missing.")
        name, at = json.loads(named[1]), closed.end() - 1
        source[name] = value
        # A line break can stand only between tokens, and would end the line of a bulk request.
        source.members[name] = text[named.start() : at].replace("\n", " ")
    return source, at + 1


def loads_response(parse: Callable[[bytes], T], response: bytes) -> T:
    """Parses a response, in which whole sources need not be strict JSON."""
    try:
        return with_headroom(parse, response)
    except ValueError:
        strict = _STRING_OR_NOISE.sub(rb"\1", response).replace(_JAVA_NUL, rb"\u0000")
        return with_headroom(parse, strict)


def respelled(text: str) -> Iterator[tuple[str, Number]]:
    """The numbers in a source that a partial update would spell otherwise, each with its path."""
    source = with_headroom(partial(json.loads, parse_float=Number, parse_int=_integer), text)
    stack = list(source.items())
    while stack:
        path, value = stack.pop()
        if isinstance(value, dict):
            stack += [(f"{path}.{name}", each) for name, each in value.items()]
        elif isinstance(value, list):
            stack += [(path, each) for each in value]
        elif isinstance(value, Number) and not value.survives_update:
            yield path, value


def _integer(spelling: str) -> int | Number:
    return Number(spelling) if spelling == "-0" else int(spelling)


def dumps(values: Mapping[str, Any], original: Mapping[str, Any]) -> str:
    """A source's JSON, in which each value that was taken from `original` keeps its text."""
    spellings = original.members if isinstance(original, Source) else {}
    members = (
        spellings[name] if name in spellings and value is original[name] else _member(name, value)
        for name, value in values.items()
    )
    return "{" + ",".join(members) + "}"


def _member(name: str, value: Any) -> str:
    compact = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))
    text = with_headroom(compact, {name: value})
    return text[1:-1].encode(errors="backslashreplace").decode()  # A lone surrogate is escaped.
