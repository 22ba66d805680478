"""JSON in which a number with a point or an exponent keeps its spelling, as an index sees it."""

import json
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Number:
    spelling: str


def loads(text):
    return json.loads(text, parse_float=Number)


def dumps(value):
    marked = json.dumps(value, default=lambda number: f"\0{number.spelling}")
    return re.sub(r'"\\u0000([^"]+)"', r"\1", marked)
