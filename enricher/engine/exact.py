"""JSON that keeps each number as it was spelled, for rewriting whole documents."""

import json
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Number:
    """A decimal that a float would respell or round."""

    spelling: str


def loads(text: bytes | str) -> Any:
    return json.loads(text, parse_float=Number)


def dumps(value: Any) -> str:
    if isinstance(value, Number):
        return value.spelling
    if isinstance(value, dict):
        members = [f"{dumps(key)}:{dumps(each)}" for key, each in value.items()]
        return "{" + ",".join(members) + "}"
    if isinstance(value, list):
        return "[" + ",".join([dumps(each) for each in value]) + "]"
    return json.dumps(value, ensure_ascii=False)
