"""JSON that keeps each number as it was spelled, for rewriting whole documents."""

import json
import re
import sys
from collections.abc import Callable, Iterator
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


@dataclass(frozen=True, slots=True)
class Number:
    """A decimal that a float would respell or round."""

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


def loads(text: bytes | str) -> Any:
    return with_headroom(partial(json.loads, parse_float=Number, parse_int=_integer), text)


def _integer(spelling: str) -> int | Number:
    return Number(spelling) if spelling == "-0" else int(spelling)


def loads_response(parse: Callable[[bytes], T], response: bytes) -> T:
    """Parses a response, in which whole sources need not be strict JSON."""
    try:
        return with_headroom(parse, response)
    except ValueError:
        strict = _STRING_OR_NOISE.sub(rb"\1", response).replace(_JAVA_NUL, rb"\u0000")
        return with_headroom(parse, strict)


def respelled(source: Json) -> Iterator[tuple[str, Number]]:
    """The numbers that a partial update would spell otherwise, each with its dotted path."""
    stack = list(source.items())
    while stack:
        path, value = stack.pop()
        if isinstance(value, dict):
            stack += [(f"{path}.{name}", each) for name, each in value.items()]
        elif isinstance(value, list):
            stack += [(path, each) for each in value]
        elif isinstance(value, Number) and not value.survives_update:
            yield path, value


def dumps(value: Any) -> str:
    return with_headroom(_dumps, value)


def _dumps(value: Any) -> str:
    if isinstance(value, Number):
        return value.spelling
    if isinstance(value, dict):
        members = [f"{_dumps(key)}:{_dumps(each)}" for key, each in value.items()]
        return "{" + ",".join(members) + "}"
    if isinstance(value, list):
        return "[" + ",".join([_dumps(each) for each in value]) + "]"
    return json.dumps(value, ensure_ascii=False)
