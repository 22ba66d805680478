"""The text that a document holds in its source fields.

The pipeline hashes these values as a document's fingerprint. So they depend neither on the order
of keys, nor on fields that were not asked for, nor on numbers, which the engine respells.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

DEFAULT_FIELDS = (
    "title",
    "headline",
    "abstract",
    "summary",
    "description",
    "text",
    "body",
    "content",
)

_DEEPEST = 5
_SURROGATE = re.compile("[\ud800-\udfff]")


def field_values(source: Mapping[str, Any], fields: Sequence[str]) -> list[str]:
    """Every string that is not blank in `fields`, in the order of the fields.

    A field is a dotted path through objects, lists and keys that themselves hold dots. A path that
    ends at an object takes every string inside it.
    """
    return [value for field in fields for value in _strings(source, field)]


def first_value(source: Mapping[str, Any], field: str) -> str | None:
    """The first string in `field`, if it has one."""
    return next(_strings(source, field), None)


def has_field(source: Mapping[str, Any], field: str) -> bool:
    """Whether `field` is present at all, even as null, a number or an empty list."""
    return any(True for _ in _nodes(source, field))


def text_fields(source: Mapping[str, Any]) -> list[str]:
    """The dotted paths that hold text, to suggest when the fields asked for are missing."""
    found: set[str] = set()
    stack: list[tuple[tuple[str, ...], Any]] = [((), source)]
    while stack:
        path, node = stack.pop()
        if isinstance(node, str):
            found.add(".".join(path))
        elif isinstance(node, list | tuple):
            stack.extend((path, item) for item in node)
        elif isinstance(node, Mapping) and len(path) < _DEEPEST:
            stack.extend(((*path, str(key)), item) for key, item in node.items())
    return sorted(found)


def encodable(text: str) -> str:
    """`text` with U+FFFD for each lone surrogate, which JSON allows and UTF-8 does not."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _strings(source: Mapping[str, Any], field: str) -> Iterator[str]:
    for found in _nodes(source, field):
        stack = [found]
        while stack:
            node = stack.pop()
            if isinstance(node, str):
                if node and not node.isspace():
                    yield encodable(node)
            elif isinstance(node, list | tuple):
                stack.extend(reversed(node))
            elif isinstance(node, Mapping):
                keys = sorted(node, key=str, reverse=True)
                stack.extend(node[key] for key in keys if not _is_inference(key, node[key]))


def _is_inference(key: object, value: object) -> bool:
    """Whether it is the model's id and chunks, which legacy `semantic_text` keeps in the source."""
    return key == "inference" and isinstance(value, Mapping) and "inference_id" in value


def _nodes(source: Mapping[str, Any], field: str) -> Iterator[Any]:
    """What lies at the end of the path, or under a key that goes on from there."""
    stack: list[tuple[Any, str]] = [(source, field + ".")]
    while stack:
        node, rest = stack.pop()
        if not rest:
            yield node
        elif isinstance(node, list | tuple):
            stack.extend((item, rest) for item in reversed(node))
        elif isinstance(node, Mapping):
            first = rest[: rest.index(".")]
            keys = [key for key in node if isinstance(key, str) and key.startswith(first)]
            for key in sorted(keys, reverse=True):
                if rest.startswith(key + ".") or key.startswith(rest):
                    stack.append((node[key], rest[len(key) + 1 :]))
