"""JSON that keeps each number as it was spelled, for rewriting whole documents."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from threading import RLock
from typing import Any, TypeVar

from enricher.process import RECURSION_LIMIT

T = TypeVar("T")

_HEADROOM = RLock()


@dataclass(frozen=True, slots=True)
class Number:
    """A decimal that a float would respell or round."""

    spelling: str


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
    return with_headroom(partial(json.loads, parse_float=Number), text)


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
