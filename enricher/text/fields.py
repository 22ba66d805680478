"""The text that a document holds in its source fields.

The pipeline hashes these values as a document's fingerprint. So they depend neither on the order
of keys, nor on fields that were not asked for, nor on numbers, which the engine respells.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isinf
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
# An editor's rich text is a tree of nodes. Each has a type, and may have these, which are no prose.
_TYPES = frozenset(("type", "_type", "nodeType"))
_ATTRIBUTES = _TYPES | frozenset(
    "_key attrs direction format id listItem listType markDefs marks mode style tag uri url".split()  # noqa: SIM905
)
# An unread field is worth a warning if it is this many times as long as the fields read, and prose.
_MUCH_LONGER, _FEWEST_WORDS = 3, 30
_SURROGATE = re.compile("[\ud800-\udfff]")


def field_values(source: Mapping[str, Any], fields: Sequence[str]) -> list[str]:
    """Returns every string that is not blank in `fields`, in the order of the fields.

    A field is a dotted path through objects, lists and keys that themselves hold dots. A path that
    ends at an object takes every string inside it.
    """
    return [value for field in fields for value in _strings(source, field)]


def prose_values(source: Mapping[str, Any], fields: Sequence[str]) -> list[str]:
    """Returns `field_values`, with rich text as paragraphs, and without its types and styles."""
    return [value for field in fields for value in _strings(source, field, as_prose=True)]


def unread_warning(sources: Iterable[Mapping[str, Any]], fields: Sequence[str]) -> str | None:
    """Says so if some other field holds much more prose than `fields` do."""
    words: Counter[str | None] = Counter()
    longest: Counter[str] = Counter()
    for source in sources:
        words[None] += sum(each.count(" ") + 1 for each in prose_values(source, fields))
        for path in text_fields(source):
            if path.split(".")[0] not in fields:
                spaces = [each.count(" ") for each in prose_values(source, [path])]
                words[path] += sum(spaces)
                longest[path] = max([longest[path], *spaces])
    prose = [path for path in longest if longest[path] >= _FEWEST_WORDS]
    unread = max(prose, key=words.__getitem__, default=None)
    if unread is None or words[unread] < _MUCH_LONGER * words[None]:
        return None
    return (
        f"The field {unread[:80]!r} is not read, and has much more text than the default fields. "
        "To tag it, name every source field with --fields."
    )


def first_value(source: Mapping[str, Any], field: str) -> str | None:
    """Returns the first string in `field`, if it has one."""
    return next(_strings(source, field), None)


def has_field(source: Mapping[str, Any], field: str) -> bool:
    """Whether `field` is present at all, even as null, a number or an empty list."""
    return any(True for _ in _nodes(source, field))


def values_at(source: Mapping[str, Any], field: str) -> list[Any]:
    """Returns whatever `field` holds, once for each way by which its path leads there."""
    return list(_nodes(source, field))


def text_fields(source: Mapping[str, Any]) -> list[str]:
    """Returns the dotted paths that hold text, to suggest when the fields asked for are missing."""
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
    """Returns `text` with U+FFFD for each lone surrogate, which JSON allows and UTF-8 does not."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _strings(source: Mapping[str, Any], field: str, as_prose: bool = False) -> Iterator[str]:
    for found in _nodes(source, field):
        stack = [found]
        while stack:
            node = stack.pop()
            if isinstance(node, str):
                if node and not node.isspace():
                    yield encodable(node)
            elif isinstance(node, float) and isinf(node):
                # The engine hands back a number such as 1e999 as this string, unless asked for all.
                yield "Infinity" if node > 0 else "-Infinity"
            elif isinstance(node, list | tuple):
                runs = list(map(_run_of_text, node)) if as_prose else [None]
                stack.extend(reversed(node) if None in runs else [_paragraph(map(str, runs))])
            elif isinstance(node, Mapping):
                keys = sorted(node, key=str, reverse=True)
                if as_prose and not _TYPES.isdisjoint(node):
                    keys = [key for key in keys if key not in _ATTRIBUTES]
                stack.extend(node[key] for key in keys if not _is_inference(key, node[key]))


def _run_of_text(node: object) -> str | None:
    """Returns the words of a rich text's leaf, which a change of style divides from the next."""
    if isinstance(node, Mapping) and any(node.get(key) in ("text", "span") for key in _TYPES):
        text = node.get("text", node.get("value"))
        return text if isinstance(text, str) else None
    return None


def _paragraph(runs: Iterable[str]) -> str:
    """Joins runs of text. Those that would touch are blocks, unless punctuation follows."""
    text = ""
    for run in runs:
        text += f"\n\n{run}" if text[-1:].strip() and run[:1].isupper() else run
    return text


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
